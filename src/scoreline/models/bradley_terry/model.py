"""Bayesian Bradley-Terry strengths that drift from year to year, after Hallinan (2005).

::

    edge           = strength[home, t] - strength[away, t] + home_advantage * H      H is 0 on neutral ground, else 1
    strength[i, 0] ~ Normal(0, spread^2)
    strength[i, t] ~ Normal(rho * strength[i, t - 1], (1 - rho^2) * spread^2)
    rho            = exp(-period * (drift / spread)^2 / 2)

Davidson's formula turns the edge into three chances. Each match's log-likelihood is weighted by its class.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from scoreline.errors import ScorelineError
from scoreline.models import davidson
from scoreline.models.bradley_terry.posterior import HELD, Posterior
from scoreline.models.bradley_terry.ratings import BradleyTerryRatings, Mode
from scoreline.models.fitting import ModelWithPresets, Pull
from scoreline.models.history import History
from scoreline.models.limits import Range, check_switches, keep_within
from scoreline.models.weights import CLASSES, by_class, classify, halving, own_classes
from scoreline.readers.arrays import Floats

PRESETS: dict[str, dict[str, Any]] = {
    "international": {"spread": 1.9, "drift": 0.2, "importance": dict(zip(CLASSES, [0.8, 1, 1.4, 1.4], strict=True))},
    "league": {"spread": 0.7, "drift": 0.2, "importance": dict.fromkeys(CLASSES, 1)},
}
TERMS = ("draws", "home", "neutral", "match_class", "dynamic")
MOST_STRENGTHS = 1_000_000
_LIMITS = {
    "window": (0.01, math.inf),
    "spread": (0.01, 1000),
    "drift": (0.001, 10),
    "period": (0.05, 100),
    "half_life": (0.01, 1e12),
    "home_advantage": BradleyTerryRatings.home_limits,
    "draw": davidson.DRAW_LIMITS,
}
_STEP = 1e-5  # for slopes
_USUAL_DRAW, _NO_DRAWS = 0.8, 1e-20


@dataclass(frozen=True, kw_only=True, repr=False)
class BradleyTerry(ModelWithPresets[BradleyTerryRatings]):
    """The constants of the Bradley-Terry model. Those left at None come from the preset, or are fitted.

    Parameters
    ----------
    preset : {"international", "league"}, optional
        By default the first if most matches are between national teams.
    window : float
        The years of results that are used.
    draws : bool
        Without it, drawn matches are left out of the strengths, as in the plain model.
    home : bool
        Without it, no side has a home advantage.
    neutral : bool
        Without it, the side named first counts as at home in the fit, on neutral ground too.
    match_class : bool
        Without it, all classes of match count alike.
    dynamic : bool
        Without it, a team has one strength for all time.
    spread, drift : float, optional
        The standard deviations of strengths before any match is seen, and of a strength's change in a year.
    period : float
        The years for which a strength holds, counted back from the day of the fit.
    half_life : float, optional
        In years, to let old matches fade as well.
    home_advantage, draw : float, optional
        Held at these values, in log odds and as Davidson's nu.
    importance : mapping, optional
        The weights of ``friendly``, ``qualifier``, ``continental`` and ``world_cup`` matches.
    classes : mapping, optional
        The class of each of your own competition labels.
    """

    name = "bradley-terry"
    presets = PRESETS
    terms = TERMS
    window: float = 12
    draws: bool = True
    home: bool = True
    neutral: bool = True
    match_class: bool = True
    dynamic: bool = True
    spread: float | None = None
    drift: float | None = None
    period: float = 1
    half_life: float | None = None
    home_advantage: float | None = None
    draw: float | None = None
    importance: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_switches(self, TERMS)
        keep_within(self, _LIMITS)
        if self.home_advantage and not self.home:
            raise ScorelineError("a model without the home term cannot have a `home_advantage=`")
        object.__setattr__(self, "importance", by_class("importance", self.importance, 1000))
        object.__setattr__(self, "classes", own_classes(self.classes))

    def rate(self, history: History, start: BradleyTerryRatings | None = None) -> BradleyTerryRatings:
        matches, posterior = history.matches, self._posterior(history)
        point = posterior.mode(start.estimate.point if start and start.estimate else None)
        estimate = Mode(posterior, point, len(matches.teams), self.period)
        draw = self.draw or float(np.clip(np.exp(point[-1]), *davidson.DRAW_LIMITS))
        if not self.draws and not self.draw:  # a forecast still has to allow for them
            edge = posterior.edges(point)
            _, draw = davidson.calibrate(edge, posterior.outcome, _USUAL_DRAW, slope=False, draw=True)
        held = self._held_home_advantage
        return BradleyTerryRatings(
            **history.extent,
            rating=estimate.strengths[:, -1].copy(),
            home_advantage=float(np.clip(point[-2], *_LIMITS["home_advantage"])) if held is None else held,
            draw=draw,
            estimate=estimate,
            constants=self.constants,
        )

    def effects(self, history: History, fitted: BradleyTerryRatings, nudged: Mapping[str, Self], pull: Pull) -> Floats:
        """Return the changes of the loss without a refit: one solve says how each change of the posterior moves it."""
        mode = fitted.estimate
        if mode is None or not self.draws:  # nu is then calibrated after the fit
            return super().effects(history, fitted, nudged, pull)

        def along(lead: float, log_nu: float) -> Floats:
            """Return the loss's slope in each match along its edge, or along log nu."""
            edge = fitted.edges(pull.home, pull.away, pull.advantage)
            moved, now = [
                davidson.goal_rates(edge + by * lead, fitted.draw * math.exp(by * log_nu)) for by in (_STEP, 0)
            ]
            return np.asarray((np.log(np.divide(moved, now)) * pull.by_log_rate).sum(axis=0) / _STEP)

        by_edge, by_draw = along(1, 0), along(0, 1).sum()
        by_strength = np.zeros((mode.teams + 1, mode.strengths.shape[1]))  # the last is for newcomers
        np.add.at(by_strength[:, -1], np.append(pull.home, pull.away), np.append(by_edge, -by_edge))
        slope = np.append(by_strength[:-1], [by_edge @ pull.advantage, by_draw])
        chances = mode.posterior.chances(mode.point)
        influence = mode.posterior.solve(chances, slope, tolerance=1e-3)
        posteriors = [mode.posterior, *(model._posterior(history) for model in nudged.values())]
        now, *gradients = (posterior.log_density(mode.point, chances)[1] for posterior in posteriors)
        return np.array([(gradient - now) @ influence for gradient in gradients])

    def ranges(self, history: History) -> dict[str, Range]:
        ranges = {"spread": Range(0.1, 20, self.spread or 1)}
        if self.dynamic:
            ranges["drift"] = Range(0.02, 2, self.drift or 1)
        ranges["half_life"] = Range(0.2, 100, self.half_life or 4, by_default=bool(self.half_life))
        played = set(classify(history.labels_played, self.classes))
        # One class is left alone, since a match of weight 1 is what the intervals count as one match.
        weighed = [kind for kind in CLASSES if kind in played and kind != "qualifier"]
        if self.match_class and len(played) > 1:
            ranges |= {f"importance.{kind}": Range(0.1, 5, self.importance[kind]) for kind in weighed}
        return ranges

    @property
    def _held_home_advantage(self) -> float | None:
        return self.home_advantage if self.home else 0.0

    def _posterior(self, history: History) -> Posterior:
        """Lay out each team's strengths from the oldest period to the newest, then home advantage, then log nu."""
        matches, teams = history.matches, len(history.matches.teams)
        ago = (history.age / self.period).astype(np.intp) if self.dynamic else np.zeros(len(matches), np.intp)
        periods = int(ago.max()) + 1
        if teams * periods > MOST_STRENGTHS:
            raise ScorelineError(
                f"{teams:,} teams in {periods:,} periods have more than {MOST_STRENGTHS:,} strengths: "
                "take a longer `period=` or a shorter `window=`"
            )
        first, second = ((side + 1) * periods - 1 - ago for side in (matches.home, matches.away))
        advantage = history.advantage if self.neutral else np.ones(len(matches))
        outcome = np.sign(matches.margin)
        weight = self._weights(history)
        if not self.draws:
            weight[outcome == 0] = 0
        precision, links = (np.tile(band, teams) for band in self._autoregression(periods))
        home, draw = self._held_home_advantage, self.draw if self.draws else _NO_DRAWS
        centre = np.append(np.zeros(teams * periods), [home or 0, math.log(draw or _USUAL_DRAW)])
        precision = np.append(precision, [1 if held is None else HELD for held in (home, draw)])
        return Posterior(first, second, advantage, outcome, weight, centre, precision, np.append(links, 0))

    def _autoregression(self, periods: int) -> tuple[Floats, Floats]:
        """Return the precision of one team's strengths: its diagonal, and each period's link to the next."""
        assert self.spread and self.drift, "the model is not settled"  # noqa: PT018
        fading = self.period * (self.drift / self.spread) ** 2
        rho, step = math.exp(-fading / 2), -math.expm1(-fading) * self.spread**2
        has_next = np.arange(periods) < periods - 1
        own = np.where(np.arange(periods) == 0, self.spread**-2, 1 / step)
        return own + np.where(has_next, rho**2 / step, 0), np.where(has_next, -rho / step, 0)

    def _weights(self, history: History) -> Floats:
        matches = history.matches
        kinds = classify(matches.labels, self.classes)
        importance = np.array([self.importance[kind] if self.match_class else 1 for kind in kinds])
        decay = halving(history.age, self.half_life or np.inf)
        weights: Floats = importance[matches.label] * decay * matches.weight
        return weights
