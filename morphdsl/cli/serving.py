"""The command `lsp`."""

from typing import TYPE_CHECKING

import click

from morphdsl.cli.options import vocabulary_options
from morphdsl.errors import import_extra

if TYPE_CHECKING:
    from morphdsl.workbench.key_source import KeySource


@click.command()
@vocabulary_options
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many editors add it.
def lsp(source: "KeySource") -> None:
    """Serve an editor: diagnostics as you type, and a rule's pairs on hover.

    The editor starts this, and speaks the Language Server Protocol on its standard input.
    """
    import_extra("pygls.lsp.server", "lsp", "The language server")
    from morphdsl.editor.server import serve

    serve(source)
