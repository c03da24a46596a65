import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import compile_rules, explain_pair, parse_rules


def explained(text, words):
    """The first two words are the pair."""
    words = words.split()
    return explain_pair(parse_rules("language xx\n" + text), *words[:2], words)


def test_every_near_miss_is_listed_with_the_nearest_first():
    text = """paradigm headless: ~x -> ~{a, ab}
        attract far: ~ -> ~b
            if stem ends q
            if known ~q
        attract near: ~ -> ~b
            if known ~q
        attract nearest: ~ -> ~b
            except tab
    """
    steps = explained(text, "ta tab").steps
    assert [step.rule for step in steps] == ["nearest", "near", "far", "headless"]


NOUN = "paradigm noun: ~ -> ~s if stem longer than 2\n"
CLITIC = "paradigm clitic: ~ -> l~\n extends noun\n"


@pytest.mark.parametrize(
    ("text", "words", "said"),
    [
        (
            "part P = {an, zu}\nattract a: P~en -> Pge~t\n unless P is zu",
            "zumachen zugemacht",
            "on the stem `mach` with P = zu, but `unless P is zu` stops it",
        ),
        (
            "class c(<base>en, <past>): <base>en -> <past>\n except gab\nc: geben gab",
            "geben gab",
            "with <base> = geb, <past> = gab, but `except gab` stops it",
        ),
        (NOUN, "it its", "but `if stem longer than 2` stops it"),
        (
            "attract a: ~ -> ~s\n if stem ends k or known ~ed",
            "it its",
            "`if stem ends k or known ~ed`",
        ),
        (
            "paradigm own: it, its\n exclusive\nattract a: ~ -> ~e",
            "it ite its",
            "but rule `own` comes first and is `exclusive`",
        ),
        (
            NOUN + "attract a: ~ -> ~e\n except forms of cat",
            "cats catse cat",
            "`except forms of cat` stops it",
        ),
        (
            "paradigm a: ~ -> ~{e, en, s}\nnever forms of kohl, kohle",
            "kohls kohle kohl",
            "a `never forms of` line keeps them apart",
        ),
        (NOUN + CLITIC, "cat lcat", "`extends noun` needs cat to be a form there"),
        (
            NOUN + CLITIC + " except lcats",
            "cat lcats cats",
            "link lcats through cats on the stem `cats`, but `except lcats` stops it",
        ),
        (NOUN + CLITIC, "it lits its", "link it with its, which `clitic` turns into lits on"),
        (
            "paradigm noun: ~ -> ~{s, a}\n" + CLITIC,
            "cat lcats cata",
            "rule `clitic` would link them, but the vocabulary lacks cats",
        ),
        (
            "decompose\nattract a: ~다 -> ~ㄴ다\n unless stem is 가",
            "가다 간다",
            "on the stem `가`, but",
        ),
        ("attract a: ~ -> ~{s, ed}", "asks asked ask", "both are forms of ask, but rule `a` is no"),
        (NOUN + "ignore go", "go went", "no rule may link go, because of `ignore go`"),
    ],
)
def test_each_construct_is_named(text, words, said):
    assert said in explained(text, words).steps[0].text


@pytest.mark.parametrize(
    ("text", "words", "suggestion"),
    [
        ("", "cities city", "new-rule: ~y -> ~ies"),
        ("", "machen gemacht", "new-rule: ~en -> ge~t"),
        ("", "buku buku-buku", "new-rule: ~ -> ~-~"),
        ("", "sulat sumulat", "new-rule: s~ -> sum~"),
        ("", "Go Went", "new-rule: go -> went"),
        ("", "eu eu:n", 'new-rule: ~ -> ~":n"'),
        ("", "co-op co-ed", "new-rule: ~-op -> ~-ed"),
        ("", "mp3 mp3s", 'new-rule: ~"3" -> ~"3s"'),
        ("decompose", "가다 간다", "new-rule: ~다 -> ~ㄴ다"),
        ("attract new-rule: ~ -> ~x", "cat cats", "new-rule-2: ~ -> ~s"),
        ("paradigm own: cat, kitten\n exclusive", "cat cats kitten", "new-rule: cat -> cats"),
    ],
)
def test_the_suggestion_is_the_plainest_rule(text, words, suggestion):
    assert explained(text, words).suggestion == f"attract {suggestion}"


LINES = [
    "decompose",
    "alike {é: a}",
    "part A = {a, b}",
    "set if = {a}",
    "attract new-rule: ~ -> ~q",
    "paradigm own: ~ -> ~{z}\n exclusive",
]
PIECES = [*"abéß-'3:#~∅ ,ℂ가간", "\u0301", "\u200d", "if", "or", "stem", "->", "<a>", "ab"]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(LINES), unique=True), WORDS, WORDS, WORDS, st.booleans())
def test_a_suggestion_parses_and_links_the_pair(lines, start, stem, end, is_capital):
    words = [stem, start + stem[1:] + end, stem + "z"]
    words = [word.capitalize() if is_capital else word for word in words]
    text = "\n".join(["language xx", *lines])
    found = explain_pair(parse_rules(text), *words[:2], words)
    if "no rule has this change" in found.steps[-1].text:
        constraints = compile_rules(parse_rules(f"{text}\n{found.suggestion}"), words)
        assert set(found.words) in [
            set(pair[:2]) for pair in constraints.named(constraints.attract)
        ]
    else:
        assert found.suggestion is None
