import json

import pytest

from morphdsl import Analysis, Scorer, parse_rules, read_gold, score_rules
from morphdsl.files.gold import Inflection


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


def gold_of(text):
    """Commas part the paradigms, and each starts with its lemma."""
    paradigms = [paradigm.split() for paradigm in text.split(",")]
    return [Inflection(form, forms[0], "N") for forms in paradigms for form in forms]


CAUSES = """language en
paradigm noun: ~ -> ~s
    if stem longer than 2
    except cats
paradigm verb: ~x -> ~ed, ~ing
never dog dogs
repel odd: hen -> hens
repel close: ~ouse -> ~ice
    if stem longer than 5
"""


def test_each_missing_pair_has_its_cause(cli, write):
    gold = "cow cows, ox oxs, cat cats, dog dogs, hen hens, mouse mice, bored boring, pig pigs"
    write("gold", "".join(f"{e.lemma}\t{e.form}\tN;PL\n" for e in gold_of(gold)))
    write("words", "\n".join(gold.replace(",", "").replace("pig ", "Pig ").split()))
    write("r.morph", CAUSES)
    line = "morphdsl score r.morph --gold gold --vocab words"
    result = json.loads(cli(f"{line} --json").stdout)
    why = result["why_missing"]
    assert {(s["cause"], s["rule"], s["line"], *s["examples"][0]) for s in why["stopped"]} == {
        ("condition", "noun", 3, "ox", "oxs"),
        ("exception", "noun", 4, "cat", "cats"),
        ("missing head", "verb", 5, "bored", "boring"),
        ("never", "noun", 6, "dog", "dogs"),
        ("repel", "noun", 7, "hen", "hens"),
    }
    assert [change["change"] for change in why["no_rule"]] == ["~ouse -> ~ice"]
    assert why["other_case"] == [["pig", "pigs"]]
    assert list(why["counts"].values()) == [1] * 7
    assert sum(change["count"] for change in result["missing"]) == 7
    printed = cli(line).stdout
    assert "Gold pairs missing: 7\n  1 with no rule\n" in printed
    assert "line 4: except cats" in printed


def test_a_pair_that_is_missing_in_two_case_shapes_counts_once():
    rules = parse_rules("language en\nattract a: ~ -> ~s\nexcept cats")
    result = score_rules(rules, gold_of("cat cats"), ["cat", "cats", "Cat", "Cats"])
    assert result.why_missing.counts == {"exception": 1}


def test_what_a_rule_alone_adds_is_what_goes_without_it():
    rules = parse_rules("language en\nattract a: ~ -> ~s, ~es\nparadigm b: ~ -> ~s, ~ed")
    gold = gold_of("walk walks walked, fox foxes, new, news, on, ones, se, seed, go went")
    result = score_rules(rules, gold)
    assert [(rule.alone.right, rule.alone.wrong) for rule in result.rules] == [(1, 1), (2, 1)]
    for rule in result.rules:
        rest = score_rules(rules.without([rule.name]), gold).overall
        assert result.overall.recall - rest.recall == pytest.approx(rule.alone.recall)
        assert result.overall.pairs - rest.pairs == rule.alone.right + rule.alone.wrong


def test_a_rule_that_extends_others_is_credited_only_with_its_new_pairs():
    text = "language en\nparadigm a: ~ -> ~s\nparadigm b: ~ -> x~\nextends a\n"
    rules = parse_rules(text + "paradigm c: ~ -> y~\nextends a")
    result = score_rules(rules, gold_of("cat cats xcat ycat ycats"))
    found = [(rule.pairs, rule.alone.right, rule.alone.recall) for rule in result.rules]
    assert found == [(2, 2, 0.25), (2, 2, 0.25), (6, 6, 0.5)]


@pytest.mark.parametrize(
    ("language", "gold", "recall", "missing"),
    [
        ("en", "aardvark aardvarks, dog dogs, man men", 0.5, [("man", "men")]),
        ("de", "Straße Straßen", 0, [("straße", "straßen")]),
        ("el", "χρόνο χρόνος", 0, [("χρόνο", "χρόνος")]),
        ("en", "aardvark aardvarks", None, []),
    ],
)
def test_common_words_are_wordfreqs_in_real_spelling(language, gold, recall, missing):
    result = score_rules(parse_rules(f"language {language}\nattract a: ~ -> ~s"), gold_of(gold))
    assert (result.overall.common_recall, result.common.examples) == (recall, missing)


def test_without_frequencies_score_says_so(cli, write):
    write("r.morph", "language cy\nattract plural: ~ -> ~au\n")
    write("gold", "llyfr\tllyfrau\tN;PL\n")
    line = "morphdsl score r.morph --gold gold --gold-vocab"
    assert "wordfreq has no frequencies for `cy`" in cli(line).stdout
    assert json.loads(cli(f"{line} --json").stdout)["common"] is None


def test_a_scorer_indexes_the_gold_again_only_for_a_new_spelling():
    scorer = Scorer(gold_of("café cafes, cat cats"))
    text = "language en\nattract a: ~ -> ~s\n"
    first = Analysis(parse_rules(text), ["café", "cafes", "cat", "cats"])
    assert scorer.accuracy(first) == scorer.score(first, causes=False).overall
    assert scorer.index_for(first) is scorer.index_for(first.revised(parse_rules(text)))
    alike = first.revised(parse_rules(text + "alike {é: e}"))
    assert (scorer.accuracy(first).recall, scorer.accuracy(alike).recall) == (0.5, 1)
