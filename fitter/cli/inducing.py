"""`induce`."""

from pathlib import Path
from typing import Any

import click

from fitter.cli.common import progress_bar, read, tagged_reading_options, vectors_argument
from morphdsl.cli.console import (
    PATH,
    force_option,
    json_option,
    print_json,
    print_table,
    say,
)
from morphdsl.errors import counted


@click.command()
@vectors_argument
@click.option("--language", required=True, metavar="CODE", help="An ISO 639 code, such as sv.")
@click.option("-o", "--output", type=PATH, metavar="RULES", help="[default: CODE.draft.morph]")
@tagged_reading_options
@force_option
@json_option
def induce(
    path: Path,
    language: str,
    output: Path | None,
    force: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Draft a rule file from the vectors alone, for a linguist to edit."""
    from attrs import asdict

    from fitter.induction import induce as induction
    from morphdsl import language_code
    from morphdsl.files import check_output, write_text

    language = language_code(language)
    output = output or Path(f"{language}.draft.morph")
    check_output(output, None, [path], force=force)
    vectors = read(path, **reading)
    with progress_bar() as progress:
        draft = induction.induce(vectors, language, progress=progress)
    write_text(output, draft.text)
    if as_json:
        print_json({"output": output, **asdict(draft)})
        return
    rows = []
    for paradigm in draft.paradigms:
        figures = [str(len(paradigm.endings)), f"{paradigm.pairs:,}", f"{paradigm.score:.2f}"]
        rows.append([paradigm.name, *figures, " ".join(paradigm.examples[0])])
    print_table(["paradigm", "endings", "pairs", "score", "example"], rows)
    say(
        f"\nWrote {counted(len(draft.paradigms), 'paradigm')} to {output}, from the "
        f"{counted(draft.words, 'word')} of {path}."
    )
    if draft.prefixes:
        prefixes = ", ".join(f"{found.prefix}-" for found in draft.prefixes)
        say(f"At its end, uncomment those of these prefixes that negate: {prefixes}")
