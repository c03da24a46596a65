import json
from pathlib import Path

import numpy as np
import pytest

import fitter
from fitter.vectors import unit


@pytest.fixture(autouse=True)
def _files(_empty_folder, random_space, write):
    fitter.save_vectors(random_space("walk talk talks happy"), "in.vec")
    write("words.txt", "walks\nwalk\nunhappy\n😀\n")


def test_words_with_no_evidence_are_reported(cli):
    result = cli("fitter extend in.vec --words words.txt --rules en.morph")
    assert "Added 2 words from words.txt; 1 had a vector" in result.stdout
    assert "Left out 1 word with no usable evidence: 😀" in result.stderr
    old, new = (Path(name).read_text().splitlines() for name in ("in.vec", "in.extended.vec"))
    assert new[1:-2] == old[1:]


def test_a_saved_model_gives_the_same_vectors(cli):
    cli("fitter extend in.vec --words words.txt -o trained.bin --rules en.morph")
    assert "Saved" in cli("fitter extend in.vec --save-model m --max-size 1").stdout
    result = cli(
        "fitter extend in.vec --words words.txt -o m.bin --rules en.morph --model m --json"
    )
    assert json.loads(result.stdout)["left_out"] == ["😀"]
    saved, trained = fitter.load_vectors("m.bin"), fitter.load_vectors("trained.bin")
    assert saved.words == trained.words
    np.testing.assert_allclose(unit(saved.matrix), unit(trained.matrix), atol=1e-3)


@pytest.mark.parametrize("option", ["--model m", "--edit-distance"])
def test_eval_and_neighbours_guess_unknown_words(cli, write, option):
    cli("fitter extend in.vec --save-model m")
    write("ratings.txt", "walk talk 3\nwalks walk 9\nhappy talks 1\n😀 walk 2\n")
    assert "2 of 4" in cli("fitter eval in.vec ratings.txt").stdout
    assert "3 of 4" in cli(f"fitter eval in.vec ratings.txt {option}").stdout
    found = json.loads(cli(f"fitter neighbours in.vec happyish {option} --json").stdout)
    assert found["neighbours"]["happyish"][0]["word"] == "happy"


@pytest.mark.parametrize(
    "line", ["extend {} --words words.txt", "neighbours {} walks", "eval {} ratings.txt"]
)
def test_a_model_of_other_vectors_is_refused(cli, write, random_space, line):
    write("ratings.txt", "walk talk 3\nwalks walk 9\nhappy talks 1\n")
    cli("fitter extend in.vec --save-model m")
    fitter.save_vectors(random_space("walk talk talks happy", seed=1), "other.vec")
    assert "other vectors" in cli(f"fitter {line} --model m".format("other.vec"), 1).stderr
    cli(f"fitter {line} --model m".format("in.vec"))


def test_keys_that_the_format_cannot_hold(cli, write):
    write("words.txt", "walk on\t3\nwalks\t2\n")
    line = "fitter extend in.vec --words words.txt -o out.bin"
    assert "--skip-unwritable" in cli(line, 1).stderr
    assert "Added 1 word from words.txt; 0 had" in cli(f"{line} --skip-unwritable").stdout


def test_the_pattern_outlives_skipped_keys_and_is_saved_with_the_model(cli, write, random_space):
    fitter.save_vectors(random_space(["en_walk", "en_walk on"]), "tagged.tsv")
    write("words.txt", "walks\n")
    line = "fitter extend tagged.tsv --words words.txt --skip-unwritable"
    cli(f"{line} -o trained.bin --key-pattern en_{{word}} --save-model m")
    cli(f"{line} -o loaded.bin --model m")
    assert fitter.load_subwords("m").splitter.key_pattern == "en_{word}"
    assert fitter.load_vectors("trained.bin").words[-1] == "en_walks"
    assert Path("loaded.bin").read_bytes() == Path("trained.bin").read_bytes()


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("extend in.vec", 2, "--words"),
        ("extend in.vec --words words.txt --model m --preset paper", 2, "is for training"),
        ("extend in.vec --words words.txt -o in.vec", 1, "also an input"),
        ("extend in.vec --words words.txt -o words.txt", 1, "also an input"),
        ("extend in.vec --save-model in.vec", 1, "also an input"),
        ("extend in.vec --words words.txt -o a.vec --save-model a.vec", 1, "both"),
        ("extend in.vec --words words.txt --model in.vec", 1, "not a subword model"),
        ("extend in.vec --words none.txt", 1, "none.txt"),
        ("neighbours in.vec walks --model none", 1, "cannot be read"),
        ("neighbours in.vec walks --model m --edit-distance", 2, "Choose one"),
        ("neighbours in.vec walks --model m --against in.vec", 2, "one space"),
    ],
)
def test_bad_input(cli, line, code, message):
    assert message in cli(f"fitter {line}", code).stderr
