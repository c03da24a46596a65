"""The commands `new`, `check` and `compile`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from morphdsl.cli.console import (
    PATH,
    force_option,
    json_option,
    note,
    pair_list,
    print_json,
    print_table,
    say,
)
from morphdsl.cli.options import vocabulary_options
from morphdsl.errors import counted

if TYPE_CHECKING:
    from morphdsl.workbench.key_source import KeySource


@click.command()
@click.argument("language")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="[default: LANGUAGE.morph]")
@force_option
def new(language: str, output: Path | None, force: bool) -> None:
    """Write a commented starter file for LANGUAGE, a code such as sv."""
    from morphdsl.files import check_output, write_text
    from morphdsl.workbench.starter import starter_rules

    text, path = starter_rules(language), output or Path(f"{language.lower()}.morph")
    check_output(path, None, force=force)
    write_text(path, text)
    say(f"Wrote {path}. Edit it, then run: morphdsl check {path}")


@click.command()
@click.argument("files", metavar="RULES...", nargs=-1, required=True)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@vocabulary_options
@json_option
def check(files: tuple[str, ...], strict: bool, source: "KeySource", as_json: bool) -> None:
    """Run the expect and reject lines, and warn of likely mistakes."""
    from morphdsl.workbench.check import check_file

    results = {name: check_file(name, source) for name in files}
    passed = all(result.passes(strict) for result in results.values())
    if as_json:
        reports = [result.as_json(name) for name, result in results.items()]
        print_json({"passed": passed, "files": reports})
    else:
        for name, result in results.items():
            for found in result.diagnostics:
                note(found.render() + "\n")
            if result.skipped:
                note(f"{name}: {result.skipped}")
            errors = counted(result.count("error"), "error")
            warnings = counted(result.count("warning"), "warning")
            say(f"{name}: {counted(result.tests, 'test')}, {errors}, {warnings}")
    if not passed:
        raise SystemExit(1)


@click.command("compile")
@click.argument("name", metavar="RULES")
@click.option("-o", "--output", type=PATH, metavar="DIR", default="constraints", show_default=True)
@force_option
@vocabulary_options
@json_option
def compile_(name: str, output: Path, force: bool, source: "KeySource", as_json: bool) -> None:
    """Apply the rules to a vocabulary, and write the pairs to a folder."""
    from morphdsl.workbench.compiling import compile_file

    summary, warnings = compile_file(name, source, output, force=force)
    for found in warnings:
        note(found.render() + "\n")
    if as_json:
        print_json(summary)
        return
    print_table(
        ["rule", "kind", "pairs", "examples"],
        (
            [row["rule"], row["relation"], f"{row['pairs']:,}", pair_list(row["examples"])]
            for row in summary["rules"]
        ),
    )
    words = summary["vocabulary"]
    say(
        f"\nWrote {summary['attract']:,} attract and {summary['repel']:,} repel pairs to {output}/,"
        f" from the {counted(words['words'], 'word')} of {words['name']}."
    )
