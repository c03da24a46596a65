"""Parts, classes, tables and `extends` against a slow reference, which tries every choice in turn.

A form is a list of items. An item is a tuple of alternative texts, or the name of a part.
"""

from itertools import combinations, product
from unittest.mock import patch

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from morphdsl import RuleError, compile_rules, parse_rules
from morphdsl.matching import speller

ALL_WORDS = ["".join(letters) for size in range(1, 6) for letters in product("abя", repeat=size)]
SHORT_WORDS = [word for word in ALL_WORDS if len(word) < 5]
DEFINITIONS = """language xx
part P = [a, ab]
part C = {b, я}
part X = any letters
map swap = final {a: я, b: ""}
letter N = before {a: b} replacing {bя: я} else a
letter L = after {a: b} else a
"""
CHOICES = {"P": ["", "a", "ab"], "C1": ["b", "я"], "C2": ["b", "я"]}
LEXEMES = [("ab", "bb"), ("ab", "я"), ("b", "aя"), ("яя", None)]
LISTING = "r: abb bb; abb я; bb aя; яяb -"
TESTS = {
    "word ends b": lambda word, parts, words: word.endswith("b"),
    "word longer than 3": lambda word, parts, words: len(word) > 3,
    "stem starts a": lambda word, parts, words: parts.get("~", "").startswith("a"),
    "known ~я": lambda word, parts, words: parts.get("~", "") + "я" in words,
    "P is a": lambda word, parts, words: parts["P"] == "a",
    "C1 is b": lambda word, parts, words: parts["C1"] == "b",
}

slots = st.lists(st.text("abя", max_size=2), min_size=1, max_size=3, unique=True).map(tuple)
vocabularies = st.randoms(use_true_random=True).map(
    lambda random: [word for word in ALL_WORDS if random.random() < 0.6]
)


def written(form):
    return "".join(f"{{{', '.join(item)}}}" if isinstance(item, tuple) else item for item in form)


def pieces(item, parts):
    if isinstance(item, tuple):
        return item
    if item in ("N", "L"):
        return [item]
    if not item.startswith("{swap("):
        return [] if parts[item] is None else [parts[item]]
    text = parts[item.removeprefix("{swap(").removesuffix(")}")]
    return [text[:-1] + {"a": "я", "b": ""}[text[-1]]] if text.endswith(("a", "b")) else []


def spelled(form, parts):
    for texts in product(*(pieces(item, parts) for item in form)):
        word = "".join(texts)
        if "N" in word:
            before, after = word.split("N")
            if parts["~"].startswith("bя"):  # It looks at the stem, and no further.
                word = before + after[1:]
            else:
                word = before + ("b" if after.startswith("a") else "a") + after
        if "L" in word:
            before, after = word.split("L")
            word = before + ("b" if before.endswith("a") else "a") + after
        yield word


def every_choice(names):
    """Each way to give the parts a text. The words are short, so the open parts are too."""
    columns = []
    for name in sorted(names - {"<one>", "<two>"}):
        longest = 5 - len(names & {"~", "X"}) + 1
        texts = CHOICES.get(name) or [word for word in ALL_WORDS if len(word) <= longest]
        columns.append([{name: text} for text in texts])
    if names & {"<one>", "<two>"}:
        columns.append([{"<one>": one, "<two>": two} for one, two in LEXEMES])
    for chosen in product(*columns):
        parts = {name: text for choice in chosen for name, text in choice.items()}
        if len(parts.get("~", "")) + len(parts.get("X", "")) <= 5:
            yield parts


def linked_pairs(text, words, only=None):
    rules = parse_rules(DEFINITIONS + text)
    if only:
        rules = rules.without(rule.name for rule in rules.rules if rule.name != only)
    constraints = compile_rules(rules, words)
    return {frozenset(named[:2]) for named in constraints.named(constraints.attract)}


def among(group):
    return set(map(frozenset, combinations(group, 2)))


@st.composite
def entries(draw):
    """A head and some forms. The head has each part unchanged, perhaps twice."""
    names = draw(
        st.sampled_from(
            [
                ["~"],
                ["~", "~"],
                ["P", "~"],
                ["~", "X"],
                ["C1", "C2"],
                ["C1", "P", "C1"],
                ["C1", "~", "C2"],
                ["<one>"],
                ["P", "<one>"],
                ["~", "<two>"],
            ]
        )
    )
    head = draw(st.permutations(names + draw(st.lists(slots, max_size=2))))
    usable = [*names, "C2", *(f"{{swap({name})}}" for name in names if name[0] != "<")]
    if names[-1].startswith("<"):
        usable += ["<one>", "<two>"]
    items = st.lists(st.one_of(slots, st.sampled_from(usable)), max_size=3)
    forms = []
    for _ in range(draw(st.integers(1, 3))):
        form = list(draw(st.permutations([*draw(items), "~" if "~" in names else names[0]])))
        if draw(st.booleans()):
            form.append("L")
        elif "~" in form:
            form.insert(form.index("~"), draw(st.sampled_from([("",), "N"])))
        forms.append(form)
    return list(head), forms


def names_in(form):
    names = {item for item in form if isinstance(item, str)} - {"N", "L"}
    return {name.removeprefix("{swap(").removesuffix(")}") for name in names}


