import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import (
    Analysis,
    MorphError,
    check_rules,
    compile_rules,
    judge_pair,
    parse_rules,
)

TEXT = """language en
paradigm verb: ~ -> ~{s, ed, ing}   # regular
    if known ~ing
    if stem longer than 2

# Nouns
attract plural: ~ -> ~s
    unless known ~ly
    expect cat cats
repel negated: ~ -> un~
    if taken by verb
repel transitively
"""
WORDS = """walk walks walked walking cat cats new news newly it its be bed being do undo lock locks
    locking unlock go went give given from forms o'clock o'clocks mp3""".split()


def judged(pair, is_right, text=TEXT, words=WORDS, **options):
    analysis = Analysis(parse_rules(text, "en.morph"), words)
    return judge_pair(text, analysis, tuple(pair.split()), is_right=is_right, **options)


def is_linked(text, pair):
    made = compile_rules(parse_rules(text), WORDS)
    links = [*made.named(made.attract), *made.named(made.repel)]
    return set(pair.split()) in [{left, right} for left, right, _ in links]


@pytest.mark.parametrize(
    ("pair", "is_right", "added"),
    [
        ("walk walking", True, ["expect walk walking"]),
        ("walks walked", True, ["expect walks walked given walk walking"]),
        ("lock unlock", True, ["expect lock unlock given locking"]),
        ("locking unlock", True, ["expect locking unlock given lock"]),
        ("o'clock o'clocks", True, ["expect o'clock o'clocks"]),
        ("go went", True, ["attract go-went: go -> went", "expect go went"]),
        ("give given", True, ['attract give-given: give -> "given"', 'expect give "given"']),
        ("do undo", True, ["repel do-undo: do -> undo", "expect do undo"]),
        ("it its", False, ["never it its"]),
        ("locks unlock", False, ["never locks unlock"]),
        ("be being", False, ["reject be being"]),
        ("new news", False, ["reject new news"]),
        ("from forms", False, ['never "from" "forms"']),
        ("cat cats", True, []),
    ],
)
def test_the_line_that_fits(pair, is_right, added):
    judgement = judged(pair, is_right)
    assert sorted(map(sorted_words, judgement.added)) == sorted(map(sorted_words, added))
    assert is_linked(judgement.text, pair) == is_right
    assert check_rules(parse_rules(judgement.text)).diagnostics == []
    assert judged(pair, is_right, judgement.text).text == judgement.text


def sorted_words(line):
    return sorted(line.split())


def test_a_reject_is_given_the_word_that_stops_the_pair():
    text = "language en\nattract plural: ~ -> ~s\n    unless known ~ly"
    assert judged("new news", False, text).text == f"{text}\n    reject new news given newly"


def test_a_line_goes_after_those_under_its_rule():
    expected = TEXT.replace("than 2\n", "than 2\n    expect walk walking\n")
    assert judged("walk walking", True).text == expected


def test_a_test_goes_under_a_table_and_before_the_lexemes_of_a_class():
    text = """language en
paradigm noun: ~
    | plural | ~s |
class strong(<base>, <past>): <base> -> <past>
strong: go went
"""
    text = judged("go went", True, judged("cat cats", True, text).text).text
    assert "| ~s |\n    expect cat cats\n" in text
    assert "<past>\n    expect go went\nstrong:" in text


def test_an_exception_is_added_to_each_rule_that_would_link_the_pair():
    assert judged("walk walks", False).exceptable == ("walk", "walks")
    judgement = judged("walk walks", False, excepted="walks")
    assert judgement.added == ("except walks", "except walks")
    assert not is_linked(judgement.text, "walks walked")
    assert is_linked(judgement.text, "walk walked")


def test_a_change_of_mind_removes_the_earlier_line():
    wrong = judged("cat cats", False, TEXT.replace("cat cats", "cat cats  # pets"))
    assert wrong.removed == ("expect cat cats",)
    assert "never cat cats\n    # pets\n" in wrong.text
    right = judged("cats cat", True, wrong.text)
    assert (right.removed, right.added) == (("never cat cats",), ("expect cats cat",))


@pytest.mark.parametrize(
    ("line", "pair", "is_right", "message"),
    [
        ("    expect walk walks walking", "walk walks", False, "contradict `expect walk walks wa"),
        ("never go went, it its", "go went", True, "a `never` or `ignore` line stops them"),
        ("", "walk walkz", True, "the vocabulary lacks walkz"),
        ("", "walk Walk", False, "one and the same word"),
    ],
)
def test_what_cannot_be_written_is_refused(line, pair, is_right, message):
    with pytest.raises(MorphError, match=message):
        judged(pair, is_right, TEXT.replace("than 2\n", f"than 2\n{line}\n"))


def test_a_pair_keeps_the_relation_that_it_was_shown_with():
    assert judged("go went", True, relation="repel").added[0] == "repel go-went: go -> went"
    with pytest.raises(MorphError, match="now repel by rule `negated`"):
        judged("lock unlock", False, relation="attract")


def test_an_included_file_is_never_edited(write):
    write("base.morph", TEXT)
    text = 'include "base.morph"\n'
    assert judged("it its", False, text).text == f"{text}\nnever it its\n"
    with pytest.raises(MorphError, match=r"`plural` is in base\.morph"):
        judged("it its", True, text)


def test_tagged_keys_are_written_as_words():
    keys = Analysis(parse_rules(TEXT), ["It_X", "Its_X"], key_pattern="{word}_{tag}").keys
    assert judged("It_X Its_X", False, words=keys).added == ("never it its",)


PAIRS = st.lists(st.sampled_from(WORDS), min_size=2, max_size=2, unique=True).map(" ".join)
CLOSE_PAIRS = st.sampled_from(["walk walks", "lock unlock", "new news", "locks unlock", "be being"])


@settings(max_examples=20)
@given(st.lists(st.tuples(CLOSE_PAIRS | PAIRS, st.booleans()), min_size=1, max_size=3))
def test_whatever_is_written_parses_and_has_its_effect(judgements):
    text = TEXT
    for pair, is_right in judgements:
        try:
            text = judged(pair, is_right, text).text
        except MorphError as error:
            assert "contradict" in str(error) or "mp3" in pair
            continue
        assert is_linked(text, pair) == is_right
        assert check_rules(parse_rules(text)).passes()
