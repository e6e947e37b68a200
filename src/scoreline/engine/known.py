"""What is not left to chance: results that were played, and what-ifs."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.strengths import Strengths
from scoreline.tournament.rules import Contest, Fixture, Group, Tie, Tournament


class Score(NamedTuple):
    home: int
    away: int
    chance: float = 1.0


class Given(NamedTuple):
    """How a fixture ends if it is between these two teams, in this order. One of its scores is drawn."""

    home: str
    away: str
    scores: tuple[Score, ...]


class Pairing(NamedTuple):
    """A fixture with teams in its slots."""

    fixture: Fixture
    home: str
    away: str


@dataclass
class Known:
    played: dict[Fixture, Given] = field(default_factory=dict)
    assumed: dict[Fixture, tuple[Given, ...]] = field(default_factory=dict)
    winners: dict[Tie, tuple[str, str]] = field(default_factory=dict)  # and losers, where the score does not say
    lots: dict[Contest, NDArray[np.uint8]] = field(default_factory=dict)  # the orders that later pairings allow

    def given(self, fixture: Fixture) -> tuple[Given, ...]:
        return (self.played[fixture],) if fixture in self.played else self.assumed.get(fixture, ())

    def has_result(self, fixture: Fixture, home: str, away: str) -> bool:
        """Say whether this pairing was played or is assumed."""
        return any((given.home, given.away) == (home, away) for given in self.given(fixture))

    def is_over(self, contest: Contest) -> bool:
        return all(fixture in self.played for fixture in contest.fixtures)

    def standing(self, group: Group) -> tuple[Counter[str], Counter[str]]:
        """Return each team's matches played in a group so far, and its points."""
        played, points = Counter[str](), Counter(group.starting_points)
        for home, away, ((home_goals, away_goals, _),) in filter(None, map(self.played.get, group.fixtures)):
            for team, margin in ((home, home_goals - away_goals), (away, away_goals - home_goals)):
                played[team] += 1
                points[team] += group.win if margin > 0 else group.draw * (margin == 0)
        return played, points


class Scenario(NamedTuple):
    """All that decides how a tournament may go."""

    tournament: Tournament
    strengths: Strengths
    known: Known

    def rates(self, fixture: Fixture, home: str, away: str) -> NDArray[np.float64]:
        """Return both sides' goal rates, with the home advantage of the fixture's host."""
        teams, venue = self.tournament.teams, self.strengths.venues[fixture.host]
        return np.asarray(self.strengths.rates[venue, teams.index(home), teams.index(away)])
