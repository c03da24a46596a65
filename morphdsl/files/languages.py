"""Language codes, and the facts in `languages.toml` about wordfreq's lists and Snowball."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, Literal

from attrs import frozen


@frozen
class ListSpelling:
    """How one of wordfreq's lists differs from the real spelling of its language."""

    normal_form: Literal["NFC", "NFKC"]
    lowercase: dict[str, str]
    final_letters: dict[str, str]
    alike: tuple[tuple[str, str], ...]  # each real letter, and what the list has in its place
    is_transliterated: bool
    limits: dict[str, str]  # expressions that find forms which the list lacks, with the reasons

    def as_listed(self, text: str) -> str:
        """Words as wordfreq normalises them. Importing its own function takes half a second."""
        text = unicodedata.normalize(self.normal_form, text)
        for capital, small in self.lowercase.items():
            text = text.replace(capital, small)
        text = text.casefold()
        for real, listed in self.alike:
            text = text.replace(real, listed)
        return text

    def restored(self, text: str) -> str:
        """Words of the list, one to a line, with their final letters put back."""
        for listed, real in self.final_letters.items():
            text = re.sub(rf"(?<=.){listed}$", real, text, flags=re.MULTILINE)
        return unicodedata.normalize("NFC", text)  # Case folding also takes ΐ apart.

    def cannot_hold(self, form: str) -> str | None:
        """What the list does that keeps a word, or a form such as `non-~`, out of it."""
        for expression, reason in self.limits.items():
            if re.search(expression, form.lower()):
                return reason
        return None


def base_language(language: str) -> str:
    return language.lower().replace("_", "-").partition("-")[0]


def list_code(language: str) -> str:
    """The code under which wordfreq would keep a language's list."""
    code = base_language(language)
    return str(_facts()["lists"].get(code, code))


def stemmer_code(language: str) -> str:
    """The code under which Snowball would keep a language's stemmer."""
    code = base_language(language)
    return str(_facts()["stemmers"].get(code, code))


def list_spelling(language: str) -> ListSpelling:
    facts, code = _facts(), base_language(language)
    code = facts["spelled_like"].get(code, code)
    transliterated = facts["transliterated"].get(code, {})
    alike = facts["respelled"]["all"] | facts["respelled"].get(code, {}) | transliterated
    for removed in facts["removed"]:
        if code in removed["languages"]:
            for first, last in removed["ranges"]:
                alike |= {chr(point): "" for point in range(first, last + 1)}
    limits = {}
    for limit in facts["limits"]:
        if "languages" not in limit or code in limit["languages"]:
            limits[limit["expression"]] = limit["reason"]
    return ListSpelling(
        normal_form="NFKC" if code in facts["normal_form"]["NFKC"] else "NFC",
        lowercase=facts["lowercase"].get(code, {}),
        final_letters=facts["final_letters"].get(code, {}),
        alike=tuple(alike.items()),
        is_transliterated=bool(transliterated),
        limits=limits,
    )


@cache
def _facts() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
