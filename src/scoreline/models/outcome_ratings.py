"""Ratings of one number a team, which give a win, a draw and a loss, and no score of their own."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scoreline.models import davidson
from scoreline.models.base import FittedModel
from scoreline.models.limits import keep_within
from scoreline.models.saved import Fitted, Saved
from scoreline.readers.arrays import Floats
from scoreline.readers.teams.spellings import Roster

_WIDEST_SHIFT = 25


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OutcomeRatings(FittedModel):
    """A side's edge is its rating less the other's, plus home advantage. Davidson's formula does the rest."""

    newcomer: ClassVar[float] = 0
    home_limits: ClassVar[tuple[float, float]] = (-5, 5)
    rating: Floats
    home_advantage: float
    draw: float
    constants: dict[str, Any] = field(default_factory=dict)
    goal_shifts: Floats | None = None  # what adjustments add to every attack, and in a second row to every defense

    def __post_init__(self) -> None:
        self.rating.setflags(write=False)
        keep_within(self, {"home_advantage": self.home_limits, "draw": davidson.DRAW_LIMITS})

    @property
    @abstractmethod
    def unit(self) -> float:
        """The edge, in log odds, that one point of rating is worth."""

    def edges(self, home: ArrayLike, away: ArrayLike, advantage: ArrayLike) -> Floats:
        """Return the first side's edge in log odds, for the arguments of `goal_rates`."""
        rating = np.append(self.rating, self.newcomer)
        lead = rating[np.asarray(home)] - rating[np.asarray(away)] + self.home_advantage * np.asarray(advantage, float)
        return np.asarray(self.unit * lead)

    def goal_rates(self, home: ArrayLike, away: ArrayLike, advantage: ArrayLike) -> tuple[Floats, Floats]:
        home, away = np.asarray(home), np.asarray(away)
        home_rate, away_rate = davidson.goal_rates(self.edges(home, away, advantage), self.draw)
        if self.goal_shifts is None:
            return home_rate, away_rate
        attack, defense = _padded(self.goal_shifts, 1)
        return home_rate * np.exp(attack[home] - defense[away]), away_rate * np.exp(attack[away] - defense[home])

    def with_home_advantage(self, home_advantage: float) -> Self:
        return replace(self, home_advantage=home_advantage)

    def _moved(self, attack: Floats, defense: Floats) -> Self:
        shifts = np.array([attack, defense])
        return replace(self, goal_shifts=shifts if self.goal_shifts is None else self.goal_shifts + shifts)

    def _with_average_teams(self, names: list[str]) -> Self:
        return replace(
            self,
            teams=Roster([*self.teams.names, *names]),
            rating=np.append(self.rating, np.full(len(names), self.newcomer)),
            goal_shifts=None if self.goal_shifts is None else _padded(self.goal_shifts, len(names)),
        )

    def _ranked(self, columns: dict[str, Any]) -> pd.DataFrame:
        table = pd.DataFrame(columns, index=pd.Index(self.teams.names, name="team"))
        return table.iloc[np.argsort(-self.rating, kind="stable")]


def _padded(shifts: Floats, teams: int) -> Floats:
    return np.pad(shifts, [(0, 0), (0, teams)])


class SavedOutcomes(Saved, kw_only=True):
    constants: dict[str, Any]
    home_advantage: float
    draw: float
    rating: list[float]
    goal_shifts: tuple[list[float], list[float]] | None = None

    def as_ratings(self, kind: type[Fitted], **own: Any) -> Fitted:
        if self.goal_shifts is not None:
            own["goal_shifts"] = np.array([self.by_team("shift", part, _WIDEST_SHIFT) for part in self.goal_shifts])
        return super().as_ratings(kind, rating=self.by_team("rating", self.rating), **own)
