"""A draft, and its text."""

import textwrap

from attrs import frozen

from fitter.induction.examples import Example

_WIDTH = 100

_HEADING = """\
# Drafted by `fitter induce` from {words:,} words and their vectors. Read it before you rely on it.
#
# Each paradigm links those of its forms that exist; `~` is the stem, and an empty place in the
# braces is the bare stem. Above it stand the pairs that it adds and their score: the median cosine,
# about 0 for unrelated words. Here a paradigm needed {bar:.2f}.
#
# Vectors do not tell inflection from derivation, so remove the endings that make a new word. Then
# add what a draft lacks: stem changes, irregular words and opposites.

language {language}
"""

_OPPOSITES = """\
# ---- Opposites
#
# These prefixes are productive, but vectors cannot tell which of them negate. Remove the first `#`
# from those that do, and from the last line.
"""


@frozen
class DraftedParadigm:
    name: str
    endings: list[str]
    shortest_stem: int
    fewest_forms: int
    pairs: int  # Only the pairs that no rule above makes are counted.
    score: float
    examples: list[Example]
    allowed: tuple[str, ...] = ()  # These are the codes of the warnings that it silences.

    def lines(self) -> list[str]:
        rule = f"paradigm {self.name}: ~{{{', '.join(self.endings)}}}"
        lines = [f"# {_figures(self.pairs, self.score)}"]
        lines += textwrap.wrap(
            rule, _WIDTH, subsequent_indent=" " * 8, break_long_words=False, break_on_hyphens=False
        )
        if self.shortest_stem > 1:
            lines.append(f"    if stem longer than {self.shortest_stem - 1}")
        if self.fewest_forms > 2:
            lines.append(f"    if known {self.fewest_forms} forms")
        if self.allowed:
            lines.append(f"    allow {', '.join(self.allowed)}")
        for words in self.examples:
            lines.append(f"    expect {' '.join(map(_literal, words))}")
        return lines


@frozen
class DraftedPrefix:
    prefix: str
    pairs: int
    score: float
    examples: list[Example]


@frozen
class Draft:
    language: str
    words: int
    bar: float  # This is the score that a paradigm needed.
    paradigms: list[DraftedParadigm]
    prefixes: list[DraftedPrefix]

    @property
    def text(self) -> str:
        """The rule file."""
        parts = [_HEADING.format(words=self.words, bar=self.bar, language=self.language)]
        parts += ["\n".join([*paradigm.lines(), ""]) for paradigm in self.paradigms]
        if self.prefixes:
            rules = [f"# repel {found.prefix}: ~ -> {found.prefix}~" for found in self.prefixes]
            width = max(map(len, rules))
            lines = [
                f"{rule:{width}}  # {_figures(found.pairs, found.score)}: "
                + ", ".join(map("–".join, found.examples))
                for rule, found in zip(rules, self.prefixes, strict=True)
            ]
            parts += [_OPPOSITES, "\n".join([*lines, "# repel transitively", ""])]
        return "\n".join(parts)


def _figures(pairs: int, score: float) -> str:
    return f"{pairs:,} pairs, score {score:.2f}"


def _literal(word: str) -> str:
    return f'"{word}"' if word == "given" else word  # In a test, `given` is a keyword.
