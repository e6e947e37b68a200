"""What can still happen, by logic and not by chance: a million runs without a thing do not rule it out."""

import functools
import itertools
import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.known import Known
from scoreline.engine.sample import Sample
from scoreline.tournament.rules import HEAD_TO_HEAD, Best, Contest, Fixture, Group, Tie, Tournament

MOST_CASES = 2_000_000  # the work allowed for trying every run of wins, draws and losses in a group
OUT = ""  # where a path ends


class _Range(NamedTuple):
    """By member and position in a group: the fewest and most points that it could be there with, if at all."""

    fewest: NDArray[np.float64]
    most: NDArray[np.float64]


class Prospects:
    """The paths that each team may still take. In doubt a path stays open, so whatever is settled here is settled."""

    def __init__(self, tournament: Tournament, known: Known) -> None:
        self.tournament, self.known = tournament, known
        self._next = functools.cache(self._next_slots)
        self._paths = functools.cache(self._all_slots)
        self._range = functools.cache(self._points_by_position)
        self._fixed: set[Contest] = set()  # those in which only lots and shoot-outs are left to chance
        for contest in tournament.contests:
            fed = all(tournament.sources[slot] in self._fixed for slot in contest.members if slot in tournament.sources)
            if fed and all(self._has_one_score(fixture) for fixture in contest.fixtures):
                self._fixed.add(contest)

    def may_reach(self, team: str, slots: Collection[str]) -> bool:
        return not self._paths(team).isdisjoint(slots)

    def must_reach(self, team: str, slots: Collection[str]) -> bool:
        # Looking no further than the slots keeps two assumed ties from asking about each other for ever.
        on_the_way = {member for contest in self.tournament.feeders(*slots) for member in contest.members}

        @functools.cache
        def leads_there(slot: str) -> bool:
            return slot in slots or (slot in on_the_way and all(map(leads_there, self._next(team, slot))))

        return leads_there(team)

    def is_sure(self, slot: str, team: str) -> bool:
        return self.must_reach(team, [slot])

    def may_meet(self, fixture: Fixture, home: str, away: str) -> bool:
        return self.may_reach(home, [fixture.home]) and self.may_reach(away, [fixture.away])

    def must_play(self, fixture: Fixture, home: str, away: str) -> bool:
        return self.is_sure(fixture.home, home) and self.is_sure(fixture.away, away)

    def must_meet(self, team: str, opponent: str, stage: str) -> bool:
        ties = (tie for tie in self.tournament.ties if tie.stage == stage)
        return any(self.must_reach(team, tie.members) and self.must_reach(opponent, tie.members) for tie in ties)

    @functools.cached_property
    def _sample(self) -> Sample:
        return Sample.of_possibilities(self.tournament, self.known)

    def _has_one_score(self, fixture: Fixture) -> bool:
        given = self.known.given(fixture)
        if fixture in self.known.played or len(given) != 1 or len(given[0].scores) != 1:
            return fixture in self.known.played
        return not any(np.ptp(self._sample.teams(slot)) for slot in (fixture.home, fixture.away))

    def _all_slots(self, team: str) -> set[str]:
        found, waiting = {OUT}, [team]
        while waiting:
            if (slot := waiting.pop()) not in found:
                found.add(slot)
                waiting.extend(self._next(team, slot))
        return found

    def _next_slots(self, team: str, slot: str) -> list[str]:
        """Return where a team may go from a slot."""
        contest = self.tournament.next_contests.get(slot)
        if contest is None:
            return [OUT]
        if contest in self._fixed:
            number = self.tournament.teams.index(team)
            lanes = self._sample.teams(slot) == number
            taken = {place: self._sample.teams(place)[lanes] == number for place in contest.places}
            may_miss = not np.any(list(taken.values()), axis=0).all()
            return [place for place in taken if taken[place].any()] + [OUT] * may_miss
        if isinstance(contest, Tie):
            return self._after_tie(team, slot, contest)
        if isinstance(contest, Best):
            return self._after_best(team, slot, contest)
        possible = np.isfinite(self._range(contest).most[contest.members.index(slot)])
        return [place for place, is_open in zip(contest.places, possible, strict=True) if is_open]

    def _after_tie(self, team: str, slot: str, tie: Tie) -> list[str]:
        """A single match is decided if it is assumed that the team wins it, or loses it."""
        other = tie.members[slot == tie.members[0]]
        for home, away, scores in self.known.given(tie.fixtures[0]) if len(tie.fixtures) == 1 else ():
            ours, theirs = (home, away) if slot == tie.members[0] else (away, home)
            signs = {np.sign(score.home - score.away) * (1 if ours == home else -1) for score in scores}
            if ours == team and signs in ({1}, {-1}) and self.is_sure(other, theirs):
                return [tie.places[signs == {-1}]]
        return list(tie.places)

    def _after_best(self, team: str, slot: str, best: Best) -> list[str]:
        position, own = best.position - 1, best.groups[best.members.index(slot)]
        rivals = [self._range(group) for group in best.groups if group is not own]
        member = own.members.index(team) if team in own.members else slice(None)
        fewest, most = self._range(own).fewest[member, position].min(), self._range(own).most[member, position].max()
        surely_ahead = sum(rival.fewest[:, position].min() > most for rival in rivals)
        maybe_ahead = sum(rival.most[:, position].max() >= fewest for rival in rivals)
        count = len(best.places)
        places = best.places if best.table and surely_ahead < count else best.places[surely_ahead : maybe_ahead + 1]
        if best.table:
            number = best.groups.index(own)
            seats = {seated.index(number) for qualifiers, seated in best.table.items() if number in qualifiers}
            places = tuple(place for seat, place in enumerate(places) if seat in seats)
        return [*places, *[OUT] * int(maybe_ahead >= count)]

    def _points_by_position(self, group: Group) -> _Range:
        low, high, lower_key, upper_key = _scenarios(group, [self._margins(fixture) for fixture in group.fixtures])
        best = (lower_key[:, None, :] > upper_key[:, :, None]).sum(axis=2)
        worst = (upper_key[:, None, :] >= lower_key[:, :, None]).sum(axis=2) - 1
        positions = np.arange(len(group.members))
        possible = (best[..., None] <= positions) & (positions <= worst[..., None])  # [scenario, member, position]
        if group in self._fixed:
            possible &= (self._sample.ranks(group)[..., None] == positions).any(axis=1)
        fewest, most = np.where(possible, low[..., None], np.inf), np.where(possible, high[..., None], -np.inf)
        return _Range(fewest.min(axis=0), most.max(axis=0))

    def _margins(self, fixture: Fixture) -> list[int]:
        """Return which of defeat, draw and win (-1, 0, 1) the home side may get."""
        given = self.known.given(fixture)
        if fixture in self.known.played or (given and given[0][:2] == (fixture.home, fixture.away)):
            return sorted({int(np.sign(score.home - score.away)) for score in given[0].scores})
        return [-1, 0, 1]


