"""The header of each sheet in a file, and the table under it, without titles, blank rows and repeated headers."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from scoreline.errors import ScorelineError
from scoreline.readers.arrays import Mask
from scoreline.readers.files.formats import open_sheets
from scoreline.readers.files.grids import grid_table
from scoreline.readers.files.layouts import Layout, Places
from scoreline.readers.files.sheets import HEAD_ROWS, NUMBERS, Delimited, Sheet, Worksheet
from scoreline.readers.files.text import Content
from scoreline.readers.values.cells import readings, tidy, tidy_all
from scoreline.readers.values.columns import Column, Table
from scoreline.readers.values.dates import parse_days
from scoreline.readers.values.spelling import fold
from scoreline.wording import listing

_FENCE = "```"
_DATE_OR_NUMBER = re.compile(r"\d[\d\W]*")
# A row typed with the wrong separator: several of them between numbers, or a score after a date.
_UNDIVIDED = re.compile(r"^(?=.*\d)([^;|]*[;|]){2}|^\D*\d[^a-zA-Z]*[a-zA-Z].*[ ,]\d\d? ?[-:\u2013] ?\d($|[ ,])")


class _Coverage(NamedTuple):
    """How well a row would do as the header. The greater is the better."""

    required: int  # of the layout's columns that it names
    named: int
    is_divided: bool


class _Header(NamedTuple):
    sheet: Sheet
    row: int
    headings: list[str]
    found: Places
    fit: _Coverage


def tables_in(content: Content, layout: Layout) -> list[Table]:
    """Return a table for each sheet that has the layout's columns."""
    sheets = open_sheets(content)
    headers = [_find_header(ways, layout) for ways in sheets]
    if not headers:
        raise ScorelineError(f"{content.name} has no sheets")
    fitting = [header for header in headers if header.fit.required == len(layout.required)]
    may_be_grid = not fitting and "away_team" in layout.required
    if may_be_grid and (grids := [grid for ways in sheets for way in ways if (grid := grid_table(way))]):
        return grids
    shown = [header for header in fitting if not header.sheet.hidden]
    notes = []
    if hidden := [header.sheet.name for header in fitting if header.sheet.hidden]:
        notes.append(f"{listing(hidden, 3)}: hidden, {'and so left out' if shown else 'but read'}")
    near = [header.sheet.name for header in headers if 1 < header.fit.required < len(layout.required)]
    if fitting and near:
        notes.append(f"{listing(near, 3)}: left out, for want of a column for each of {', '.join(layout.required)}")
    tables = [_from_sheet(header, layout) for header in shown or fitting or [max(headers, key=lambda one: one.fit)]]
    filled = [table for table in tables if len(table.rows)]
    if not filled and not layout.may_be_empty:
        raise ScorelineError(f"{content.name} has a header but no rows")
    return [table.noting(*notes) for table in filled or tables[:1]]


def _find_header(ways: list[Sheet], layout: Layout) -> _Header:
    """Choose the row, and the separator, that names most of the layout's columns."""
    best = _Header(ways[0], 0, [], {}, _Coverage(-1, 0, False))
    # Row by row, so that a separator that does not fit is not tried on every row before the next one is.
    for row, sheet in product(range(HEAD_ROWS if isinstance(ways[0], Worksheet | Delimited) else 1), ways):
        if row >= len(sheet.head):
            continue
        headings = tidy_all(sheet.head[row])
        found = layout.locate(headings)
        is_divided = sum(map(bool, headings)) >= max(len(layout.required), 2)
        fit = _Coverage(len(layout.required) - len(layout.missing(found)), len(found), is_divided)
        if fit > best.fit:
            best = _Header(sheet, row, headings, found, fit)
        if fit.required == len(layout.required) and fit.named > 2:  # two known words could be a title's
            break
    return best


