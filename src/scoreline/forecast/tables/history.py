"""How the chances have moved."""

from dataclasses import replace
from functools import partial

import pandas as pd

from scoreline.engine.running.runs import Runs
from scoreline.engine.state.prospects import Prospects
from scoreline.forecast import earlier
from scoreline.forecast.facts import facts_at
from scoreline.forecast.moment import Moment
from scoreline.forecast.simulation import Simulation, table
from scoreline.forecast.tables.reaching import chances_of, moved_from, stages
from scoreline.models.base import FittedModel
from scoreline.wording import unless_settled
from scoreline.workers import thread_count, workers_for_fits

DAYS_AT_ONCE = 4  # that are set up while others are played: each fit holds a copy of the results


@table()
def timeline(simulation: Simulation) -> pd.DataFrame:
    """Each team's chances on the first day and after each match day or round, from what was known then."""
    return timeline_of(simulation, simulation.n)


@table()
def since_last_week(simulation: Simulation) -> pd.DataFrame:
    """How each chance in the table of stages has moved in the seven days before the forecast's date."""
    return moved_from(simulation, a_week_ago(simulation, simulation.n))


def timeline_of(simulation: Simulation, most_runs: int) -> pd.DataFrame:
    """Return the timeline with no more than so many runs for each of its days."""
    days, runs = earlier.days_through(simulation.situation), _at_most(most_runs, simulation)
    threads, teams = thread_count(simulation.situation.request.threads), stages(simulation).index
    points, on_day = {}, partial(earlier.on_day, simulation.situation)
    with workers_for_fits(None, min(threads, DAYS_AT_ONCE)) as pool:
        for k, then in enumerate(pool.map(on_day, days) if threads > 1 else map(on_day, days)):
            points[pd.Timestamp(days[k])] = chances_of(then.scenario, runs.part(k, len(days))).loc[teams]
    return pd.concat(points, names=["date"]).reset_index()


def a_week_ago(simulation: Simulation, most_runs: int) -> pd.DataFrame:
    """Return each team's chances seven days before the forecast's date, or at the start if that is later."""
    then = earlier.on_day(simulation.situation, earlier.day_a_week_ago(simulation.situation))
    return chances_of(then.scenario, _at_most(most_runs, simulation))


def at_the_start(simulation: Simulation, most_runs: int, model: FittedModel | None = None) -> pd.DataFrame:
    """Return the chances from before the first match, for display. `model` replaces the ratings of that day."""
    eve = Simulation(earlier.on_the_eve(simulation.situation, model), _at_most(most_runs, simulation))
    return eve.shown(stages(eve))


def shown_on(simulation: Simulation, day: pd.Timestamp) -> pd.DataFrame:
    """Return the chances on one of the timeline's days for display, with exactly 0 and 1 only where that is settled."""
    points, situation = timeline(simulation), simulation.situation
    chances = points[points["date"] == day].drop(columns="date").set_index("team")
    prospects = Prospects(*facts_at(situation.inputs, situation.request, Moment.on(day.date())))
    milestones = prospects.tournament.milestones
    settled = [
        [prospects.proves(str(team), milestones[str(name)], chance) for name, chance in line.items()]
        for team, line in chances.iterrows()
    ]
    return unless_settled(chances, settled)


def _at_most(n: int, simulation: Simulation) -> Runs:
    return replace(simulation.runs, n=min(n, simulation.n))
