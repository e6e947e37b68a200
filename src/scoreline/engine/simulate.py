"""Forecasting a tournament."""

from concurrent.futures import Executor
from typing import Unpack

import pandas as pd

from scoreline.engine.forecast import Forecast
from scoreline.engine.known import Scenario
from scoreline.engine.played import lock_in, open_shoot_outs
from scoreline.engine.rows import Rows
from scoreline.engine.run import Runs
from scoreline.engine.scenario import Conditions, set_up
from scoreline.engine.strengths import Strengths
from scoreline.engine.tallies import Detail
from scoreline.errors import ScorelineError
from scoreline.files import FilePath
from scoreline.models.base import FittedModel
from scoreline.tournament.catalogue import read_tournament
from scoreline.tournament.rules import Tournament
from scoreline.workers import Progress


def simulate(
    tournament: Tournament | FilePath,
    model: FittedModel | None = None,
    n: int = 1_000_000,
    seed: int | None = None,
    threads: int | None = None,
    *,
    detail: bool = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **conditions: Unpack[Conditions],
) -> Forecast:
    """Play a tournament `n` times, and count what happens.

    `tournament` is a built-in name, such as "world-cup-2026", or a TOML file. Without a `model`, the ratings that
    ship with the package are used, as they stood on the tournament's eve. A `seed` gives the same forecast on any
    number of `threads` (by default, all cores) and on any `executor`. `progress` is called with the runs done and
    the runs in all. `Conditions` lists the other keywords: `fixed_ratings`, `played`, `as_of`, `assume`, `hosts`
    and `extra_time`.
    """
    runs = Runs.of(n, seed, threads, executor, progress)
    return Forecast(set_up(tournament, model, conditions), runs, Detail.SCORES if detail else Detail.STAGES)


def outcome(tournament: Tournament | FilePath, results: pd.DataFrame) -> pd.DataFrame:
    """Return what really happened in a finished tournament: its table of stages, with 1 where a team got there."""
    rules = read_tournament(tournament)
    known = lock_in(rules, Rows(rules, results).results())
    missing = [
        f for f, contest in rules.fixtures.items() if f not in known.played and contest not in rules.consolations
    ]
    if missing:
        raise ScorelineError(f"{rules.name} is not finished in these results: {len(missing)} matches are missing")
    if ties := open_shoot_outs(rules, known):
        raise ScorelineError(f"the results do not say who won the shoot-out of {ties[0]}: add a `winner` column")
    stages = Forecast(Scenario(rules, Strengths.even(rules), known), Runs(n=1024, seed=0)).stages
    if not stages.drop(columns="group").isin([0, 1]).all(axis=None):
        raise ScorelineError(f"the scores of {rules.name} leave a place to lots, and no later match tells who got it")
    return stages
