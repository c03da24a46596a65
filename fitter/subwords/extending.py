"""A space followed by vectors for the words that it lacks."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from attrs import field, frozen

from fitter.arguments import as_words
from fitter.formats.assembly import keep_rows
from fitter.progress import Progress, silent
from fitter.subwords.model import SubwordModel
from fitter.subwords.recipes import Recipe
from fitter.subwords.relatives import attraction_to_forms, repel_opposites
from fitter.subwords.training import predict_directions
from fitter.vectors import Vectors, copy_rows
from morphdsl import Keys, RuleSet, load_rules
from morphdsl.arrays import Mask
from morphdsl.constraints import compile_rules
from morphdsl.errors import MorphError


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
    max_bytes: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> Extension:
    """Add a vector for each word that is not a key yet. Without `model`, one is trained."""
    if isinstance(rules, str | Path):
        rules = load_rules(rules)
    vectors = vectors.with_pattern(key_pattern)
    if model is not None:
        model.check_against(vectors)
        vectors = with_model_pattern(vectors, model)
    new = missing_keys(vectors.keys, as_words(words))
    if not new:
        return Extension(vectors)
    if model is None:
        placement, directions, has_evidence = predict_directions(
            vectors, new, preset, max_bytes, seed, threads, progress
        )
    else:
        placement = model.placement
        directions, has_evidence = model.directions(new, threads)
    progress("Making vectors", None)
    known = len(vectors)
    keys = Keys(vectors.words + new, vectors.keys.pattern)
    constraints = compile_rules(rules, keys) if rules else None
    with_forms = 0
    if constraints is not None:
        attraction, counts = attraction_to_forms(constraints, vectors.matrix, placement.centre)
        directions += attraction
        del attraction
        has_evidence |= counts > 0
        with_forms = int(np.count_nonzero(counts))

    matrix = np.empty((len(keys), vectors.dimensions), np.float32)
    copy_rows(vectors.matrix, matrix, threads)
    rows = matrix[known:]
    rows[:] = directions
    placement.place(rows, has_evidence)
    turned = repel_opposites(constraints, matrix, known) if constraints is not None else 0
    has_vector: Mask = np.asarray(rows.any(axis=1))
    added = keep_rows(new, rows, np.flatnonzero(has_vector))
    extended = Vectors(vectors.words + added, matrix[: known + len(added)]).with_pattern(
        keys.pattern
    )
    return Extension(extended, list(compress(new, ~has_vector)), len(added), with_forms, turned)


def missing_keys(keys: Keys, words: Sequence[str]) -> list[str]:
    """The distinct keys of these words that the space lacks, in order."""
    wanted, untagged = [], []
    for word in _absent(words, keys):
        key = keys.key_for(word)
        if key is None:
            untagged.append(word)
        else:
            wanted.append(key)
    if untagged:
        raise MorphError(
            f"the listed word `{min(untagged)[:60]}` has no tag; "
            f"list whole keys, shaped {keys.pattern}"
        )
    return _absent(wanted, keys) if keys.pattern else wanted


def _absent(texts: Sequence[str], keys: Keys) -> list[str]:
    # One pass over the keys is quicker than indexing them all for a few words.
    present = set(texts).intersection(keys)
    return [text for text in dict.fromkeys(texts) if text not in present]


def with_model_pattern(vectors: Vectors, model: SubwordModel) -> Vectors:
    """The space with the key pattern that the model was trained with. Another is refused."""
    given, trained = vectors.keys.pattern, model.splitter.key_pattern
    if given and given != trained:
        described = f"`{trained}`" if trained else "none"
        raise MorphError(
            f"the key pattern is `{given}`, but the subword model was trained with "
            f"{described}; train it again with this one"
        )
    return vectors.with_pattern(trained)
