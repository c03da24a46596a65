"""Telling when a rule or a word is missing only because wordfreq's list cannot hold it."""

from collections.abc import Iterator
from itertools import islice

from morphdsl.keys import Keys
from morphdsl.language.model import NO_TEXT, Entry, Rule
from morphdsl.language.patterns import Letter, Part, listed, possible_texts
from morphdsl.language.spelling import Spelling

_FORMS_TRIED = 1000
_LARGEST_PATTERN = 100_000  # Even the first forms of a larger one may take long to list.


def limit_on_word(word: str, keys: Keys) -> str | None:
    """A clause that says why the keys cannot hold a word, if they are wordfreq's and cannot."""
    reason = keys.list_spelling.cannot_hold(word) if keys.list_spelling else None
    return f"wordfreq's list cannot hold `{word}`, because it {reason}" if reason else None


def limit_on_rule(rule: Rule, keys: Keys, matched_in: Spelling) -> str | None:
    """The same for the forms of a rule, as it was written, and matched in some spelling."""
    if keys.list_spelling is None:
        return None
    as_listed = Spelling(alike=keys.list_spelling.alike).fold
    for entry in rule.entries:
        forms = list(dict.fromkeys(islice(_forms(entry), _FORMS_TRIED)))
        for form in forms:
            limit = limit_on_word(form, keys)
            if limit:
                return limit
            if matched_in.fold(form) != as_listed(matched_in.fold(form)):
                return f"wordfreq's list cannot hold `{form}`, because it has `{as_listed(form)}`"
        if len(forms) > 1 and len(set(map(as_listed, forms))) == 1:
            return (
                f"wordfreq's list cannot hold `{forms[0]}` and `{forms[1]}` as two words, "
                f"because it spells both `{as_listed(forms[0])}`"
            )
    return None


def _forms(entry: Entry) -> Iterator[str]:
    """The forms with each choice of a part written out, and `~` for any letters."""
    options = entry.template.options
    if not all(each.rows for each in options):  # A class may have no words yet.
        return
    for number in range(max((len(each.rows) for each in options), default=1)):
        chosen: dict[str, str] = {}
        for each in options:
            chosen.update(zip(each.names, each.rows[number % len(each.rows)], strict=True))
        for pattern in (entry.head, entry.forms):
            if pattern is not None and pattern.measure.forms <= _LARGEST_PATTERN:
                for atoms in listed(pattern):
                    texts = possible_texts(tuple(_with_choice(atom, chosen) for atom in atoms))
                    yield from (text for text in texts if NO_TEXT not in text)


def _with_choice(atom: str | Letter | Part, chosen: dict[str, str]) -> str | Letter | Part:
    return chosen.get(atom.name, atom) if isinstance(atom, Part) and not atom.maps else atom
