"""Running `expect` lines on the real vocabulary, where other words may undo their links."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain

import numpy as np
from attrs import frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints, Sources
from morphdsl.constraints.resolving import resolve_among
from morphdsl.language.diagnostics import Diagnostic, Span, warning
from morphdsl.language.model import Capitalised, Condition, Example, Rule, Taken
from morphdsl.matching.folding import CASE_SHAPES, fold_words
from morphdsl.workbench.obstacles import Obstacle, find_obstacles

UNDONE = "expect-undone"

RowPair = tuple[int, int]


@frozen
class _Test:
    rule: Rule
    example: Example
    words: tuple[str, ...]  # The vocabulary must have all of these.


def undone_expects(
    analysis: Analysis, sources: Sources, failed: Collection[Span]
) -> Iterator[Diagnostic]:
    """A warning for each `expect` whose words are all there and yet are not linked by any rule.

    The lines that `failed` on their own words have an error already.
    """
    tests = [test for test in _tests(analysis) if test.example.span not in failed]
    located = list(_located(analysis, tests))
    every = [pair for pairs in chain.from_iterable(located) for pair in pairs]
    if not every:
        return
    left, right = np.array(every).T
    asked = Pairs.of_rule(left, right, 0)
    constraints = resolve_among(sources, analysis.vocabulary.mask(np.r_[left, right]))
    attract = constraints.attraction.linking(asked).without(constraints.barred)
    linked = {"attract": _in_both_orders(attract), "repel": _in_both_orders(constraints.repel)}

    undone: dict[str, list[tuple[_Test, RowPair]]] = defaultdict(list)
    for test, pairs_by_tag in zip(tests, located, strict=True):
        made = linked[test.rule.relation]
        # A test names no tag, so it is enough that it passes with one.
        if pairs_by_tag and not any(made.issuperset(pairs) for pairs in pairs_by_tag):
            first = next(pair for pair in pairs_by_tag[0] if pair not in made)
            undone[test.rule.name].append((test, first))
    for of_one_rule in undone.values():
        yield from _warnings(analysis, constraints, of_one_rule)


def _tests(analysis: Analysis) -> Iterator[_Test]:
    for rule in analysis.rules.rules:
        if UNDONE in rule.allowed or rule.name in analysis.rules.left_out:
            continue
        expected = [example for example in rule.examples if example.expected]
        tested_on_line: dict[Span, set[str]] = defaultdict(set)
        for example in expected:
            tested_on_line[example.span].update(example.words)
        for example in expected:
            # A rare word in one test of a line must not switch off the line's other tests.
            given = [word for word in example.given if word not in tested_on_line[example.span]]
            yield _Test(rule, example, (*example.words, *given))


def _located(analysis: Analysis, tests: list[_Test]) -> Iterator[list[list[RowPair]]]:
    """For each test, its pairs as rows, once for each tag that has all of its words.

    Of Tisch, tisch and TISCH, the earliest keys are tested, since most lists put the commonest
    first. If both the rules and the vocabulary heed capitals, the test's own capitals decide.
    """
    vocabulary, rules = analysis.vocabulary, analysis.rules
    words = list({word for test in tests for word in test.words})
    which, found = vocabulary.spelled([rules.spelling.fold(word) for word in words])
    rows: dict[str, dict[int, int]] = defaultdict(dict)  # by word and key class
    for at, row in zip(which.tolist(), found.tolist(), strict=True):
        rows[words[at]][int(vocabulary.key_classes[row])] = row
    shapes = dict(zip(words, fold_words(words, rules.spelling).case_shapes.tolist(), strict=True))
    heeds_capitals = any(Capitalised() in rule.tests() for rule in rules.rules)

    for test in tests:
        own, given = test.example.words, test.words[len(test.example.words) :]
        classes = [number for number in rows[own[0]] if all(number in rows[w] for w in own)]
        classes.sort(key=lambda number: max(rows[word][number] for word in own))
        by_tag: dict[int, list[RowPair]] = {}
        for key_class in classes:
            tag, shape = divmod(key_class, CASE_SHAPES)
            classes_needed = dict.fromkeys(given, key_class)
            if heeds_capitals and vocabulary.keep_capitals(np.array([key_class]))[0]:
                classes_needed = {word: key_class - shape + shapes[word] for word in test.words}
                if classes_needed[own[0]] != key_class:
                    continue
            if all(needed in rows[word] for word, needed in classes_needed.items()):
                pairs = test.example.pairs(test.rule.kind)
                found_pairs = [(rows[a][key_class], rows[b][key_class]) for a, b in pairs]
                # Two words that the rules spell alike may have only one key.
                by_tag.setdefault(tag, [(a, b) for a, b in found_pairs if a != b])
        yield list(by_tag.values())


def _in_both_orders(pairs: Pairs) -> set[RowPair]:
    pairs = pairs.both_ways()
    return set(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True))


def _warnings(
    analysis: Analysis, constraints: Constraints, undone: list[tuple[_Test, RowPair]]
) -> Iterator[Diagnostic]:
    """The warnings for the tests of one rule."""
    rule = undone[0][0].rule
    left, right = np.array([pair for _, pair in undone]).T
    obstacles = find_obstacles(analysis, constraints, left, right, rule)
    for (test, pair), obstacle in zip(undone, obstacles, strict=True):
        one, other = (analysis.keys[row] for row in pair)
        message = f"{one} and {other} are in the vocabulary, but do not {rule.relation} there"
        yield warning(
            UNDONE,
            test.example.span,
            f"{message}: {_reason(analysis, rule, obstacle, pair)}",
            f"this test passes on its own words; see `morphdsl explain RULES {one} {other}`, "
            f"then mend the rules, or accept it with `allow {UNDONE}`",
        )


def _reason(analysis: Analysis, rule: Rule, obstacle: Obstacle | None, pair: RowPair) -> str:
    if obstacle is None:
        return f"rule `{rule.name}` builds on a link that the other rules do not make there"
    if obstacle.cause == "missing head":
        return f"the vocabulary lacks the word that rule `{rule.name}` starts from"
    line = f"`{obstacle.quotation}` at {obstacle.span}"
    if obstacle.cause == "never":
        return f"{line} keeps them apart"
    if obstacle.cause == "repel":
        return f"{line} makes them repel"
    return f"{line} stops rule `{rule.name}`{_competitor(analysis, obstacle, pair)}"


def _competitor(analysis: Analysis, obstacle: Obstacle, pair: RowPair) -> str:
    """The end of a sentence that names the rule which took one of the words, if one did."""
    line = obstacle.stopped_by
    assert line is not None
    if not isinstance(line.test, Taken) or (isinstance(line, Condition) and line.wanted):
        return ""
    for rule in analysis.rules.rules:
        if rule.name not in line.test.rules:
            continue
        for row in pair:
            if any(len(match.groups_with(row)) for match in analysis.matches(rule)):
                return f", because rule `{rule.name}` at {rule.span} takes {analysis.keys[row]}"
    return ""
