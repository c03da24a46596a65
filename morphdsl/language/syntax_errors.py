"""Plain messages for statements that do not parse."""

import re

from morphdsl.errors import did_you_mean
from morphdsl.language.diagnostics import RuleError, Span, mistake
from morphdsl.language.keywords import USAGE

ROUND_BRACKETS = (
    "round brackets are for stem changes, as in `umlaut(~)`",
    "write an optional part in square brackets, and alternatives in braces",
)
_RULE = r"(?:paradigm|attract|repel)"
# Each mistake is an expression, a message and a fix. The expression's group marks the faulty
# text, which {0} repeats in the message and the fix. The first expression that matches wins.
_OTHER_COMMENT = (r"^(//|%|;|--|/\*)", "`{0}` does not start a comment", "start comments with `#`")
_COMMON_MISTAKES = [
    (r"([“”„«»])", "`{0}` is a typographic quotation mark", 'use the plain `"`'),
    (r'^(?:[^"]*"[^"]*")*[^"]*(")[^"]*$', "this quotation is never closed", 'add a second `"`'),
    (r"(=>|-\s+>|[–—]>|<->|<-)", "`{0}` is not an arrow", "write the arrow as `->`"),
    (r"(\$(?!\{)\w*)", "`{0}` lacks its braces", "write a set's name as `${{name}}`"),
    (r"(\$\{[^}]*\s[^}]*\}|\$\{\})", "`{0}` is not a set's name", "write it as `${{name}}`"),
    (rf"^({_RULE})\s*(?::|[^\s:]*[~{{])", "this rule has no name", "write `{0} NAME: ...`"),
    (
        rf"^{_RULE}\s+([^\s:=~]+(?: +[^\s:=~]+)+)\s*:",
        "a rule's name is one word",
        "join the words with hyphens",
    ),
    (rf"^{_RULE}\s+[^\s:=]+\s*(=)", "a rule's name ends with a colon", "write `:` for `=`"),
    (
        rf"^{_RULE}\s+(?!transitive)([^\s:]+)[^:]*$",
        "a colon is missing after the rule's name",
        "write `{0}:`",
    ),
    (
        r"^(?:set|map|letter|part)\s+([^\s=:]+)\s*[:{]",
        "`=` is missing after the name",
        "write `{0} =`",
    ),
    (
        r"^map\s+[^\s=]+\s*=\s*(\{)",
        "this map does not say where it changes the stem",
        "put `first`, `last`, `initial` or `final` before the brace",
    ),
    (r"^(?:map|letter)\b[^{]*\{.*?(->)", "a table pairs letters with a colon", "write `a: ä`"),
    (
        r"^class\s+([^\s(:]+)\s*:",
        "this class does not name its principal parts",
        "write them in brackets: `class {0}(<base>, <past>): ...`",
    ),
    (r"(?:->|→)[^;]*?(->|→)", "a rule has one arrow", "list the forms with commas: `~ -> ~s, ~ed`"),
    (r"(->|→)\s*$", "nothing follows the arrow", "add the forms, such as `~s`"),
    (r":\s*(->|→)", "nothing stands before the arrow", "write `~` for any word: `~ -> ~s`"),
    (r"(,)\s*$", "nothing follows this comma", "remove it, or add the next item"),
    (r"\{[^{}]*(;)", "alternatives are separated by commas", "write `,` for `;`"),
    (
        r"\w(\(\$\{[^}]*\}\))",
        "a map changes the stem, not a set",
        "apply it to each stem in turn: `{{soft(~), soft(umlaut(~))}}`",
    ),
    (
        r"^(?!class\s)[^()]*(\([^~()<]*\))",
        *ROUND_BRACKETS,
    ),
]
_LONGEST_SEARCHED = 2000  # Some of the expressions above take quadratic time.


def unknown_keyword(span: Span, code: str) -> RuleError:
    """The error for a statement that does not start with a keyword."""
    recognised = _recognise([_OTHER_COMMENT], span, code)
    if recognised:
        return recognised
    word = code.split(maxsplit=1)[0]
    if "\t" in code and "~" in code and ":" not in code:
        fix = "write a row of a table with bars in place of tabs: `| plural | ~s |`"
    else:
        fix = did_you_mean(word, USAGE) or (
            "start a rule with `paradigm`, `attract` or `repel` and a name, "
            "or a comment with `#`; to continue a list, end the line above with a comma"
        )
    return mistake(span.part(0, len(word)), f"a line cannot start with `{word[:40]}`", fix)


def syntax_error(span: Span, code: str, position: int, usage: str) -> RuleError:
    """The error for a statement, or a cell of a table, that stops making sense at `position`."""
    recognised = _recognise(_COMMON_MISTAKES, span, code)
    if recognised:
        return recognised
    keyword = code.split(maxsplit=1)[0]
    fix = f"write it like {usage}"
    unexpected = re.match(r"\w+|\S", code[position:])
    if unexpected:
        place = span.part(position, position + unexpected.end())
        return mistake(place, f"`{unexpected[0][:40]}` does not belong here", fix)
    return mistake(span.part(position, position + 1), f"this `{keyword}` line ends too early", fix)


def _recognise(mistakes: list[tuple[str, str, str]], span: Span, code: str) -> RuleError | None:
    if len(code) > _LONGEST_SEARCHED:
        return None
    for expression, message, fix in mistakes:
        found = re.search(expression, code)
        if found:
            place = span.part(*found.span(1))
            return mistake(place, message.format(found[1]), fix.format(found[1]))
    return None
