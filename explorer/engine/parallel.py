"""Runs kernels on all cores. The chunks are fixed, so results do not depend on the number of threads."""

import ctypes
import os
import platform
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from explorer.engine.steps import Progress, Steps

Item = TypeVar("Item")
T = TypeVar("T")

# Those that this process may use
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_ARENA_MAX = -8  # an option of glibc's mallopt


def share_one_heap() -> None:
    """Lets each thread reuse what the others free, which glibc would keep for them in a heap each.

    It holds for the whole process, so it is for a command to call. Kernels allocate nothing, so none waits.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_ARENA_MAX, 1)


def in_parallel(
    work: Callable[[Item], T], items: Iterable[Item], threads: int | None = None
) -> Generator[T, None, None]:
    """Yields work(item) in order. It runs only a little ahead, to bound memory and cancel promptly."""
    if isinstance(items, Sized) and len(items) == 1:  # Starting a thread would take longer than a small job.
        yield from map(work, items)
        return
    threads = threads or CORES
    pool = ThreadPoolExecutor(threads, "kernel")
    pending: deque[Future[T]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def over_chunks(
    task: str, work: Callable[[int, int], T], count: int, size: int, threads: int | None = None
) -> Steps[list[T]]:
    """Collects work(start, stop) over range(count) in chunks of `size`, reporting progress."""
    starts = range(0, count, size)
    results = []
    for result in in_parallel(lambda start: work(start, min(start + size, count)), starts, threads):
        results.append(result)
        yield Progress(task, len(results) / len(starts))
    return results
