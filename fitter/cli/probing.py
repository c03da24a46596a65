"""`probe dst` and `probe tagging`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fitter.cli.common import load, progress_bar, show_notes, tagged_reading_options
from fitter.progress import Progress
from morphdsl.cli.console import (
    PATH,
    json_option,
    note,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from fitter.probes.comparing import Estimate, Result
    from fitter.vectors import Vectors

_METHODS = ("random", "mimick", "extend")
_DIALOGUE_SCORES = {"joint_goal": "joint goal", "request": "request"}
_TAGGING_SCORES = {
    "pos": "part of speech",
    "attributes": "attribute F1",
    "unknown_pos": "part of speech, unknown words",
    "unknown_attributes": "attribute F1, unknown words",
    "held_out_pos": "part of speech, held-out words",
    "held_out_attributes": "attribute F1, held-out words",
}


def _probe_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.argument("paths", metavar="VECTORS...", nargs=-1, required=True, type=PATH),
        click.option("--language", metavar="CODE", help="Use this language's public data."),
        click.option("--train", metavar="DATASET", help="A file or a name, to learn from."),
        click.option(
            "--dev", metavar="DATASET", help="To stop early by.  [default: a tenth of --train]"
        ),
        click.option("--test", metavar="DATASET", help="To score on."),
        click.option(
            "--seeds",
            type=click.IntRange(1, 1000),
            default=3,
            metavar="N",
            help="Runs for each space.  [default: 3]",
        ),
        click.option(
            "--rounds",
            type=click.IntRange(1),
            metavar="N",
            help="The most rounds of training; raise it for large data.",
        ),
        tagged_reading_options,
        json_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.group()
def probe() -> None:
    """Compare frozen vectors on a downstream task. Needs PyTorch."""


@probe.command()
@_probe_options
@click.option("--ontology", metavar="DATASET", help="Slot values besides those in --train.")
def dst(
    paths: tuple[Path, ...],
    language: str | None,
    train: str | None,
    dev: str | None,
    test: str | None,
    ontology: str | None,
    seeds: int,
    rounds: int | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Dialogue state tracking with a Neural Belief Tracker.

    --language en, de or it takes WOZ 2.0. Your own files need its JSON format.
    """
    from fitter.probes.dialogues import load_dialogues
    from fitter.probes.tracking import SCHEDULE, probe_dst

    data = load_dialogues(language, train=train, dev=dev, test=test, ontology=ontology)
    note("\n".join(data.notes))
    with progress_bar() as progress:
        results = probe_dst(
            _spaces(paths, progress, reading),
            data,
            seeds=seeds,
            schedule=SCHEDULE.with_rounds(rounds),
            progress=progress,
        )
    _print(results, _DIALOGUE_SCORES, data.notes, as_json)


@probe.command()
@_probe_options
@click.option(
    "--unknown",
    "methods",
    type=click.Choice(_METHODS),
    multiple=True,
    default=_METHODS,
    help="Where unknown words' vectors come from; repeats.  [default: each in turn]",
)
@click.option(
    "--hold-out",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.0,
    metavar="SHARE",
    help="First remove this share of each space's words, such as 0.1.",
)
@click.option("--rules", metavar="RULES", help="For `extend`, as in `fitter extend --rules`.")
def tagging(
    paths: tuple[Path, ...],
    language: str | None,
    train: str | None,
    dev: str | None,
    test: str | None,
    methods: tuple[str, ...],
    hold_out: float,
    rules: str | None,
    seeds: int,
    rounds: int | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Parts of speech and attributes with a Bi-LSTM tagger.

    --language takes a Universal Dependencies treebank. Your own files need to be CoNLL-U.
    """
    from fitter.probes.tagging import SCHEDULE, probe_tagging
    from fitter.probes.treebanks import load_treebank
    from morphdsl import load_rules

    data = load_treebank(language, train=train, dev=dev, test=test)
    note("\n".join(data.notes))
    with progress_bar() as progress:
        results = probe_tagging(
            _spaces(paths, progress, reading),
            data,
            methods=methods,
            hold_out=hold_out,
            rules=load_rules(rules) if rules else None,
            seeds=seeds,
            schedule=SCHEDULE.with_rounds(rounds),
            progress=progress,
        )
    _print(results, _TAGGING_SCORES, data.notes, as_json)


def _spaces(
    paths: Sequence[Path], progress: Progress, reading: Mapping[str, Any]
) -> Iterator[tuple[str, "Vectors"]]:
    """Read the spaces one at a time, so that each can be freed before the next."""
    from fitter.formats.archives import file_on_disk

    # A mistyped last name should be reported before any work on the first space.
    for path in paths:
        file_on_disk(path).stat()
    for path in paths:
        vectors = load(path, progress, **reading)
        show_notes(path, vectors)
        yield str(path), vectors
        del vectors


def _print(
    results: list["Result"], scores: Mapping[str, str], notes: Sequence[str], as_json: bool
) -> None:
    first, seeds = results[0], len(results[0].runs)
    if as_json:
        documents = [_as_json(result, first) for result in results]
        print_json({"seeds": seeds, "notes": notes, "results": documents})
        return
    for name, heading in scores.items():
        _print_score(results, name, heading)
    coverages = {result.vectors: result.coverage for result in results}
    for name, coverage in coverages.items():
        say(f"{name} has a vector for {coverage:.1%} of the test data's words.")
    say(
        f"Means of {seeds} seeds. A gain is over the first row, "
        "and is within the noise if its interval holds 0."
        if seeds > 1
        else "One seed cannot tell a gain from noise; --seeds 3 gives intervals."
    )


def _print_score(results: list["Result"], name: str, heading: str) -> None:
    """Print one score's table without its empty columns, or nothing if no result has the score."""
    headings = [heading, "mean", "95% interval", "gain", "95% interval"]
    rows = []
    for result in results:
        label = f"{result.vectors}, {result.method}" if result.method else result.vectors
        score = _cells(result.score(name), ".3f")
        gain = _cells(result.gain(name, over=results[0]), "+.3f")
        rows.append([label, *score, *gain])
    is_filled = [any(column) for column in zip(*rows, strict=True)]
    if any(is_filled[1:]):
        shown = [list(compress(row, is_filled)) for row in rows]
        print_table(list(compress(headings, is_filled)), shown)
        say()


def _cells(estimate: "Estimate | None", style: str) -> list[str]:
    """The mean and its interval."""
    if estimate is None:
        return ["", ""]
    mean = format(estimate.mean, style)
    if estimate.interval is None:
        return [mean, ""]
    low, high = estimate.interval
    return [mean, f"{low:{style}} to {high:{style}}"]


def _as_json(result: "Result", first: "Result") -> dict[str, object]:
    document: dict[str, object] = {"vectors": result.vectors}
    if result.method:
        document["method"] = result.method
    document["coverage"] = result.coverage
    intervals, gains = {}, {}
    for name in result.runs[0]:
        score = result.score(name)
        document[name] = score.mean if score else None
        intervals[name] = score.interval if score else None
        gains[name] = result.gain(name, over=first)
    return document | {"intervals": intervals, "gains": gains, "runs": result.runs}
