"""From a rule file to a constraints folder."""

from pathlib import Path
from typing import Any

from morphdsl.constraints.compiler import compile_rules, refuse_if_empty
from morphdsl.constraints.folder import check_folder, save_constraints
from morphdsl.files.frequency import load_word_list
from morphdsl.language.checker import load_rules
from morphdsl.language.diagnostics import Diagnostic
from morphdsl.workbench.check import spelling_warnings


def compile_file(
    name: str | Path,
    vocab: Path | None = None,
    folder: Path = Path("constraints"),
    *,
    key_pattern: str | None = None,
    force: bool = False,
) -> tuple[dict[str, Any], list[Diagnostic]]:
    """Write the folder; return its summary, and any warnings about the rules."""
    rules = load_rules(name)
    check_folder(folder, [*rules.files, *([vocab] if vocab else [])], force=force)
    words = load_word_list(rules.language, vocab)
    constraints = compile_rules(rules, words.words, key_pattern=key_pattern)
    refuse_if_empty(constraints.sources, rules.name, words.name)
    summary = save_constraints(constraints, folder, rules, vocabulary=words.name, force=force)
    return summary, spelling_warnings(rules, words.words)
