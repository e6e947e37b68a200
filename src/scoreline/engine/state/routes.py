"""Following a team through the contests that are over, along every way that lots, shoot-outs and draws leave open."""

import functools
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.known import Known, Meeting, Pin, Pot, Scenario, World, pin_key
from scoreline.engine.running.sample import Sample
from scoreline.errors import ScorelineError
from scoreline.tournament.contests import Best, Contest, Draw, Fixture, Group, Seeding, Split, Tie
from scoreline.tournament.rules import Tournament

MOST_WORLDS = 50_000
MOST_REMEMBERED = 1000  # slots whose teams are kept, each for one world
OUT = ""  # where a route ends that leads to no place

Seats = Callable[[Draw, Sequence[int]], Iterable[int]]  # picks, of a pot's seats, those worth trying


class Route(NamedTuple):
    slots: tuple[str, ...]  # from the team's name to where it stands now
    world: World


class Exit(NamedTuple):
    place: str
    world: World


class Undecided(Exception):
    """A route has come to a contest that is not over."""


class RankedTable(NamedTuple):
    """A table before any lots. Level teams have the same rank."""

    teams: list[str]  # line by line
    ranks: list[int]
    columns: dict[str, NDArray[np.int16]]

    def level_with(self, line: int) -> range:
        """Return the ranks that a line shares with those level with it."""
        return range(self.ranks[line], self.ranks[line] + self.ranks.count(self.ranks[line]))


def standings(tournament: Tournament, known: Known, contests: Collection[Contest]) -> dict[Contest, RankedTable]:
    """Return how some groups, or rankings of the best, stand on the results so far.

    The kernel works that out, so that the tie-breaks are written only once.
    """
    if not contests:
        return {}
    sample = Sample(Scenario.even(tournament, known), seed=0, n=1, with_tables=True, standing_of=contests)
    found = {}
    for contest in contests:
        lines, table = (contest.lines, sample.table(contest)) if isinstance(contest, Group) else (contest.members, {})
        teams = [tournament.teams[sample.teams(slot)[0]] for slot in lines]
        columns = {name: column[:, 0] for name, column in table.items()}
        found[contest] = RankedTable(teams, sample.ranks(contest)[:, 0].tolist(), columns)
    return found


def check_size(worlds: int) -> None:
    if worlds > MOST_WORLDS:
        raise ScorelineError(
            f"these results leave more than {MOST_WORLDS:,} ways in which lots and draws may have gone: "
            "name the teams of the drawn groups or ties in the tournament file"
        )


