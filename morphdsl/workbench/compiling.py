"""From a rule file to a constraints folder."""

from pathlib import Path
from typing import Any

from morphdsl.constraints.compiler import compile_rules, refuse_if_empty
from morphdsl.constraints.folder import check_folder, save_constraints
from morphdsl.language.checker import load_rules
from morphdsl.language.diagnostics import Diagnostic
from morphdsl.workbench.check import spelling_warnings
from morphdsl.workbench.key_source import KeySource


def compile_file(
    name: str | Path, source: KeySource, folder: Path, *, force: bool = False
) -> tuple[dict[str, Any], list[Diagnostic]]:
    """Write the folder; return its summary, and any warnings about the rules."""
    rules = load_rules(name)
    inputs = [*rules.files, source.path] if source.path else list(rules.files)
    check_folder(folder, inputs, force=force)
    keys, vocabulary_name = source.load(rules.language)
    constraints = compile_rules(rules, keys)
    refuse_if_empty(constraints.sources, rules.name, vocabulary_name)
    summary = save_constraints(constraints, folder, rules, vocabulary=vocabulary_name, force=force)
    return summary, spelling_warnings(rules, keys)
