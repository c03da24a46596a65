import bz2
import gzip
import json
import lzma
import struct
import zipfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fitter
from fitter import Settings, Vectors, load_vectors, save_vectors
from fitter.formats import fasttext_reading, reading
from fitter.vectors import unit
from morphdsl import MorphError, parse_rules

TINY = (Path(__file__).parent / "cases" / "subword_model.bin").read_bytes()
UNSEEN = ["unseen", "ручейки", "ö", "水𝄞x", "a" * 70]
RULES = "language en\nparadigm verb: ~ -> ~{ed, ing, ers}\n"
ENDINGS = ["", "ed", "ing", "ers"]


def with_field(offset, layout, *values):
    """The tiny model, with other values at a place in its header."""
    model = bytearray(TINY)
    struct.pack_into(layout, model, offset, *values)
    return bytes(model)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Text in which a stem goes with its topic and an ending with its particle.

    The result is its path, and each form that it lacks with its lemma.
    """
    random = np.random.default_rng(0)
    stems = ["".join(random.choice(list("bdgklmnpaouäж"), 5)) for _ in range(150)]
    held_out = {stem + ENDINGS[1 + at % 3]: stem for at, stem in enumerate(stems[:60])}
    lines = []
    for at, ending in random.integers([len(stems), len(ENDINGS)], size=(12_000, 2)):
        form = stems[at] + ENDINGS[ending]
        if form not in held_out:
            lines.append(f"x{ending} {form} {at % 30} {100 + at}\n")
    path = tmp_path_factory.mktemp("corpus") / "text.txt"
    path.write_text("".join(lines), encoding="utf-8")
    return path, held_out


@pytest.fixture(scope="module")
def gensim():
    return pytest.importorskip("gensim.models.fasttext")


@pytest.fixture(scope="module")
def fasttext():
    return pytest.importorskip("fasttext")


@pytest.fixture(scope="module")
def model(gensim, corpus):
    """The path of a model that gensim trained."""
    path = corpus[0].with_name("model.bin")
    sentences = [line.split() for line in corpus[0].read_text(encoding="utf-8").splitlines()]
    trained = gensim.FastText(sentences, vector_size=24, bucket=20_000, sg=1, sample=0, workers=1)
    gensim.save_facebook_model(trained, str(path))
    return path


def trained(train, text, **arguments):
    """With fewer than ten threads, fastText leaves some of its matrix uninitialised."""
    arguments = {"dim": 20, "bucket": 5000, "epoch": 1, "thread": 10, "verbose": 0, **arguments}
    return train(str(text), **arguments)


def saved(model):
    model.save_model("trained.bin")
    return "trained.bin"


def fitted(vectors, settings=Settings()):  # noqa: B008 - frozen
    constraints, _ = fitter.constrain(vectors, parse_rules(RULES))
    return fitter.fit(vectors, constraints, settings)


def assert_agrees(vectors, vector_of):
    np.testing.assert_allclose(list(map(vector_of, vectors.words)), vectors.matrix, atol=1e-5)
    np.testing.assert_allclose(list(map(vector_of, UNSEEN)), vectors.from_ngrams(UNSEEN), atol=1e-5)


def test_a_round_trip_through_gensim(gensim, model):
    vectors, theirs = load_vectors(model), gensim.load_facebook_vectors(model)
    assert vectors.words == theirs.index_to_key
    assert_agrees(vectors, theirs.get_vector)

    result = fitted(vectors).vectors
    save_vectors(result, "out.bin", to="fasttext")
    written = gensim.load_facebook_model("out.bin")
    assert written.wv.index_to_key == vectors.words
    assert written.wv.get_vecattr("x0", "count") == theirs.get_vecattr("x0", "count")
    assert_agrees(result, written.wv.get_vector)
    assert_agrees(vectors, theirs.get_vector)  # The fit left its input alone.
    assert written.train([vectors.words], total_examples=1, epochs=1)[0] > 0


@pytest.mark.parametrize(
    "arguments", [{}, {"minn": 1, "maxn": 3, "loss": "hs", "model": "cbow"}, {"maxn": 0}], ids=str
)
def test_a_round_trip_through_fasttext(fasttext, corpus, arguments):
    theirs = trained(fasttext.train_unsupervised, corpus[0], **arguments)
    vectors = load_vectors(saved(theirs))
    assert vectors.words == theirs.words
    assert "</s>" in vectors
    assert_agrees(vectors, theirs.get_word_vector)

    result = fitted(vectors).vectors
    save_vectors(result, "out.bin", to="fasttext")
    written = fasttext.load_model("out.bin")
    assert written.words == vectors.words
    assert_agrees(result, written.get_word_vector)


@pytest.fixture
def labelled(write):
    return write("labelled.txt", "".join(f"__label__{at % 2} a{at} und\n" for at in range(300)))


@pytest.mark.parametrize("arguments", [{"wordNgrams": 2}, {"minn": 2, "maxn": 4}], ids=str)
def test_a_classifier_gives_its_word_vectors(fasttext, gensim, labelled, arguments):
    theirs = trained(fasttext.train_supervised, labelled, **arguments)
    vectors = load_vectors(saved(theirs))
    assert vectors.words == theirs.words
    assert "supervised" in vectors.notes[0]
    assert_agrees(vectors, theirs.get_word_vector)
    save_vectors(vectors, "out.bin", to="fasttext")
    assert_agrees(vectors, fasttext.load_model("out.bin").get_word_vector)
    assert gensim.load_facebook_vectors("out.bin").index_to_key == vectors.words


@pytest.mark.parametrize("cutoff", [0, 400])
def test_a_quantised_model_is_refused_by_name(fasttext, labelled, cutoff):
    model = trained(fasttext.train_supervised, labelled, dim=10, wordNgrams=2, bucket=300)
    model.quantize(cutoff=cutoff)
    with pytest.raises(MorphError, match="is a quantised fastText model"):
        load_vectors(saved(model))


def test_unseen_words_move_as_the_maps_would_move_them(model, corpus):
    vectors, forms = load_vectors(model), list(corpus[1])
    result = fitted(vectors)
    wanted, moved = result.maps.apply(vectors.from_ngrams(forms)), result.vectors.from_ngrams(forms)
    assert (unit(wanted) * unit(moved)).sum(axis=1).mean() > 0.98
    assert np.linalg.norm(moved) == pytest.approx(np.linalg.norm(wanted), rel=0.25)


def test_a_second_fit_moves_the_ngrams_on(model):
    once = fitted(load_vectors(model)).vectors
    save_vectors(once, "once.bin", to="fasttext")
    twice, from_file = fitted(once).vectors, fitted(load_vectors("once.bin")).vectors
    np.testing.assert_allclose(twice.from_ngrams(UNSEEN), from_file.from_ngrams(UNSEEN), atol=1e-3)


def test_without_maps_unseen_words_stay_or_are_only_scaled(model, corpus):
    vectors, forms = load_vectors(model), list(corpus[1])
    before = vectors.from_ngrams(forms)
    plain = fitted(vectors, Settings(generalise=False)).vectors.from_ngrams(forms)
    assert np.array_equal(plain, before)
    scaled = fitted(vectors, Settings(generalise=False, normalize=True)).vectors.from_ngrams(forms)
    np.testing.assert_allclose(unit(scaled), unit(before), atol=1e-6)
    assert np.linalg.norm(scaled, axis=1).mean() == pytest.approx(1, abs=0.25)


def test_a_held_out_form_finds_its_lemma_more_often(cli, write, gensim, model, corpus):
    def found(path):
        theirs = gensim.load_facebook_vectors(path)
        return sum(lemma in dict(theirs.most_similar(form)) for form, lemma in corpus[1].items())

    write("verbs.morph", RULES)
    cli(f"fitter run --vectors {model} --rules verbs.morph --to fasttext")
    assert found("model.fitted.bin") > found(model)


def test_the_thread_count_changes_no_byte(cli, write, model):
    write("verbs.morph", RULES)
    write("fitter.toml", f"vectors = '{model}'\nrules = 'verbs.morph'\nto = 'fasttext'")
    cli("fitter run --threads 1 -o one.bin")
    cli("fitter run --threads 3 -o three.bin.gz")
    assert gzip.decompress(Path("three.bin.gz").read_bytes()) == Path("one.bin").read_bytes()
    assert load_vectors("one.bin").ngrams is not None


def test_a_run_scores_what_it_writes(cli, write, model, corpus):
    write("verbs.morph", RULES)
    stems = list(corpus[1].values())
    pairs = [*corpus[1].items(), *pairwise(stems)]
    write("r.txt", "".join(f"{a} {b} {at % 7}\n" for at, (a, b) in enumerate(pairs)))
    for flags, covered in (("", len(stems) - 1), ("--to fasttext", len(pairs))):
        line = f"fitter run --vectors {model} --rules verbs.morph --eval r.txt --json {flags}"
        (score,) = json.loads(cli(line).stdout)["after"]["scores"]
        written = fitter.evaluate(load_vectors("model.fitted.bin"), "r.txt")
        assert score["covered"] == written.covered == covered
        assert score["rho"] == pytest.approx(written.rho, abs=1e-3)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_packed_model_reads_the_same(write, pack):
    plain, packed = load_vectors(write("m", TINY)), load_vectors(write("packed", pack(TINY)))
    assert (packed.words, packed.matrix.tobytes()) == (plain.words, plain.matrix.tobytes())


def test_a_model_is_preferred_to_its_own_vec_file_in_a_zip():
    with zipfile.ZipFile("wiki.de.zip", "w") as archive:
        archive.writestr("wiki.de.vec", "1 2\notter 1.0 2.0\n")
        archive.writestr("wiki.de.bin", TINY)
    assert load_vectors("wiki.de.zip").ngrams is not None
    assert load_vectors("wiki.de.zip/wiki.de.vec").words == ["otter"]


@pytest.mark.parametrize("size", [4, 7, 100])
def test_the_size_of_a_read_changes_nothing(write, monkeypatch, size):
    whole = load_vectors(write("m.bin", TINY))
    monkeypatch.setattr(fasttext_reading, "_CHUNK_BYTES", size)
    monkeypatch.setattr(reading, "HEAD_BYTES", size)
    pieces = load_vectors("m.bin")
    assert (pieces.words, pieces.matrix.tobytes()) == (whole.words, whole.matrix.tobytes())


def test_a_classifier_of_the_older_version_has_no_ngrams(write):
    classifier = bytearray(with_field(36, "<i", 3))
    assert load_vectors(write("m.bin", bytes(classifier))).ngrams is not None
    struct.pack_into("<i", classifier, 4, 11)
    vectors = load_vectors(write("m.bin", bytes(classifier)))
    assert vectors.ngrams is None
    assert vectors.matrix.tobytes() == TINY[-241:-193]


def test_a_limit_keeps_the_ngrams(cli, write):
    whole = load_vectors(write("m.bin", TINY))
    cli("fitter convert m.bin small.bin --to fasttext --limit 2")
    small = load_vectors("small.bin")
    assert small.words == whole.words[:2]
    np.testing.assert_allclose(small.matrix, whole.matrix[:2], atol=1e-6)
    assert np.array_equal(small.from_ngrams(UNSEEN), whole.from_ngrams(UNSEEN))


def test_a_model_that_is_cut_anywhere_is_refused(write):
    for size in range(4, len(TINY)):
        with pytest.raises(MorphError, match=r"m\.bin: this fastText model ends inside its"):
            load_vectors(write("m.bin", TINY[:size]))
    with pytest.raises(MorphError, match="truncated"):
        load_vectors(write("m.bin.gz", gzip.compress(TINY)[:-6]))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (TINY[8:], "in its earliest format"),
        (with_field(4, "<i", 13), "format version 13"),
        (with_field(8, "<i", 2**31 - 1), "2,147,483,647 dimensions"),
        (with_field(40, "<i", -1), "-1 buckets"),
        (with_field(40, "<i", 2**31 - 1), "its matrix has 11 rows"),
        (with_field(48, "<i", 2**31 - 1), "n-grams of 3 to 2147483647"),
        (with_field(64, "<2i", 2**31 - 1, 2**31 - 1), "2,147,483,647 words"),
        (with_field(64, "<2i", 2**26, 2**26), "ends inside its list of words"),
        (with_field(84, "<q", 2**62), "quantised"),
        (with_field(len(TINY) - 258, "?", True), "quantised"),
        (TINY[:92] + b"x" * 2**17, "entry 1 of its list of words"),
        (with_field(len(TINY) - 69, "<f", np.nan), "n-gram rows of this fastText model hold NaN"),
        (with_field(len(TINY) - 193, "<32f", *[3e38] * 32), "too large to add up"),
        (with_field(len(TINY) - 64, "<q", 2**62), "ends inside its output matrix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_false_header_is_refused(write, content, said):
    with pytest.raises(MorphError, match=said):
        load_vectors(write("m.bin", content))


def test_a_header_that_claims_terabytes_is_found_to_be_cut_short(write):
    buckets, dimensions = 2**31 - 1, 2**16
    header = bytearray(with_field(64, "<2i", 1, 1)[:107])
    struct.pack_into("<i", header, 8, dimensions)
    struct.pack_into("<i", header, 40, buckets)
    matrix = struct.pack("<?2q", False, 1 + buckets, dimensions) + bytes(8 * dimensions)
    with pytest.raises(MorphError, match="ends inside its n-gram rows"):
        load_vectors(write("m.bin", bytes(header) + matrix))


@given(st.integers(4, len(TINY) - 1), st.integers(0, 255))
def test_a_changed_byte_gives_vectors_or_a_message(write, at, value):
    try:
        vectors = load_vectors(write("m.bin", with_field(at, "B", value)))
    except MorphError as error:
        assert str(error).startswith("m.bin: ")
    else:
        assert np.isfinite(vectors.matrix).all()


def test_a_table_of_words_becomes_a_model_without_ngrams(cli, gensim, random_space):
    vectors = random_space(["ice cream", "ручей"])
    save_vectors(vectors, "in.vec")
    assert "no fastText n-grams" in cli("fitter convert in.vec out.bin --to fasttext").stderr
    for back in (
        load_vectors("out.bin"),
        Vectors.from_gensim(gensim.load_facebook_vectors("out.bin")),
    ):
        assert (back.words, back.matrix.tobytes()) == (vectors.words, vectors.matrix.tobytes())


def test_a_key_with_a_zero_byte_is_refused_or_left_out(cli, random_space):
    save_vectors(random_space(["a\0b", "cut\udcd1"], others=1), "in.bin")
    assert "zero byte" in cli("fitter convert in.bin out.bin --to fasttext", 1).stderr
    cli("fitter convert in.bin out.bin --to fasttext --skip-unwritable")
    assert load_vectors("out.bin").words == ["cut\udcd1", "other0"]


def test_only_our_own_models_are_replaced(cli, write):
    write("m.bin", TINY)
    write("trained.bin", TINY)
    refused = cli("fitter convert m.bin trained.bin --to fasttext", 1)
    assert "is not a fastText model as fitter writes them" in refused.stderr
    assert "--to fasttext keeps" in cli("fitter convert m.bin out.bin").stderr
    cli("fitter convert m.bin out.bin --to fasttext")
    cli("fitter convert m.bin out.bin --to fasttext")
    cli("fitter convert m.bin out.bin", 1)
    assert "end its name in .bin" in cli("fitter convert m.bin out.vec --to fasttext", 1).stderr

    earlier = Path("out.bin").read_bytes()
    write("m.bin", TINY[:-1])
    assert "cut short" in cli("fitter convert m.bin out.bin --to fasttext", 1).stderr
    assert Path("out.bin").read_bytes() == earlier


def test_eval_and_neighbours_use_the_ngrams_of_both_spaces(cli, write):
    vectors = load_vectors(write("m.bin", TINY))
    write("r.txt", "otter heron 1\notters heron 2\nherons otter 3\n")
    (result,) = json.loads(cli("fitter eval m.bin r.txt --against m.bin --json").stdout)["results"]
    assert result["covered"] == 3
    found = json.loads(cli("fitter neighbours m.bin otters --json").stdout)["neighbours"]["otters"]
    cosines = unit(vectors.matrix) @ unit(vectors.from_ngrams(["otters"]))[0]
    assert [near["cosine"] for near in found] == pytest.approx(sorted(cosines, reverse=True))
