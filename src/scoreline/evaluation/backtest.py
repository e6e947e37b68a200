"""Walking forward through results: fit on the past, forecast the next period, and score it."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoreline.errors import ScorelineError, warn
from scoreline.evaluation import holdout, metrics
from scoreline.evaluation.metrics import OUTCOMES
from scoreline.evaluation.outside import line_up
from scoreline.models.base import NEWCOMER, Day
from scoreline.models.fitting import Model, Results
from scoreline.models.history import History
from scoreline.models.match.scores import Scores
from scoreline.models.poisson.model import Poisson
from scoreline.readers.arrays import Floats
from scoreline.readers.files.tables import Source
from scoreline.readers.matches.record import Matches
from scoreline.readers.values.dates import from_day, to_day
from scoreline.workers import Progress, workers_for_fits

BASE_RATES = "base rates"
_MOST_TASKS = 24

Models = Model[Any] | Sequence[Model[Any]] | Mapping[str, Model[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    """Forecasts of played matches, each made from earlier ones, and their scores. Lower scores are better.

    Attributes
    ----------
    refits : int
    evidence : str
        What the first model's last fit rested on, as in "goals, shots and odds".
    odds_taken : dict
        For each file of odds that was compared, which of its odds those were.
    """

    refits: int
    evidence: str
    odds_taken: dict[str, str]
    _matches: Matches
    _forecasts: dict[str, pd.DataFrame]  # by the place of each match; the main model comes first

    @property
    def predictions(self) -> pd.DataFrame:
        """Every match with the first model's forecast, then the other forecasts' chances under their names.

        ``unseen`` counts the sides that the fit had not seen, and rated as newcomers.
        """
        main, *others = self._forecasts
        table = self._matches.to_frame()
        own = self._forecasts[main][[*OUTCOMES, "expected_home_goals", "expected_away_goals", "unseen"]]
        theirs = [self._forecasts[name][OUTCOMES].add_suffix(f"_{name}") for name in others if name != BASE_RATES]
        details = table[["home_score", "away_score", "tournament", "neutral"]]
        return pd.concat([table[["date", "home_team", "away_team"]], own, *theirs, details], axis=1)

    @property
    def unseen(self) -> int:
        """The number of matches with a team that the fit had not seen."""
        return int((self._main["unseen"] > 0).sum())

    @property
    def summary(self) -> pd.DataFrame:
        """Each forecast's mean scores, on the matches that it covers."""
        rows = {}
        for name, forecast in self._forecasts.items():
            scores = metrics.losses(forecast[OUTCOMES].to_numpy(), forecast["outcome"].to_numpy())
            scores["score_log_loss"] = metrics.surprise(np.asarray(forecast.get("p_score", np.nan), float))
            rows[name] = {"matches": len(forecast)} | {metric: values.mean() for metric, values in scores.items()}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("forecast")

    @property
    def comparison(self) -> pd.DataFrame:
        """The first model against each other forecast, match by match. A negative difference favours the model."""
        rows = []
        for name, rival in list(self._forecasts.items())[1:]:
            outcome = rival["outcome"].to_numpy()
            ours, theirs = (
                metrics.losses(side[OUTCOMES].to_numpy(), outcome) for side in (self._main.loc[rival.index], rival)
            )
            for metric in ours:
                difference = metrics.mean_and_error(ours[metric] - theirs[metric])
                rows.append((name, metric, len(rival), ours[metric].mean(), theirs[metric].mean(), *difference))
        columns = ["against", "metric", "matches", "ours", "theirs", "difference", "standard_error"]
        return pd.DataFrame(rows, columns=columns).set_index(["against", "metric"])

    @property
    def calibration(self) -> pd.DataFrame:
        """How often the first model's chances came true."""
        return metrics.calibration(self._main[OUTCOMES].to_numpy(), self._main["outcome"].to_numpy())

    @property
    def scorelines(self) -> pd.DataFrame:
        """How often the first model expected each score, and how often it came."""
        scores = Scores(*self._main[["expected_home_goals", "expected_away_goals", "shared"]].to_numpy().T)
        return metrics.scorelines(scores, self._matches)

    @property
    def _main(self) -> pd.DataFrame:
        return next(iter(self._forecasts.values()))

    def __repr__(self) -> str:
        return repr(self.summary)


