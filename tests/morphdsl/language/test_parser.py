import pytest
from attrs import frozen
from lark import Lark

from morphdsl import RuleError, parse_rules
from morphdsl.language import model, nodes, parser
from morphdsl.language.diagnostics import Source

RULE = "language en\nattract plural: ~ -> ~s\n"


def test_a_node_has_named_fields_and_its_place():
    text = "# a comment\nmap soft = final {k: č,\n  h: } else ~  # another\n"
    (node,) = parser.parse(Source("t.morph", text), [])
    assert isinstance(node, nodes.MapDefinition)
    assert (node.name.text, str(node.name.span), node.position) == ("soft", "t.morph:2:5", "final")
    assert [change.span.text for change in node.table] == ["k: č", "h:"]
    assert node.table[1].result is None
    assert node.otherwise.span.text == "~"


@pytest.mark.parametrize(
    ("line", "words", "given"),
    [
        ("give gave given gives", "give gave", "gives"),
        ("give, gave, given gives, giving", "give gave", "gives giving"),
        ("give given", "give given", ""),
        ("given, give", "given give", ""),
        ('give gave "given"', "give gave given", ""),
        ("give gave givens", "give gave givens", ""),
        ("give gave given", "give gave", ""),
        ("give given given gave given", "give given", "gave given"),
    ],
)
def test_given_is_a_keyword_once_and_after_two_words(line, words, given):
    (example,) = parse_rules(f"{RULE}expect {line}").rules[0].examples
    assert (" ".join(example.words), " ".join(example.given)) == (words, given)


@pytest.mark.parametrize(
    "lines",
    [
        "set ending {s}\nattract a: ~ -> ~${ending}",
        "map soft = {k: č}\nattract a: ~ -> soft(~)",
        "repel a: ~ -> {un~\n  expect do undo\nrepel b: ~ -> in~\n  unless taken by a",
        "  if stem\n  expect walk walks",
    ],
)
def test_a_syntax_error_causes_no_errors_below_it(lines):
    with pytest.raises(RuleError) as raised:
        parse_rules(RULE + lines)
    assert [found.span.line for found in raised.value.diagnostics] == [3]


def test_a_new_condition_needs_only_a_grammar_line_and_a_class(monkeypatch):
    @frozen
    class CountOf(model.ConditionTest):
        subject: str
        count: int
        texts: tuple[str, ...]

    line = 'SUBJECT "has" NUMBER texts -> count_of'
    grammar = parser._parser().source_grammar.replace("\ntest: ", f"\ntest: {line}\n    | ")
    extended = Lark(grammar, parser="lalr", propagate_positions=True)
    monkeypatch.setattr(parser, "_tree", extended.parse)
    monkeypatch.setattr(model, "CountOf", CountOf, raising=False)
    rules = parse_rules("set vowel = {a, e}\n" + RULE + "unless stem has 2 ${vowel}")
    (condition,) = rules.rules[0].conditions
    assert (condition.test, condition.wanted) == (CountOf("~", 2, ("a", "e")), False)
