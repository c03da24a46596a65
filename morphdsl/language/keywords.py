"""The words that can start a statement, each with the examples that a syntax error shows."""

from morphdsl.language.nodes import Sort

_CONDITIONS = (
    "`{0} stem ends t` (or starts, contains, is), `{0} stem longer than 2`, `{0} known ~s`, "
    "`{0} known 3 forms`, `{0} capitalised` or `{0} taken by RULE`"
)
_STATEMENT_USAGE = {
    "language": "`language de`",
    "include": '`include "nouns.morph"`',
    "alike": "`alike {ё: е}` or `alike without marks`",
    "lowercase": "`lowercase {I: ı}`",
    "decompose": "`decompose`, alone on its line",
    "set": "`set case = {e, em, en}`",
    "map": "`map umlaut = last {a: ä, o: ö}` (or first, initial, final)",
    "letter": (
        "`letter A = after last {a: a, e: e}`, `letter Y = after {a: y} else i` "
        "or `letter N = before {b: m} replacing {p: m} else n`"
    ),
    "part": "`part P = {an, auf, zu}` or `part X = any letters`",
    "class": "`class strong(<base>, <past>): <base> -> <base>s, <past>`",
    "paradigm": "`paradigm verb: ~en -> ~{e, st, t}`",
    "attract": "`attract plural: ~ -> ~s`",
    "repel": "`repel negated: ~ -> un~` or `repel transitively`",
    "never": '`never tent intent`, `never forms of kohl, kohle` or `never from "pairs.txt"`',
    "ignore": '`ignore the, its, as` or `ignore from "names.txt"`',
}
# A clause belongs to the rule or definition above it.
CLAUSE_USAGE = {
    "if": _CONDITIONS.format("if"),
    "unless": _CONDITIONS.format("unless"),
    "except": (
        '`except news, series`, `except forms of inhalt`, `except from "words.txt"` '
        "or `except taken by RULE`"
    ),
    "lemma": "`lemma ~en`",
    "extends": "`extends noun, verb`",
    "exclusive": "`exclusive`, alone on its line",
    "expect": "`expect walk walks` or `expect walks walked given walk`",
    "reject": "`reject new news`",
    "allow": "`allow adds-nothing`",
}
USAGE = _STATEMENT_USAGE | CLAUSE_USAGE
LISTING_USAGE = "`strong: give gave given; take took taken`"
CELL_USAGE = "`| genitive | ~s, ~es |`, with `-` where there is no form"

# The sort of name that follows a keyword, for statements that do not parse.
NAME_SORTS: dict[str, Sort] = {
    "set": "set",
    "map": "map",
    "letter": "letter",
    "part": "part",
    "class": "rule",
    "paradigm": "rule",
    "attract": "rule",
    "repel": "rule",
}
