"""Bradley-Terry strengths, and how sure they are."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from scoreline.errors import ScorelineError, warn
from scoreline.models.base import MANY_TEAMS
from scoreline.models.bradley_terry.posterior import Posterior
from scoreline.models.outcome_ratings import OutcomeRatings, SavedOutcomes
from scoreline.models.weights import YEAR
from scoreline.readers.arrays import Floats, Mask

MOST_TEAMS_WITH_INTERVALS = 2000
_LARGE_ERROR = 0.5
_TAILS, _NORMAL_TAIL = (0.025, 0.975), 1.96
_RANK_DRAWS = 2000
_CONVERGED = 1.01  # the R-hat below which chains are taken to agree

Measure = Literal["error", "low", "high", "rank_low", "rank_high", "r_hat", "ess"]


@dataclass(frozen=True, eq=False)
class Mode:
    """The mode of a posterior over each team's strengths in time, then home advantage, then log nu."""

    posterior: Posterior
    point: Floats
    teams: int
    period: float

    @property
    def strengths(self) -> Floats:
        """Teams by periods, the newest last."""
        return self.point[:-2].reshape(self.teams, -1)

    @cached_property
    def covariance(self) -> Floats:
        """That of the newest strengths and the last two parameters, in the normal approximation.

        Only neighbouring periods are linked, so the older ones can be eliminated one at a time.
        """
        chances, count = self.posterior.chances(self.point), self.teams
        oldest, *later = np.arange(self.strengths.size).reshape(count, -1).T
        block = self.posterior.curvature(chances, oldest)
        for period in later:
            link, border = self.posterior.links[period - 1], block[:count, count:]
            inverse = np.linalg.inv(block[:count, :count])
            corner = block[count:, count:] - border.T @ inverse @ border
            block = self.posterior.curvature(chances, period)
            block[:count, :count] -= link[:, None] * inverse * link
            block[:count, count:] -= link[:, None] * (inverse @ border)
            block[count:, :count], block[count:, count:] = block[:count, count:].T, corner
        return np.asarray(np.linalg.inv(block), np.float64)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BradleyTerryRatings(OutcomeRatings):
    """Log strengths, measured from the average team's: of decided matches, a side wins ``expit(edge)``."""

    name = "bradley-terry"
    estimate: Mode | None = None
    stated: dict[Measure, Floats] | None = None  # uncertainty that was saved or sampled

    @property
    def unit(self) -> float:
        return 1.0

    @property
    def summary(self) -> str:
        line = f"Home advantage {self.home_advantage:.3f}, draw parameter {self.draw:.2f}"
        if self.stated and "r_hat" in self.stated:
            line += f"; sampled: R-hat up to {self.stated['r_hat'].max():.3f}, ESS from {self.stated['ess'].min():.0f}"
        return line

    @property
    def ratings(self) -> pd.DataFrame:
        """Each team's strength now, with 95% intervals for it and for its rank among well determined teams."""
        shown = {name: values for name, values in self._uncertainty.items() if name != "error"}
        whole = {name: values.astype(int) for name, values in shown.items() if name in ("rank_low", "rank_high", "ess")}
        error = {"strength_se": self._uncertainty["error"]} if "error" in self._uncertainty else {}
        return self._ranked({"strength": self.rating, **shown, **whole, **error})  # type: ignore[dict-item]

    @property
    def poorly_determined(self) -> list[str]:
        """Among many teams, those whose strength has a large standard error, and half again the usual one."""
        unsure = _unsure(self._uncertainty.get("error", np.empty(0)))
        return [self.teams.names[team] for team in np.flatnonzero(unsure)]

    @property
    def rating_history(self) -> pd.DataFrame:
        """``date, team, rating`` at the end of each period. Later matches inform the earlier strengths too."""
        if self.estimate is None or self.as_of is None or self.last_match is None:
            return super().rating_history
        strengths = self.estimate.strengths
        days_ago = np.arange(strengths.shape[1])[::-1] * self.estimate.period * YEAR
        dates = pd.Timestamp(self.as_of) - pd.to_timedelta(days_ago.round(), "D")
        index = pd.MultiIndex.from_product([dates, list(self.teams.names)], names=["date", "team"])
        return pd.DataFrame({"rating": strengths.T.ravel()}, index).reset_index()

    def sample(self, draws: int = 1000, chains: int = 4, seed: int | None = None) -> Self:
        """Return the ratings with intervals by MCMC, and each strength's R-hat and effective sample size.

        The strengths, and so the forecasts, stay those of the mode. It needs nutpie and arviz.

        Parameters
        ----------
        draws : int
            In each chain.
        chains : int
        seed : int, optional

        Returns
        -------
        BradleyTerryRatings
        """
        from scoreline.models.bradley_terry.mcmc import sample

        if self.estimate is None or len(self.teams) > MOST_TEAMS_WITH_INTERVALS:
            raise ScorelineError(
                f"sampling needs a fit, not saved ratings, of up to {MOST_TEAMS_WITH_INTERVALS:,} teams"
            )
        strengths, r_hat, ess, diverged = sample(self.estimate, draws, chains, seed)
        if diverged or not r_hat.max() < _CONVERGED:
            note = f"R-hat reaches {r_hat.max():.3f} and {diverged} draws diverged, so the intervals are rough"
            warn(f"{note}: take more draws")
        error, (low, high) = strengths.std(axis=0), np.quantile(strengths, _TAILS, axis=0)
        ranks = _rank_intervals(strengths, error)
        return replace(self, stated={"error": error, "low": low, "high": high, **ranks, "r_hat": r_hat, "ess": ess})

    def to_saved(self) -> "SavedBradleyTerry":
        uncertainty = {name: values.tolist() for name, values in self._uncertainty.items()}
        return SavedBradleyTerry.of(self, uncertainty=uncertainty)

    def _with_average_teams(self, names: list[str]) -> Self:
        """Add teams, and drop the intervals and the history, which hold only those that were fitted."""
        return replace(super()._with_average_teams(names), estimate=None, stated=None)

    @cached_property
    def _uncertainty(self) -> dict[Measure, Floats]:
        if self.stated or self.estimate is None or len(self.teams) > MOST_TEAMS_WITH_INTERVALS:
            return self.stated or {}
        factor = np.linalg.cholesky(self.estimate.covariance[:-2, :-2])
        factor -= factor.mean(axis=0)  # only the prior says what the average strength is
        error = np.linalg.norm(factor, axis=1)
        draws = self.rating + np.random.default_rng(0).standard_normal((_RANK_DRAWS, len(error))) @ factor.T
        low, high = self.rating - _NORMAL_TAIL * error, self.rating + _NORMAL_TAIL * error
        return {"error": error, "low": low, "high": high, **_rank_intervals(draws, error)}


def _unsure(error: Floats) -> Mask:
    if len(error) < MANY_TEAMS:
        return np.zeros(len(error), bool)
    return error > max(_LARGE_ERROR, 1.5 * float(np.median(error)))


def _rank_intervals(draws: Floats, error: Floats) -> dict[Measure, Floats]:
    order = np.argsort(-draws, axis=1)
    counted, ranks = ~_unsure(error)[order], np.empty(draws.shape)
    np.put_along_axis(ranks, order, counted.cumsum(axis=1) - counted + 1, axis=1)
    low, high = np.quantile(ranks, _TAILS, axis=0, method="nearest")
    return {"rank_low": low, "rank_high": high}


class SavedBradleyTerry(SavedOutcomes, kw_only=True, tag="bradley-terry"):
    uncertainty: dict[Measure, list[float]]

    def restore(self) -> BradleyTerryRatings:
        if ("r_hat" in self.uncertainty) != ("ess" in self.uncertainty):
            raise ScorelineError("uncertainty must have both r_hat and ess, or neither")
        stated = {name: self.by_team(name, values) for name, values in self.uncertainty.items()}
        return self.as_ratings(BradleyTerryRatings, stated=stated)
