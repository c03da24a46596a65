"""What several `fitter` commands share: reading vectors, and showing progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fitter.progress import Progress, silent
from morphdsl.cli.console import PATH, key_pattern_option, note

if TYPE_CHECKING:
    from fitter.vectors import Vectors

vectors_argument = click.argument("path", metavar="VECTORS", type=PATH)
skip_unwritable_option = click.option(
    "--skip-unwritable", is_flag=True, help="Leave out keys that the output format cannot hold."
)
to_option = partial(
    click.option,
    "--to",
    type=click.Choice(["fasttext", "spacy"]),
    help="Write a fastText model or a spaCy pipeline folder.",
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Options that a command collects as `**reading`, and hands to `read` or `load`."""
    limit = click.option(
        "--limit", type=click.IntRange(1), metavar="N", help="Read only the first N vectors."
    )
    file_format = click.option(
        "--format",
        type=click.Choice(["auto", "gensim"]),
        default="auto",
        help="gensim's own files are pickles, which can run code, so they must be asked for.",
    )
    vocab = click.option(
        "--vocab",
        type=PATH,
        metavar="FILE",
        help="The words to read from a floret pipeline.  [default: wordfreq's]",
    )
    return limit(file_format(vocab(command)))


def tagged_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The reading options of a command that looks at the words in the keys."""
    return key_pattern_option(reading_options(command))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, nothing."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.TextColumn("{task.description}"), progress.BarColumn())
    console = Console(stderr=True)
    with progress.Progress(
        *columns, progress.TaskProgressColumn(), console=console, transient=True
    ) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def show(stage: str, done: float | None) -> None:
            if stage not in tasks:
                for earlier in tasks.values():
                    bar.remove_task(earlier)
                tasks.clear()
                tasks[stage] = bar.add_task(stage, total=None)
            if done is not None:
                bar.update(tasks[stage], total=1, completed=done)

        yield show


def load(
    path: Path, progress: Progress, *, key_pattern: str | None = None, **reading: Any
) -> "Vectors":
    """Read a space as the reading options ask. The caller shows the reader's notes."""
    from fitter.formats.reading import load_vectors

    return load_vectors(path, progress=progress, **reading).with_pattern(key_pattern)


def show_notes(path: Path, vectors: "Vectors") -> None:
    for text in vectors.notes:
        note(f"{path}: {text}")


def read(path: Path, **reading: Any) -> "Vectors":
    """Read a space under a progress bar of its own, and show the reader's notes."""
    with progress_bar() as progress:
        vectors = load(path, progress, **reading)
    show_notes(path, vectors)
    return vectors
