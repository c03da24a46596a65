"""`extend`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from fitter.cli.common import (
    load,
    progress_bar,
    skip_unwritable_option,
    tagged_reading_options,
    vectors_argument,
)
from fitter.subwords.recipes import PRESETS
from morphdsl.cli.console import (
    PATH,
    force_option,
    json_option,
    note,
    print_json,
    say,
)
from morphdsl.errors import counted

if TYPE_CHECKING:
    from fitter.subwords.job import ExtendJob, ExtendResult

_SHOWN_WORDS = 10


@click.command()
@vectors_argument
@click.option("--words", type=PATH, metavar="FILE", help="The words wanted, one a line.")
@click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="[default: the input's name with .extended]"
)
@click.option("--rules", metavar="RULES", help="Also use a word's known forms and opposites.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="`paper` is the published recipe.")
@click.option("--model", type=PATH, metavar="FILE", help="Use this saved model; do not train one.")
@click.option("--save-model", type=PATH, metavar="FILE", help="Keep the model for later words.")
@click.option(
    "--max-size",
    type=click.IntRange(1),
    metavar="MB",
    help="Prune the rarest n-grams so that the model fits in this.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="[default: 0]")
@click.option("--threads", type=click.IntRange(1, 1024), metavar="N", help="[default: every core]")
@tagged_reading_options
@skip_unwritable_option
@force_option
@json_option
def extend(
    as_json: bool, key_pattern: str | None, limit: int | None, format: str, **options: Any
) -> None:
    """Add vectors for words that have none, from their spelling.

    The output is the input, unchanged, followed by the new words. A word with no usable evidence
    is left out and reported.
    """
    given = {name: value for name, value in options.items() if value is not None}
    only_saves_model = "save_model" in given and "output" not in given and "rules" not in given
    if "words" not in given and not only_saves_model:
        raise click.UsageError("Name the words to add with --words FILE.")
    for name in ("preset", "save_model", "max_size", "seed"):
        if "model" in given and name in given:
            flag = "--" + name.replace("_", "-")
            raise click.UsageError(f"{flag} is for training, so it cannot go with --model.")
    from fitter.subwords.job import ExtendJob, run_extend

    job = ExtendJob(**given)
    read = partial(
        load,
        key_pattern=key_pattern,
        limit=limit,
        format=format,
        vocab=job.vocab,
        threads=job.threads,
    )
    with progress_bar() as progress:
        result = run_extend(job, read, progress)
    for text in result.notes:
        note(text)
    if as_json:
        print_json(result)
    else:
        _describe(job, result)


def _describe(job: "ExtendJob", result: "ExtendResult") -> None:
    say(f"Read {counted(result.words, 'word')} of {result.dimensions} dimensions from {job.path}.")
    if result.model and result.model_bytes:
        say(f"Saved the subword model ({result.model_bytes / 1e6:,.1f} MB) to {result.model}.")
    if not result.output:
        return
    say(f"Added {counted(result.added, 'word')} from {job.words}; {result.known:,} had a vector.")
    if job.rules:
        say(
            f"{job.rules} found known forms for {result.with_forms:,}, "
            f"and turned {result.with_opposites:,} away from an opposite."
        )
    say(f"Wrote {counted(result.words + result.added, 'word')} to {result.output}.")
    left_out = result.left_out
    if left_out:
        shown = ", ".join(word[:40] for word in left_out[:_SHOWN_WORDS])
        more = ", ... (--json lists all)" if len(left_out) > _SHOWN_WORDS else ""
        note(f"Left out {counted(len(left_out), 'word')} with no usable evidence: {shown}{more}")
