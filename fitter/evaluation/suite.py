"""`fitter eval` as one call."""

from collections.abc import Mapping, Sequence

from fitter.evaluation.ratings import Ratings, widen
from fitter.evaluation.similarity import Evaluation, Guesser, evaluate
from fitter.frequencies import zipf_frequencies
from fitter.vectors import Vectors
from morphdsl.constraints.compiler import compile_rules
from morphdsl.errors import MorphError
from morphdsl.language.model import RuleSet
from morphdsl.matching.keys import key_pattern_hint


def evaluate_all(
    vectors: Vectors,
    sets: Sequence[Ratings],
    *,
    against: Vectors | None = None,
    rules: RuleSet | None = None,
    bands: bool = False,
    language: str | None = None,
    counts: Mapping[str, float] | None = None,
    key_pattern: str | None = None,
    guess: Guesser | None = None,
) -> list[Evaluation]:
    """Score each set and, with `rules`, its Morph-SimLex form too."""
    if rules is not None:
        constraints = compile_rules(rules, vectors.words, key_pattern=key_pattern)
        sets = [*sets, *(widen(ratings, constraints, key_pattern) for ratings in sets)]
    results = []
    for ratings in sets:
        spoken = language or ratings.language or (rules.language if rules else None)
        zipf = zipf_frequencies(ratings.words, spoken, counts) if bands else None
        results.append(
            evaluate(
                vectors,
                ratings,
                against=against,
                frequencies=zipf,
                key_pattern=key_pattern,
                guess=guess,
            )
        )
    if not any(result.covered for result in results):
        hint = key_pattern_hint(vectors.words) or "Are they in the same language?"
        raise MorphError(f"the vectors know no pair of {sets[0].name}. {hint}")
    return results
