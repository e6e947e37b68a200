"""The World Football Elo rules, with Davidson draws, after the "Tom Model" of 2024.

::

    expected = 1 / (10^(-lead / 400) + 1)      lead: the rating difference, plus home advantage
    rating  += K * G * (result - expected)     result: 1, 1/2 or 0; a shoot-out is a draw
    G        = 1 for a margin up to 1, 1.5 for 2, and (11 + margin) / 8 above

A forecast takes the expectancy with its own `scale` in place of 400, and shares it out by Davidson's formula.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from scoreline.models import davidson
from scoreline.models._comparisons import walk
from scoreline.models.base import MANY_TEAMS
from scoreline.models.elo.ratings import DRAW, HOME_ADVANTAGE, SCALE, SCALE_LIMITS, EloRatings, Ledger
from scoreline.models.fitting import Model
from scoreline.models.history import History
from scoreline.models.limits import Range, keep_within
from scoreline.models.namesakes import find_namesakes
from scoreline.models.weights import YEAR, by_class, classify, own_classes
from scoreline.readers.arrays import Floats
from scoreline.readers.matches.record import Matches

K = {"friendly": 20.0, "other": 30.0, "qualifier": 40.0, "continental": 50.0, "world_cup": 60.0}
_LIMITS = {
    "window": (0.01, math.inf),
    "home_advantage": EloRatings.home_limits,
    "draw": davidson.DRAW_LIMITS,
    "scale": SCALE_LIMITS,
}
_CALIBRATION_YEARS = 12
_SETTLED_AFTER = 30  # matches, after which the World Football Elo rules no longer call a rating provisional
_IDLE_YEARS = 4


@dataclass(frozen=True, kw_only=True, repr=False)
class Elo(Model[EloRatings]):
    """The constants of the Elo model.

    Parameters
    ----------
    window : float
        The years of results that are used; by default, all.
    home_advantage : float
        In rating points.
    draw : float, optional
        Davidson's nu. By default it is fitted to the last twelve years.
    scale : float, optional
        The lead at which a win is ten times as likely as a loss. By default it is fitted too.
    k : mapping, optional
        The stake of ``friendly``, ``other``, ``qualifier``, ``continental`` and ``world_cup`` matches.
    classes : mapping, optional
        The class of each of your own competition labels.
    """

    name = "elo"
    home_advantage: float = HOME_ADVANTAGE
    draw: float | None = None
    scale: float | None = None
    k: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        keep_within(self, _LIMITS)
        object.__setattr__(self, "k", K | by_class("k", self.k, 400, K))
        object.__setattr__(self, "classes", own_classes(self.classes, K))

    def rate(self, history: History, start: EloRatings | None = None) -> EloRatings:
        rating = np.full(len(history.matches.teams), EloRatings.newcomer)
        lead, (matches, change) = self._walk(history.matches, rating)

        # Each lead was known before its match, so these are true forecasts.
        recent = _last_years(matches, _CALIBRATION_YEARS)
        draw, scale = self._calibrate(
            lead[recent], np.sign(matches.home_goals[recent] - matches.away_goals[recent]), start
        )
        return EloRatings(
            **history.extent,
            rating=rating,
            home_advantage=self.home_advantage,
            draw=draw,
            scale=scale,
            provisional=start.provisional if start else _provisional(matches),
            ledger=Ledger(matches, change),
            constants=self.constants,
        )

    def carry_on(self, start: EloRatings, history: History) -> EloRatings:
        """Return the ratings after more matches. The draw parameter and the scale stay as they are."""
        newcomers = start.unrated(history.matches.teams.names)
        notes = (*self.notes(history), *find_namesakes(start.teams, history).notes)
        start = start.entering(newcomers, league=False)
        rating = start.rating.copy()
        _, ledger = self._walk(history.among(start.teams), rating)
        played = np.bincount(np.append(ledger.matches.home, ledger.matches.away), minlength=len(rating))
        unsure = [*start.provisional, *newcomers] if len(rating) >= MANY_TEAMS else []
        provisional = tuple(team for team in unsure if played[start.teams.index(team)] < _SETTLED_AFTER)
        start = start._linking(ledger.matches.home, ledger.matches.away, len(newcomers))
        return replace(start, rating=rating, ledger=ledger, provisional=provisional, notes=notes)

    def ranges(self, history: History) -> dict[str, Range]:
        fitted, played = self.rate(history), classify(history.labels_played, self.classes, "other")
        ranges = {} if history.matches.neutral.all() else {"home_advantage": Range(0, 250, self.home_advantage)}
        ranges |= {f"k.{kind}": Range(2, 150, self.k[kind]) for kind in K if kind in played}
        return ranges | {
            "draw": Range(0.3, 3, fitted.draw, by_default=self.draw is not None),
            "scale": Range(100, 1500, fitted.scale, by_default=self.scale is not None),
        }

    def _walk(self, matches: Matches, rating: Floats) -> tuple[Floats, Ledger]:
        """Move `rating` match by match, in order of date. Return the home side's lead before each, and the ledger."""
        if (matches.day[1:] < matches.day[:-1]).any():
            matches = matches.select(np.argsort(matches.day, kind="stable"))
        k = np.array([self.k[kind] for kind in classify(matches.labels, self.classes, "other")])
        lead, change = walk(rating, matches, k, self.home_advantage)
        return lead, Ledger(matches, change)

    def _calibrate(self, lead: Floats, outcome: Floats, start: EloRatings | None) -> tuple[float, float]:
        """Return the draw parameter and the scale, fitting those that are not given."""
        scale = self.scale or SCALE
        edge = lead * (math.log(10) / scale)
        near = (scale / start.scale, start.draw) if start else None
        slope, draw = davidson.calibrate(
            edge, outcome, self.draw or DRAW, slope=not self.scale, draw=not self.draw, near=near
        )
        return draw, scale / float(np.clip(slope, scale / SCALE_LIMITS[1], scale / SCALE_LIMITS[0]))


def _last_years(matches: Matches, years: float) -> slice:
    return slice(matches.day.searchsorted(matches.day[-1] - int(years * YEAR)), None)


def _provisional(matches: Matches) -> tuple[str, ...]:
    """Among many teams, name those with a short record, and those that have stopped playing."""
    if len(matches.teams) < MANY_TEAMS:
        return ()
    sides = np.array([matches.home, matches.away])
    played = np.bincount(sides.ravel())
    lately = np.bincount(sides[:, _last_years(matches, _IDLE_YEARS)].ravel(), minlength=len(played))
    unsure = (played < min(_SETTLED_AFTER, np.median(played) / 2)) | (lately == 0)
    return tuple(matches.teams.names[team] for team in np.flatnonzero(unsure))
