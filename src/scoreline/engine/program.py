"""The flat arrays that the kernel reads, and the means to write them step by step."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.kernel import STEP_FIELDS, Op, Size

SHORT_FORECAST = 100_000
_FIELD = {name: column for column, name in enumerate(STEP_FIELDS)}


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything that is needed to play a tournament, as arrays and numbers: it can be sent to another machine."""

    steps: NDArray[np.int32]
    lists: NDArray[np.int32]
    rates: NDArray[np.float32]  # [venue, home, away, side]
    spread: NDArray[np.float32]  # Cholesky factor of the ratings' covariance; empty if they are fixed
    lot_weights: NDArray[np.float32]
    shared: float
    wide: bool  # whether totals need 16 bits
    fixtures: int  # how many steps are PLAY_FIXTURE
    cell_rows: int
    total_rows: int
    tally_size: int
    reuse: int  # blocks played on one pool of drawn ratings
    chunk: int  # blocks played in one call of the kernel

    @property
    def chunk_runs(self) -> int:
        return self.chunk * Size.LANES

    def for_runs(self, n: int) -> "Plan":
        """Return the plan for a forecast of `n` runs. A short one can afford new ratings for every block."""
        return replace(self, reuse=1) if n <= SHORT_FORECAST else self


class Arena:
    """Hands out rows of the kernel's memory."""

    def __init__(self, *, keep_all: bool) -> None:
        self.count = 0
        self._keep_all = keep_all
        self._lent: dict[Hashable, int] = {}

    def keep(self, size: int) -> int:
        """Return the first of `size` rows that stay as written."""
        self.count += size
        return self.count - size

    def borrow(self, purpose: Hashable, size: int) -> int:
        """Return rows that the next group or tie may overwrite, so that the work stays in the processor's cache."""
        if self._keep_all or (purpose, size) not in self._lent:
            self._lent[purpose, size] = self.keep(size)
        return self._lent[purpose, size]


class Program:
    """A plan being written."""

    def __init__(self, teams: int, *, keep_all: bool) -> None:
        self.cells, self.totals = Arena(keep_all=keep_all), Arena(keep_all=keep_all)
        self.nobody = self.cells.keep(teams + 1) + teams  # the kernel fills these: a row for each team, and this one
        self.steps: list[list[int]] = []
        self.lists: list[int] = [0]
        self.tallies: dict[Hashable, tuple[int, tuple[int, ...]]] = {}
        self.tally_size = 0

    def add(self, op: Op, items: Iterable[int] = (), **fields: int) -> None:
        """Append a step. The kernel's function for each operation says what its fields mean."""
        step = [0] * len(_FIELD)
        step[_FIELD["op"]], step[_FIELD["items"]] = op, len(self.lists)
        for name, value in fields.items():
            step[_FIELD[name]] = value
        self.steps.append(step)
        self.lists.extend(items)

    def tally(self, key: Hashable, rows: int, columns: int = 1) -> int:
        """Return where the table of counts for `key` starts."""
        if key not in self.tallies:
            self.tallies[key] = self.tally_size, (rows, columns)
            self.tally_size += rows * columns
        return self.tallies[key][0]
