"""`run`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click
from attrs import fields

from fitter.cli.common import progress_bar, reading_options, skip_unwritable_option
from fitter.fitting.settings import PRESETS, Settings
from morphdsl.cli.console import (
    PATH,
    counted,
    figure,
    force_option,
    json_option,
    key_pattern_option,
    note,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from fitter.running.run import RunResult


def _setting_options(command: Callable[..., None]) -> Callable[..., None]:
    for setting in reversed(fields(Settings)):
        name, kind, text = (
            setting.name.replace("_", "-"),
            setting.metadata["kind"],
            setting.metadata["help"],
        )
        ours, papers = (getattr(PRESETS[preset], setting.name) for preset in ("default", "paper"))
        if ours is not None:
            text += f"  [default: {ours}{f'; paper: {papers}' if papers != ours else ''}]"
        if kind is bool:
            option = click.option(f"--{name}/--no-{name}", help=text)
        elif isinstance(kind, tuple):
            option = click.option(f"--{name}", type=click.Choice(kind), help=text)
        else:
            bounded = click.FloatRange if kind is float else click.IntRange
            limits = bounded(*setting.metadata["range"])
            option = click.option(f"--{name}", type=limits, metavar="N", help=text)
        command = option(command)
    return command


def _file(
    *names: str, help: str, metavar: str = "FILE", multiple: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(*names, type=PATH, metavar=metavar, help=help, multiple=multiple)


@click.command()
@_file("--vectors", help="The vectors to fit.  [default: a bundled sample]")
@_file("--rules", metavar="RULES", help="A .morph file, or a bundled one such as ru.morph.")
@_file("--constraints", metavar="DIR", help="A compiled folder.  [default: constraints]")
@_file("--attract", multiple=True, help="Pairs to draw together, or UniMorph or CoNLL-U.")
@_file("--repel", multiple=True, help="Pairs to push apart.")
@_file("--lexicon", multiple=True, help="A head word and the words it attracts, on each line.")
@_file("-o", "--output", help=".vec, .txt or .bin.  [default: the input's name with .fitted]")
@_file("--save-constraints", metavar="DIR", help="Write the pairs used and those dropped.")
@_file("--report", help="Write an HTML page that shows what changed.")
@_file("--eval", metavar="DATASET", multiple=True, help="Score a rating set before and after.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="`paper` is the published recipe.")
@_setting_options
@key_pattern_option
@click.option(
    "--language", metavar="CODE", help="For stems and frequencies.  [default: the rules']"
)
@_file("--counts", help="Words and counts, for morph-fix and stem.  [default: wordfreq]")
@reading_options
@skip_unwritable_option
@force_option
@json_option
@click.pass_context
def run(context: click.Context, /, as_json: bool, **values: Any) -> None:
    """Fit vectors to rules or pair lists.

    Each setting comes from its flag, then from fitter.toml in the working folder.
    """
    typed = click.core.ParameterSource.COMMANDLINE
    flags = {
        name: value for name, value in values.items() if context.get_parameter_source(name) is typed
    }
    if "rules" in flags and "constraints" in flags:
        raise click.UsageError("give --rules or --constraints, not both")
    from fitter.running.options import CONFIG, gather_options
    from fitter.running.run import run

    options = gather_options(flags)
    if CONFIG.exists():
        note(f"Using the settings in {CONFIG}.")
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
        _summarise(result)


def _summarise(result: "RunResult") -> None:
    name = f"the bundled {result.vectors.stem}" if result.sample else result.vectors
    pairs = f"{result.attract:,} attract and {result.repel:,} repel pairs"
    say(f"Read    {counted(result.words, 'word')} of {result.dimensions} dimensions from {name}")
    sampled = result.settings.partners and result.settings.method == "attract-repel"
    say(f"Used    {pairs} {'drawn ' if sampled else ''}from {', '.join(result.sources)}")
    for reason, count in result.dropped.items():
        say(f"Dropped {counted(count, 'pair')}: {reason}")
    say(
        f"Fitted  {counted(result.fitted_words, 'word')} by {result.settings.method} in "
        f"{result.seconds['fit']:.1f} s; the other {result.words - result.fitted_words:,} are "
        + ("only scaled to length 1" if result.settings.normalize else "unchanged")
    )
    say(f"Wrote   {', '.join(map(str, [result.output, *result.also_wrote]))}")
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
