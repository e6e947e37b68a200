"""A tournament, checked and spelled out: who plays whom, where, and who goes on."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

from scoreline.errors import Note
from scoreline.readers.teams.sides import Sides
from scoreline.tournament.contests import Contest, Draw, Fixture, Group, Seeding, Split, Tie

Kind = TypeVar("Kind", bound=Contest)


def is_relegation(outcome: str) -> bool:
    return outcome.lower().startswith(("relega", "bottom_"))


@dataclass(frozen=True, eq=False)
class Tournament:
    """The rules of a cup, or of one season of a league. `read_tournament` makes one from a name or a TOML file."""

    name: str
    contests: tuple[Contest, ...]  # each after those that feed it
    outcomes: Mapping[str, tuple[str, ...]]  # what is played for, such as champion, and the slots that earn it
    home_shares: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by host, then by team
    explanations: Mapping[str, str] = field(default_factory=dict)  # what some outcomes are for
    label: str | None = None
    other_labels: tuple[str, ...] = ()
    start: datetime.date | None = None
    end: datetime.date | None = None
    sides: Sides | None = None
    newcomers: tuple[str, ...] = ()  # teams that may have no results yet, and so no ratings
    is_built_in: bool = False
    notes: tuple[Note, ...] = ()  # on the download of its file
    redraw: "Callable[[], Tournament] | None" = None  # gives the same with the groups' teams back in their pots

    def __repr__(self) -> str:
        return f"<Tournament {self.name!r}: {len(self.teams)} teams, {self.match_count} matches>"

    def each(self, kind: type[Kind]) -> tuple[Kind, ...]:
        return tuple(contest for contest in self.contests if isinstance(contest, kind))

    def with_contests(self, change: Callable[[Contest], Contest]) -> Self:
        return replace(self, contests=tuple(map(change, self.contests)))

    @cached_property
    def sources(self) -> dict[str, Contest]:
        """The contest that fills each place."""
        return {place: contest for contest in self.contests for place in contest.places}

    @cached_property
    def next_contests(self) -> dict[str, Contest]:
        """The contest that each slot enters, if any."""
        return {member: contest for contest in self.contests for member in contest.members}

    @cached_property
    def teams(self) -> tuple[str, ...]:
        return tuple(slot for slot in self.next_contests if slot not in self.sources)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each team's place in `teams`."""
        return {team: number for number, team in enumerate(self.teams)}

    @cached_property
    def fixtures(self) -> dict[Fixture, Contest]:
        return {fixture: contest for contest in self.contests for fixture in contest.fixtures}

    @cached_property
    def match_count(self) -> int:
        return sum(contest.match_count for contest in self.contests)

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        return self.each(Group)

    @cached_property
    def group_match_count(self) -> int:
        """The matches of all tables, with those after a split."""
        return sum(group.match_count for group in self.groups)

    @cached_property
    def points_off_pitch(self) -> dict[str, int]:
        """The points that each slot was given in all its tables, or lost if they are negative."""
        given = Counter[str]()
        for group in self.groups:
            given.update(group.starting_points)
        return {slot: points for slot, points in given.items() if points}

    @cached_property
    def ties(self) -> tuple[Tie, ...]:
        return self.each(Tie)

    @cached_property
    def stages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(contest.stage for contest in self.contests))

    @cached_property
    def opening_groups(self) -> tuple[Group, ...]:
        """The groups in which teams begin, named or drawn."""
        return tuple(group for group in self.groups if self.sources.keys().isdisjoint(self.entrants[group.stage]))

    @cached_property
    def first_groups(self) -> tuple[Group, ...]:
        """The opening groups or, where a qualifying round comes before them, those of the first stage of groups."""
        return self.opening_groups or tuple(group for group in self.groups if group.stage == self.groups[0].stage)

    @cached_property
    def tables(self) -> tuple[Group, ...]:
        """The groups whose tables give teams their points and position: the first ones, or what they split into."""
        return tuple(self.split_of(group) or group for group in self.first_groups)

    @cached_property
    def wanted(self) -> frozenset[str]:
        """The slots that are looked at: by another contest, or by an outcome."""
        seeds = (seeding.seeds for seeding in self.each(Seeding))
        return frozenset(self.next_contests).union(*self.outcomes.values(), *seeds)

    @cached_property
    def for_losers(self) -> frozenset[Contest]:
        """The contests in which every team has lost a tie."""
        return self.filled_from(tie.places[1] for tie in self.ties)

    @cached_property
    def consolations(self) -> frozenset[Contest]:
        """The ties that losers enter straight away, and that lead nowhere: the third-place match."""
        ends = (tie for tie in self.ties if tie in self.for_losers and self.wanted.isdisjoint(tie.places))
        return frozenset(
            tie for tie in ends if not any(c.fixtures for c in self.feeders(*tie.members) & self.for_losers)
        )

    @cached_property
    def rounds(self) -> tuple[str, ...]:
        """The knockout stages, without the consolations."""
        return tuple(dict.fromkeys(tie.stage for tie in self.ties if tie not in self.consolations))

    @cached_property
    def entrants(self) -> dict[str, tuple[str, ...]]:
        """The slots that enter each stage, before any draw or seeding."""
        entrants: dict[str, tuple[str, ...]] = dict.fromkeys(self.stages, ())
        for slot, contest in self.next_contests.items():
            if slot not in self.sources or self.sources[slot].stage != contest.stage:
                entrants[contest.stage] += (slot,)
        return entrants

    @cached_property
    def byes(self) -> dict[str, tuple[str, ...]]:
        """The slots that skip each stage: they are filled before it, and join those who come through it."""
        byes: dict[str, tuple[str, ...]] = dict.fromkeys(self.stages, ())
        for entrants in self.entrants.values():
            before = {contest.stage for contest in self.feeders(*entrants)}
            for slot in entrants:
                filled = self.stages.index(self.sources[slot].stage) if slot in self.sources else -1
                for skipped in before.intersection(self.stages[filled + 1 :]):
                    byes[skipped] += (slot,)
        return byes

    @cached_property
    def milestones(self) -> dict[str, tuple[str, ...]]:
        """The stages to reach and the outcomes, each with its slots, in the order in which they are decided.

        Nobody has to reach an opening group or a split. A team with a bye has reached the stage that it skips.
        """
        without_column = {contest.stage for contest in (*self.opening_groups, *self.each(Split), *self.consolations)}
        milestones = {}
        for stage in self.stages:
            if stage not in without_column:
                milestones[stage] = self.entrants[stage] + self.byes[stage]
            milestones |= {name: slots for name, slots in self.outcomes.items() if self._decided_in(slots) == stage}
        return milestones

    @cached_property
    def prize(self) -> str | None:
        """The first outcome that a team would want."""
        return next((name for name in self.outcomes if not is_relegation(name)), None)

    def split_of(self, group: Group) -> Split | None:
        """Return the split that carries a group's table on."""
        later = self.next_contests.get(group.places[0])
        return later if isinstance(later, Split) else None

    def draw_of(self, contest: Contest) -> Draw | None:
        """Return the draw that seats a group or a tie."""
        return next((draw for draw in self.each(Draw) if draw.stage == contest.stage), None)

    def feeders(self, *slots: str) -> set[Contest]:
        """Return every contest on which these slots depend."""
        found: set[Contest] = set()
        waiting = list(slots)
        while waiting:
            source = self.sources.get(waiting.pop())
            if source and source not in found:
                found.add(source)
                waiting.extend(source.members)
        return found

    def filled_from(self, slots: Iterable[str]) -> frozenset[Contest]:
        """Return the contests whose teams have all been in one of these slots."""
        reached, found = set(slots), set()
        for contest in self.contests:
            if reached.issuperset(contest.members):
                reached.update(contest.places)
                found.add(contest)
        return frozenset(found)

    def _decided_in(self, slots: tuple[str, ...]) -> str:
        stages = [self.sources[slot].stage for slot in slots if slot in self.sources]
        return max(stages, key=self.stages.index, default=self.stages[-1])
