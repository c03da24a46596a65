from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import compile_rules, explain_pair, explain_word, parse_rules

RULES = parse_rules(
    """language en
    map double = final {p: pp}
    paradigm verb: ~ -> ~{s, ed}, double(~)ed
        unless stem ends w
        except beed
    repel negated: ~ -> un~
    repel transitively
    never do undo
    """,
    "t.morph",
)
WORDS = "tie ties untie new news be beed do undo asks asked stop stopped Ties".split()


@pytest.mark.parametrize(
    ("pair", "relation", "said", "line"),
    [
        ("tie ties", "attract", "rule `verb`", 3),
        ("stop stopped", "attract", "rule `verb`", 3),
        ("ties untie", "repel", "untie and tie repel by rule `negated`", 6),
        ("new news", None, "`unless stem ends w` stops it", 4),
        ("be beed", None, "`except beed` stops it", 5),
        ("do undo", None, "`never`", 8),
        ("asks asked", None, "the vocabulary lacks ask", 3),
        ("tie tieed", None, "the vocabulary lacks tieed", None),
        ("tie Ties", None, "capitals", None),
        ("tie do", None, "no rule has this change", None),
    ],
)
def test_pairs(pair, relation, said, line):
    found = explain_pair(RULES, *pair.split(), WORDS)
    assert found.relation == relation
    assert said in found.steps[0].text
    assert line is None or found.steps[0].place.startswith(f"t.morph:{line}:")


def test_a_word_shows_known_and_unknown_forms():
    forms = explain_word(RULES, "ties", WORDS).forms
    assert {(f.form, f.known, f.relation) for f in forms} == {
        ("tie", True, "attract"),
        ("ties", True, None),
        ("tieed", False, None),
        ("untie", True, "repel"),
    }


LINES = [
    "paradigm p: ~ -> ~{a, bb}",
    "paradigm q: ~{a, b, ab}\n if known 3 forms",
    "attract r: ~a -> m(~)b\n unless taken by earlier rules",
    "attract s: ~ -> b~A\n except ab, ~bb",
    "paradigm t: a, ba; b, ab\n except taken by earlier rules",
    "repel u: ~ -> a~\n if stem longer than 1",
    "repel v: ~a -> ~b\n if known ~",
    "repel transitively",
    "never a ab, ba aba",
]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(LINES), min_size=2, unique=True),
    st.lists(st.text("abá", min_size=1, max_size=3), min_size=4, max_size=8, unique=True),
)
def test_explain_and_compile_agree(monkeypatch, lines, words):
    # Suggestions have their own test, and trying one for each pair would double the time.
    monkeypatch.setattr("morphdsl.workbench.explain.suggest_rule", lambda *_: None)
    start = "language xx\nalike {á: a}\nmap m = last {a: b}\nletter A = after {a: b} else a\n"
    rules = parse_rules(start + "\n".join(lines))
    constraints = compile_rules(rules, words)
    compiled = {
        (left, right): (relation, rule)
        for relation, pairs in (("attract", constraints.attract), ("repel", constraints.repel))
        for left, right, rule in constraints.named(pairs)
    }
    for pair in combinations(words, 2):
        found = explain_pair(rules, *pair, words)
        relation, rule = compiled.get(pair, (None, found.steps[-1].rule))
        assert (found.relation, found.steps[-1].rule) == (relation, rule)
    for word in words:
        shown = {f.form: f.relation for f in explain_word(rules, word, words).forms if f.relation}
        mates = {
            a if b == word else b: how[0] for (a, b), how in compiled.items() if word in (a, b)
        }
        assert shown == mates


@pytest.mark.parametrize(
    ("keys", "pattern"),
    [(["Tie\u0301", "Tie\u0301s"], None), (["tié_V", "tiés_V"], "{word}_{tag}")],
)
def test_typed_words_find_their_keys(keys, pattern):
    found = explain_pair(RULES, "tié", "tiés", keys, key_pattern=pattern)
    assert (found.words, found.relation) == (tuple(keys), "attract")


ALIKE = parse_rules("language de\nalike {ß: ss}\nparadigm noun: ~ -> ~n")


@pytest.mark.parametrize("typed", ["maße masse", "masse maße", "Maße Masse", "maße MASSE"])
@pytest.mark.parametrize("keys", ["masse maße massen", "maße masse massen", "masse massen"])
def test_words_that_are_spelled_alike_are_two_words(typed, keys):
    found = explain_pair(ALIKE, *typed.split(), keys.split())
    assert (found.words, found.relation) == (tuple(typed.lower().split()), "attract")


def test_keys_that_are_spelled_alike_need_a_paradigm():
    found = explain_pair(ALIKE, "maße", "masse", ["masse", "maße"])
    assert found.relation is None
    assert "only a paradigm links such keys" in found.steps[0].text


def test_a_typed_tag_is_not_exchanged_for_another():
    keys = ["tie_N", "ties_N", "ties_V"]
    found = explain_pair(RULES, "tie_V", "ties_V", keys, key_pattern="{word}_{tag}")
    assert found.steps[0].text == "the vocabulary lacks tie_V; otherwise:"
