"""Parsing each statement with the Lark grammar, and making nodes of the result."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from lark.tree import Meta

from morphdsl.language import model, nodes
from morphdsl.language.diagnostics import Diagnostic, RuleError, Source, Span
from morphdsl.language.keywords import CLAUSE_USAGE, USAGE
from morphdsl.language.lines import check_brackets, split_statements
from morphdsl.language.syntax_errors import syntax_error, unknown_keyword


def parse(source: Source, problems: list[Diagnostic]) -> Iterator[nodes.Statement]:
    """The statements of a file. Syntax errors go to `problems`, and parsing goes on."""
    for span, code in split_statements(source):
        keyword = code.split(maxsplit=1)[0]
        if keyword not in USAGE:
            problems.extend(unknown_keyword(span, code).diagnostics)
            yield nodes.Unparsed(span, None)
            continue
        try:
            yield _parse_statement(span, code)
        except RuleError as error:
            problems.extend(error.diagnostics)
            if keyword in CLAUSE_USAGE:
                yield nodes.UnparsedClause(span)
            else:
                yield nodes.Unparsed(span, _name_after_keyword(span, code))


@cache
def _parser() -> Lark:
    grammar = files("morphdsl.grammar").joinpath("morph.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _parse_statement(span: Span, code: str) -> nodes.Statement:
    check_brackets(span, code)
    try:
        tree = _parser().parse(code)
    except UnexpectedInput as error:
        ends_early = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(code) if ends_early else error.pos_in_stream or 0
        raise syntax_error(span, code, position) from None
    return _NodeMaker(span).transform(tree)


def _name_after_keyword(span: Span, code: str) -> nodes.Name | None:
    """The name in a faulty statement, if the parser gets that far."""
    with suppress(UnexpectedInput):
        for token in islice(_parser().parse_interactive(code).iter_parse(), 2):
            if token.type == "NAME":
                return _NodeMaker(span).NAME(token)
    return None


def _as_tuple(_: object, children: list[Any]) -> tuple[Any, ...]:
    return tuple(children)


def _with_tuple(node: Callable[[Span, tuple[Any, ...]], nodes.Node]) -> Any:
    """A method that makes a node whose one field holds all of a rule's parts."""

    @v_args(meta=True)
    def make(maker: "_NodeMaker", meta: Meta, children: list[Any]) -> nodes.Node:
        return node(maker.span_of(meta), tuple(children))

    return make


class _NodeMaker(Transformer[Token, nodes.Statement]):
    """Lark calls the method that is named after a rule or terminal, from the leaves upwards."""

    def __init__(self, statement: Span) -> None:
        super().__init__()
        self._statement = statement

    def span_of(self, place: Meta | Token) -> Span:
        return self._statement.part(place.start_pos or 0, place.end_pos or 0)

    def __default__(self, rule: str, children: list[Any], meta: Meta) -> nodes.Node:
        """A rule with no method here becomes the node, or the condition's test, of its name."""
        class_name = rule.title().replace("_", "")
        if hasattr(nodes, class_name):
            node: type[nodes.Node] = getattr(nodes, class_name)
            return node(self.span_of(meta), *children)
        return nodes.Test(self.span_of(meta), getattr(model, class_name), tuple(children))

    def __default_token__(self, token: Token) -> str:
        return str(token)

    # These rules have any number of parts.
    table = entries = word_pairs = names = others = given = _as_tuple
    patterns = _with_tuple(nodes.Patterns)
    pattern = _with_tuple(nodes.Pattern)
    choice = _with_tuple(nodes.Choice)
    optional = _with_tuple(nodes.Optional)
    word_pair = _with_tuple(nodes.WordPair)

    @v_args(inline=True)
    def at_least(self, count: int | None) -> int:
        return 1 if count is None else count

    def NAME(self, token: Token) -> nodes.Name:
        return nodes.Name(self.span_of(token), str(token))

    def CALL(self, token: Token) -> nodes.Name:
        return nodes.Name(self.span_of(token), token.removesuffix("("))

    def LETTERS(self, token: Token) -> nodes.Letters:
        return nodes.Letters(self.span_of(token), str(token))

    def QUOTED(self, token: Token) -> nodes.Quoted:
        return nodes.Quoted(self.span_of(token), token.strip('"'))

    def WORD(self, token: Token) -> nodes.Word:
        return self.QUOTED(token) if token.startswith('"') else self.LETTERS(token)

    def SET(self, token: Token) -> nodes.SetReference:
        return nodes.SetReference(self.span_of(token), token.removeprefix("${").removesuffix("}"))

    def FROM_FILE(self, token: Token) -> nodes.FromFile:
        return nodes.FromFile(self.span_of(token), token.split('"')[1])

    def NUMBER(self, token: Token) -> int:
        return int(token)

    def RELATION(self, token: Token) -> str:
        return token.split()[0]  # `ends with` and `ends in` mean `ends`.

    def COMPARISON(self, token: Token) -> bool:
        return token.startswith("longer")

    def CONDITION(self, token: Token) -> bool:
        return str(token) == "if"

    def EXPECTATION(self, token: Token) -> bool:
        return str(token) == "expect"

    def AFTER(self, token: Token) -> bool:
        return str(token) == "after"
