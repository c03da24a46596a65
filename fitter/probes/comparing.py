"""Scores over several seeds: means, and how far to trust them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from attrs import frozen
from scipy import stats

from fitter.probes.training import Report, reproducible
from fitter.progress import Progress
from fitter.vectors import Vectors
from morphdsl.errors import MorphError
from morphdsl.matching.keys import split_keys

Scores = Mapping[str, float | None]  # None if the test data have nothing to score
# Named spaces. A generator of pairs lets each be freed before the next is read.
Spaces = Mapping[str, Vectors] | Iterable[tuple[str, Vectors]]


@frozen
class Estimate:
    """A mean over seeds, with Student's 95% interval if there are several."""

    mean: float
    interval: tuple[float, float] | None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        mean = float(np.mean(values))
        if len(values) < 2:
            return cls(mean, None)
        spread = np.std(values, ddof=1) / np.sqrt(len(values))
        margin = float(stats.t.ppf(0.975, len(values) - 1) * spread)
        return cls(mean, (mean - margin, mean + margin))


@frozen
class Result:
    vectors: str
    method: str | None  # where unknown words' vectors came from, if that was compared
    coverage: float  # the share of the test data's words that have a vector in the space
    runs: list[Scores]  # one for each seed

    def score(self, name: str) -> Estimate | None:
        values = self._values(name)
        return Estimate.of(values) if values else None

    def gain(self, name: str, over: "Result") -> Estimate | None:
        """Seed by seed, since runs with one seed share their start and their batches."""
        own, other = self._values(name), over._values(name)
        if self is over or not own or not other:
            return None
        return Estimate.of([a - b for a, b in zip(own, other, strict=True)])

    def _values(self, name: str) -> list[float]:
        return [value for run in self.runs if (value := run[name]) is not None]


def named(spaces: Spaces, key_pattern: str | None) -> Iterator[tuple[str, Vectors]]:
    """With a pattern, each space is keyed by its bare words; a word's first key wins."""
    for name, vectors in spaces.items() if isinstance(spaces, Mapping) else spaces:
        if key_pattern:
            rows: dict[str, int] = {}
            for row, word in enumerate(split_keys(vectors.words, key_pattern)[0]):
                rows.setdefault(word, row)
            rows.pop("", None)
            vectors = Vectors(list(rows), vectors.matrix[list(rows.values())])
        yield name, vectors
        del vectors


def over_seeds(
    run: Callable[[int, Report], Scores], seeds: int, stage: str, progress: Progress
) -> list[Scores]:
    runs = []
    for seed in range(seeds):
        with reproducible(seed):
            runs.append(run(seed, partial(progress, f"{stage}, seed {seed + 1} of {seeds}")))
    return runs


def coverage_of(name: str, words: Sequence[str], unknown: Iterable[str]) -> float:
    missing = set(unknown)
    known = sum(word not in missing for word in words)
    if not known:
        raise MorphError(
            f"{name}: has no word of the test data; is it the right language? "
            "For keys such as en_word, give --key-pattern"
        )
    return known / len(words)
