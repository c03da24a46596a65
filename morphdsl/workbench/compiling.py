"""From a rule file to a constraints folder."""

from pathlib import Path
from typing import Any

from morphdsl.constraints.compiler import compile_rules, refuse_if_empty
from morphdsl.constraints.folder import check_folder, save_constraints
from morphdsl.keys import Keys
from morphdsl.language.checker import load_rules
from morphdsl.language.diagnostics import Diagnostic
from morphdsl.language.model import RuleSet
from morphdsl.workbench.check import spelling_warnings
from morphdsl.workbench.key_source import KeySource
from morphdsl.workbench.list_limits import limit_on_rule


def compile_file(
    name: str | Path, source: KeySource, folder: Path, *, force: bool = False
) -> tuple[dict[str, Any], list[Diagnostic]]:
    """Write the folder; return its summary, and any warnings about the rules."""
    rules = load_rules(name)
    inputs = [*rules.files, source.path] if source.path else list(rules.files)
    check_folder(folder, rules, inputs, force=force)
    keys, vocabulary_name = source.load(rules.language)
    constraints = compile_rules(rules, keys)
    refuse_if_empty(constraints.sources, rules.name, vocabulary_name, _list_hint(rules, keys))
    summary = save_constraints(constraints, folder, rules, vocabulary=vocabulary_name, force=force)
    return summary, spelling_warnings(rules, keys)


def _list_hint(rules: RuleSet, keys: Keys) -> str:
    """What to say if the rules match nothing because of the default list."""
    for rule in rules.rules:
        limit = limit_on_rule(rule, keys)
        if limit:
            return f"Give your own words with --vocab FILE: {limit}."
    return ""
