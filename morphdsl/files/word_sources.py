"""Files that serve as word lists but are not tables: text vectors and Hunspell dictionaries."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from attrs import frozen

from morphdsl.files.headings import WORD, are_positions, plain_name
from morphdsl.files.text import read_lines

_SAMPLE_LINES = 10
_MANY_DIMENSIONS = 10  # No table of counts has so many numbers in a row.
_VALUE = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_SIZES = re.compile(r"\s*\d+[ \t]+(\d{1,9})\s*")
_KEY_BEFORE_DECIMAL = re.compile(r"([^ ]+) -?\d\.")
_HUNSPELL_STEM = re.compile(r"(?:\\/|[^/\t ])+")
_HUNSPELL_FLAGS = re.compile(r"[^/\s]+/\S+")


@frozen
class VectorText:
    """The layout of a text vector file, as far as its keys need it."""

    header_lines: int
    dimensions: int

    def keys(self, lines: Iterable[str]) -> Iterator[str]:
        for line in islice(lines, self.header_lines, None):
            if "\t" in line:
                yield line[: line.index("\t")]
            # Cutting off every value is slow, and only a key with a space in it needs that.
            elif usual := _KEY_BEFORE_DECIMAL.match(line):
                yield usual[1]
            elif line.strip(" "):
                key = line.rstrip(" ").rsplit(" ", self.dimensions)[0]
                yield key.strip(" ") or key


def find_vector_text(first_lines: list[str]) -> VectorText | None:
    lines = [line for line in first_lines[:_SAMPLE_LINES] if line.strip(" \t")]
    if not lines:
        return None
    has_heading = len(lines) > 1 and is_vector_heading(first_lines[0], lines[1])
    sizes = None if has_heading else _SIZES.fullmatch(first_lines[0])
    header_lines = 1 if sizes or has_heading else 0
    rows = [_values(line) for line in lines[header_lines:]]
    ending_in_numbers = [values for values in rows if values and _VALUE.fullmatch(values[-1])]
    if 2 * len(ending_in_numbers) <= len(rows):
        return None
    # Only the rows whose keys have no spaces show where the values start.
    rows = [values for values in ending_in_numbers if all(map(_VALUE.fullmatch, values))]
    if not rows:
        return None
    if sizes:
        dimensions = int(sizes[1])
        is_vectors = dimensions in map(len, rows)
    else:
        dimensions = min(map(len, rows))
        has_decimals = any("." in values[0] for values in rows)
        is_vectors = dimensions >= _MANY_DIMENSIONS or (dimensions > 1 and has_decimals)
    return VectorText(header_lines, dimensions) if is_vectors else None


def read_vector_keys(path: Path) -> list[str]:
    """The keys of text vectors, without their numbers. Any other file has none."""
    lines = list(read_lines(path, holds_keys=True))
    layout = find_vector_text(lines)
    return list(layout.keys(lines)) if layout else []


def _values(line: str) -> list[str]:
    return line.partition("\t" if "\t" in line else " ")[2].split()


def is_vector_heading(line: str, following: str) -> bool:
    """Whether a line is the heading that pandas puts above vectors: 0, 1, 2 and so on."""
    key, *values = line.rstrip().split("\t")
    if not are_positions(["", *values]):
        return False
    # A vector may be 0 1 2 as well, but not without a key, or among others with decimals.
    is_name = WORD.fullmatch(plain_name(key)) is not None
    has_decimals = "." in following.partition("\t")[2]
    return key == "" or (has_decimals and (is_name or len(values) > 2))


def is_hunspell(path: Path, first_lines: list[str]) -> bool:
    """A dictionary starts with its size, and many of its stems have flags, as in walk/SDG."""
    if not first_lines or not first_lines[0].strip().isdecimal():
        return False
    flagged = sum(_HUNSPELL_FLAGS.match(line) is not None for line in first_lines)
    return ".dic" in path.suffixes or 4 * flagged >= len(first_lines)


def hunspell_stems(lines: Iterable[str]) -> Iterator[str]:
    for line in islice(lines, 1, None):
        stem = _HUNSPELL_STEM.match(line)  # An indented line is a comment.
        if stem and not line.startswith("#"):
            yield stem[0].replace("\\/", "/")
