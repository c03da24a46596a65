import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest
from scipy.stats import spearmanr

from fitter import Vectors, datasets, evaluate, neighbours, save_vectors
from fitter.evaluation import similarity
from fitter.evaluation.ratings import Ratings, load_ratings
from fitter.vectors import unit
from morphdsl import MorphError
from morphdsl.keys import Keys


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\t7.5\nc\td\t1\n",
        "Word 1\tWord 2\tAverage score\ra b 7.5\rc d 1",
        "\ufeffMy ratings\r\n\r\nword1;word2;mean\r\na;b;7,5\r\nc;d;1\r\n;;\r\n",
        'word1,word2,POS,score\n"a","b",N,7.5\nc,d,V,1\n',
        "word 1 word 2 score\na b 7,5\nc d 1,0\n",
    ],
)
def test_ratings_as_people_save_them(write, text):
    assert load_ratings(write("r", text)).pairs == [("a", "b", 7.5), ("c", "d", 1)]


@pytest.mark.parametrize(
    "text", ["a b 1\nc d x\n", "\na b NaN\nc d 1\n", "word1 word2 n\na b\nc d 1"]
)
def test_a_bad_rating_is_not_skipped(write, text):
    with pytest.raises(MorphError, match="line 2"):
        load_ratings(write("r", text))


def test_rho_coverage_interval_and_bands(random_space):
    good, noise = random_space([], others=200), random_space([], others=200, seed=1)
    cosines = (unit(good.matrix[:100]) * unit(good.matrix[100:])).sum(axis=1)
    scores = (cosines + np.random.default_rng(2).normal(size=100) / 10).round(1)
    pairs = [(good.words[n], good.words[n + 100], score) for n, score in enumerate(scores)]
    ratings = Ratings("r", [*pairs, ("other1", "unknown", 3)])
    result = evaluate(good, ratings, against=noise, frequencies=[1] * 60 + [5] * 141)
    assert result.rho == pytest.approx(spearmanr(cosines, scores)[0])
    assert (result.covered, result.pairs) == (100, 101)
    low, high = result.against.interval
    assert 0.4 < low < result.against.difference < high
    assert [band.covered for band in result.bands] == [30, 0, 70]
    assert evaluate(good, ratings, against=good).against.interval == (0, 0)


def test_the_interval_is_that_of_a_plain_bootstrap_with_ties(monkeypatch):
    monkeypatch.setattr(similarity, "RESAMPLES", 50)
    human, own, other = np.random.default_rng(1).integers(8, size=(3, 41)).astype(float)
    differences = [
        spearmanr(human[drawn], own[drawn])[0] - spearmanr(human[drawn], other[drawn])[0]
        for drawn in np.random.default_rng(0).integers(41, size=(50, 41))
    ]
    expected = np.percentile(differences, [2.5, 97.5])
    assert similarity.compare(human, own, other).interval == pytest.approx(expected)


def test_case_is_trusted_only_in_a_file_that_has_it():
    keys = Keys(["Haus", "haus", "Baum"])
    assert Ratings("r", [("haus", "baum", 1)]).rows_in(keys) == {"haus": 0, "baum": 2}
    assert Ratings("r", [("haus", "BAUM", 1)]).rows_in(keys) == {"haus": 1, "BAUM": 2}


def test_neighbours_are_by_cosine():
    vectors = Vectors.from_arrays(
        ["walk", "long", "near", "zero"], [[1, 0], [9, 9], [0.1, 0.01], [0, 0]]
    )
    assert [near.word for near in neighbours(vectors, "Walk")["Walk"]] == ["near", "long", "zero"]
    with pytest.raises(MorphError, match="Did you mean walk"):
        neighbours(vectors, "walkk")


def test_the_commands(cli, write, random_space, monkeypatch):
    save_vectors(random_space("walk walks run runs cat"), "v.vec")
    write("data/similarity/simlex-en.txt", "walk run 5\nwalk cat 1\nrun cat 2\n")
    write("r.morph", "language en\nattract s: ~ -> ~s")
    monkeypatch.setenv("MORPH_DATA", "data")
    done = cli("fitter eval v.vec simlex-en --morph r.morph --against v.vec --bands --json")
    assert [(r["dataset"], r["pairs"]) for r in json.loads(done.stdout)["results"]] == [
        ("simlex-en", 3), ("morph-simlex-en", 7),
    ]  # fmt: skip
    assert "favour" in done.stderr
    assert "3 of 3" in cli("fitter eval v.vec simlex-en").stdout
    assert "did you mean `simlex-en`" in cli("fitter eval v.vec simlx-en", 1).stderr
    assert len(cli("fitter neighbours v.vec walk -n 4 --against v.vec").stdout.splitlines()) == 5


def test_eval_and_neighbours_find_turkish_capitals(cli, write, random_space):
    save_vectors(random_space("ışık iyi gece"), "v.vec")
    write("r.txt", "IŞIK gece 1\nİyi gece 2\nIşık iyi 3\nişik gece 4\n")
    assert "3 of 4" in cli("fitter eval v.vec r.txt").stdout
    found = json.loads(cli("fitter neighbours v.vec IŞIK ışık --json").stdout)["neighbours"]
    assert found["IŞIK"] == found["ışık"]


def pairs_by_band(done):
    last_set = json.loads(done.stdout)["results"][-1]
    return [band["pairs"] for band in last_set["bands"]]


@pytest.mark.parametrize(
    ("language", "word", "other"),
    [("tr", "İyi", "bir"), ("fr", normalize("NFD", "été"), "le"), ("he", "שָׁלוֹם", "של")],
)
def test_bands_know_a_common_word_in_any_spelling(cli, write, random_space, language, word, other):
    save_vectors(random_space([word, other]), "v.vec")
    write("r.txt", f"{word} {other} 1\n")
    done = cli(f"fitter eval v.vec r.txt --bands --language {language} --json")
    assert pairs_by_band(done) == [0, 0, 1]


def test_bands_of_a_widened_set_go_by_the_words_in_tagged_keys(cli, write, random_space):
    save_vectors(random_space("en_walk en_walks en_run"), "v.vec")
    write("r.txt", "walk run 5\n")
    write("r.morph", "language en\nattract s: ~ -> ~s")
    done = cli("fitter eval v.vec r.txt --morph r.morph --bands --key-pattern en_{word} --json")
    assert pairs_by_band(done) == [0, 0, 2]


def test_a_download_is_checked_by_hash(write, monkeypatch):
    content = b"a b 1\n"
    write("served/r.txt", content)
    server = HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=Path("served").resolve())
    )
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(datasets, "_HOST", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setattr(
        datasets.Dataset, "cached", lambda self: Path("cache", self.local).resolve()
    )
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    good = datasets.Dataset("r", "r.txt", "r.txt", hashlib.sha256(content).hexdigest())
    write("served/bank", "1\n\n2\n2\n\n3\n\n4\n\n5\n\n")
    part = b"2\n2\n\n5\n\n"
    third = datasets.Dataset("t", "t", "bank", hashlib.sha256(part).hexdigest(), "2")
    try:
        with pytest.raises(MorphError, match="every third sentence, from number 1"):
            datasets.Dataset("t", "t", "bank", third.sha256, "1").download()
        assert third.download().read_bytes() == part
        with pytest.raises(MorphError, match="MORPH_DATA"):
            datasets.Dataset("r", "r.txt", "r.txt", "0" * 64).download()
        assert good.download().read_bytes() == content
    finally:
        server.shutdown()
        server.server_close()
    assert good.download().read_bytes() == content
    assert third.download().read_bytes() == part
