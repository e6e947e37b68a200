"""What the page's scripts count over: the single what-ifs, and as many whole runs as there is room for.

The runs are rows of small numbers, with a number for each run. A match's row has its results. A team's row has its
fates, a fate being the set of stages and outcomes that it reached. Each byte holds as many numbers of a row as fit, as
its digits from the lowest up. All rows together are deflated, and written in base 64. `scripts/runs.js` reads them.
"""

import base64
import zlib
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from scoreline.forecast.tables.stakes import RESULTS, RoundRuns, Stakes
from scoreline.forecast.tables.what_ifs import first_runs
from scoreline.readers.arrays import Floats
from scoreline.report.page.chances import Chances

CERTAIN = 10_000  # chances are written as whole numbers up to this
MOST_RUNS = 300_000
TRIAL_RUNS = 8192  # that tell how much room a run takes
MOST_FATES = 256


class PackedRuns(NamedTuple):
    runs: int
    layout: str  # JSON: how many runs there are, and the columns of each fate of each team
    rows: str

    @property
    def size(self) -> int:
        return len(self.layout) + len(self.rows)


def single_what_ifs(chances: Chances, after: Floats) -> str:
    """Write JSON of the chances by cell: as they are, and by match and result."""
    rules = chances.rules
    as_they_are = chances.table.loc[list(rules.teams)].to_numpy().T
    return msgspec.json.encode(
        {
            "runs": chances.forecast.n,
            "teams": len(rules.teams),
            "before": _whole(as_they_are),
            "after": [[None if np.isnan(cells).any() else _whole(cells) for cells in match] for match in after],
        }
    ).decode()


def runs_within(stakes: Stakes, room: int) -> PackedRuns | None:
    """Pack as many runs as fit in some bytes."""
    trial = _packed(first_runs(stakes, min(stakes.runs.n, TRIAL_RUNS)))
    packed = trial
    while packed and (packed is trial or packed.size > room):
        fitting = min(stakes.runs.n, MOST_RUNS, int(0.99 * packed.runs * room / packed.size))
        if fitting == packed.runs:
            break
        packed = _packed(first_runs(stakes, fitting)) if fitting > 0 else None
    return packed


def _whole(chances: Floats) -> list[int]:
    rounded = np.rint(CERTAIN * chances)
    whole: list[int] = (
        np.where(np.isin(chances, (0, 1)), rounded, rounded.clip(1, CERTAIN - 1)).astype(int).ravel().tolist()
    )
    return whole


def _packed(runs: RoundRuns) -> PackedRuns | None:
    rows, fates = [_digits(results, len(RESULTS)) for results in runs.results], []
    for reached in runs.reached.swapaxes(0, 1):
        numbers, own = _fates(reached)
        if len(own) > MOST_FATES:
            return None
        fates.append(own)
        rows.append(_digits(numbers, len(own)))
    # Runs do not repeat, so only the frequencies of bytes can be used. Each row gets a code of its own.
    deflater = zlib.compressobj(memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    deflated = b"".join(deflater.compress(row) + deflater.flush(zlib.Z_BLOCK) for row in rows) + deflater.flush()
    layout = msgspec.json.encode({"runs": runs.results.shape[1], "fates": fates}).decode()
    return PackedRuns(runs.results.shape[1], layout, base64.b64encode(deflated).decode())


def _fates(reached: NDArray[np.bool_]) -> tuple[NDArray[np.int32], list[list[int]]]:
    """Return the number of a team's fate in each run, and the columns of each fate."""
    numbers = np.zeros(reached.shape[1], np.int32)
    for start in range(0, len(reached), 8):
        for is_there in reached[start : start + 8]:
            numbers = 2 * numbers + is_there
        numbers = ((np.bincount(numbers) > 0).cumsum(dtype=np.int32) - 1).take(numbers)  # which keeps them small
    examples = np.empty(numbers.max() + 1, np.intp)  # a run with each fate
    examples[numbers] = np.arange(len(numbers))
    return numbers, [np.flatnonzero(reached[:, run]).tolist() for run in examples]


def _digits(numbers: NDArray[np.integer], base: int) -> bytes:
    if base == 1:
        return b""
    in_a_byte = max(digits for digits in range(1, 9) if base**digits <= 256)
    padded = np.pad(numbers.astype(np.uint8), (0, -len(numbers) % in_a_byte)).reshape(-1, in_a_byte)
    return (padded @ (base ** np.arange(in_a_byte)).astype(np.uint8)).tobytes()
