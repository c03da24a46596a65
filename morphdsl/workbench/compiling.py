"""From a rule file to a constraints folder."""

from pathlib import Path
from typing import Any

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of, refuse_if_empty
from morphdsl.constraints.saving import check_folder, save_constraints
from morphdsl.language.checker import load_rules
from morphdsl.language.diagnostics import Diagnostic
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
    analysis = Analysis(rules, keys)
    constraints = constraints_of(analysis)
    if not constraints.attraction and not len(constraints.repel):
        refuse_if_empty(constraints.sources, rules.name, vocabulary_name, _list_hint(analysis))
    summary = save_constraints(constraints, folder, rules, vocabulary=vocabulary_name, force=force)
    return summary, spelling_warnings(rules, keys)


def _list_hint(analysis: Analysis) -> str:
    """What to say if the rules match nothing because of the default list."""
    for rule in analysis.written_rules.rules:
        limit = limit_on_rule(rule, analysis.keys, analysis.rules.spelling)
        if limit:
            return f"Give your own words with --vocab FILE: {limit}."
    return ""
