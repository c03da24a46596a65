"""Running the kernel over all shards."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitter.fitting import kernel
from fitter.fitting.settings import Settings
from fitter.fitting.sharding import Piece, Shard, connect, deal
from fitter.jit import aligned_zeros
from fitter.parallel import blocks, for_each, ordered_map, usable_cores
from fitter.progress import Progress
from fitter.vectors import Floats, inverse, lengths_of
from morphdsl.constraints.links import Pairs

_STILL_WORDS = 128
_INITIAL_ACCUMULATOR = 0.1
_NEGLIGIBLE_KEEP = 1e-8  # its gradient is below what float32 can add to the others
_WORK_AT_ONCE = 2**29  # visits x batch x dimensions in a kernel call, which cannot be interrupted
_ROWS_AT_ONCE = 2**13
_SPARE_BYTES = 300 * 2**20


def attract_repel(
    matrix: Floats,
    lengths: Floats,
    attract: Pairs,
    repel: Pairs,
    settings: Settings,
    progress: Progress,
) -> list[float]:
    """Fit the matrix in place; return each epoch's mean hinge loss for a pair visit.

    `lengths` is positive for the rows in the pairs, and 0 for all others.
    """
    assert settings.epochs is not None  # `Settings.completed` has filled it in.
    random = np.random.default_rng(settings.seed)
    families, components = connect(len(matrix), attract, repel)
    shards, giant = deal(components, lengths > 0, attract, repel, settings.shard_pairs, random)
    trainer = _Trainer(matrix, lengths, families, settings, random)
    visits = 2 * (len(attract) + len(repel))
    losses, done = np.zeros(settings.epochs), 0
    try:
        for epoch, loss, count in trainer.train(shards, giant):
            losses[epoch] += loss
            done += count
            progress("Fitting", done / (visits * settings.epochs))
    finally:
        trainer.stopped.set()
    return [float(loss) / max(visits, 1) for loss in losses]


class _Trainer:
    def __init__(
        self,
        matrix: Floats,
        lengths: Floats,
        families: NDArray[Any],
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        # `Settings.completed` has filled these in.
        assert settings.attract_margin is not None and settings.keep is not None
        assert settings.learning_rate is not None and settings.random_negatives is not None
        assert settings.epochs is not None
        self.stopped, self._epochs = Event(), settings.epochs
        self._matrix, self._lengths, self._settings = matrix, lengths, settings
        self._families = families.astype(np.int32)
        self._width = -(-matrix.shape[1] // kernel.LANES) * kernel.LANES
        self._objective = kernel.Objective(
            float(settings.attract_margin),
            float(settings.repel_margin),
            float(settings.keep if settings.keep > _NEGLIGIBLE_KEEP else 0),
            float(settings.learning_rate),
            float(settings.random_negatives),
            settings.batch_size,
            matrix.shape[1],
        )
        # Copied now, since their rows may be fitted while another shard still needs them.
        self._still_rows = random.integers(len(matrix), size=_STILL_WORDS)
        self._still = matrix[self._still_rows]
        self._still_scales = inverse(lengths_of(self._still))

    def train(self, shards: list[Shard], giant: Shard | None) -> Iterator[tuple[int, float, int]]:
        """Yields an epoch, some of its loss, and the visits that made it."""
        threads = self._settings.threads
        # A thread holds its shard at four bytes a value, so memory may allow fewer threads.
        largest = 4 * self._width * max((len(shard.rows) for shard in shards), default=1)
        room = max(1, (self._matrix.nbytes // 3 + _SPARE_BYTES) // largest)
        at_once = min(threads or usable_cores(), room)
        for outcomes in ordered_map(self._train_alone, enumerate(shards), at_once):
            yield from outcomes
        if giant is None:
            return
        with self._loaded(giant, threads) as words:
            for epoch in range(self._epochs):
                for number, pieces in enumerate(giant.rounds):
                    jobs = [(p, (len(shards), epoch, number, at)) for at, p in enumerate(pieces)]
                    losses = ordered_map(
                        lambda job: self._train_piece(words, self._scratch(job[1]), job[0]),
                        jobs,
                        threads,
                    )
                    yield epoch, sum(losses), sum(map(len, pieces))

    def _train_alone(self, job: tuple[int, Shard]) -> list[tuple[int, float, int]]:
        number, shard = job
        scratch, piece = self._scratch((number,)), shard.rounds[0][0]
        with self._loaded(shard, threads=1) as words:
            return [
                (epoch, self._train_piece(words, scratch, piece), len(piece))
                for epoch in range(self._epochs)
            ]

    def _train_piece(self, words: kernel.Words, scratch: kernel.Scratch, piece: Piece) -> float:
        calls = -(-len(piece) * self._settings.batch_size * self._width // _WORK_AT_ONCE)
        loss = 0.0
        for call in range(calls):
            if self.stopped.is_set():
                raise InterruptedError
            attract, repel = (
                np.ascontiguousarray(v[call::calls]) for v in (piece.attract, piece.repel)
            )
            loss += kernel.train_epoch(words, scratch, self._objective, attract, repel)
        return loss

    @contextmanager
    def _loaded(self, shard: Shard, threads: int | None) -> Iterator[kernel.Words]:
        """A shard's words, which go back into the matrix once they are trained."""
        rows, moving = shard.rows, len(shard.rows)
        count = moving + _STILL_WORDS + 1
        units = aligned_zeros(count, self._width, np.int16)
        initial = aligned_zeros(count if self._objective.keep else 0, self._width, np.int16)
        lengths, parts = self._lengths[rows], blocks(moving, _ROWS_AT_ONCE)

        def load(at: slice) -> None:
            kernel.gather(self._matrix, rows[at], inverse(lengths[at]), units[at])
            if len(initial):
                initial[at] = units[at]

        for_each(load, parts, threads)
        kernel.gather(self._still, np.arange(_STILL_WORDS), self._still_scales, units[moving:])
        yield kernel.Words(
            units,
            initial,
            np.ones(count, np.float32),
            np.full((2, count), _INITIAL_ACCUMULATOR, np.float32),
            self._families[np.r_[rows, self._still_rows, 0]],
            np.full(count, -1, np.int32),
            moving,
        )
        for_each(
            lambda at: kernel.scatter(units[at], rows[at], lengths[at], self._matrix),
            parts,
            threads,
        )

    def _scratch(self, name: tuple[int, ...]) -> kernel.Scratch:
        places = -(-2 * self._settings.batch_size // kernel.LANES) * kernel.LANES
        return kernel.Scratch(
            members=np.zeros(places, np.int32),
            upcoming=np.zeros(places, np.int32),
            clusters=np.full(places, -1, np.int32),
            negatives=np.zeros(places, np.int32),
            order=np.zeros(places, np.int32),
            candidates=np.zeros(places, np.int32),
            scores=np.zeros((places, places), np.int32),
            gradients=aligned_zeros(places, self._width),
            owners=np.zeros(places, np.int32),
            visits=np.zeros(places, np.float32),
            random=np.random.SeedSequence(self._settings.seed, spawn_key=name).generate_state(
                1, np.uint64
            ),
        )
