"""Which teams, or which divisions, a chain of links joins."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def components(size: int, first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.intp]:
    """Number the connected sets of `size` things from 0, in order of their first members.

    SciPy has this, but importing it would take a command longer than all its fits.
    """
    lowest = np.arange(size)
    while (apart := lowest[first] != lowest[second]).any():
        first, second = first[apart], second[apart]
        ours, theirs = lowest[first], lowest[second]
        np.minimum.at(lowest, np.maximum(ours, theirs), np.minimum(ours, theirs))
        while ((lower := lowest[lowest]) != lowest).any():
            lowest = lower
    is_first = lowest == np.arange(size)
    numbers: NDArray[np.intp] = is_first.cumsum() - 1
    return numbers[lowest]


def connected_sets(names: Sequence[str], first: NDArray[Any], second: NDArray[Any]) -> list[list[str]]:
    """Return the names in each connected set, the largest set first."""
    numbers = components(len(names), first, second)
    sets: dict[int, list[str]] = {}
    for name, number in zip(names, numbers.tolist(), strict=True):
        sets.setdefault(number, []).append(name)
    return sorted(sets.values(), key=len, reverse=True)
