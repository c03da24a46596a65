"""Refusing, before any work is done, an output that would destroy something of the user's."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from morphdsl.errors import MorphError


class OutputKind(NamedTuple):
    """A kind of result, of which a new one may replace an earlier one."""

    name: str  # as a message has it, such as "a report"
    recognises: Callable[[Path], bool]


def check_output(
    path: Path, kind: OutputKind | None, inputs: Iterable[Path] = (), *, force: bool = False
) -> None:
    """Without `force`, only an empty file or an earlier output of this kind may be replaced.

    Rule files have no `kind`. People edit them, so that an earlier one is never just an output.
    """
    check_writable(path)
    if force or not path.exists():
        return
    refuse_input(path, inputs)
    if ".morph" in (path.suffix.lower(), path.resolve().suffix.lower()):
        raise MorphError(f"{path}: is a rule file; choose another name, or add --force")
    if path.stat().st_size == 0:
        return
    if kind is None:
        raise MorphError(f"{path}: already exists; choose another name, or add --force")
    if not kind.recognises(path):
        raise MorphError(
            f"{path}: exists and is not {kind.name}; choose another name, or add --force"
        )


def check_writable(path: Path) -> None:
    folder = Path(os.path.realpath(path)).parent
    if path.is_symlink() and Path(os.path.realpath(path)).is_symlink():
        raise MorphError(f"{path}: is a link to itself; remove it")
    if path.exists() and not path.is_file():
        raise MorphError(f"{path}: is a folder or a device; name a file to write")
    if not folder.is_dir():
        raise MorphError(f"{path}: cannot be written: there is no folder {path.parent}; create it")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise MorphError(f"{path}: cannot be written: permission denied; choose another place")


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise MorphError(f"{path}: is also an input; choose another name, or add --force")


def check_distinct(outputs: Iterable[tuple[str, Path | None]]) -> None:
    """Refuse one file for two of a command's outputs, each of which comes with its name."""
    names: dict[Path, str] = {}
    for name, path in outputs:
        if path is not None:
            first = names.setdefault(Path(os.path.realpath(path)), name)
            if first != name:
                raise MorphError(f"{path}: is named for both {first} and {name}; rename one")


def first_bytes(path: Path, count: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(count)