@settings(max_examples=100)
@given(
    words=vocabularies,
    entry=entries(),
    kind=st.sampled_from(["attract", "paradigm"]),
    alternatives=st.lists(st.tuples(st.sampled_from(list(TESTS)), st.booleans()), max_size=2),
    wanted=st.booleans(),
    layout=st.sampled_from(["arrow", "table", "condition on the entry"]),
    cut_prefixes=st.booleans(),
)
def test_entries_with_parts(words, entry, kind, alternatives, wanted, layout, cut_prefixes):
    head, forms = entry
    names = names_in(head).union(*map(names_in, forms))
    alternatives = [
        (test, is_plain)
        for test, is_plain in alternatives
        if test[0].islower() or test.split()[0] in names
    ]
    is_class = bool(names & {"<one>", "<two>"})
    tests = " or ".join(test if is_plain else f"not {test}" for test, is_plain in alternatives)
    condition = f"{'if' if wanted else 'unless'} {tests}" if tests else ""
    if layout == "table":
        body = "".join(f"\n| row {at} | {written(form)} |" for at, form in enumerate(forms))
    else:
        body = " -> " + ", ".join(map(written, forms))
    opening = "class r(<one>b, <two>)" if is_class else f"{kind} r"
    separator = " " if layout == "condition on the entry" else "\n"
    text = f"{opening}: {written(head)}{body}{separator}{condition}\n{LISTING if is_class else ''}"

    known, expected = set(words), set()
    for parts in every_choice(names):
        heads = known.intersection(spelled(head, parts))
        found = {word for form in forms for word in spelled(form, parts)} & known if heads else None
        for word in heads:
            passed = any(TESTS[test](word, parts, known) == plain for test, plain in alternatives)
            if alternatives and passed != wanted:
                continue
            if is_class or kind == "paradigm":
                expected |= among(found | {word})
            else:
                expected |= {frozenset((word, other)) for other in found - {word}}
    with patch.object(speller, "_LOOKUPS_FOR_A_CUT", 0 if cut_prefixes else 1000):
        assert linked_pairs(text, words) == expected


@settings(max_examples=50)
@given(words=vocabularies, entry=entries(), cut_prefixes=st.booleans())
def test_paradigms_with_no_arrow(words, entry, cut_prefixes):
    """A lexeme is found through any form that shows all of its parts unchanged."""
    forms = [[item for item in form if item != "L"] for form in (entry[0], *entry[1])]
    names = set().union(*map(names_in, forms))
    principal = names & {"<one>", "<two>"}
    opening = "class r(<one>b, <two>)" if principal else "paradigm r"
    text = f"{opening}: {', '.join(map(written, forms))}\n{LISTING if principal else ''}"
    telling = [
        form
        for form in forms
        if not any(item == "N" or "swap" in item for item in form)
        and names_in(form) >= names - principal
        and (not principal or names_in(form) & principal)
    ]
    try:
        with patch.object(speller, "_LOOKUPS_FOR_A_CUT", 0 if cut_prefixes else 1000):
            linked = linked_pairs(text, words)
    except RuleError as error:
        assume("no arrow" not in str(error))  # The forms were all the same.
        assert not telling
        return

    known, expected = set(words), set()
    for parts in every_choice(names):
        if any(known.intersection(spelled(form, parts)) for form in telling):
            expected |= among({word for form in forms for word in spelled(form, parts)} & known)
    assert linked == expected


@settings(max_examples=40)
@given(
    words=vocabularies, endings=slots, prefixes=slots, kind=st.sampled_from(["attract", "paradigm"])
)
def test_affixes_on_every_form(words, endings, prefixes, kind):
    text = (
        f"paradigm base: ~я -> ~{written([endings])}\n"
        f"{kind} r: ~ -> {written([prefixes])}~\n extends base\n unless word ends aa"
    )
    known, expected = set(words), set()
    for lemma in [word for word in words if len(word) > 1 and word.endswith("я")]:
        forms = {lemma, *(lemma[:-1] + ending for ending in endings)} & known
        hosts = [form for form in forms if len(forms) > 1 and not form.endswith("aa")]
        added = {
            (host, prefix + host)
            for host, prefix in product(hosts, prefixes)
            if prefix and prefix + host in known
        }
        if kind == "attract":
            for host, new in added:
                expected |= among({host, new}) | among({lemma, new}) | among({lemma, host})
        elif added:
            expected |= among(forms | {new for _, new in added})
    assert linked_pairs(text, words, only="r") == expected


@settings(max_examples=40)
@given(
    words=vocabularies,
    endings=slots,
    lemmas=st.lists(st.sampled_from(SHORT_WORDS), min_size=2, max_size=2, unique=True),
)
def test_exceptions_for_whole_lexemes(words, endings, lemmas):
    known = {*words, *lemmas}
    rules = f"paradigm base: ~ -> ~{written([endings])}\nattract r: ~ -> a~\n"
    one, other = ({lemma, *(lemma + ending for ending in endings)} & known for lemma in lemmas)

    untouched = {pair for pair in linked_pairs(rules, sorted(known), "r") if not pair & one}
    assert linked_pairs(f"{rules} except forms of {lemmas[0]}", sorted(known), "r") == untouched

    kept = linked_pairs(f"{rules}never forms of {lemmas[0]}, {lemmas[1]}", sorted(known))
    lost = linked_pairs(rules, sorted(known)) - kept
    assert frozenset(lemmas) not in kept
    assert kept.isdisjoint(map(frozenset, product(one - other, other - one)))
    assert lost <= set(map(frozenset, product(one, other)))
