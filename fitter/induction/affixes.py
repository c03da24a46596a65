"""Every way to cut the vocabulary's words into a stem and a common affix."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from scipy.sparse import csc_array, csr_array

from morphdsl import Vocabulary
from morphdsl.arrays import Indices, dense_ranks
from morphdsl.constraints import Groups, Pairs

LONGEST_AFFIX = 7
MOST_AFFIXES = 3_000


@frozen(eq=False)
class Cuts:
    """Affixes are numbered commonest first. Stems of different case or tag are different stems."""

    affixes: list[str]
    table: csr_array  # For each affix and stem, this has the row of their word, plus 1.
    by_stem: csc_array  # This is the same table, stored a stem at a time.
    stem_lengths: Indices

    def shared_stems(self) -> Indices:
        """For every two affixes, how many stems take both."""
        takes = (self.table > 0).astype(np.int32)
        counts: Indices = (takes @ takes.T).toarray()
        return counts

    def pairs(self, first: int, second: int) -> tuple[Indices, Pairs]:
        """The stems that take both affixes, and their words with each."""
        rare, rare_rows = self._words(max(first, second))
        stems, rows = self._words(min(first, second))
        places = stems.searchsorted(rare)
        both = stems.take(places, mode="clip") == rare
        return rare[both], Pairs.of_rule(rows[places[both]] - 1, rare_rows[both] - 1, 0)

    def groups(self, affixes: Sequence[int]) -> tuple[Indices, Groups]:
        """The stems that take two or more of these affixes, and their words."""
        by_stem = self.table[list(affixes)].tocsc()
        sizes = np.diff(by_stem.indptr).astype(np.int64)
        groups = Groups(by_stem.data - 1, sizes, np.zeros(len(sizes), np.int64))
        return np.flatnonzero(sizes > 1), groups[sizes > 1]

    def stems_per_affix(self, stems: Indices) -> Indices:
        """For each affix, how many of these stems take it."""
        return np.bincount(self.by_stem[:, stems].indices, minlength=len(self.affixes))

    def _words(self, affix: int) -> tuple[Indices, Indices]:
        """The stems that take an affix, in order, and their cells in the table."""
        start, end = self.table.indptr[affix : affix + 2]
        return self.table.indices[start:end], self.table.data[start:end]


def cut_words(vocabulary: Vocabulary, rows: Indices, shortest_stem: int, at_end: bool) -> Cuts:
    """Cut off endings or, if not `at_end`, prefixes. The empty affix is one of them."""
    lengths = vocabulary.spellings_of(rows).lengths
    long_enough = [rows[lengths >= size + shortest_stem] for size in range(LONGEST_AFFIX + 1)]
    # The arrays below have an item for each cut: its word's row, its size, its stem, its affix.
    row = np.concatenate(long_enough)
    size = np.repeat(np.arange(LONGEST_AFFIX + 1), [len(some) for some in long_enough])
    stems, affixes = vocabulary.cut(row, size, at_end)
    stem = stems.numbered()

    # A stem with one word, which is most of them, shows nothing.
    kept = np.flatnonzero(np.bincount(stem)[stem] > 1)
    kept = kept[~stems.strings[kept].has_joiner_at_edge()]
    affix, examples = affixes[kept].numbered()
    texts = [affixes.text(at) for at in kept[examples[:MOST_AFFIXES]].tolist()]
    kept, affix = kept[affix < MOST_AFFIXES], affix[affix < MOST_AFFIXES]

    stem = dense_ranks(stem[kept])
    stem_lengths = np.zeros(stem.max(initial=0) + 1, np.int64)
    stem_lengths[stem] = stems.strings.lengths[kept]
    table = csr_array((row[kept] + 1, (affix, stem)), (len(texts), len(stem_lengths)))
    table.sort_indices()
    return Cuts(texts, table, table.tocsc(), stem_lengths)
