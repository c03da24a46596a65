"""Refusing, without quoting it, a file that is not the rule file or list that it is named as.

Rules may come from someone else and can name any path. What they read is shown in messages and
copied into `resolved.morph`, which people pass on.
"""

import os
import re
import unicodedata
from itertools import islice
from pathlib import Path

from morphdsl.errors import MorphError
from morphdsl.files.text import read_lines, read_text
from morphdsl.language import nodes
from morphdsl.language.diagnostics import Source
from morphdsl.language.parser import parse

_SAMPLE_LINES = 1000
_MOST_WORDS_IN_A_CELL = 2  # A name or a pair has two words, and a sentence has more.
_NOT_LANGUAGE = re.compile(
    r"""
      [A-Za-z_]["']?\ ?=\ ?\S         # a setting
    | :[^\s:]{0,99}:[^\s:]{0,99}:     # a record, as in a password file
    | :// | \w@\w                     # an address
    | -----BEGIN                      # a private key
    | (?=[a-z_+/-]{0,19}\d)(?=[\d_+/-]{0,19}[a-z])[a-z\d_+/-]{20}  # an access token
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CELL_PART = re.compile(r'[^\s,;:|"]+')
_NUMBER = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?")
_INSIDE_WORDS = "'’-./·\u200c\u200d"


def read_rule_file(name: str, path: Path, largest: int) -> Source:
    """Read a file that is named `.morph`, or in which most statements parse."""
    source = Source(name, read_text(path, largest))
    if path.resolve().suffix.lower() == ".morph" or not source.text.strip():
        return source
    statements = list(parse(source, []))
    # A listing has no keyword, so `password: swordfish` parses as one.
    doubtful = nodes.Unparsed | nodes.UnparsedClause | nodes.Listing
    if 2 * sum(isinstance(one, doubtful) for one in statements) >= len(statements):
        raise MorphError(
            f"{path}: is not a rule file; if it is meant as one, end its name in .morph "
            "to see its mistakes"
        )
    return source


def check_list(path: Path, folder: Path) -> None:
    """Refuse what is not a list of words or pairs. `folder` is that of the rules that name it."""
    if path.exists() and not path.is_file():
        raise MorphError(f"{path}: is a folder or a device, not a word list")
    lines = (line for line in read_lines(path) if line.strip() and not line.startswith("# "))
    if _belongs_to(path, folder):
        sample = list(islice(lines, _SAMPLE_LINES))
        if 2 * sum(map(_is_not_language, sample)) > len(sample):
            raise MorphError(f"{path}: is not a word list")
    elif not _are_plain_words(list(lines)):
        raise MorphError(
            f"{path}: is not a word list. A file that is hidden, or outside the rules' folder, "
            "must hold plain words; if it is a list, copy it beside the rules"
        )


def _belongs_to(path: Path, folder: Path) -> bool:
    """Whether a file really lies in the folder, and is not hidden there."""
    path, folder = Path(os.path.realpath(path)), folder.resolve()
    if not path.is_relative_to(folder):
        return False
    return not any(part.startswith(".") for part in path.relative_to(folder).parts)


def _is_not_language(line: str) -> bool:
    return not line.isalpha() and _NOT_LANGUAGE.search(line[:200]) is not None


def _are_plain_words(lines: list[str]) -> bool:
    """A list may have a few odd entries such as R2D2, but no settings or tokens."""
    if any(map(_is_not_language, lines)):
        return False
    sample = lines[:_SAMPLE_LINES]
    return 3 * sum(map(_is_plain_entry, sample)) >= 2 * len(sample)


def _is_plain_entry(line: str) -> bool:
    """Whether a line is a word or two, perhaps with numbers, further cells or a comment."""
    entry = line.partition(" #")[0]
    words = [part for part in _CELL_PART.findall(entry) if not _NUMBER.fullmatch(part)]
    first_cell = re.split(r"[\t,;|]", entry)[0]
    is_sentence = min(len(words), len(first_cell.split())) > _MOST_WORDS_IN_A_CELL
    return bool(words) and not is_sentence and all(map(_is_word, words))


def _is_word(text: str) -> bool:
    """Whether a text has only letters, their marks, and the punctuation that words can hold."""
    return all(unicodedata.category(one)[0] in "LM" or one in _INSIDE_WORDS for one in text)
