"""Plain words for statements that do not parse."""

import re

from morphdsl.errors import did_you_mean
from morphdsl.language.diagnostics import RuleError, Span, mistake

_CONDITIONS = (
    "`{0} stem ends t` (or starts, contains, is), `{0} stem longer than 2`, `{0} known ~s`, "
    "`{0} known 3 forms` or `{0} taken by RULE`"
)
USAGE = {
    "language": "`language de`",
    "include": '`include "nouns.morph"`',
    "alike": "`alike {ё: е}`",
    "lowercase": "`lowercase {I: ı}`",
    "set": "`set case = {e, em, en}`",
    "map": "`map umlaut = last {a: ä, o: ö}` (or first, initial, final)",
    "letter": "`letter A = after last {a: a, e: e}` or `letter Y = after {a: y} else i`",
    "paradigm": "`paradigm verb: ~en -> ~{e, st, t}`",
    "attract": "`attract plural: ~ -> ~s`",
    "repel": "`repel negated: ~ -> un~` or `repel transitively`",
    "never": '`never tent intent` or `never from "pairs.txt"`',
    "ignore": '`ignore the, its, as` or `ignore from "names.txt"`',
    "if": _CONDITIONS.format("if"),
    "unless": _CONDITIONS.format("unless"),
    "except": '`except news, series`, `except from "words.txt"` or `except taken by RULE`',
    "expect": "`expect walk walks` or `expect walks walked given walk`",
    "reject": "`reject new news`",
    "allow": "`allow adds-nothing`",
}

_RULE = r"(?:paradigm|attract|repel)"
# Tried in order. Group 1 is the faulty text; {0} in a message repeats it.
_SLIPS = [
    (r"^(//|%|;|--|/\*)", "`{0}` does not start a comment", "start comments with `#`"),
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
    (r"^(?:set|map|letter)\s+([^\s=:]+)\s*[:{]", "`=` is missing after the name", "write `{0} =`"),
    (
        r"^map\s+[^\s=]+\s*=\s*(\{)",
        "this map does not say where it changes the stem",
        "put `first`, `last`, `initial` or `final` before the brace",
    ),
    (r"^(?:map|letter)\b[^{]*\{.*?(->)", "a table pairs letters with a colon", "write `a: ä`"),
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
        r"(\([^~()]*\))",
        "round brackets are for stem changes, as in `umlaut(~)`",
        "write an optional part in square brackets, and alternatives in braces",
    ),
    (
        r"^(?:if|unless)\s+(not)\b",
        "conditions have no `not`",
        "write `unless` for `if not`",
    ),
]
_LONGEST_SEARCHED = 2000  # some of the expressions above are quadratic


def explain_slip(span: Span, code: str, position: int) -> RuleError:
    """The error for a statement that stops making sense at `position`."""

    def at(start: int, end: int) -> Span:
        return Span(span.source, span.start + start, span.start + end)

    keyword = code.split(maxsplit=1)[0]
    for expression, message, fix in _SLIPS if keyword in USAGE else _SLIPS[:1]:
        if len(code) <= _LONGEST_SEARCHED and (found := re.search(expression, code)):
            return mistake(at(*found.span(1)), message.format(found[1]), fix.format(found[1]))
    if keyword not in USAGE:
        fix = did_you_mean(keyword, USAGE) or (
            "start a rule with `paradigm`, `attract` or `repel` and a name, "
            "or a comment with `#`; to continue a list, end the line above with a comma"
        )
        return mistake(at(0, len(keyword)), f"a line cannot start with `{keyword[:40]}`", fix)
    fix = f"write it like {USAGE[keyword]}"
    if word := re.match(r"\w+|\S", code[position:]):
        return mistake(
            at(position, position + word.end()), f"`{word[0][:40]}` does not belong here", fix
        )
    return mistake(at(position, position + 1), f"this `{keyword}` line ends too early", fix)
