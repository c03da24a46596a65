"""Word pairs with human ratings."""

import re
from pathlib import Path

import numpy as np
from attrs import field, frozen

from fitter.datasets import find_dataset, known_datasets
from morphdsl.constraints.model import Constraints
from morphdsl.errors import MorphError
from morphdsl.files.tables import number_in, split_rows
from morphdsl.files.text import read_lines
from morphdsl.keys import Keys

_MOST_HEADING_ROWS = 12
_HEADINGS = re.compile(r"w(ord)?[ _]?1 w(ord)?[ _]?2\b", re.IGNORECASE)
_BAD_SCORE = re.compile(r"[-+]?(nan|inf\w*)|n/?a|null|none|#.*", re.IGNORECASE)


@frozen
class Ratings:
    name: str
    pairs: list[tuple[str, str, float]] = field(repr=False)
    language: str | None = None

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(word for pair in self.pairs for word in pair[:2]))

    def rows_in(self, keys: Keys) -> dict[str, int]:
        # A file that is all in lower case says nothing of case: its `haus` means Haus.
        words = self.words
        has_case = any(word != word.lower() for word in words)
        return keys.find(words, exact_first=has_case)


def load_ratings(name: str | Path) -> Ratings:
    """Read a file, or a dataset such as `simlex-ru`: two words, then the first number."""
    path = find_dataset(name)
    pairs: list[tuple[str, str, float]] = []
    started = False  # Until the first pair or heading, a line may be a title.
    for index, (line, fields) in enumerate(split_rows(read_lines(path), columns=3)):
        score = _first_number(fields[2:])
        if not started and _HEADINGS.match(" ".join(fields)):
            started = True
        elif score is not None:
            pairs.append((fields[0], fields[1], score))
            started = True
        elif started or index >= _MOST_HEADING_ROWS or _BAD_SCORE.fullmatch(fields[-1]):
            raise MorphError(
                f"{path}: line {line} is not two words and a number ({' '.join(fields)[:60]}); "
                "correct or remove it"
            )
    if not pairs:
        raise MorphError(f"{path}: holds no ratings; each line needs two words and a number")
    language = str(name).split("-")[1] if name in known_datasets() else None
    return Ratings(str(name), pairs, language)


def _first_number(fields: list[str]) -> float | None:
    for text in fields:
        number = number_in(text)
        if number is not None:
            return number
    return None


def widen(ratings: Ratings, constraints: Constraints) -> Ratings:
    """Morph-SimLex: each pair again with either word replaced by each of its attract partners."""
    keys = constraints.keys
    rows = ratings.rows_in(keys)
    partners: dict[int, list[int]] = {row: [] for row in rows.values()}
    links = constraints.attract_partners(np.array(list(partners), np.int64))
    for row, partner in zip(links.left.tolist(), links.right.tolist(), strict=True):
        partners[row].append(partner)
    widened: dict[tuple[str, str], float] = {}
    for left, right, score in ratings.pairs:
        if left in rows and right in rows:
            one, other = rows[left], rows[right]
            forms = [(one, other)]
            forms += [(form, other) for form in partners[one]]
            forms += [(one, form) for form in partners[other]]
            for a, b in forms:
                if a != b:
                    widened.setdefault((keys[a], keys[b]), score)
    pairs = [(*pair, score) for pair, score in widened.items()]
    return Ratings(f"morph-{ratings.name}", pairs, ratings.language)
