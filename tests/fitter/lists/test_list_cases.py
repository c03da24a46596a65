"""Lists as people save them. Each gives what the clean list of its kind gives, or is refused."""

import json
from pathlib import Path

import numpy as np
import pytest

from fitter import load_vectors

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
