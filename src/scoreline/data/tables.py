"""The one path from a file or a DataFrame to a table whose columns are known."""

import tomllib
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from io import IOBase
from os import PathLike
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.data.cells import number, readings, tidy, tidy_all
from scoreline.data.dates import half_converted, iso_days, parse_days
from scoreline.data.scores import is_not_played
from scoreline.data.sheets import Delimited, Sheet, open_sheets
from scoreline.data.teams import fold
from scoreline.data.text import Content, read_content
from scoreline.errors import ScorelineError, ScorelineWarning, unknown
from scoreline.files import FilePath, bundled

Source = FilePath | IOBase | Content | pd.DataFrame
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
T = TypeVar("T")


@cache
def vocabulary() -> dict[str, Any]:
    """Return the contents of ``data/columns.toml``."""
    return tomllib.loads(bundled("columns.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Layout:
    """The columns that a kind of table has, by the roles of ``data/columns.toml``."""

    kind: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    advice: str = ""  # ends the message about a column that cannot be found
    keep_others: bool = False  # under their own headings
    chosen: Mapping[str, str] = field(default_factory=dict)  # the user's heading or column number for a role

    def __post_init__(self) -> None:
        for role in self.chosen.keys() - {*self.required, *self.optional}:
            raise unknown("column", role, self.required + self.optional)

    def locate(self, headings: Sequence[str]) -> dict[str, list[int]]:
        """Return the places of the best heading for each role that has one."""
        places: dict[str, list[int]] = {}
        for place, heading in enumerate(headings):
            places.setdefault(fold(heading), []).append(place)
        found = {}
        for role, choice in self.chosen.items():
            if choice.isdecimal() and 0 < int(choice) <= len(headings) and choice not in places:
                found[role] = [int(choice) - 1]
            elif choice and fold(choice) in places:
                found[role] = places[fold(choice)]
        for role in self.required + self.optional:
            if role not in found and self.chosen.get(role) != "":
                taken = {place for used in found.values() for place in used}
                free = (
                    [place for place in places[key] if place not in taken] for key in _synonyms(role) if key in places
                )
                if best := next(filter(None, free), None):
                    found[role] = best
        # R and pandas write row names under no heading.
        if "team" in self.required and "team" not in found and any(headings) and not headings[0]:
            found["team"] = [0]
        return found

    def missing(self, headings: Sequence[str]) -> list[str]:
        found = self.locate(headings)
        return [role for role in self.required if role not in found]


@cache
def _synonyms(role: str) -> list[str]:
    return [fold(heading) for heading in (role, *vocabulary()["headings"][role])]


class Column(NamedTuple):
    """A column as its distinct cells, so that each is read once however long the table."""

    codes: Codes
    cells: list[str]

    @classmethod
    def of(cls, values: "pd.Series[Any]") -> "Column":
        objects = isinstance(values.array, pd.arrays.NumpyExtensionArray) and values.dtype.kind == "O"
        codes, cells = _factorize(np.asarray(values.array)) if objects else pd.factorize(values.array)
        return cls(codes, tidy_all(cells.tolist()) + [""] * bool((codes < 0).any()))

    @property
    def texts(self) -> list[str]:
        return [self.cells[code] for code in self.codes.tolist()]

    @property
    def blank(self) -> Mask:
        return ~self.where(bool) if "" in self.cells else np.zeros(len(self.codes), bool)

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(test, self.cells), bool, len(self.cells))[self.codes]


def _factorize(cells: NDArray[np.object_]) -> tuple[Codes, NDArray[np.object_]]:
    """Equal cells are mostly one object, and grouping their addresses first is far faster than hashing text."""
    same, addresses = pd.factorize(np.frombuffer(cells.tobytes(), np.intp), size_hint=512)
    example = np.empty(len(addresses), np.intp)
    example[same] = np.arange(len(cells))
    codes, distinct = pd.factorize(cells[example])
    return codes[same], distinct


@dataclass(frozen=True)
class Table:
    """Cells by role, read into arrays with errors that name the rows as the user sees them."""

    name: str
    rows: NDArray[Any]
    headings: dict[str, str]  # by role, as written
    columns: "dict[str, pd.Series[Any]]"
    unused: list[str]
    passed_over: Counter[str] = field(default_factory=Counter)
    _distinct: dict[str, Column] = field(default_factory=dict)

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> Column:
        if role not in self._distinct:
            self._distinct[role] = Column.of(self.columns[role])
        return self._distinct[role]

    def cell(self, role: str, row: int) -> str:
        return self[role].cells[int(self[role].codes[row])]

    def refuse(self, bad: Mask, problem: Callable[[int], str]) -> None:
        """Raise if any row is bad, with the problem of the first and the numbers of the others."""
        if bad.any():
            first, *others = np.flatnonzero(bad).tolist()
            message = f"{self.name}, row {self.rows[first]}: {problem(first)}"
            if others:
                message += f" (also row{'s' * (len(others) > 1)} {listing([self.rows[row] for row in others])})"
            raise ScorelineError(message)

    def refuse_cells(self, role: str, bad: Mask, problem: Callable[[int], str]) -> None:
        """Raise if any cell of a column is bad, quoting the first."""

        def describe(row: int) -> str:
            heading, cell = self.headings[role] or role, self.cell(role, row)
            whose = f" of {self.cell('team', row)}" if "team" in self and role != "team" else ""
            return f"{heading} {cell[:60]!r}{whose} {problem(row)}" if cell else f"{heading}{whose} is missing"

        self.refuse(bad, describe)

    def require(self, role: str) -> Column:
        """Return a column that has no blanks."""
        self.refuse_cells(role, self[role].blank, str)
        return self[role]

    def read(self, role: str, parse: Callable[[str], T]) -> Floats:
        """Read every cell with a function that gives a number, or several, or raises ValueError."""
        values, problems = [], {}
        for cell in self[role].cells:
            try:
                values.append(parse(cell))
            except ValueError as error:
                problems[cell] = str(error)
        if problems:
            self.refuse_cells(role, self[role].where(problems.get), lambda row: problems[self.cell(role, row)])
        return np.array(values or [parse("")], dtype=float).take(self[role].codes, axis=0)

    def numbers(self, role: str, low: float, high: float) -> Floats:
        """Read a column of numbers from `low` to `high`, with NaN for blanks."""
        if (values := self.typed(role, low, high)) is not None:
            return values
        mark = self.decimal_mark([role])
        return self.read(role, lambda cell: number(cell, low, high, mark))

    def typed(self, role: str, low: float, high: float) -> Floats | None:
        """Return a column that needs no reading, being numbers in this range already."""
        column = self.columns[role]
        if column.dtype.kind not in "biuf":
            return None
        values = column.to_numpy(float, na_value=np.nan, copy=True)
        return None if ((values < low) | (values > high)).any() else values

    def decimal_mark(self, roles: Iterable[str]) -> str | None:
        """Return the decimal mark of these columns, if their cells show it and agree."""
        shown = {mark for role in roles for cell in self[role].cells if len(fit := readings(cell)) == 1 for mark in fit}
        return shown.pop() if len(shown) == 1 else None

    def days(self, role: str, date_format: str | None = None, *, blanks: bool | Mask = False) -> Floats:
        """Read a column of dates as days since 1970, with NaN in the rows where `blanks` are allowed."""
        if (days := iso_days(self.columns[role])) is not None:
            return days
        days, ambiguous = parse_days(self[role].cells, date_format)
        days = days[self[role].codes]
        if (bad := np.isnan(days)).any():
            excused = blanks & self[role].where(lambda cell: not cell or is_not_played(cell))
            self.refuse_cells(role, bad & ~excused, lambda _: "is not a possible date")
        if ambiguous:
            first = self.rows[self[role].where(ambiguous.__eq__).argmax()]
            raise ScorelineError(
                f"{self.name}, row {first}: the date {ambiguous!r} can be read in two ways, "
                "and no other row settles it: give --date-format dmy, mdy or ymd"
            )
        if half_converted(self.columns[role].tolist()):
            raise ScorelineError(
                f"{self.name}: only the dates up to the 12th are date cells, so the spreadsheet has probably "
                "swapped their day and month: read the file that it was made from"
            )
        return days


def listing(items: Sequence[object], most: int = 8) -> str:
    """Join the first few items, and count the rest."""
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def read_tables(source: Source, layout: Layout) -> list[Table]:
    """Read a DataFrame, a CSV or JSON file, or every sheet of a workbook that has the layout's columns."""
    if isinstance(source, pd.DataFrame):
        return [_from_frame(source, layout)]
    if not isinstance(source, str | PathLike | IOBase | Content):
        raise ScorelineError(f"{layout.kind} must be a file or a DataFrame, not {type(source).__name__}")
    content = source if isinstance(source, Content) else read_content(source)
    headers = [_find_header(ways, layout) for ways in open_sheets(content)]
    fitting = [header for header in headers if not layout.missing(header.headings)]
    tables = [_from_sheet(header, layout) for header in fitting or [max(headers, key=lambda header: header.fit)]]
    tables = [table for table in tables if len(table.rows)]
    if not tables:
        raise ScorelineError(f"{content.name} has a header but no rows")
    return tables


def read_table(source: Source, layout: Layout) -> Table:
    """Read one table. Of a workbook's sheets it is the one with most of the layout's columns, or the first."""
    tables = read_tables(source, layout)
    table = max(tables, key=lambda table: len(table.columns))
    if len(tables) > 1:
        warnings.warn(f"several sheets could hold {layout.kind}; read {table.name}", ScorelineWarning, stacklevel=2)
    return table


class _Header(NamedTuple):
    sheet: Sheet
    row: int
    headings: list[str]
    fit: tuple[int, ...]


def _find_header(ways: list[Sheet], layout: Layout) -> _Header:
    """Choose the row, and the separator, that names most of the layout's columns."""
    best = _Header(ways[0], 0, [], (-len(layout.required) - 1,))
    for sheet in ways:
        for row, cells in enumerate(sheet.head()):
            headings = [tidy(cell) for cell in cells]
            found = layout.locate(headings)
            fit = (-len(set(layout.required) - found.keys()), len(found), sum(map(bool, headings)) > 1)
            best = max(best, _Header(sheet, row, headings, fit), key=lambda header: header.fit)
            if not fit[0] and len(found) > 2:
                return best
    return best


def _assign(name: str, headings: list[str], layout: Layout) -> tuple[dict[str, int], list[str]]:
    """Return the place of each role, and the headings left unused."""
    if missing := layout.missing(headings):
        seen = listing([repr(heading[:30]) for heading in headings if heading], 15) or "none"
        raise ScorelineError(f"{name} has no column for {', '.join(missing)}; its headings are {seen}{layout.advice}")
    found = layout.locate(headings)
    taken = {place for places in found.values() for place in places}
    others = [(heading, place) for place, heading in enumerate(headings) if heading and place not in taken]
    if layout.keep_others:
        for heading, place in others:
            found.setdefault(heading, []).append(place)
    for places in found.values():
        if len(places) > 1:
            numbers = " and ".join(str(place + 1) for place in places)
            raise ScorelineError(f"{name}: columns {numbers} are both headed {headings[places[0]]!r}{layout.advice}")
    return {role: places[0] for role, places in found.items()}, [heading for heading, _ in others]


def _from_frame(frame: pd.DataFrame, layout: Layout) -> Table:
    def titles(names: Iterable[Hashable]) -> list[str]:
        return [tidy(name) for name in names]

    rows, headings = frame.index.to_numpy(), titles(frame.columns)
    if layout.missing(headings) and not isinstance(frame.index, pd.RangeIndex):
        headings = titles(frame.index.names) + headings
        frame = frame.reset_index(allow_duplicates=True)
    name = f"the {layout.kind}"
    places, unused = _assign(name, headings, layout)
    columns = [column for _, column in frame.items()]
    used = {role: headings[place] for role, place in places.items()}
    return Table(name, rows, used, {role: columns[place] for role, place in places.items()}, unused)


def _from_sheet(header: _Header, layout: Layout) -> Table:
    sheet, headings, start = header.sheet, header.headings, header.row + 1
    # Columns given by number need no header, and the first match must not be taken for one.
    numbered = all(layout.chosen.get(role, "").isdecimal() for role in layout.required)
    if numbered and not replace(layout, chosen={}).locate(headings):
        headings, start = [f"column {place + 1}" for place in range(len(headings))], header.row
    places, unused = _assign(sheet.name, headings, layout)
    end = max(place for place, heading in enumerate(headings) if heading or place in places.values()) + 1
    roles = {place: role for role, place in places.items()}
    # Cells past the header are harmless, unless they are the rest of a number in the last column.
    may_spill = isinstance(sheet, Delimited) and sheet.separator == "," and roles.get(end - 1) not in (None, "neutral")
    body = sheet.body(start, roles | ({end: "spill"} if may_spill else {}))
    used = {role: headings[place] for role, place in places.items()}

    def table(rows: pd.DataFrame) -> Table:
        return Table(sheet.name, rows.index.to_numpy(), used, {role: rows[at] for role, at in places.items()}, unused)

    whole = table(body)
    if may_spill:
        spilled = Column.of(body[end]).where(str.isdecimal)
        whole.refuse(spilled, lambda _: "has more cells than the header; a decimal comma needs quotes around it")
    reasons = _not_data(whole, key=layout.required[-1], first=min(places, key=places.__getitem__))
    skipped = np.logical_or.reduce(list(reasons.values()))
    passed_over = Counter({reason: int(rows.sum()) for reason, rows in reasons.items()})
    passed_over.update("titles" if any(map(tidy, row)) else "blank" for row in sheet.head()[: header.row])
    return replace(table(body[~skipped]) if skipped.any() else whole, passed_over=passed_over)


def _not_data(table: Table, key: str, first: str) -> dict[str, Mask]:
    """Find the repeated headers, blank rows and titles between rows. `key` is a column that every row fills."""

    def echoes(role: str) -> Mask:
        return table[role].where(lambda cell: fold(cell) == fold(table.headings[role]) != "")

    repeated = echoes(key)
    if repeated.any():  # a header in another order is no repeat: the rows below it would be misread
        repeated &= np.all([echoes(role) for role in table.columns], axis=0)
    reasons = {"repeated_headers": repeated}
    if table[key].blank.any() or "```" in table[key].cells:
        filled = sum(~table[role].blank for role in table.columns)
        # A lone date or team is a broken row, not a title.
        is_title = "```".__eq__ if "team" in first else lambda cell: cell and not cell[0].isdigit()
        reasons |= {"blank": np.equal(filled, 0), "titles": np.equal(filled, 1) & table[first].where(is_title)}
    return reasons
