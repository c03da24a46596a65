"""Fit word vectors to morphological constraints, and measure the result."""

from typing import TYPE_CHECKING

from morphdsl.facade import lazy_attributes

if TYPE_CHECKING:
    from fitter.constraining import constrain
    from fitter.evaluation.neighbours import neighbours
    from fitter.evaluation.similarity import evaluate
    from fitter.fitting.fit import Fit, fit
    from fitter.fitting.settings import Settings
    from fitter.formats.reading import load_vectors
    from fitter.formats.writing import save_vectors
    from fitter.induction.induce import induce
    from fitter.running.explaining import explain
    from fitter.running.options import RunOptions
    from fitter.running.run import run
    from fitter.sample import sample_path
    from fitter.subwords.extending import extend
    from fitter.subwords.storage import load_subwords, save_subwords
    from fitter.subwords.training import train_subwords
    from fitter.vectors import Vectors
else:
    __getattr__ = lazy_attributes(
        __name__,
        {
            "constraining": "constrain",
            "evaluation.neighbours": "neighbours",
            "evaluation.similarity": "evaluate",
            "fitting.fit": "Fit fit",
            "fitting.settings": "Settings",
            "formats.reading": "load_vectors",
            "formats.writing": "save_vectors",
            "induction.induce": "induce",
            "running.explaining": "explain",
            "running.options": "RunOptions",
            "running.run": "run",
            "sample": "sample_path",
            "subwords.extending": "extend",
            "subwords.storage": "load_subwords save_subwords",
            "subwords.training": "train_subwords",
            "vectors": "Vectors",
        },
    )

__all__ = [
    "Fit",
    "RunOptions",
    "Settings",
    "Vectors",
    "constrain",
    "evaluate",
    "explain",
    "extend",
    "fit",
    "induce",
    "load_subwords",
    "load_vectors",
    "neighbours",
    "run",
    "sample_path",
    "save_subwords",
    "save_vectors",
    "train_subwords",
]
