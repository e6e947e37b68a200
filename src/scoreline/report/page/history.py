"""How the chances have moved: through time, in the last week, and since the start."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import pandas as pd

from scoreline.errors import Note
from scoreline.forecast.earlier import NoEarlierForecast
from scoreline.forecast.tables import history
from scoreline.models.base import FittedModel
from scoreline.report.page.chances import Chances
from scoreline.report.page.charts import Chart, chart
from scoreline.report.questions import contenders, main_outcomes
from scoreline.wording import unless_settled

RUNS_A_DAY = 20_000  # of the timeline: a chart shows no finer than they tell
RUNS_BEFORE = 250_000  # of the forecasts that the present one is compared with
MOVERS = 6
LEAST_MOVE = 0.01
IN_DOUBT = 0.02  # a chance that never comes so far from 0 or 1 has no curve in a team's chart


class Past(NamedTuple):
    """The earlier forecasts that can be had, and why any other cannot."""

    timeline: pd.DataFrame  # the chances at the end of each day, by column and team
    last_week: pd.DataFrame | None
    at_start: pd.DataFrame | None
    left_out: dict[str, Note]  # by what the page lacks


def past(chances: Chances, eve: FittedModel | None, sections: Collection[str]) -> Past:
    """Play the earlier forecasts that these sections show."""
    simulation, left_out = chances.simulation, dict[str, Note]()

    def if_possible(section: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame | None:
        try:
            return compute()
        except NoEarlierForecast as reason:
            left_out[section] = f"the page leaves out {section}: {reason}"
            return None

    at_start = last_week = points = None
    if "moved" in sections:
        at_start = if_possible("the change since the start", lambda: history.at_the_start(simulation, RUNS_BEFORE, eve))
    if not simulation.known.results:  # so there is no past to miss
        return Past(pd.DataFrame(), None, None, {})
    if "moved" in sections:
        last_week = if_possible(
            "last week's change", lambda: unless_settled(history.a_week_ago(simulation, RUNS_BEFORE), False)
        )
    if "timeline" in sections:
        points = if_possible("the timeline", lambda: history.timeline_of(simulation, RUNS_A_DAY))
    return Past(pd.DataFrame() if points is None else _by_day(chances, points), last_week, at_start, left_out)


def _by_day(chances: Chances, points: pd.DataFrame) -> pd.DataFrame:
    """Return the chances at the end of each day. They end on the page's own, unless those have what-ifs."""
    simulation = chances.simulation
    by_day = unless_settled(points.pivot(index="date", columns="team")[chances.columns], False)
    if simulation.date and not simulation.known.assumed:
        by_day.loc[pd.Timestamp(simulation.date)] = chances.table.unstack()
    # A forecast's date is the first that it lacks.
    return by_day.shift(-1, freq="D") if len(by_day) > 1 else pd.DataFrame()


def race_charts(chances: Chances, through_time: pd.DataFrame) -> dict[str, Chart]:
    """Draw every team in each main race. Its contenders are named."""
    columns = chances.races if chances.simulation.is_league else []
    main = main_outcomes(chances.rules)
    races = {name: pd.DataFrame(through_time[name]) for name in [*main[:1], *columns, *main] if name in through_time}
    return {name: chart(by_day, contenders(by_day)) for name, by_day in races.items()}


def team_chart(team: str, through_time: pd.DataFrame) -> Chart | None:
    """Draw those of a team's chances that have ever been in doubt."""
    if through_time.empty:
        return None
    by_day = pd.DataFrame(through_time.xs(team, axis="columns", level="team"))
    by_day = by_day.loc[:, (by_day.max() >= IN_DOUBT) & (by_day.min() < 1 - IN_DOUBT)]
    return None if by_day.empty else chart(by_day, list(by_day.columns))


def movers(chances: Chances, before: pd.DataFrame | None) -> dict[str, list[tuple[str, float]]]:
    """Return the teams that moved most in each main race, each with its chance before."""
    if before is None:
        return {}
    found = {}
    for column in chances.races or main_outcomes(chances.rules):
        change = chances.table[column] - before[column]
        largest = change.abs().nlargest(MOVERS)
        teams = change[largest.index[largest >= LEAST_MOVE]].sort_values(ascending=False).index
        if len(teams):
            found[column] = [(team, before[column][team]) for team in teams]
    return found
