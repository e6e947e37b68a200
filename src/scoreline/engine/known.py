"""What is not left to chance: the facts that results give, and what-ifs."""

import datetime
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.strengths import Strengths
from scoreline.errors import Note
from scoreline.tournament.contests import Contest, Fixture, Split
from scoreline.tournament.rules import Tournament


class Score(NamedTuple):
    home: int
    away: int


class Meeting(NamedTuple):
    """A match that was played, or that is listed as a fixture."""

    date: datetime.date | None
    home: str
    away: str
    score: Score | None = None
    winner: str | None = None  # of a shoot-out
    awarded: bool = False
    cancelled: bool = False

    def __str__(self) -> str:
        middle = f"{self.score.home}-{self.score.away}" if self.score else "v"
        return f"{self.home} {middle} {self.away}" + (f" on {self.date}" if self.date else "")

    def seen_from(self, home: str) -> "Meeting":
        if home == self.home:
            return self
        return self._replace(home=self.away, away=self.home, score=self.score and Score(*reversed(self.score)))


class Pairing(NamedTuple):
    """A fixture with teams in its slots."""

    fixture: Fixture
    home: str
    away: str


class Pot(NamedTuple):
    """Ranks of one contest that its members get at random: by lots, a shoot-out or a draw."""

    contest: Contest
    first: int
    size: int


class Pin(NamedTuple):
    """The rank that the team in a slot got."""

    team: str  # empty if it holds for whoever comes to fill the slot
    rank: int
    pot: Pot


def pin_key(contest: Contest, line: str) -> str:
    """Return the key of a line's pin: its slot, set apart in a split from the same team's in the earlier table."""
    return f"{line} in {contest}" if isinstance(contest, Split) else line


@dataclass(frozen=True, eq=False)
class World:
    """One way in which lots, shoot-outs and draws went, so far as it is told, and where that puts the meetings."""

    pins: Mapping[str, Pin] = field(default_factory=dict)  # by slot
    meetings: Mapping[Fixture, Meeting] = field(default_factory=dict)  # each seen from the fixture's home side
    stands_for: int = 1  # worlds that differ in nothing that matters any more

    @cached_property
    def taken(self) -> dict[tuple[Contest, int], str]:
        """The slot that got each rank."""
        return {(pin.pot.contest, pin.rank): slot for slot, pin in self.pins.items()}

    def agrees_with(self, other: "World") -> bool:
        for slot, pin in self.pins.items():
            if other.pins.get(slot, pin) != pin or other.taken.get((pin.pot.contest, pin.rank), slot) != slot:
                return False
        return all(other.meetings.get(fixture, meeting) == meeting for fixture, meeting in self.meetings.items())

    def joined(self, other: "World") -> "World":
        pins, meetings = {**self.pins, **other.pins}, {**self.meetings, **other.meetings}
        return World(pins, meetings, self.stands_for * other.stands_for)


class Cluster(NamedTuple):
    """Teams whose facts hang together, and every world that the facts leave for them."""

    teams: frozenset[str]
    worlds: tuple[World, ...]


class Assumed(NamedTuple):
    """How a fixture ends if it is between these teams, in this order, and after this first leg."""

    home: str
    away: str
    goals: NDArray[np.int64]  # a row for each way: the home and away goals in ninety minutes, then in extra time
    chances: NDArray[np.float64]
    first_leg: Score | None = None
    is_due: bool = False  # whether they meet in every run, there or in another place of the bracket
    is_sure: bool = False  # whether it is there
    through: str | None = None  # who is certain to win the tie by it

    @property
    def scores(self) -> NDArray[np.int64]:
        return self.goals[:, :2] + self.goals[:, 2:]


@dataclass(frozen=True)
class Known:
    """A record of facts. What they do not settle stays random, under exactly the conditions that they set."""

    certain: World = field(default_factory=World)
    clusters: tuple[Cluster, ...] = ()  # the first worlds of all of them go together
    assumed: Mapping[Fixture, tuple[Assumed, ...]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    @cached_property
    def played(self) -> dict[Fixture, Meeting]:
        """The results whose place in the bracket is certain."""
        return {fixture: meeting for fixture, meeting in self.certain.meetings.items() if meeting.score}

    @cached_property
    def meetings(self) -> list[tuple[Fixture, Meeting]]:
        """Every result and listed match, each with a fixture that it may be."""
        worlds = [self.certain, *(cluster.worlds[0] for cluster in self.clusters)]
        return [item for world in worlds for item in world.meetings.items()]

    @cached_property
    def results(self) -> list[tuple[Fixture, Meeting]]:
        """The meetings that have been played."""
        return [(fixture, meeting) for fixture, meeting in self.meetings if meeting.score]

    @cached_property
    def last_date(self) -> datetime.date | None:
        """The date of the latest result."""
        return max((meeting.date for _, meeting in self.results if meeting.date), default=None)

    @cached_property
    def perhaps_played(self) -> dict[Fixture, list[Meeting]]:
        """The results that a fixture has in some worlds only."""
        found: dict[Fixture, dict[Meeting, None]] = {}
        for world in (world for cluster in self.clusters for world in cluster.worlds):
            for fixture, meeting in world.meetings.items():
                if meeting.score:
                    found.setdefault(fixture, {})[meeting] = None
        return {fixture: list(meetings) for fixture, meetings in found.items()}

    @cached_property
    def over(self) -> frozenset[Fixture]:
        """As many fixtures as there are results. In a hidden bracket, they stand for those really played."""
        return frozenset(fixture for fixture, _ in self.results)

    def is_over(self, contest: Contest) -> bool:
        return self.over.issuperset(contest.fixtures)

    def is_assumed(self, pairing: Pairing) -> bool:
        return any((a.home, a.away) == (pairing.home, pairing.away) for a in self.assumed.get(pairing.fixture, ()))

    def chances(self, worlds: Iterable[World]) -> NDArray[np.float64]:
        """Return how likely each of a cluster's worlds is: a pin is one of the ranks that its pot had left."""
        before = Counter(pin.pot for pin in self.certain.pins.values())
        weights = []
        for world in worlds:
            weight, drawn = float(world.stands_for), before.copy()
            for pin in world.pins.values():
                weight /= pin.pot.size - drawn[pin.pot]
                drawn[pin.pot] += 1
            weights.append(weight)
        return np.divide(weights, sum(weights), dtype=np.float64)


class Scenario(NamedTuple):
    """All that decides how a tournament may go."""

    tournament: Tournament
    strengths: Strengths
    known: Known

    @classmethod
    def even(cls, tournament: Tournament, known: Known) -> "Scenario":
        """Play on with equal teams, to find out what can happen and not how likely it is."""
        return cls(tournament, Strengths.even(tournament), known)

    def rates(self, pairing: Pairing) -> NDArray[np.float64]:
        """Return both sides' goal rates, with the home advantage of the fixture's host."""
        numbers, venue = self.tournament.numbers, self.strengths.venues[pairing.fixture.host]
        return np.asarray(self.strengths.rates[venue, numbers[pairing.home], numbers[pairing.away]])
