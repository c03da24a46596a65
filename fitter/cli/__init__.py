"""The `fitter` command. Each subcommand imports its library when it runs, to start quickly."""

import click

from fitter.cli import explaining, extending, files, inducing, measuring, probing, running, serving
from morphdsl.cli.console import Commands


@click.group(cls=Commands)
@click.version_option(package_name="morphdsl")
def main() -> None:
    """Fit word vectors to morphological rules, and measure the result.

    VECTORS is word2vec text or binary, GloVe, or fastText's .vec or .bin, plain or compressed,
    or a spaCy pipeline.
    """


for command in (
    running.run,
    explaining.explain,
    measuring.eval_,
    measuring.neighbours,
    files.convert,
    files.words,
    extending.extend,
    inducing.induce,
    probing.probe,
    serving.ui,
):
    main.add_command(command)
