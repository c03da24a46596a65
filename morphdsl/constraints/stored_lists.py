"""The lists and gold files of a run, as a constraints folder keeps them.

Rules can be applied again to any vectors, but a list cannot be worked out from the tables: they
do not show which pairs formed one paradigm, or which pairs a rule made too.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from morphdsl.constraints.model import Origin, Sources
from morphdsl.files.text import read_lines

# A list has pairs of keys, and a gold file has paradigms of any size.
StoredLists = dict[Origin, list[tuple[str, ...]]]


def encode_lists(sources: Sources) -> Iterator[bytes]:
    """JSON Lines: an object that names each origin, and then an array for each of its entries."""
    for number, origin in enumerate(sources.origins):
        if origin.kind != "rule":
            lines = [origin._asdict(), *_entries(sources, number)]
            yield "".join(json.dumps(line) + "\n" for line in lines).encode()


def _entries(sources: Sources, number: int) -> Iterator[list[str]]:
    keys = sources.keys
    for pairs in (sources.listed_attract.links, sources.listed_repel):
        own = pairs[pairs.rule == number]
        for left, right in zip(own.left.tolist(), own.right.tolist(), strict=True):
            yield [keys[left], keys[right]]
    paradigms = sources.gold[sources.gold.rule == number]
    for members in np.split(paradigms.members, np.cumsum(paradigms.sizes))[:-1]:
        yield [keys[row] for row in members.tolist()]


def read_lists(path: Path) -> StoredLists:
    """Read what `encode_lists` wrote. The folder has checked that the file is unchanged."""
    lists: StoredLists = {}
    entries: list[tuple[str, ...]] = []
    for line in filter(None, read_lines(path)):
        item = json.loads(line)
        if isinstance(item, dict):
            entries = lists.setdefault(Origin(**item), [])
        else:
            entries.append(tuple(item))
    return lists


def read_lists_of_version_1(attract: Path, repel: Path) -> StoredLists:
    """Version 1 had only the tables, in which a list was an origin with a colon in its name."""
    lists: StoredLists = {}
    tables = {Origin("", "attract", "list"): attract, Origin("", "repel", "list"): repel}
    for origin, path in tables.items():
        for line in filter(None, read_lines(path, holds_keys=True)):
            left, right, name = line.split("\t")
            if ":" in name:
                lists.setdefault(origin._replace(name=name), []).append((left, right))
    return lists
