"""The files that the command named, and all that the server keeps in memory about them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fitter import sample
from fitter.formats.reading import load_vectors
from fitter.formats.writing import check_target, save_vectors
from fitter.induction.induce import induce
from fitter.progress import Progress
from fitter.ui.fitting import Comparison, fit_and_compare
from fitter.ui.jobs import Job, Work
from fitter.ui.rendering import render
from fitter.vectors import Vectors
from morphdsl import Keys, RuleFile, RuleSet, Scorer, Session, language_code
from morphdsl.errors import MorphError
from morphdsl.files import base_language, read_all_forms, read_words

_SECONDS_TO_STOP = 2


def open_rule_file(path: Path) -> RuleFile:
    """Refuse a file that cannot be read as rules, or a new one that would not be named as such."""
    file = RuleFile(path)
    file.read()
    if not path.exists() and path.suffix.lower() != ".morph":
        raise MorphError(f"{path}: no such file; to start a new one, name it {path.stem}.morph")
    if not file.path.parent.is_dir():
        raise MorphError(f"{path}: there is no folder {path.parent}; create it")
    return file


class Workspace:
    def __init__(
        self,
        file: RuleFile,
        space: tuple[Path, Vectors] | None = None,
        vocab: Path | None = None,
        gold: Sequence[Path] = (),
    ) -> None:
        self.file = file
        self.gold_paths = gold
        forms = [form for path in gold for form in read_all_forms(path)]
        self.scorer = Scorer(forms) if gold else None
        self.vectors_path: Path | None = None
        self.vectors: Vectors | None = None
        self.job: Job | None = None
        self.comparison: Comparison | None = None
        self._vocab = vocab

        keys, name = None, ""
        if space:
            self.vectors_path, vectors = space
            self.vectors = vectors.with_pattern(vectors.keys.likely_pattern())
            keys, name = self.vectors.keys, self.vectors_path.name
        if vocab:
            listed = Keys(read_words(vocab).words)
            keys, name = Keys.of(listed, listed.likely_pattern()), vocab.name
        self.session = Session(file.path, keys, name)

    def vectors_for(self, language: str) -> Path | None:
        """The user's vectors or else the bundled sample, if there is one in the language."""
        if self.vectors_path is None and base_language(language) in sample.LANGUAGES:
            return sample.sample_path(base_language(language))
        return self.vectors_path

    def similarity(self, one: str, other: str) -> float | None:
        """The cosine of two words in the user's vectors, if both are there."""
        if self.vectors is None:
            return None
        rows = self.vectors.keys.exact_row(one), self.vectors.keys.exact_row(other)
        if rows[0] is None or rows[1] is None:
            return None
        first, second = self.vectors.unit_rows(np.array(rows))
        return float(first @ second)

    def start_fit(self, rules: RuleSet) -> None:
        def work(progress: Progress) -> str:
            path, vectors = self._space(rules.language)
            self.comparison = fit_and_compare(path, vectors, rules, progress)
            return ""

        self._start("fit", work)

    def start_draft(self, language: str) -> None:
        def work(progress: Progress) -> str:
            _, vectors = self._space(language_code(language))
            return induce(vectors, language, progress=progress).text

        self._start("draft", work)

    def start_saving(self, path: Path, replace: bool) -> None:
        """Write the fitted vectors. Without `replace`, earlier ones raise `FileExistsError`."""
        comparison = self.comparison
        if comparison is None:
            raise MorphError("there is no result to save yet")
        inputs = [comparison.path, self.file.path, *comparison.rules.files, *self.gold_paths]
        check_target(path, [*inputs, self._vocab] if self._vocab else inputs)
        if path.exists() and not replace:
            raise FileExistsError

        def work(progress: Progress) -> str:
            save_vectors(comparison.fit.vectors, path, progress=progress)
            return render("saved", path=path.absolute())

        self._start("save", work)

    def close(self) -> None:
        """Stop all work, and give a save the time to remove its unfinished file."""
        self.session.cancel()
        if self.job:
            self.job.stop()
            self.job.wait(None if self.job.kind == "save" else _SECONDS_TO_STOP)

    def _start(self, kind: str, work: Work) -> None:
        if self.job and self.job.state == "running":
            raise MorphError(f"wait for the {self.job.kind} to end, or stop it")
        self.job = Job(kind, work, after=self.job)

    def _space(self, language: str) -> tuple[Path, Vectors]:
        path = self.vectors_for(language)
        if path is None:
            raise MorphError("this needs vectors; start `fitter ui` again with --vectors FILE")
        return path, load_vectors(path) if self.vectors is None else self.vectors
