"""The matcher against a slow reference, which spells every form as a plain string."""

import re
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import Analysis, compile_rules, parse_rules

LETTERS = """
letter A = after {a: b} else a
letter B = after last {a: a, я: я}
"""
MAPS = {
    "first": "^(.*?)(ab|a)",
    "initial": "^()(ab|a)",
    "final": "^(.*?)(ab|a)$",
    "last": "^(.*?)(ab|a)(?!.*a)",
}
# The rule `earlier` links a word with the same word and я.
CONDITIONS = {
    "stem ends {a, bb}": lambda stem, word, words: stem.endswith(("a", "bb")),
    "stem starts b": lambda stem, word, words: stem.startswith("b"),
    "stem contains я": lambda stem, word, words: "я" in stem,
    "stem is {a, ab}": lambda stem, word, words: stem in ("a", "ab"),
    "stem longer than 1": lambda stem, word, words: len(stem) > 1,
    "word ends b": lambda stem, word, words: word.endswith("b"),
    "word is {a, ab, ba}": lambda stem, word, words: word in ("a", "ab", "ba"),
    "word shorter than 3": lambda stem, word, words: len(word) < 3,
    "known ~B": lambda stem, word, words: spelled(stem + "B") in words,
    "known 2 of ~{a, b, A}": lambda stem, word, words: {stem + "a", stem + "b"} <= words,
    "taken by earlier": lambda stem, word, words: is_taken(word, words),
}
EXCEPTIONS = {
    "except ab, ba, b": lambda word, words: word in ("ab", "ba", "b"),
    "except ~aa": lambda word, words: len(word) > 2 and word.endswith("aa"),
    "except taken by earlier": lambda word, words: is_taken(word, words),
}


def is_taken(word, words):
    return word + "я" in words or (word.endswith("я") and word[:-1] in words)


def spelled(text):
    """The text with its capitals spelled, or None if one has no spelling there."""
    result = ""
    for letter in text:
        if letter == "A":
            letter = "b" if result.endswith("a") else "a"
        elif letter == "B":
            letter = result.replace("b", "")[-1:]
            if not letter:
                return None
        result += letter
    return result


def changed(stem, position):
    if position is None:
        return [stem]
    result, count = re.subn(MAPS[position], r"\1яя", stem, count=1)
    return [result] if count else []


def stems_of(word, prefixes, suffixes):
    for start, end in combinations(range(len(word) + 1), 2):
        stem = word[start:end]
        if any(spelled(p + stem + s) == word for p, s in product(prefixes, suffixes)):
            yield stem


def reference(words, kind, head, form, position, conditions, exceptions, fewest, has_arrow):
    """The pairs that the rule links, and those that only its conditions and exceptions stop."""
    linked, possible = set(), set()

    def pairs(word, group):
        if kind == "paradigm":
            return set(map(frozenset, combinations(group, 2)))
        return {frozenset((word, other)) for other in group - {word} if word in group}

    for word in words:
        for stem in stems_of(word, *head):
            texts = product(form[0], changed(stem, position), *form[1:])
            group = {word} | ({spelled("".join(parts)) for parts in texts} & words)
            possible |= pairs(word, group)
            met = []
            for test, wanted in conditions:
                tested = [word] if has_arrow or wanted else group
                met += [CONDITIONS[test](stem, other, words) == wanted for other in tested]
            for line in exceptions:
                group = {other for other in group if not EXCEPTIONS[line](other, words)}
            if all(met) and len(group) >= fewest:
                linked |= pairs(word, group)
    return linked, possible - linked


def slot(affixes):
    return "{" + ", ".join(affixes) + "}"


def affixes(most, letters="abяAB"):
    return st.lists(st.text(letters, max_size=2), min_size=1, max_size=most, unique=True)


ALL_WORDS = ["".join(letters) for size in range(1, 6) for letters in product("abя", repeat=size)]


@settings(max_examples=150)
@given(
    random=st.randoms(use_true_random=True),
    kind=st.sampled_from(["attract", "paradigm"]),
    head=st.tuples(affixes(2, "abя"), affixes(2)),
    form=st.tuples(affixes(2, "abя"), affixes(4), affixes(4)),
    position=st.sampled_from([None, *MAPS]),
    conditions=st.lists(st.tuples(st.sampled_from(list(CONDITIONS)), st.booleans()), max_size=3),
    exceptions=st.lists(st.sampled_from(list(EXCEPTIONS)), max_size=2, unique=True),
    fewest=st.sampled_from([2, 2, 3]),
    has_arrow=st.booleans(),
    pruned=st.booleans(),
)
def test_pairs_and_near_misses_agree_with_plain_loops(
    random, kind, head, form, position, conditions, exceptions, fewest, has_arrow, pruned
):
    words = [word for word in ALL_WORDS if random.random() < 0.5]
    left = "~".join(map(slot, head))
    has_arrow = has_arrow or kind == "attract"
    if has_arrow:
        right = f"{slot(form[0])} {'m(~)' if position else '~'}{slot(form[1])}{slot(form[2])}"
        never_found = "[q, w, x, y, z]" * 4 if pruned else ""  # So many forms turn pruning on.
        entry = f"{left} -> {right}{never_found}"
    else:
        head = (head[0], [*head[1], "яя", "яяя"])  # A paradigm needs two forms.
        entry, form, position = "~".join(map(slot, head)), (*head, [""]), None
        # Here a stem is matched once, so a form must not pass a test of the word by a wrong letter.
        conditions = [
            (test, wanted)
            for test, wanted in conditions
            if not wanted or test.startswith(("stem", "known"))
        ]
    lines = [f"{'if' if wanted else 'unless'} {test}" for test, wanted in conditions]
    if kind != "paradigm":
        fewest = 2
    if fewest > 2:
        lines.append(f"if known {fewest} forms")
    rules = parse_rules(
        f"language xx\n{LETTERS}\nmap m = {position or 'last'} {{ab: яя, a: яя}}\n"
        f"attract earlier: ~ -> ~я\n{kind} r: {entry}\n" + "\n".join(lines + exceptions)
    )

    linked, stopped = reference(
        {*words}, kind, head, form, position, conditions, exceptions, fewest, has_arrow
    )
    constraints = compile_rules(rules.without(["earlier"]), words)
    assert {frozenset(named[:2]) for named in constraints.named(constraints.attract)} == linked

    analysis = Analysis(rules, words)
    for pairs, is_stopped in ((stopped, True), (linked, False)):
        for pair in sorted(map(sorted, pairs))[:: len(pairs) // 3 + 1]:
            misses = analysis.near_misses(*map(words.index, pair), rules.rules[1])
            assert any(miss.stopped_by for miss in misses) == is_stopped
