"""`lsp`."""

from pathlib import Path

import click

from morphdsl.cli.console import PATH, key_pattern_option
from morphdsl.errors import import_extra


@click.command()
@click.option(
    "--vocab",
    type=PATH,
    metavar="FILE",
    help="The words for warnings and sample pairs.  [default: wordfreq's list]",
)
@key_pattern_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # many editors add it
def lsp(vocab: Path | None, key_pattern: str | None) -> None:
    """Serve an editor: diagnostics as you type, and a rule's pairs on hover.

    The editor starts this, and speaks the Language Server Protocol on its standard input.
    """
    import_extra("pygls.lsp.server", "lsp", "The language server")
    from morphdsl.editor.server import serve

    serve(vocab, key_pattern)
