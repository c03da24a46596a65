"""`ui`."""

from importlib.util import find_spec
from pathlib import Path

import click

from fitter.cli.common import read
from morphdsl.cli.console import PATH, say
from morphdsl.errors import import_extra


@click.command()
@click.argument("rules", type=PATH)
@click.option("--vectors", type=PATH, metavar="FILE", help="Vectors to fit.  [default: the sample]")
@click.option(
    "--vocab",
    type=PATH,
    metavar="FILE",
    help="A word a line.  [default: the vectors' words, or else wordfreq's list]",
)
@click.option("--gold", type=PATH, metavar="FILE", multiple=True, help="CoNLL-U or UniMorph.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="[default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def ui(
    rules: Path,
    vectors: Path | None,
    vocab: Path | None,
    gold: tuple[Path, ...],
    port: int | None,
    no_browser: bool,
) -> None:
    """Write RULES in the browser, and see what they do as you type."""
    if find_spec("nicegui") is None:  # It is slow to import, and only its files are needed.
        import_extra("nicegui", "ui", "The page")
    from fitter.ui.server import Server
    from fitter.ui.workspace import Workspace, open_rule_file

    rule_file = open_rule_file(rules)
    space = (vectors, read(vectors)) if vectors else None
    server = Server(Workspace(rule_file, space, vocab, gold), port)
    say(f"Editing {rules} at {server.address}")
    say("Keep this window open while you work. Ctrl-C stops it.")
    server.run(open_browser=not no_browser)
    say("Stopped.")