def backtest(
    results: Results,
    model: Models | None = None,
    *,
    start: Day = None,
    end: Day = None,
    refit: str = "month",
    against: Mapping[str, Source] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Backtest:
    """Forecast past matches from earlier ones only, and score the forecasts.

    Parameters
    ----------
    results : DataFrame or Matches
    model : Model, or a list or mapping of them, optional
        The first is compared with the others. By default, ``Poisson()``.
    start, end : date or str, optional
        The first and the last day to forecast. `start` defaults to eight years before the last match, and leaves a
        quarter of the matches to learn from.
    refit : {"month", "week", "year"}
        The models are refitted as each of these begins.
    against : mapping, optional
        Outside predictions or match odds by name, as files or DataFrames.
    threads : int, optional
        By default, one for each core.
    executor : concurrent.futures.Executor, optional
        In place of threads.
    progress : callable, optional
        Is told the fits done, and the fits in all.

    Returns
    -------
    Backtest
    """
    models = named(Poisson() if model is None else model)
    against = {} if against is None else against
    if not isinstance(against, Mapping):
        raise ScorelineError('`against=` takes forecasts by name, as in {"odds": "odds.csv"}')
    for name, uses in Counter([*models, *against, BASE_RATES]).items():
        if uses > 1:
            raise ScorelineError(f"two forecasts are called {name!r}")
    matches = holdout.played_matches(results)
    first, last = _span(matches, start, end)
    scored = holdout.between(matches, first, last)
    periods = holdout.periods(scored, refit, first, last)
    holdout.require_real_scores(scored)
    rivals = {name: line_up(name, source, scored) for name, source in against.items()}
    warn(*matches.notes, *(note for rival in rivals.values() for note in rival.notes))
    for each in models.values():
        matches = each.prepare(matches)
        warn(*each.notes(each.history(matches, last + 1)))

    at_once = math.ceil(len(periods) / _MOST_TASKS)
    tasks = [periods[place : place + at_once] for place in range(0, len(periods), at_once)]
    walked: list[_Walked] = []
    with workers_for_fits(executor, threads) as pool:
        for done in pool.map(partial(_walk, models, matches), tasks):
            walked.append(done)
            if progress:
                progress(min(len(walked) * at_once, len(periods)), len(periods))

    outcome = metrics.outcome_of(scored.home_goals, scored.away_goals)

    def whole(name: str) -> pd.DataFrame:
        return pd.concat([part.forecasts[name] for part in walked], ignore_index=True).assign(outcome=outcome)

    forecasts = {name: whole(name) for name in models}
    forecasts |= {name: rival.chances for name, rival in rivals.items()}
    forecasts[BASE_RATES] = whole(BASE_RATES)
    return Backtest(
        refits=len(periods),
        evidence=walked[-1].evidence,
        odds_taken={name: rival.odds_taken for name, rival in rivals.items() if rival.odds_taken},
        _matches=scored,
        _forecasts=forecasts,
    )


def named(models: Models) -> dict[str, Model[Any]]:
    """Return models by name. A second of one kind gets its number in the list."""
    given = models.values() if isinstance(models, Mapping) else models
    listed: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    if not listed or not all(isinstance(model, Model) for model in listed):
        raise ScorelineError("a backtest takes models that are not yet fitted, such as Poisson()")
    if isinstance(models, Mapping):
        return dict(models)
    found: dict[str, Model[Any]] = {}
    for number, model in enumerate(listed, 1):
        found[f"{model.name}_{number}" if model.name in found else model.name] = model
    return found


def _span(matches: Matches, start: Day, end: Day) -> tuple[int, int]:
    """Return the first and the last day to forecast."""
    if not len(matches):
        raise ScorelineError("there are 0 played matches in the results")
    last = int(matches.day[-1]) if end is None else to_day(end)
    earlier = matches.select(matches.day <= max(last, matches.day[0]))
    first = holdout.first_scored_day(earlier) if start is None else to_day(start)
    if not ((matches.day >= first) & (matches.day <= last)).any():
        raise ScorelineError(
            f"there are 0 matches to forecast from {from_day(first)} to {from_day(last)}; "
            f"the {len(matches):,} results run from {from_day(matches.day[0])} to {from_day(matches.day[-1])}"
        )
    return first, last


class _Walked(NamedTuple):
    forecasts: dict[str, pd.DataFrame]
    evidence: str  # of the first model's last fit


def _walk(models: dict[str, Model[Any]], matches: Matches, periods: list[holdout.Period]) -> _Walked:
    """Forecast some periods in a row with each model. Fits start afresh, so no order of work matters."""
    parts: dict[str, list[Floats]] = {name: [] for name in [*models, BASE_RATES]}
    for first, last in periods:
        ahead = holdout.between(matches, first, last)
        histories: dict[float, History] = {}  # by window
        for name, model in reversed(models.items()):  # so that the first model's history and fit are left at the end
            if model.window not in histories:
                histories[model.window] = model.history(matches, first)
            history = histories[model.window]
            fitted = model.settle(history).rate(history)
            sides = holdout.sides(fitted.teams, ahead)
            rates = holdout.goal_rates(fitted, history, ahead, sides)
            parts[name].append(np.array([*rates, np.full(len(ahead), fitted.shared), (sides == NEWCOMER).sum(axis=0)]))
        parts[BASE_RATES].append(_base_rates(history.matches, ahead))

    scored = holdout.between(matches, periods[0].first, periods[-1].last)
    forecasts = {BASE_RATES: pd.DataFrame(np.vstack(parts.pop(BASE_RATES)), columns=OUTCOMES)}
    for name, columns in parts.items():
        home_rate, away_rate, shared, unseen = np.hstack(columns)
        scores = Scores(home_rate, away_rate, shared)
        p_score = scores.exactly(scored.home_goals, scored.away_goals)
        details = {"shared": shared, "p_score": p_score, "unseen": unseen.astype(int)}
        forecasts[name] = pd.DataFrame(scores.columns | details)
    return _Walked(forecasts, fitted.evidence)


def _base_rates(past: Matches, ahead: Matches) -> Floats:
    """Forecast by how often each outcome has come on that kind of ground, counting one more of each."""
    outcome = metrics.outcome_of(past.home_goals, past.away_goals)
    counts = 1 + np.array([np.bincount(outcome[ground], minlength=3) for ground in (~past.neutral, past.neutral)])
    at_home, on_neutral_ground = counts / counts.sum(axis=1, keepdims=True)
    chances: Floats = np.where(ahead.neutral[:, None], on_neutral_ground, at_home)
    return chances
