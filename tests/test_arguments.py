"""The public calls take NumPy's words and numbers as they take Python's."""

import json

import attrs
import numpy as np
import pytest

import fitter
import morphdsl

WORDS = ["walk", "walks", "talk", "talks", "tie", "untie"]
TEXT = "language en\nattract plural: ~ -> ~s\nrepel negated: ~ -> un~\n"
RULES = morphdsl.parse_rules(TEXT)
NO_RULES = morphdsl.parse_rules("language en\n")
WORD_ARRAYS = [np.array(WORDS), np.array(WORDS, object)]


def named_pairs(constraints):
    return list(constraints.named(constraints.attract))


def saved_summary(keys):
    return morphdsl.save_constraints(morphdsl.compile_rules(RULES, keys), "folder", RULES)["rules"]


@pytest.mark.parametrize("words", WORD_ARRAYS)
@pytest.mark.parametrize(
    "call",
    [
        lambda keys: named_pairs(morphdsl.compile_rules(RULES, keys)),
        lambda keys: morphdsl.check_rules(RULES, keys),
        lambda keys: morphdsl.diff_rules(NO_RULES, RULES, keys),
        lambda keys: morphdsl.explain_word(RULES, keys[0], keys),
        lambda keys: morphdsl.explain_word(RULES, "3rd", keys),
        lambda keys: morphdsl.explain_pair(RULES, keys[0], "walked", keys),
        lambda keys: morphdsl.score_rules(RULES, morphdsl.read_gold("gold.tsv"), keys),
        lambda keys: morphdsl.Analysis(RULES, keys).row_of("3rd"),
        saved_summary,
    ],
)
def test_keys_may_be_an_array(write, call, words):
    write("gold.tsv", "walk\twalks\tV;3;SG\n")
    assert call(words) == call(WORDS)


@pytest.mark.parametrize("words", WORD_ARRAYS)
def test_words_may_be_an_array(random_space, words):
    space = random_space(WORDS)
    assert fitter.neighbours(space, words) == fitter.neighbours(space, WORDS)
    model = fitter.train_subwords(space, only_for=words)
    assert np.array_equal(model.embed(words), model.embed(WORDS))
    extended = fitter.extend(random_space("walk talk tie"), words, rules=RULES).vectors
    assert extended.words[-3:] == ["walks", "talks", "untie"]
    assert {type(word) for word in extended.words} == {str}
    constraints, _ = fitter.constrain(space, attract=words.reshape(-1, 2))
    assert len(constraints.attract) == 3


@pytest.mark.parametrize("number", [np.int64, np.uint8])
def test_whole_numbers_may_be_numpys(random_space, number):
    space = random_space(WORDS, others=300)
    fitter.save_vectors(space, "in.vec", threads=number(2))
    assert len(fitter.load_vectors("in.vec", limit=number(255), threads=number(2))) == 255
    assert len(fitter.neighbours(space, "walk", number(255))["walk"]) == 255
    assert fitter.extend(space, "walked", seed=number(1), threads=number(2)).added == 1
    settings = fitter.Settings(epochs=number(2), keep=np.float32(0.5), vet=np.False_)
    plain = fitter.Settings(epochs=2, keep=0.5, vet=False)
    assert json.dumps(attrs.asdict(settings)) == json.dumps(attrs.asdict(plain))


def test_a_read_only_matrix_is_fitted_only_as_a_copy(random_space):
    space = random_space(WORDS)
    space.matrix.flags.writeable = False
    constraints, _ = fitter.constrain(space, RULES)
    with pytest.raises(morphdsl.MorphError, match="read-only"):
        fitter.fit(space, constraints, in_place=True)
    fitted = fitter.fit(space, constraints, fitter.Settings(vet=False)).vectors
    assert not np.array_equal(fitted["walk"], space["walk"])
    assert fitter.extend(space, "walked").added == 1
