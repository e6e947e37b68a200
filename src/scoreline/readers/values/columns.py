"""A table's columns, read into arrays with errors that name the rows."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.errors import BadRows, Note, ScorelineError
from scoreline.readers.arrays import Codes, Floats, Mask
from scoreline.readers.values.cells import number, readings, tidy_all
from scoreline.readers.values.dates import half_converted, iso_days, parse_days
from scoreline.readers.values.scores import is_not_played
from scoreline.wording import listing

Problem = str | Callable[[int], str]  # what is wrong with a row


class Column(NamedTuple):
    """A column as its distinct cells, so that each is read once however long the table."""

    codes: Codes
    cells: list[str]

    @classmethod
    def of(cls, values: "pd.Series[Any]") -> "Column":
        codes, cells = pd.factorize(values.to_numpy()) if values.dtype == object else values.array.factorize()
        texts = tidy_all(np.asarray(cells, object).tolist())
        return cls(codes, [*texts, ""] if (codes < 0).any() else texts)  # a missing cell has the code -1

    @property
    def texts(self) -> list[str]:
        return [self.cells[code] for code in self.codes.tolist()]

    @property
    def blank(self) -> Mask:
        return ~self.where(bool)

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(test, self.cells), bool, len(self.cells))[self.codes]


@dataclass(frozen=True)
class Table:
    """Cells by role, read into arrays with errors that name the rows as the user sees them."""

    name: str
    rows: NDArray[Any]
    headings: dict[str, str]  # by role, as written
    columns: "dict[str, pd.Series[Any]]"
    unused: list[str]
    passed_over: Counter[str] = field(default_factory=Counter)
    examples: Callable[[str], list[str]] = lambda _: []  # the first cells under any heading
    chosen: frozenset[str] = frozenset()  # the roles that the user named
    encoding: str | None = None
    title: str = ""
    nested: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    _read: dict[str, Column] = field(default_factory=dict)

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> Column:
        if role not in self._read:
            self._read[role] = Column.of(self.columns[role])
        return self._read[role]

    @property
    def all_headings(self) -> list[str]:
        """Those of the columns that have a role, and then the others."""
        return [*self.headings.values(), *self.unused]

    def cell(self, role: str, row: int) -> str:
        return self[role].cells[int(self[role].codes[row])]

    def noting(self, *notes: Note) -> "Table":
        """Return the table with these notes too."""
        return replace(self, notes=self.notes + notes)

    def without(self, dropped: Mask, **reasons: int) -> "Table":
        """Return the table without some rows, and count so many as passed over for each reason."""
        if not dropped.any():
            return self
        columns = {role: column[~dropped] for role, column in self.columns.items()}
        passed_over = self.passed_over + Counter(reasons)
        return replace(self, rows=self.rows[~dropped], columns=columns, passed_over=passed_over, _read={})

    def with_column(self, role: str, cells: Any) -> "Table":
        """Return the table with other cells in one role."""
        return replace(self, columns=self.columns | {role: pd.Series(cells, dtype=object)}, _read={})

    def refuse(self, bad: Mask, problem: Problem) -> None:
        """Raise if any row is bad, with the problem of the first and the numbers of the others."""
        if bad.any():
            first, *others = np.flatnonzero(bad).tolist()
            message = f"{self.name}, row {self.rows[first]}: {_worded(problem, first)}"
            if others:
                message += f" (also {'rows' if len(others) > 1 else 'row'} {listing(self.rows[others].tolist())})"
            raise BadRows(message, self.rows[bad].tolist())

    def refuse_cells(self, role: str, bad: Mask, problem: Problem) -> None:
        """Raise if any cell of a column is bad, quoting the first."""

        def describe(row: int) -> str:
            heading, cell = self.headings[role] or role, self.cell(role, row)
            whose = f" of {self.cell('team', row)}" if "team" in self and role != "team" else ""
            return f"{heading} {cell[:60]!r}{whose} {_worded(problem, row)}" if cell else f"{heading}{whose} is missing"

        self.refuse(bad, describe)

    def required_numbers(self, role: str, low: float, high: float) -> Floats:
        """Read a column of numbers that has no blanks."""
        self.require(role)
        return self.numbers(role, low, high)

    def require(self, role: str) -> Column:
        """Return a column that has no blanks."""
        self.refuse_cells(role, self[role].blank, "is missing")
        return self[role]

    def read(self, role: str, parse: Callable[[str], object]) -> Floats:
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

    def lenient_numbers(self, role: str, mark: str = ",") -> tuple[Floats, Mask]:
        """Return a column's numbers, NaN for other cells, and which cells are filled. `mark` settles 1,250."""
        column = self.columns[role]
        if column.dtype.kind in "iuf":
            values = column.to_numpy(float, na_value=np.nan)
            return values, ~np.isnan(values)
        codes, cells = self[role]
        texts = np.array([cell.replace(mark, ".") for cell in cells], object)
        values = np.asarray(pd.to_numeric(texts, errors="coerce"), float)
        for place in np.flatnonzero(np.isnan(values)):  # such as (125) or 125-, which pandas does not read
            found = readings(cells[place])
            values[place] = found.get(mark, next(iter(found.values()), np.nan))
        return values[codes], ~self[role].blank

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

    def days(self, role: str, date_format: str | None = None) -> Floats:
        """Read a column of dates as days since 1970, with NaN for a blank or a word such as "postponed"."""
        if (days := iso_days(self.columns[role])) is not None:
            return days
        days, ambiguous = parse_days(self[role].cells, date_format)
        days = days[self[role].codes]
        if (bad := np.isnan(days)).any():
            excused = self[role].where(lambda cell: not cell or is_not_played(cell))
            problem = "is not a possible date like 2024-01-31"
            if all(len(cell) <= 2 for cell in self[role].cells):  # in Latin America a fecha is a round too
                problem += f": if it is a round, say so with `columns=` round={self.headings[role]}"
            self.refuse_cells(role, bad & ~excused, problem)
        if ambiguous:
            first = self.rows[self[role].where(ambiguous.__eq__).argmax()]
            raise BadRows(
                f"{self.name}, row {first}: the date {ambiguous!r} can be read in two ways, "
                "and no other row settles it: give `date_format=` dmy, mdy or ymd",
                [first],
            )
        if half_converted(self.columns[role].tolist()):
            raise ScorelineError(
                f"{self.name}: only the dates up to the 12th are date cells, so the spreadsheet has probably "
                "swapped their day and month: read the file that it was made from"
            )
        return days


def _worded(problem: Problem, row: int) -> str:
    return problem if isinstance(problem, str) else problem(row)
