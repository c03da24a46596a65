"""`eval` and `neighbours`."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fitter.cli.common import read, tagged_reading_options, vectors_argument
from morphdsl.cli.console import (
    PATH,
    figure,
    json_option,
    note,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from fitter.evaluation.neighbours import Neighbour
    from fitter.evaluation.similarity import Evaluation, Guesser
    from fitter.vectors import Vectors

against_option = click.option(
    "--against", type=PATH, metavar="VECTORS", help="Compare with these, such as the unfitted ones."
)
model_option = click.option(
    "--model", type=PATH, metavar="FILE", help="Embed unknown words with this saved subword model."
)
edit_distance_option = click.option(
    "--edit-distance", is_flag=True, help="Give an unknown word the vector of the nearest spelling."
)


def _choose_guesser(
    model: Path | None, edit_distance: bool
) -> Callable[["Vectors"], "Guesser | None"]:
    """A function that gives a space its guesser for unknown words.

    The model is opened here, so that a bad one is refused before the vectors are read.
    """
    if model and edit_distance:
        raise click.UsageError("Choose one of --model and --edit-distance.")
    if model:
        from fitter.subwords.storage import load_subwords

        return load_subwords(model).guesser_for
    if edit_distance:
        from fitter.subwords.edit_distance import nearest_spellings

        return lambda vectors: partial(nearest_spellings, vectors)
    return lambda vectors: None


@click.command("eval")
@vectors_argument
@click.argument("datasets", metavar="DATASET...", nargs=-1, required=True)
@against_option
@click.option(
    "--columns",
    metavar="WORD,WORD,SCORE",
    help="The ratings' columns, by name or number; several scores are averaged.",
)
@click.option("--morph", metavar="RULES", help="Also score each set widened by these rules' forms.")
@click.option("--bands", is_flag=True, help="Also score by the frequency of a pair's rarer word.")
@click.option("--language", metavar="CODE", help="For --bands.  [default: the dataset's]")
@click.option("--counts", type=PATH, metavar="FILE", help="For --bands.  [default: wordfreq]")
@model_option
@edit_distance_option
@tagged_reading_options
@json_option
def eval_(
    path: Path,
    datasets: tuple[str, ...],
    against: Path | None,
    columns: str | None,
    morph: str | None,
    bands: bool,
    language: str | None,
    counts: Path | None,
    model: Path | None,
    edit_distance: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Spearman's ρ between cosines and human ratings.

    DATASET is a file of word, word, rating, or a name such as simlex-ru.
    """
    from fitter.evaluation.ratings import load_ratings
    from fitter.evaluation.suite import evaluate_all
    from morphdsl import load_rules
    from morphdsl.files import read_counts

    chosen = columns.split(",") if columns else []
    ratings = [load_ratings(name, chosen) for name in datasets]
    rules = load_rules(morph) if morph else None
    guesser_for = _choose_guesser(model, edit_distance)
    vectors = read(path, **reading)
    results = evaluate_all(
        vectors,
        ratings,
        against=read(against, **reading) if against else None,
        rules=rules,
        bands=bands,
        language=language,
        counts=read_counts(counts) if counts else None,
        guess=guesser_for(vectors),
    )
    if morph:
        note(f"The morph- sets are made by {morph}, so they favour vectors fitted to those rules.")
    if as_json:
        print_json({"vectors": path, "against": against, "results": results})
        return
    comparing = ["against", "difference", "95% interval"] if against else []
    rows = []
    for result in results:
        rows.append(_score_row(result, indent=""))
        rows += [_score_row(band, indent="  ") for band in result.bands]
    print_table(["dataset", "ρ", *comparing, "pairs covered"], rows)


def _score_row(result: "Evaluation", indent: str) -> list[str]:
    cells = [indent + result.dataset, figure(result.rho)]
    other = result.against
    if other:
        cells += [
            figure(other.rho),
            "-" if other.difference is None else f"{other.difference:+.3f}",
        ]
        cells.append("{:+.3f} to {:+.3f}".format(*other.interval) if other.interval else "-")
    return [*cells, f"{result.covered:,} of {result.pairs:,}"]


@click.command()
@vectors_argument
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@against_option
@click.option("-n", "--count", type=click.IntRange(1), default=10, show_default=True)
@model_option
@edit_distance_option
@tagged_reading_options
@json_option
def neighbours(
    path: Path,
    words: tuple[str, ...],
    against: Path | None,
    count: int,
    model: Path | None,
    edit_distance: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """The nearest words by cosine."""
    from fitter.evaluation.neighbours import neighbours

    if model and against:
        raise click.UsageError("A model belongs to one space, so --model cannot go with --against.")
    guesser_for = _choose_guesser(model, edit_distance)
    paths = [path, against] if against else [path]
    found = []
    for space in paths:
        vectors = read(space, **reading)
        found.append(neighbours(vectors, words, count, guess=guesser_for(vectors)))
    if as_json:
        print_json({"neighbours": found[0], "against": found[1] if against else None})
        return
    for index, word in enumerate(found[0]):
        if index:
            say()
        _print_neighbours(word, paths, [by_word[word] for by_word in found])


def _print_neighbours(word: str, paths: list[Path], lists: list[list["Neighbour"]]) -> None:
    """Print the word's neighbours in each space, side by side."""
    headings = []
    for path in paths:
        headings += [f"{word} in {path.name}", "cosine"]
    rows = []
    for same_rank in zip_longest(*lists):
        cells: list[str] = []
        for neighbour in same_rank:
            cells += [neighbour.word, figure(neighbour.cosine)] if neighbour else ["", ""]
        rows.append(cells)
    print_table(headings, rows)
