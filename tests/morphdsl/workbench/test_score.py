import json

import pytest

from morphdsl import parse_rules, read_gold, score_rules


def treebank(*tokens):
    """Each token is its form, lemma, word class and features."""
    lines = []
    for number, token in enumerate(tokens, 1):
        form, lemma, upos, features = token.split()
        lines.append("\t".join([str(number), form, lemma, upos, "_", features, *"____"]) + "\n")
    return "".join(lines)


@pytest.fixture
def score(cli, write):
    write("r.morph", "language en\nattract plural: ~ -> ~s\n")
    return lambda options: json.loads(cli(f"morphdsl score r.morph --json {options}").stdout)


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        ("do dog NOUN Number=Plur|Typo=Yes", []),
        ("kotisivun koti#sivu NOUN _", [("kotisivun", "kotisivu")]),
        ("websites web_site NOUN _", [("websites", "website")]),
        ("C#s C# NOUN _", [("C#s", "C#")]),
        ("יכולת_ יכולת NOUN _", [("יכולת", "יכולת")]),
        ("وسائل وَسِيلَة NOUN _", [("وسائل", "وسيلة")]),
        ("סְפָרִים סֵפֶר NOUN _", [("סְפָרִים", "סֵפֶר")]),
        ("कुत्ते कुत्ता NOUN _", [("कुत्ते", "कुत्ता")]),
    ],
)
def test_a_treebank_loses_its_typos_and_the_marks_that_its_text_lacks(write, token, expected):
    gold = read_gold(write("gold", treebank(token)))
    assert [(entry.form, entry.lemma) for entry in gold] == expected


@pytest.mark.parametrize(
    ("rules", "gold", "words"),
    [
        ("de\nalike {ß: ss}\nattract a: ~ -> ~n", "Straße\tStraßen", "strasse strassen"),
        ("de\nalike {ß: ss}\nattract a: ~ -> ~n", "Strasse\tStrassen", "Straße Straßen"),
        ("ar\nattract a: ~ -> ~ون", "مُعَلِّم\tمُعَلِّمُونَ", "معلم معلمون"),
        ("ar\nattract a: ~ -> ~ُونَ", "كَاتِب\tكَاتِبُونَ", "كَاتِب كَاتِبُونَ"),
    ],
)
def test_gold_words_are_spelled_as_the_rules_spell_them(write, rules, gold, words):
    gold = read_gold(write("gold", f"{gold}\tN;PL\n"))
    result = score_rules(parse_rules(f"language {rules}\n"), gold, words.split())
    assert (result.gold_pairs, result.overall.f1, result.left_out) == (1, 1, {})


def test_a_repeated_gold_uses_every_file(score, write):
    write("one", treebank("dogs dog NOUN _"))
    write("two", "cat\tcats\tN;PL\nmouse\tmice\tN;PL\n")
    assert score("--gold one --gold two --gold-vocab")["gold_pairs"] == 3


def test_the_gold_pairs_that_are_left_out_are_counted_by_reason(score, cli, write):
    tokens = [
        "dogs dog NOUN Typo=Yes",  # The next line brings this pair in.
        "dogs dog NOUN _",
        "dgs dog NOUN Typo=Yes",
        "cats cat NOUN _",
        "mice mouse NOUN _",
        "geese goose NOUN _",
        "isnt be VERB Polarity=Neg",
        "him he PRON _",
        "the the DET _",
        "blurbs _ NOUN _",
    ]
    write("one", treebank(*tokens))
    write("two", "go\twill go\tV;FUT\n")
    write("words", "dog\ndogs\ncat\nmice\n")
    options = "--gold one --gold two --vocab words"
    result = score(options)
    assert result["gold_pairs"] == 1
    assert result["left_out"] == {
        "whose lemma is not in the vocabulary": 2,
        "whose form is not in the vocabulary": 1,
        "marked as a typo": 1,
        "negated": 1,
        "not a noun, verb or adjective": 1,
        "without a lemma": 1,
        "of several words": 1,
    }
    printed = cli(f"morphdsl score r.morph {options}").stdout
    assert "Gold pairs left out: 8\n  2 whose lemma is not in the vocabulary\n" in printed


def test_the_gold_words_can_be_the_vocabulary_of_a_language_without_a_list(cli, write):
    write("r.morph", "language cy\nattract plural: ~ -> ~au\n")
    write("gold", treebank("Llyfrau llyfr NOUN _", "cathod cath NOUN _"))
    result = json.loads(cli("morphdsl score r.morph --gold gold --gold-vocab --json").stdout)
    assert (result["overall"]["precision"], result["overall"]["recall"]) == (1, 0.5)


@pytest.mark.parametrize("options", ["--gold-vocab --vocab words", "--vocab gold"])
def test_a_vocabulary_that_is_at_odds_with_the_gold_options_is_refused(cli, options):
    assert "--gold-vocab" in cli(f"morphdsl score en.morph --gold gold {options}", 2).stderr


@pytest.mark.parametrize(
    ("content", "cause"), [("\n", "is empty"), ("N;PL\tdogs\tdog\n", "in that order")]
)
def test_a_gold_file_is_refused_with_its_cause(cli, write, content, cause):
    write("gold", content)
    assert cause in cli("morphdsl score en.morph --gold gold --gold-vocab", 1).stderr
