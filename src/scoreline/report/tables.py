"""Tables as text, CSV and JSON."""

import json
import re

import pandas as pd
from rich import box
from rich.table import Table
from rich.text import Text

from scoreline.wording import Formats

WIDTH = 80  # columns that text is laid out for
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = r"^(?=[=@\t\r]|[+-](?![\d.]*$))"


def harmless(text: object) -> str:
    """Return text without control characters."""
    return _CONTROL.sub("\ufffd", str(text))


def plain(text: object) -> Text:
    """Return text that a terminal will show, not obey: no markup and no control characters."""
    return Text(harmless(text))


def to_text(frame: pd.DataFrame, formats: Formats | None = None, title: str | None = None) -> Table:
    """Lay out a table for the terminal. Floats without a format get three decimals."""
    frame = _flat(frame)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, title_justify="left")
    table.title = plain(title) if title else None
    columns = []
    for name, values in frame.items():
        write = (formats or {}).get(str(name), "{:.3f}".format if values.dtype.kind == "f" else str)
        heading = plain(str(name).replace("_", " "))
        table.add_column(heading, justify="right" if values.dtype.kind in "iuf" else "left", overflow="fold")
        columns.append([plain("" if pd.isna(value) else write(value)) for value in values])
    for row in zip(*columns, strict=True):
        table.add_row(*row)
    return table


def to_csv(frame: pd.DataFrame) -> str:
    """Write CSV at full precision. A spreadsheet would run some cells as formulas; those get an apostrophe."""
    frame = _flat(frame)
    for name, values in frame.select_dtypes(exclude=["number", "bool"]).items():
        risky = {cell: f"'{cell}" for cell in values.unique() if isinstance(cell, str) and re.match(_FORMULA, cell)}
        if risky:
            frame[name] = values.astype(object).replace(risky)
    frame.columns = frame.columns.astype(str).str.replace(re.compile(_FORMULA), "'", regex=True)
    return frame.to_csv(index=False, lineterminator="\n")


def to_json(frame: pd.DataFrame) -> str:
    """Write a list of records at full precision, with null for what is missing or infinite."""
    frame = _flat(frame)
    known = frame.notna() & ~frame.isin([float("inf"), float("-inf")])
    return json.dumps(frame.astype(object).where(known, None).to_dict("records"), ensure_ascii=False) + "\n"


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a copy with a named index as its first columns, and dates as text."""
    frame = frame.reset_index(drop=not any(frame.index.names))
    for name, dates in frame.select_dtypes("datetime").items():
        frame[name] = dates.dt.strftime("%Y-%m-%d")
    return frame
