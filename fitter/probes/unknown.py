"""Vectors for the words that a space lacks, or is made to lack."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from attrs import evolve, frozen

from fitter.probes.embedding import Embedding, checksum
from fitter.probes.mimick import mimick
from fitter.progress import Progress
from fitter.subwords.extending import extend
from fitter.vectors import Vectors
from morphdsl import RuleSet

METHODS = ("random", "mimick", "extend")


@frozen(eq=False)
class Lookup:
    """A space without its held-out words, and which words of the data it lacks."""

    known: Vectors
    embedding: Embedding
    unknown: list[str]  # These include the held-out words.
    held_out: list[str]


def is_word(form: str) -> bool:
    return any(map(str.isalpha, form))


def look_up_forms(vectors: Vectors, forms: Sequence[str], hold_out: float) -> Lookup:
    """Words are held out by their lower-case spelling, so every space loses the same ones."""
    before = Embedding.of(forms, vectors, vectors.keys.find(forms))
    embedding = before
    if hold_out:
        # A checksum is spread evenly below 2**32, so this drops about that share of the words.
        checksums = np.array([checksum(word) for word in vectors.words])
        kept = np.flatnonzero(checksums >= hold_out * 2**32)
        vectors = Vectors([vectors.words[row] for row in kept], vectors.matrix[kept])
        embedding = Embedding.of(forms, vectors, vectors.keys.find(forms))
    unknown = list(filter(is_word, embedding.unknown))
    return Lookup(vectors, embedding, unknown, sorted(set(unknown) - set(before.unknown)))


def guess_unknown(
    lookup: Lookup, method: str, rules: RuleSet | None, progress: Progress
) -> Embedding:
    """Whatever a method has no guess for stays unknown, and so gets a random vector."""
    if method == "random" or not lookup.unknown:
        return lookup.embedding
    known, words = lookup.known, lookup.unknown
    # A space with hardly any capitals teaches nothing about them.
    with_capitals = sum(key != key.lower() for key in known.words)
    if with_capitals < len(known) / 100:
        words = [word.lower() for word in words]
    distinct = sorted(set(words))
    if method == "mimick":
        guesses = Vectors(distinct, mimick(known, distinct, partial(progress, "Training MIMICK")))
    else:
        guesses = extend(known, distinct, rules=rules, progress=progress).vectors
    pairs = zip(lookup.unknown, words, strict=True)
    rows = {form: guesses.index[word] for form, word in pairs if word in guesses}
    guessed = Embedding.of(lookup.embedding.words, guesses, rows)
    return evolve(guessed, matrix=guessed.matrix + lookup.embedding.matrix)
