"""Locking in results: which match of a tournament each one is."""

import warnings
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.known import Given, Known, Score
from scoreline.engine.rows import Result
from scoreline.engine.sample import Sample
from scoreline.errors import ScorelineError, ScorelineWarning
from scoreline.tournament.rules import Contest, Fixture, Tie, Tournament


def lock_in(tournament: Tournament, results: Iterable[Result]) -> Known:
    """Find each result's place in the tournament, and what the pairings reveal about lots and shoot-outs."""
    return _Replay(tournament).follow(list(results))


def open_shoot_outs(tournament: Tournament, known: Known) -> list[str]:
    """Name the ties that are over, but whose winner the results do not tell."""
    over = [tie for tie in tournament.ties if known.is_over(tie) and tie not in tournament.consolations]
    if not over:
        return []
    sample = Sample.of_possibilities(tournament, known)
    legs = [known.played[tie.fixtures[0]] for tie in over if np.ptp(sample.teams(tie.places[0]))]
    return [f"{leg.home} v {leg.away}" for leg in legs]


def warn_of_open_shoot_outs(tournament: Tournament, known: Known) -> None:
    if ties := open_shoot_outs(tournament, known):
        message = f"the results do not say who won the shoot-out of {', '.join(ties)}, so it is a coin flip"
        warnings.warn(f"{message}; a `winner` column would settle it", ScorelineWarning, stacklevel=2)


class _Replay:
    """Walks through the results in order. The kernel says who stands where, so the rules are written only once."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.known = tournament, Known()
        self._numbers = {team: number for number, team in enumerate(tournament.teams)}
        self._sample: Sample | None = None
        self._sampled: set[Contest] = set()  # what was over when the sample was played
        self._named: dict[frozenset[str], list[Fixture]] = {}
        self._feeders: dict[Fixture, set[Contest]] = {}
        for fixture in tournament.fixtures:
            if feeders := tournament.feeders(fixture.home, fixture.away):
                self._feeders[fixture] = feeders
            else:
                self._named.setdefault(frozenset((fixture.home, fixture.away)), []).append(fixture)

    def follow(self, results: list[Result]) -> Known:
        # A result that fits nowhere yet may be waiting for one that is dated the same or later.
        while results:
            waiting = [result for result in results if not self._place(result)]
            if len(waiting) == len(results):
                raise self._contradiction(waiting[0])
            results = waiting
        return self.known

    def _place(self, result: Result) -> bool:
        named = self._named.get(frozenset((result.home, result.away)), [])
        as_listed = [fixture for fixture in named if fixture.home == result.home]
        for fixture in as_listed or named:
            if fixture not in self.known.played:
                self._record(fixture, result.seen_from(fixture.home))
                return True

        over = {contest for contest in self.tournament.contests if self.known.is_over(contest)}
        due = [f for f, feeders in self._feeders.items() if f not in self.known.played and feeders <= over]
        if not due:
            return False
        if self._sample is None or any(not self._feeders[fixture] <= self._sampled for fixture in due):
            self._sample, self._sampled = Sample.of_possibilities(self.tournament, self.known), over
        for turned in (False, True):
            seen = result.seen_from(result.away) if turned else result
            for fixture in due:
                lanes = self._sample.teams(fixture.home) == self._numbers[seen.home]
                lanes &= self._sample.teams(fixture.away) == self._numbers[seen.away]
                if lanes.any() and not (turned and self._has_return(fixture)):
                    self._learn(fixture, self._sample, lanes)
                    self._record(fixture, seen)
                    return True
        return False

    def _has_return(self, fixture: Fixture) -> bool:
        """Where teams meet at both grounds, it matters who is named first."""
        others = self.tournament.fixtures[fixture].fixtures
        return any((other.away, other.home) == (fixture.home, fixture.away) for other in others)

    def _learn(self, fixture: Fixture, sample: Sample, lanes: NDArray[np.bool_]) -> None:
        """Keep only the lots and shoot-outs that lead to the pairing that was really played."""
        if lanes.all():
            return
        for contest in self._feeders[fixture]:
            if isinstance(contest, Tie):
                winners, losers = (sample.teams(place) for place in contest.places)
                if np.ptp(winners) and not np.ptp(winners[lanes]):
                    teams = self.tournament.teams
                    self.known.winners[contest] = teams[winners[lanes][0]], teams[losers[lanes][0]]
            elif np.ptp(ranks := sample.ranks(contest), axis=1).any():
                self.known.lots[contest] = np.unique(ranks[:, lanes].T, axis=0)
        self._sample = None

    def _record(self, fixture: Fixture, result: Result) -> None:
        self.known.played[fixture] = Given(result.home, result.away, (Score(result.home_goals, result.away_goals),))
        tie = self.tournament.fixtures[fixture]
        if not isinstance(tie, Tie):
            return
        legs = [self.known.played[leg] for leg in tie.fixtures if leg in self.known.played]
        if fixture is tie.fixtures[-1] and len(legs) < len(tie.fixtures):
            raise ScorelineError(f"{result} is the second leg of {tie}, but the first has not been played")
        if result.winner and fixture is tie.fixtures[-1]:
            lead = sum((leg.scores[0].home - leg.scores[0].away) * (-1) ** (leg.away == result.winner) for leg in legs)
            if lead == 0:
                self.known.winners[tie] = result.winner, result.seen_from(result.winner).away
            elif lead < 0 and len(legs) == 1:
                raise ScorelineError(f"{result} names {result.winner} as its winner, against the score")

    def _contradiction(self, result: Result) -> ScorelineError:
        reasons = ["these teams are not due to meet"]
        for home, away, (score,) in self.known.played.values():
            if {home, away} == {result.home, result.away}:
                reasons = [f"the results already have {home} {score.home}-{score.away} {away}"]
        if missing := self._first_missing():
            reasons.append(f"results that would decide later pairings are missing, such as {missing}")
        return ScorelineError(f"{result} does not fit {self.tournament.name}: {', and '.join(reasons)}")

    def _first_missing(self) -> str | None:
        """Name the first match without a result on which a later pairing depends."""
        deciding = set().union(*self._feeders.values())
        for fixture, contest in self.tournament.fixtures.items():
            if contest in deciding and fixture not in self.known.played:
                sample = Sample.of_possibilities(self.tournament, self.known)
                sides = {slot: sample.teams(slot) for slot in (fixture.home, fixture.away)}
                return " v ".join(s if np.ptp(teams) else self.tournament.teams[teams[0]] for s, teams in sides.items())
        return None
