"""Options that several `morphdsl` commands take."""

from collections.abc import Callable

import click

from morphdsl.cli.console import PATH, json_option, key_pattern_option


def vocabulary_options(command: Callable[..., None]) -> Callable[..., None]:
    vocab_option = click.option(
        "--vocab",
        type=PATH,
        metavar="FILE",
        help="A word a line, or text vectors.  [default: wordfreq's list]",
    )
    return vocab_option(key_pattern_option(json_option(command)))
