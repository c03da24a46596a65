"""Parsing each statement with the Lark grammar, and making nodes of the result."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any

from lark import Lark, ParseTree, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.tree import Meta

from morphdsl.language import model, nodes
from morphdsl.language.diagnostics import Diagnostic, RuleError, Source, Span
from morphdsl.language.keywords import CELL_USAGE, CLAUSE_USAGE, LISTING_USAGE, USAGE
from morphdsl.language.lines import check_brackets, split_statements
from morphdsl.language.paradigm_tables import read_cells
from morphdsl.language.patterns import Label
from morphdsl.language.syntax_errors import syntax_error, unknown_keyword

MOST_STATEMENTS = 10_000
MOST_ENTRIES = 5_000
_LONGEST_KEPT = 1000

# A line that lists the lexemes of a class starts with its name and a colon, and has only words.
_LISTING = re.compile(r"(?P<name>[^\s:]+)\s*:(?!.*(~|->|→))", re.DOTALL)


def parse(source: Source, problems: list[Diagnostic]) -> Iterator[nodes.Statement]:
    """The statements of a file. Syntax errors go to `problems`, and parsing goes on."""
    statements = list(split_statements(source))
    if excess := _past_limits(statements):
        problems.append(excess)
        return
    for span, code in statements:
        keyword = code.split(maxsplit=1)[0]
        listing = _LISTING.match(code)
        try:
            if keyword in USAGE:
                yield _parse(span, code, "start", USAGE[keyword])
            elif listing and listing["name"] not in USAGE:
                yield _parse(span, code, "listing", LISTING_USAGE)
            else:
                raise unknown_keyword(span, code)
        except RuleError as error:
            problems.extend(error.diagnostics)
            if keyword in CLAUSE_USAGE:
                yield nodes.UnparsedClause(span)
            else:
                yield nodes.Unparsed(span, _name_after_keyword(span, code))


def _past_limits(statements: list[tuple[Span, str]]) -> Diagnostic | None:
    """These limits are checked before parsing, since that is what would take long."""
    if len(statements) > MOST_STATEMENTS:
        span, _ = statements[MOST_STATEMENTS]
        message = f"the file has more than {MOST_STATEMENTS:,} rules, definitions and other lines"
        return Diagnostic(span, message, "join the lists of neighbouring lines with commas")
    entries = 0
    for span, code in statements:
        if code.startswith(("paradigm", "attract", "repel", "class")):
            entries += 1 + code.count(";")
        if entries > MOST_ENTRIES:
            fix = "list words in a `class`, or give `fitter run` a table of them with --attract"
            return Diagnostic(span, f"the rules have more than {MOST_ENTRIES:,} entries", fix)
    return None


@cache
def _parser() -> Lark:
    grammar = files("morphdsl.grammar").joinpath("morph.lark").read_text(encoding="utf-8")
    starts = ["start", "listing", "patterns"]
    return Lark(grammar, parser="lalr", propagate_positions=True, start=starts)


def _tree(code: str, start: str) -> ParseTree:
    """An editor reads the whole file at each keystroke, so the trees of short texts are kept."""
    return _kept_tree(code, start) if len(code) < _LONGEST_KEPT else _parser().parse(code, start)


@lru_cache(maxsize=2048)
def _kept_tree(code: str, start: str) -> ParseTree:
    return _parser().parse(code, start)


def _parse(span: Span, code: str, start: str, usage: str) -> Any:
    """The node for a text that the grammar's rule `start` describes."""
    check_brackets(span, code)
    try:
        return _NodeMaker(span).transform(_tree(code, start))
    except UnexpectedInput as error:
        ends_early = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(code) if ends_early else error.pos_in_stream or 0
        raise syntax_error(span, code, position, usage) from None
    except VisitError as error:  # Lark wraps a mistake that is found in a paradigm table.
        raise error.orig_exc from None


def _parse_cell(span: Span, code: str) -> nodes.Patterns:
    cell: nodes.Patterns = _parse(span, code, "patterns", CELL_USAGE)
    return cell


def _name_after_keyword(span: Span, code: str) -> nodes.Name | None:
    """The name in a faulty statement, if the parser gets that far."""
    with suppress(UnexpectedInput):
        for token in islice(_parser().parse_interactive(code, "start").iter_parse(), 2):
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
    table = entries = conditions = alternatives = _as_tuple
    word_pairs = word_lists = names = others = given = _as_tuple
    patterns = _with_tuple(nodes.Patterns)
    pattern = _with_tuple(nodes.Pattern)
    choice = _with_tuple(nodes.Choice)
    optional = _with_tuple(nodes.Optional)
    words = _with_tuple(nodes.Words)

    @v_args(inline=True)
    def table_entry(self, table: nodes.Patterns) -> nodes.Entry:
        """A table with no lemma above it is a paradigm with no arrow."""
        return nodes.Entry(table.span, table, None, (), None)

    @v_args(inline=True, meta=True)
    def labelled_option(
        self, meta: Meta, label: str, pattern: nodes.Pattern | None
    ) -> nodes.Pattern:
        span, name = self.span_of(meta), " ".join(label.removesuffix(":").split())
        return nodes.Pattern(span, (nodes.Labelled(span, Label(name), pattern),))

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

    def PRINCIPAL(self, token: Token) -> nodes.Principal:
        return nodes.Principal(self.span_of(token), str(token))

    def SUBJECT(self, token: Token) -> nodes.Subject:
        return nodes.Subject(self.span_of(token), str(token))

    def ANY_LETTERS(self, token: Token) -> nodes.AnyLetters:
        return nodes.AnyLetters(self.span_of(token), token.startswith("["))

    def PARADIGM_TABLE(self, token: Token) -> nodes.Patterns:
        return read_cells(self.span_of(token), str(token), _parse_cell)

    def FROM_FILE(self, token: Token) -> nodes.FromFile:
        return nodes.FromFile(self.span_of(token), token.split('"')[1])

    def NUMBER(self, token: Token) -> int:
        return int(token)

    def RELATION(self, token: Token) -> str:
        return token.split()[0]  # `ends with` and `ends in` mean `ends`.

    def COMPARISON(self, token: Token) -> bool:
        return token.startswith("longer")

    def CONDITION(self, token: Token) -> bool:
        return token.rstrip() == "if"

    ENTRY_CONDITION = CONDITION

    def EXPECTATION(self, token: Token) -> bool:
        return str(token) == "expect"

    def AFTER(self, token: Token) -> bool:
        return str(token) == "after"
