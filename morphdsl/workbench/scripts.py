"""Finding letters from another script, such as a Latin `a` in a Russian rule."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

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
_LEAST_SHARE = 0.2  # of the letters, for a script to be one of the language's own


def foreign_letters(rules: RuleSet, words: Sequence[str]) -> Iterator[Diagnostic]:
    """The language's scripts are those of the vocabulary or, without one, of the file itself."""
    sample = words[:: max(1, len(words) // 2000)] or [span.text for span in rules.unquoted]
    letters = Counter(letter for letter in "".join(sample) if not letter.isupper())
    shares: Counter[str | None] = Counter()
    for letter, count in letters.items():
        shares[_script(letter)] += count
    del shares[None]
    own = [name for name, count in shares.most_common() if count >= _LEAST_SHARE * shares.total()]
    for span in rules.unquoted if own else ():
        for index, letter in enumerate(span.text):
            if (script := _script(letter)) and script not in own and not letter.isupper():
                twins = [
                    c for row in _LOOK_ALIKES if letter in row for c in row if _script(c) in own
                ]
                yield warning(
                    "foreign-letter",
                    Span(span.source, span.start + index, span.start + index + 1),
                    f"`{letter}` is a {script} letter, but this language is written in {own[0]}",
                    f"type the {own[0]} `{twins[0]}` (U+{ord(twins[0]):04X}) in its place"
                    if twins
                    else "retype it, or put it in quotation marks if it is meant",
                )
                break


def _script(letter: str) -> str | None:
    if unicodedata.category(letter) not in ("Ll", "Lu", "Lo"):
        return None
    return unicodedata.name(letter, "unnamed").split()[0].title()
