"""Finding letters from another script, such as a Latin `a` in a Russian rule."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from morphdsl.keys import Keys
from morphdsl.language.diagnostics import Diagnostic, Span, warning
from morphdsl.language.model import RuleSet

_LOOK_ALIKES = [
    "aаα",
    "cс",
    "eеε",
    "iіι",
    "jј",
    "kкκ",
    "mм",
    "oоο",
    "pрρ",
    "sѕ",
    "tтτ",
    "xхχ",
    "yуγ",
]
_LEAST_SHARE = 0.2  # A script with this share of the letters is one of the language's own.
_SAMPLED_WORDS = 2000


def foreign_letters(rules: RuleSet, words: Sequence[str]) -> Iterator[Diagnostic]:
    """The language's scripts are those of the vocabulary or, without one, of the file itself."""
    sample = words[:: max(1, len(words) // _SAMPLED_WORDS)]
    listed = Keys.of(words).list_spelling
    if listed and listed.is_transliterated:
        sample = []  # The language has two scripts, and the list shows only one.
    own = _main_scripts("".join(sample or [span.text for span in rules.unquoted]))
    if not own:
        return
    for span in rules.unquoted:
        for index, letter in enumerate(span.text):
            script = _script(letter)
            if script and script not in own and not letter.isupper():
                yield warning(
                    "foreign-letter",
                    Span(span.source, span.start + index, span.start + index + 1),
                    f"`{letter}` is a {script} letter, but this language is written in {own[0]}",
                    _remedy(letter, own),
                )
                break


def _main_scripts(text: str) -> list[str]:
    """The scripts that a text is written in, the commonest first."""
    shares: Counter[str] = Counter()
    for letter, count in Counter(text).items():
        script = _script(letter)
        if script and not letter.isupper():
            shares[script] += count
    return [name for name, count in shares.most_common() if count >= _LEAST_SHARE * shares.total()]


def _remedy(letter: str, own_scripts: list[str]) -> str:
    look_alikes = next((group for group in _LOOK_ALIKES if letter in group), "")
    for twin in look_alikes:
        if _script(twin) in own_scripts:
            return f"type the {own_scripts[0]} `{twin}` (U+{ord(twin):04X}) in its place"
    return "retype it, or put it in quotation marks if it is meant"


def _script(letter: str) -> str | None:
    if unicodedata.category(letter) not in ("Ll", "Lu", "Lo"):
        return None
    return unicodedata.name(letter, "unnamed").split()[0].title()
