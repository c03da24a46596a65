"""A space followed by vectors for the words that it lacks."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from attrs import field, frozen

from fitter.formats.assembly import keep_rows
from fitter.progress import Progress, silent
from fitter.subwords.model import SubwordModel
from fitter.subwords.recipes import Recipe
from fitter.subwords.relatives import part_opposites, pull_of_forms
from fitter.subwords.training import train_subwords
from fitter.vectors import Vectors, copy_rows
from morphdsl.arrays import Mask
from morphdsl.constraints.compiler import compile_rules
from morphdsl.errors import MorphError
from morphdsl.language.checker import load_rules
from morphdsl.language.model import RuleSet
from morphdsl.matching.keys import split_keys


@frozen
class Extension:
    vectors: Vectors  # the input, followed by the new rows
    left_out: list[str] = field(factory=list, repr=False)  # words with no evidence
    added: int = 0
    with_forms: int = 0  # new words of which the rules found known forms
    with_opposites: int = 0  # new words that were turned away from an opposite


def extend(
    vectors: Vectors,
    words: Sequence[str] | str,
    *,
    rules: RuleSet | str | Path | None = None,
    model: SubwordModel | None = None,
    preset: str | Recipe = "default",
    key_pattern: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> Extension:
    """Add a vector for each word that is not a key yet. Without `model`, one is trained."""
    if isinstance(rules, str | Path):
        rules = load_rules(rules)
    if model is not None:
        model.check_dimensions(vectors)
    key_pattern = pattern_for(model, key_pattern)
    new = missing_keys(vectors, [words] if isinstance(words, str) else words, key_pattern)
    if not new:
        return Extension(vectors)
    model = model or train_subwords(
        vectors,
        preset=preset,
        key_pattern=key_pattern,
        only_for=new,
        seed=seed,
        threads=threads,
        progress=progress,
    )
    progress("Making vectors", None)
    directions, evident = model.directions(new, threads)
    known, keys = len(vectors), vectors.words + new
    constraints = compile_rules(rules, keys, key_pattern=key_pattern) if rules else None
    with_forms = 0
    if constraints is not None:
        pull, counts = pull_of_forms(constraints, vectors.matrix, model.placement.centre)
        directions += pull
        del pull
        evident |= counts > 0
        with_forms = int(np.count_nonzero(counts))

    matrix = np.empty((len(keys), vectors.dimensions), np.float32)
    copy_rows(vectors.matrix, matrix, threads)
    rows = matrix[known:]
    rows[:] = directions
    model.placement.place(rows, evident)
    turned = part_opposites(constraints, matrix, known) if constraints is not None else 0
    found: Mask = np.asarray(rows.any(axis=1))
    added = keep_rows(new, rows, np.flatnonzero(found))
    extended = Vectors(vectors.words + added, matrix[: known + len(added)])
    return Extension(extended, list(compress(new, ~found)), len(added), with_forms, turned)


def missing_keys(vectors: Vectors, words: Sequence[str], key_pattern: str | None) -> list[str]:
    """The distinct keys of these words that the space lacks, in order."""
    known = set(words).intersection(vectors.words)
    new = [word for word in dict.fromkeys(words) if word not in known]
    if not key_pattern:
        return new
    bare = {key for key, word in zip(new, split_keys(new, key_pattern)[0], strict=True) if not word}
    bare.discard("")
    if bare and "{tag}" in key_pattern:
        raise MorphError(
            f"the listed word `{min(bare)[:60]}` has no tag; list whole keys, shaped {key_pattern}"
        )
    keys = [key_pattern.replace("{word}", word) if word in bare else word for word in new]
    return missing_keys(vectors, keys, None)


def pattern_for(model: SubwordModel | None, key_pattern: str | None) -> str | None:
    """A model carries the key pattern that it was trained with."""
    if model is None:
        return key_pattern
    own = model.splitter.key_pattern
    if key_pattern and key_pattern != own:
        raise MorphError(
            f"the key pattern is `{key_pattern}`, but the subword model was trained with "
            f"{f'`{own}`' if own else 'none'}; train it again with this one"
        )
    return own
