"""Rules that would take too long or too much memory are refused, with the cause."""

from itertools import islice, product
from pathlib import Path

import pytest

from morphdsl import Analysis, MorphError, RuleError, compile_rules, parse_rules
from morphdsl.constraints import links
from morphdsl.matching import effort
from morphdsl.workbench.document import Document
from morphdsl.workbench.key_source import KeySource
from morphdsl.workbench.revision import Revision

WORDS = ["".join(letters) for letters in islice(product("abcdef", repeat=4), 1000)]
FIRST, SECOND = ", ".join(WORDS[:300]), ", ".join(WORDS[300:600])


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(effort, "FEWEST_WORDS", 1000)
    monkeypatch.setattr(links, "MOST_PAIRS", 40_000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"attract r: {{{FIRST}}} -> {{{SECOND}}}", r"2:1: error: by rule `r`, over 20,020 forms"),
        (f"paradigm r: {FIRST}", "the rules make 44,850 pairs"),
        (
            f"paradigm r: {FIRST}\nrepel s: {{{FIRST}}} -> ffff\nrepel transitively",
            "the rules make 90,000 pairs",
        ),
        (
            f"attract r: aaaa -> {FIRST}\nrepel s: aaaa -> {SECOND}\nrepel transitively",
            "the rules make 89,700 pairs",
        ),
        ("attract r: ~a -> ~b\n" + "unless stem ends q\n" * 400, "by rule `r`, matching took"),
    ],
    ids=["product", "paradigm", "through a paradigm", "through links", "steps"],
)
def test_work_that_depends_on_the_vocabulary(small_limits, text, cause):
    with pytest.raises(MorphError, match=cause):
        len(compile_rules(parse_rules(f"language xx\n{text}"), [*WORDS, "ffff"]).attract)


def test_questions_do_not_count_towards_the_limit(small_limits):
    analysis = Analysis(parse_rules("language xx\nattract r: ~a -> ~b\nif stem ends a"), WORDS)
    for _ in range(60):
        assert analysis.near_misses(WORDS.index("aaba"), WORDS.index("aabb"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("attract r: " + "a -> b; " * 5001, "more than 5,000 entries"),
        ("never a b\n" * 10_000, "10001:1: error: the file has more than 10,000"),
    ],
    ids=["entries", "statements"],
)
def test_files_that_are_too_long_to_parse(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_rules(f"language xx\n{text}")


def test_an_editor_is_shown_the_rule_that_reached_a_limit(small_limits, write):
    document = Document(KeySource(write("words.txt", "\n".join(WORDS))))
    text = f"language xx\nattract r: {{{FIRST}}} -> {{{SECOND}}}"
    (found,) = Revision(text, Path("my.morph"), document).full_check().diagnostics
    assert (found.span.line, found.message) == (2, "by rule `r`, over 20,000 forms have been found")
