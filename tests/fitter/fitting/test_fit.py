import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fitter
import morphdsl
from fitter import Settings, Vectors, constrain, fit
from fitter.fitting.methods import METHODS
from fitter.fitting.neighbourhoods import close_pairs
from fitter.progress import silent
from fitter.vectors import pair_cosines, unit
from morphdsl import MorphError


def cosine(vectors, left, right):
    return float(np.prod(unit(np.array([vectors[left], vectors[right]])), axis=0).sum())


def fitted(vectors, settings=Settings(), **pairs):  # noqa: B008 - frozen
    return fit(vectors, constrain(vectors, **pairs)[0], settings)


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("others", [0, 30])
def test_one_pair_is_fitted_and_nothing_else_moves(random_space, preset, others):
    vectors = random_space("a b", others)
    after = fitted(vectors, Settings.preset(preset), attract=[("a", "b")]).vectors
    assert cosine(after, "a", "b") > cosine(vectors, "a", "b") + 0.2
    assert after.matrix[2:].tobytes() == vectors.matrix[2:].tobytes()


def test_identical_vectors_are_pushed_apart(random_space):
    vectors = random_space("a b", dimensions=300)
    vectors.matrix[1] = vectors.matrix[0]
    assert cosine(fitted(vectors, repel=[("a", "b")]).vectors, "a", "b") < 0.8


def test_zero_vectors_stay_zero_and_are_reported(random_space):
    vectors = random_space("a b c")
    vectors.matrix[0] = vectors.matrix[5:] = 0
    result = fitted(vectors, attract=[("a", "b"), ("b", "c")])
    assert np.isfinite(result.vectors.matrix).all()
    assert not result.vectors["a"].any()
    assert (len(result.attract), len(result.dropped["zero vector"])) == (1, 1)


@pytest.mark.parametrize("giant", [False, True])
def test_any_number_of_threads_gives_the_same_bytes(random_space, giant):
    words = [f"w{n}" for n in range(16_000)]
    vectors = random_space(words)
    attract = [(words[n], words[n + 1]) for n in range(len(words) - 1) if giant or n % 4 != 3]
    repel = [(words[n], words[n + 4]) for n in range(0, len(words), 8)]
    runs = [
        fitted(
            vectors,
            Settings(threads=threads, seed=seed, shard_pairs=2000),
            attract=attract,
            repel=repel,
        )
        for threads, seed in ((1, 0), (2, 0), (5, 0), (2, 1))
    ]
    assert [run.vectors.matrix.tobytes() == runs[0].vectors.matrix.tobytes() for run in runs] == [
        True, True, True, False,
    ]  # fmt: skip
    result = runs[0]
    assert result.pair_visits == 2 * (len(attract) + len(repel)) * 7
    assert result.losses[-1] < result.losses[0]
    means = [
        pair_cosines(result.vectors.matrix, p.left, p.right).mean()
        for p in (result.attract, result.repel)
    ]
    assert means[0] > 0.4
    assert means[1] < -0.1


@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.booleans()), min_size=1),
    st.sampled_from([method for method in METHODS if method != "stem"]),
    st.integers(2, 70),
    st.integers(1, 60),
)
def test_the_result_is_a_drop_in_replacement(random_space, pairs, method, dimensions, batch_size):
    vectors = random_space([], dimensions=dimensions)
    before = vectors.matrix.copy()
    attract, repel = (
        [(f"other{a}", f"other{b}") for a, b, repels in pairs if repels == kind]
        for kind in (False, True)
    )
    constraints, _ = constrain(vectors, attract=attract, repel=repel)
    settings = Settings(method=method, batch_size=batch_size)
    after = fit(vectors, constraints, settings, frequencies=np.arange(30.0)).vectors
    untouched = sorted(set(range(30)) - {row for a, b, _ in pairs for row in (a, b)})
    assert vectors.matrix.tobytes() == before.tobytes()
    assert after.matrix[untouched].tobytes() == before[untouched].tobytes()
    np.testing.assert_allclose(*np.linalg.norm([after.matrix, before], axis=2), rtol=1e-4)


def test_normalize_and_attract_only(random_space):
    vectors = random_space("a b c d")
    settings = Settings(normalize=True, attract_only=True)
    after = fitted(vectors, settings, attract=[("a", "b")], repel=[("c", "d")]).vectors
    np.testing.assert_allclose(after.matrix[2:], unit(vectors.matrix[2:]), atol=1e-6)


def test_constraints_for_other_words_are_refused(random_space):
    with pytest.raises(MorphError, match="other words"):
        fit(random_space("a b"), constrain(random_space("b a"), attract=[("a", "b")])[0])


def test_morph_fix_takes_the_commonest_partners_own_vector(random_space):
    vectors = random_space("a b c", others=0)
    constraints, _ = constrain(vectors, attract=[("a", "b"), ("b", "c")])
    after = fit(
        vectors, constraints, Settings(method="morph-fix"), frequencies=np.array([1.0, 2, 3])
    )
    np.testing.assert_allclose(
        unit(after.vectors.matrix), unit(vectors.matrix[[1, 2, 2]]), atol=1e-6
    )


def test_stemming_uses_frequency_and_not_row_order(random_space):
    vectors = random_space("walkings walk cat", others=0)
    after = fit(vectors, constrain(vectors)[0], Settings(method="stem"), language="en").vectors
    np.testing.assert_allclose(unit(after.matrix), unit(vectors.matrix[[1, 1, 2]]), atol=1e-6)


