"""Gathering what the page shows, and writing it."""

from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from jinja2 import Environment, StrictUndefined

from fitter.report import charts
from fitter.vectors import Floats, Vectors, pair_cosines
from morphdsl.arrays import Indices
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.summary import typical_pairs, yields
from morphdsl.files.output import write_text

if TYPE_CHECKING:
    from fitter.running.run import RunResult

_MOST_PAIRS = 50_000  # in a histogram
_MOST_FORMS = 6  # on each side of the picture
_PICTURES_TRIED = 200


class Report:
    """Made before the fit, to note how things stood; written after it."""

    def __init__(self, vectors: Vectors, constraints: Constraints, showcase: list[int]) -> None:
        self._vectors = vectors
        kinds = {"Attract": constraints.sampled_attract(2, 0), "Repel": constraints.repel}
        self._pairs = {
            kind: pairs[:: -(-len(pairs) // _MOST_PAIRS)]
            for kind, pairs in kinds.items()
            if len(pairs)
        }
        self._cosines_before = self._cosines()
        self._sides = _opposed_paradigms(constraints, showcase)
        self._units_before = vectors.unit_rows(np.concatenate(self._sides))

    def _cosines(self) -> dict[str, Floats]:
        matrix = self._vectors.matrix
        return {kind: pair_cosines(matrix, p.left, p.right) for kind, p in self._pairs.items()}

    def write(self, path: Path, result: "RunResult", used: Constraints, attract: Pairs) -> None:
        rows, panels = np.concatenate(self._sides), []
        if len(rows) > 1:
            words, after = [used.keys[row] for row in rows], self._vectors.unit_rows(rows)
            panels = charts.picture(words, len(self._sides[0]), self._units_before, after)
        environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
        page = environment.from_string(template).render(
            result=result,
            charts=charts,
            panels=panels,
            histograms={
                kind: charts.histogram(self._cosines_before[kind], after)
                for kind, after in self._cosines().items()
            },
            rules=yields(used, attract, 4),
            dropped={
                reason: typical_pairs(used, pairs, 12)
                for reason, pairs in used.dropped.items()
                if len(pairs)
            },
        )
        write_text(path, page.encode(errors="replace").decode())


def _opposed_paradigms(constraints: Constraints, showcase: list[int]) -> tuple[Indices, Indices]:
    """A word with its forms, and its opposite with its own; failing that, one paradigm."""

    def forms(row: int) -> Indices:
        partners = constraints.attract_partners(np.array([row])).right
        return np.append(row, partners[:: max(1, len(partners) // _MOST_FORMS)])[:_MOST_FORMS]

    repel = constraints.repel.both_ways()
    shown = [repel[repel.left == row] for row in showcase]
    direct_first = (pairs[np.argsort(pairs.rule, kind="stable")] for pairs in shown)
    tried = Pairs.joined([*direct_first, constraints.repel])[:_PICTURES_TRIED]
    if not len(tried):
        none = np.empty(0, np.int64)
        return forms(showcase[0]) if showcase else none, none
    linked = constraints.attract_partners(np.unique(np.r_[tried.left, tried.right]))
    sizes = np.bincount(linked.left, minlength=len(constraints.keys))
    best = np.argmax(np.minimum(sizes[tried.left], sizes[tried.right]).clip(max=2))
    own = forms(int(tried.left[best]))
    opposite = forms(int(tried.right[best]))
    return own, opposite[~np.isin(opposite, own)]
