"""`convert` and `words`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fitter.cli.common import (
    load,
    progress_bar,
    read,
    reading_options,
    show_notes,
    skip_unwritable_option,
    to_option,
    vectors_argument,
)
from morphdsl.cli.console import PATH, force_option, json_option, note, print_json, say
from morphdsl.errors import counted

if TYPE_CHECKING:
    from fitter.formats.writing import Library


@click.command()
@click.argument("source", metavar="IN", type=PATH)
@click.argument("target", metavar="OUT", type=PATH)
@to_option()
@click.option("--language", metavar="CODE", help="For --to spacy.  [default: the input's]")
@reading_options
@skip_unwritable_option
@force_option
@json_option
def convert(
    source: Path,
    target: Path,
    to: "Library | None",
    language: str | None,
    skip_unwritable: bool,
    force: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Rewrite vectors as .vec, .txt, .bin or .tsv, optionally with .gz, .bz2, .xz or .zst.

    With --to, write a fastText model or a spaCy pipeline instead.
    """
    from fitter.formats.writing import as_written, check_target, make_writable, save_vectors

    check_target(target, filter(None, [source, reading["vocab"]]), to=to, force=force)
    with progress_bar() as progress:
        vectors = as_written(load(source, progress, **reading), to)
        vectors = make_writable(vectors, target, to=to, skip=skip_unwritable)
        save_vectors(vectors, target, to=to, language=language, progress=progress)
    show_notes(source, vectors)
    if as_json:
        sizes = {"words": len(vectors), "dimensions": vectors.dimensions}
        print_json({**sizes, "output": target, "notes": vectors.notes})
    else:
        say(
            f"Wrote {counted(len(vectors), 'word')} of {vectors.dimensions} dimensions to {target}."
        )


@click.command()
@vectors_argument
@reading_options
@json_option
def words(path: Path, as_json: bool, **reading: Any) -> None:
    """List the keys, one a line, byte for byte."""
    from morphdsl.files import to_bytes

    keys = read(path, **reading).words
    if as_json:
        print_json(keys)
        return
    lines = [key for key in keys if "\n" not in key]
    if len(lines) < len(keys):
        note(f"left out {counted(len(keys) - len(lines), 'key')} with a line end; --json has all")
    click.echo(to_bytes("\n".join(lines)))
