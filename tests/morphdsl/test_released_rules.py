"""The rule files of the first release still give the pairs that they gave then.

`pairs.txt` has what that release made of wordfreq's 20,000 commonest words.
"""

from hashlib import sha256
from pathlib import Path

import pytest

from morphdsl import check_rules, compile_rules, load_rules, load_word_list

STORED = Path(__file__).parents[1] / "stored" / "1" / "rulesets"
RELEASED = [line.split() for line in (STORED / "pairs.txt").read_text().splitlines()]


@pytest.mark.parametrize(("language", "attract", "repel", "digest"), RELEASED)
def test_pairs_and_their_rules_are_unchanged(language, attract, repel, digest):
    rules = load_rules(STORED / f"{language}.morph")
    constraints = compile_rules(rules, load_word_list(language).words[:20_000])
    lines = []
    for relation in ("attract", "repel"):
        for named in constraints.named(getattr(constraints, relation)):
            lines.append(" ".join([relation, *named]))
    assert (len(constraints.attract), len(constraints.repel)) == (int(attract), int(repel))
    assert sha256("\n".join(sorted(lines)).encode()).hexdigest().startswith(digest)
    assert check_rules(rules).passes()
