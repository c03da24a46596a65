"""Filling in the page, and writing it."""

from importlib.resources import files
from pathlib import Path

import numpy as np
from jinja2 import Environment, StrictUndefined

from fitter.fitting.fit import Fit
from fitter.report import charts
from fitter.results.run_result import RunResult
from fitter.results.snapshots import Selection, Snapshot
from morphdsl.constraints import count_by_rule
from morphdsl.files import write_text


def write_report(
    path: Path,
    result: RunResult,
    fitted: Fit,
    selection: Selection,
    before: Snapshot,
    after: Snapshot,
) -> None:
    words = [fitted.vectors.words[row] for row in np.concatenate(selection.picture)]
    panels = []
    if len(words) > 1:
        panels = charts.picture(words, len(selection.picture[0]), before.picture, after.picture)
    histograms = {
        kind: charts.histogram(before.cosines[kind], after.cosines[kind]) for kind in before.cosines
    }
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        result=result,
        charts=charts,
        panels=panels,
        histograms=histograms,
        rules=count_by_rule(fitted.constraints, fitted.attract, 4),
    )
    write_text(path, page.encode(errors="replace").decode())
