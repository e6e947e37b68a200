"""Attack and defense by weighted Poisson likelihood, after the InOnIt.com world rankings of 2006.

::

    log rate_home = base + home_advantage * H + attack[home] - defense[away]       H is 0 on neutral ground, else 1
    log rate_away = base - home_advantage * H + attack[away] - defense[home]
    weight        = decay(age) * importance[class] * the match's own weight

Strength is half the sum of attack and defense, and style half their difference. The fit maximises the weighted
log-likelihood of both scores, less the penalty of prior.py. Other evidence changes only a match's weight and goals.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from scoreline.errors import ScorelineError
from scoreline.models.base import Day
from scoreline.models.divisions.membership import Membership, Origin
from scoreline.models.evidence import odds
from scoreline.models.evidence.kinds import BEYOND_GOALS, KINDS, Abroad
from scoreline.models.evidence.observations import Kind, WeighedMatches, weigh
from scoreline.models.fitting import ModelWithPresets, Pull
from scoreline.models.history import History
from scoreline.models.limits import Range, check_switches, keep_within, within_ranges
from scoreline.models.poisson import prior
from scoreline.models.poisson.likelihood import Likelihood
from scoreline.models.poisson.point import Point
from scoreline.models.poisson.prior import Prior
from scoreline.models.poisson.ratings import LIMITS, PoissonRatings, Refits
from scoreline.models.poisson.record import Record
from scoreline.models.weights import CLASSES, YEAR, by_class, classify, fading, halving, own_classes
from scoreline.readers.arrays import Floats
from scoreline.readers.matches.record import Matches
from scoreline.readers.values.dates import to_day
from scoreline.wording import counted

_PLAIN = {"time_scale": 2.5, "shared": 0.1, "divisions": False, "goals_only": True}
_ALL_ALIKE = dict.fromkeys(CLASSES[1:], 1)
PRESETS: dict[str, dict[str, Any]] = {
    "international": _PLAIN | {"importance": dict.fromkeys(CLASSES[1:], 1.3), "strength_ridge": 0.2, "style_ridge": 50},
    "league": {
        "time_scale": 1.5,
        "importance": _ALL_ALIKE,
        "strength_ridge": 30,
        "style_ridge": 150,
        "shared": 0.1,
        "divisions": True,
        "goals_only": False,
        "doubt": 0.065,
        "drift": 0.05,
    },
    "plain-league": _PLAIN | {"importance": _ALL_ALIKE, "strength_ridge": 15, "style_ridge": 100},
}
_TABLES = {"prior": prior.CONSTANTS} | {kind.table: kind.ranges for kind in KINDS} | {Abroad.table: Abroad.ranges}
_DECAYS = ("time_scale", "half_life")
_SHAPE_THE_PRIOR = {*_DECAYS, "strength_ridge", "style_ridge", "prior"}
_SHAPE_THE_EVIDENCE = {*_DECAYS, "importance", *BEYOND_GOALS, Abroad.table}


@dataclass(frozen=True, kw_only=True, repr=False)
class Poisson(ModelWithPresets[PoissonRatings]):
    """The constants of the Poisson model. Those left out come from the preset.

    Parameters
    ----------
    preset : {"international", "league", "plain-league"}, optional
        By default the first if most matches are between national teams, and otherwise the second.
    window : float
        The years of results that are used.
    home_advantage : float, optional
        Held at this value, in log goals. By default it is fitted, and few matches leave it near the usual 0.15.
    time_scale : float, optional
        A match that is `age` years old has the weight ``(1 + age / time_scale) ** -2``.
    half_life : float, optional
        In years, for exponential decay instead.
    strength_ridge, style_ridge : float, optional
        How hard ratings are pulled to their mean.
    shared : float, optional
        The part of the lower goal rate that both sides score together; 0 for independent scores.
    importance : mapping, optional
        The weights of ``qualifier``, ``continental`` and ``world_cup`` matches, where a friendly has 1.
    classes : mapping, optional
        The class of each of your own competition labels.
    divisions : bool, optional
        Whether each division and country has a mean of its own.
    goals_only : bool, optional
        Whether to leave out the shots, expected goals and odds in the results.
    drift : float, optional
        The standard deviation of a strength's change in a year, for the uncertainty of matches to come.
    doubt : float, optional
        That of the market's own error in a strength, which is added to the uncertainty where odds are used.
    prior, abroad : mapping, optional
        The constants of divisions, and of matches between countries.
    shots, expected_goals, earlier_odds : mapping, optional
        The constants of each kind of evidence, such as ``weight`` and ``time_scale``. A weight of 0 leaves it out.
    """

    name = "poisson"
    presets = PRESETS
    terms = ("divisions",)
    window: float = 24
    home_advantage: float | None = None
    time_scale: float | None = None
    half_life: float | None = None
    strength_ridge: float | None = None
    style_ridge: float | None = None
    shared: float | None = None
    divisions: bool | None = None
    goals_only: bool | None = None
    doubt: float | None = None
    drift: float | None = None
    importance: Mapping[str, float] = field(default_factory=dict)
    prior: Mapping[str, float] = field(default_factory=dict)
    abroad: Mapping[str, float] = field(default_factory=dict)
    shots: Mapping[str, float] = field(default_factory=dict)
    expected_goals: Mapping[str, float] = field(default_factory=dict)
    earlier_odds: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.time_scale is not None and self.half_life is not None:
            raise ScorelineError("`time_scale=` and `half_life=` are two forms of decay: give one")
        keep_within(self, LIMITS)
        check_switches(self, ["divisions", "goals_only"])
        weights = by_class("importance", self.importance, 1000)
        if weights.get("friendly", 1) != 1:
            raise ScorelineError("the importance of a friendly is always 1: set the other classes against it")
        object.__setattr__(self, "importance", weights)
        object.__setattr__(self, "classes", own_classes(self.classes))
        for table, ranges in _TABLES.items():
            object.__setattr__(self, table, within_ranges(table, getattr(self, table), ranges))

    def changed(self, values: Mapping[str, Any]) -> Self:
        """Return the model with other constants. One form of decay replaces the other."""
        if values.keys() & _DECAYS:
            values = dict.fromkeys(_DECAYS) | dict(values)
        return super().changed(values)

    def other_forms(self) -> list[Self]:
        """Return the model with the other form of decay, in which a match counts a quarter at the same age."""
        if self.half_life:
            name, years = "time_scale", 2 * self.half_life
        else:
            name, years = "half_life", (self.time_scale or 1) / 2
        return [self.changed({name: float(np.clip(years, *LIMITS[name]))})]

    def defaults(self, preset: str) -> dict[str, Any]:
        """Add the tables of the parts that are in use. Giving one of a part's constants puts it to use."""
        defaults = dict(PRESETS[preset])
        if self.prior or self.abroad:
            defaults["divisions"] = True
        if self.shots or self.expected_goals or self.earlier_odds:
            defaults["goals_only"] = False
        switches = defaults | self.constants
        tables = [] if switches["goals_only"] else list(BEYOND_GOALS)
        if switches["divisions"]:
            tables += ["prior", "abroad"]
        return defaults | {table: {name: span.start for name, span in _TABLES[table].items()} for table in tables}

    def prepare(self, matches: Matches) -> Matches:
        return matches if self.goals_only else odds.with_rates(matches)

    def fit_quietly(self, matches: Matches, as_of: Day = None) -> PoissonRatings:
        """Keep all the matches for `rating_history`, since the window of an earlier day holds older ones."""
        fitted = super().fit_quietly(matches := self.prepare(matches), as_of)
        assert fitted.as_of
        return replace(fitted, past=Refits(self.fit_quietly, matches, to_day(fitted.as_of) - self.window * YEAR))

    def rate(self, history: History, start: PoissonRatings | None = None) -> PoissonRatings:
        membership = self._membership(history)
        evidence = self.weigh(history, membership)
        if not evidence.weighted_goals.any():
            matches = counted(len(history.matches), "match")
            raise ScorelineError(f"no goal that carries weight was scored in the {matches} to fit")
        fits_home = self.home_advantage is None
        home_ridge = _goals_lacking(history) if fits_home else 0
        likelihood = Likelihood(record_of(history, evidence), self._prior(history), fits_home, home_ridge=home_ridge)
        average, means = np.zeros(likelihood.teams), np.zeros_like(likelihood.prior.mean_ridge)
        usual = Point.of(average, average, 0, home_ridge * prior.USUAL_HOME_ADVANTAGE, means)
        point = start.estimate.point if start and start.estimate else usual.with_home_advantage(0)
        if self.home_advantage is not None:
            point = point.with_home_advantage(self.home_advantage)
        goals = history.pairings.total_goals(evidence.weighted_goals)
        estimate = likelihood.maximise(goals, point, usual, roughly=start is not None)
        return PoissonRatings(
            **history.extent,
            shared=self.constants["shared"],
            point=estimate.ratings,
            estimate=estimate,
            membership=membership,
            constants=self.constants,
            beyond_goals=tuple(BEYOND_GOALS[kind] for kind in evidence.found if kind in BEYOND_GOALS),
        )

    def effects(self, history: History, fitted: PoissonRatings, nudged: Mapping[str, Self], pull: Pull) -> Floats:
        """Return the changes of the loss without a refit: one solve gives the effect of each match and each ridge."""
        estimate, matches = fitted.estimate, history.matches
        assert estimate is not None
        point, at_home = estimate.point, history.advantage
        direct = point.slope_of(pull.home, pull.away, pull.advantage, pull.by_log_rate)
        influence = estimate.solve(direct, tolerance=1e-3)
        per_goal = np.array(influence.log_rates(matches.home, matches.away, at_home))
        expected = np.exp(point.log_rates(matches.home, matches.away, at_home)) * per_goal
        per_weight = expected[0] + expected[1]

        def of_matches(evidence: WeighedMatches) -> float:
            return float(np.vdot(evidence.weighted_goals, per_goal) - evidence.weight @ per_weight)

        evidence = self.weigh(history, fitted.membership)
        matches_now, penalty_now = of_matches(evidence), estimate.likelihood.prior.slope(point).vector
        effects = []
        for name, model in nudged.items():
            effect, table = 0.0, name.partition(".")[0]
            if table in _SHAPE_THE_PRIOR:
                effect += float((penalty_now - model._prior(history).slope(point).vector) @ influence.vector)
            if table in _SHAPE_THE_EVIDENCE:
                effect += of_matches(model.weigh(history, fitted.membership)) - matches_now
            if name == "home_advantage":
                through_the_fit = (evidence.weight * at_home) @ (expected[1] - expected[0])
                effect += (model.constants[name] - point.home_advantage) * (direct.home_advantage + through_the_fit)
            effects.append(effect)
        return np.array(effects)

    def ranges(self, history: History) -> dict[str, Range]:
        ranges = {}
        if not history.matches.neutral.all():
            ranges["home_advantage"] = Range(-0.2, 0.8, self.rate(history).home_advantage)
        ranges |= {
            "time_scale": Range(0.1, 50, self.time_scale or 2.5, by_default=not self.half_life),
            "half_life": Range(0.1, 50, self.half_life or 2.5, by_default=bool(self.half_life)),
            "strength_ridge": Range(0.01, 1000, self.strength_ridge or 1),
            "style_ridge": Range(0.1, 10_000, self.style_ridge or 1),
            "shared": Range(0, 0.5, self.shared or 0),
        }
        played = classify(history.labels_played, self.classes)
        ranges |= {
            f"importance.{kind}": Range(0.2, 10, self.importance[kind]) for kind in CLASSES[1:] if kind in played
        }
        membership = self._membership(history)
        tables = list(self.weigh(history, membership).found)
        if membership is not None and ((membership.origin != Origin.FOUNDER) | membership.is_outsider).any():
            tables.append("prior")
        for table in tables:
            for name, span in _TABLES[table].items():
                start = getattr(self, table)[name]
                ranges[f"{table}.{name}"] = span._replace(start=start, needs_refits=table in BEYOND_GOALS)
        return ranges

    @cached_property
    def kinds(self) -> list[Kind]:
        """The kinds of evidence beyond goals that are in use."""
        in_use = [] if self.goals_only else [kind(getattr(self, kind.table)) for kind in KINDS]
        return [kind for kind in in_use if kind.constants["weight"] > 0]

    def decay(self, age: Floats) -> Floats:
        """Return the weight of the goals in matches that are so many years old."""
        return halving(age, self.half_life) if self.half_life else fading(age, self.constants["time_scale"])

    def weigh(self, history: History, membership: Membership | None) -> WeighedMatches:
        """Return each match's weight and goals, with all the evidence on it."""
        matches, kinds = history.matches, self.kinds + ([Abroad(self.abroad, membership)] if membership else [])
        of_label = np.array([self.importance.get(kind, 1.0) for kind in classify(matches.labels, self.classes)])
        importance = of_label[matches.label] * matches.weight
        return weigh(history, self.decay(history.age), importance, kinds)

    def _membership(self, history: History) -> Membership | None:
        return history.divisions.membership if self.divisions and history.divisions else None

    def _prior(self, history: History) -> Prior:
        constants = self.constants
        if membership := self._membership(history):
            return Prior.of_clubs(membership, constants)
        return Prior.flat(
            np.ones(len(history.matches.teams), bool), constants["strength_ridge"], constants["style_ridge"]
        )


def record_of(history: History, evidence: WeighedMatches) -> Record:
    """Merge weighed matches by pairing and venue."""
    pairings = history.pairings
    beyond_goals = [seen.weight for table, seen in evidence.found.items() if table in BEYOND_GOALS]
    weight = pairings.total(evidence.weight)
    fleeting = pairings.total(sum(beyond_goals) * evidence.importance) if beyond_goals else np.zeros(len(weight))
    return Record(pairings.first, pairings.second, pairings.at_home, weight, fleeting, pairings.last_day)


def _goals_lacking(history: History) -> float:
    """Return how many goals the matches are short of showing their own home advantage. Usual ones make up for those."""
    hosts, visitors = history.goals @ (history.advantage * history.matches.weight)
    return float(max(prior.GOALS_THAT_SHOW_HOME_ADVANTAGE - 2 * min(hosts, visitors), 0))
