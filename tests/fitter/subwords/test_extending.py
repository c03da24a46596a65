import numpy as np
import pytest

import fitter
import morphdsl
from fitter.subwords.edit_distance import nearest_spellings
from fitter.subwords.extending import extend
from fitter.subwords.training import train_subwords
from fitter.vectors import lengths_of, unit
from morphdsl.errors import MorphError

RULES = morphdsl.parse_rules(
    "language en\nparadigm go: go, went\nattract s: ~ -> ~s\nrepel un: ~ -> un~"
)


def cosine(vectors, one, other):
    return np.dot(*unit(np.array([vectors[one], vectors[other]])))


def test_the_input_is_followed_by_the_new_words(random_space):
    space = random_space("walk walks talk")
    before = space.matrix.tobytes()
    result = extend(space, ["talks", "щ", "walk", "walking", "talks", ""])
    assert result.vectors.words == [*space.words, "talks", "walking"]
    assert result.left_out == ["щ", ""]
    assert result.vectors.matrix[:-2].tobytes() == space.matrix.tobytes() == before
    typical = np.median(lengths_of(space.matrix))
    np.testing.assert_allclose(lengths_of(result.vectors.matrix[-2:]), typical, rtol=1e-5)


@pytest.mark.parametrize("words", [[], ["walk"], ["щщщ"]])
def test_nothing_to_add(random_space, words):
    space = random_space("walk")
    assert extend(space, words, rules=RULES).vectors.words == space.words


def test_a_known_form_is_evidence_without_shared_letters(random_space):
    space = random_space("go walk")
    assert extend(space, ["went"]).left_out == ["went"]
    result = extend(space, ["went"], rules=RULES)
    assert result.with_forms == 1
    assert cosine(result.vectors, "went", "go") > 0.9


def test_a_form_with_a_zero_vector_is_no_evidence(random_space):
    space = random_space("go walk")
    space.matrix[0] = 0
    assert extend(space, ["went"], rules=RULES).left_out == ["went"]


def test_a_negated_word_is_as_far_from_its_positive_as_known_ones_are(random_space):
    space = random_space("comfortable kind unkind")
    assert cosine(extend(space, ["uncomfortable"]).vectors, "uncomfortable", "comfortable") > 0.9
    result = extend(space, ["uncomfortable"], rules=RULES)
    assert result.with_opposites == 1
    assert cosine(result.vectors, "uncomfortable", "comfortable") == pytest.approx(
        cosine(space, "kind", "unkind"), abs=1e-3
    )


def test_two_new_words_are_parted_too(random_space):
    vectors = extend(random_space("comfort"), ["uncomforted", "comforted"], rules=RULES).vectors
    assert cosine(vectors, "uncomforted", "comforted") < 0.51
    assert cosine(vectors, "comfort", "comforted") > 0.9


def test_bare_words_are_put_into_the_pattern(random_space):
    space = random_space("en_go en_walk de_walken")
    result = extend(space, ["went", "walk", "en_walks"], rules=RULES, key_pattern="en_{word}")
    assert result.vectors.words[len(space) :] == ["en_went", "en_walks"]


def test_forms_count_within_a_tag_and_a_tag_is_never_guessed(random_space):
    space, options = random_space("go_VERB walk_NOUN"), {"key_pattern": "{word}_{tag}"}
    result = extend(space, ["went_VERB", "went_NOUN"], rules=RULES, **options)
    assert result.left_out == ["went_NOUN"]
    with pytest.raises(MorphError, match="`went` has no tag"):
        extend(space, ["went"], **options)


def test_a_model_must_suit_the_vectors(random_space):
    model = train_subwords(random_space("walk"))
    with pytest.raises(MorphError, match="20 dimensions but the vectors have 5"):
        extend(random_space("walk", dimensions=5), ["walks"], model=model)
    with pytest.raises(MorphError, match="trained with none"):
        extend(random_space("walk"), ["walks"], model=model, key_pattern="en_{word}")


def test_edit_distance_takes_the_earliest_nearest_key():
    space = fitter.Vectors.from_arrays(["</s>", "cat_N", "bat_N", "horse_N"], [[9], [1], [2], [3]])
    guesses = nearest_spellings(space.with_pattern("{word}_{tag}"), ["hat", "horses_N", "at", "щщ"])
    assert guesses.ravel().tolist() == [1, 3, 1, 0]
