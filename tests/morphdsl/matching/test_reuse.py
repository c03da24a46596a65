"""An analysis that is revised edit by edit equals one that is made afresh."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from morphdsl import Analysis, parse_rules

ALL_WORDS = ["".join(letters) for size in range(1, 6) for letters in product("abc", repeat=size)]
RULES = """language xx
map swap = final {a: c, b: a}
part P = [a, bb]
paradigm first: ~a -> ~{b, cc}
    @
    exclusive
attract second: ~ -> ~ab, swap(~)
    @
    unless taken by first or stem ends c
paradigm third: ~{c, ba}, swap(~)bb
    @
    unless taken by second
paradigm fourth: P~ -> P~{aa, bc}
    @
    except taken by second, third
    if known 3 forms
paradigm fifth: ~ -> c~
    extends third, fourth
    except taken by second
repel sixth: ~ -> b~
    except forms of ab, aca, bba
    if taken by fifth, second
"""
LINES = [
    "",
    "unless word starts a",
    "if stem longer than 2",
    "except ~b",
    "unless word is {ab, ca}",
]


def contents(analysis):
    for rule in analysis.rules.rules:
        for match in analysis.matches(rule):
            arrays = [match.heads.rows, match.heads.stems.hashes, match.members, match.groups]
            for removed in match.removed:
                arrays += [removed.candidate_ids, removed.rows]
            yield rule.name, [array.tolist() for array in (*arrays, match.stopped_by)]


@settings(max_examples=40)
@given(
    random=st.randoms(use_true_random=True),
    edits=st.lists(
        st.tuples(st.integers(0, 3), st.sampled_from(LINES), st.booleans()), min_size=2, max_size=5
    ),
)
def test_revising_gives_the_same_matches(random, edits):
    words = [word for word in ALL_WORDS if random.random() < 0.6]
    lines = [""] * 4

    def rules():
        return parse_rules(RULES.replace("@", "%s") % tuple(lines))

    analysis = Analysis(rules(), words)
    list(contents(analysis))
    for place, line, is_looked_at in edits:
        lines[place] = line
        analysis = analysis.revised(rules())
        if is_looked_at:  # Otherwise the next edit comes before anything is matched.
            assert list(contents(analysis)) == list(contents(Analysis(rules(), words)))
    assert list(contents(analysis)) == list(contents(Analysis(rules(), words)))
