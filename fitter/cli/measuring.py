"""`eval` and `neighbours`."""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fitter.cli.common import read, reading_options, vectors_argument
from morphdsl.cli.console import (
    PATH,
    figure,
    json_option,
    key_pattern_option,
    note,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from fitter.evaluation.similarity import Evaluation

against_option = click.option(
    "--against", type=PATH, metavar="VECTORS", help="Compare with these, such as the unfitted ones."
)


@click.command("eval")
@vectors_argument
@click.argument("datasets", metavar="DATASET...", nargs=-1, required=True)
@against_option
@click.option("--morph", metavar="RULES", help="Also score each set widened by these rules' forms.")
@click.option("--bands", is_flag=True, help="Also score by the frequency of a pair's rarer word.")
@click.option("--language", metavar="CODE", help="For --bands.  [default: the dataset's]")
@click.option("--counts", type=PATH, metavar="FILE", help="For --bands.  [default: wordfreq]")
@key_pattern_option
@reading_options
@json_option
def eval_(
    path: Path,
    datasets: tuple[str, ...],
    against: Path | None,
    morph: str | None,
    bands: bool,
    language: str | None,
    counts: Path | None,
    key_pattern: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Spearman's ρ between cosines and human ratings.

    DATASET is a file of word, word, rating, or a name such as simlex-ru.
    """
    from fitter.evaluation.ratings import load_ratings
    from fitter.evaluation.suite import evaluate_all
    from fitter.frequencies import read_counts
    from morphdsl import load_rules

    ratings, rules = [load_ratings(name) for name in datasets], load_rules(morph) if morph else None
    results = evaluate_all(
        read(path, **reading),
        ratings,
        against=read(against, **reading) if against else None,
        rules=rules,
        bands=bands,
        language=language,
        counts=read_counts(counts) if counts else None,
        key_pattern=key_pattern,
    )
    if morph:
        note(f"The morph- sets are made by {morph}, so they favour vectors fitted to those rules.")
    if as_json:
        print_json({"vectors": path, "against": against, "results": results})
        return
    comparing = ["against", "difference", "95% interval"] if against else []
    rows = [
        _score_row(row, "" if row is result else "  ")
        for result in results
        for row in (result, *result.bands)
    ]
    print_table(["dataset", "ρ", *comparing, "pairs covered"], rows)


def _score_row(result: "Evaluation", indent: str) -> list[str]:
    cells = [indent + result.dataset, figure(result.rho)]
    if other := result.against:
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
@key_pattern_option
@reading_options
@json_option
def neighbours(
    path: Path,
    words: tuple[str, ...],
    against: Path | None,
    count: int,
    key_pattern: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """The nearest words by cosine."""
    from fitter.evaluation.neighbours import neighbours

    paths = [path, against] if against else [path]
    found = [
        neighbours(read(space, **reading), words, count, key_pattern=key_pattern) for space in paths
    ]
    if as_json:
        print_json({"neighbours": found[0], "against": found[1] if against else None})
        return
    for index, word in enumerate(found[0]):
        if index:
            say()
        columns = ([[near.word, figure(near.cosine)] for near in space[word]] for space in found)
        print_table(
            [heading for space in paths for heading in (f"{word} in {space.name}", "cosine")],
            (
                [cell for cells in row for cell in cells]
                for row in zip_longest(*columns, fillvalue=["", ""])
            ),
        )
