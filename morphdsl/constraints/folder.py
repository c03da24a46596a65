"""The constraints folder: tables for reading, and the rules that made them."""

import hashlib
import json
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import field, frozen

from morphdsl.constraints.stored_lists import (
    StoredLists,
    read_lists,
    read_lists_of_version_1,
)
from morphdsl.errors import MorphError
from morphdsl.files.overwriting import first_bytes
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


def folder_files(folder: Path) -> list[Path]:
    """The files that a constraints folder may have."""
    return [folder / name for name in (*TABLES.values(), DROPPED, LISTS, RULES, SUMMARY)]


def load_constraints(folder: Path) -> StoredConstraints:
    summary = read_summary(folder)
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
        if file_digest(folder / LISTS) != summary["sha256"][LISTS]:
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
    return [
        path for path in tables if path.exists() and file_digest(path) != recorded.get(path.name)
    ]


def read_summary(folder: Path) -> dict[str, Any]:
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


def file_digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(2**22):
            digest.update(block.replace(b"\r", b""))  # version control may change line ends
    return digest.hexdigest()
