from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import Cancelled, Keys, Session, compile_rules, parse_rules
from morphdsl.constraints import count_by_rule, sources_of

WORDS = """walk new it its walks news walked walking lock locks locked unlock unlocks newly bed be
    Walk Walks""".split()
LINES = [
    "paradigm verb: ~ -> ~{s, ed, ing}",
    "paradigm short: ~ -> ~{s, ed}\n    if stem shorter than 4",
    "attract plural: ~ -> ~s",
    "attract adverb: ~ -> ~ly, ~d",
    "repel negated: ~ -> un~",
    "repel opposed: ~s -> ~ed",
    "repel transitively",
    "never walk walks",
    "ignore locks",
]


def results_of(session, lines, edit):
    return session.check(session.revise("\n".join(["language en", *lines]), edit))[1]


def new_session(words=WORDS):
    return Session(Path("en.morph"), Keys(words), "words.txt")


def named(pairs):
    return [f"{pair.left} {pair.right}" for pair in pairs]


def compiled(lines):
    made = compile_rules(parse_rules("\n".join(["language en", *lines])), WORDS)
    counts = {found.rule: found.pairs for found in count_by_rule(made, made.attract) if found.pairs}
    links = set()
    for relation, pairs in (("attract", made.attract), ("repel", made.repel)):
        links |= {(relation, *sorted(pair[:2])) for pair in made.named(pairs)}
    return counts, links


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(LINES), unique=True), min_size=2, max_size=3))
def test_counts_and_changes_are_those_of_compiling_afresh(files):
    session, before = new_session(), None
    for edit, lines in enumerate(files):
        results = results_of(session, lines, str(edit))
        counts, links = compiled(lines)
        assert results.tally.counts == counts
        for rule, count in counts.items():
            assert len(results.pairs(rule, 100)) == count
        if before is not None and lines != files[edit - 1]:
            gained, lost = results.gained(1000), results.lost(1000)
            for listed, expected in ((gained, links - before), (lost, before - links)):
                words = [sorted([pair.left, pair.right]) for pair in listed]
                assert sorted(words) == sorted(list(link[1:]) for link in expected)
        before = links


def test_the_keystrokes_of_one_edit_are_compared_with_the_text_before_them():
    session = new_session()
    results_of(session, ["attract a: ~ -> ~ing"], "first")
    results_of(session, ["attract a: ~ -> ~ly"], "second")
    assert results_of(session, ["attract a: ~ -> ~ly,,"], "second") is None
    assert named(session.results.gained(9)) == ["new newly"]
    results_of(session, ["attract a: ~ -> ~ly, ~d"], "second")
    results = results_of(session, ["attract a: ~ -> ~ly, ~d"], "after a reload")
    assert sorted(named(results.gained(9))) == ["be bed", "new newly"]
    assert named(results.lost(9)) == ["walk walking"]


def test_a_new_text_cancels_unfinished_work_but_not_the_results_on_show():
    session = new_session()
    shown = results_of(session, ["attract a: ~ -> ~s\n    except news"], "first")
    stale = session.revise("language en", "second")
    session.revise("language en\n", "second")
    with pytest.raises(Cancelled):
        session.check(stale)
    (miss,) = shown.near_misses("new")
    assert (miss.word, miss.rule.name, miss.stopped_by.line) == ("news", "a", 3)


def test_a_slow_edit_is_cancelled_by_the_next_and_does_not_hold_it_up(monkeypatch):
    started, may_go_on = Event(), Event()

    def match_slowly(*arguments):
        started.set()
        may_go_on.wait(60)
        return sources_of(*arguments)

    session = new_session()
    with ThreadPoolExecutor(1) as pool:
        with monkeypatch.context() as patch:
            patch.setattr("morphdsl.workbench.session.sources_of", match_slowly)
            slow = pool.submit(results_of, session, ["attract a: ~ -> ~s"], "first")
            assert started.wait(60)
        assert results_of(session, ["attract a: ~ -> ~ly"], "first").tally.counts == {"a": 1}
        may_go_on.set()
        assert isinstance(slow.exception(), Cancelled)


def test_tests_run_even_if_there_are_no_words_to_try():
    session = Session(Path("cy.morph"))
    checked, results = session.check(
        session.revise("language cy\nattract a: ~ -> ~au\nexpect a b", "")
    )
    assert results is None
    assert checked.count("error") == 1
    assert "--vocab FILE" in checked.skipped


def test_pairs_come_by_frequency_and_each_word_comes_before_any_is_repeated():
    session = new_session(["walked", "walks", "walk", "times", "time"])
    pairs = results_of(session, [LINES[0], "expect time times"], "").pairs("verb", 9)
    assert named(pairs) == ["time times", "walk walked", "walk walks", "walks walked"]
    assert [pair.is_written for pair in pairs] == [True, False, False, False]


def test_doubts_come_from_the_vectors_or_else_from_other_paradigms():
    words = "cat cats dog dogs new news newer newest newly".split()
    lines = ["paradigm noun: ~ -> ~s", "paradigm adjective: ~ -> ~{er, est, ly}"]
    results = results_of(new_session(words), lines, "")

    def doubts(similarity):
        pairs = results.pairs("noun", 9, similarity)
        return {pair.right: pair.doubt for pair in pairs if pair.doubt}

    assert doubts(None) == {"news": "linked elsewhere too"}
    assert doubts(lambda one, _: 0.1 if one == "dog" else 0.8) == {"dogs": "unlike vectors (0.10)"}
