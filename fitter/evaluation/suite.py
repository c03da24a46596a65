"""`fitter eval` as one call."""

import logging
import re
from collections.abc import Mapping, Sequence

from fitter.evaluation.ratings import Ratings, widen
from fitter.evaluation.similarity import Evaluation, Guesser, evaluate
from fitter.vectors import Vectors
from morphdsl import Keys, RuleSet
from morphdsl.constraints import compile_rules
from morphdsl.errors import MorphError

_WORD_WITH_CLASS = re.compile(r".+[-_./]([nvajr]|[A-Z]{1,5}|noun|verb|adj|adv)")


def evaluate_all(
    vectors: Vectors,
    sets: Sequence[Ratings],
    *,
    against: Vectors | None = None,
    rules: RuleSet | None = None,
    bands: bool = False,
    language: str | None = None,
    counts: Mapping[str, float] | None = None,
    guess: Guesser | None = None,
) -> list[Evaluation]:
    """Score each set and, with `rules`, its Morph-SimLex form too."""
    rated = [(ratings, Keys(ratings.words)) for ratings in sets]
    if rules is not None:
        constraints = compile_rules(rules, vectors.keys)
        for ratings in sets:
            # A widened set names whole keys, whose words are found by the space's pattern.
            widened = widen(ratings, constraints)
            rated.append((widened, Keys(widened.words, vectors.keys.pattern)))
    results = []
    for ratings, words in rated:
        set_language = language or ratings.language or (rules.language if rules else None)
        zipf = words.zipf(set_language, counts) if bands else None
        results.append(evaluate(vectors, ratings, against=against, frequencies=zipf, guess=guess))
    if not any(result.covered for result in results):
        raise MorphError(_none_known(sets[0], vectors.keys))
    for ratings, result in zip(sets, results, strict=False):
        if not result.covered:
            logging.getLogger("fitter").warning(_none_known(ratings, vectors.keys))
    return results


def _none_known(ratings: Ratings, keys: Keys) -> str:
    hint = keys.pattern_hint() or "Are they in the same language?"
    if all(map(_WORD_WITH_CLASS.fullmatch, ratings.words)):
        hint = "In that file the words carry a word class, which the keys lack; remove it."
    first_words = ", ".join(ratings.words[:5])
    return f"the vectors know no pair of {ratings.name}, which starts with {first_words}. {hint}"
