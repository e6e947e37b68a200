"""Dates in their many spellings, as days since 1970."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from string import punctuation
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.errors import ScorelineError
from scoreline.readers.arrays import Floats
from scoreline.readers.values.cells import plain, tidy
from scoreline.readers.values.spelling import fold

_EPOCH = date(1970, 1, 1)
FIRST_DAY, LAST_DAY = (date(1850, 1, 1) - _EPOCH).days, (date(2200, 12, 31) - _EPOCH).days
FIRST_MONTH = 7  # of a season that spans two years
NO_DAY = np.iinfo(np.int64).min  # a fixture without a date; NumPy shows it as NaT
DAYS_IN_A_KEY = 2**18  # more than can be read, so that number * DAYS_IN_A_KEY + day sorts by both
_SPREADSHEET_EPOCH = (date(1899, 12, 30) - _EPOCH).days
# What is written around a date. Each pattern runs once over all of a column's lines.
_TIME = re.compile(r"(?<=\d)[T ]\d\d:\d\d.*")  # its usual form, which is quick to find
_TRIMMINGS = re.compile(
    r"(t|,? (at |- )?)\d\d?(:\d\d|(\.\d\d)? ?[ap]m\b).*| \d\d?[.h]\d\d$"  # the time, and all after it
    r"|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|^[a-z]{2}\b|\bof\b|(?<=\d)(st|nd|rd|th)",
    re.M,
)
_AMONG_WORDS = re.compile(r"^[^\d\n]*(\d+([./-])\d+\2\d+)[^\d\n]*$", re.M)  # such as a weekday in any language
_COUNTERS = re.compile(r"(\d{4})[年년] ?(\d+)[月월] ?(\d+)[日일]")
_PUNCTUATION = str.maketrans(punctuation, " " * len(punctuation))
_WORD = re.compile(r"([a-z]{1,3})[a-z]*")
_EIGHT_DIGITS = re.compile(r"^(\d{4})(\d\d)(\d\d)(\.0)?$", re.M)
# With single spaces between the parts, and the commonest first.
_FORMATS = {
    "dmy": ["%d %m %Y", "%d %m %y", "%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%Y %b %d"],
    "mdy": ["%m %d %Y", "%m %d %y", "%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%Y %b %d"],
    "ymd": ["%y %m %d", "%Y %m %d", "%Y %b %d", "%y %b %d", "%b %d %Y", "%b %d %y"],
}
_DAY_FIRST = re.compile(r"^ *(1[3-9]|2\d|3[01])[/ -]\d", re.M)
_DAY_SECOND = re.compile(r"^ *\d\d?[/ -](1[3-9]|2\d|3[01])\b", re.M)
_SECONDS_A_DAY = 86_400


def to_day(value: object) -> int:
    """Return the day of a date, a timestamp or unambiguous text."""
    text = tidy(value)
    if isinstance(value, str | date | np.datetime64):
        with suppress(ValueError):
            if FIRST_DAY <= (day := (date.fromisoformat(text) - _EPOCH).days) <= LAST_DAY:
                return day
        days, ambiguous = parse_days([text])
        if ambiguous:
            raise ScorelineError(f"{str(value)!r} could be day first or month first: write it as YYYY-MM-DD")
        if not np.isnan(days[0]):
            return int(days[0])
    raise ScorelineError(f"{str(value)!r} is not a date: write it as YYYY-MM-DD")


def today() -> int:
    """Return today's day, here or at Greenwich, whichever is the later."""
    return (max(date.today(), datetime.now(UTC).date()) - _EPOCH).days


def from_day(day: int) -> date:
    """Return the date of a day."""
    return _EPOCH + timedelta(days=int(day))


def optional_date(value: object) -> date | None:
    """Return an optional argument, such as `as_of`, as a date."""
    return None if value is None else from_day(to_day(value))


def iso_days(values: "pd.Series[Any]") -> Floats | None:
    """Return the days of timestamps, each in its own zone, or of YYYY-MM-DD text. None if any is something else."""
    cells: NDArray[Any]
    try:
        if values.dtype.kind == "M":
            cells = pd.DatetimeIndex(values).tz_localize(None).to_numpy()
        else:
            cells = np.asarray(values.array)
            # NumPy would also take a bare year or month, so every cell must be ten characters long.
            if ("|".join(cells.tolist()) + "|")[10::11] != "|" * len(cells):
                return None
        days = cells.astype("datetime64[D]").view(np.int64)
    except (ValueError, TypeError):
        return None
    return days.astype(float) if ((days >= FIRST_DAY) & (days <= LAST_DAY)).all() else None


def parse_days(texts: list[str], date_format: str | None = None) -> tuple[Floats, str | None]:
    """Read dates in one order of day, month and year: that of `date_format`, or the one that fits most of them.

    Returns the days, NaN for what is no date, and a text that two orders read differently if both fit all.
    """
    if not texts:
        return np.empty(0), None
    codes, distinct = pd.factorize(np.array(_bare("\n".join(texts)).split("\n"), object))
    days, disputed = _in_one_order("\n".join(distinct), date_format)
    return days[codes], None if disputed is None else texts[int(np.argmax(codes == disputed))]


