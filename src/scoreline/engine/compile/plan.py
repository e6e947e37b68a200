"""The plan: steps as the flat arrays that the kernel reads, checked against their bounds."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from types import SimpleNamespace
from typing import NamedTuple, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.compile.bounds import Bound, Room
from scoreline.engine.compile.steps import Step
from scoreline.engine.kernel import STEP_WIDTH, STEPS, Size

SHORT_FORECAST = 100_000
FEW_DRAWS = 10_000
# A draw of groups within limits costs as much as thirty runs, and explains a few percent of how a team fares.
RUNS_TO_A_DRAW = 32
_ITEMS_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything that is needed to play a tournament. It can be sent to another machine, and printed."""

    listing: tuple[Step, ...]
    steps: NDArray[np.int32]
    lists: NDArray[np.int32]
    rates: NDArray[np.float32]  # [venue, home, away, side]
    form: NDArray[np.float32]  # see `rates_as_products`
    spread: NDArray[np.float32]  # Cholesky factor of the ratings' covariance; empty if they are fixed
    lot_weights: NDArray[np.float32]
    tilts: NDArray[np.float32]  # see `Question`
    shared: float
    wide: bool  # whether totals need 16 bits
    cell_rows: int
    total_rows: int
    tally_size: int
    fixtures: int  # how many steps are PlayFixture
    answers: int  # that the look-ahead of draws can remember
    pinned_seats: int
    stake_columns: int
    reuse: int  # blocks played on one pool of drawn ratings
    runs_to_a_draw: int
    chunk: int  # blocks played in one call of the kernel

    def __str__(self) -> str:
        sizes = f"{self.cell_rows} cells, {self.total_rows} totals, {self.tally_size} tallies"
        return "\n".join([sizes, *(f"{number:5} {_in_words(step)}" for number, step in enumerate(self.listing))])

    @property
    def chunk_runs(self) -> int:
        return self.chunk * Size.LANES

    def for_runs(self, n: int) -> "Plan":
        """Return the plan for a forecast of `n` runs. A short one can afford to share fewer ratings and draws."""
        reuse = 1 if n <= SHORT_FORECAST else self.reuse
        return replace(self, reuse=reuse, runs_to_a_draw=1 if n <= FEW_DRAWS else self.runs_to_a_draw)


class _Field(NamedTuple):
    name: str
    bound: Bound
    is_list: bool


def encode(steps: Sequence[Step], room: Room) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return a row of numbers for each step, and the lists that they point to. A field out of bounds is a bug."""
    by_kind: dict[type, list[int]] = {}
    for number, step in enumerate(steps):
        by_kind.setdefault(type(step), []).append(number)
    encoded = np.zeros((len(steps), STEP_WIDTH), np.int32)
    lists = [np.zeros(1, np.int64)]
    for kind, numbers in by_kind.items():
        op, fields = _layout(kind)
        given = dict(zip((f.name for f in fields), zip(*(steps[n] for n in numbers), strict=True), strict=True))
        sizes = {
            f.name: np.array(list(map(len, given[f.name])) if f.is_list else given[f.name], np.int64) for f in fields
        }
        columns, each_step, named = [np.full(len(numbers), op)], np.arange(len(numbers)), SimpleNamespace(**sizes)
        for name, bound, is_list in fields:
            values, owners = sizes[name], each_step
            if is_list:
                values, owners = np.fromiter(chain.from_iterable(given[name]), np.int64), owners.repeat(sizes[name])
                columns.append(sum(map(len, lists)) + sizes[name].cumsum() - sizes[name])
                lists.append(values)
            columns.append(sizes[name])
            lowest, highest = bound(named, room)
            wrong = (values < lowest) | (values > (highest[owners] if isinstance(highest, np.ndarray) else highest))
            if np.count_nonzero(wrong):
                number = numbers[owners[wrong.argmax()]]
                raise IndexError(f"`{name}` is out of bounds in step {number}: {_in_words(steps[number])}")
        encoded[numbers, : len(columns)] = np.array(columns).T
    return encoded, np.concatenate(lists).astype(np.int32)


@functools.cache
def _layout(kind: type) -> tuple[int, list[_Field]]:
    """Return the number by which the kernel knows a kind of step, and its fields."""
    hints = get_type_hints(kind, include_extras=True)
    fields = [_Field(name, h.__metadata__[0], get_origin(h.__origin__) is Sequence) for name, h in hints.items()]
    return STEPS.index((kind.__name__, *hints)), fields  # a kernel that was built for other steps has no such entry


def _in_words(step: Step) -> str:
    def shown(value: object) -> str:
        if not isinstance(value, Sequence):
            return getattr(value, "name", str(value))
        return str(list(value)) if len(value) <= _ITEMS_SHOWN else f"[{len(value)} items]"

    return f"{type(step).__name__} {' '.join(f'{name}={shown(value)}' for name, value in step._asdict().items())}"
