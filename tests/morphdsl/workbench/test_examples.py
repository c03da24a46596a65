import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphdsl import MorphError, check_rules, compile_rules, load_rules, parse_rules

PLURAL = "attract plural: ~ -> ~s\n"
OPPOSITES = f"{PLURAL}except unties\nrepel negated: ~ -> un~\nrepel transitively\n"


def findings(text):
    """The code of each warning, or the message of each error."""
    found = check_rules(parse_rules(f"language en\n{text}")).diagnostics
    return [note.message if note.severity == "error" else note.code for note in found]


@pytest.mark.parametrize(
    ("line", "tests"),
    [
        ("a b, c d", ["a b", "c d"]),
        ("a b c, d e, f g given h", ["a b c", "d e", "f g"]),
        ("a, b, c", ["a b c"]),
        ("a, b c", ["a b c"]),
        ("a b, c", ["a b c"]),
        ("a b, c d, e", ["a b", "c d e"]),
    ],
)
def test_a_comma_between_pairs_starts_another_test(line, tests):
    (rule,) = parse_rules(f"language en\n{PLURAL}reject {line}").rules
    assert [" ".join(example.words) for example in rule.examples] == tests


def test_every_test_on_a_line_is_run():
    assert findings(f"{PLURAL}reject cat dog, new news") == [
        "rejects-nothing",
        "rule `plural` links new and news, which this line rejects",
    ]
    assert findings(f"{PLURAL}expect cat cats, dog dogs") == []
    assert findings(f"{PLURAL}expect cat cats, dog dig") == [
        "rule `plural` does not link dog and dig"
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{PLURAL}if stem longer than 3\nreject new news",
        f"{PLURAL}except news\nreject new news newt",
        f"{PLURAL}reject new news\nignore news",
        f"{PLURAL}reject new news\nnever new news",
        f"{PLURAL}reject new news\nrepel other: new -> news",
        f"{PLURAL}reject cat dog\nallow rejects-nothing",
        f"{OPPOSITES}reject tie unties given untie",
    ],
)
def test_a_reject_that_tests_something_gets_no_warning(text):
    assert findings(text) == []


@pytest.mark.parametrize(
    "text",
    [
        f"{PLURAL}reject cat dog",
        f"{PLURAL}except news\nreject new nwes",
        "paradigm verb: ~ -> ~{s, ed}\nif stem longer than 2\nreject bes bed",
        f"{OPPOSITES}reject tie unties",
    ],
)
def test_a_reject_that_cannot_fail_gets_a_warning(text):
    assert findings(text) == ["rejects-nothing"]


@pytest.mark.parametrize("line", ["except from", "ignore from"])
@pytest.mark.parametrize("word", ["x" * 101, "ß" * 51], ids=["long", "long when folded"])
def test_a_listed_word_that_compiles_can_be_read_back(cli, write, line, word):
    write("list.txt", f"{word}\nnews\n")
    write("r.morph", f'language en\nalike {{ß: ss}}\n{PLURAL}{line} "list.txt"\n')
    write("words.txt", "cat\ncats\n")
    cli("morphdsl compile r.morph --vocab words.txt -o folder")
    rules = load_rules("folder/resolved.morph")
    pairs = compile_rules(rules, ["cat", "cats", "new", "news"])
    assert [pair[:2] for pair in pairs.named(pairs.attract)] == [("cat", "cats")]


def test_rules_too_long_to_be_read_back_are_not_saved(cli, write, monkeypatch):
    monkeypatch.setattr("morphdsl.constraints.saving.LARGEST_RESOLVED_FILE", 100)
    write("list.txt", "x" * 100)
    write("words.txt", "cat\ncats\n")
    write("r.morph", f'language en\n{PLURAL}ignore from "list.txt"\n')
    assert "shorten the lists" in cli("morphdsl compile r.morph --vocab words.txt", 1).stderr


@pytest.mark.parametrize("line", ["except", "ignore", "never"])
@given(st.text("ab#{}[]()~$,;:=->'\\. \u00a0\u2028\x85\x1c\ufeffİ", min_size=1, max_size=5))
def test_any_list_that_is_read_can_be_written_into_the_rules(write, line, word):
    partner = "\tnew" if line == "never" else ""
    write("list.txt", "".join(f"{text}{partner}\n" for text in ("news", word, "cats", "dogs")))
    try:
        rules = parse_rules(f'language en\n{PLURAL}{line} from "list.txt"\n')
    except MorphError:
        return
    again = parse_rules(rules.text)
    assert (again.rules[0].exceptions, set(again.never)) == (
        rules.rules[0].exceptions,
        set(rules.never),
    )


def test_the_rules_of_an_included_bundled_file_are_not_called_idle():
    rules = parse_rules('include "paper/en.morph"\nattract mine: ~ -> ~zz')
    (found,) = check_rules(rules, ["walk", "walks"]).diagnostics
    assert "`mine` matches nothing" in found.message
