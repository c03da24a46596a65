"""A space followed by vectors for the words that it lacks."""

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen

from fitter.subwords.recipes import recipe_named
from fitter.subwords.training import train
from fitter.vectors import Vectors, unit
from morphdsl.constraints.compiler import compile_rules
from morphdsl.language.model import RuleSet


@frozen
class Extension:
    vectors: Vectors  # the input, followed by the new rows
    left_out: list[str] = field(repr=False)  # words with no evidence


def extend(
    vectors: Vectors,
    words: Sequence[str],
    *,
    rules: RuleSet | None = None,
    preset: str = "default",
    key_pattern: str | None = None,
) -> Extension:
    new = [word for word in dict.fromkeys(words) if word not in vectors]
    model = train(vectors, recipe_named(preset), key_pattern, new)
    directions = model.directions(new)
    if rules is not None:
        constraints = compile_rules(rules, vectors.words + new, key_pattern=key_pattern)
        pairs = constraints.attract_partners(len(vectors) + np.arange(len(new)))
        pairs = pairs[pairs.right < len(vectors)]
        forms = np.zeros_like(directions)
        np.add.at(
            forms, pairs.left - len(vectors), vectors.unit_rows(pairs.right) - 2 * model.centre
        )
        directions += unit(forms)
    rows = model.placed(directions)
    found = rows.any(axis=1)
    added = [word for word, has in zip(new, found, strict=True) if has]
    extended = Vectors(vectors.words + added, np.concatenate([vectors.matrix, rows[found]]))
    return Extension(extended, [word for word, has in zip(new, found, strict=True) if not has])
