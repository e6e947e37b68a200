"""Forecasting a tournament or a league."""

from collections.abc import Collection
from concurrent.futures import Executor
from typing import Unpack

from scoreline.engine.running.runs import Runs
from scoreline.errors import ScorelineError, unknown
from scoreline.forecast.forecast import TABLES, Forecast
from scoreline.forecast.request import AnyModel, Competition, Conditions, Request, texts
from scoreline.forecast.simulation import Simulation
from scoreline.forecast.situation import set_up
from scoreline.workers import Progress

LARGE_FORECAST = 5_000_000  # so many runs are slow to play again, and counting positions costs only a few percent
_OF_A_LEAGUE = ("table", "bracket")  # these are counted in every league


def simulate(
    tournament: Competition,
    model: AnyModel = None,
    n: int = 1_000_000,
    seed: int | None = None,
    threads: int | None = None,
    *,
    detail: bool | str | Collection[str] = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **conditions: Unpack[Conditions],
) -> Forecast:
    """Play a tournament or the rest of a league `n` times, and count what happens.

    Parameters
    ----------
    tournament : str, path, Tournament, or results
        A built-in name, such as "world-cup-2026" or "premier-league"; a TOML file; or a league's results.
    model : model, fitted model, "shipped" or "equal", optional
        Fitted ratings are used as they are. A model such as ``Elo()`` is fitted to the results alone. The shipped
        ratings, or those of equal teams, learn from the results. By default, results with a history of the teams are
        fitted by ``Poisson()``, and otherwise the shipped ratings learn from them.
    n : int
        How many times to play.
    seed : int, optional
        One seed gives one answer, on any number of threads or machines. By default one is chosen.
    threads : int, optional
        By default, one for each core.
    executor : concurrent.futures.Executor, optional
        Where to work in place of threads, such as a Dask cluster.
    progress : callable, optional
        Is called with the runs done and the runs in all.
    detail : bool, str or list of str
        Tables to count at once, such as "stakes", which would otherwise play the runs again when first used. True
        stands for positions, bracket, scores and endings.
    results : DataFrame, path, "latest", or list of them, optional
        Results for the ratings to learn from. Those of the tournament are locked in, unless they show a cup as
        finished: it is then forecast from its eve.
    played : DataFrame, path, or list of them, optional
        Results to lock in, with no refit. Rows that do not belong to the tournament are passed over.
    as_of : date or str, optional
        Know only the matches before this date.
    odds : DataFrame or path, optional
        Bookmakers' odds on the title, in the `odds_format` decimal, net, fractional or american.
    market_weight : float, optional
        From 0 to 1: how far to move the ratings towards the `odds`. Without it, the odds alone give abilities.
    assume : str or list of str, optional
        What-ifs, such as "Scotland 0-1 Brazil" or "Brazil beats Scotland".
    adjust : str or list of str, optional
        Changes to the ratings, such as "Arsenal attack -10%".
    fixed_ratings : bool
        Play with the ratings as estimated, and do not draw them from their uncertainty.
    home_advantage : float, optional
        Replaces that of the ratings.
    sides : {"men", "women", "clubs"}, optional
        Whose shipped ratings and latest results to use, if the tournament does not say.
    hosts : str, list of str or dict, optional
        Teams that are at home in all their matches, in place of the real hosts; or their shares of home advantage.
    extra_time : {"full", "none", "golden_goal", "silver_goal"}, optional
        The rule for every level knockout match, in place of the tournament's or the model's.
    redraw : bool
        Draw the groups from their pots afresh.
    refresh : bool
        Renew the cached copies of downloads, even those that are less than a day old.
    source : {"open"}, optional
        Download only from openly licensed sources, as a forecast that is published needs.
    max_age : int, optional
        Refuse if a result is overdue by more than so many days.
    league : str or path, optional
        The rules of a league whose results do not name it: a built-in name or a TOML file.
    competition, start : str, optional
        The label of the league among several in the results, and its season's first day.
    tie_break : {"goal_difference", "head_to_head"}, optional
        Which comes first in a league, in place of its rules.
    deductions : dict, str or list of str, optional
        Points taken off, by team, or as in "Everton=6@2023-11-17" from a day on. A negative number gives points.
    top, relegated, legs : int, optional
        How many places count as the top, how many teams go down, and how often two teams meet.
    date_format, columns, aliases, encoding : optional
        How files are read, as in `read_results`.

    Returns
    -------
    Forecast
        Its attributes are the tables.
    """
    runs = Runs.of(n, seed, threads, executor, progress)
    names = ("positions", "bracket", "scores") if detail is True else texts(detail or ())
    names = names or (("positions",) if runs.n > LARGE_FORECAST else ())
    for name in names:
        if not hasattr(Forecast, name):
            raise unknown("table", name, TABLES)
    situation = set_up(tournament, Request.of(model, conditions, threads))
    tables = [table for name, table in TABLES.items() if name in names or (situation.season and name in _OF_A_LEAGUE)]
    return Forecast(Simulation(situation, runs, tables))


def unplayed(tournament: Competition, runs: Runs, model: AnyModel = None, **conditions: Unpack[Conditions]) -> Forecast:
    """Set up a forecast as `simulate` does, but leave the first pass to a caller who knows what it should count."""
    return Forecast(Simulation(set_up(tournament, Request.of(model, conditions, runs.threads)), runs, None))


def season(
    tournament: Competition | None = None,
    model: AnyModel = None,
    n: int = 1_000_000,
    seed: int | None = None,
    threads: int | None = None,
    *,
    detail: bool | str | Collection[str] = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **conditions: Unpack[Conditions],
) -> Forecast:
    """Play the rest of a league's season `n` times, by its own rules.

    Parameters
    ----------
    tournament : DataFrame, path, or list of them
        The league's results and any fixtures; those that are not listed are inferred. Or a built-in name, such as
        "premier-league", whose results are then downloaded. Files may follow that name in a list. Without
        it, the league is taken from `results`.
    model, n, seed, threads, detail, executor, progress
        As for `simulate`.
    **conditions
        The keywords of `simulate`, such as `as_of`, `league` and `deductions`.

    Returns
    -------
    Forecast
        Its `table` is the main one.
    """
    if tournament is None and (tournament := conditions.pop("results", None)) is None:
        raise ScorelineError("a season needs a league's name, or its results")
    return simulate(
        tournament, model, n, seed, threads, detail=detail, executor=executor, progress=progress, **conditions
    )
