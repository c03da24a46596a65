import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import Analysis, compile_rules, list_lemmas, parse_rules

NOUNS = """language ru
alike {ё: е}
paradigm feminine: ~а
    |     | singular | plural |
    | nom | ~а       | ~и     |
    | gen | ~и       | ~      |
"""


def lemmas_of(text, words, form):
    rows = list_lemmas(parse_rules("language de\n" + text), words.split())
    return [row.lemma for row in rows if row.form == form]


def test_each_form_has_its_lemma_and_the_labels_of_all_its_cells():
    assert list_lemmas(parse_rules(NOUNS), "книги дом книга книг".split()) == [
        ("книги", "книга", ("nom plural", "gen singular"), "feminine"),
        ("книга", "книга", ("nom singular",), "feminine"),
        ("книг", "книга", ("gen plural",), "feminine"),
    ]


def test_variants_share_one_lemma():
    rows = list_lemmas(parse_rules(NOUNS), "ёлка елки елка ёлки".split())
    assert [row[:2] for row in rows] == [(form, "ёлка") for form in "ёлка елки елка ёлки".split()]


def test_an_added_form_has_the_lemma_and_the_labels_of_its_host():
    text = NOUNS + "paradigm clitic: ~ -> ~{too: же}\n extends feminine\n"
    text += "attract question: ~ -> ~{asked: ли}\n extends clitic"
    rows = list_lemmas(parse_rules(text), "книга книг книгже книгжели".split())
    assert rows[1:] == [
        ("книг", "книга", ("gen plural",), "feminine"),
        ("книгже", "книга", ("gen plural too",), "clitic"),
        ("книгжели", "книга", ("gen plural too asked",), "question"),
    ]


def test_an_unknown_lemma_gets_the_case_and_the_tag_of_its_forms():
    rules = parse_rules("language tr\nlowercase {İ: i}\nparadigm verb: ~{ti, er}\n lemma ~mek")
    keys = ["İçti_V", "İçer_V", "içti_N", "içer_N"]
    rows = list_lemmas(rules, keys, key_pattern="{word}_{tag}")
    assert [row.lemma for row in rows] == ["İçmek_V", "İçmek_V", "içmek_N", "içmek_N"]


TWO_NOUNS = "paradigm masculine: ~ -> ~{e, en, s}\nattract feminine: ~e -> ~en\n"


@pytest.mark.parametrize(
    ("line", "lemmas"),
    [
        ("", ["kohl", "kohle"]),
        ("paradigm listed: kohlo, kohlen", ["kohlo", "kohl", "kohle"]),
        ("never kohlen kohl", ["kohle"]),
        ("never forms of kohl, kohle", ["kohle"]),
        ("repel opposite: ~en -> ~e", ["kohl"]),
    ],
)
def test_listed_lemmas_come_first_and_barred_ones_are_left_out(line, lemmas):
    assert lemmas_of(TWO_NOUNS + line, "kohl kohle kohlen kohls kohlo", "kohlen") == lemmas


def test_the_lemma_with_the_commoner_forms_comes_first():
    text = "attract short: ~ -> ~ed\nattract long: ~e -> ~ed"
    assert lemmas_of(text, "hope hoped hop", "hoped") == ["hope", "hop"]
    assert lemmas_of(text, "hop hoped hope", "hoped") == ["hop", "hope"]


LINES = [
    "paradigm p: ~ -> ~{x: a, y: bb, z: a}",
    "paradigm q: ~{a, b, ab}\n except ba",
    "paradigm s: ~{aa, bb}\n lemma ~c",
    "attract r: ~a -> ~{u: b}; ~ -> ~b",
    "paradigm t: a, ba; b, ab",
    "attract e: ~ -> {v: b}~\n extends base",
    "repel u: ~ -> a~",
    "never a ab, ba aba",
    "never forms of a, aa",
]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(LINES), unique=True),
    st.lists(st.text("abá", min_size=1, max_size=3), min_size=6, max_size=14, unique=True),
)
def test_one_word_and_all_words_have_the_same_readings(lines, words):
    start = "language xx\nalike {á: a}\nattract base: ~ -> ~{w: a}\n"
    rules = parse_rules(start + "\n".join(lines))
    analysis, rows = Analysis(rules, words), list_lemmas(rules, words)
    one_by_one = []
    for row, word in enumerate(words):
        one_by_one += [(word, r.lemma, r.labels, r.rule.name) for r in analysis.readings(row)]
    assert rows == one_by_one

    constraints = compile_rules(rules, words)
    linked = {frozenset(pair[:2]) for pair in constraints.named(constraints.attract)}
    for form, lemma, _, _ in rows:
        if lemma in words and rules.spelling.fold(form) != rules.spelling.fold(lemma):
            assert {form, lemma} in linked


def test_the_command_writes_a_table_or_json_over_its_own_output_only(cli, write):
    write("r.morph", NOUNS)
    write("words", "книга\nкниги\n")
    command = "morphdsl lemmas r.morph --vocab words"
    table = cli(command).stdout
    assert table.splitlines()[::2] == [
        "form\tlemma\tlabels\trule",
        "книги\tкнига\tnom plural; gen singular\tfeminine",
    ]
    cli(f"{command} -o out --json")
    first, _ = json.loads(Path("out").read_text(encoding="utf-8"))
    assert first == {
        "form": "книга",
        "lemma": "книга",
        "labels": ["nom singular"],
        "rule": "feminine",
    }
    cli(f"{command} -o out")
    assert Path("out").read_text(encoding="utf-8") == table
    assert "is also an input" in cli(f"{command} -o words", 1).stderr
    write("words", "walk\nwalks\n")
    assert "gives no word of words a lemma" in cli(command, 1).stderr