def _scenarios(group: Group, margins: list[list[int]]) -> tuple[NDArray[np.float64], ...]:
    """Return the fewest and most points by scenario and member, and then the same with the tie-break they settle.

    With few matches left, each run of results is a scenario. With many there is one, which covers them all.
    """
    number = {member: k for k, member in enumerate(group.members)}
    sides = np.array([[number[fixture.home], number[fixture.away]] for fixture in group.fixtures])
    incidence = np.eye(len(number))[sides]  # [fixture, side, member]
    earned = np.array([[0, group.win], [group.draw, group.draw], [group.win, 0]])  # [margin + 1, side]
    start = np.array([group.starting_points.get(member, 0) for member in group.members])
    if math.prod(map(len, margins)) * (len(number) ** 2 + len(margins)) > MOST_CASES:
        options = [earned[np.add(margin, 1)] for margin in margins]
        low, high = (
            start + np.einsum("fs,fsm->m", [pick(option, axis=0) for option in options], incidence)[None]
            for pick in (np.min, np.max)
        )
        return low, high, low, high
    won = earned[np.array(list(itertools.product(*margins))) + 1]  # [scenario, fixture, side]
    key = points = start + np.einsum("cfs,fsm->cm", won, incidence)
    if group.tie_breaks[1:2] == (HEAD_TO_HEAD + "points",):
        level = points[:, sides[:, 0]] == points[:, sides[:, 1]]
        key = points * 1e6 + np.einsum("cfs,fsm->cm", won * level[..., None], incidence)
    return points, points, key, key
