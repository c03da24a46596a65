"""The constraints folder: tables for reading, and the rules that made them."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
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
from morphdsl.files.output import check_output, replacing, sync
from morphdsl.files.text import read_text, to_bytes
from morphdsl.language.checker import load_rules
from morphdsl.language.loader import LARGEST_RESOLVED_FILE
from morphdsl.language.model import RuleSet

FORMAT_VERSION = 2
RULES = "resolved.morph"
SUMMARY = "summary.json"
LISTS = "lists.jsonl"
DROPPED = "dropped.tsv"
TABLES = {"attract": "attract.tsv", "repel": "repel.tsv"}


@frozen
class StoredConstraints:
    """What a folder asks of any vectors: its rules, and the pairs that were given as lists."""

    rules: RuleSet | None
    key_pattern: str | None
    listed: StoredLists = field(repr=False)


def check_folder(folder: Path, inputs: Iterable[Path] = (), *, force: bool = False) -> None:
    """Refuse a folder that cannot be written, or where writing would destroy the user's files."""
    if not folder.exists():
        missing = [path for path in (folder, *folder.parents) if not path.exists()]
        check_output(missing[-1])
        return
    if not folder.is_dir():
        raise MorphError(f"{folder}: is a file; name a folder for the constraints")
    inputs = list(inputs)
    for name in (*TABLES.values(), DROPPED, LISTS, SUMMARY):
        check_output(folder / name, inputs, force=force)
    try:
        recorded = _read_summary(folder)["sha256"]
    except MorphError:
        recorded = {}
    for name in (*TABLES.values(), DROPPED, LISTS, SUMMARY):
        if not force and not recorded and (folder / name).exists():
            raise MorphError(
                f"{folder / name}: was not written by morphdsl; choose another folder, "
                "or add --force"
            )
    rules = folder / RULES
    is_ours = rules.is_file() and _digest(rules) == recorded.get(RULES)
    check_output(rules, force=force or is_ours)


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
    check_folder(folder, force=force)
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
    with ExitStack() as unfinished:  # no file is replaced until all are complete
        if not folder.exists():
            folder.mkdir(parents=True)
            unfinished.callback(_remove_if_empty, folder)
        summary_stream = unfinished.enter_context(replacing(folder / SUMMARY))
        for name, chunks in contents.items():
            stream, digest = unfinished.enter_context(replacing(folder / name)), hashlib.sha256()
            for chunk in chunks:
                stream.write(chunk)
                digest.update(chunk)
            sync(stream)
            summary["sha256"][name] = digest.hexdigest()
        summary_stream.write(to_bytes(json.dumps(summary, ensure_ascii=False, indent=1) + "\n"))
        sync(summary_stream)
        _set_edits_aside(folder)
    for stale in {DROPPED, LISTS, RULES} - set(contents):
        (folder / stale).unlink(missing_ok=True)
    return summary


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


def _set_edits_aside(folder: Path) -> None:
    with suppress(MorphError):  # no earlier folder
        for table in _edited_tables(folder, _read_summary(folder)):
            copy = table.with_suffix(f".edited-{_digest(table)[:6]}.tsv")
            shutil.copyfile(table, copy)
            logging.getLogger("morphdsl").warning(f"{table} had been edited; it is kept as {copy}")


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
        summary: dict[str, Any] = json.loads(read_text(path, LARGEST_RESOLVED_FILE))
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
