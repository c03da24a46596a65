"""The maps and the vetting of attract pairs, on an invented language and on the bundled sample."""

from itertools import islice, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import fitter
from fitter import Settings, Vectors, constrain, fit
from fitter.axes import Axes
from fitter.vectors import pair_cosines, unit
from morphdsl import parse_rules

RULES = "language xx\nparadigm noun: ~a -> ~{i, u}\nrepel negated: ~a -> ne~a\nrepel transitively\n"
UNRELATED = "unrelated in the vectors"


def invented(stems=400, dimensions=60, seed=0):
    """A form is its stem's meaning plus its ending's; `ne` flips the meaning's first 3 values.

    The words hot and cold are opposites that no rule reaches.
    """
    random = np.random.default_rng(seed)
    endings = dict(zip("aiu", random.normal(size=(3, dimensions)), strict=True))
    flip = np.where(np.arange(dimensions) < 3, -1, 1)
    rows = {}
    for number, letters in enumerate(islice(product("bcdfghklm", repeat=3), stems)):
        stem, meaning = "".join(letters), random.normal(size=dimensions)
        for ending, offset in endings.items():
            rows[stem + ending] = meaning + 0.7 * offset
            if number % 2:
                rows["ne" + stem + ending] = flip * meaning + 0.7 * offset
    meaning = random.normal(size=dimensions)
    meaning[:3] = 1.5
    rows |= {"hot": meaning, "cold": flip * meaning}
    matrix = np.array(list(rows.values())) + random.normal(size=(len(rows), dimensions)) / 4
    return Vectors.from_arrays(rows, matrix * random.uniform(0.5, 5, (len(rows), 1)))


def cosine(vectors, left, right):
    return float(np.prod(unit(np.array([vectors[left], vectors[right]])), axis=0).sum())


def fitted(vectors, rules=RULES, settings=None, **lists):
    constraints, _ = constrain(vectors, parse_rules(rules), **lists)
    return fit(vectors, constraints, settings or Settings())


def names(result, pairs):
    return {f"{left} {right}" for left, right, _ in result.constraints.named(pairs.distinct())}


def with_stranger(vectors, word="bbbu"):
    vectors.matrix[vectors.index[word]] = vectors["hot"]
    return vectors


def test_opposites_that_no_rule_reaches_move_apart():
    vectors = invented()
    after = fitted(vectors).vectors
    assert cosine(after, "hot", "cold") < cosine(vectors, "hot", "cold") - 0.2


def test_without_the_maps_other_rows_stay_bit_for_bit():
    vectors = invented()
    result = fitted(with_stranger(vectors), settings=Settings(generalise=False))
    assert result.vectors["cold"].tobytes() == vectors["cold"].tobytes()
    assert "bbba bbbu" in names(result, result.dropped[UNRELATED])


def test_plain_lists_learn_no_map_and_are_not_vetted():
    vectors = with_stranger(invented())
    made, _ = constrain(vectors, parse_rules(RULES))
    attract, repel = ([p[:2] for p in made.named(pairs)] for pairs in (made.attract, made.repel))
    result = fit(vectors, constrain(vectors, attract=attract, repel=repel)[0])
    assert (result.maps, len(result.attract)) == (None, len(attract))
    assert result.vectors["cold"].tobytes() == vectors["cold"].tobytes()


def test_a_stranger_is_cut_from_its_paradigm_and_the_rest_stay_linked():
    result = fitted(with_stranger(invented()))
    dropped = names(result, result.dropped[UNRELATED])
    assert {pair for pair in dropped if "ne" not in pair} == {"bbba bbbu", "bbbi bbbu"}
    assert "bbba bbbi" in names(result, result.attract)
    assert cosine(result.vectors, "bbba", "bbbu") < 0.35


@pytest.mark.parametrize(
    ("rules", "lists"),
    [(RULES.replace("u}", "u}\n expect bbba bbbu"), {}), (RULES, {"attract": [("bbba", "bbbu")]})],
)
def test_an_expected_or_listed_pair_is_never_vetted_away(rules, lists):
    result = fitted(with_stranger(invented()), rules, **lists)
    assert "bbba bbbu" in names(result, result.attract) - names(result, result.dropped[UNRELATED])


def test_a_rare_form_with_a_poor_vector_keeps_its_links(monkeypatch):
    vectors = with_stranger(invented())
    monkeypatch.setattr("fitter.fitting.vetting_attract.COMMON_WORDS", len(vectors) - 1)
    frequencies = np.array([word != "bbbu" for word in vectors.words], float)
    result = fit(vectors, constrain(vectors, parse_rules(RULES))[0], frequencies=frequencies)
    assert "bbba bbbu" in names(result, result.attract)


def test_a_common_word_leaves_a_paradigm_of_rare_strangers(monkeypatch):
    vectors = with_stranger(invented(), "bbba")
    monkeypatch.setattr("fitter.fitting.vetting_attract.COMMON_WORDS", len(vectors) - 2)
    frequencies = np.array([word not in ("bbbi", "bbbu") for word in vectors.words], float)
    result = fit(vectors, constrain(vectors, parse_rules(RULES))[0], frequencies=frequencies)
    assert {pair for pair in names(result, result.attract) if " bbb" in pair} == {"bbbi bbbu"}


def test_a_space_that_cannot_tell_forms_from_strangers_loses_no_attract_pair(random_space):
    result = fitted(random_space(invented().words), "language xx\nparadigm noun: ~a -> ~{i, u}")
    assert not len(result.dropped[UNRELATED])


