"""Checking the statements that hold a `{key: result}` table: maps, letters and spellings."""

from morphdsl.language import nodes, patterns
from morphdsl.language.diagnostics import RuleError, Span, mistake
from morphdsl.language.pattern_reader import MARK_HOLDER, MOST_LISTED, PatternReader
from morphdsl.language.patterns import STEM, Letter, LetterBefore, Part, Piece, Slot, StemMap


def read_map(node: nodes.MapDefinition, reader: PatternReader) -> StemMap:
    if node.otherwise and reader.pattern(node.otherwise) != Part(STEM):
        raise mistake(
            node.otherwise.span, "a map can only leave other stems as they are", "write `else ~`"
        )
    changes = []
    for key, change in _changes_by_key(node.table, reader).items():
        changes.append((key, _one_text(change.result, change.span, reader, stem=key)))
    otherwise = "" if node.otherwise else None
    return StemMap(node.name.text, node.position, tuple(changes), otherwise)


def read_letter_before(node: nodes.BeforeDefinition, reader: PatternReader) -> LetterBefore:
    changes = {}
    for key, change in _changes_by_key(node.table, reader).items():
        changes[key] = _one_text(change.result, change.span, reader) + key
    for key, change in _changes_by_key(node.replacing or (), reader).items():
        changes[key] = _one_text(change.result, change.span, reader)
    otherwise = _one_text(node.otherwise, node.otherwise.span, reader) if node.otherwise else None
    return LetterBefore(StemMap(node.name.text, "initial", tuple(changes.items()), otherwise))


def _one_text(
    node: nodes.Pattern | None, span: Span, reader: PatternReader, stem: str | None = None
) -> str:
    results = reader.texts(node, stem) if node else [""]
    if len(results) != 1:
        raise _several_results(span)
    return results[0]


def read_letter(node: nodes.LetterDefinition, reader: PatternReader) -> Letter:
    choices = {}
    for key, change in _changes_by_key(node.table, reader).items():
        if len(key) > 1:
            raise mistake(
                change.span,
                f"a letter is chosen by one letter to its left, and `{key}` is longer",
                "for a longer context, write a rule with `if stem ends ...`",
            )
        choices[key] = _letter_result(change.result, change.span, reader)
    otherwise = None
    if node.otherwise:
        otherwise = _letter_result(node.otherwise, node.otherwise.span, reader)
    return Letter(node.name.text, node.adjacent, choices, otherwise)


def read_replacements(table: nodes.Table) -> list[tuple[str, str]]:
    """The pairs of an `alike` or `lowercase` table."""
    replacements = []
    for change in table:
        _refuse_sets(change)
        old = _plain_text(change.key)
        new = _plain_text(change.result) if change.result else ""
        if not old or new is None or len(new) > 4:
            raise mistake(
                change.span,
                "this table takes plain letters, at most four on the right of the colon",
                "write each pair on its own: `{ё: е, ß: ss}`",
            )
        replacements.append((old, new))
    return replacements


def _refuse_sets(change: nodes.Change) -> None:
    """These tables say how the letters of every set are read, so they cannot use one."""
    result_items = change.result.items if change.result else ()
    for item in (*change.key.items, *result_items):
        if isinstance(item, nodes.SetReference):
            raise mistake(
                item.span,
                "a set cannot stand in `alike` or `lowercase`",
                "write each pair on its own: `{á: a, à: a}`",
            )


def _plain_text(node: nodes.Pattern) -> str | None:
    match node.items:
        case [nodes.Letters() | nodes.Quoted() as word]:
            return word.text.replace(MARK_HOLDER, "")
    return None


def _changes_by_key(table: nodes.Table, reader: PatternReader) -> dict[str, nodes.Change]:
    changes: dict[str, nodes.Change] = {}
    for change in table:
        for key in reader.texts(change.key):
            if not key or len(changes) >= MOST_LISTED:
                raise mistake(
                    change.span,
                    f"a table has from 1 to {MOST_LISTED:,} keys, none of them empty",
                    "put letters before the colon",
                )
            # The first change of a key wins, so that a special case can precede a set.
            changes.setdefault(key, change)
    return changes


def _letter_result(node: nodes.Pattern | None, span: Span, reader: PatternReader) -> Piece:
    pattern = reader.pattern(node)
    if not isinstance(pattern, Slot) or len(pattern.pieces) > 1:
        raise _several_results(span)
    piece = pattern.pieces[0]
    inner = [atom for atom in piece if isinstance(atom, Letter)]
    if len(inner) > 2 or any(patterns.letters_within(letter) for letter in inner):
        raise mistake(span, "letters are nested too deeply", "spell this one out")
    return piece


def _several_results(span: Span) -> RuleError:
    return mistake(span, "a table gives one spelling for each key", "use a second table")
