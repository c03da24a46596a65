import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fitter
from fitter.subwords.ngrams import Splitter
from fitter.subwords.training import train_subwords
from fitter.vectors import lengths_of, unit
from morphdsl.errors import MorphError

AWKWARD = [
    "a",
    "I",
    "aaaaaah",
    "aaaaaaaaaaaah",
    "😀",
    "😀😀😀😀",
    "a" * 10_000,
    "ab" * 5000,
    "\udcd0",
]


@pytest.fixture(scope="module")
def sample():
    return fitter.load_vectors(fitter.sample_path("en"))


def ngrams(word):
    text = ("start", *word, "end") if word else ()
    return {text[at : at + n] for n in range(3, 7) for at in range(len(text) - n + 1)}


@given(st.lists(st.text("ab<>\n😀", max_size=9), max_size=6))
def test_bags_share_exactly_the_ngrams_that_words_share(words):
    bags = Splitter(3, 6, False, None).bags(words)
    found = np.split(bags.members, bags.starts[1:])
    for one, word in zip(found, words, strict=False):
        assert len(one) == len(ngrams(word))
        for other, second in zip(found, words, strict=False):
            assert len(set(one) & set(other)) == len(ngrams(word) & ngrams(second))


def test_paper_preset_is_the_published_recipe(random_space):
    space = random_space("walk walks walked talk talks talking stalk", others=0)
    table = {ngram: np.zeros(20) for word in space.words for ngram in ngrams(word)}
    for row in np.tile(np.random.default_rng(0).permutation(len(space)), 20):
        own = ngrams(space.words[row])
        error = space.matrix[row] - np.mean([table[ngram] for ngram in own], axis=0)
        for ngram in own:
            table[ngram] += error / 20
    expected = sum(table.get(ngram, 0) for ngram in ngrams("walking"))
    found = train_subwords(space, preset="paper").embed("walking")
    np.testing.assert_allclose(unit(found), unit(expected[None]), atol=2e-3)


def test_default_beats_the_paper_on_held_out_words(sample):
    rows = np.arange(len(sample))
    known = fitter.Vectors.from_arrays(
        np.array(sample.words)[rows % 8 > 0], sample.matrix[rows % 8 > 0]
    )

    def hits(preset):
        guesses = train_subwords(known, preset=preset).embed(sample.words[::8])
        nearest = (guesses @ unit(sample.matrix[::8]).T).argmax(axis=1)
        return np.mean(nearest == np.arange(len(nearest)))

    assert hits("default") > max(hits("paper"), 0.3)


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("dimensions", [1, 3, 50])
def test_awkward_keys_do_not_diverge(random_space, preset, dimensions):
    space = random_space(AWKWARD, dimensions=dimensions)
    space.matrix[-1] = 0
    model = train_subwords(space, preset=preset)
    rows = model.embed([*AWKWARD, "aaaah", "a" * 9999, "😀😀😀"])
    assert np.abs(model.table).max() < 100
    np.testing.assert_allclose(lengths_of(rows), model.placement.length, rtol=1e-4)


def test_threads_do_not_change_the_bytes_but_the_seed_does(sample):
    tables = [train_subwords(sample, threads=threads).table.tobytes() for threads in (1, 2, 7)]
    assert len(set(tables)) == 1
    assert train_subwords(sample, seed=1).table.tobytes() != tables[0]


def test_a_vector_does_not_depend_on_its_batch(sample):
    words = [word + "ish" for word in sample.words]
    alone = train_subwords(sample, only_for=words[-1:]).embed(words[-1])
    assert alone.tobytes() == train_subwords(sample).embed(words)[-1].tobytes()


@pytest.mark.parametrize("options", [{}, {"preset": "paper"}, {"max_bytes": 400_000, "seed": 3}])
@pytest.mark.parametrize("count", [1, 100, 200])
def test_a_few_words_need_no_table_and_get_the_models_vectors(sample, monkeypatch, options, count):
    words = [word + "ish" for word in sample.words[:count]]
    expected = train_subwords(sample, **options).embed(words)
    if count <= 100:
        monkeypatch.delattr("fitter.subwords.training.solve")
    added = fitter.extend(sample, [*words, "щщщ"], **options).vectors.matrix[len(sample) :]
    np.testing.assert_allclose(unit(added), unit(expected[expected.any(axis=1)]), atol=2e-4)


def test_threads_do_not_change_the_bytes_of_a_few_words(random_space):
    space = random_space("walk talk", others=5000, dimensions=100)
    words = [word + "ish" for word in space.words[:40]]
    results = [fitter.extend(space, words, threads=threads) for threads in (1, 2, 7)]
    assert results[0].added == 40
    assert len({result.vectors.matrix.tobytes() for result in results}) == 1


def test_no_evidence_gives_a_zero_row(sample):
    model = train_subwords(sample)
    assert not model.embed(["", "щщщ", "😀", "q"]).any()
    assert model.embed([]).shape == (0, 300)


def test_case_and_composition_are_folded(random_space):
    space = random_space("Glück Haus Maus")
    guess = train_subwords(space).embed("GLU\u0308CK")
    assert (space.unit_rows(slice(None)) @ guess[0]).argmax() == 0


def test_a_tag_is_not_spelling_but_still_counts(random_space):
    space = random_space("walk_VERB talk_VERB walk_NOUN dog_NOUN")
    model = train_subwords(space, key_pattern="{word}_{tag}")
    unknown, verb, noun = model.embed(["xyz_NOUN", "walks_VERB", "walks_NOUN"])
    assert not unknown.any()
    assert (verb - noun) @ (space["walk_VERB"] - space["walk_NOUN"]) > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "best"}, "no preset `best`"),
        ({"key_pattern": "en_{word}"}, "no key has the shape"),
        ({"max_bytes": 100}, "needs at least"),
    ],
)
def test_bad_settings(random_space, options, message):
    with pytest.raises(MorphError, match=message):
        train_subwords(random_space("walk"), **options)


def test_a_space_of_zeros_is_refused():
    with pytest.raises(MorphError, match="nothing to learn"):
        train_subwords(fitter.Vectors.from_arrays(["walk"], [[0, 0]]))
