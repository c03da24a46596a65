"""The exceptions that callers are meant to catch, and help with wording messages."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class MorphError(Exception):
    """Something the user can put right. The message names the place, the cause and the remedy."""

    prefix = "error: "  # what a command prints before the message


class Cancelled(Exception):
    """The work was called off from another thread."""


def did_you_mean(name: str, known: Iterable[str]) -> str | None:
    """A question that offers the closest known name, if one is close."""
    close = difflib.get_close_matches(name.lower()[:100], list(known), n=1)
    return f"did you mean `{close[0]}`?" if close else None


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise MorphError(
            f"{purpose} needs {package}, which is not installed. In a clone of morphdsl, run "
            f"`pip install '.[{extra}]'`; with pipx, run `pipx inject morphdsl {package}`."
        ) from error


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
