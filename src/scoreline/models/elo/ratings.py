"""Elo ratings, whether worked out from results, saved or a user's own."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self, cast

import numpy as np
import pandas as pd

from scoreline.models.history import History
from scoreline.models.limits import keep_within
from scoreline.models.outcome_ratings import OutcomeRatings, SavedOutcomes
from scoreline.readers.arrays import Floats
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.spellings import Roster

HOME_ADVANTAGE = 100.0
DRAW, SCALE = 0.79, 336.0  # as fitted to the internationals before 2018
SCALE_LIMITS = (50, 5000)


class Ledger(NamedTuple):
    """Matches in order of date, and the points that the home side took from the other in each."""

    matches: Matches
    change: Floats


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EloRatings(OutcomeRatings):
    """A side that leads by `scale` points, home advantage included, wins ten times as often as it loses."""

    name = "elo"
    newcomer = 1500.0
    home_limits = (-1000, 1000)
    extra_time = "none"
    home_advantage: float = HOME_ADVANTAGE
    draw: float = DRAW
    scale: float = SCALE
    provisional: tuple[str, ...] = ()
    ledger: Ledger | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        keep_within(self, {"scale": SCALE_LIMITS})

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        """Take ``rating`` indexed by team."""
        return cls(teams=Roster(table.index), rating=table["rating"].to_numpy(float, copy=True))

    @property
    def unit(self) -> float:
        return math.log(10) / self.scale

    @property
    def summary(self) -> str:
        return f"Home advantage {self.home_advantage:g} points, draw parameter {self.draw:.2f}, scale {self.scale:.0f}"

    @property
    def ratings(self) -> pd.DataFrame:
        return self._ranked({"rating": self.rating})

    @property
    def poorly_determined(self) -> list[str]:
        return list(self.provisional)

    @property
    def rating_history(self) -> pd.DataFrame:
        """``date, team, rating`` after each match, with the ``opponent`` and the ``change``."""
        if self.ledger is None:
            return super().rating_history
        matches, change = self.ledger
        sides, names = np.column_stack([matches.home, matches.away]), pd.Series(self.teams.names).array
        changes = pd.Series(np.outer(change, [1, -1]).ravel())
        before = self.rating - np.bincount(sides.ravel(), changes, len(self.teams))
        columns = {
            "date": matches.dates.repeat(2),
            "team": names.take(sides.ravel()),
            "rating": before[sides.ravel()] + changes.groupby(sides.ravel()).cumsum(),
            "opponent": names.take(sides[:, ::-1].ravel()),
            "change": changes,
        }
        return pd.DataFrame(columns)

    @property
    def can_be_updated(self) -> bool:
        return True

    def _learn(self, history: History) -> Self:
        from scoreline.models.elo.model import Elo  # which imports this module

        model = Elo().changed(self.constants | {"window": math.inf, "home_advantage": self.home_advantage})
        return cast(Self, model.carry_on(self, history))

    def to_saved(self) -> "SavedElo":
        return SavedElo.of(self)


class SavedElo(SavedOutcomes, kw_only=True, tag="elo"):
    scale: float
    provisional: tuple[str, ...]

    def restore(self) -> EloRatings:
        return self.as_ratings(EloRatings)
