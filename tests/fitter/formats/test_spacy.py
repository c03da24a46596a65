import json
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitter import load_vectors, save_vectors
from morphdsl import MorphError, load_word_list


@pytest.fixture(scope="module")
def spacy():
    return pytest.importorskip("spacy")


@pytest.fixture
def floret(spacy):
    """Saves a pipeline of random floret vectors in the folder `floret`, and returns it."""

    def make(language="hr", **settings):
        settings = {"minn": 4, "maxn": 5, "hash_count": 2, "hash_seed": 2166136261, **settings}
        rows = np.random.default_rng(0).normal(size=(997, 8)).astype(np.float32)
        nlp = spacy.blank(language)
        nlp.vocab.vectors = spacy.vectors.Vectors(
            strings=nlp.vocab.strings, data=rows, mode="floret", **settings
        )
        nlp.to_disk("floret")
        return nlp

    return make


@pytest.fixture
def table(random_space):
    vectors = random_space(["Haus", "agent", "ice cream", "ручей"], others=3)
    save_vectors(vectors, "in.vec")
    return vectors


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_keys_that_share_a_row_get_their_own(spacy):
    nlp = spacy.blank("en")
    nlp.vocab.set_vector("agent", np.ones(3, np.float32))  # a built-in symbol
    nlp.vocab.set_vector("Haus", np.arange(3, dtype=np.float32))
    nlp.vocab.vectors.add(nlp.vocab.strings.add("Häuser"), row=1)
    nlp.to_disk("pipeline")
    vectors = load_vectors("pipeline")
    assert dict(zip(vectors.words, vectors.matrix.tolist(), strict=True)) == {
        "agent": [1, 1, 1], "Haus": [0, 1, 2], "Häuser": [0, 1, 2],
    }  # fmt: skip


def test_a_pipeline_without_vectors_is_refused(spacy):
    spacy.blank("en").to_disk("small")
    with pytest.raises(MorphError, match="has no word vectors"):
        load_vectors("small")


def test_a_missing_extra_gives_its_install_command(cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    write("pipeline/vocab/key2row", "")
    for line in ("fitter words pipeline", "fitter convert unread.vec out --to spacy"):
        assert "pip install '.[spacy]'" in cli(line, 1).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "settings",
    [{}, {"minn": 1, "maxn": 20, "hash_count": 4, "bow": "«", "eow": "»"}, {"attr": "LOWER"}],
    ids=str,
)
def test_floret_vectors_equal_spacys_own(floret, write, settings):
    nlp = floret(**settings)
    vectors = load_vectors("floret", vocab=write("words.txt", "kuća\nZagreb\nu\nagent\n"))
    assert vectors.words == ["kuća", "Zagreb", "u", "agent"]
    theirs = list(map(nlp.vocab.get_vector, vectors.words))
    np.testing.assert_allclose(vectors.matrix, theirs, atol=1e-6)

    @given(st.text(min_size=1, max_size=40))
    def agree_on(word):
        (ours,) = vectors.from_ngrams([word])
        np.testing.assert_allclose(ours, nlp.vocab.get_vector(word), atol=1e-5)

    agree_on()


def test_floret_takes_wordfreqs_list_by_default(floret, monkeypatch):
    floret("de")
    monkeypatch.setitem(sys.modules, "spacy", None)  # These vectors are read without it.
    vectors = load_vectors("floret", limit=500)
    assert vectors.words == load_word_list("de").words[:500]
    assert vectors.keys.list_spelling is not None


def test_floret_without_a_word_list_asks_for_one(cli, floret, write):
    floret("xx")
    assert "--vocab FILE" in cli("fitter words floret", 1).stderr
    write("empty.txt", "")
    assert "holds no words" in cli("fitter words floret --vocab empty.txt", 1).stderr


def test_a_forced_write_leaves_nothing_of_floret(cli, spacy, floret, table):
    floret()
    cli("fitter convert in.vec floret --to spacy --force")
    assert np.array_equal(spacy.load("floret").vocab.get_vector("Haus"), table["Haus"])


def test_commands_take_a_floret_pipeline(cli, floret, write):
    floret()
    write("words.txt", "kuća\nkuće\ngrad\n")
    write("pairs.txt", "kuća kuće\n")
    write("new.txt", "kućama\n")
    write("r.txt", "kuća kuće 3\ngrad selo 2\nselo kuća 1\n")
    assert cli("fitter words floret --vocab words.txt").stdout.split() == ["kuća", "kuće", "grad"]
    assert "3 of 3" in cli("fitter eval floret r.txt --vocab words.txt").stdout
    assert "grad" in cli("fitter neighbours floret selo --vocab words.txt").stdout
    assert "Read 3 words" in cli("fitter extend floret --vocab words.txt --words new.txt").stdout
    write("fitter.toml", "vectors = 'floret'\nvocab = 'words.txt'\nattract = 'pairs.txt'")
    assert "kuće" in cli("fitter explain kuća").stdout
    assert "no vectors for unseen words" in cli("fitter run --to spacy").stderr
    written = load_vectors("floret.fitted")
    assert (written.words, written.language) == (["kuća", "kuće", "grad"], "hr")
    assert "--vocab was not used" in cli("fitter words floret.fitted --vocab new.txt").stderr


