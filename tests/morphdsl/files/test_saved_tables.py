import csv
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fitter
from morphdsl import save_constraints
from morphdsl.constraints import load_constraints
from morphdsl.files import read_pairs
from morphdsl.files.saved_tables import from_cell, to_cell

FORMULAS = ["=1+1", "+a", "-ing", "@me", '=HYPERLINK("x")', "'=1", '"', '"a"', "'tis"]
OTHERS = ["007", "'90", "a\tb", "a\rb", "'a\\tb", "# a", "sep=;", " a", "w1", "камы\udcd1"]


@pytest.fixture
def save(random_space):
    def saved_pairs(keys):
        pairs = [(key, "w2") for key in keys]
        constraints, _ = fitter.constrain(random_space([*keys, "w2"]), attract=pairs)
        save_constraints(constraints, "c", None)
        return sorted(tuple(sorted(pair)) for pair in pairs)

    return saved_pairs


@pytest.mark.parametrize(
    ("key", "cell"),
    [("=1+1", "'=1+1"), ('"', '""""'), ("007", "'007"), ("1990", "1990"), ("'tis", "'tis")],
)
def test_cells(key, cell):
    assert to_cell(key) == cell


@given(st.text("'\"\\=-01atn# \t\r\n", min_size=1, max_size=6))
def test_any_key_is_one_cell_that_reads_back(key):
    cell = to_cell(key)
    assert not set(cell) & set("\t\r\n")
    assert from_cell(cell) == key


def test_a_spreadsheet_finds_rows_of_text(save):
    pairs = save(FORMULAS + OTHERS)
    with Path("c/attract.tsv").open(encoding="utf-8", errors="replace", newline="") as file:
        rows = list(csv.reader(file, "excel-tab"))
    assert [len(row) for row in rows] == [3] * len(pairs)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_a_table_and_its_folder_read_back(save):
    pairs = save(FORMULAS + OTHERS)
    assert read_pairs(Path("c/attract.tsv")) == pairs
    (listed,) = load_constraints(Path("c")).listed.values()
    assert sorted(tuple(sorted(pair)) for pair in listed) == pairs


def test_formulas_and_quotes_read_back_from_a_copy(save):
    pairs = save(FORMULAS)
    assert read_pairs(Path(shutil.copy("c/attract.tsv", "mine.tsv"))) == pairs


def test_a_summary_of_version_1_may_hold_a_cut_key(write):
    shutil.copytree(Path(__file__).parents[2] / "stored/1/constraints", "c")
    write("c/summary.json", Path("c/summary.json").read_bytes().replace(b"walk", b"walk\xd1"))
    assert load_constraints(Path("c")).rules.language == "en"


def test_tables_of_version_1_have_bare_keys(write):
    shutil.copytree(Path(__file__).parents[2] / "stored/1/constraints", "c")
    table = write("c/attract.tsv", '"a"\t\'=1\tverb\n')
    assert read_pairs(table) == [('"a"', "'=1")]
