"""`fitter eval` as one call."""

from collections.abc import Mapping, Sequence

from fitter.evaluation.ratings import Ratings, widen
from fitter.evaluation.similarity import Evaluation, Guesser, evaluate
from fitter.vectors import Vectors
from morphdsl.constraints.compiler import compile_rules
from morphdsl.errors import MorphError
from morphdsl.keys import Keys
from morphdsl.language.model import RuleSet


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
        hint = vectors.keys.pattern_hint() or "Are they in the same language?"
        raise MorphError(f"the vectors know no pair of {sets[0].name}. {hint}")
    return results
