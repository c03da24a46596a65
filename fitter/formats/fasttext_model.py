"""What a fastText model file holds, as fastText 0.9's `FastText::saveModel` writes it.

In order: the magic number and version, the training arguments, the dictionary, the input matrix
and the output matrix. The input matrix has a row for each word and then one for each bucket of
n-grams. A listed word's vector is the mean of its own row and the rows of its n-grams.
"""

from collections.abc import Sequence
from struct import Struct
from typing import NamedTuple

from attrs import field, frozen

from fitter.ngram_table import NgramTable
from fitter.vectors import Floats
from morphdsl.arrays import Indices

MAGIC = b"\xba\x16\x4f\x2f"
VERSION = 12

SIGNATURE = Struct("<4si")  # the magic number and the version
ARGUMENTS = Struct("<12id")
DICTIONARY = Struct("<3i2q")  # entries, words, labels, tokens, and n-grams left by pruning
ENTRY = Struct("<qb")  # After a key and a zero byte come its count and whether it is a label.
MATRIX = Struct("<?2q")  # whether it is quantised, its rows and its columns

NEGATIVE_SAMPLING = 2  # a value of `loss`
SKIPGRAM, SUPERVISED = 2, 3  # values of `model`
NOT_PRUNED = -1

_END_OF_SENTENCE = "</s>"


class Arguments(NamedTuple):
    """The training arguments, with fastText's own names and defaults, but with no n-grams."""

    dim: int
    ws: int = 5
    epoch: int = 5
    min_count: int = 5
    neg: int = 5
    word_ngrams: int = 1
    loss: int = NEGATIVE_SAMPLING
    model: int = SKIPGRAM
    bucket: int = 0
    minn: int = 0
    maxn: int = 0
    lr_update_rate: int = 100
    t: float = 1e-4


@frozen(eq=False, kw_only=True)
class FastTextTable(NgramTable):
    """A model's n-gram rows, and what else is needed to write the model again."""

    arguments: Arguments
    words: list[str] = field(repr=False)
    word_counts: Indices = field(repr=False)

    def sums(self, words: Sequence[str]) -> tuple[Floats, Indices]:
        from fitter.formats.ngram_hashing import fasttext_sums  # Other formats need no Numba.

        # fastText gives no n-grams to the token that ends a sentence.
        marked = ["" if word == _END_OF_SENTENCE else f"<{word}>" for word in words]
        return fasttext_sums(marked, self.rows, self.arguments.minn, self.arguments.maxn)
