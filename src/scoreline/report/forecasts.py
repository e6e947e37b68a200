"""The tables of a forecast by name, and how each is laid out for a terminal."""

import math
from collections.abc import Callable
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Column, Table

from scoreline.engine.forecast import Forecast
from scoreline.engine.season import SeasonForecast
from scoreline.report.tables import WIDTH, plain, to_text
from scoreline.wording import Formats, open_percent, percent, points_moved, unless_settled, whole_percent

LIKELIEST = 20  # lines of a long list that are shown as text
FEW_POSITIONS = 6  # that fit side by side with decimals
_SHORT = {
    "quarter_final": "QF",
    "semi_final": "SF",
    "expected_points": "exp.\npts",
    "expected_goals_for": "exp.\nfor",
    "expected_goals_against": "exp.\nagst",
}


class TableName(StrEnum):
    stages = "stages"
    positions = "positions"
    opponents = "opponents"
    finals = "finals"
    semi_finals = "semi-finals"
    bracket = "bracket"
    scores = "scores"
    endings = "endings"
    odds = "odds"
    errors = "errors"

    @property
    def needs_detail(self) -> bool:
        return self in ("positions", "bracket", "scores", "endings")


def forecast_table(forecast: Forecast, name: TableName) -> pd.DataFrame:
    """Return a table in full. After what-ifs, the table of stages has the change in each chance too."""
    if name in (TableName.finals, TableName.semi_finals):
        return forecast.pairings(name.name.removesuffix("s"))
    if name is not TableName.stages:
        return pd.DataFrame(getattr(forecast, name))
    table = forecast.table if isinstance(forecast, SeasonForecast) else forecast.stages
    return table.join(forecast.changes.add_suffix("_change")) if forecast.known.assumed else table


def forecast_text(forecast: Forecast, name: TableName, table: pd.DataFrame) -> RenderableType:
    """Lay out the part of a table that a person would read."""
    if name is TableName.stages:
        return _stages_text(forecast, table.drop(columns=table.filter(regex=r"^position_\d+$").columns))
    if name is TableName.positions:
        return _positions_text(forecast, table)
    if name in (TableName.odds, TableName.errors):
        form = "{:.3%}".format if name is TableName.errors else _odds
        return _with_short_names(table, dict.fromkeys(forecast.tournament.milestones, form))
    if name is TableName.opponents:
        table = table.groupby(["team", "stage"], sort=False).head(3)
    else:
        table = table.groupby(["tie", "slot"], sort=False).head(3) if name is TableName.bracket else table[:LIKELIEST]
    chances = [str(column) for column in table.select_dtypes(float) if column != "matches"]
    table = table.copy()
    table[chances] = unless_settled(table[chances], _sure_lines(forecast, name, table)[:, None])
    if "stage" in table:
        table["stage"] = table["stage"].map(short_name)
    return to_text(table, dict.fromkeys(chances, percent) | {"matches": "{:.2f}".format})


def needs_text(table: pd.DataFrame) -> RenderableType:
    outcomes = table.columns[3:]
    shown = table[["result", "chance"]].join(unless_settled(table[outcomes], table.attrs["settled"]))
    title = f"{table.attrs['team']} against {table.attrs['opponent']}"
    return to_text(shown, {"chance": open_percent} | dict.fromkeys(outcomes, percent), title)


def short_name(column: str) -> str:
    return _SHORT.get(column) or column.replace("round_of_", "R").replace("position_", "").replace("_", " ")


def _stages_text(forecast: Forecast, table: pd.DataFrame) -> RenderableType:
    stages = list(forecast.tournament.milestones)
    table = forecast.shown(table)
    formats: dict[str, Callable[[Any], str]] = {"expected_points": "{:.1f}".format} | dict.fromkeys(stages, percent)
    if forecast.known.assumed and stages:
        # There is room for two changes: where they are largest, and in what is played for.
        moved = {forecast.changes.abs().max().idxmax(), forecast.tournament.prize or stages[-1]}
        order = [name for stage in stages for name in [stage, f"{stage}_change"][: 1 + (stage in moved)]]
        table = table[[*table.columns.intersection(["played", "points", "expected_points"]), *order]]
        formats |= {f"{stage}_change": points_moved for stage in stages}
    return _with_short_names(table, formats)


def _positions_text(forecast: Forecast, table: pd.DataFrame) -> RenderableType:
    table = forecast.shown(table)
    chances = table.filter(like="position_")
    if len(chances.columns) <= FEW_POSITIONS:
        expected = dict.fromkeys(map(str, table.filter(like="expected_")), "{:.1f}".format)
        return _with_short_names(table, expected | dict.fromkeys(chances.columns, percent))
    # A league's grid has room only for whole percentages, and a long one is cut into blocks of positions.
    grid = chances.map(lambda chance: whole_percent(chance) or "." * (chance > 0)).rename(columns=short_name)
    width = max(map(len, [*grid.columns, *grid.to_numpy().ravel()]))
    name_width = min(max(map(cell_len, grid.index)), 20)
    pieces: list[RenderableType] = ["Chance of each position, in percent"]
    for block in np.array_split(grid.columns, math.ceil(len(grid.columns) / ((WIDTH - name_width) // (width + 1)))):
        text = Table.grid(Column(width=name_width, no_wrap=True), Column(no_wrap=True))
        for name, line in [("", block), *zip(grid.index, grid[block].to_numpy(), strict=True)]:
            if any(line):
                text.add_row(plain(name), "".join(cell.rjust(width + 1) for cell in line), style="" if name else "bold")
        pieces += ["", text]
    return Group(*pieces)


def _sure_lines(forecast: Forecast, name: TableName, table: pd.DataFrame) -> NDArray[np.bool_]:
    """Say which lines of a list name a pairing, or a team in a slot, that is certain."""
    lines = table.reset_index().to_dict("records")
    if name is TableName.bracket:
        return np.array([forecast.prospects.is_sure(line["slot"], line["team"]) for line in lines], bool)
    stage = name.name.removesuffix("s")
    return np.array(
        [
            line.get("chance") == 1
            and forecast.prospects.must_meet(line["team"], line["opponent"], line.get("stage", stage))
            for line in lines
        ],
        bool,
    )


def _with_short_names(table: pd.DataFrame, formats: Formats) -> RenderableType:
    if "group" in table and table["group"].nunique() == 1:
        table = table.drop(columns="group")
    return to_text(table, formats, heading=lambda name: "" if name.endswith("_change") else short_name(name))


def _odds(odds: float) -> str:
    return "-" if odds == float("inf") else f"{odds:,.0f}" if odds >= 100 else f"{odds:.2f}"
