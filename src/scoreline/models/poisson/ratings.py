"""Attack and defense ratings, whether fitted, saved or a user's own."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scoreline.models.base import MANY_TEAMS, NEWCOMER, FittedModel
from scoreline.models.divisions.membership import Membership
from scoreline.models.history import History
from scoreline.models.limits import bounded
from scoreline.models.poisson.likelihood import Estimate, Likelihood
from scoreline.models.poisson.point import Point
from scoreline.models.poisson.prior import (
    GOALS_THAT_SHOW_HOME_ADVANTAGE,
    USUAL_GOALS,
    USUAL_HOME_ADVANTAGE,
    Prior,
    newcomer_strength,
)
from scoreline.models.poisson.record import Record
from scoreline.models.saved import Saved
from scoreline.readers.arrays import Floats, Integers, Mask
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.sides import SIDES
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.dates import from_day, to_day

MAX_RATING = 25
LIMITS = {
    "window": (0.01, np.inf),
    "home_advantage": (-2, 2),
    "time_scale": (0.01, 1e12),
    "half_life": (0.01, 1e12),
    "strength_ridge": (1e-6, 1e6),
    "style_ridge": (1e-6, 1e6),
    "shared": (0, 0.5),
    "doubt": (0, 1),
    "drift": (0, 1),
}
_LARGE_ERROR = 0.3  # a standard error beyond that of a club with no results, under the league preset
_HISTORY_DATES = 50
_BASE_RIDGE = 25  # equal ratings trust the usual number of goals as much as those of ten matches
_EQUAL: dict[str, Any] = {"strength_ridge": 15.0, "style_ridge": 100.0, "shared": 0.1, "divisions": False}


class Refits(NamedTuple):
    """How ratings were made, so that they can be made again as of an earlier day."""

    ratings_on: "Callable[[Matches, date], PoissonRatings]"
    matches: Matches
    since: float  # the day of the first match that the history may follow


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PoissonRatings(FittedModel):
    """The log of a side's expected goals is base + its attack - the other's defense, and home advantage either way."""

    name = "poisson"
    point: Point  # what forecasts use: the estimate's, measured from the average team, and with any later changes
    estimate: Estimate | None = None
    membership: Membership | None = None
    constants: dict[str, Any] = field(default_factory=dict)
    beyond_goals: tuple[str, ...] = ()  # the other kinds of evidence that the fit used
    past: Refits | None = None

    def __post_init__(self) -> None:
        point = self.point
        point.vector.setflags(write=False)
        if not (np.abs(point.vector) <= MAX_RATING).all():
            for team, attack, defense in zip(self.teams.names, point.attack, point.defense, strict=True):
                bounded(f"the attack of {team}", float(attack), -MAX_RATING, MAX_RATING)
                bounded(f"the defense of {team}", float(defense), -MAX_RATING, MAX_RATING)
            bounded("base", point.base, -MAX_RATING, MAX_RATING)
            bounded("home_advantage", point.home_advantage, -MAX_RATING, MAX_RATING)

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        """Take ``attack, defense`` indexed by team, with no base, no home advantage and independent scores."""
        attack, defense = table["attack"].to_numpy(float), table["defense"].to_numpy(float)
        return cls(teams=Roster(table.index), point=Point.of(attack, defense, 0, 0))

    @classmethod
    def equal(cls, teams: Sequence[str]) -> Self:
        """Rate teams all alike, with the usual goals and home advantage. They are unsure enough to learn quickly."""
        roster = Roster(teams)
        average = np.zeros(len(roster))
        point = Point.of(average, average, math.log(USUAL_GOALS), USUAL_HOME_ADVANTAGE)
        prior = Prior.flat(average > 0, _EQUAL["strength_ridge"], _EQUAL["style_ridge"])
        likelihood = Likelihood(Record.empty(), prior, True, _BASE_RIDGE, GOALS_THAT_SHOW_HOME_ADVANTAGE)
        estimate = Estimate(likelihood, point)
        return cls(teams=roster, point=point, estimate=estimate, shared=_EQUAL["shared"], constants=dict(_EQUAL))

    @property
    def base(self) -> float:
        """The log of the goals that each of two average teams expects on neutral ground."""
        return self.point.base

    @property
    def home_advantage(self) -> float:
        """What the home side's log rate gains, and the visitors' loses."""
        return self.point.home_advantage

    @property
    def title(self) -> str:
        if self.sides:
            return f"Poisson ({SIDES[self.sides]})"
        return f"Poisson ({self.constants['preset']})" if "preset" in self.constants else "Poisson"

    @property
    def evidence(self) -> str:
        *others, last = "goals", *self.beyond_goals
        return f"{', '.join(others)} and {last}" if others else last

    @property
    def summary(self) -> str:
        return f"Base {self.base:.3f}, home advantage {self.home_advantage:.3f}, shared goals {self.shared:.2f}"

    @property
    def ratings(self) -> pd.DataFrame:
        """Attack, defense and their mean, the goals expected against an average team, and the standard errors."""
        attack, defense = self.point.attack, self.point.defense
        columns = {
            "attack": attack,
            "defense": defense,
            "strength": self.point.strength,
            "goals_for": np.exp(self.base + attack - defense.mean()),
            "goals_against": np.exp(self.base + attack.mean() - defense),
            "base": self.base,  # so that the table gives the same goals when it is read back
        }
        if self.estimate is not None:
            columns |= zip(["attack_se", "defense_se", "strength_se"], self._errors, strict=True)
        table = pd.DataFrame(columns, index=pd.Index(self.teams.names, name="team"))
        return table.sort_values("strength", ascending=False, kind="stable")

    @property
    def poorly_determined(self) -> list[str]:
        """Among many teams, those whose strength has a large standard error, and twice the usual one."""
        if len(self.teams) < MANY_TEAMS or self.estimate is None:
            return []
        *_, strength = self._errors
        return list(compress(self.teams.names, strength > max(_LARGE_ERROR, 2 * np.median(strength))))

    @cached_property
    def rating_history(self) -> pd.DataFrame:
        """``date, team, rating, attack, defense`` as they were known on up to 50 dates. `rating` is the strength."""
        if self.past is None or self.as_of is None or self.last_match is None:
            return super().rating_history
        (ratings_on, matches, since), last = self.past, to_day(self.as_of)
        with_goals = matches.day[matches.goals.sum(axis=0) * matches.weight > 0]  # a fit needs a goal
        days = np.append(with_goals[(with_goals >= since) & (with_goals < last)] + 1, last)
        parts: list[pd.DataFrame] = []
        for day in np.unique(np.quantile(np.unique(days), np.linspace(0, 1, _HISTORY_DATES), method="nearest")):
            then = ratings_on(matches, from_day(day))
            codes, point = self.teams.codes(then.teams.names), then.point
            still = codes != NEWCOMER
            # Teams come and go, so the level is that at which the same teams stand now.
            level = (self.point.strength[codes] - point.strength)[still].mean()
            table = pd.DataFrame({"date": pd.Timestamp(from_day(day)), "team": then.teams.names})
            table[["rating", "attack", "defense"]] = np.transpose([point.strength, point.attack, point.defense]) + level
            parts.append(table.loc[still])
        return pd.concat(parts, ignore_index=True)

    def goal_rates(self, home: ArrayLike, away: ArrayLike, advantage: ArrayLike) -> tuple[Floats, Floats]:
        with_newcomer = self.point.with_teams(len(self.teams) + 1)
        log_home, log_away = with_newcomer.log_rates(np.asarray(home), np.asarray(away), np.asarray(advantage, float))
        return np.exp(log_home), np.exp(log_away)

    def newcomer_strength(self, opponents: Integers, in_league: Mask) -> Floats:
        if self.membership is None or self.estimate is None:
            return super().newcomer_strength(opponents, in_league)
        strength = newcomer_strength(self.membership, self.constants, self.estimate.point, opponents, in_league)
        return strength - self.estimate.level

    def rating_covariance(self, teams: ArrayLike, years: float = 0) -> Floats | None:
        if self.estimate is None:
            return None
        codes = np.arange(len(self.teams))[np.asarray(teams, np.intp)]
        further = np.tile(np.diag(self._further_variance(years)[codes]), (2, 2))  # in attack and defense alike
        covariance: Floats = self.estimate.covariance(codes) + further
        covariance.setflags(write=False)
        return covariance

    def with_home_advantage(self, home_advantage: float) -> Self:
        value = bounded("home_advantage", home_advantage, *LIMITS["home_advantage"])
        return replace(self, point=self.point.with_home_advantage(value))

    def shifted(self, teams: Sequence[str], shifts: ArrayLike) -> Self:
        """Return the ratings with some teams made stronger or weaker, and with the same uncertainty.

        Parameters
        ----------
        teams : list of str
        shifts : array of float
            What is added to both the attack and the defense of each team.

        Returns
        -------
        PoissonRatings
        """
        by_team = np.zeros(len(self.teams))
        by_team[[self._place_of(team) for team in teams]] = shifts
        return self._moved(by_team, by_team)

    def entering(self, teams: Sequence[str], *, league: bool) -> Self:
        if self.membership is None or self.estimate is None:
            return super().entering(teams, league=league)
        newcomers, rated = self.unrated(teams), np.setdiff1d(self.teams.codes(teams), NEWCOMER)
        membership = self.membership.entering(rated, len(newcomers), league=league)
        if membership is self.membership:
            return self
        estimate = self.estimate.with_prior(Prior.of_clubs(membership, self.constants))
        refitted = self.refitted(estimate, Roster([*self.teams.names, *newcomers]))
        if (membership.group[rated] == membership.group[rated[:1]]).all():  # one division links them now
            entrants = np.append(rated, len(self.teams) + np.arange(len(newcomers)))
            refitted = refitted._linking(entrants[:-1], entrants[1:], len(newcomers))
        return replace(refitted, membership=membership)

    def to_saved(self) -> Saved:
        from scoreline.models.poisson.saved import SavedPoisson  # which imports this module

        return SavedPoisson.of_ratings(self)

    def refitted(self, estimate: Estimate, teams: Roster) -> Self:
        """Return the ratings of another fit, which may have more teams, with the changes made since this one."""
        assert self.estimate is not None
        changes = Point(self.point.vector - self.estimate.ratings.vector, len(self.teams)).with_teams(len(teams))
        point = Point(estimate.ratings.vector + changes.vector, len(teams))
        if changes.home_advantage:
            point = point.with_home_advantage(self.home_advantage)
        return replace(self, teams=teams, point=point, estimate=estimate)

    @property
    def can_be_updated(self) -> bool:
        return self.estimate is not None

    def has_seen(self, matches: Matches) -> Mask:
        if self.estimate is None:
            return super().has_seen(matches)
        codes = self.teams.codes(matches.teams.names)
        return self.estimate.likelihood.record.has_seen(codes[matches.home], codes[matches.away], matches.day)

    def _learn(self, history: History) -> Self:
        from scoreline.models.poisson.updating import learn  # a forecast from fixed ratings need not load it

        past = Refits(self.updated_quietly, history.matches, to_day(self.last_match) if self.last_match else -np.inf)
        return cast(Self, replace(learn(self, history), past=past))

    @property
    def _errors(self) -> Floats:
        """A row each for the standard errors of attack, defense and strength."""
        assert self.estimate is not None
        return np.sqrt(self.estimate.variances + self._further_variance(years=0))

    def _further_variance(self, years: float) -> Floats:
        """Return what the fit leaves out of each strength's variance: the error that all odds share, and drift."""
        doubt = self.constants.get("doubt", 0) if "odds" in self.beyond_goals else 0
        pace = np.ones(len(self.teams)) if self.membership is None else self.membership.pace
        variance: Floats = doubt**2 + self.constants.get("drift", 0) ** 2 * max(years, 0) * pace
        return variance

    def _moved(self, attack: Floats, defense: Floats) -> Self:
        change = Point.of(attack, defense, 0, 0)
        return replace(self, point=Point(self.point.vector + change.vector, len(self.teams)))

    def _with_average_teams(self, names: list[str]) -> Self:
        teams = len(self.teams) + len(names)
        extended = replace(self, teams=Roster([*self.teams.names, *names]), point=self.point.with_teams(teams))
        if self.estimate is None:
            return extended
        likelihood = self.estimate.likelihood
        likelihood = replace(likelihood, prior=likelihood.prior.for_teams(teams, likelihood.record))
        return replace(extended, estimate=Estimate(likelihood, self.estimate.point.with_teams(teams)))
