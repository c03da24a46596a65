"""Options that several `morphdsl` commands take."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from morphdsl.cli.console import PATH, key_pattern_option


def vocabulary_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --vocab and --key-pattern. The command gets them as one `KeySource`, named `source`."""

    @click.option(
        "--vocab",
        type=PATH,
        metavar="FILE",
        help="A word a line, or text vectors.  [default: wordfreq's list]",
    )
    @key_pattern_option
    @wraps(command)
    def with_source(vocab: Path | None, key_pattern: str | None, **others: Any) -> None:
        from morphdsl.workbench.key_source import KeySource

        command(source=KeySource(vocab, key_pattern), **others)

    return with_source
