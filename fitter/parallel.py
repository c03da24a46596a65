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

_MOST_THREADS = 16  # by default; each holds a few blocks of memory


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def single_threaded_blas() -> AbstractContextManager[object]:
    """BLAS rounds differently on different numbers of threads, and its threads would fight ours."""
    limits: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limits


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, a few items ahead on other threads. The caller stays free to be interrupted."""
    threads = threads or usable_cores()
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            try:
                pending.append(pool.submit(function, item))
            except RuntimeError as error:  # no room for a thread's stack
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
    results = map(function, items) if threads == 1 else ordered_map(function, items, threads)
    deque(results, maxlen=0)


def blocks(count: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, count)) for first in range(0, count, max(size, 1))]
