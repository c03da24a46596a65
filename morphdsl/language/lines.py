"""Cutting a file into statements: comments, continued lines and the brackets that continue them."""

import re
from collections.abc import Iterator

from morphdsl.language.diagnostics import Source, Span, mistake

DEEPEST_NESTING = 30

# These two match quoted text as well, so that a `#` or a bracket inside it is passed over.
_COMMENT = re.compile(r'(?P<quoted>"[^"\n]*")|#.*')
_BRACKET = re.compile(r'"[^"\n]*"|[{}\[\]()]')
# People who write from right to left put these invisible marks around words, as `explain` does.
_DIRECTION_MARK = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_CLOSING = {"{": "}", "[": "]", "(": ")"}
_STRIPPED_LINE = re.compile(r"\S(.*\S)?")
_CONTINUING_STARTS = ("|", "or ")
_CONTINUING_ENDS = (",", ";", ":", "=", "->", "→")
# Such a line is a new statement even if the one above is unfinished. In a list a keyword is just a
# word, and then a comma, a colon or a bracket follows it. Keywords that are not named here may
# start a line of `never` pairs.
_STARTS_STATEMENT = re.compile(
    r"""
      (language|include|alike|lowercase|paradigm|attract|repel|never|ignore
       |if|unless|except|expect|reject|allow) \s+ (?!->) [^\s,;:}\]→]
    | (set|map|letter|part) \s+ [^\s=]+ \s* =
    | class \s+ [^\s(]+ \s* \(
    """,
    re.VERBOSE,
)
# These are new statements after a spare semicolon. The last is a listing.
_AFTER_ENTRY = re.compile(r"(lemma|extends)\s+(?!->)[^\s,;→]|exclusive$|[\w-]+:")


def split_statements(source: Source) -> Iterator[tuple[Span, str]]:
    """Each statement's place, and its text with spaces in place of comments."""
    code = _DIRECTION_MARK.sub(" ", _COMMENT.sub(_blank_comment, source.text))
    start = end = open_brackets = 0
    continues = ends_entry = False
    for line in _STRIPPED_LINE.finditer(code):
        joins_above = end > 0 and line[0].startswith(_CONTINUING_STARTS)
        starts = _STARTS_STATEMENT.match(line[0]) or (ends_entry and _AFTER_ENTRY.match(line[0]))
        if not joins_above and (not continues or starts):
            if end:
                yield Span(source, start, end), code[start:end]
            start = line.start()
            open_brackets = 0
        end = line.end()
        for bracket in _BRACKET.findall(line[0]):
            if bracket in _CLOSING:
                open_brackets += 1
            elif bracket in _CLOSING.values():
                open_brackets -= 1
        continues = open_brackets > 0 or line[0].endswith(_CONTINUING_ENDS)
        ends_entry = open_brackets == 0 and line[0].endswith(";")
    if end:
        yield Span(source, start, end), code[start:end]


def _blank_comment(found: re.Match[str]) -> str:
    return found["quoted"] or " " * len(found[0])


def check_brackets(span: Span, code: str) -> None:
    """Refuse a statement whose brackets do not pair up, or nest too deeply."""
    opened: list[re.Match[str]] = []
    for bracket in _BRACKET.finditer(code):
        if bracket[0] in _CLOSING:
            opened.append(bracket)
            if len(opened) > DEEPEST_NESTING:
                heading = code.partition(":")[0][:40]
                raise mistake(
                    span.part(*bracket.span()),
                    f"`{heading}` nests brackets more than {DEEPEST_NESTING} deep",
                    "write the alternatives side by side",
                )
        elif bracket[0] in _CLOSING.values():
            if not opened:
                raise mistake(
                    span.part(*bracket.span()),
                    f"this `{bracket[0]}` closes nothing",
                    "remove it, or open it",
                )
            if _CLOSING[opened[-1][0]] != bracket[0]:
                break
            opened.pop()
    if opened:
        unclosed = opened[-1]
        raise mistake(
            span.part(*unclosed.span()),
            f"this `{unclosed[0]}` is never closed",
            f"add `{_CLOSING[unclosed[0]]}` where the list ends",
        )
