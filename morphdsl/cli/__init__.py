"""The `morphdsl` command. Each subcommand imports its library when it runs, to start quickly."""

import click

from morphdsl.cli import authoring, explaining, inspecting, serving
from morphdsl.cli.console import Commands


@click.group(cls=Commands)
@click.version_option(package_name="morphdsl")
def main() -> None:
    """Turn a page of morphological rules into ATTRACT and REPEL word pairs.

    RULES is a .morph file, or a bundled one such as ru.morph or paper/ru.morph.
    """


for command in (
    authoring.new,
    authoring.check,
    authoring.compile_,
    explaining.explain,
    explaining.lemmas,
    inspecting.score,
    inspecting.diff,
    serving.lsp,
):
    main.add_command(command)
