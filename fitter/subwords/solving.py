"""Running the training loop over a few columns at a time, to bound its memory."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fitter.jit import aligned_zeros
from fitter.parallel import blocks, for_each, usable_cores
from fitter.progress import Progress
from fitter.subwords.descent import LANES, Problem, descend
from fitter.vectors import Floats
from morphdsl.arrays import Indices

Targets = Callable[[slice, slice], Floats]  # It gives these columns of these words' targets.

_WIDEST = 5 * LANES
_WORDS_AT_ONCE = 2**16
_COPIED_AT_ONCE = 2**11
_LARGEST = float(np.finfo(np.float16).max)


@frozen(eq=False)
class _Workspace:
    """What one thread needs for one strip of columns."""

    targets: Floats
    table: Floats
    error: Floats

    def start(self, targets: Targets, columns: slice) -> None:
        self.table[:] = 0
        for words in blocks(len(self.targets), _COPIED_AT_ONCE):
            self.targets[words, : columns.stop - columns.start] = targets(words, columns)

    def visit(self, problem: Problem, epoch: int, words: slice) -> None:
        descend(problem, epoch, words.start, words.stop, self.targets, self.table, self.error)

    def finish(self, rows: Indices, out: NDArray[np.float16]) -> None:
        for part in blocks(len(rows), _COPIED_AT_ONCE):
            out[part] = self.table[rows[part], : out.shape[1]].clip(-_LARGEST, _LARGEST)


def solve(
    problem: Problem,
    targets: Targets,
    dimensions: int,
    epochs: int,
    rows: Indices,
    threads: int | None,
    progress: Progress,
) -> NDArray[np.float16]:
    """Train the table in strips of columns, one to a thread, and return these rows of it."""
    out = np.empty((len(rows), dimensions), np.float16)
    if not len(rows):
        return out
    threads = threads or usable_cores()
    width = min(_WIDEST, math.ceil(dimensions / (threads * LANES)) * LANES)
    strips = blocks(dimensions, width)
    words = len(problem.scales)
    workspaces = [
        _Workspace(
            aligned_zeros(words, width),
            aligned_zeros(len(problem.weights), width),
            aligned_zeros(1, width)[0],
        )
        for _ in strips[:threads]
    ]

    def start(job: tuple[_Workspace, slice]) -> None:
        workspace, columns = job
        workspace.start(targets, columns)

    def finish(job: tuple[_Workspace, slice]) -> None:
        workspace, columns = job
        workspace.finish(rows, out[:, columns])

    rounds = blocks(len(strips), threads)
    visits = list(product(range(epochs), blocks(words, _WORDS_AT_ONCE)))
    for number, chosen in enumerate(rounds):
        jobs = list(zip(workspaces, strips[chosen], strict=False))
        for_each(start, jobs, threads)
        for done, (epoch, part) in enumerate(visits, 1):
            visit = partial(_Workspace.visit, problem=problem, epoch=epoch, words=part)
            for_each(visit, workspaces[: len(jobs)], threads)
            progress("Training", (number + done / len(visits)) / len(rounds))
        for_each(finish, jobs, threads)
    return out
