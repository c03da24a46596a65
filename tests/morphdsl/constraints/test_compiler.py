import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from morphdsl import compile_rules, load_rules, load_word_list, parse_rules
from morphdsl.constraints.links import Attraction
from morphdsl.constraints.model import Verdict
from morphdsl.constraints.resolving import resolve

RULES = "attract s: ~ -> ~s\nrepel un: ~ -> un~\nrepel transitively\n"


def test_repulsion_passes_one_step_on_one_side(links):
    _, repel = links(RULES, "do dos doss undo xundo")
    assert repel == {"do undo", "dos undo"}


def test_repel_wins_over_attract(links):
    assert links("attract a: ~ -> un~\nrepel b: ~ -> un~", "do undo") == (set(), {"do undo"})


def test_never_stops_a_pair_and_what_would_follow_from_it(links):
    assert links(RULES + "never do undo", "do dos undo") == ({"do dos"}, set())
    assert links(RULES + "never dos do", "do dos undo") == (set(), {"do undo"})
    assert links(RULES + "never dos undo", "do dos undo") == ({"do dos"}, {"do undo"})


def vetted(rules, words, verdict):
    sources = compile_rules(parse_rules(f"language en\n{rules}"), words.split()).sources
    constraints = resolve(sources, verdict(sources))

    def texts(pairs):
        return {f"{left} {right}" for left, right, _ in constraints.named(pairs.distinct())}

    dropped = {reason: texts(pairs) for reason, pairs in constraints.dropped.items() if len(pairs)}
    return texts(constraints.attract), texts(constraints.repel), dropped


def test_vetting_precedes_the_transitive_step_and_spares_what_the_linguist_wrote():
    rules = RULES.replace("un~", "un~\n expect tie untie") + "repel listed: up -> down"
    words = "do dos undo tie ties untie up down"
    _, repel, dropped = vetted(
        rules, words, lambda s: Verdict(s.rule_attract, unrelated_repel=s.rule_repel)
    )
    assert repel == {"tie untie", "ties untie", "up down"}
    assert dropped == {"unrelated in the vectors": {"do undo"}}


def test_vetting_spares_expected_and_irregular_forms_and_stops_repulsion_at_the_rest():
    rules = RULES.replace("~s", "~s\n expect tie ties") + "paradigm irregular: go, went"
    words = "do dos undo tie ties go went"
    attract, repel, dropped = vetted(
        rules, words, lambda s: Verdict(Attraction(), s.rule_attract.pairs())
    )
    assert (attract, repel) == ({"tie ties", "go went"}, {"do undo"})
    assert dropped == {"unrelated in the vectors": {"do dos"}}


def test_every_attract_pair_that_loses_is_recorded():
    rules = "paradigm a: ~ -> ~s, un~\nrepel un: ~ -> un~\nnever do dos"
    attract, _, dropped = vetted(rules, "do dos undo", lambda sources: None)
    assert attract == {"dos undo"}
    assert dropped == {"never": {"do dos"}, "also a repel pair": {"do undo"}}


def test_a_pair_is_credited_to_its_first_rule():
    rules = parse_rules("language en\nattract a: ~ -> ~s\nparadigm b: ~ -> ~{s, ed}")
    constraints = compile_rules(rules, ["x", "xs", "xed"])
    assert [rule for *_, rule in constraints.named(constraints.attract)] == ["a", "b", "b"]


def test_sampled_partners_are_few_but_hold_a_paradigm_together():
    forms = ["x" + a + b for a in "abcdefghij" for b in "abcdefghij"]
    constraints = compile_rules(parse_rules(f"language en\nparadigm a: {', '.join(forms)}"), forms)
    pairs = constraints.sampled_attract(partners=4, seed=1)
    assert (len(constraints.attract), len(pairs)) == (4950, 200)
    graph = coo_array((np.ones(200), (pairs.left, pairs.right)), shape=(100, 100))
    assert connected_components(graph)[0] == 1


@pytest.mark.parametrize(
    ("language", "attract", "repel"),
    [("en", 59472, 17381), ("de", 180550, 19488), ("it", 194600, 24608), ("ru", 261448, 21718)],
)
def test_the_papers_pair_counts(reference_space, language, attract, repel):
    words = reference_space(f"{language}.words").read_text(encoding="utf-8").split("\n")[:-1]
    constraints = compile_rules(load_rules(f"paper/{language}.morph"), words)
    assert (len(constraints.attract), len(constraints.repel)) == (attract, repel)


def test_matching_on_two_threads_gives_the_same_pairs(monkeypatch):
    rules, words = load_rules("tr.morph"), load_word_list("tr").words[:20_000]
    alone = compile_rules(rules, words)
    monkeypatch.setattr("morphdsl.matching.matcher._WORDS_WORTH_A_THREAD", 0)
    shared = compile_rules(rules, words)
    assert len(alone.attract) > 10_000
    for one, other in ((alone.attract, shared.attract), (alone.repel, shared.repel)):
        assert [*alone.named(one)] == [*shared.named(other)]
