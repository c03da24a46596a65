"""A rule that would link two words. It is tried in the user's own file before it is offered."""

from itertools import count

import numpy as np
from attrs import evolve

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.language.checker import parse_rules
from morphdsl.language.diagnostics import RuleError
from morphdsl.language.model import RuleSet
from morphdsl.workbench.changes import as_pattern, ending_change

_NAME = "new-rule"


def suggest_rule(analysis: Analysis, left: int, right: int) -> str | None:
    """A line that makes two rows attract, if it is added at the end of the file.

    It lists the whole words where a change of affixes would not do, as below an `exclusive` rule.
    """
    spelling, spelling_of = analysis.rules.spelling, analysis.vocabulary.spelling_of
    rows = sorted((left, right), key=lambda row: len(spelling_of(row)))
    change = ending_change(spelling_of(rows[0]), spelling_of(rows[1]), spelling)
    words = " -> ".join(as_pattern(spelling.lower(analysis.keys.words[row])) for row in rows)
    for entry in dict.fromkeys((change, words)):
        line = f"attract {_free_name(analysis.rules)}: {entry}"
        if _links(analysis, line, left, right):
            return line
    return None


def _free_name(rules: RuleSet) -> str:
    taken = {rule.name for rule in rules.rules}
    if _NAME not in taken:
        return _NAME
    numbered = (f"{_NAME}-{number}" for number in count(2))
    return next(name for name in numbered if name not in taken)


def _links(analysis: Analysis, line: str, left: int, right: int) -> bool:
    rules = analysis.written_rules
    try:
        longer = parse_rules(f"{rules.text}\n{line}\n")
    except RuleError:  # For example, no pattern can spell a quotation mark.
        return False
    constraints = constraints_of(analysis.revised(evolve(longer, left_out=rules.left_out)))
    return right in constraints.attract_partners(np.array([left])).right
