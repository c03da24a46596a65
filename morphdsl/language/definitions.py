"""Sets, maps and letters, and the patterns that are built from them."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Literal, cast

from attrs import define, field
from lark import Token

from morphdsl.errors import did_you_mean
from morphdsl.language import patterns
from morphdsl.language.diagnostics import RuleError, Span, mistake
from morphdsl.language.patterns import Letter, Pattern, Piece, Position, Slot, Stem, StemMap
from morphdsl.language.spelling import JOINERS, LONGEST_WORD, Spelling, is_letter
from morphdsl.language.syntax import DEEPEST_NESTING, Node, Statement, branches, tokens, unquoted

MOST_FORMS = 1_000_000
MOST_LISTED = 100_000

Sort = Literal["set", "map", "letter"]
Name = tuple[str, str]  # sort, name

_STRAY_SIGNS = {
    "|": "separate alternatives with commas: `{a, b}`",
    "/": "separate alternatives with commas: `{a, b}`",
    "+": "write the parts side by side: `~s`",
    "*": "write `~` for the stem",
    "_": "write `~` for the stem",
    "?": "write an optional part in square brackets: `~[e]s`",
    ">": "write the arrow as `->`",
    "∅": "leave an empty ending empty: `{, s}`",
}


@define
class Definitions:
    spelling: Spelling
    declared: dict[Name, Span]  # every definition in the file, read yet or not
    values: dict[Name, Pattern | StemMap | Letter] = field(factory=dict)
    used: set[Name] = field(factory=set)
    written: list[tuple[Span, str]] = field(factory=list)  # unquoted letters, and their owner
    bare_names: list[tuple[Span, str]] = field(factory=list)  # those that spell a set's name
    owner: str = ""  # what is being read, for messages: "rule `plural`"

    def define(self, statement: Statement, tree: Node) -> None:
        name, *modifiers = tokens(tree)
        key = (str(tree.data), str(name))
        if self.declared.setdefault(key, statement.span_of(name)) != statement.span_of(name):
            raise mistake(
                statement.span_of(name),
                f"{self.owner} is already defined at {self.declared[key]}",
                "rename one of them",
            )
        if tree.data == "set":
            self.values[key] = self.pattern(statement, branches(tree)[0])
        elif tree.data == "map":
            self.values[key] = self._stem_map(statement, tree, name, cast(Position, modifiers[0]))
        else:
            self.values[key] = self._letter(statement, tree, name, "last" not in modifiers[0])

    def pattern(self, statement: Statement, node: Node | Token | None) -> Pattern:
        if node is None:
            return patterns.EMPTY
        if isinstance(node, Token):
            return self._token(statement.span_of(node), node)
        if node.data == "stem":
            return self._stem(statement, node)
        parts = [self.pattern(statement, child) for child in node.children]
        if node.data == "pattern":
            _refuse_missing_comma(statement, node)
            built = patterns.sequence(parts)
        else:
            built = patterns.choice([patterns.EMPTY, *parts] if node.data == "optional" else parts)
        self._check_size(built, statement.span_of(node))
        return built

    def texts(self, statement: Statement, node: Node | None, stem: str | None = None) -> list[str]:
        """All that a pattern spells. It may hold `~` only if `stem` says what that stands for."""
        pattern = self.pattern(statement, node)
        span = statement.span_of(node) if node else statement.span
        if pattern.measure.most_stems and (stem is None or patterns.stems_in(pattern) != {Stem()}):
            raise mistake(span, "only letters can stand here, not the stem", "remove the `~`")
        return self.spelled_out(patterns.listed(pattern), span, MOST_LISTED, stem or "")

    def spelled_out(
        self, forms: Iterator[tuple[str | Letter | Stem, ...]], span: Span, most: int, stem: str
    ) -> list[str]:
        every = (text for form in forms for text in patterns.possible_texts(form, stem))
        texts = list(islice(every, most + 1))
        if len(texts) > most:
            raise mistake(
                span,
                f"{self.owner} lists more than {most:,} spellings here",
                "stacked suffixes belong on the right of an arrow, where they are not listed",
            )
        return list(dict.fromkeys(texts))

    def _check_size(self, pattern: Pattern, span: Span) -> None:
        size = pattern.measure
        if size.forms > MOST_FORMS:
            message = f"multiplies out to more than {MOST_FORMS:,} forms"
            fix = "use fewer slots, or split it into several rules"
        elif size.length > LONGEST_WORD or size.most_stems > LONGEST_WORD:
            message, fix = f"spells more than {LONGEST_WORD} letters", "is a comma missing?"
        elif size.depth > 2 * DEEPEST_NESTING:
            message, fix = "nests its sets too deeply", "write the alternatives side by side"
        else:
            return
        raise mistake(span, f"{self.owner} {message}", fix)

    def _look_up(self, sort: Sort, name: str, span: Span) -> Pattern | StemMap | Letter:
        self.used.add((sort, name))
        if (sort, name) in self.values:
            return self.values[sort, name]
        if place := self.declared.get((sort, name)):
            if self.owner == f"{sort} `{name}`":
                raise mistake(span, f"{self.owner} refers to itself", "list its members instead")
            if place.source is span.source and place.start > span.start:
                message = f"{sort} `{name}` is used before its definition on line {place.line}"
                raise mistake(span, message, "move the definition above this line")
            raise RuleError([])  # the definition has its own error
        if ("set", name) in self.declared:
            fix = f"`{name}` is a set: write `${{{name}}}`"
        elif ("map", name) in self.declared:
            fix = f"`{name}` is a map: write `{name}(~)`"
        else:
            known = [other for kind, other in self.declared if kind == sort]
            fix = did_you_mean(name, known) or f"define it above: `{sort} {name} = ...`"
        raise mistake(span, f"unknown {sort} `{name}`", fix)

    def _token(self, span: Span, token: Token) -> Pattern:
        if token.type == "SET":
            return cast(Pattern, self._look_up("set", token[2:-1], span))
        if token.type == "QUOTED":
            return patterns.text_slot([self.spelling.fold(unquoted(token))])
        for index, sign in enumerate(token):
            if not is_letter(sign) and sign not in JOINERS:
                raise mistake(
                    Span(span.source, span.start + index, span.start + index + 1),
                    f"`{sign}` ({unicodedata.name(sign, 'unnamed').lower()}) is not a letter",
                    _STRAY_SIGNS.get(sign, "remove it: rules match letters only"),
                )
        self.written.append((span, self.owner))
        if len(token) > 2 and ("set", token) in self.declared:
            self.bare_names.append((span, self.owner))
        # Once a file has `letter` lines, a capital without one is a slip and not a proper noun.
        has_letters = any(sort == "letter" for sort, _ in self.declared)
        atoms: list[str | Letter] = []
        for capital, run in groupby(unicodedata.normalize("NFC", token), str.isupper):
            if capital and has_letters:
                atoms += [cast(Letter, self._look_up("letter", name, span)) for name in run]
            else:
                atoms.append(self.spelling.fold("".join(run)))
        return patterns.sequence(Slot(((atom,),)) for atom in atoms)

    def _stem(self, statement: Statement, node: Node) -> Stem:
        call = tokens(node)[0]
        if call.type == "STEM":
            return Stem()
        stem_map = cast(StemMap, self._look_up("map", call[:-1], statement.span_of(call)))
        return Stem((*self._stem(statement, branches(node)[0]).maps, stem_map))

    def _changes(self, statement: Statement, table: Node) -> dict[str, Node]:
        """Each key of a table, with the `key: value` that it comes from."""
        changes: dict[str, Node] = {}
        for change in branches(table):
            for key in self.texts(statement, branches(change)[0]):
                if not key or len(changes) >= MOST_LISTED:
                    raise mistake(
                        statement.span_of(change),
                        f"a table has from 1 to {MOST_LISTED:,} keys, none of them empty",
                        "put letters before the colon",
                    )
                changes.setdefault(key, change)  # so that a special case can precede a set
        return changes

    def _stem_map(self, statement: Statement, tree: Node, name: str, where: Position) -> StemMap:
        table, *otherwise = branches(tree)
        if otherwise and self.pattern(statement, otherwise[0]) != Stem():
            raise mistake(
                statement.span_of(otherwise[0]),
                "a map can only leave other stems as they are",
                "write `else ~`",
            )
        changes = []
        for key, change in self._changes(statement, table).items():
            results = self.texts(statement, cast(Node | None, change.children[1]), stem=key)
            if len(results) > 1:
                raise _several_results(statement.span_of(change))
            changes.append((key, results[0]))
        return StemMap(str(name), cast(Position, str(where)), tuple(changes), bool(otherwise))

    def _letter(self, statement: Statement, tree: Node, name: Token, adjacent: bool) -> Letter:
        if len(name) != 1 or not name.isupper():
            raise mistake(
                statement.span_of(name),
                "a letter's name is one capital",
                "write `letter A = ...`, and then endings such as `lAr`",
            )

        def piece(node: Node | Token | None, span: Span) -> Piece:
            pattern = self.pattern(statement, node)
            if not isinstance(pattern, Slot) or len(pattern.pieces) > 1:
                raise _several_results(span)
            atoms = pattern.pieces[0]
            inner = [atom for atom in atoms if isinstance(atom, Letter)]
            if len(inner) > 2 or any(patterns.letters_within(letter) for letter in inner):
                raise mistake(span, "letters are nested too deeply", "spell this one out")
            return atoms

        table, *otherwise = branches(tree)
        choices = {}
        for key, change in self._changes(statement, table).items():
            if len(key) > 1:
                raise mistake(
                    statement.span_of(change),
                    f"a letter is chosen by one letter to its left, and `{key}` is longer",
                    "for a longer context, write a rule with `if stem ends ...`",
                )
            choices[key] = piece(change.children[1], statement.span_of(change))
        fallback = piece(otherwise[0], statement.span_of(otherwise[0])) if otherwise else None
        return Letter(str(name), adjacent, choices, fallback)


def _several_results(span: Span) -> RuleError:
    return mistake(span, "a table gives one spelling for each key", "use a second table")


def _refuse_missing_comma(statement: Statement, pattern: Node) -> None:
    for left, right in zip(pattern.children, pattern.children[1:], strict=False):
        if getattr(left, "type", None) == getattr(right, "type", None) == "LETTERS":
            if right in ("or", "and"):
                fix = "list alternatives as `{k, t}`, and put each condition on its own line"
                raise mistake(statement.span_of(right), f"rules have no `{right}`", fix)
            raise mistake(
                statement.span_of(right),
                f"a comma is missing between `{left}` and `{right}`",
                f"write `{left}, {right}`, or `{left}{right}` if they are one",
            )
