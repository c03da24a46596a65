from threading import Event, Thread

import pytest

from morphdsl import Analysis, Cancelled, parse_rules
from morphdsl.constraints.compiler import constraints_of
from morphdsl.matching.vocabulary import Vocabulary
from morphdsl.workbench.document import Document
from morphdsl.workbench.key_source import KeySource
from morphdsl.workbench.revision import Revision

TEXT = """language en
letter E = after {x: e} else ""
map double = final {p: pp}
paradigm verb: ~ -> ~ed, double(~)ed
    if stem longer than 2
attract plural: ~ -> ~Es
    unless taken by verb
paradigm grade: ~{y, ier, iest}
    except dry
paradigm irregular: go, went, gone
repel negated: ~ -> un~
"""
RULES = parse_rules(TEXT)
NAMES = {rule.name for rule in RULES.rules}
WORDS = """stopped stop stops box boxes boxs happiest happier happy drier driest dry
    gone went unhappy be beed Box Boxes""".split()


def pairs(analysis):
    constraints = constraints_of(analysis)
    return [*constraints.named(constraints.attract), *constraints.named(constraints.repel)]


@pytest.mark.parametrize(
    ("word", "readings"),
    [
        ("stopped", [("stop", "stop", "verb")]),
        ("stop", [("stop", "stop", "verb")]),
        ("Boxes", [("Box", "box", "plural")]),
        ("happiest", [("happy", "happ", "grade")]),
        ("driest", [("drier", "dr", "grade")]),
        ("gone", [("went", "", "irregular")]),
        ("unhappy", []),
    ],
)
def test_a_word_has_a_lemma_a_stem_and_a_rule(word, readings):
    analysis = Analysis(RULES, WORDS)
    found = analysis.readings(analysis.row_of(word))
    assert [(reading.lemma, reading.stem, reading.rule.name) for reading in found] == readings


@pytest.mark.parametrize(
    ("pair", "line"),
    [
        ("be beed", "if stem longer than 2"),
        ("stops stop", "unless taken by verb"),
        ("dry drier", "except dry"),
    ],
)
def test_a_near_miss_names_its_line_even_after_the_rule_has_moved(pair, line):
    first = Analysis(RULES, WORDS)
    rows = [first.row_of(word) for word in pair.split()]
    (before,) = first.near_misses(*rows)
    (after,) = first.revised(parse_rules("\n\n" + TEXT)).near_misses(*rows)
    assert before.stopped_by.span.text == after.stopped_by.span.text == line
    assert after.stopped_by.span.line == before.stopped_by.span.line + 2


@pytest.mark.parametrize(
    ("old", "new", "redone"),
    [
        ("language en\n", "# A comment\n\nlanguage en\n", set()),
        ("paradigm verb", "attract added: ~ -> ~er\nparadigm verb", {"added"}),
        ("paradigm irregular: go, went, gone\n", "", set()),
        ("un~\n", "un~\n    expect happy unhappy\nnever box boxes\n", set()),
        ("except dry", "except happy", {"grade"}),
        ("{x: e}", "{p: e}", {"plural"}),
        ("{p: pp}", "{t: tt}", {"verb", "plural"}),
        ("longer than 2", "longer than 4", {"verb", "plural"}),
        ("unless taken", "if taken", {"plural"}),
        ("paradigm verb", "attract verb", {"verb"}),
        ("language en\n", "language en\nignore box\n", NAMES),
        ("language en\n", "language en\nalike {i: y}\n", NAMES),
    ],
)
def test_an_edit_redoes_only_the_rules_that_it_affects(old, new, redone):
    first = Analysis(RULES, WORDS)
    earlier = {rule.name: first.matches(rule) for rule in RULES.rules}
    edited = parse_rules(TEXT.replace(old, new))
    revised = first.revised(edited)
    assert pairs(revised) == pairs(Analysis(edited, WORDS))
    assert {r.name for r in edited.rules if revised.matches(r) is not earlier.get(r.name)} == redone
    assert (revised.vocabulary is first.vocabulary) == ("alike" not in new)


def test_cancelling_stops_a_rule_midway_and_keeps_the_finished_ones(monkeypatch):
    analysis = Analysis(RULES, WORDS)
    likely_rows, reached, cancelled = Vocabulary.likely_rows, Event(), Event()

    def pausing(vocabulary, affixes, at_end):
        if "y" in affixes:
            reached.set()
            assert cancelled.wait(60)
        return likely_rows(vocabulary, affixes, at_end)

    def cancel():
        reached.wait(60)
        analysis.cancel()
        cancelled.set()

    monkeypatch.setattr(Vocabulary, "likely_rows", pausing)
    Thread(target=cancel).start()
    with pytest.raises(Cancelled):
        analysis.matches(RULES.rules[2])
    revised = analysis.revised(RULES)
    assert revised.matches(RULES.rules[0]) is analysis.matches(RULES.rules[0])
    assert pairs(revised) == pairs(Analysis(RULES, WORDS))


def test_the_editor_cancels_a_stale_text_and_keeps_its_index(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    document = Document(KeySource(tmp_path / "words.txt"))
    vocabulary = document.analyse(RULES).vocabulary
    stale, fresh = (Revision(TEXT, tmp_path / "en.morph", document) for _ in range(2))
    stale.cancel()
    with pytest.raises(Cancelled):
        stale.full_check()
    with pytest.raises(Cancelled):
        stale.quick_check()
    assert fresh.full_check().diagnostics == []
    assert document.analyse(RULES).vocabulary is vocabulary
