"""`run`."""

from typing import TYPE_CHECKING, Any

import click

from fitter.cli.common import progress_bar
from fitter.cli.run_options import chosen_options, run_options
from fitter.fitting.methods import METHODS
from morphdsl.cli.console import figure, note, pair_list, print_json, print_table, say
from morphdsl.errors import counted

if TYPE_CHECKING:
    from fitter.results.run_result import RunResult

_SHOWN = 5  # The report and --json have more.


@click.command()
@run_options(writes=True)
def run(as_json: bool, **values: Any) -> None:
    """Fit vectors to rules or pair lists.

    Each setting comes from its flag, then from fitter.toml in the working folder.
    """
    options = chosen_options(values)
    from fitter.running.run import run

    with progress_bar() as progress:
        result = run(options, progress)
    if result.sample:
        note("No vectors were named, so this ran on the bundled sample; name yours with --vectors.")
    for text in result.notes:
        note(f"{result.vectors}: {text}")
    for entry in result.lists:
        if entry.skipped:
            note(
                f"{entry.name.removeprefix('file:')}: skipped {entry.skipped:,} of "
                f"{entry.entries:,} entries with unknown words, such as "
                + ", ".join(entry.unknown_words[:8])
            )
    if as_json:
        print_json(result)
    else:
        _print_counts(result)
        _print_changes(result)
        _print_trouble(result)


def _print_counts(result: "RunResult") -> None:
    name = f"the bundled {result.vectors.stem}" if result.sample else result.vectors
    pairs = f"{result.attract:,} attract and {result.repel:,} repel pairs"
    say(f"Read    {counted(result.words, 'word')} of {result.dimensions} dimensions from {name}")
    sampled = result.settings.partners and METHODS[result.settings.method].uses_maps
    say(f"Used    {pairs} {'drawn ' if sampled else ''}from {', '.join(result.sources)}")
    for reason, count in result.dropped.items():
        examples = pair_list(result.trouble.dropped[reason][:_SHOWN])
        say(f"Dropped {counted(count, 'pair')}: {reason} ({examples})")
    if result.generalised:
        others = "were moved by the maps learnt from them"
    elif result.settings.normalize:
        others = "are only scaled to length 1"
    else:
        others = "are unchanged"
    say(
        f"Fitted  {counted(result.fitted_words, 'word')} by {result.settings.method} in "
        f"{result.seconds['fit']:.1f} s; the other {result.words - result.fitted_words:,} {others}"
    )
    say(f"Wrote   {', '.join(map(str, [result.output, *result.also_wrote]))}")


def _print_changes(result: "RunResult") -> None:
    rows = [
        [
            word if when == "before" else "",
            when,
            ", ".join(near.word for near in seen.neighbours[word]),
        ]
        for word in result.before.neighbours
        for when, seen in (("before", result.before), ("after", result.after))
    ]
    if rows:
        say()
        print_table(["word", "", "nearest neighbours"], rows)
    if result.after.scores:
        say()
        print_table(
            ["dataset", "ρ before", "ρ after", "pairs covered"],
            (
                [new.dataset, figure(old.rho), figure(new.rho), f"{new.covered:,} of {new.pairs:,}"]
                for old, new in zip(result.before.scores, result.after.scores, strict=True)
            ),
        )


def _print_trouble(result: "RunResult") -> None:
    doubtful = [link.words for link in result.trouble.doubtful[:_SHOWN]]
    moved = [entry.word for entry in result.trouble.moved[:_SHOWN]]
    if not moved:
        return
    say()
    say("Among common words (`fitter explain WORD` says more):")
    if doubtful:
        say(f"  most doubtful links: {pair_list(doubtful)}")
    say(f"  moved most: {', '.join(moved)}")
