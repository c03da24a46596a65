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
        standard_error = np.std(values, ddof=1) / np.sqrt(len(values))
        margin = float(stats.t.ppf(0.975, len(values) - 1) * standard_error)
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
        """The paired difference: runs with one seed share their first weights and their batches."""
        own, other = self._values(name), over._values(name)
        if self is over or not own or not other:
            return None
        return Estimate.of([a - b for a, b in zip(own, other, strict=True)])

    def _values(self, name: str) -> list[float]:
        values = [run[name] for run in self.runs]
        return [value for value in values if value is not None]


def untagged_spaces(spaces: Spaces) -> Iterator[tuple[str, Vectors]]:
    """Each space with its name, keyed by its words without their tags."""
    named = spaces.items() if isinstance(spaces, Mapping) else spaces
    for name, vectors in named:
        if vectors.keys.pattern:
            vectors = _keyed_by_words(vectors)
        yield name, vectors
        del vectors


def _keyed_by_words(vectors: Vectors) -> Vectors:
    """A word that has several keys keeps the vector of the first."""
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.keys.words):
        if word:
            rows.setdefault(word, row)
    return Vectors(list(rows), vectors.matrix[list(rows.values())])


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
