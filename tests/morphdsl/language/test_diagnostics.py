"""Each case in golden/errors.txt is a rule file and, after `---`, what `check` says of it.

Run with UPDATE_GOLDEN=1 to rewrite the messages, then read the diff.
"""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import MorphError, RuleError, check_rules, compile_rules, load_rules, parse_rules

GOLDEN = Path(__file__).parent / "golden" / "errors.txt"
CASES = {
    title: rest.partition("---\n")[::2]
    for case in GOLDEN.read_text(encoding="utf-8").split("=== ")[1:]
    for title, rest in [case.split("\n", 1)]
}
WORDS = ["walk", "walks", "walked", "new", "news"]


def messages(source):
    try:
        found = check_rules(parse_rules(f"language en\n{source}", "t.morph"), WORDS).diagnostics
    except RuleError as error:
        found = error.diagnostics
    return "".join(diagnostic.render() + "\n" for diagnostic in found) + "\n"


if os.environ.get("UPDATE_GOLDEN"):
    CASES = {title: (source, messages(source)) for title, (source, _) in CASES.items()}
    cases = (f"=== {title}\n{source}---\n{said}" for title, (source, said) in CASES.items())
    GOLDEN.write_text("".join(cases), encoding="utf-8")


@pytest.mark.parametrize("title", CASES)
def test_golden_message(title):
    source, expected = CASES[title]
    assert "= help: " in expected
    assert messages(source) == expected


def test_a_file_must_name_its_language():
    with pytest.raises(RuleError, match=r"1:1: error: the file does not name its language"):
        parse_rules("attract plural: ~ -> ~s")


def test_sets_that_nest_without_end_are_refused():
    sets = "".join(f"set s{n + 1} = {{a${{s{n}}}, ~b}}\n" for n in range(90))
    with pytest.raises(RuleError, match=r"set `s\d+` nests its sets too deeply"):
        parse_rules(f"language en\nset s0 = ~\n{sets}")


def test_too_many_rules_are_refused():
    with pytest.raises(RuleError, match="more than 2,000 rules"):
        parse_rules("language en\n" + "".join(f"repel r{n}: a -> b\n" for n in range(2001)))


def test_a_huge_file_is_refused(write):
    with pytest.raises(MorphError, match="longer than 1,048,576"):
        load_rules(write("big.morph", "# comment\n" * 200_000))


def test_allow_silences_one_warning_for_one_rule():
    said = messages("attract a: ~ -> ~zz\n  allow matches-nothing\nattract b: ~ -> ~yy\n")
    assert "`b` matches nothing" in said
    assert "`a`" not in said


PIECES = st.sampled_from(
    (
        "attract a:|repel b:|paradigm c:|set s =|map m = last|letter A = after|never|"
        "if stem ends|unless known|if known 2 forms|except|expect|reject|given|ignore|"
        'taken by a|from "x"|include "en.morph"|repel transitively|alike|lowercase|else|'
        '~|->|{|}|[|]|m(|)|${s}|,|;|:|"|""|#|\n|\n| |s|ed|A|walk|я|\u0301|\x00|\u2028|7|-'
    ).split("|")
)


@settings(max_examples=400)
@given(st.sampled_from([source for source, _ in CASES.values()]), st.lists(PIECES), st.data())
def test_no_input_gives_a_traceback(source, pieces, data):
    cut = data.draw(st.integers(0, len(source)))
    text = "language en\n" + source[:cut] + " ".join(pieces) + source[cut:]
    try:
        rules = parse_rules(text)
    except RuleError as error:
        assert str(error).startswith(("<rules>:", "en.morph:"))
    else:
        assert check_rules(rules, WORDS).tests >= 0
        assert len(compile_rules(rules, WORDS).attract) <= 10


@given(st.text())
def test_arbitrary_text_is_refused_with_a_place(text):
    with pytest.raises(RuleError, match=r"<rules>:\d+:\d+: error"):
        parse_rules("!" + text)
