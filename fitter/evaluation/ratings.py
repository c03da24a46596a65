"""Word pairs with human ratings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from attrs import field, frozen

from fitter.datasets import find_dataset, known_datasets
from morphdsl import Keys
from morphdsl.constraints import Constraints
from morphdsl.files import read_ratings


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


def load_ratings(name: str | Path, columns: Sequence[str] = ()) -> Ratings:
    """Read a file, or a dataset such as `simlex-ru`. `columns` are as `--columns` gives them."""
    pairs = read_ratings(find_dataset(name), columns)
    dataset = str(name).lower()
    language = dataset.split("-")[1] if dataset in known_datasets() else None
    return Ratings(str(name), pairs, language)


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
