"""What can still happen, by logic and not by chance: a million runs without a thing do not rule it out."""

import functools
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

import numpy as np

from scoreline.engine.known import Known, Meeting, Pairing, Score, World
from scoreline.engine.state.bounds import PointsRange, points_by_position
from scoreline.engine.state.routes import OUT, Routes, standings
from scoreline.errors import ScorelineError
from scoreline.readers.arrays import Floats
from scoreline.tournament.contests import (
    EARLIER_PLACE,
    ROUNDING,
    Best,
    Carry,
    Draw,
    Fixture,
    Group,
    Part,
    Seeding,
    Split,
    Tie,
)
from scoreline.tournament.rules import Tournament


class Prospects:
    """The paths that each team may still take. In doubt a path stays open, so whatever is settled here is settled."""

    def __init__(self, tournament: Tournament, known: Known) -> None:
        self.tournament, self.known = tournament, known
        self.routes = Routes(tournament, known.certain.joined(self._supposed()))
        self._next = functools.cache(self._next_slots)
        self._paths = functools.cache(self._all_slots)
        self._steps = functools.cache(self._steps_taken)
        self._range = functools.cache(self._points_by_position)
        self._part_range = functools.cache(self._points_in_part)
        self._standing = functools.cache(lambda split: standings(tournament, known, [split])[split])
        self._entering = functools.cache(self._points_entering)
        self._feeders = functools.cache(self.tournament.feeders)
        self.sure_team = functools.cache(self._sure_team)

    def assuming(self, known: Known) -> "Prospects":
        """Return the prospects of the same facts with other what-ifs, keeping what the results alone have settled."""
        other = Prospects(self.tournament, known)
        other._standing = self._standing
        if other.routes.certain.meetings == self.routes.certain.meetings:  # unless a what-if gives a score
            other.routes, other._steps = self.routes, self._steps
        return other

    def may_reach(self, team: str, slots: Collection[str]) -> bool:
        return not self._paths(team).isdisjoint(slots)

    def must_reach(self, team: str, slots: Collection[str]) -> bool:
        # Looking no further than the slots keeps two assumed ties from asking about each other for ever.
        on_the_way = self._feeders(*slots)
        seen, waiting = set(slots), [team]
        while waiting:
            if (slot := waiting.pop()) not in seen:
                if self.tournament.next_contests.get(slot) not in on_the_way:
                    return False
                seen.add(slot)
                waiting.extend(self._next(team, slot))
        return True

    def proves(self, team: str, slots: Collection[str], chance: float) -> bool:
        """Say whether a chance is 0 or 1 by the rules, and not only in the runs that were played."""
        return self.must_reach(team, slots) if chance == 1 else chance == 0 and not self.may_reach(team, slots)

    def is_sure(self, slot: str, team: str) -> bool:
        return self.must_reach(team, [slot])

    def must_face(self, team: str, opponent: str, stage: str) -> bool:
        """Say whether a team is certain to have this opponent in a knockout round, if it gets there."""
        sides = (tie.members[::way] for tie in self.tournament.ties if tie.stage == stage for way in (1, -1))
        return all(self.is_sure(theirs, opponent) for ours, theirs in sides if self.may_reach(team, [ours]))

    def may_play(self, pairing: Pairing) -> bool:
        fixture, home, away = pairing
        if not (self.may_reach(home, [fixture.home]) and self.may_reach(away, [fixture.away])):
            return False
        contest = self.tournament.fixtures[fixture]
        if isinstance(contest, Split):
            parts = ([contest.members[rank] for rank in part.ranks] for part in contest.parts if part.plays(fixture))
            return any(self.may_reach(home, slots) and self.may_reach(away, slots) for slots in parts)
        return True

    def sure_pairing(self, fixture: Fixture) -> Pairing | None:
        """Return a fixture with its teams, if they play it in every run."""
        contest = self.tournament.fixtures[fixture]
        if isinstance(contest, Split):
            parts = zip(contest.parts, self.parts(contest), strict=False)
            is_sure = any(part.plays(fixture) and teams >= {fixture.home, fixture.away} for part, teams in parts)
            return Pairing(fixture, fixture.home, fixture.away) if is_sure else None
        home, away = self.sure_team(fixture.home), self.sure_team(fixture.away)
        return Pairing(fixture, home, away) if home and away else None

    @functools.cached_property
    def sure_parts(self) -> list[frozenset[str]]:
        """The teams that are certain to be in each part of the split."""
        (split,) = self.tournament.each(Split)
        parts = ([split.members[rank] for rank in part.ranks] for part in split.parts)
        return [frozenset(team for team in split.teams if self.must_reach(team, slots)) for slots in parts]

    def parts(self, split: Split) -> list[frozenset[str]]:
        """Return the teams of each part. Until the split is made, its matches are no fixtures."""
        is_made = self.known.is_over(self.tournament.groups[0]) or not self.known.over.isdisjoint(split.fixtures)
        return self.sure_parts if is_made else []

    def _sure_team(self, slot: str) -> str | None:
        if slot not in self.tournament.sources:
            return slot
        teams = (team for team in self.tournament.teams if self.tournament.next_contests[team] in self._feeders(slot))
        return next((team for team in teams if self.is_sure(slot, team)), None)

    def _supposed(self) -> World:
        """Return the assumed scores in groups as results, unless they leave a shoot-out open."""
        meetings = {}
        for fixture, (assumed, *_) in self.known.assumed.items():
            group, score = self.tournament.fixtures[fixture], Score(*assumed.scores[0].tolist())
            is_given = assumed.is_sure and len(assumed.goals) == 1
            if is_given and isinstance(group, Group) and (group.shoot_out_win is None or score.home != score.away):
                meetings[fixture] = Meeting(None, assumed.home, assumed.away, score)
        return World(meetings=meetings)

    def _steps_taken(self, team: str) -> dict[str, set[str]]:
        """Return where the facts take a team from each slot. A slot where some route stops has no entry."""
        clusters = self.known.clusters
        own = next((cluster for cluster in clusters if team in cluster.teams), None)
        steps: dict[str, set[str]] = {}
        taken: set[tuple[str, ...]] = set()  # many worlds share a route, and one that fits the facts is enough
        try:
            routes = [route for world in (own.worlds if own else [World()]) for route in self.routes.of(team, world)]
        except ScorelineError:  # too many to follow, so every path stays open
            return {}
        for slots, world in routes:
            others = (cluster for cluster in clusters if cluster is not own and world.pins)
            if slots not in taken and all(any(map(world.agrees_with, cluster.worlds)) for cluster in others):
                taken.add(slots)
                for slot, place in pairwise(slots):
                    steps.setdefault(slot, set()).add(place)
        ends = {slots[-1] for slots in taken}
        return {slot: places for slot, places in steps.items() if slot not in ends}

    def _all_slots(self, team: str) -> set[str]:
        found, waiting = {OUT}, [team]
        while waiting:
            if (slot := waiting.pop()) not in found:
                found.add(slot)
                waiting.extend(self._next(team, slot) if slot in self.tournament.next_contests else ())
        return found

    def _next_slots(self, team: str, slot: str) -> Collection[str]:
        """Return where a team may go from a slot."""
        contest = self.tournament.next_contests.get(slot)
        if slot in (steps := self._steps(team)):
            return steps[slot]
        if isinstance(contest, Tie):
            return self._after_tie(team, slot, contest)
        if isinstance(contest, Best):
            return self._after_best(team, slot, contest)
        if isinstance(contest, Split):
            return self._after_split(team, slot, contest)
        if isinstance(contest, Group):
            possible = np.isfinite(self._range(contest).most[contest.members.index(slot)])
            return [place for place, is_open in zip(contest.places, possible, strict=True) if is_open]
        if isinstance(contest, Draw):
            certain, ranks = self.known.certain, contest.pot_ranks[contest.pot_of[slot]]
            if pin := certain.pins.get(slot):
                return [contest.places[pin.rank]]
            return [contest.places[rank] for rank in ranks if (contest, rank) not in certain.taken] or contest.places
        return contest.places if isinstance(contest, Seeding) else [OUT]

    def _after_tie(self, team: str, slot: str, tie: Tie) -> Collection[str]:
        """Return the places that a tie leaves a team: only one, if its last leg is assumed to be won by enough."""
        last = tie.fixtures[-1]
        is_home, winners = slot == last.home, set()
        for assumed in self.known.assumed.get(last, ()):
            ours, theirs = (assumed.home, assumed.away) if is_home else (assumed.away, assumed.home)
            if ours == team and (assumed.is_due or self.is_sure(last.away if is_home else last.home, theirs)):
                winners.add(assumed.through)
        if len(winners) != 1 or None in winners:
            return tie.places
        return [tie.places[0 if team in winners else 1]]

    def _after_best(self, team: str, slot: str, best: Best) -> Collection[str]:
        own, position, count = self.tournament.sources[slot], best.position - 1, len(best.places)
        assert isinstance(own, Group)
        if best.leave_out:  # the points that count are not those of the tables
            return [*best.places, *([OUT] if count < len(best.members) else [])]
        rivals = [ends for rival, ends in self._entering(best).items() if rival is not own]
        member = own.members.index(team) if team in own.members else slice(None)
        fewest, most = self._range(own).fewest[member, position].min(), self._range(own).most[member, position].max()
        surely_ahead = sum(their_fewest > most for their_fewest, _ in rivals)
        maybe_ahead = sum(their_most >= fewest for _, their_most in rivals)
        places = list(best.places[surely_ahead : maybe_ahead + 1])
        if best.table and surely_ahead < count:
            number, by_seat = best.members.index(slot), zip(*best.table.values(), strict=True)
            places = [place for place, seated in zip(best.places, by_seat, strict=True) if number in seated]
        return [*places, OUT] if maybe_ahead >= count else places

    def _points_entering(self, best: Best) -> dict[Group, tuple[float, float]]:
        """Return the fewest and the most points that each group may send to a ranking of the best."""
        groups, rank = self.tournament.groups, best.position - 1
        ranges = {group: self._range(group) for group in groups if set(group.places) & set(best.members)}
        return {group: (low[:, rank].min(), high[:, rank].max()) for group, (low, high) in ranges.items()}

    def _after_split(self, team: str, slot: str, split: Split) -> Collection[str]:
        part = split.part_of(split.members.index(slot))
        teams = next((tuple(sorted(teams)) for teams in self.parts(split) if team in teams), ())
        if len(teams) < len(part.ranks) or not self.known.is_over(self.tournament.groups[0]):
            return [split.places[rank] for rank in self._ranks_ahead_of_split(team, slot, split, part)]
        possible = np.isfinite(self._part_range(split, part, teams).most[teams.index(team)])
        return [split.places[rank] for rank, is_open in zip(part.ranks, possible, strict=True) if is_open]

    def _ranks_ahead_of_split(self, team: str, slot: str, split: Split, part: Part) -> range:
        """Return the final ranks that a slot leaves a team, by the points of whoever may fill the rest of its part."""
        table = self.tournament.groups[0]
        line, rank = table.members.index(team), split.members.index(slot)
        to_win = part.legs * (len(part.ranks) - 1) * max(split.win, split.draw)
        late = np.array([[split.starting_points.get(member, 0)] for member in table.members])
        fewest, most = (_carried(points, part.carry) + late for points in self._range(table))
        rivals = np.ix_(np.delete(np.arange(len(late)), line), np.setdiff1d(part.ranks, [rank]))
        surely_ahead = (fewest[rivals].min(axis=0) > most[line, rank] + to_win).sum()
        maybe_ahead = (most[rivals].max(axis=0) + to_win >= fewest[line, rank]).sum()
        return part.ranks[surely_ahead : maybe_ahead + 1]

    def _points_in_part(self, split: Split, part: Part, teams: tuple[str, ...]) -> PointsRange:
        """Bound a part as a group of its own, which starts from the points so far."""
        standing = self._standing(split)
        points, steps = standing.columns["points"].astype(float), list(split.tie_breaks[1:])
        # A tie-break that no match can change any more is as good as a fraction of a point.
        if steps[:1] == [ROUNDING]:
            points += standing.columns[steps.pop(0)] / 4
        if steps[:1] == [EARLIER_PLACE] and all(self.sure_team(split.members[rank]) for rank in part.ranks):
            points += standing.columns[steps.pop(0)] / (4 * len(points))
        start = dict(zip(standing.teams, points.tolist(), strict=True))
        table = replace(split, members=teams, starting_points=start, tie_breaks=("points", *steps))
        fixtures = (*self.tournament.groups[0].fixtures, *filter(part.plays, split.fixtures))
        results = {fixture: self._results(fixture) for fixture in fixtures if {fixture.home, fixture.away} <= {*teams}}
        return points_by_position(table, results, counted=self.known.played)

    def _points_by_position(self, group: Group) -> PointsRange:
        return _remembered(group, tuple(map(self._results, group.fixtures)))

    def _results(self, fixture: Fixture) -> tuple[int, ...]:
        """Return the results that the home side may get, as `points_by_position` takes them."""
        group, results, shoot_outs = self.tournament.fixtures[fixture], [-1, 0, 1], [-2, 2]
        if (meeting := self.known.played.get(fixture)) and meeting.score:
            results = [(meeting.score.home > meeting.score.away) - (meeting.score.home < meeting.score.away)]
            shoot_outs = [2 if meeting.winner == meeting.home else -2] if meeting.winner else shoot_outs
        elif assumed := next((each for each in self.known.assumed.get(fixture, ()) if each.is_sure), None):
            results = sorted(set(np.sign(assumed.scores[:, 0] - assumed.scores[:, 1]).tolist()))
        if 0 in results and isinstance(group, Group) and group.shoot_out_win is not None:
            return *filter(None, results), *shoot_outs
        return tuple(results)


@functools.lru_cache(64)
def _remembered(group: Group, results: tuple[tuple[int, ...], ...]) -> PointsRange:
    """Bound a group once for all the what-ifs of a round that leave it alone."""
    return points_by_position(group, dict(zip(group.fixtures, results, strict=True)))


def _carried(points: Floats, carry: Carry) -> Floats:
    return points if carry == "all" else np.ceil(points / 2) if carry == "half_rounded_up" else np.floor(points / 2)
