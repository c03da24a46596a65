"""Taking NumPy's words and numbers from a caller. `--help` loads this, so it imports no NumPy."""

from collections.abc import Iterable
from typing import Any


def as_words(words: Iterable[str] | str) -> list[str]:
    """A word, or any collection of words, as a list of plain strings."""
    return [str(words)] if isinstance(words, str) else list(map(str, words))


def as_builtin(value: Any) -> Any:
    """A NumPy number as Python's own, which neither overflows nor troubles JSON."""
    return value.item() if getattr(value, "shape", None) == () else value
