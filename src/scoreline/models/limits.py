"""Checks that a constant is a number within its limits."""

from collections.abc import Mapping
from numbers import Real

from scoreline.errors import ScorelineError


def keep_within(frozen: object, limits: Mapping[str, tuple[float, float]]) -> None:
    """Turn a frozen dataclass's constants into floats, or refuse them. None stands only where it is the default."""
    for name, (low, high) in limits.items():
        value = getattr(frozen, name)
        if value is not None or getattr(type(frozen), name, 0) is not None:
            object.__setattr__(frozen, name, bounded(name, value, low, high))


def bounded(name: str, value: object, low: float, high: float) -> float:
    """Return a constant as a float, or refuse it."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise ScorelineError(f"{name} must be a number from {low:g} to {high:,.10g}, not {value!r}")
    return float(value)
