import json
from pathlib import Path

import pytest

from fitter import load_vectors, neighbours

RULES = """language en
paradigm noun: ~ -> ~s
repel negated: ~ -> {in, un}~
repel transitively
never book books
"""


@pytest.fixture(autouse=True)
def _rules(write):
    write("r.morph", RULES)


def explain(cli, line):
    return json.loads(cli(f"fitter explain --json --rules r.morph {line}").stdout)


def test_it_shows_what_the_run_does_and_writes_nothing(cli):
    found = explain(cli, "Expensive -o out.bin --report r.html")
    assert [path.name for path in Path().iterdir()] == ["r.morph"]
    (opposite,) = found["opposites"]
    assert (opposite["word"], opposite["rule"], opposite["dropped"]) == (
        "inexpensive",
        "negated",
        None,
    )
    assert opposite["after"] < opposite["before"] - 0.3
    cli("fitter run --rules r.morph -o out.bin")
    nearest = neighbours(load_vectors("out.bin"), "expensive")["expensive"]
    assert [near["word"] for near in found["neighbours_after"]] == [near.word for near in nearest]


def test_a_dropped_link_has_its_reason(cli):
    (partner,) = explain(cli, "book")["partners"]
    assert (partner["word"], partner["rule"], partner["dropped"]) == ("books", "noun", "never")
    text = cli("fitter explain book --rules r.morph").stdout
    assert "only the maps" in text
    assert "dropped: never" in text


def test_an_unknown_word_gets_a_suggestion(cli):
    assert "Did you mean expensive" in cli("fitter explain expensiv", 1).stderr


def test_without_leaves_out_a_rule_and_a_saved_folder_remembers_it(cli):
    assert explain(cli, "expensive --without negated")["opposites"] == []
    cli("fitter run --rules r.morph --without negated --save-constraints c -o a.bin")
    cli("fitter run --constraints c -o b.bin")
    assert Path("c/repel.tsv").read_text() == ""
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()


def test_without_names_the_rule_that_was_meant(cli):
    assert "did you mean `negated`" in cli("fitter run --rules r.morph --without negate", 1).stderr


def test_the_summary_and_the_report_show_trouble(cli):
    text = cli("fitter run --rules r.morph --report r.html").stdout
    trouble = json.loads(cli("fitter run --rules r.morph --json").stdout)["trouble"]
    page = Path("r.html").read_text(encoding="utf-8")
    assert trouble["dropped"]["never"] == [["book", "books"]]
    for left, right in (trouble["doubtful"][0]["words"], ["book", "books"]):
        assert f"{left}–{right}" in text
        assert f"<bdi>{left}</bdi>–<bdi>{right}</bdi>" in page
    moved = trouble["moved"]
    assert f"moved most: {moved[0]['word']}" in text
    assert moved[0]["cosine"] < moved[-1]["cosine"] < 1
