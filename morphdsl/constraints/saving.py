"""Saving a constraints folder whole, and without harm to the user's own files in it."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from attrs import asdict

from morphdsl.constraints.folder import (
    DROPPED,
    FORMAT_VERSION,
    LISTS,
    RULES,
    SUMMARY,
    TABLES,
    file_digest,
    folder_files,
    read_summary,
)
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.stored_lists import (
    encode_lists,
)
from morphdsl.constraints.summary import count_by_rule
from morphdsl.constraints.tables import dropped_table, pair_table
from morphdsl.errors import MorphError
from morphdsl.files.output import PendingOutputs, writing_together
from morphdsl.files.overwriting import check_writable, refuse_input
from morphdsl.files.text import to_bytes
from morphdsl.language.loader import LARGEST_RESOLVED_FILE
from morphdsl.language.model import RuleSet

_LOCK = ".morphdsl.lock"
_LOCK_SECONDS = 30


def check_folder(
    folder: Path,
    rules: RuleSet | None,
    inputs: Iterable[Path] = (),
    *,
    with_dropped: bool = False,
    force: bool = False,
) -> None:
    """Refuse a folder that cannot be written, or where writing would destroy the user's files."""
    _check_place(folder)
    if not folder.exists():
        return
    names = list(TABLES.values())
    if with_dropped:
        names += [DROPPED, LISTS]
    if rules is not None:
        names.append(RULES)
    inputs = list(inputs)
    with _locked(folder):
        # A folder may be saved from its own rules, since they are written back as they are.
        if rules is not None and _has_rules(folder, rules):
            inputs = [path for path in inputs if path != (folder / RULES).resolve()]
        _check_files(folder, names, inputs, force)


def _has_rules(folder: Path, rules: RuleSet) -> bool:
    return _recorded(folder).get(RULES) == hashlib.sha256(to_bytes(rules.text)).hexdigest()


def _check_place(folder: Path) -> None:
    """Check the folder or, if it is yet to be made, the nearest one above it."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise MorphError(f"{nearest}: is a file; name a folder for the constraints")
    if not os.access(nearest, os.W_OK):
        raise MorphError(f"{folder}: cannot be written: permission denied; choose another place")


def _check_files(folder: Path, names: Iterable[str], inputs: list[Path], force: bool) -> None:
    """Check the files that saving would replace: those named, and those of the earlier save."""
    recorded = _recorded(folder)
    touched = {*names, *recorded, SUMMARY}
    for path in folder_files(folder):
        if path.name not in touched or not os.path.lexists(path):
            continue
        if not path.is_symlink():
            check_writable(path)
        if force:
            continue
        remedy = "choose another folder, or add --force"
        if path.is_symlink():
            raise MorphError(f"{path}: is a link, which morphdsl did not make; {remedy}")
        refuse_input(path, inputs)
        is_ours = bool(recorded) if path.name == SUMMARY else path.name in recorded
        if not is_ours:
            raise MorphError(f"{path}: was not written by morphdsl; {remedy}")
        if path.name == RULES and file_digest(path) != recorded[RULES]:
            raise MorphError(f"{path}: is a rule file that has been edited; {remedy}")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other runs from saving to the folder. This kind of lock leaves no file behind."""
    from filelock import SoftFileLock, Timeout

    try:
        lock = SoftFileLock(folder / _LOCK).acquire(timeout=_LOCK_SECONDS)
    except Timeout as error:
        raise MorphError(
            f"{folder}: another run is saving here; if none is, remove {folder / _LOCK}"
        ) from error
    with lock:
        yield


def save_constraints(
    constraints: Constraints,
    folder: str | Path,
    rules: RuleSet | None,
    *,
    vocabulary: str = "",
    with_dropped: bool = False,
    force: bool = False,
) -> dict[str, Any]:
    """Write the folder and return its summary."""
    folder = Path(folder)
    _check_place(folder)
    attract = constraints.attract
    contents: dict[str, Iterable[bytes]] = {
        TABLES["attract"]: pair_table(constraints, attract),
        TABLES["repel"]: pair_table(constraints, constraints.repel),
    }
    if with_dropped:
        contents[DROPPED] = dropped_table(constraints)
    if any(origin.kind != "rule" for origin in constraints.origins):
        contents[LISTS] = encode_lists(constraints.sources)
    if rules is not None:
        if len(rules.text) > LARGEST_RESOLVED_FILE:
            raise MorphError(
                f"{rules.name}: with its lists written in it has {len(rules.text):,} characters, "
                f"and a folder holds {LARGEST_RESOLVED_FILE:,}; shorten the lists, or give the "
                "rules to `fitter run --rules`"
            )
        contents[RULES] = [to_bytes(rules.text)]
    summary: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "language": rules.language if rules else None,
        "source": rules.name if rules else None,
        "vocabulary": {"name": vocabulary, "words": len(constraints.keys)},
        "key_pattern": constraints.keys.pattern,
        "without": sorted(rules.left_out) if rules else [],
        "attract": len(attract),
        "repel": len(constraints.repel),
        "rules": [asdict(entry) for entry in count_by_rule(constraints, attract)],
        "sha256": {},
    }
    with writing_together() as outputs:
        for path in (*reversed(folder.parents), folder):
            if not path.exists():
                outputs.cleanup.callback(_remove_if_empty, path)
        folder.mkdir(parents=True, exist_ok=True)
        for name, chunks in contents.items():
            summary["sha256"][name] = _write(outputs, folder / name, chunks)
        summary_text = json.dumps(summary, ensure_ascii=False, indent=1) + "\n"
        # A key that is cut inside a character is written as a JSON escape.
        _write(outputs, folder / SUMMARY, [summary_text.encode(errors="backslashreplace")])
        # The folder must stay as it is checked here until the new files have their places.
        outputs.cleanup.enter_context(_locked(folder))
        _check_files(folder, contents, [], force)
        _clear_earlier_save(outputs, folder, contents)
    return summary


def _write(outputs: PendingOutputs, path: Path, chunks: Iterable[bytes]) -> str:
    """Write a file, and return its digest."""
    digest = hashlib.sha256()
    with outputs.open(path) as stream:
        for chunk in chunks:
            stream.write(chunk)
            digest.update(chunk)
    return digest.hexdigest()


def _clear_earlier_save(outputs: PendingOutputs, folder: Path, new_names: Container[str]) -> None:
    """Keep a copy of each edited table, and remove the files that the new save lacks."""
    recorded = _recorded(folder)
    for path in folder_files(folder):
        if path.name not in recorded or not path.is_file():
            continue
        if (
            path.name != RULES
            and not path.is_symlink()
            and file_digest(path) != recorded[path.name]
        ):
            _keep_copy(outputs, path)
        if path.name not in new_names:
            outputs.remove(path)


def _keep_copy(outputs: PendingOutputs, path: Path) -> None:
    digest = file_digest(path)
    copy = path.with_suffix(f".edited-{digest[:6]}{path.suffix}")
    # An earlier copy of that name may itself have been edited.
    while copy.is_symlink() or (copy.exists() and file_digest(copy) != digest):
        copy = copy.with_stem(copy.stem + "-new")
    with path.open("rb") as edited, outputs.open(copy) as stream:
        shutil.copyfileobj(edited, stream)
    logging.getLogger("morphdsl").warning(f"{path} had been edited; it is kept as {copy}")


def _recorded(folder: Path) -> dict[str, str]:
    """The digest of each file of the earlier save, if there was one."""
    try:
        return dict(read_summary(folder)["sha256"])
    except MorphError:
        return {}


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
