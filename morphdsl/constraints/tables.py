"""Pairs as tab-separated tables, for people and for other tools."""

from collections.abc import Iterator

import numpy as np

from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.files.saved_tables import to_cell
from morphdsl.files.text import to_bytes

_LINES_AT_ONCE = 2**17


def pair_table(constraints: Constraints, pairs: Pairs) -> Iterator[bytes]:
    """Each line has two keys and their origin."""
    return _table(constraints, pairs, [to_cell(origin.name) for origin in constraints.origins])


def dropped_table(constraints: Constraints) -> Iterator[bytes]:
    """Each line has two keys, their origin, and the reason why they were dropped."""
    labels: list[str] = []
    parts = []
    for reason, pairs in constraints.dropped.items():
        parts.append(Pairs(pairs.left, pairs.right, pairs.rule + len(labels)))
        labels += [f"{to_cell(origin.name)}\t{reason}" for origin in constraints.origins]
    return _table(constraints, Pairs.joined(parts), labels)


def _table(constraints: Constraints, pairs: Pairs, labels: list[str]) -> Iterator[bytes]:
    """Lines in alphabetical order. Each pair's `rule` is a position in `labels`."""
    keys = constraints.keys.texts
    is_used = np.zeros(len(keys), bool)
    is_used[pairs.left] = is_used[pairs.right] = True
    rows = sorted(np.flatnonzero(is_used).tolist(), key=keys.__getitem__)
    places = np.zeros(len(keys), np.int64)
    places[rows] = np.arange(len(rows))

    # Each text is encoded once, and a line is three positions in the list of texts.
    texts = [to_cell(keys[row]) + "\t" for row in rows] + [label + "\n" for label in labels]
    encoded = np.array([to_bytes(text) for text in texts], object)
    # One number holds all three, since sorting numbers is far quicker than ordering lines.
    order = np.empty(len(pairs), np.int64)
    for start in range(0, len(pairs), _LINES_AT_ONCE):
        block = pairs[start : start + _LINES_AT_ONCE]
        left, right = places[block.left], places[block.right]
        codes = np.minimum(left, right) * len(rows) + np.maximum(left, right)
        order[start : start + len(block)] = codes * len(labels) + block.rule
    order.sort()
    for start in range(0, len(order), _LINES_AT_ONCE):
        codes, label = np.divmod(order[start : start + _LINES_AT_ONCE], len(labels))
        lines = np.column_stack((*np.divmod(codes, len(rows)), len(rows) + label))
        yield b"".join(encoded[lines.ravel()].tolist())
