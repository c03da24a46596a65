"""Running the training loop over a few columns at a time, to bound its memory."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fitter.jit import aligned_zeros
from fitter.parallel import blocks, for_each, ordered_map, single_threaded_blas, usable_cores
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

    def visit(self, problem: Problem, epoch: int, words: slice) -> None:
        descend(problem, epoch, words.start, words.stop, self.targets, self.table, self.error)


_Job = tuple[_Workspace, slice]  # The slice is the strip of columns that the workspace holds.


def solve(
    problem: Problem,
    targets: Targets,
    dimensions: int,
    epochs: int,
    rows: Indices,
    threads: int | None,
    progress: Progress,
) -> NDArray[np.float16]:
    """Train the table, and return these rows of it."""
    out = np.empty((len(rows), dimensions), np.float16)
    if not len(rows):
        return out

    def start(job: _Job) -> None:
        workspace, columns = job
        workspace.table[:] = 0
        for words in blocks(len(workspace.targets), _COPIED_AT_ONCE):
            workspace.targets[words, : columns.stop - columns.start] = targets(words, columns)

    def finish(job: _Job) -> None:
        workspace, columns = job
        for part in blocks(len(rows), _COPIED_AT_ONCE):
            values = workspace.table[rows[part], : columns.stop - columns.start]
            out[part, columns] = values.clip(-_LARGEST, _LARGEST)

    _descend_in_strips(problem, range(epochs), dimensions, start, finish, threads, progress)
    return out


def solve_transposed(
    problem: Problem,
    targets: Targets,
    dimensions: int,
    epochs: int,
    rows: Indices,
    row_weights: csr_array,
    threads: int | None,
    progress: Progress,
) -> Floats:
    """`row_weights` times the `rows` that `solve` would return, without training the table.

    The table is linear in the targets, so each of these sums is a weighted sum of the targets.
    The transposed descent finds those weights. It takes a column for each sum, where `solve`
    takes one for each dimension.
    """
    sums, words = row_weights.shape[0], len(problem.scales)
    target_weights = np.empty((words, sums), np.float32)

    def start(job: _Job) -> None:
        workspace, columns = job
        workspace.targets[:] = 0
        workspace.table[:] = 0
        cells = row_weights[columns].tocoo()
        cells.sum_duplicates()
        own_rows = rows[cells.col]
        workspace.table[own_rows, cells.row] = cells.data / problem.weights[own_rows]

    def finish(job: _Job) -> None:
        workspace, columns = job
        target_weights[:, columns] = workspace.targets[::-1, : columns.stop - columns.start]

    def weighted_targets(part: slice) -> Floats:
        return target_weights[part].T @ targets(part, slice(dimensions))

    backwards = range(epochs)[::-1]
    _descend_in_strips(problem.transposed(), backwards, sums, start, finish, threads, progress)
    # The blocks are fixed and are added in order, so the thread count changes no bit.
    total = np.zeros((sums, dimensions))
    with single_threaded_blas():
        for block in ordered_map(weighted_targets, blocks(words, _COPIED_AT_ONCE), threads):
            total += block
    return total.astype(np.float32)


def _descend_in_strips(
    problem: Problem,
    epochs: range,
    columns: int,
    start: Callable[[_Job], None],
    finish: Callable[[_Job], None],
    threads: int | None,
    progress: Progress,
) -> None:
    """Run the epochs on a strip to a thread. `start` fills a workspace, and `finish` reads it."""
    threads = threads or usable_cores()
    width = min(_WIDEST, math.ceil(columns / (threads * LANES)) * LANES)
    strips = blocks(columns, width)
    words = len(problem.scales)
    workspaces = [
        _Workspace(
            aligned_zeros(words, width),
            aligned_zeros(len(problem.weights), width),
            aligned_zeros(1, width)[0],
        )
        for _ in strips[:threads]
    ]

    rounds = blocks(len(strips), threads)
    visits = list(product(epochs, blocks(words, _WORDS_AT_ONCE)))
    for number, chosen in enumerate(rounds):
        jobs = list(zip(workspaces, strips[chosen], strict=False))
        for_each(start, jobs, threads)
        for done, (epoch, part) in enumerate(visits, 1):
            visit = partial(_Workspace.visit, problem=problem, epoch=epoch, words=part)
            for_each(visit, workspaces[: len(jobs)], threads)
            progress("Training", (number + done / len(visits)) / len(rounds))
        for_each(finish, jobs, threads)