@pytest.mark.parametrize(
    "change", [{"maxn": 10**9}, {"hash_count": 5}, {"bow": 3}, {"attr": 67}, {"new": 1}], ids=str
)
def test_unknown_floret_settings_are_refused(floret, change):
    floret()
    path = Path("floret/vocab/vectors.cfg")
    path.write_text(json.dumps({**json.loads(path.read_text()), **change}))
    with pytest.raises(MorphError, match=f"floret: cannot be read.*{next(iter(change))}"):
        load_vectors("floret")


def test_a_cut_or_false_matrix_is_refused(floret):
    floret()
    path = Path("floret/vocab/vectors")
    whole = path.read_bytes()
    huge = whole.replace(b"(997, 8), }" + b" " * 10, b"(9970000000000, 8), }")
    for content in (whole[:-1], whole[:50], b"", huge):
        path.write_bytes(content)
        with pytest.raises(MorphError, match="is it whole"):
            load_vectors("floret")


def test_a_round_trip_through_spacy(cli, spacy, table):
    said = cli("fitter convert in.vec out --to spacy --language de").stderr
    assert "no trained components" in said
    nlp, back = spacy.load("out"), load_vectors("out")
    assert (nlp.lang, nlp.pipe_names, nlp.meta["vectors"]["keys"]) == ("de", [], len(table))
    assert np.array_equal(list(map(nlp.vocab.get_vector, table.words)), table.matrix)
    assert np.array_equal(nlp("Das Haus.")[1].vector, table["Haus"])
    assert (back.words, back.matrix.tobytes()) == (table.words, table.matrix.tobytes())


def test_spacy_trains_on_the_written_vectors(spacy, table):
    save_vectors(table, "out", to="spacy", language="de")
    nlp = spacy.blank("de", config={"initialize": {"vectors": "out"}})
    encoder = {"@architectures": "spacy.HashEmbedCNN.v2", "pretrained_vectors": True}
    encoder |= {"width": 8, "depth": 1, "embed_size": 50, "window_size": 1}
    encoder |= {"maxout_pieces": 2, "subword_features": False}
    nlp.add_pipe("tagger", config={"model": {"tok2vec": encoder}})
    example = spacy.training.Example.from_dict(nlp.make_doc("Haus agent"), {"tags": ["N", "V"]})
    nlp.initialize(lambda: [example])
    assert nlp.update([example])["tagger"] > 0
    assert np.array_equal(nlp.vocab.get_vector("Haus"), table["Haus"])


def test_a_run_takes_the_language_of_its_rules(cli, spacy):
    for _ in range(2):  # The second run replaces the first.
        cli("fitter run --rules en.morph --to spacy")
    cli("fitter run --rules en.morph -o table.bin")
    assert spacy.load("sample-en.fitted").lang == "en"
    assert np.array_equal(load_vectors("sample-en.fitted").matrix, load_vectors("table.bin").matrix)


@pytest.mark.parametrize("flags", ["", "--language cy"])
def test_an_unknown_language_gets_the_general_tokenizer(cli, spacy, table, flags):
    assert "for any language" in cli(f"fitter convert in.vec out --to spacy {flags}").stderr
    assert spacy.load("out").lang == "xx"


def test_spacy_reads_text_vectors_with_spaces_in_their_keys(spacy, table, monkeypatch):
    # Its progress bar would leave a thread behind, and then a later test of Ctrl-C ends pytest.
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)
    _, keys, _ = spacy.training.initialize.read_vectors(Path("in.vec"), 0)
    assert keys == table.words


def test_keys_that_spacy_cannot_hold_are_refused(spacy, random_space):
    with pytest.raises(MorphError, match="cannot hold 2 of the keys"):
        save_vectors(random_space(["cut\udcd1", ""]), "out", to="spacy")


def test_a_folder_that_is_not_ours_is_left_alone(cli, spacy, table, write):
    write("notes/todo.txt", "mine")
    spacy.blank("en").to_disk("theirs")
    save_vectors(table, "trained", to="spacy")
    nlp = spacy.load("trained")
    nlp.add_pipe("sentencizer")
    nlp.to_disk("trained")
    save_vectors(table, "ours", to="spacy")
    before = contents(".")
    for name in ("notes", "theirs", "trained"):
        assert "is not a pipeline as" in cli(f"fitter convert in.vec {name} --to spacy", 1).stderr
    assert "is also an input" in cli("fitter convert ours ours --to spacy", 1).stderr
    assert "is a file" in cli("fitter convert ours in.vec --to spacy --force", 1).stderr
    assert "writes a folder" in cli("fitter convert ours new.vec --to spacy", 1).stderr
    assert contents(".") == before

    cli("fitter convert in.vec notes --to spacy --force")
    assert load_vectors("notes").words == table.words
    assert Path("notes/todo.txt").read_text() == "mine"


@pytest.mark.parametrize("folder", ["earlier", "new"])
def test_an_interrupted_write_changes_nothing(spacy, table, random_space, folder):
    def interrupt(stage, done):
        if done:
            raise KeyboardInterrupt

    save_vectors(table, "earlier", to="spacy")
    before = contents(".")
    with pytest.raises(KeyboardInterrupt):
        save_vectors(random_space("other words"), folder, to="spacy", progress=interrupt)
    assert contents(".") == before


def test_an_unknown_library_is_refused(cli, table, write):
    write("fitter.toml", "to = 'gensim'")
    assert "line 1: to is 'gensim'" in cli("fitter run", 1).stderr
    with pytest.raises(MorphError, match="must be 'fasttext' or 'spacy'"):
        save_vectors(table, "out", to="gensim")
