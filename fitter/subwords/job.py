"""`fitter extend` as one call, from files to files."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from attrs import field, frozen

from fitter.formats.archives import file_on_disk
from fitter.formats.writing import check_target, make_writable, marked_name, save_vectors
from fitter.progress import Progress, silent
from fitter.subwords.extending import Extension, extend, missing_keys, with_model_pattern
from fitter.subwords.storage import MODEL, load_subwords, save_subwords
from fitter.subwords.training import train_subwords
from fitter.vectors import Vectors
from morphdsl import RuleSet, load_rules
from morphdsl.files import WordList, check_distinct, check_output, read_words, writing_together


@frozen(kw_only=True)
class ExtendJob:
    """The options of `fitter extend`. Without `words`, only a model is made."""

    path: Path
    vocab: Path | None = None
    words: Path | None = None
    output: Path | None = None
    rules: str | None = None
    preset: str = "default"
    model: Path | None = None
    save_model: Path | None = None
    max_size: int | None = None  # in MB
    seed: int = 0
    threads: int | None = None
    skip_unwritable: bool = False
    force: bool = False


@frozen(kw_only=True)
class ExtendResult:
    words: int  # of the input
    dimensions: int
    known: int  # listed words that had a vector
    added: int
    with_forms: int
    with_opposites: int
    left_out: list[str] = field(repr=False)
    output: Path | None
    model: Path | None
    model_bytes: int | None
    notes: list[str]


def run_extend(
    job: ExtendJob, read: Callable[[Path, Progress], Vectors], progress: Progress = silent
) -> ExtendResult:
    """Do the job. The vectors are read last, so that any other bad input is refused early."""
    output = (job.output or marked_name(job.path, "extended")) if job.words else None
    rules = load_rules(job.rules) if job.rules else None
    _check_outputs(job, output, rules)
    word_list = read_words(job.words) if job.words else WordList("", [])
    listed = word_list.words
    model = load_subwords(job.model) if job.model else None
    vectors = read(job.path, progress)
    if model is not None:
        vectors = with_model_pattern(vectors, model)
        model.check_against(vectors)
    wanted = missing_keys(vectors.keys, listed)
    # Refuse keys that cannot be written before training; the new ones need no numbers for that.
    new = Vectors(wanted, np.empty((len(wanted), 0), np.float32))
    if output:
        vectors = make_writable(vectors, output, skip=job.skip_unwritable)
        new = make_writable(new, output, skip=job.skip_unwritable)
    max_bytes = job.max_size * 10**6 if job.max_size else None
    if job.save_model:
        model = train_subwords(
            vectors,
            preset=job.preset,
            max_bytes=max_bytes,
            seed=job.seed,
            threads=job.threads,
            progress=progress,
        )
    extension = Extension(vectors)
    if output:
        extension = extend(
            vectors,
            new.words,
            rules=rules,
            model=model,
            preset=job.preset,
            max_bytes=max_bytes,
            seed=job.seed,
            threads=job.threads,
            progress=progress,
        )
    with writing_together():
        if job.save_model and model is not None:
            save_subwords(model, job.save_model)
        if output:
            save_vectors(extension.vectors, output, threads=job.threads, progress=progress)
    return ExtendResult(
        words=len(vectors),
        dimensions=vectors.dimensions,
        known=len(set(listed)) - len(wanted),
        added=extension.added,
        with_forms=extension.with_forms,
        with_opposites=extension.with_opposites,
        left_out=extension.left_out,
        output=output,
        model=job.save_model,
        model_bytes=job.save_model.stat().st_size if job.save_model else None,
        notes=[*vectors.notes, *new.notes, *_input_notes(job, vectors, word_list)],
    )


def _input_notes(job: ExtendJob, vectors: Vectors, word_list: WordList) -> list[str]:
    notes = []
    hint = "" if vectors.keys.pattern else vectors.keys.pattern_hint()
    if hint:
        notes.append(hint)
    if word_list.phrase_line:
        notes.append(
            f"of line {word_list.phrase_line} in {job.words}, and others like it, "
            "only the first word was used"
        )
    return notes


def _check_outputs(job: ExtendJob, output: Path | None, rules: RuleSet | None) -> None:
    inputs = [path for path in (job.path, job.vocab, job.words, job.model) if path]
    if rules:
        inputs += rules.files
    check_distinct([("the vectors", output), ("the model", job.save_model)])
    if output:
        check_target(output, inputs, force=job.force)
    if job.save_model:
        check_output(job.save_model, MODEL, map(file_on_disk, inputs), force=job.force)