class Routes:
    """Follows teams in worlds that add to the `certain` one. A step left to chance pins its outcome in a new world."""

    def __init__(self, tournament: Tournament, certain: World) -> None:
        self.tournament, self.certain = tournament, certain
        self._standings: dict[Hashable, RankedTable] = {}
        self._unplayed = functools.cache(self._not_surely_played)
        # Each place of a split or a seeding asks who stands in all the others.
        self._remembered = functools.lru_cache(MOST_REMEMBERED)(lambda slot, world, _: self._candidates(slot, world))

    def of(self, team: str, world: World, seats: Seats | None = None) -> list[Route]:
        """Return every route of a team. It stops before a draw that is not known, unless `seats` says which to try."""
        routes, waiting = [], [Route((team,), world)]
        while waiting:
            slots, world = route = waiting.pop()
            try:
                waiting += [
                    Route((*slots, place), after) for place, after in self._exits(team, slots[-1], world, seats)
                ]
            except Undecided:
                routes.append(route)
            check_size(len(routes))
        return routes[::-1]

    def meeting(self, fixture: Fixture, world: World) -> Meeting | None:
        return self.certain.meetings.get(fixture) or world.meetings.get(fixture)

    def pin(self, key: str, world: World) -> Pin | None:
        return self.certain.pins.get(key) or world.pins.get(key)

    def pinned(self, key: str, pin: Pin, world: World) -> World | None:
        """Return the world with one more pin, or None if that clashes."""
        if known := self.pin(key, world):
            return world if (known.team, known.rank) == (pin.team, pin.rank) else None
        seat = pin.pot.contest, pin.rank
        if seat in self.certain.taken or seat in world.taken:
            return None
        return World({**world.pins, key: pin}, world.meetings, world.stands_for)

    def _exits(self, team: str, slot: str, world: World, seats: Seats | None = None) -> list[Exit]:
        contest = self.tournament.next_contests.get(slot)
        if isinstance(contest, Tie):
            return self._from_tie(contest, team, slot, world)
        if isinstance(contest, Split):
            return self._from_split(contest, team, slot, world)
        if isinstance(contest, Group):
            return self._from_group(contest, team, slot, world)
        if isinstance(contest, Best):
            return self._from_best(contest, slot, world)
        if isinstance(contest, Seeding):
            return self._from_seeding(contest, team, world)
        if isinstance(contest, Draw):
            return self._from_draw(contest, team, slot, world, seats)
        raise Undecided

    def _by_chance(self, contest: Contest, team: str, key: str, ranks: Sequence[int], world: World) -> list[Exit]:
        """Return an exit for each of the ranks that lots or a shoot-out may give."""
        if len(ranks) == 1:
            return [Exit(_place(contest, ranks[0]), world)]
        pot = Pot(contest, ranks[0], len(ranks))
        worlds = ((rank, self.pinned(key, Pin(team, rank, pot), world)) for rank in ranks)
        return [Exit(_place(contest, rank), after) for rank, after in worlds if after]

    def _results(self, fixtures: Iterable[Fixture], world: World) -> list[Meeting]:
        results = []
        for fixture in fixtures:
            meeting = self.meeting(fixture, world)
            if not meeting or not meeting.score:
                raise Undecided
            results.append(meeting)
        return results

    def _from_tie(self, tie: Tie, team: str, slot: str, world: World) -> list[Exit]:
        *first_leg, last = self._results(tie.fixtures, world)
        is_home = slot == tie.fixtures[-1].home
        if team != (last.home if is_home else last.away):
            return []
        if pin := next(filter(None, (self.pin(member, world) for member in tie.members)), None):
            return [Exit(tie.places[pin.rank if pin.team == team else 1 - pin.rank], world)]
        lead = tie.lead(*(last.score or ()), *(leg.score for leg in first_leg))
        if lead == 0 and tie.level == "penalties":
            # One pin tells all, so it is always that of the side at home.
            exits = self._by_chance(tie, last.home, tie.fixtures[-1].home, (0, 1), world)
            other = dict(zip(tie.places, reversed(tie.places), strict=True))
            return exits if is_home else [Exit(other[place], after) for place, after in exits]
        has_won = (lead >= 0) == is_home
        return [Exit(tie.places[0 if has_won else 1], world)]

    def _from_group(self, group: Group, team: str, slot: str, world: World) -> list[Exit]:
        standing, line = self._group_standing(group, world), group.members.index(slot)
        if standing.teams[line] != team:
            return []
        return self._by_chance(group, team, slot, standing.level_with(line), world)

    def _group_standing(self, group: Group, world: World) -> RankedTable:
        if group in self._standings:
            return self._standings[group]
        results = tuple(self._results(self._unplayed(group), world))
        if self.tournament.sources.keys().isdisjoint(group.members):  # one call of the kernel ranks all such groups
            named = (g for g in self.tournament.opening_groups if self.tournament.sources.keys().isdisjoint(g.members))
            finished = (other for other in named if not self._unplayed(other))
            self._standings |= self._work_out([group, *finished], World()).items()
            return self._standings[group]
        if (group, results) not in self._standings:
            self._standings[group, results] = self._work_out([group], world)[group]
        return self._standings[group, results]

    def _not_surely_played(self, group: Group) -> list[Fixture]:
        return [f for f in group.fixtures if not ((meeting := self.certain.meetings.get(f)) and meeting.score)]

    def _work_out(self, contests: Sequence[Contest], world: World) -> dict[Contest, RankedTable]:
        return standings(self.tournament, Known(self.certain.joined(world)), set(contests))

    def _from_split(self, split: Split, team: str, slot: str, world: World) -> list[Exit]:
        part = split.part_of(split.members.index(slot))
        ranks = part.ranks
        own = [self.meeting(fixture, world) for fixture in split.fixtures if team in (fixture.home, fixture.away)]
        due = part.legs * (len(ranks) - 1) - sum(team in (fixture.home, fixture.away) for fixture in split.cancelled)
        if sum(bool(meeting and meeting.score) for meeting in own) < due:
            raise Undecided
        exits = []
        for teams, filled in self._fill([split.members[rank] for rank in ranks], world):
            if teams not in self._standings:
                self._results(
                    (f for f in split.fixtures if part.plays(f) and f.home in teams and f.away in teams), filled
                )
                self._standings[teams] = self._work_out([split], filled)[split]
            level = self._standings[teams].level_with(split.lines.index(team))
            exits += self._by_chance(split, team, pin_key(split, team), level, filled)
        return exits

    def _from_best(self, best: Best, slot: str, world: World) -> list[Exit]:
        member, exits = best.members.index(slot), []
        deciding = [place for other in best.members for place in self._places_that_count(best, other, world)]
        groups = tuple(tuple(self._results(self.tournament.sources[m].fixtures, world)) for m in best.members)
        for teams, filled in self._fill(deciding, world):
            if (key := (best, groups, teams)) not in self._standings:
                self._standings[key] = self._work_out([best], filled)[best]
            standing = self._standings[key]
            if not best.table:
                exits += self._by_chance(best, "", slot, standing.level_with(member), filled)
                continue
            for through, after in self._qualifiers(best, standing, filled):
                exits.append(Exit(best.places[best.table[through].index(member)] if member in through else OUT, after))
        return exits

    def _places_that_count(self, best: Best, place: str, world: World) -> list[str]:
        """Return the places of a group whose lots could change the record that it sends to the ranking of the best."""
        group = self.tournament.sources[place]
        assert isinstance(group, Group)
        standing = self._group_standing(group, world)
        if best.leave_out:
            return [place, *group.places[best.leave_out - 1 :]]
        level = [line for line in range(len(group.lines)) if best.position - 1 in standing.level_with(line)]
        return [place] if any(len(set(standing.columns[name][level])) > 1 for name in best.tie_breaks) else []

    def _qualifiers(self, best: Best, standing: RankedTable, world: World) -> Iterator[tuple[frozenset[int], World]]:
        """Yield each set of members that may go through. Lots matter only among those level across the line."""
        members, cut = range(len(best.members)), len(best.places)
        ahead = [member for member in members if standing.level_with(member).stop <= cut]
        level = [member for member in members if standing.ranks[member] < cut and member not in ahead]
        pins = [self.pin(best.members[member], world) for member in level]
        if all(pins):
            yield frozenset(ahead).union(m for m, pin in zip(level, pins, strict=True) if pin and pin.rank < cut), world
            return
        # One order stands for all that send the same teams through, so its first pin carries the whole chance.
        ways = math.comb(len(level), cut - len(ahead))
        pots = [
            Pot(best, rank, ways if rank == len(ahead) else 1) for rank in range(len(ahead), len(ahead) + len(level))
        ]
        for lucky in combinations(level, cut - len(ahead)):
            order = [*lucky, *(member for member in level if member not in lucky)]
            drawn = {best.members[member]: Pin("", pot.first, pot) for member, pot in zip(order, pots, strict=True)}
            if not any(pins) or all(pin in (None, drawn[best.members[m]]) for m, pin in zip(level, pins, strict=True)):
                new = {slot: pin for slot, pin in drawn.items() if slot not in self.certain.pins}
                yield frozenset([*ahead, *lucky]), world.joined(World(new))

    def _from_seeding(self, seeding: Seeding, team: str, world: World) -> list[Exit]:
        exits = []
        for teams, filled in self._fill([*seeding.members, *seeding.seeds], world):
            members, seeds = teams[: len(seeding.members)], teams[len(seeding.members) :]
            if team in members:
                exits.append(Exit(seeding.places[sorted(members, key=seeds.index).index(team)], filled))
        return exits

    def _from_draw(self, draw: Draw, team: str, slot: str, world: World, seats: Seats | None) -> list[Exit]:
        ranks = draw.pot_ranks[draw.pot_of[slot]]
        if pin := self.pin(slot, world):
            return [Exit(draw.places[pin.rank], world)] if pin.team in (team, "") else []
        if len(ranks) == 1:
            return [Exit(draw.places[ranks[0]], world)]
        if seats is None:
            raise Undecided
        pot = Pot(draw, ranks[0], len(ranks))
        worlds = ((rank, self.pinned(slot, Pin(team, rank, pot), world)) for rank in seats(draw, ranks))
        return [Exit(draw.places[rank], after) for rank, after in worlds if after]

    def _fill(self, slots: Sequence[str], world: World) -> list[tuple[tuple[str, ...], World]]:
        """Return every way to put teams in some slots."""
        ways: list[tuple[tuple[str, ...], World]] = [((), world)]
        for slot in slots:
            ways = [((*teams, team), after) for teams, before in ways for team, after in self._who(slot, before)]
            check_size(len(ways))
        return ways

    def _who(self, slot: str, world: World) -> list[tuple[str, World]]:
        """Return each team that may stand in a slot, with the world in which it does."""
        return self._remembered(slot, world, self.certain)  # an answer holds only until more is certain

    def _candidates(self, slot: str, world: World) -> list[tuple[str, World]]:
        source = self.tournament.sources.get(slot)
        if source is None:
            return [(slot, world)]
        if isinstance(source, Split):
            members: Sequence[str] = [source.members[rank] for rank in source.part_of(source.places.index(slot)).ranks]
        else:
            members = source.members
        if isinstance(source, Tie):
            (first_leg, *_) = self._results(source.fixtures, world)
            entering = [(members[0], first_leg.home, world), (members[1], first_leg.away, world)]
        elif isinstance(source, Group) and not isinstance(source, Split):
            standing, rank = self._group_standing(source, world), source.places.index(slot)
            lines = [line for line in range(len(members)) if rank in standing.level_with(line)]
            entering = [(members[line], standing.teams[line], world) for line in lines]
        else:
            entering = [(member, team, after) for member in members for team, after in self._who(member, world)]
        return [
            (team, after)
            for member, team, before in entering
            for place, after in self._exits(team, member, before)
            if place == slot
        ]


def _place(contest: Contest, rank: int) -> str:
    return contest.places[rank] if rank < len(contest.places) else OUT