def test_stemming_links_like_keys_whatever_their_case_and_tag(random_space):
    vectors = random_space("Apple_N Apples_N apples_N apple_V </s> <s>", others=0)
    constraints, _ = constrain(vectors, key_pattern="{word}_{tag}")
    result = fit(vectors, constraints, Settings(method="stem"), language="en")
    assert [*result.constraints.named(result.attract)] == [
        ("Apple_N", "Apples_N", "snowball:stems")
    ]


def test_retrofitting_reaches_its_fixed_point(random_space):
    vectors = random_space("a b", others=0)
    after = fitted(vectors, Settings(method="retrofit"), attract=[("a", "b")]).vectors
    expected = np.array([[2, 1], [1, 2]], np.float32) @ unit(vectors.matrix)
    np.testing.assert_allclose(unit(after.matrix), unit(expected), atol=1e-5)


def test_counter_fitting_moves_pairs_and_a_neighbour_holds_a_word_back(random_space):
    vectors = random_space("a b c d near")
    vectors.matrix[3] += 3 * vectors.matrix[2]
    pairs = {"attract": [("a", "b")], "repel": [("c", "d")]}
    free = fitted(vectors, Settings(method="counter-fit"), **pairs).vectors
    assert cosine(free, "a", "b") > 0.9
    assert cosine(free, "c", "d") < 0.2
    vectors.matrix[4] = vectors.matrix[0]
    held = fitted(vectors, Settings(method="counter-fit"), **pairs).vectors
    assert cosine(held, "a", "near") > float(unit(free.matrix)[0] @ unit(vectors.matrix)[4]) + 0.05


def test_the_bounded_search_finds_most_close_pairs():
    random = np.random.default_rng(0)
    matrix = np.tile(random.normal(size=(2000, 50)), (2, 1)) + random.normal(size=(4000, 50)) / 4
    left, right, _ = close_pairs(matrix.astype(np.float32), np.ones(4000, bool), 0.8, 0, silent)
    assert (np.abs(left - right) == 2000).all()
    assert len(left) > 0.9 * 4000


@pytest.mark.parametrize("shift", [0, 5])
def test_vetting_calibrates_itself_to_the_space(random_space, shift):
    stems = [
        "".join(letters)
        for letters in zip(*np.random.default_rng(0).choice([*"abcdefg"], (9, 40)), strict=True)
    ]
    vectors = random_space(stems + ["un" + stem for stem in stems], others=300, dimensions=100)
    vectors.matrix[:] = unit(vectors.matrix)
    vectors.matrix[40:60] = unit(vectors.matrix[40:60] + vectors.matrix[:20])
    vectors.matrix[:] += shift / 10  # in some spaces every word is like every other
    constraints, _ = constrain(vectors, morphdsl.parse_rules("language en\nrepel un: ~ -> un~"))
    kept = set(fit(vectors, constraints).repel.left.tolist())
    assert kept >= set(range(20))
    assert len(kept) <= 23


def test_listed_pairs_overrule_rules_and_unknown_words_are_counted(random_space):
    rules = morphdsl.parse_rules("language en\nrepel un: ~ -> un~\nattract s: ~ -> ~s")
    constraints, coverage = constrain(
        random_space("do undo dos", others=0),
        rules,
        attract=[("do", "undo"), ("do", "zz")],
        repel=[("do", "dos")],
    )
    assert [*constraints.named(constraints.attract)] == [("do", "undo", "list:attract")]
    assert [*constraints.named(constraints.repel)] == [("do", "dos", "list:repel")]
    assert (coverage[0].skipped, coverage[0].unknown_words) == (1, ["zz"])


def test_a_gold_lexicon_gives_paradigms(random_space, write):
    gold = write("gold.tsv", "go\twent\tV;PST\ngo\tgone\tV;V.PTCP\nbe\twas\tV;PST\n")
    constraints, coverage = constrain(random_space("go went gone be Went"), attract=gold)
    assert {pair[:2] for pair in constraints.named(constraints.attract)} == {
        ("go", "went"), ("go", "gone"), ("went", "gone"),
    }  # fmt: skip
    assert coverage[0].unknown_words == ["was"]


def test_on_real_vectors_an_opposite_gives_way_to_inflections():
    vectors = fitter.load_vectors(fitter.sample_path("en"))
    after = fit(vectors, constrain(vectors, "en.morph")[0]).vectors
    assert (
        cosine(after, "expensive", "inexpensive")
        < cosine(vectors, "expensive", "inexpensive") - 0.3
    )
    assert fitter.neighbours(after, "book", 1)["book"][0].word == "books"


def test_ring_sampling_is_what_the_default_fits():
    forms = ["x" + a + b for a in "abcdefghij" for b in "abcdefghij"]
    vectors = Vectors.from_arrays(forms, np.random.default_rng(0).normal(size=(100, 8)))
    constraints, _ = constrain(
        vectors, morphdsl.parse_rules(f"language en\nparadigm a: {', '.join(forms)}")
    )
    assert len(fit(vectors, constraints).attract) <= 100 * Settings().partners
    assert len(fit(vectors, constraints, Settings.preset("paper")).attract) == 4950