def _bare(lines: str) -> str:
    """Return dates without what is written around them. Most have nothing, or only a time."""
    lines = _TIME.sub("", lines)
    if not re.search(r"[^\d\n/.-]|[^\0-~]", lines):
        return lines
    return _AMONG_WORDS.sub(r"\1", _TRIMMINGS.sub("", _COUNTERS.sub(r"\1-\2-\3", plain(lines))))


def _in_one_order(lines: str, date_format: str | None) -> tuple[Floats, int | None]:
    """Return the day of each line, and the number of a line that could as well be read another way."""
    if date_format:
        return _days(lines, _order(date_format)), None
    days = _days(lines, "dmy")
    settled = _DAY_FIRST.search(lines) and not _DAY_SECOND.search(lines)
    if not settled and re.search(r"^ *\d\d?[/ -]\d", lines, re.M):  # nobody writes the month first with points
        month_first = _days(lines, "mdy")
        failures, other_failures = np.isnan(days).sum(), np.isnan(month_first).sum()
        disputed = np.flatnonzero(np.abs(days - month_first) > 0)
        if disputed.size and failures == other_failures:
            return days, int(disputed[0])
        if other_failures < failures:
            days = month_first
    return days, 0 if _year_may_lead(lines, days) else None


def _year_may_lead(lines: str, days: Floats) -> bool:
    """Say whether dates like 24-01-31 may have the year first: read so, they span under a third of the time."""
    if not all(re.fullmatch(r" *\d\d\D\d\d\D\d\d *", line) for line in lines.split("\n")):
        return False
    return bool(3 * np.ptp(_days(lines, "ymd")) < np.ptp(days))


def half_converted(cells: list[Any]) -> bool:
    """Say whether a spreadsheet set to the other order took for dates just those cells that it could."""
    if {str, type(None), float} >= set(map(type, cells)):
        return False
    taken = {cell for cell in cells if isinstance(cell, date) and pd.notna(cell)}
    left = any(isinstance(cell, str) and "/" in cell for cell in cells)
    return left and len(taken) > 2 and all(cell.day <= 12 for cell in taken)


def _order(date_format: str) -> str:
    spelled = {"dayfirst": "dmy", "monthfirst": "mdy", "yearfirst": "ymd"}.get(fold(date_format), date_format)
    order = "".join(dict.fromkeys(re.findall("[dmy]", spelled.lower().replace("%b", "m"))))
    if order not in ("dmy", "mdy", "ymd"):
        raise ScorelineError(f"date format {date_format!r} is not like dmy, mdy, ymd, DD/MM/YYYY or %d/%m/%Y")
    return order


def _days(lines: str, order: str) -> Floats:
    """Read a date from each line, NaN for what is none."""
    spaced = _WORD.sub(r" \1 ", _EIGHT_DIGITS.sub(r"\1 \2 \3", lines)).translate(_PUNCTUATION)
    texts = np.array(list(map(" ".join, map(str.split, spaced.split("\n")))), object)
    days = np.full(len(texts), np.nan)
    left = np.arange(len(texts))
    for pattern in _FORMATS[order]:
        fitting = left[np.fromiter(map(bool, map(_shape(pattern).fullmatch, texts[left])), bool)]
        if not fitting.size:
            continue
        dates = pd.to_datetime(texts[fitting], format=pattern, errors="coerce", cache=False)
        # Two digits mean the latest such year that a fixture list could reach.
        if "%y" in pattern and (too_late := dates.year > date.today().year + 2).any():
            dates = dates.where(~too_late, dates - pd.DateOffset(years=100))
        read = dates.to_numpy().astype("datetime64[D]").view(np.int64)
        days[fitting] = np.where(read == NO_DAY, np.nan, read)
        if not (left := left[np.isnan(days[left])]).size:
            break
    written = lines.split("\n")
    for place in np.flatnonzero(np.isnan(days)):
        days[place] = _counted_day(written[place].strip())
    return np.where((days >= FIRST_DAY) & (days <= LAST_DAY), days, np.nan)


@cache
def _shape(pattern: str) -> re.Pattern[str]:
    """Return what a format's texts look like, since pandas is slow to fail."""
    parts = {"%Y": r"\d{4}", "%y": r"\d\d", "%m": r"\d\d?", "%d": r"\d\d?", "%b": "[a-z]{3}"}
    return re.compile(" ".join(parts[part] for part in pattern.split()), re.A)


def _counted_day(text: str) -> float:
    """Read a spreadsheet's serial number, or the seconds or milliseconds since 1970."""
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return int(text[:5]) + _SPREADSHEET_EPOCH
    if re.fullmatch(r"-?\d{3,9}00000", text) and int(text) % (1000 * _SECONDS_A_DAY) == 0:
        return int(text) // (1000 * _SECONDS_A_DAY)  # as pandas writes dates in JSON
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return int(text[:10]) // _SECONDS_A_DAY
    return np.nan
