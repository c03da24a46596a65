from .constraining import constrain
from .evaluation.neighbours import neighbours
from .evaluation.similarity import evaluate
from .fitting.fit import Fit, fit
from .fitting.settings import Settings
from .formats.reading import load_vectors
from .formats.writing import save_vectors
from .induction.induce import induce
from .running.explaining import explain
from .running.options import RunOptions
from .running.run import run
from .sample import sample_path
from .subwords.extending import extend
from .subwords.storage import load_subwords, save_subwords
from .subwords.training import train_subwords
from .vectors import Vectors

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