def _from_sheet(header: _Header, layout: Layout) -> Table:
    """Return the rows under a header, in the columns that the layout wants."""
    sheet, headings, found, start = header.sheet, header.headings, header.found, header.row + 1
    # Columns given by number need no header, and the first match must not be taken for one.
    numbered = all(layout.chosen.get(role, "").isdecimal() for role in layout.required)
    if numbered and not replace(layout, chosen={}).locate(headings):
        headings, start = [f"column {place + 1}" for place in range(len(headings))], header.row
        found = layout.locate(headings)  # a first match's goals could pass for the numbers of columns
    places, unused = layout.assign(sheet.name, headings, found, sheet.nested)
    above = _above_header(sheet, header.row, places)
    end = max(place for place, heading in enumerate(headings) if heading or place in places.values()) + 1
    roles = {place: NUMBERS if layout.is_evidence(role) else role for role, place in places.items()}
    # Cells past the header are harmless, unless they are the rest of a number in the last column.
    is_strict = roles.get(end - 1) not in (None, "neutral", NUMBERS)
    may_spill = isinstance(sheet, Delimited) and sheet.separator == "," and is_strict
    body = sheet.body(start, roles | ({end: "spill"} if may_spill else {}))

    columns = dict(body.items())  # far quicker than asking for each

    def examples(heading: str) -> list[str]:
        place = headings.index(heading)
        return tidy_all([row[place] for row in sheet.head[start:] if place < len(row)])

    table = Table(
        sheet.name,
        body.index.to_numpy(),
        {role: headings[place] for role, place in places.items()},
        {role: columns[place] for role, place in places.items()},
        unused,
        passed_over=above,
        examples=examples,
        chosen=frozenset(layout.chosen),
        encoding=sheet.encoding,
        title=sheet.title,
        nested=sheet.nested,
    )
    if may_spill:
        spilled = Column.of(body[end]).where(str.isdecimal)
        table.refuse(spilled, "has more cells than the header; a decimal comma needs quotes around it")
    if not isinstance(sheet, Worksheet | Delimited):
        return table
    reasons = _between_rows(table, layout, lambda: Column.of(body[0] if 0 in roles else sheet.body(start, {0: ""})[0]))
    counts = {reason: int(rows.sum()) for reason, rows in reasons.items()}
    return table.without(np.logical_or.reduce(list(reasons.values())), **counts)


def _above_header(sheet: Sheet, header_row: int, places: dict[str, int]) -> Counter[str]:
    """Count the titles and blank rows above the header. Sorting a sheet can put data there, which is refused."""
    kinds: Counter[str] = Counter()
    for number, row in enumerate(sheet.head[:header_row], sheet.first_row):
        cells = {role: cell for role, place in places.items() if place < len(row) and (cell := tidy(row[place]))}
        dated = "date" in cells and not np.isnan(parse_days([cells["date"]])[0][0])
        if len(cells) > 2 and (dated or sum(bool(readings(cell)) for cell in cells.values()) == len(places) - 1):
            raise ScorelineError(f"{sheet.name}, row {number}: this is above the header, which must come first")
        kinds["titles" if any(map(tidy, row)) else "blank"] += 1
    return kinds


def _between_rows(table: Table, layout: Layout, first_column: Callable[[], Column]) -> dict[str, Mask]:
    """Find the repeated headers, blank rows and titles between rows."""

    def echoes(role: str) -> Mask:
        return table[role].where(lambda cell: fold(cell) == fold(table.headings[role]) != "")

    roles = [role for role in table.columns if not layout.is_evidence(role)]
    key = layout.required[-1]  # every row of data fills it
    repeated = echoes(key)
    if repeated.any():  # a header in another order is no repeat: the rows below it would be misread
        repeated &= np.all([echoes(role) for role in roles], axis=0)
    if not table[key].blank.any() and _FENCE not in table[key].cells:
        return {"repeated_headers": repeated}
    first = first_column()
    owner = next((role for role in table.columns if table.columns[role].name == 0), None)
    alone = np.all([table[role].blank for role in roles if role != owner], axis=0)
    table.refuse(
        alone & first.where(_UNDIVIDED.search),
        lambda row: f"{first.cells[first.codes[row]][:60]!r} is in one cell, not divided into columns as the header is",
    )
    # A lone team, date or number is a broken row, not a title.
    if owner is None:
        broken = np.zeros(len(table.rows), bool)
    elif "team" in owner:
        broken = first.where(lambda cell: cell != _FENCE)
    else:
        broken = first.where(_DATE_OR_NUMBER.fullmatch)
    return {"repeated_headers": repeated, "blank": alone & first.blank, "titles": alone & ~first.blank & ~broken}
