import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphdsl import Analysis, check_rules, parse_rules
from morphdsl.constraints.compiler import sources_of
from morphdsl.constraints.resolving import resolve, resolve_among

VERB = "attract verb: ~en -> ~e\n"
PLURAL = "attract plural: ~ -> ~e\n"
COMPETING = f"{VERB}{PLURAL}except taken by verb\n"
EXPECT = "expect tisch tische\n"
NOUNS = f"{COMPETING}if capitalised\nexpect Tisch Tische\n"


def undone(text, words, **options):
    rules = parse_rules(f"language de\n{text}", "r.morph")
    found = check_rules(rules, words.split(), **options).diagnostics
    return [note.message for note in found if note.code == "expect-undone"]


def test_the_warning_names_the_line_and_the_rule_that_competes():
    assert undone(COMPETING + EXPECT, "tisch tische tischen") == [
        "tisch and tische are in the vocabulary, but do not attract there: `except taken by verb` "
        "at r.morph:4:1 stops rule `plural`, because rule `verb` at r.morph:2:1 takes tische"
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{PLURAL}unless known ~en\n{EXPECT}", "`unless known ~en` at r.morph:3:1 stops"),
        (f"{VERB}exclusive\n{PLURAL}{EXPECT}", "`exclusive` at r.morph:3:1 stops"),
        (f"{PLURAL}{EXPECT}repel odd: ~ -> ~e\nif known ~en", "r.morph:4:1 makes them repel"),
        (
            f"{VERB}{PLURAL}{EXPECT}repel odd: ~ -> ~en\nrepel transitively",
            "`repel transitively` at r.morph:6:1 makes them repel",
        ),
        (f"repel odd: ~ -> ~e\nunless known ~en\n{EXPECT}", "do not repel there: `unless known"),
        (
            "attract a: ~ -> ~x\nunless known ~en\nrepel b: ~ -> un~\nrepel transitively\n"
            "expect untisch tischx given tisch",
            "builds on a link",
        ),
    ],
)
def test_each_way_of_undoing_a_link(text, reason):
    found = undone(text, "tisch tische tischen tischx untisch")
    assert [reason in message for message in found] == [True]


def test_never_forms_can_undo_a_link():
    text = "attract a: ~ -> ~s, ~n\nexpect tische tischen\nattract b: ~t -> ~n\n"
    text += "attract c: ~o -> ~e\nnever forms of tischo, tischet"
    (message,) = undone(text, "tische tischen tischo tischet")
    assert message.endswith("`never forms of tischo, tischet` at r.morph:6:1 keeps them apart")


@pytest.mark.parametrize(
    ("text", "words", "warned"),
    [
        (COMPETING + EXPECT, "tisch tische", 0),
        (COMPETING + EXPECT, "tische tischen", 0),
        (COMPETING + EXPECT + "allow expect-undone", "tisch tische tischen", 0),
        (COMPETING + EXPECT + "attract listed: tisch -> tische", "tisch tische tischen", 0),
        (COMPETING + "expect tisch tische given stuhl", "tisch tische tischen", 0),
        (COMPETING + "expect tisch tische, fisch fische", "tisch tische tischen", 1),
        (COMPETING + "expect tisch tischen", "tisch tische tischen", 0),  # This is an error.
        (COMPETING + EXPECT, "Tisch Tische Tischen", 1),
        (COMPETING + EXPECT, "Tisch Tische tischen tisch tische", 0),
        (COMPETING + EXPECT, "tisch tische tischen TISCH TISCHE", 1),
        (COMPETING + EXPECT, "Tisch tische tischen", 0),
        (NOUNS, "tisch tische Tisch Tische", 0),
        (NOUNS, "Haus tisch tische", 0),
        (NOUNS, "tisch tische Tisch Tische Tischen", 1),
        (NOUNS, "tisch tische tischen", 1),
        ("alike {ß: ss}\nparadigm a: ~ -> ~e\nexpect maß mass maße", "mass masse", 0),
    ],
)
def test_when_the_warning_is_given(text, words, warned):
    assert len(undone(text, words)) == warned


@pytest.mark.parametrize(("more", "warned"), [("", 1), ("tisch_N tische_N", 0), ("tisch_N", 1)])
def test_one_tag_is_enough(more, warned):
    words = f"tisch_V tische_V tischen_V {more}"
    assert len(undone(COMPETING + EXPECT, words, key_pattern="{word}_{tag}")) == warned


@given(st.dictionaries(st.text("ab", min_size=1, max_size=4), st.booleans(), min_size=8))
def test_resolving_among_some_words_gives_their_pairs(is_wanted):
    rules = "paradigm a: ~ -> ~{a, b}\nrepel b: ~ -> b~\nrepel transitively\nnever a ab, b bb"
    sources = sources_of(Analysis(parse_rules(f"language en\n{rules}"), list(is_wanted)))
    wanted = np.array(list(is_wanted.values()))

    def among(pairs):
        return pairs[wanted[pairs.left] & wanted[pairs.right]].codes().tolist()

    whole, part = resolve(sources), resolve_among(sources, wanted)
    assert (among(part.attract), among(part.repel)) == (among(whole.attract), among(whole.repel))
