"""The constraints folder: tables for reading, and the rules that made them."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from attrs import asdict, field, frozen

from morphdsl.constraints.model import Constraints
from morphdsl.constraints.stored_lists import (
    StoredLists,
    encode_lists,
    read_lists,
    read_lists_of_version_1,
)
from morphdsl.constraints.summary import count_by_rule
from morphdsl.constraints.tables import dropped_table, pair_table
from morphdsl.errors import MorphError
from morphdsl.files.output import PendingOutputs, writing_together
from morphdsl.files.overwriting import check_writable, first_bytes, refuse_input
from morphdsl.files.text import to_bytes
from morphdsl.language.checker import load_rules
from morphdsl.language.loader import LARGEST_RESOLVED_FILE
from morphdsl.language.model import RuleSet

FORMAT_VERSION = 2
RULES = "resolved.morph"
SUMMARY = "summary.json"
LISTS = "lists.jsonl"
DROPPED = "dropped.tsv"
TABLES = {"attract": "attract.tsv", "repel": "repel.tsv"}

_LOCK = ".morphdsl.lock"
_LOCK_SECONDS = 30


@frozen
class StoredConstraints:
    """What a folder asks of any vectors: its rules, and the pairs that were given as lists."""

    rules: RuleSet | None
    key_pattern: str | None
    listed: StoredLists = field(repr=False)


def folder_files(folder: Path) -> list[Path]:
    """The files that a constraints folder may have."""
    return [folder / name for name in (*TABLES.values(), DROPPED, LISTS, RULES, SUMMARY)]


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
    missing = _missing_folders(folder)
    if not missing and not folder.is_dir():
        raise MorphError(f"{folder}: is a file; name a folder for the constraints")
    check_writable(missing[-1] if missing else folder / _LOCK)


def _missing_folders(folder: Path) -> list[Path]:
    return [path for path in (folder, *folder.parents) if not path.exists()]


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
        if path.name == RULES and _digest(path) != recorded[RULES]:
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
        for missing in reversed(_missing_folders(folder)):
            outputs.cleanup.callback(_remove_if_empty, missing)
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
        if path.name != RULES and not path.is_symlink() and _digest(path) != recorded[path.name]:
            _keep_copy(outputs, path)
        if path.name not in new_names:
            outputs.remove(path)


def _keep_copy(outputs: PendingOutputs, path: Path) -> None:
    digest = _digest(path)
    copy = path.with_suffix(f".edited-{digest[:6]}{path.suffix}")
    # An earlier copy of that name may itself have been edited.
    while copy.is_symlink() or (copy.exists() and _digest(copy) != digest):
        copy = copy.with_stem(copy.stem + "-new")
    with path.open("rb") as edited, outputs.open(copy) as stream:
        shutil.copyfileobj(edited, stream)
    logging.getLogger("morphdsl").warning(f"{path} had been edited; it is kept as {copy}")


def load_constraints(folder: Path) -> StoredConstraints:
    summary = _read_summary(folder)
    if edited := _edited_tables(folder, summary):
        raise MorphError(
            f"{edited[0]} was edited after it was compiled, but a constraints folder is "
            "applied through its rules, which would ignore the edit. To fit exactly the "
            f"tables, pass --attract {folder / 'attract.tsv'} --repel {folder / 'repel.tsv'}; "
            "or change the rules and compile again."
        )
    rules = None
    if RULES in summary["sha256"]:
        rules = load_rules(folder / RULES, largest=LARGEST_RESOLVED_FILE)
        _warn_if_outdated(folder, rules, str(summary.get("source")))
        rules = rules.without(summary["without"])
    listed: StoredLists = {}
    if LISTS in summary["sha256"]:
        if _digest(folder / LISTS) != summary["sha256"][LISTS]:
            raise MorphError(f"{folder / LISTS}: was edited; give the lists to `fitter run` again")
        listed = read_lists(folder / LISTS)
    elif summary["format_version"] == 1 and any(":" in rule["rule"] for rule in summary["rules"]):
        listed = read_lists_of_version_1(folder / TABLES["attract"], folder / TABLES["repel"])
    return StoredConstraints(rules, summary["key_pattern"], listed)


def _warn_if_outdated(folder: Path, stored: RuleSet, source: str) -> None:
    with suppress(MorphError, OSError, ValueError):
        if Path(source).is_file() and load_rules(source).text != stored.text:
            logging.getLogger("morphdsl").warning(
                f"warning: {source} has changed since {folder} was compiled from it; "
                f"to use the new rules, compile again or pass --rules {source}"
            )


def _edited_tables(folder: Path, summary: dict[str, Any]) -> list[Path]:
    recorded = summary["sha256"]
    tables = (folder / name for name in TABLES.values())
    return [path for path in tables if path.exists() and _digest(path) != recorded.get(path.name)]


def _recorded(folder: Path) -> dict[str, str]:
    """The digest of each file of the earlier save, if there was one."""
    try:
        return dict(_read_summary(folder)["sha256"])
    except MorphError:
        return {}


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _read_summary(folder: Path) -> dict[str, Any]:
    path = folder / SUMMARY
    if not path.is_file():
        raise MorphError(
            f"{folder}: is not a constraints folder, as it has no {SUMMARY}; "
            "make one with `morphdsl compile`, or pass pair files as --attract and --repel"
        )
    try:
        # In version 1, the examples may hold keys that are cut inside a character.
        text = first_bytes(path, LARGEST_RESOLVED_FILE).decode("utf-8-sig", "replace")
        summary: dict[str, Any] = json.loads(text)
        if summary["format_version"] > FORMAT_VERSION:
            raise MorphError(f"{path}: was written by a newer morphdsl; upgrade, or compile again")
        summary["sha256"] = dict(summary["sha256"])
        summary["rules"] = [{"rule": str(entry["rule"])} for entry in summary["rules"]]
        summary["without"] = [str(name) for name in summary.get("without", [])]
        summary["key_pattern"] = summary["key_pattern"] and str(summary["key_pattern"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise MorphError(f"{path}: is damaged ({error}); compile again with --force") from error
    return summary


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(2**22):
            digest.update(block.replace(b"\r", b""))  # version control may change line ends
    return digest.hexdigest()
