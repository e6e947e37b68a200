"""Checks of a model's constants, and the ranges in which they are tuned."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

from scoreline.errors import ScorelineError, unknown


class Range(NamedTuple):
    """Where tuning looks for a constant. A range above zero is searched by ratios."""

    low: float
    high: float
    start: float
    by_default: bool = True
    needs_refits: bool = False  # it acts within weeks of a fit, so forecasts months ahead cannot judge it


def keep_within(frozen: object, limits: Mapping[str, tuple[float, float]]) -> None:
    """Turn a frozen dataclass's constants into floats, or refuse them."""
    for name, (low, high) in limits.items():
        if not _is_left_open(frozen, name):
            object.__setattr__(frozen, name, bounded(name, getattr(frozen, name), low, high))


def check_switches(frozen: object, names: Iterable[str]) -> None:
    """Refuse constants that should be true or false, and are not."""
    for name in names:
        if not isinstance(getattr(frozen, name), bool) and not _is_left_open(frozen, name):
            raise ScorelineError(f"{name} must be true or false, not {getattr(frozen, name)!r}")


def _is_left_open(frozen: object, name: str) -> bool:
    """Say whether a constant is None, and may be so because that is its default."""
    return getattr(frozen, name) is None and getattr(type(frozen), name, 0) is None


def bounded(name: str, value: object, low: float, high: float) -> float:
    """Return a constant as a float, or refuse it."""
    is_number = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    if not is_number or not low <= (number := float(value)) <= high:  # type: ignore[arg-type]
        raise ScorelineError(f"{name} must be a number from {low:g} to {high:,.10g}, not {value!r}")
    return number


def entries(name: str, table: object) -> Iterable[tuple[Any, object]]:
    """Return the keys and values of a table of constants, or refuse what is no table."""
    if not isinstance(table, Mapping):
        raise ScorelineError(f"{name} must be a mapping, not {table!r}")
    return table.items()


def within_ranges(table: str, values: object, ranges: Mapping[str, Range]) -> dict[str, float]:
    """Check a table of constants against the ranges that tuning searches. A weight may also be 0, for none."""
    checked = {}
    for name, value in entries(table, values):
        if name not in ranges:
            raise unknown(f"constant of {table}", str(name), ranges)
        lowest = 0 if name == "weight" else ranges[name].low
        checked[name] = bounded(f"{table}.{name}", value, lowest, ranges[name].high)
    return checked
