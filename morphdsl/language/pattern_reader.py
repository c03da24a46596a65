"""From the nodes of a pattern to a checked `Pattern`, with its names looked up."""

import unicodedata
from collections.abc import Iterable
from itertools import groupby, islice, pairwise
from typing import assert_never

from attrs import frozen

from morphdsl.language import nodes, patterns
from morphdsl.language.definitions import Definitions, Symbol
from morphdsl.language.diagnostics import RuleError, Span, mistake
from morphdsl.language.lines import DEEPEST_NESTING
from morphdsl.language.patterns import Form, Letter, Pattern, Slot, Stem
from morphdsl.language.spelling import JOINERS, LONGEST_WORD, Spelling, is_letter
from morphdsl.language.warnings import Warnings

MOST_FORMS = 1_000_000
MOST_LISTED = 100_000

# Other notations use these signs, so each gets its own advice.
_HELP_FOR_SIGN = {
    "|": "separate alternatives with commas: `{a, b}`",
    "/": "separate alternatives with commas: `{a, b}`",
    "+": "write the parts side by side: `~s`",
    "*": "write `~` for the stem",
    "_": "write `~` for the stem",
    "?": "write an optional part in square brackets: `~[e]s`",
    ">": "write the arrow as `->`",
    "∅": "leave an empty ending empty: `{, s}`",
}


