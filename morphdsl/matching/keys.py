"""Tagged keys, such as `en_walk` and `слово_NOUN`."""

import re
from collections import Counter
from collections.abc import Sequence

from morphdsl.errors import MorphError

_USUAL_TAGS = [
    (re.compile(r"([a-z]{2,3}[_:]|/c/[a-z]{2,3}/).+"), "{0}{{word}}"),
    (re.compile(r".+([_|/])[A-Z]+"), "{{word}}{0}{{tag}}"),
]


def split_keys(keys: Sequence[str], pattern: str) -> tuple[list[str], list[str]]:
    """The word and the tag in each key. A key of another shape has the empty word."""
    parts = re.split(r"(\{\w*\})", pattern)
    fields = parts[1::2]
    if sorted(fields) not in (["{word}"], ["{tag}", "{word}"]):
        raise MorphError(
            f"the key pattern `{pattern}` needs {{word}} once, and may have {{tag}} once, "
            "as in 'en_{word}' or '{word}_{tag}'"
        )
    groups = {"{word}": "(?P<word>.+)", "{tag}": "(?P<tag>.+?)"}
    expression = "".join(groups.get(part) or re.escape(part) for part in parts)
    match = re.compile(expression if "{tag}" in fields else expression + "(?P<tag>)").fullmatch
    matches = [match(key) for key in keys]
    return [m["word"] if m else "" for m in matches], [m["tag"] if m else "" for m in matches]


def suggest_key_pattern(keys: Sequence[str], language: str = "") -> str | None:
    """The pattern that most keys seem to follow, if they look tagged."""
    sample = keys[:: max(1, len(keys) // 2000)]
    for expression, template in _USUAL_TAGS:
        marks = Counter(found[1] for key in sample if (found := expression.fullmatch(key)))
        if 2 * marks.total() > len(sample):
            own = [mark for mark in marks if language and language in re.split(r"[_:/]", mark)]
            return template.format(own[0] if own else marks.most_common(1)[0][0])
    return None


def key_pattern_hint(keys: Sequence[str], language: str = "") -> str:
    pattern = suggest_key_pattern(keys, language)
    return f"The keys look tagged: try --key-pattern '{pattern}'." if pattern else ""
