"""`probe dst` and `probe tagging`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
            schedule=SCHEDULE.limited(rounds),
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
            schedule=SCHEDULE.limited(rounds),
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
        entries = [_entry(result, first) for result in results]
        print_json({"seeds": seeds, "notes": notes, "results": entries})
        return
    for name, heading in scores.items():
        rows = [
            [
                result.vectors + (f", {result.method}" if result.method else ""),
                *_cells(result.score(name), ""),
                *_cells(result.gain(name, first), "+"),
            ]
            for result in results
        ]
        columns = zip([heading, "mean", "95% interval", "gain", "95% interval"], *rows, strict=True)
        filled = [column for column in columns if any(column[1:])]
        if len(filled) > 1:
            headings, *cells = zip(*filled, strict=True)
            print_table(headings, cells)
            say()
    for name, coverage in {result.vectors: result.coverage for result in results}.items():
        say(f"{name} has a vector for {coverage:.1%} of the test data's words.")
    say(
        f"Means of {seeds} seeds. A gain is over the first row, "
        "and is within the noise if its interval holds 0."
        if seeds > 1
        else "One seed cannot tell a gain from noise; --seeds 3 gives intervals."
    )


def _cells(estimate: "Estimate | None", sign: str) -> list[str]:
    if estimate is None:
        return ["", ""]
    mean, *ends = (f"{value:{sign}.3f}" for value in (estimate.mean, *(estimate.interval or ())))
    return [mean, " to ".join(ends)]


def _entry(result: "Result", first: "Result") -> dict[str, object]:
    scores = {name: result.score(name) for name in result.runs[0]}
    return {
        "vectors": result.vectors,
        **({"method": result.method} if result.method else {}),
        "coverage": result.coverage,
        **{name: score and score.mean for name, score in scores.items()},
        "intervals": {name: score and score.interval for name, score in scores.items()},
        "gains": {name: result.gain(name, first) for name in scores},
        "runs": result.runs,
    }
