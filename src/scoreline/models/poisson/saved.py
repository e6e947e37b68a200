"""Poisson ratings as the keys of a JSON file."""

from dataclasses import fields
from typing import Annotated, Any, Self

import msgspec
import numpy as np

from scoreline.errors import ScorelineError
from scoreline.models.divisions.membership import Membership
from scoreline.models.limits import bounded, within_ranges
from scoreline.models.poisson.likelihood import Estimate, Likelihood
from scoreline.models.poisson.point import Point
from scoreline.models.poisson.prior import CONSTANTS, Prior
from scoreline.models.poisson.ratings import LIMITS, MAX_RATING, PoissonRatings
from scoreline.models.poisson.record import DAYS_OUT, Record
from scoreline.models.saved import VERSION, Saved
from scoreline.readers.values.dates import to_day

_WEIGHT_OF_GOALS = 2  # about the most that goals alone give a pairing which is played once a year

_Code = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_Amount = Annotated[float, msgspec.Meta(ge=0, le=1e20)]
_Rating = Annotated[float, msgspec.Meta(ge=-2 * MAX_RATING, le=2 * MAX_RATING)]


class _Uncertainty(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """What the Hessian follows from, in far less space than the Hessian."""

    strength_ridge: float
    style_ridge: float
    fits_home: bool
    first: list[_Code]
    second: list[_Code]
    at_home: list[Annotated[int, msgspec.Meta(ge=0, le=1)]]
    weight: list[_Amount]
    # These came with version 3.
    days_before: list[_Code] | None = None  # from each pairing's last match to the last of all
    fleeting: list[_Amount] | None = None
    base_ridge: _Amount = 0
    home_ridge: _Amount = 0


class _Maximum(msgspec.Struct, forbid_unknown_fields=True):
    """The maximum of the likelihood, where the ratings are not just that."""

    attack: list[_Rating]
    defense: list[_Rating]
    base: _Rating
    home_advantage: _Rating
    means: list[_Rating]


class _Divisions(msgspec.Struct, forbid_unknown_fields=True):
    """The lists of a `Membership`."""

    group: list[_Code]
    origin: list[_Code]
    years: list[_Amount]
    present: list[bool]
    did_well: list[bool]
    cup: list[Annotated[int, msgspec.Meta(ge=-1, lt=2**31)]]
    cup_matches: list[_Amount]
    country: list[_Code]
    spread: list[_Amount]
    tier: list[_Code] = []

    @classmethod
    def of(cls, membership: Membership) -> Self:
        return cls(**{part.name: getattr(membership, part.name).tolist() for part in fields(membership)})

    def restore(self) -> Membership:
        lists = msgspec.structs.asdict(self) | {"tier": self.tier or [0] * len(self.spread)}
        return Membership(**{name: np.array(values) for name, values in lists.items()})


class SavedPoisson(Saved, kw_only=True, tag="poisson"):
    """The keys that have defaults came with version 2."""

    constants: dict[str, Any]
    base: float
    home_advantage: float
    shared: float
    attack: list[float]
    defense: list[float]
    uncertainty: _Uncertainty | None
    fit: _Maximum | None = None
    divisions: _Divisions | None = None
    beyond_goals: tuple[str, ...] = ()

    @classmethod
    def of_ratings(cls, ratings: PoissonRatings) -> Self:
        point, estimate, membership = ratings.point, ratings.estimate, ratings.membership
        saved = cls.of(ratings, **_lists(point), uncertainty=None, fit=None, divisions=None)
        if estimate is None:
            return saved
        likelihood, record, prior = estimate.likelihood, estimate.likelihood.record, estimate.likelihood.prior
        saved.version = VERSION
        saved.uncertainty = _Uncertainty(
            strength_ridge=ratings.constants["strength_ridge"] if membership else float(prior.strength_ridge.min()),
            style_ridge=prior.style_ridge,
            fits_home=likelihood.fits_home,
            first=record.first.tolist(),
            second=record.second.tolist(),
            at_home=record.at_home.astype(int).tolist(),
            weight=record.weight.tolist(),
            days_before=(saved._last_day - record.last_day).tolist(),
            fleeting=record.fleeting.tolist() if record.fleeting.any() else None,
            base_ridge=likelihood.base_ridge,
            home_ridge=likelihood.home_ridge,
        )
        if not np.array_equal(point.vector, estimate.point.vector):
            saved.fit = _Maximum(**_lists(estimate.point), means=estimate.point.means.tolist())
        if membership is not None:
            saved.divisions = _Divisions.of(membership)
        return saved

    def restore(self) -> PoissonRatings:
        bounded("shared", self.shared, *LIMITS["shared"])
        attack, defense = (self.by_team(name, getattr(self, name), MAX_RATING) for name in ("attack", "defense"))
        point = Point.of(attack, defense, self.base, self.home_advantage)
        membership = self.divisions.restore() if self.divisions else None
        estimate = self._estimate(point, membership)
        return self.as_ratings(PoissonRatings, point=point, estimate=estimate, membership=membership)

    @property
    def _last_day(self) -> int:
        """The day from which the pairings' dates are counted back."""
        return to_day(known) if (known := self.last_match or self.as_of) else 0

    def _estimate(self, point: Point, membership: Membership | None) -> Estimate | None:
        """Return the fit that the ratings at `point` came from, if the file keeps it."""
        saved = self.uncertainty
        for name in self.constants.keys() & {"doubt", "drift"}:
            bounded(name, self.constants[name], *LIMITS[name])
        if saved is None:
            return None
        if self.fit is not None:
            attack, defense = self.by_team("attack", self.fit.attack), self.by_team("defense", self.fit.defense)
            point = Point.of(attack, defense, self.fit.base, self.fit.home_advantage, self.fit.means)
        record = self._record(saved)
        if membership is None:
            strength_ridge = bounded("strength_ridge", saved.strength_ridge, *LIMITS["strength_ridge"])
            style_ridge = bounded("style_ridge", saved.style_ridge, *LIMITS["style_ridge"])
            expected = Prior.flat(record.playing(len(self.teams)), strength_ridge, style_ridge)
        else:
            self._check_constants_of_prior()
            expected = Prior.of_clubs(membership, self.constants)
        return Estimate(Likelihood(record, expected, saved.fits_home, saved.base_ridge, saved.home_ridge), point)

    def _record(self, saved: _Uncertainty) -> Record:
        """Return the pairings. An older file has no dates for them, and counts as having seen all to its last match."""
        weight = np.array(saved.weight, float)
        days_before, fleeting = saved.days_before, np.array(saved.fleeting or np.zeros(len(weight)))
        if days_before is None:
            days_before = [DAYS_OUT] * len(weight)
            fleeting = np.maximum(weight - _WEIGHT_OF_GOALS, 0) * bool(self.beyond_goals)
        last_day = self._last_day - np.array(days_before, np.intp)
        first, second = np.array(saved.first, np.intc), np.array(saved.second, np.intc)
        return Record(first, second, np.array(saved.at_home, bool), weight, fleeting, last_day)

    def _check_constants_of_prior(self) -> None:
        for name in ("strength_ridge", "style_ridge", "half_life" if "half_life" in self.constants else "time_scale"):
            bounded(name, self.constants.get(name), *LIMITS[name])
        given = within_ranges("prior", self.constants.get("prior"), CONSTANTS)
        if lacking := CONSTANTS.keys() - given.keys():
            raise ScorelineError(f"the constants lack prior.{min(lacking)}")


def _lists(point: Point) -> dict[str, Any]:
    ratings = {"attack": point.attack.tolist(), "defense": point.defense.tolist()}
    return {**ratings, "base": point.base, "home_advantage": point.home_advantage}
