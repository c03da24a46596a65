"""Cutting the principal parts of a class out of the whole words that are listed for it."""

from attrs import frozen

from morphdsl.language import nodes, patterns
from morphdsl.language.diagnostics import Diagnostic, Span, mistake
from morphdsl.language.entries import MOST_IN_A_SLOT
from morphdsl.language.model import NO_TEXT, Options
from morphdsl.language.pattern_reader import PatternReader
from morphdsl.language.patterns import Part

MOST_LEXEMES = 20_000

_NO_FORM = ("-", "–", "—")


@frozen
class _PrincipalPart:
    """One place in a class's heading, such as `ge<perfect>en`."""

    name: str
    span: Span
    affixes: list[tuple[str, str]]  # the longest first

    def cut_from(self, word: str) -> str | None:
        for prefix, suffix in self.affixes:
            if word.startswith(prefix) and word[len(prefix) :].endswith(suffix):
                return word[len(prefix) : len(word) - len(suffix)]
        return None


def read_lexemes(
    node: nodes.Class,
    lexemes: list[nodes.WordList],
    reader: PatternReader,
    problems: list[Diagnostic],
) -> Options:
    """The principal parts of each lexeme. A faulty lexeme goes to `problems`."""
    heading: list[_PrincipalPart] = []
    for place in node.principal_parts.options:
        heading.append(_principal_part(place, reader))
        if heading[-1].name in (earlier.name for earlier in heading[:-1]):
            message = f"`{heading[-1].name}` is named twice"
            raise mistake(place.span, message, "give each principal part its own name")
    if len(lexemes) > MOST_LEXEMES:
        message = f"this class has more than {MOST_LEXEMES:,} lexemes"
        raise mistake(node.name.span, message, "leave the regular ones to a rule with `~`")
    rows = [_row(lexeme, heading, reader, problems) for lexeme in lexemes]
    return Options(tuple(part.name for part in heading), tuple(dict.fromkeys(filter(None, rows))))


def _principal_part(node: nodes.Pattern, reader: PatternReader) -> _PrincipalPart:
    pattern = reader.forms(node)
    parts = list(pattern.measure.parts)
    if len(parts) == 1 and parts[0] == Part(parts[0].name) and parts[0].name.startswith("<"):
        texts = reader.spell_out(patterns.listed(pattern), node.span, MOST_IN_A_SLOT, NO_TEXT)
        if all(text.count(NO_TEXT) == 1 for text in texts):
            longest_first = sorted(texts, key=len, reverse=True)
            affixes = [text.partition(NO_TEXT)[::2] for text in longest_first]
            return _PrincipalPart(parts[0].name, node.span, affixes)
    name = node.span.text if node.span.text.isalpha() else "name"
    raise mistake(
        node.span,
        "each place in a class's brackets has one principal part",
        f"write `<{name}>`, with any letters that all the listed words have: `<{name}>en`",
    )


def _row(
    lexeme: nodes.WordList,
    heading: list[_PrincipalPart],
    reader: PatternReader,
    problems: list[Diagnostic],
) -> tuple[str, ...] | None:
    if len(lexeme.words) != len(heading):
        wanted = " ".join(part.span.text for part in heading)
        message = f"the class takes {len(heading)} words for each lexeme, not {len(lexeme.words)}"
        fix = f"list `{wanted}`, with `-` for one that is lacking and `;` before the next lexeme"
        problems.append(Diagnostic(lexeme.span, message, fix))
        return None
    row = []
    for word, part in zip(lexeme.words, heading, strict=True):
        if word.text in _NO_FORM:
            row.append(NO_TEXT)
            continue
        text = part.cut_from(reader.spelling.fold(reader.word(word)))
        if text is None:
            message = f"`{word.text}` does not fit `{part.span.text}`"
            fix = "check the order of the words, or list this lexeme in another class"
            problems.append(Diagnostic(word.span, message, fix))
            return None
        row.append(text)
    return tuple(row)
