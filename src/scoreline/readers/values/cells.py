"""What one cell says. A function here raises ValueError with the words that follow the cell in a message."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from scoreline.readers.values.spelling import fold, meanings, words

AMERICAN_STAKE = 100
_FRACTION = re.compile(r"(\d+(?:\.\d+)?) ?(?:[/\u2044-]|to) ?([1-9]\d*)")
_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "<na>", "nat", "?", "-", "--", "---", *"\u2013\u2014\u2212"}
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u200e\u200f\ufeff]")
# A number under each decimal mark. The other mark may stand between thousands.
_NUMBERS = {
    mark: re.compile(rf"[+-]?(([1-9]\d{{0,2}}([{other} ']\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?", re.I)
    for mark, other in (".,", ",.")
}


def tidy(cell: object) -> str:
    """Return a cell as text with plain spacing, or "" for any way of saying that there is nothing."""
    # Spreadsheets turn 1860 into 1860.0, which would be another name.
    text = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    text = " ".join(text.split())
    return "" if text.lower() in _MISSING else text


def tidy_all(cells: Iterable[object]) -> list[str]:
    return list(map(tidy, cells))


def plain(text: str) -> str:
    """Return text in lower case, with ordinary digits and hyphens."""
    return re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text).lower())


def readings(text: str) -> dict[str, float]:
    """Return the finite number that a cell holds under each decimal mark that fits it."""
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", plain(text))
    found = {
        mark: float(re.sub(rf"[^\de+{mark}-]", "", text).replace(",", "."))
        for mark, pattern in _NUMBERS.items()
        if pattern.fullmatch(text)
    }
    return {mark: value for mark, value in found.items() if math.isfinite(value)}


def number(text: str, low: float = -math.inf, high: float = math.inf, mark: str | None = None) -> float:
    """Read a number, NaN for a blank. The range, then the table's decimal `mark`, settles what 1,250 means."""
    if not text:
        return math.nan
    found = readings(text)
    if not found:
        raise ValueError("is not a number")
    found = {key: value for key, value in found.items() if low <= value <= high}
    if not found:
        raise ValueError("is negative" if low == 0 and "-" in plain(text) else f"is not from {low:g} to {high:g}")
    if len(set(found.values())) > 1 and "," in text and not mark:
        raise ValueError(f"could be {found[',']:g} or {found['.']:g}: write it without the comma")
    return found.get(mark or ".", next(iter(found.values())))


def fractional(text: str) -> float:
    """Read odds such as 5/2 or evens as decimal odds, and anything else as NaN."""
    if fraction := _FRACTION.fullmatch(plain(text)):
        return float(fraction[1]) / float(fraction[2]) + 1
    return 2 if plain(text) in words("odds", "evens") else math.nan


def american(odds: Any) -> Any:
    """Return the decimal odds for American ones: +250 wins 250 for a stake of 100, and -125 stakes 125 to win 100."""
    return 1 + (abs(odds) / AMERICAN_STAKE) ** (2 * (odds > 0) - 1)


def flag(text: str) -> float:
    """Read yes or no as 1 or 0, NaN for a blank."""
    if not text:
        return math.nan
    value = meanings("flags").get(fold(text)) or readings(text).get(".")
    if value not in ("yes", "no", 0, 1):
        raise ValueError("is neither true nor false")
    return float(value in ("yes", 1))
