"""Choosing a model's constants by ten-fold cross-validation."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from scoreline.errors import ScorelineError, warn
from scoreline.evaluation import holdout
from scoreline.evaluation.folds import Fold, check_folds, make_folds
from scoreline.evaluation.metrics import mean_and_error
from scoreline.evaluation.search import MOST_ROUNDS, USUAL_ROUNDS, Search, Trials, best_of
from scoreline.files import FilePath
from scoreline.models.base import Day
from scoreline.models.fitting import Model, Results
from scoreline.models.limits import Range
from scoreline.models.poisson.model import Poisson
from scoreline.models.storage import write_constants
from scoreline.readers.arrays import Floats
from scoreline.readers.values.dates import optional_date
from scoreline.workers import Progress, workers_for_fits


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The chosen constants, and the evidence. The loss is three-way log loss plus a quarter of exact-score log loss.

    Attributes
    ----------
    model : Model
        The model with the chosen constants, ready to fit.
    constants : DataFrame
        Each one's start, its chosen value, the range searched, and whether it sits on a bound.
    folds : DataFrame
        Each fold's dates, matches and loss before and after.
    curves : DataFrame
        The loss as each constant crosses its range, with the others as chosen.
    loss, gain, gain_error : float
        The loss, its fall from the start, and the standard error of that. The same folds chose the constants, so the
        gain flatters them a little; a backtest on later matches does not.
    refit : str or None
        How often the model was refitted within a fold.
    awaits_refits : bool
        Whether the constants of shots or odds were left as they were, for want of `refit`.
    """

    model: Model[Any]
    constants: pd.DataFrame
    folds: pd.DataFrame
    curves: pd.DataFrame
    loss: float
    gain: float
    gain_error: float
    refit: str | None
    awaits_refits: bool

    def save(self, path: FilePath) -> None:
        """Write all the model's constants as TOML, for `read_constants`.

        Parameters
        ----------
        path : path
        """
        write_constants(path, self.model)

    def __repr__(self) -> str:
        return f"{self.constants!r}\nloss {self.loss:.5f}, gain {self.gain:.5f} ± {self.gain_error:.5f}"


def tune(
    results: Results,
    model: Model[Any] | None = None,
    *,
    as_of: Day = None,
    only: Iterable[str] | None = None,
    folds: str = "forward",
    refit: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Choose the constants of a model by ten-fold cross-validation.

    Parameters
    ----------
    results : DataFrame or Matches
    model : Model, optional
        The constants to start from. By default, ``Poisson()``.
    as_of : date or str, optional
        Only earlier matches are used.
    only : list of str, optional
        The constants, or tables of them, to tune. By default the main ones are tuned together, and Poisson's with
        each form of decay, of which the better is kept.
    folds : {"forward", "random"}
        Forward folds are ten blocks of time over the last eight years, each forecast from earlier matches. Random
        ones share out the same matches by `seed`, and forecast each tenth from all other matches.
    refit : {"week", "month", "year"}, optional
        How often to refit within a forward fold. The constants of shots and odds act within weeks, so they are tuned
        only if this is given, or if `only` names them, which makes it each month.
    seed : int, optional
        Of random folds.
    threads : int, optional
        By default, one for each core.
    executor : concurrent.futures.Executor, optional
        In place of threads.
    progress : callable, optional
        Is told the rounds done, and the rounds expected in all.

    Returns
    -------
    Tuning
    """
    model = Poisson() if model is None else model
    if not isinstance(model, Model):
        raise ScorelineError("tuning takes a model that is not yet fitted, such as Poisson()")
    matches = model.prepare(holdout.played_matches(results, optional_date(as_of)))
    check_folds(matches, folds, seed, refit)
    history = model.history(matches, None)
    warn(*matches.notes, *model.notes(history))
    model = model.settle(history)
    forms = [model, *model.other_forms()] if only is None else [model]
    tunable = [form.ranges(history) for form in forms]
    has_fleeting = any(span.needs_refits for span in tunable[0].values())
    if has_fleeting and folds == "random":
        warn("random folds tune on goals alone, since the odds on later matches know the held-out results")
        matches = replace(matches, evidence={})
        tunable = [form.ranges(model.history(matches, None)) for form in forms]
    spans = [_chosen(ranges, only, refitting=refit is not None) for ranges in tunable]
    if any(span.needs_refits for span in spans[0].values()):
        refit = refit or "month"
    parts = make_folds(model, matches, folds, seed, refit)

    with workers_for_fits(executor, threads) as pool:
        trials = Trials(parts, pool, progress, expected=USUAL_ROUNDS * len(forms) + len(spans[0]))
        (before,) = trials.losses([model])
        best, curves = best_of([Search(form, ranges, trials) for form, ranges in zip(forms, spans, strict=True)])
        tuned = best.search.model.changed(best.values)
        (after,) = trials.losses([tuned])
    if progress:
        progress(trials.rounds, trials.rounds)

    if best.cut_short:
        warn(f"the search was still improving after {MOST_ROUNDS} rounds: tune again from its constants")
    ranges = best.search.ranges
    constants = pd.DataFrame(ranges.values(), index=pd.Index(list(ranges), name="constant"))
    constants = constants.assign(chosen=pd.Series(best.values))[["start", "chosen", "low", "high"]].astype(float)
    constants["on_bound"] = (constants["chosen"] <= constants["low"]) | (constants["chosen"] >= constants["high"])
    gain, error = mean_and_error(before - after, trials.weights)
    return Tuning(
        model=tuned,
        constants=constants,
        folds=_by_fold(parts, before, after),
        curves=curves,
        loss=trials.mean(after),
        gain=gain,
        gain_error=error,
        refit=refit,
        awaits_refits=has_fleeting and refit is None and only is None and folds == "forward",
    )


def _chosen(ranges: dict[str, Range], only: Iterable[str] | None, *, refitting: bool) -> dict[str, Range]:
    """Pick constants by name. The name of a table, such as ``importance``, picks all of it."""
    if only is None:
        return {name: span for name, span in ranges.items() if span.by_default and (refitting or not span.needs_refits)}
    chosen: dict[str, Range] = {}
    for asked in [only] if isinstance(only, str) else only:
        key = asked.strip().replace("-", "_")
        found = {name: span for name, span in ranges.items() if key in (name, name.partition(".")[0])}
        if not found:
            raise ScorelineError(f"{asked!r} cannot be tuned on these matches; choose from {', '.join(ranges)}")
        chosen |= found
    if not chosen:
        raise ScorelineError("name at least one constant to tune")
    return chosen


def _by_fold(folds: list[Fold], before: Floats, after: Floats) -> pd.DataFrame:
    weights = np.concatenate([fold.weights for fold in folds])
    dates = np.concatenate([fold.held_out.dates for fold in folds])
    numbers = np.repeat([fold.number for fold in folds], [len(fold.held_out) for fold in folds])
    by_fold = pd.DataFrame({"date": dates, "weight": weights, "start": weights * before, "tuned": weights * after})
    groups = by_fold.groupby(numbers)
    table = groups.agg(first_date=("date", "min"), last_date=("date", "max"), matches=("date", "size"))
    table[["start", "tuned"]] = groups[["start", "tuned"]].sum().div(groups["weight"].sum(), axis=0)
    return table.assign(gain=table["start"] - table["tuned"]).rename_axis("fold")
