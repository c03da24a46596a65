"""Morphological rules, and the ATTRACT and REPEL word pairs that they make."""

from typing import TYPE_CHECKING

from morphdsl.facade import lazy_attributes

if TYPE_CHECKING:
    from morphdsl.analysis import Analysis
    from morphdsl.constraints.compiler import compile_rules
    from morphdsl.constraints.folder import save_constraints
    from morphdsl.constraints.model import Constraints
    from morphdsl.errors import Cancelled, MorphError
    from morphdsl.files.frequency import load_word_list
    from morphdsl.files.gold import read_gold
    from morphdsl.language.checker import load_rules, parse_rules
    from morphdsl.language.diagnostics import RuleError
    from morphdsl.language.model import RuleSet
    from morphdsl.workbench.check import check_rules
    from morphdsl.workbench.diff import diff_rules
    from morphdsl.workbench.explain import explain_pair, explain_word
    from morphdsl.workbench.score import score_rules
else:
    __getattr__ = lazy_attributes(
        __name__,
        {
            "analysis": "Analysis",
            "constraints.compiler": "compile_rules",
            "constraints.folder": "save_constraints",
            "constraints.model": "Constraints",
            "errors": "Cancelled MorphError",
            "files.frequency": "load_word_list",
            "files.gold": "read_gold",
            "language.checker": "load_rules parse_rules",
            "language.diagnostics": "RuleError",
            "language.model": "RuleSet",
            "workbench.check": "check_rules",
            "workbench.diff": "diff_rules",
            "workbench.explain": "explain_pair explain_word",
            "workbench.score": "score_rules",
        },
    )

__all__ = [
    "Analysis",
    "Cancelled",
    "Constraints",
    "MorphError",
    "RuleError",
    "RuleSet",
    "check_rules",
    "compile_rules",
    "diff_rules",
    "explain_pair",
    "explain_word",
    "load_rules",
    "load_word_list",
    "parse_rules",
    "read_gold",
    "save_constraints",
    "score_rules",
]