@frozen
class PatternReader:
    """Reads the patterns and words of one statement."""

    spelling: Spelling
    definitions: Definitions
    warnings: Warnings
    owner: Symbol | None  # the rule or definition that the statement belongs to

    def pattern(self, node: nodes.Patterns | nodes.Pattern | None) -> Pattern:
        if node is None:
            return patterns.EMPTY
        if isinstance(node, nodes.Patterns):
            return self._choice(node.options, node.span)
        parts = [self._part(part) for part in node.parts]
        _refuse_missing_comma(node)
        return self._within_limits(patterns.sequence(parts), node.span)

    def forms(self, node: nodes.Patterns | nodes.Pattern) -> Pattern:
        """A pattern for whole words: each has the stem once, or none has it."""
        pattern = self.pattern(node)
        size = pattern.measure
        if size.most_stems <= 1 and size.fewest_stems == size.most_stems:
            return pattern
        options = node.options if isinstance(node, nodes.Patterns) else (node,)
        for option in options:
            size = self.pattern(option).measure
            if size.most_stems > 1:
                raise mistake(
                    option.span,
                    "this form has the stem twice",
                    "separate forms with commas: `~s, ~ed`",
                )
            if size.fewest_stems == 0:
                raise missing_stem(option.span)
        raise missing_stem(node.span)

    def texts(self, node: nodes.Patterns | nodes.Pattern, stem: str | None = None) -> list[str]:
        """All that a pattern spells. It may hold `~` only if `stem` says what that stands for."""
        pattern = self.pattern(node)
        allowed_stems = set() if stem is None else {Stem()}
        if not patterns.stems_in(pattern) <= allowed_stems:
            raise mistake(node.span, "only letters can stand here, not the stem", "remove the `~`")
        return self.spell_out(patterns.listed(pattern), node.span, MOST_LISTED, stem or "")

    def spell_out(self, forms: Iterable[Form], span: Span, most: int, stem: str) -> list[str]:
        """The distinct spellings of these forms, with the text `stem` for `~`."""
        texts: list[str] = []
        for form in forms:
            texts += islice(patterns.possible_texts(form, stem), most + 1)
            if len(texts) > most:
                raise self._too_large(
                    span,
                    f"lists more than {most:,} spellings here",
                    "stacked suffixes belong on the right of an arrow, where they are not listed",
                )
        return list(dict.fromkeys(texts))

    def word(self, node: nodes.Word) -> str:
        if isinstance(node, nodes.Letters):
            self.warnings.note("foreign-letter", node.span, self.owner)
        return node.text

    def _part(self, node: nodes.Part) -> Pattern:
        match node:
            case nodes.Letters():
                return self._letters(node)
            case nodes.Stem() | nodes.ChangedStem():
                return self._stem(node)
            case nodes.Quoted():
                return patterns.text_slot([self.spelling.fold(node.text)])
            case nodes.SetReference():
                symbol = Symbol("set", node.name)
                return self.definitions.look_up(
                    self.definitions.sets, symbol, node.span, self.owner
                )
            case nodes.Choice():
                return self._choice(node.options, node.span)
            case nodes.Optional():
                return self._choice((None, *node.options), node.span)
            case _:
                assert_never(node)

    def _choice(self, options: Iterable[nodes.Pattern | None], span: Span) -> Pattern:
        choice = patterns.choice([self.pattern(option) for option in options])
        return self._within_limits(choice, span)

    def _stem(self, node: nodes.Stem | nodes.ChangedStem) -> Stem:
        if isinstance(node, nodes.Stem):
            return Stem()
        symbol = Symbol("map", node.map.text)
        outer = self.definitions.look_up(self.definitions.maps, symbol, node.map.span, self.owner)
        return Stem((*self._stem(node.stem).maps, outer))

    def _letters(self, node: nodes.Letters) -> Pattern:
        _refuse_other_signs(node)
        text = self.word(node)
        # One or two letters are more likely an ending than a set's name without its `${}`.
        if len(text) > 2 and Symbol("set", text) in self.definitions.declared:
            self.warnings.note("bare-name", node.span, self.owner)
        atoms: list[str | Letter] = []
        for is_capital, run in groupby(unicodedata.normalize("NFC", text), str.isupper):
            # In a file with `letter` lines, an undefined capital is a mistake, not a proper noun.
            if is_capital and self.definitions.declares_letters:
                atoms += [self._capital(name, node.span) for name in run]
            else:
                atoms.append(self.spelling.fold("".join(run)))
        return patterns.sequence([Slot(((atom,),)) for atom in atoms])

    def _capital(self, name: str, span: Span) -> Letter:
        symbol = Symbol("letter", name)
        return self.definitions.look_up(self.definitions.letters, symbol, span, self.owner)

    def _within_limits(self, pattern: Pattern, span: Span) -> Pattern:
        size = pattern.measure
        if size.forms > MOST_FORMS:
            fault = f"multiplies out to more than {MOST_FORMS:,} forms"
            raise self._too_large(span, fault, "use fewer slots, or split it into several rules")
        if size.length > LONGEST_WORD or size.most_stems > LONGEST_WORD:
            fault = f"spells more than {LONGEST_WORD} letters"
            raise self._too_large(span, fault, "is a comma missing?")
        if size.depth > 2 * DEEPEST_NESTING:
            fault = "nests its sets too deeply"
            raise self._too_large(span, fault, "write the alternatives side by side")
        return pattern

    def _too_large(self, span: Span, fault: str, fix: str) -> RuleError:
        return mistake(span, f"{self.owner or 'this line'} {fault}", fix)


def missing_stem(span: Span) -> RuleError:
    return mistake(
        span,
        "this form has no stem, but the others do",
        f"write `~` where the stem goes, as in `~{span.text[:40].lstrip('-')}`",
    )


def _refuse_other_signs(node: nodes.Letters) -> None:
    for index, sign in enumerate(node.text):
        if not is_letter(sign) and sign not in JOINERS:
            raise mistake(
                node.span.part(index, index + 1),
                f"`{sign}` ({unicodedata.name(sign, 'unnamed').lower()}) is not a letter",
                _HELP_FOR_SIGN.get(sign, "remove it: rules match letters only"),
            )


def _refuse_missing_comma(node: nodes.Pattern) -> None:
    for left, right in pairwise(node.parts):
        if isinstance(left, nodes.Letters) and isinstance(right, nodes.Letters):
            if right.text in ("or", "and"):
                fix = "list alternatives as `{k, t}`, and put each condition on its own line"
                raise mistake(right.span, f"rules have no `{right.text}`", fix)
            raise mistake(
                right.span,
                f"a comma is missing between `{left.text}` and `{right.text}`",
                f"write `{left.text}, {right.text}`, or `{left.text}{right.text}` if they are one",
            )
