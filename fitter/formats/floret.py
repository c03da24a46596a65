"""floret vectors, as spaCy stores them: a table of n-grams and no words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import field, frozen
from attrs.validators import and_, ge, in_, instance_of, le

from fitter.formats.rows import cached_blocks
from fitter.ngram_table import LONGEST_NGRAM, NgramTable
from fitter.parallel import ordered_map
from fitter.progress import Progress
from fitter.vectors import Floats
from morphdsl.arrays import Indices

_TEXT, _LOWER_CASE_TEXT = 65, 66  # These are spaCy's numbers for the attributes ORTH and LOWER.


def _whole_number(least: int, most: int) -> Any:
    return field(validator=and_(instance_of(int), ge(least), le(most)))


@frozen(eq=False, kw_only=True)
class FloretTable(NgramTable):
    """The fields are those of the pipeline's `vectors.cfg`."""

    minn: int = _whole_number(1, LONGEST_NGRAM)
    maxn: int = _whole_number(1, LONGEST_NGRAM)
    hash_count: int = _whole_number(1, 4)
    hash_seed: int = _whole_number(0, 2**32 - 1)
    bow: str = field(validator=instance_of(str))
    eow: str = field(validator=instance_of(str))
    attr: int = field(default=_TEXT, validator=in_((_TEXT, _LOWER_CASE_TEXT)))

    def sums(self, words: Sequence[str]) -> tuple[Floats, Indices]:
        from fitter.formats.ngram_hashing import floret_sums  # Other formats need no Numba.

        if self.attr == _LOWER_CASE_TEXT:
            words = [word.lower() for word in words]
        marked = [self.bow + word + self.eow if word else "" for word in words]
        return floret_sums(marked, self.rows, self.minn, self.maxn, self.hash_count, self.hash_seed)

    def matrix_for(self, words: list[str], threads: int | None, progress: Progress) -> Floats:
        matrix = np.empty((len(words), self.rows.shape[1]), np.float32)

        def fill(block: slice) -> int:
            matrix[block], _ = self.means(words[block])
            return int(block.stop)

        for done in ordered_map(fill, cached_blocks(*matrix.shape), threads):
            progress("Adding up n-grams", done / len(words))
        return matrix
