"""What the commands of `morphdsl` and `fitter` share: errors, tables and JSON."""

import atexit
import gc
import io
import json
import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from morphdsl.errors import MorphError
from morphdsl.files.output import finished_outputs

PATH = click.Path(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
force_option = click.option(
    "--force", is_flag=True, help="Overwrite a file that is not an earlier output."
)
key_pattern_option = click.option(
    "--key-pattern",
    metavar="PATTERN",
    help="The shape of tagged keys, such as 'en_{word}' or '{word}_{tag}'.",
)

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_FIGURE = re.compile(r"[-+]?[\d,.]+%?|-?")


class Commands(click.Group):
    """Turns bad input into a message and exit code 1."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["context_settings"] = {"help_option_names": ["-h", "--help"]}
        super().__init__(*args, **kwargs)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Prepare the streams before the arguments are parsed, since `--help` prints then."""
        for name in ("stdout", "stderr"):
            stream = getattr(sys, name)
            if stream is None:  # The command was started with this stream closed.
                setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
            elif isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8")
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # Click itself ends quietly on a broken pipe.
            note(f"error: {error.filename or 'the system'}: {error.strerror or error}")
            sys.stdout = io.StringIO()  # Python would otherwise try the failed write again at exit.
            raise SystemExit(1) from None

    def invoke(self, ctx: click.Context) -> Any:
        for logger in map(logging.getLogger, ("morphdsl", "fitter")):
            logger.setLevel(logging.INFO)
            logger.handlers = [_Notes()]
        # Imports and word lists make a million objects that live to the end. Collecting among
        # them, as they come and at exit, would take a third of a short command's time.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        finished_outputs.clear()
        try:
            with _interruptible():
                return super().invoke(ctx)
        except MorphError as error:
            note(f"{error.prefix}{error}")
        except MemoryError:
            note(f"error: not enough memory; {_state_of_output()}")
        except KeyboardInterrupt:
            note(f"interrupted; {_state_of_output()}")
            if threading.active_count() > 1:
                os._exit(1)  # Do not wait for a thread that may be compiling a kernel.
        raise SystemExit(1)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Stop on `kill` as on Ctrl-C, so that partial files are removed.

    A library that is interrupted while it is imported may raise another error in its place.
    """
    received = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    with ExitStack() as restore:
        for number in signal.Signals:
            is_stop = number.name in ("SIGINT", "SIGTERM", "SIGHUP")
            if is_stop and signal.getsignal(number) != signal.SIG_IGN:
                restore.callback(signal.signal, number, signal.signal(number, interrupt))
        try:
            yield
        except Exception as error:
            if received:
                raise KeyboardInterrupt from error
            raise


def _state_of_output() -> str:
    if finished_outputs:
        return "the new output had already been written, and is complete"
    return "any earlier output is unchanged"


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def plain(text: str) -> str:
    """The text without control characters, which a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "") -> None:
    click.echo(plain(text))


def note(text: str) -> None:
    # This uses `print`, since a progress bar makes room for what is written to `sys.stderr`.
    print(plain(text), file=sys.stderr, flush=True)


def print_json(result: object) -> None:
    import attrs

    def encode(value: Any) -> object:
        return attrs.asdict(value, recurse=False) if attrs.has(type(value)) else str(value)

    text = json.dumps(result, ensure_ascii=False, indent=1, default=encode)
    click.echo(text.encode(errors="backslashreplace"))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[plain(cell) for cell in row] for row in rows]
    table = Table(box=None, pad_edge=False, header_style="bold")
    for index, heading in enumerate(headings):
        figures = all(_FIGURE.fullmatch(row[index]) for row in cells)
        table.add_column(
            Text(plain(heading)), justify="right" if figures else "left", overflow="fold"
        )
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 10_000, highlight=False)
    with console.capture() as captured:
        console.print(table)
    click.echo("\n".join(line.rstrip(" ") for line in captured.get().split("\n")), nl=False)


def pair_list(pairs: Iterable[Sequence[str]]) -> str:
    return ", ".join(f"{left}–{right}" for left, right in pairs)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
