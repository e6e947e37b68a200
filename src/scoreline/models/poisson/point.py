"""The parameters of a Poisson fit, by name. Only this and the compiled solver know their order."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from scoreline.readers.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Point:
    """One number for each parameter: its value, or a slope along it, or its place. The blocks are views of `vector`."""

    vector: Floats
    teams: int

    @classmethod
    def of(cls, attack: Floats, defense: Floats, base: float, home_advantage: float, means: ArrayLike = ()) -> Self:
        return cls(np.concatenate([attack, defense, [base, home_advantage], means]), len(attack))

    @property
    def attack(self) -> Floats:
        return self.vector[: self.teams]

    @property
    def defense(self) -> Floats:
        return self.vector[self.teams : 2 * self.teams]

    @property
    def base(self) -> float:
        return float(self.vector[2 * self.teams])

    @property
    def home_advantage(self) -> float:
        return float(self.vector[2 * self.teams + 1])

    @property
    def means(self) -> Floats:
        """Those of divisions, cups and countries."""
        return self.vector[2 * self.teams + 2 :]

    @property
    def strength(self) -> Floats:
        return (self.attack + self.defense) / 2

    def with_home_advantage(self, home_advantage: float) -> Self:
        return self.of(self.attack, self.defense, self.base, home_advantage, self.means)

    def with_teams(self, teams: int) -> Self:
        """Return the point with zeros for more teams."""
        zeros = np.zeros(teams - self.teams)
        attack, defense = np.concatenate([self.attack, zeros]), np.concatenate([self.defense, zeros])
        return self.of(attack, defense, self.base, self.home_advantage, self.means)

    def log_rates(self, home: Integers, away: Integers, advantage: Floats) -> tuple[Floats, Floats]:
        """Return the log of the goals that each side expects."""
        attack, defense, tilt = self.base + self.attack, self.defense, self.home_advantage * advantage
        return attack[home] - defense[away] + tilt, attack[away] - defense[home] - tilt

    def slope_of(self, home: Integers, away: Integers, advantage: Floats, by_log_rate: Floats) -> Self:
        """Return the slope along each parameter of something with these slopes along `log_rates`."""
        scorers, opponents, slopes = np.concatenate([home, away]), np.concatenate([away, home]), by_log_rate.ravel()
        attack, conceded = (np.bincount(side, slopes, self.teams).astype(float) for side in (scorers, opponents))
        tilt = (by_log_rate[0] - by_log_rate[1]) @ advantage
        return self.of(attack, -conceded, slopes.sum(), tilt, np.zeros_like(self.means))
