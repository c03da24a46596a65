"""Lists as people save them. Each gives what the clean list of its kind gives, or is refused."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from fitter import constrain, load_vectors
from morphdsl import Keys
from morphdsl.files import read_words

CASES = Path(__file__).parent / "cases"
VECTORS = CASES / "toy.vec"
REFUSED = {
    "ratings_blank_score.csv": "line 7 has no score",
    "ratings_class_suffix.txt": "the words carry a word class",
    "pairs_blank_cell.csv": "line 3 has one word",
    "pairs_windows_1252.txt": "line 3 is not UTF-8",
    "lexicon_tab_then_spaces.txt": "a cell holds several words",
}
RUN = ["fitter", "run", "--vectors", VECTORS, "-o", "out.vec", "--force"]
SAVE = ["--save-constraints", "saved"]
COMMANDS = {
    "ratings": ["fitter", "eval", "--json", VECTORS],
    "words": ["morphdsl", "compile", "r.morph", "-o", "saved", "--vocab"],
    "counts": [*RUN, "--method", "morph-fix", "--attract", "carry.txt", "--counts"],
    "pairs": [*RUN, *SAVE, "--attract"],
    "gold": [*RUN, *SAVE, "--attract"],
    "lexicon": [*RUN, *SAVE, "--lexicon"],
}
EXPECTED = {
    "ratings": (1, 5, 5),
    "words": {"cat cats", "dog dogs", "walk walks", "walk walked"},
    "counts": ["carry"],
    "pairs": {"cat cats", "walk walks"},
    "gold": {"dog dogs", "kotisivu kotisivun"},
    "lexicon": {"cat cats", "walk walks", "walk walked"},
}


@pytest.fixture(autouse=True)
def _other_inputs(_empty_folder, write):
    write("r.morph", "language en\nattract endings: ~ -> ~{s, ed}\n")
    write("carry.txt", "carry carries\n")


def kind_of(name):
    return name.partition("_")[0]


def result_of(kind, done):
    if kind == "ratings":
        [result] = json.loads(done.stdout)["results"]
        return pytest.approx(result["rho"]), result["covered"], result["pairs"]
    if kind == "counts":
        before, after = load_vectors(VECTORS), load_vectors("out.vec")
        rows = {word: before.words.index(word) for word in ("carry", "carries")}
        return [word for word, row in rows.items() if is_along(before, after, row)]
    lines = Path("saved/attract.tsv").read_text().splitlines()
    return {" ".join(sorted(line.split("\t")[:2])) for line in lines}


def is_along(before, after, row):
    one, other = before.matrix[row], after.matrix[row]
    return np.allclose(one / np.linalg.norm(one), other / np.linalg.norm(other), atol=1e-5)


@pytest.mark.parametrize("name", sorted({path.name for path in CASES.glob("*_*")} - set(REFUSED)))
def test_a_list_gives_the_clean_result_and_says_what_was_read(cli, name):
    kind = kind_of(name)
    done = cli([*COMMANDS[kind], CASES / name])
    assert result_of(kind, done) == EXPECTED[kind]
    assert done.stderr.count(f"{name}: read ") == 1


@pytest.mark.parametrize("name", REFUSED)
def test_a_list_is_refused_with_its_cause(cli, name):
    assert REFUSED[name] in cli([*COMMANDS[kind_of(name)], CASES / name], 1).stderr


def test_columns_choose_the_score(cli, write):
    write("r.txt", "warm hot 1 9\nwarm mild 2 7\nwarm cool 5 4\nwarm cold 3 2\n")
    assert "-0.800" in cli(["fitter", "eval", VECTORS, "r.txt", "--columns", "1,2,3"]).stdout
    assert " 1.000" in cli(["fitter", "eval", VECTORS, "r.txt", "--columns", "1,2,4"]).stdout


@pytest.mark.parametrize("kind", COMMANDS)
def test_the_first_words_are_shown_when_none_are_known(cli, write, kind):
    contents = {"ratings": "Hund Katze 1", "words": "Hund\nKatze", "counts": "Hund 2\nKatze 1"}
    path = write("german.txt", contents.get(kind, "Hund Katze"))
    assert "Hund, Katze" in cli([*COMMANDS[kind], path], 1).stderr


def test_an_unknown_set_among_known_ones_shows_its_first_words(cli, write):
    write("german.txt", "Hund Katze 1")
    done = cli([*COMMANDS["ratings"], CASES / "ratings_clean.txt", "german.txt"])
    assert "german.txt, which starts with Hund, Katze" in done.stderr


def test_counts_are_found_in_either_normal_form():
    zipf = Keys(["caf\u00e9", "the\u0301"]).zipf(None, {"cafe\u0301": 9, "th\u00e9": 1})
    assert zipf == pytest.approx(np.log10([9e8, 1e8]))


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_a_pipe_serves_every_rule_file(cli, write):
    write("other.morph", "language en\nattract plural: ~ -> ~s\n")
    reading, writing = os.pipe()
    os.write(writing, b"walk\nwalks\n")
    os.close(writing)
    done = cli(f"morphdsl check r.morph other.morph --vocab /dev/fd/{reading}")
    os.close(reading)
    assert "matches nothing" not in done.stderr
    assert done.stderr.count(": read 2 words") == 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("first", "keys"),
    [("\t0\t1", []), ("word\t0\t1", []), ("up\t0\t1", ["up"]), ("word\t0.0\t1.0", ["word"])],
)
def test_a_pandas_heading_is_not_a_vector(write, line_end, first, keys):
    path = write("v.tsv", line_end.join([first, "walk\t0.5\t0.25", "cat\t1.5\t-2.0", ""]))
    assert list(load_vectors(path).words) == read_words(path).words == [*keys, "walk", "cat"]


def test_a_gold_file_with_vowel_points_links_keys_without_them(write, random_space):
    gold = write("gold", "مُعَلِّم\tمُعَلِّمُونَ\tN;PL\n")
    constraints, _ = constrain(random_space("معلم معلمون"), attract=gold)
    assert [pair[:2] for pair in constraints.named(constraints.attract)] == [("معلم", "معلمون")]
