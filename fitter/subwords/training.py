"""Fitting the vectors of n-grams to those of the known words."""

import numpy as np

from fitter.parallel import blocks, for_each
from fitter.subwords.descent import WIDTH, descend
from fitter.subwords.model import SubwordModel
from fitter.subwords.ngrams import Splitter, words_and_tags
from fitter.subwords.recipes import Recipe
from fitter.vectors import Vectors, inverse, lengths_of


def train(
    vectors: Vectors, recipe: Recipe, key_pattern: str | None, only: list[str]
) -> SubwordModel:
    order = np.random.default_rng(0).permutation(len(vectors))
    splitter = Splitter(recipe.shortest, recipe.longest, True)
    bags = splitter.bags(*words_and_tags([vectors.words[row] for row in order], key_pattern))
    lengths = lengths_of(vectors.matrix)
    centre = inverse(lengths) @ vectors.matrix / np.float32(len(vectors))
    weights = np.log1p(len(order) / np.bincount(bags.members)).astype(np.float32)
    totals = np.diff(np.r_[0, np.cumsum(weights[bags.members], dtype=float)][bags.starts])
    scales = inverse(np.sqrt(totals).astype(np.float32))
    steps = np.full(len(order), recipe.step / (1 + recipe.ridge), np.float32)
    kept = np.flatnonzero(
        np.isin(bags.hashes, splitter.bags(*words_and_tags(only, key_pattern)).hashes)
    )
    kept = kept[np.argsort(bags.hashes[kept])]
    out = np.empty((len(kept), vectors.dimensions), np.float32)

    def fit(columns: slice) -> None:
        width = columns.stop - columns.start
        targets = np.zeros((len(order), WIDTH), np.float32)
        targets[:, :width] = (
            vectors.matrix[order, columns] * inverse(lengths)[order, None] - centre[columns]
        )
        table, error = np.zeros((len(weights), WIDTH), np.float32), np.empty(WIDTH, np.float32)
        for _ in range(recipe.epochs):
            descend(
                bags.starts,
                bags.members,
                weights,
                scales,
                steps,
                0,
                len(order),
                recipe.ridge,
                targets,
                table,
                error,
            )
        out[:, columns] = table[kept, :width]

    for_each(fit, blocks(vectors.dimensions, WIDTH))
    return SubwordModel(
        splitter,
        key_pattern,
        float(np.median(lengths)),
        centre * np.float32(recipe.centre_share),
        bags.hashes[kept],
        np.arange(len(kept)),
        weights[kept],
        out,
    )
