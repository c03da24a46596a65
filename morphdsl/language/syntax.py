"""Cutting a file into statements and parsing each with the Lark grammar."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from attrs import frozen
from lark import Lark, Token, Tree, UnexpectedInput

from morphdsl.language.diagnostics import Diagnostic, RuleError, Source, Span, mistake
from morphdsl.language.slips import USAGE, explain_slip

DEEPEST_NESTING = 30

Node = Tree[Token]

_COMMENT = re.compile(r'("[^"\n]*")|#.*')
_BRACKET = re.compile(r'"[^"\n]*"|[{}\[\]()]')
_CLOSER = {"{": "}", "[": "]", "(": ")"}
_CONTINUES = (",", ";", ":", "=", "->", "→")
# In a list a keyword is just a word, and then a comma, a colon or a bracket follows it.
_STARTS_STATEMENT = re.compile(rf"\s*({'|'.join(USAGE)})\s+(?!->)[^\s,;:}}\]→]")


@frozen
class Statement:
    """One line with its continuations. Without a tree, it could not be parsed."""

    span: Span
    tree: Node | None

    @property
    def keyword(self) -> str:
        return self.span.text.split(maxsplit=1)[0]

    def span_of(self, node: Node | Token) -> Span:
        place = node if isinstance(node, Token) else node.meta
        start = self.span.start
        return Span(self.span.source, start + (place.start_pos or 0), start + (place.end_pos or 0))


def parse(source: Source, problems: list[Diagnostic]) -> Iterator[Statement]:
    """The statements of a file. Syntax errors go to `problems`, and parsing goes on."""
    code = _COMMENT.sub(lambda found: found[1] or " " * len(found[0]), source.text)
    for span in _statement_spans(source, code):
        try:
            yield Statement(span, _parse_statement(span, code[span.start : span.end]))
        except RuleError as error:
            problems.extend(error.diagnostics)
            yield Statement(span, None)


@cache
def _parser() -> Lark:
    grammar = files("morphdsl.grammar").joinpath("morph.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _statement_spans(source: Source, code: str) -> Iterator[Span]:
    start = end = depth = 0
    continues = False
    for line in re.finditer(r"\S(.*\S)?", code):
        if not continues or _STARTS_STATEMENT.match(line[0]):
            if end:
                yield Span(source, start, end)
            start, depth = line.start(), 0
        end = line.end()
        for bracket in _BRACKET.findall(line[0]):
            depth += (bracket in _CLOSER) - (bracket in _CLOSER.values())
        continues = depth > 0 or line[0].endswith(_CONTINUES)
    if end:
        yield Span(source, start, end)


def _parse_statement(span: Span, code: str) -> Node:
    if code.split(maxsplit=1)[0] not in USAGE:
        raise explain_slip(span, code, 0)
    _check_brackets(span, code)
    try:
        return _parser().parse(code)
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", None) == "$END"
        raise explain_slip(span, code, len(code) if at_end else error.pos_in_stream or 0) from None


def _check_brackets(span: Span, code: str) -> None:
    def at(bracket: re.Match[str]) -> Span:
        return Span(span.source, span.start + bracket.start(), span.start + bracket.end())

    opened: list[re.Match[str]] = []
    for bracket in _BRACKET.finditer(code):
        if bracket[0] in _CLOSER:
            opened.append(bracket)
            if len(opened) > DEEPEST_NESTING:
                raise mistake(
                    at(bracket),
                    f"`{code.partition(':')[0][:40]}` nests brackets more than "
                    f"{DEEPEST_NESTING} deep",
                    "write the alternatives side by side",
                )
        elif bracket[0] in _CLOSER.values():
            if not opened:
                raise mistake(
                    at(bracket), f"this `{bracket[0]}` closes nothing", "remove it, or open it"
                )
            if _CLOSER[opened[-1][0]] != bracket[0]:
                break
            opened.pop()
    if opened:
        raise mistake(
            at(opened[-1]),
            f"this `{opened[-1][0]}` is never closed",
            f"add `{_CLOSER[opened[-1][0]]}` where the list ends",
        )


def tokens(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


def branches(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def unquoted(token: Token) -> str:
    """A token's text, or what stands between its quotation marks."""
    return token.split('"')[1] if token.endswith('"') else str(token)
