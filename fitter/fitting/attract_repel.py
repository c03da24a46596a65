"""Running the kernel over all shards."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import NamedTuple

import numpy as np

from fitter.fitting import kernel
from fitter.fitting.settings import Settings
from fitter.fitting.sharding import Piece, Shard, connect, make_shards
from fitter.jit import aligned_zeros
from fitter.parallel import blocks, for_each, ordered_map, usable_cores
from fitter.progress import Progress
from fitter.vectors import Floats, inverse, lengths_of
from morphdsl.arrays import Indices
from morphdsl.constraints import Pairs

_FROZEN_WORDS = 128  # random words that are not trained, and serve as negatives
_INITIAL_ACCUMULATOR = 0.1
_NEGLIGIBLE_KEEP = 1e-8  # Below this, the gradient of `keep` is lost in float32's rounding.
# Ctrl-C waits for a kernel call, so one call's visits x batch size x dimensions is kept below this.
_WORK_AT_ONCE = 2**29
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
    clusters, components = connect(len(matrix), attract, repel)
    used = lengths > 0
    shards, giant = make_shards(components, used, attract, repel, settings.shard_pairs, random)
    trainer = _Trainer(matrix, lengths, clusters, settings, random)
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


class _Outcome(NamedTuple):
    """The result of part of an epoch."""

    epoch: int
    loss: float
    visits: int


def _padded(count: int) -> int:
    return math.ceil(count / kernel.LANES) * kernel.LANES


class _Trainer:
    def __init__(
        self,
        matrix: Floats,
        lengths: Floats,
        clusters: Indices,
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        # `Settings.completed` has filled these in.
        assert settings.attract_margin is not None and settings.keep is not None
        assert settings.learning_rate is not None and settings.random_negatives is not None
        assert settings.epochs is not None
        self.stopped, self._epochs = Event(), settings.epochs
        self._matrix, self._lengths, self._settings = matrix, lengths, settings
        self._clusters = clusters.astype(np.int32)
        self._width = _padded(matrix.shape[1])
        self._objective = kernel.Objective(
            attract_margin=float(settings.attract_margin),
            repel_margin=float(settings.repel_margin),
            keep=float(settings.keep if settings.keep > _NEGLIGIBLE_KEEP else 0),
            learning_rate=float(settings.learning_rate),
            random_negatives=float(settings.random_negatives),
            batch_size=settings.batch_size,
            dimensions=matrix.shape[1],
        )
        # The frozen words are copied now, since one shard may fit a row that another still needs.
        self._frozen_rows = random.integers(len(matrix), size=_FROZEN_WORDS)
        self._frozen = matrix[self._frozen_rows]
        self._frozen_scales = inverse(lengths_of(self._frozen))

    def train(self, shards: list[Shard], giant: Shard | None) -> Iterator[_Outcome]:
        # A thread holds its shard at four bytes a value, so memory may allow fewer threads.
        shard_bytes = 4 * self._width * max((len(shard.rows) for shard in shards), default=1)
        shards_that_fit = max(1, (self._matrix.nbytes // 3 + _SPARE_BYTES) // shard_bytes)
        threads = min(self._settings.threads or usable_cores(), shards_that_fit)
        for outcomes in ordered_map(self._train_shard, enumerate(shards), threads):
            yield from outcomes
        if giant is not None:
            yield from self._train_giant(giant, shard_number=len(shards))

    def _train_shard(self, numbered_shard: tuple[int, Shard]) -> list[_Outcome]:
        """Train a shard of one piece for all epochs, on this thread."""
        number, shard = numbered_shard
        [[piece]] = shard.rounds
        scratch = self._scratch(stream=(number,))
        with self._loaded(shard, threads=1) as words:
            return [
                _Outcome(epoch, self._train_piece(words, scratch, piece), len(piece))
                for epoch in range(self._epochs)
            ]

    def _train_giant(self, giant: Shard, shard_number: int) -> Iterator[_Outcome]:
        """Train round by round, with the threads sharing the pieces of each round."""
        threads = self._settings.threads
        with self._loaded(giant, threads) as words:

            def train_piece(epoch: int, round_number: int, piece_number: int) -> float:
                scratch = self._scratch(stream=(shard_number, epoch, round_number, piece_number))
                return self._train_piece(words, scratch, giant.rounds[round_number][piece_number])

            for epoch in range(self._epochs):
                for round_number, pieces in enumerate(giant.rounds):
                    train = partial(train_piece, epoch, round_number)
                    loss = sum(ordered_map(train, range(len(pieces)), threads))
                    yield _Outcome(epoch, loss, visits=sum(map(len, pieces)))

    def _train_piece(self, words: kernel.Words, scratch: kernel.Scratch, piece: Piece) -> float:
        """Train one epoch of a piece, in calls that are short enough to stop between."""
        work = len(piece) * self._settings.batch_size * self._width
        calls = math.ceil(work / _WORK_AT_ONCE)
        loss = 0.0
        for call in range(calls):
            if self.stopped.is_set():
                raise InterruptedError
            # Neighbouring pairs are related, so each call takes pairs from all over the piece.
            every_nth_pair = slice(call, None, calls)
            attract = np.ascontiguousarray(piece.attract[every_nth_pair])
            repel = np.ascontiguousarray(piece.repel[every_nth_pair])
            loss += kernel.train_epoch(words, scratch, self._objective, attract, repel)
        return loss

    @contextmanager
    def _loaded(self, shard: Shard, threads: int | None) -> Iterator[kernel.Words]:
        """A shard's words, which go back into the matrix once they are trained."""
        rows, trained = shard.rows, len(shard.rows)
        count = trained + _FROZEN_WORDS + 1  # The last is the zero vector.
        units = aligned_zeros(count, self._width, np.int16)
        initial = aligned_zeros(count if self._objective.keep else 0, self._width, np.int16)
        lengths = self._lengths[rows]

        def load(block: slice) -> None:
            kernel.gather(self._matrix, rows[block], inverse(lengths[block]), units[block])
            if len(initial):
                initial[block] = units[block]

        def store(block: slice) -> None:
            kernel.scatter(units[block], rows[block], lengths[block], self._matrix)

        for_each(load, blocks(trained, _ROWS_AT_ONCE), threads)
        kernel.gather(self._frozen, np.arange(_FROZEN_WORDS), self._frozen_scales, units[trained:])
        yield kernel.Words(
            units=units,
            initial=initial,
            lengths=np.ones(count, np.float32),
            accumulators=np.full((2, count), _INITIAL_ACCUMULATOR, np.float32),
            clusters=self._clusters[np.concatenate((rows, self._frozen_rows, [0]))],
            slots=np.full(count, -1, np.int32),
            trained=trained,
        )
        for_each(store, blocks(trained, _ROWS_AT_ONCE), threads)

    def _scratch(self, stream: tuple[int, ...]) -> kernel.Scratch:
        """Working memory, with the random numbers that the seed gives to this stream."""
        places = _padded(2 * self._settings.batch_size)
        seeds = np.random.SeedSequence(self._settings.seed, spawn_key=stream)
        return kernel.Scratch(
            members=np.zeros(places, np.int32),
            upcoming=np.zeros(places, np.int32),
            clusters=np.full(places, -1, np.int32),
            negatives=np.zeros(places, np.int32),
            order=np.zeros(places, np.int32),
            candidates=np.zeros(places, np.int32),
            scores=aligned_zeros(places, places, np.int32),
            gradients=aligned_zeros(places, self._width),
            owners=np.zeros(places, np.int32),
            visits=np.zeros(places, np.float32),
            random=seeds.generate_state(1, np.uint64),
        )
