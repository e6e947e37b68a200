"""Locking in results: which rows belong to a tournament, and which match of it each one is."""

import datetime
import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.data.matches import from_day, to_day, validate
from scoreline.data.teams import Roster, fold
from scoreline.engine.kernel import Size
from scoreline.engine.known import Given, Known, Score
from scoreline.engine.sample import Sample
from scoreline.errors import ScorelineError, ScorelineWarning
from scoreline.tournament.rules import Contest, Fixture, Tie, Tournament


class Result(NamedTuple):
    date: datetime.date
    home: str
    away: str
    home_goals: int
    away_goals: int
    winner: str | None

    def __str__(self) -> str:
        return f"{self.home} {self.home_goals}-{self.away_goals} {self.away} on {self.date}"

    def seen_from(self, home: str) -> "Result":
        if home == self.home:
            return self
        return Result(self.date, self.away, self.home, self.away_goals, self.home_goals, self.winner)


def results_of(tournament: Tournament, results: pd.DataFrame, as_of: datetime.date | str | None = None) -> list[Result]:
    """Return the played rows within the tournament's dates, between two of its teams, with its label or none."""
    matches = validate(results)
    roster = Roster(tournament.teams)
    codes = np.array([-1 if (code := roster.find(name)) is None else code for name in matches.teams.names], int)
    keep = matches.played & (codes[matches.home] >= 0) & (codes[matches.away] >= 0)
    if tournament.start:
        keep &= matches.day >= to_day(tournament.start)
    if tournament.end:
        keep &= matches.day <= to_day(tournament.end)
    if as_of is not None:
        keep &= matches.day < to_day(as_of)
    if tournament.label:
        ours = {"", fold(tournament.label), fold(tournament.name)}
        keep &= np.array([fold(label) in ours for label in matches.labels], bool)[matches.label]

    found: dict[Result, str | None] = {}
    for k in np.flatnonzero(keep)[np.argsort(matches.day[keep], kind="stable")]:
        home, away = roster.names[codes[matches.home[k]]], roster.names[codes[matches.away[k]]]
        goals = matches.home_goals[k], matches.away_goals[k]
        if any(count % 1 or count > Size.MOST_GOALS for count in goals):
            raise ScorelineError(
                f"{home} {goals[0]:g}-{goals[1]:g} {away} cannot be locked in: "
                f"a real score is two whole numbers up to {Size.MOST_GOALS:d}"
            )
        result = Result(from_day(int(matches.day[k])), home, away, int(goals[0]), int(goals[1]), None)
        result = result.seen_from(away) if result.seen_from(away) in found else result  # the same match, from two files
        found[result] = roster.names[codes[matches.winner[k]]] if matches.winner[k] >= 0 else found.get(result)
    return [result._replace(winner=winner) for result, winner in found.items()]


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
        message = f"{result} does not fit {self.tournament.name}: "
        unplayed = [fixture for fixture in self.tournament.fixtures if fixture not in self.known.played]
        named = [fixture for fixture in unplayed if fixture not in self._feeders]
        if self._feeders and named:
            return ScorelineError(
                f"{message}it is not an open group match, and results that would decide later pairings are missing, "
                f"such as {named[0].home} v {named[0].away}"
            )
        return ScorelineError(f"{message}after the other results, these teams have no match left to play each other")
