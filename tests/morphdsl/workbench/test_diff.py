import json

import pytest

from morphdsl import diff_rules, parse_rules, read_gold

OLD = "language en\nattract a: ~ -> ~s, ~ed\n"
PAIRS = "cat cats, fox foxes, walk walked, new new, news news, on on, ones ones, café cafes"
DIFF = "morphdsl diff old.morph new.morph --gold gold --gold-vocab"


@pytest.fixture(autouse=True)
def _files(_empty_folder, write):
    write("old.morph", OLD)
    write("gold", "".join("\t".join([*pair.split(), "N;PL\n"]) for pair in PAIRS.split(",")))


def test_the_changed_pairs_are_sorted_into_right_and_wrong(cli, write):
    write("new.morph", "language en\nattract b: ~ -> ~s, ~es\nexcept news, cafes\n")
    gold = json.loads(cli(f"{DIFF} --json").stdout)["gold"]
    assert {name: gold[name]["examples"] for name in gold if "_" in name} == {
        "right_gained": [["fox", "foxes"]],
        "wrong_gained": [["on", "ones"]],
        "right_lost": [["walk", "walked"]],
        "wrong_lost": [["new", "news"]],
    }
    assert (gold["before"]["precision"], gold["after"]["recall"]) == (2 / 3, 2 / 4)
    assert gold["verdict"] == "same"
    assert "neither helped nor hurt" in cli(DIFF).stdout


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("except news", "The edit helped: F1 rose by 0.0952."),
        ("except cats", "The edit hurt: F1 fell by 0.2381."),
        ("alike {é: e}", "The edit helped: F1 rose by 0.1786."),
        ("repel b: cat -> fox", "The gold cannot tell whether the edit helped"),
    ],
)
def test_the_verdict(cli, write, line, said):
    write("new.morph", OLD + line)
    assert said in cli(DIFF).stdout.splitlines()[-1]


def test_a_new_spelling_gains_only_the_pairs_that_are_new():
    old, new = parse_rules(OLD), parse_rules(OLD + "alike {a: o, é: e}")
    gold = diff_rules(old, new, ["cat", "cats", "café", "cafes"], gold=read_gold("gold")).gold
    assert (gold.right_gained.count, gold.right_lost.count) == (1, 0)


def test_the_gold_words_need_a_gold_file(cli):
    assert "needs --gold" in cli("morphdsl diff old.morph old.morph --gold-vocab", 2).stderr
