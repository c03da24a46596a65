"""A fit that keeps the original vectors, so that any word can be seen before and after."""

from pathlib import Path

import numpy as np
from attrs import evolve, frozen

from fitter.fitting.fit import Fit, fit_in_place, frequencies_for
from fitter.fitting.preparing import prepare
from fitter.fitting.settings import Settings
from fitter.progress import Progress
from fitter.report import charts
from fitter.results.snapshots import select, take_snapshot
from fitter.results.trouble import Trouble, find_trouble
from fitter.vectors import Vectors
from morphdsl import Analysis, RuleSet
from morphdsl.constraints import refuse_if_empty, sources_of
from morphdsl.errors import MorphError


@frozen(eq=False)
class Comparison:
    path: Path  # The original vectors are in this file.
    rules: RuleSet
    original: Vectors
    fit: Fit
    examples: list[str]
    picture: list[list[charts.Mark]]
    histograms: dict[str, charts.Histogram]
    trouble: Trouble


def fit_and_compare(path: Path, vectors: Vectors, rules: RuleSet, progress: Progress) -> Comparison:
    """The result is that of `fitter run` with its default settings."""
    progress("Applying the rules", None)
    sources = sources_of(Analysis(rules, vectors.keys))
    refuse_if_empty(sources, "the rule file", path.name)
    progress("Testing the pairs against the vectors", None)
    settings = Settings()
    preparation = prepare(vectors.matrix, sources, settings, frequencies_for(sources, settings))
    if not preparation.lengths.any():
        raise MorphError("no pair is left to fit: the vectors show none of them to be related")

    progress("Fitting", None)
    selection = select(preparation, rules, ratings=[], for_report=True)
    before = take_snapshot(vectors, selection)
    fit = fit_in_place(evolve(vectors, matrix=vectors.matrix.copy()), preparation, progress)
    progress("Drawing the pictures", None)
    after = take_snapshot(fit.vectors, selection)

    words = [vectors.words[row] for row in np.concatenate(selection.picture)]
    picture = []
    if len(words) > 1:
        picture = charts.picture(words, len(selection.picture[0]), before.picture, after.picture)
    histograms = {
        kind: charts.histogram(before.cosines[kind], after.cosines[kind]) for kind in before.cosines
    }
    trouble = find_trouble(preparation, selection, before, after)
    examples = list(before.observation.neighbours)
    progress("Drawing the pictures", 1)  # A fit that was stopped by now is not kept.
    return Comparison(path, rules, vectors, fit, examples, picture, histograms, trouble)
