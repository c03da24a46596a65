"""The bundled rules on pairs that stemmers and lemmatisers are known to get wrong."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from morphdsl import compile_rules, load_rules, load_word_list
from morphdsl.constraints import Pairs


def cases_by_language():
    cases = defaultdict(dict)
    for line in Path(__file__).with_name("links.tsv").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            language, one, other, relation, _ = line.split("\t")
            cases[language][one, other] = relation
    return cases


CASES = cases_by_language()


def relations(language, words):
    """How the rules relate each pair of the language, among these words and the pairs' own."""
    words += sorted(set().union(*CASES[language]).difference(words))
    constraints = compile_rules(load_rules(f"{language}.morph"), words)
    found = {}
    for one, other in CASES[language]:
        pair = Pairs.of_rule(np.array([words.index(one)]), np.array([words.index(other)]), 0)
        if len(constraints.attraction.linking(pair).without(constraints.barred)):
            found[one, other] = "attract"
        else:
            found[one, other] = "repel" if pair.within(constraints.repel).any() else "none"
    return found


@pytest.mark.parametrize("language", CASES)
def test_on_wordfreqs_list(language):
    assert relations(language, load_word_list(language).words) == CASES[language]


@pytest.mark.parametrize("language", ["de", "en"])
def test_on_the_reference_space(language, reference_space):
    words = load_word_list(language, reference_space(f"{language}.words")).words
    assert relations(language, words) == CASES[language]