def test_spare_dimensions_give_the_maps_that_the_whole_decomposition_gives(monkeypatch):
    vectors = invented(stems=20, dimensions=200)
    quick = fitted(vectors).maps
    assert not len(quick.from_grammar)
    # Zero rows change no ratio of variances, and make the rows as many as the dimensions.
    of_rows = Axes.of_rows
    monkeypatch.setattr(Axes, "of_rows", lambda rows: of_rows(np.pad(rows, ((0, 200), (0, 0)))))
    whole = fitted(vectors).maps
    np.testing.assert_allclose(quick.to_lexical, whole.to_lexical, atol=1e-5)
    np.testing.assert_allclose(quick.stretch, whole.stretch, atol=1e-5)


def test_with_little_evidence_the_maps_fade():
    def movement(stems):
        vectors = invented(stems)
        after = fitted(vectors).vectors
        return 1 - float(unit(vectors.matrix)[-1] @ unit(after.matrix)[-1])

    assert movement(1) < 1e-6
    assert movement(4) < 0.01 < 0.03 < movement(400)


@hypothesis_settings(max_examples=25)
@given(
    stems=st.integers(1, 60),
    dimensions=st.sampled_from([1, 2, 3, 13, 50, 130]),
    rules=st.sampled_from([RULES, RULES.split("repel")[0], "language xx\nrepel a: ~a -> ne~a"]),
    zero_rows=st.sets(st.integers(0, 4)),
    copies=st.booleans(),
)
def test_rows_keep_their_lengths_and_zero_rows_stay_zero(
    stems, dimensions, rules, zero_rows, copies
):
    vectors = invented(stems, dimensions)
    if copies:
        vectors.matrix[:] = vectors.matrix[0]
    vectors.matrix[list(zero_rows)] = 0
    after = fitted(vectors, rules).vectors
    lengths = np.linalg.norm([after.matrix, vectors.matrix], axis=2)
    np.testing.assert_allclose(*lengths, rtol=1e-4)


def test_the_bytes_depend_on_no_number_of_threads():
    vectors, results = invented(700, 300), set()
    for threads, blas_threads in ((1, 1), (2, 4), (5, 2)):
        with threadpool_limits(blas_threads):
            result = fitted(vectors, settings=Settings(threads=threads))
        results.add(result.vectors.matrix.tobytes())
    assert len(results) == 1


def test_tags_and_capitals_do_not_hide_the_frequencies():
    sample = fitter.load_vectors(fitter.sample_path("en"))
    tagged = Vectors([f"{word.capitalize()}_X" for word in sample.words], sample.matrix)
    plain = fit(sample, constrain(sample, "en.morph")[0])
    result = fit(tagged, constrain(tagged, "en.morph", key_pattern="{word}_{tag}")[0])
    assert result.vectors.matrix.tobytes() == plain.vectors.matrix.tobytes()


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("", Settings()),
        ("--preset paper", Settings.preset("paper")),
        ("--preset paper --vet --generalise", Settings.preset("paper", vet=True, generalise=True)),
        ("--no-vet --seed 3", Settings(vet=False, seed=3)),
        ("--no-generalise --attract-only", Settings(generalise=False, attract_only=True)),
        ("--method morph-fix", Settings(method="morph-fix")),
        ("--method stem", Settings(method="stem")),
    ],
)
def test_the_command_and_the_calls_give_the_same_vectors(cli, flags, settings):
    cli(f"fitter run --rules ru.morph -o command.bin {flags}")
    vectors = fitter.load_vectors(fitter.sample_path("ru"))
    result = fit(vectors, constrain(vectors, "ru.morph")[0], settings)
    fitter.save_vectors(result.vectors, "calls.bin")
    assert Path("command.bin").read_bytes() == Path("calls.bin").read_bytes()


def test_on_the_sample_the_gain_reaches_pairs_that_the_fit_never_saw():
    vectors = fitter.load_vectors(fitter.sample_path("en"))
    every, _ = constrain(vectors, "en.morph")
    direct = every.sources.rule_repel
    held_out = {"attract": every.attract[::10], "repel": direct[::5]}
    hidden = {row for pairs in held_out.values() for row in (*pairs.left, *pairs.right)}
    # No rule matches a key with a digit in it.
    keys = [word + "1" * (row in hidden) for row, word in enumerate(vectors.words)]
    masked = Vectors(keys, vectors.matrix)
    after = fit(masked, constrain(masked, "en.morph")[0]).vectors

    def gap(matrix):
        attract, repel = (pair_cosines(matrix, p.left, p.right).mean() for p in held_out.values())
        return attract - repel

    assert gap(after.matrix) > gap(vectors.matrix) + 0.05


def test_on_the_sample_forms_draw_together_without_collapsing():
    vectors = fitter.load_vectors(fitter.sample_path("ru"))
    result = fit(vectors, constrain(vectors, "ru.morph")[0])
    pairs = result.constraints.attract
    before, after = (
        pair_cosines(space.matrix, pairs.left, pairs.right).mean()
        for space in (vectors, result.vectors)
    )
    assert before + 0.15 < after < 0.95


def test_copies_of_a_vector_do_not_count_as_evidence():
    vectors = invented()
    copies = [word + "xx" + ending for word in vectors.words[:300] for ending in "aiu"]
    rows = vectors.matrix[np.arange(900) % 7]
    pruned = Vectors(vectors.words + copies, np.r_[vectors.matrix, rows])
    assert fitted(pruned).maps.to_lexical.tobytes() == fitted(vectors).maps.to_lexical.tobytes()
