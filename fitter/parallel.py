"""Threads for kernels that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 16  # The default stops here, since each thread holds a few blocks of memory.


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def single_threaded_blas() -> AbstractContextManager[object]:
    """BLAS rounds differently on different numbers of threads, and its threads would fight ours."""
    limits: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limits


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, but other threads work a few items ahead, so Ctrl-C reaches the caller."""
    threads = threads or usable_cores()
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            try:
                pending.append(pool.submit(function, item))
            except RuntimeError as error:  # There is no memory for another thread's stack.
                raise MemoryError from error
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def for_each(
    function: Callable[[Item], object], items: Iterable[Item], threads: int | None = None
) -> None:
    """Call a function on every item, for its effect."""
    results = map(function, items) if threads == 1 else ordered_map(function, items, threads)
    for _ in results:
        pass


def blocks(count: int, size: int) -> list[slice]:
    """Slices that cover `range(count)`, each of at most `size`."""
    return [slice(first, min(first + size, count)) for first in range(0, count, max(size, 1))]
