"""Where long work is done: on threads here, or on any executor of the user's."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from scoreline.errors import ScorelineError, whole_number

MOST_THREADS = 1024

Progress = Callable[[int, int], None]  # is told how much is done, and how much there is


def thread_count(threads: int | None) -> int:
    """Check a number of threads. The default is one for each core that this process may use."""
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return whole_number("threads", threads, 1, MOST_THREADS)


@contextmanager
def workers(executor: Executor | None, threads: int | None) -> Iterator[Executor]:
    """Yield the user's executor, or else a pool of threads."""
    if executor is None:
        with ThreadPoolExecutor(thread_count(threads)) as pool:
            yield pool
    elif threads is None:
        yield executor
    else:
        raise ScorelineError("give threads or an executor, not both")


@contextmanager
def workers_for_fits(executor: Executor | None, threads: int | None) -> Iterator[Executor]:
    """The same, with BLAS held to one thread. Between our small matrices, its others would spin on the cores."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"), workers(executor, threads) as pool:
        yield pool


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Yield a function of (done, total) that draws a bar on a terminal or in a notebook, once the work proves long."""
    started = time.monotonic()
    bar = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            if time.monotonic() - started < 0.5 or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
                return
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = Bar(console=Console(stderr=True, force_terminal=True, force_jupyter=False), transient=True)
            bar.add_task(label)
            bar.start()
        bar.update(bar.task_ids[0], completed=done, total=total)

    try:
        yield advance
    finally:
        if bar:
            bar.stop()
