"""`--inflect` carries a list of lemmas over to their forms."""

import json
from pathlib import Path

import pytest

from fitter import constrain, fit, load_vectors
from fitter.sample import sample_path
from morphdsl import MorphError, parse_rules

LABELLED = """language de
paradigm weak: ~en -> {infinitive: ~en, third: ~t, past: ~te, participle: ge~t}
class strong(<stem>en, <third>, <past>): <stem>en ->
    {infinitive: <stem>en, third: <third>, past: <past>}
strong: erwerben erwirbt erwarb
paradigm noun: ~ -> {singular: ~, plural: ~s}
"""
WORDS = "kaufen kauft kaufte gekauft kaufens erwerben erwirbt erwarb"


def listed(random_space, rules, words, relation="attract", **lists):
    space = random_space(words, others=0)
    constraints, _ = constrain(space, parse_rules(rules), inflect=True, **lists)
    named = constraints.named(getattr(constraints, relation))
    return {f"{left} {right}" for left, right, origin in named if origin.startswith("list:")}


@pytest.mark.parametrize("relation", ["attract", "repel"])
def test_forms_are_paired_by_their_labels(random_space, relation):
    """A form with no twin goes with the lemma, and one of another word class stays out."""
    pairs = listed(random_space, LABELLED, WORDS, relation, **{relation: [("kaufen", "erwerben")]})
    assert pairs == {"kaufen erwerben", "kauft erwirbt", "kaufte erwarb", "gekauft erwerben"}


def test_forms_without_labels_are_paired_by_their_endings(random_space):
    rules = "language en\nparadigm verb: ~ -> ~{s, ed}\nparadigm odd: buy -> buys, bought"
    words = "buy buys bought order orders"
    pairs = listed(random_space, rules, words, attract=[("buy", "order")])
    assert pairs == {"buy order", "buys orders", "bought order"}


def test_inferred_pairs_give_way_to_never_and_to_other_lists(random_space):
    lists = {"attract": [("kaufen", "erwerben")], "repel": [("kauft", "erwirbt")]}
    pairs = listed(random_space, LABELLED + "never kaufte erwarb", WORDS, **lists)
    assert pairs == {"kaufen erwerben", "gekauft erwerben"}


def test_words_with_no_forms_keep_their_pair(random_space):
    assert listed(random_space, LABELLED, "ja jawohl", attract=[("ja", "jawohl")]) == {"ja jawohl"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"attract": [("a", "b")]}, "needs rules"), ({"rules": "en.morph"}, "this run has none")],
)
def test_it_needs_both_rules_and_a_list(random_space, options, cause):
    with pytest.raises(MorphError, match=cause):
        constrain(random_space("a b"), inflect=True, **options)


def test_the_forms_gain_nearly_as_much_as_the_lemmas():
    sample = load_vectors(sample_path("en"))
    lemmas = [("look", "watch"), ("wait", "stay"), ("ask", "question"), ("want", "need")]
    forms = [(one + end, other + end) for one, other in lemmas for end in ("s", "ed")]

    def cosines(**options):
        fitted = fit(sample, constrain(sample, "en.morph", **options)[0]).vectors
        units = {
            w: fitted[w] / (fitted[w] ** 2).sum() ** 0.5 for pair in lemmas + forms for w in pair
        }
        return [sum(units[a] @ units[b] for a, b in pairs) for pairs in (lemmas, forms)]

    before, after = cosines(), cosines(attract=lemmas, inflect=True)
    assert after[1] - before[1] > 0.7 * (after[0] - before[0]) > 0


def test_a_saved_folder_keeps_the_inflected_pairs(cli, write):
    write("synonyms.txt", "look watch\n")
    run = "fitter run --json -o out.vec"
    first = cli(f"{run} --rules en.morph --attract synonyms.txt --inflect --save-constraints c")
    again = cli(f"{run} --constraints c")
    assert "looked\twatched\tfile:synonyms.txt" in Path("c/attract.tsv").read_text()
    assert json.loads(first.stdout)["pair_visits"] == json.loads(again.stdout)["pair_visits"]
