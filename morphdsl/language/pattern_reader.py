"""From the nodes of a pattern to a checked `Pattern`, with its names looked up."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import assert_never

from attrs import evolve, frozen

from morphdsl.language import nodes, patterns
from morphdsl.language.definitions import Definitions, Symbol
from morphdsl.language.diagnostics import RuleError, Span, mistake
from morphdsl.language.lines import DEEPEST_NESTING
from morphdsl.language.patterns import STEM, Form, Letter, Part, Pattern, Slot
from morphdsl.language.rewriting import UnknownLetterAhead, without_letters_before
from morphdsl.language.spelling import JOINERS, LONGEST_WORD, Spelling, is_letter
from morphdsl.language.syntax_errors import ROUND_BRACKETS
from morphdsl.language.warnings import Warnings

MOST_FORMS = 1_000_000
MOST_LISTED = 100_000
MARK_HOLDER = "◌"  # A mark is shown on this circle when it has no letter to stand on.

_ZERO = "∅"
_LETTER_AND_DIGITS = re.compile(r"(.)([0-9₀-₉]*)")

# Other notations use these signs, so each gets its own advice.
_HELP_FOR_SIGN = {
    "|": "separate alternatives with commas: `{a, b}`",
    "/": "separate alternatives with commas: `{a, b}`",
    "+": "write the parts side by side: `~s`",
    "*": "write `~` for the stem",
    "_": "write `~` for the stem",
    "?": "write an optional part in square brackets: `~[e]s`",
    ">": "write the arrow as `->`",
    "<": "a principal part is one word in angle brackets: `<past>`",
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
        items = [self._item(item) for item in node.items]
        self._refuse_missing_comma(node)
        _refuse_stray_stem(node, items)
        return self._within_limits(patterns.sequence(items), node.span)

    def forms(self, node: nodes.Patterns | nodes.Pattern) -> Pattern:
        """A pattern for whole words: each has the stem, or none has it."""
        pattern = self._whole(node)
        size = pattern.measure
        if STEM in size.sure_names or STEM not in size.names:
            return pattern
        options = node.options if isinstance(node, nodes.Patterns) else (node,)
        for option in options:
            if STEM not in self.pattern(option).measure.sure_names:
                raise missing_stem(option.span)
        raise missing_stem(node.span)

    def texts(self, node: nodes.Patterns | nodes.Pattern, stem: str | None = None) -> list[str]:
        """All that a pattern spells. It may hold `~` only if `stem` says what that stands for."""
        pattern = self._whole(node)
        for part in sorted(pattern.measure.parts, key=lambda part: part.name):
            if part.name != STEM:
                message = f"only letters can stand here, not the part `{part.name}`"
                raise mistake(node.span, message, "write the letters out, or use a set")
            if stem is None or part.maps:
                message = "only letters can stand here, not the stem"
                raise mistake(node.span, message, "remove the `~`")
        return self.spell_out(patterns.listed(pattern), node.span, MOST_LISTED, stem or "")

    def _whole(self, node: nodes.Patterns | nodes.Pattern) -> Pattern:
        """A pattern that nothing else will follow, so that its `before` letters can be spelled."""
        try:
            return without_letters_before(self.pattern(node))
        except UnknownLetterAhead:
            raise mistake(
                node.span,
                "a `before` letter stands before an `after` letter, or a part that may be empty",
                "write what follows it in plain letters",
            ) from None

    def spell_out(self, forms: Iterable[Form], span: Span, most: int, stem: str = "") -> list[str]:
        """The distinct spellings of these forms, with the text `stem` for `~`."""
        texts: list[str] = []
        for form in forms:
            texts += islice(patterns.possible_texts(form, stem), most + 1)
            if len(texts) > most:
                raise self._too_large(
                    span,
                    f"lists more than {most:,} spellings here",
                    "write `~` for what the words have in common, or split the list into slots",
                )
        return list(dict.fromkeys(texts))

    def word(self, node: nodes.Word) -> str:
        if isinstance(node, nodes.Letters):
            self.warnings.note("foreign-letter", node.span, self.owner)
        return node.text

    def part_named(self, text: str, span: Span) -> Part:
        """The part that is written `P`, `C2` or `<past>`."""
        if text.startswith("<"):
            return Part(text)
        capital = text[0]
        options = self.definitions.look_up(
            self.definitions.parts, Symbol("part", capital), span, self.owner
        )
        return Part(capital + unicodedata.normalize("NFKC", text[1:]), options.may_be_empty)

    def _item(self, node: nodes.Item) -> Pattern:
        match node:
            case nodes.Letters():
                return self._letters(node)
            case nodes.Stem() | nodes.Principal() | nodes.Changed():
                return self._part(node)
            case nodes.Quoted():
                return self._text(node.text)
            case nodes.SetReference():
                symbol = Symbol("set", node.name)
                return self.definitions.look_up(
                    self.definitions.sets, symbol, node.span, self.owner
                )
            case nodes.Choice():
                return self._choice(node.options, node.span)
            case nodes.Optional():
                return self._choice((None, *node.options), node.span)
            case nodes.Labelled():
                return patterns.sequence([node.label, self.pattern(node.pattern)])
            case _:
                assert_never(node)

    def _text(self, text: str) -> Slot:
        return patterns.text_slot([self.spelling.fold(text.replace(MARK_HOLDER, ""))])

    def _choice(self, options: Iterable[nodes.Pattern | None], span: Span) -> Pattern:
        choice = patterns.choice([self.pattern(option) for option in options])
        return self._within_limits(choice, span)

    def _part(self, node: nodes.Stem | nodes.Principal | nodes.Changed) -> Part:
        if isinstance(node, nodes.Stem):
            return Part(STEM)
        if isinstance(node, nodes.Principal):
            return self.part_named(node.name, node.span)
        if not isinstance(node.inner, nodes.Letters):
            inner = self._part(node.inner)
        elif _LETTER_AND_DIGITS.fullmatch(node.inner.text) and self._starts_with_part(node.inner):
            inner = self.part_named(node.inner.text, node.inner.span)
        else:
            brackets = Span(node.span.source, node.map.span.end - 1, node.span.end)
            raise mistake(brackets, *ROUND_BRACKETS)
        symbol = Symbol("map", node.map.text)
        outer = self.definitions.look_up(self.definitions.maps, symbol, node.map.span, self.owner)
        return evolve(inner, maps=(*inner.maps, outer))

    def _letters(self, node: nodes.Letters) -> Pattern:
        self._refuse_other_signs(node)
        text = unicodedata.normalize("NFC", self.word(node)).replace(_ZERO, "")
        # One or two letters are more likely an ending than a set's name without its `${}`.
        if len(text) > 2 and Symbol("set", text) in self.definitions.declared:
            self.warnings.note("bare-name", node.span, self.owner)
        # In a file that defines capitals, an undefined one is a mistake, not a proper noun.
        if not self.definitions.declares_capitals or text == text.lower():
            return self._text(text)
        items: list[Pattern] = []
        plain = ""
        for letter, digits in _LETTER_AND_DIGITS.findall(text):
            if letter.isupper():
                items += [self._text(plain), self._capital(letter + digits, node.span)]
                plain = ""
            else:
                plain += letter
        return patterns.sequence([*items, self._text(plain)])

    def _capital(self, name: str, span: Span) -> Pattern:
        if self.definitions.is_part(name[0]):
            return self.part_named(name, span)
        symbol = Symbol("letter", name)
        letter = self.definitions.look_up(self.definitions.letters, symbol, span, self.owner)
        return Slot(((letter,),)) if isinstance(letter, Letter) else letter

    def _starts_with_part(self, node: nodes.Letters) -> bool:
        return self.definitions.is_part(node.text[0])

    def _refuse_other_signs(self, node: nodes.Letters) -> None:
        if node.text.isalpha():
            return
        for found in _LETTER_AND_DIGITS.finditer(node.text):
            sign, digits = found.groups()
            if not is_letter(sign) and sign not in JOINERS + MARK_HOLDER + _ZERO:
                fix = f'if words are written with it, put it in quotation marks: `"{sign}"`'
                raise mistake(
                    node.span.part(*found.span(1)),
                    f"`{sign}` ({unicodedata.name(sign, 'unnamed').lower()}) is not a letter",
                    _HELP_FOR_SIGN.get(sign, fix),
                )
            if digits and not self.definitions.is_part(sign):
                capital = sign if sign.isupper() else "C"
                raise mistake(
                    node.span.part(*found.span(2)),
                    f"only a part takes a number, and `{sign}` is no part",
                    f"define one above: `part {capital} = {{b, c, d}}`",
                )

    def _refuse_missing_comma(self, node: nodes.Pattern) -> None:
        for left, right in pairwise(node.items):
            if not isinstance(left, nodes.Letters) or not isinstance(right, nodes.Letters):
                continue
            if right.text == "or":
                fix = "write a whole test on each side of it, or list alternatives as `{k, t}`"
                raise mistake(right.span, "`or` joins two tests", fix)
            if right.text == "and":
                fix = "put each condition on its own line"
                raise mistake(right.span, "rules have no `and`", fix)
            last_letter, _ = _LETTER_AND_DIGITS.findall(left.text)[-1]
            if not self.definitions.is_part(last_letter) and not self._starts_with_part(right):
                raise mistake(
                    right.span,
                    f"a comma is missing between `{left.text}` and `{right.text}`",
                    f"write `{left.text}, {right.text}`, "
                    f"or `{left.text}{right.text}` if they are one",
                )

    def _within_limits(self, pattern: Pattern, span: Span) -> Pattern:
        size = pattern.measure
        if size.forms > MOST_FORMS:
            fault = f"multiplies out to more than {MOST_FORMS:,} forms"
            raise self._too_large(span, fault, "use fewer slots, or split it into several rules")
        if size.length > LONGEST_WORD + len(size.sure_names):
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


def _refuse_stray_stem(node: nodes.Pattern, items: list[Pattern]) -> None:
    """A second stem is a repeated one, unless it looks like the start of another form."""
    with_stem = [at for at, item in enumerate(items) if STEM in item.measure.names]
    for first, second in pairwise(with_stem):
        before, repeat = node.items[second - 1], node.items[second]
        follows_space = before.span.end < repeat.span.start
        is_hidden = second == first + 1 and isinstance(repeat, nodes.SetReference)
        if follows_space or is_hidden:
            raise mistake(
                node.span,
                "this form has the stem twice",
                "separate forms with commas: `~s, ~ed`; to repeat the stem, write `~~` or `~-~`",
            )
