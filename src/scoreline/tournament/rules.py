"""A tournament, checked and spelled out: who plays whom, where, and who goes on.

Everything that plays is a *slot*: the name of a team, or of a place that an earlier contest fills, such as ``1A``
(the winner of group A) or ``W73`` (the winner of tie 73).
"""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

ExtraTime = Literal["full", "none", "golden_goal", "silver_goal"]
AwayGoals = Literal["never", "normal_time", "extra_time"]

# Two hosts that are not countries.
HOME = "home"  # the ground of the side named first
NEUTRAL = "neutral"

HEAD_TO_HEAD = "head_to_head_"
OPPONENTS = "opponents_"
REPEAT = "repeat_head_to_head"
COLUMNS = ("points", "goal_difference", "goals", "away_goals", "wins", "away_wins")
BY_CHANCE = ("fair_play", "ranking", "shoot_out", "play_off", "lots")
TIE_BREAKS = (
    *COLUMNS,
    *(HEAD_TO_HEAD + column for column in COLUMNS[:4]),
    *(OPPONENTS + column for column in COLUMNS[:3]),
    REPEAT,
    *BY_CHANCE,
)


def is_relegation(outcome: str) -> bool:
    return outcome.lower().startswith("relega")


@dataclass(frozen=True, eq=False)
class Fixture:
    home: str
    away: str
    host: str


@dataclass(frozen=True, eq=False)
class Group:
    stage: str
    name: str
    members: tuple[str, ...]
    fixtures: tuple[Fixture, ...]
    tie_breaks: tuple[str, ...]  # from points up to the first step that is left to chance
    restart: bool = False  # whenever a step splits some teams off, the rest begin the list again
    win: int = 3
    draw: int = 1
    starting_points: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def places(self) -> tuple[str, ...]:
        return tuple(f"{position}{self.name}" for position in range(1, len(self.members) + 1))

    def __str__(self) -> str:
        return f"group {self.name}"


@dataclass(frozen=True, eq=False)
class Best:
    """The teams in one position of several groups, ranked against each other: the best thirds."""

    stage: str
    position: int
    groups: tuple[Group, ...]
    tie_breaks: tuple[str, ...]
    places: tuple[str, ...]
    table: Mapping[frozenset[int], tuple[int, ...]]  # who gets each place, by who qualifies; if empty, in order
    fixtures: tuple[Fixture, ...] = ()

    @cached_property
    def members(self) -> tuple[str, ...]:
        return tuple(group.places[self.position - 1] for group in self.groups)

    def __str__(self) -> str:
        return f"the best of position {self.position}"


@dataclass(frozen=True, eq=False)
class Tie:
    stage: str
    name: str
    members: tuple[str, ...]
    fixtures: tuple[Fixture, ...]  # its one or two legs
    extra_time: ExtraTime
    away_goals: AwayGoals

    @cached_property
    def places(self) -> tuple[str, ...]:
        return f"W{self.name}", f"L{self.name}"

    def __str__(self) -> str:
        return f"tie {self.name}"


Contest = Group | Best | Tie


@dataclass(frozen=True, eq=False)
class Tournament:
    """The rules of a cup or a league. `read_tournament` makes one from a built-in name or a TOML file."""

    name: str
    contests: tuple[Contest, ...]  # each after those that feed it
    outcomes: Mapping[str, tuple[str, ...]]  # what is played for, such as champion, and the slots that earn it
    home_shares: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by host, then by team
    label: str | None = None
    start: datetime.date | None = None
    end: datetime.date | None = None
    newcomers: tuple[str, ...] = ()  # teams that have no results yet, and so may have no ratings

    def __repr__(self) -> str:
        return f"<Tournament {self.name!r}: {len(self.teams)} teams, {len(self.fixtures)} matches>"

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
    def fixtures(self) -> dict[Fixture, Contest]:
        return {fixture: contest for contest in self.contests for fixture in contest.fixtures}

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        return tuple(contest for contest in self.contests if isinstance(contest, Group))

    @cached_property
    def ties(self) -> tuple[Tie, ...]:
        return tuple(contest for contest in self.contests if isinstance(contest, Tie))

    @cached_property
    def wanted(self) -> frozenset[str]:
        """The slots that lead somewhere: to another contest, or to an outcome."""
        return frozenset(self.next_contests).union(*self.outcomes.values())

    @cached_property
    def consolations(self) -> frozenset[Contest]:
        """The ties between losers that lead nowhere: the third-place match."""
        losers = {tie.places[1] for tie in self.ties}
        return frozenset(
            tie for tie in self.ties if losers.issuperset(tie.members) and self.wanted.isdisjoint(tie.places)
        )

    @cached_property
    def rounds(self) -> tuple[str, ...]:
        """The knockout stages, without the consolations."""
        return tuple(dict.fromkeys(tie.stage for tie in self.ties if tie not in self.consolations))

    @cached_property
    def milestones(self) -> dict[str, tuple[str, ...]]:
        """The stages to reach and then the outcomes, each with its slots. Opening groups need no reaching."""
        stages: dict[str, tuple[str, ...]] = {}
        for contest in self.contests:
            if not isinstance(contest, Best) and contest not in self.consolations:
                stages[contest.stage] = stages.get(contest.stage, ()) + contest.members
        opening = {group.stage for group in self.groups if self.sources.keys().isdisjoint(stages[group.stage])}
        return {stage: slots for stage, slots in stages.items() if stage not in opening} | dict(self.outcomes)

    @cached_property
    def prize(self) -> str | None:
        """The first outcome that a team would want."""
        return next((name for name in self.outcomes if not is_relegation(name)), None)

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
