"""wordfreq's lists are normalised, and rules are written in real spelling."""

import json
import pickle
import subprocess
import sys
import unicodedata

import pytest
import wordfreq
from wordfreq.preprocess import preprocess_text

from morphdsl import Analysis, MorphError, check_rules, compile_rules, load_word_list, parse_rules
from morphdsl.files.languages import list_spelling
from morphdsl.keys import Keys
from morphdsl.stemming import snowball_stems


def rules_in(language, text):
    return parse_rules(f"language {language}\n{text}\n")


def pairs_of(rules, words=None):
    constraints = compile_rules(rules, words)
    return {frozenset(pair[:2]) for pair in constraints.named(constraints.attract)}


@pytest.mark.parametrize(
    ("language", "entry", "pair"),
    [
        ("el", "~ος -> ~οι", "λόγος λόγοι"),
        ("de", "~ße -> ~ßen", "strasse strassen"),
        ("tr", "~ -> ~’de", "türkiye türkiye'de"),
        ("ro", "~sc -> ~şti", "vorbesc vorbești"),
        ("ar", "~ -> ~ُونَ", "معلم معلمون"),
        ("he", "~ -> ~ִים", "ספר ספרים"),
        ("sr", "~а -> ~ама", "žena ženama"),
        ("sr", "~a -> ~ama", "žena ženama"),
    ],
)
def test_rules_in_real_spelling_match_without_a_warning(language, entry, pair):
    rules, words = rules_in(language, f"attract a: {entry}"), load_word_list(language).words
    assert frozenset(pair.split()) in pairs_of(rules, words)
    assert check_rules(rules, words).diagnostics == []


def test_a_letter_that_a_file_cannot_do_without_is_not_respelled():
    text = "letter E = after {љ: е} else о\nattract a: ~а -> ~ама\nattract b: ~љ -> ~љEм"
    rules, words = rules_in("sr", text), load_word_list("sr").words
    assert frozenset(["žena", "ženama"]) in pairs_of(rules, words)
    [found] = check_rules(rules, words).diagnostics
    assert "cannot hold `~љ`, because it has `~lj`" in found.message


def test_greek_comes_out_in_real_spelling():
    words = load_word_list("el").words
    assert {"της", "κόσμος", "πρωτεΐνη"} <= set(words)
    assert [word for word in words if word.endswith("σ")] == ["σ"]
    assert len(set(words)) == len(words)


def test_a_users_own_words_are_taken_as_they_are():
    words = ["straße", "straßen", "klasse", "klassen", "λόγοσ", "λόγοι"]
    rules = rules_in("de", "attract a: ~ße -> ~ßen\nattract b: ~ος -> ~οι")
    assert pairs_of(rules, words) == {frozenset(["straße", "straßen"])}


def test_tests_in_a_rule_file_keep_their_real_spelling():
    rules = rules_in("sv", "attract a: ~ße -> ~ßer\n  reject klasse klasser")
    assert check_rules(rules, load_word_list("sv").words).count("error") == 0


def test_edited_pickled_and_reduced_rules_are_respelled_too():
    first = Analysis(rules_in("da", "attract a: ~ -> ~r"), load_word_list("da").words)
    edited = pickle.loads(pickle.dumps(rules_in("da", "attract a: ~ße -> ~ßer")))
    revised = first.revised(edited)
    assert [reading.lemma for reading in revised.readings(revised.row_of("klaßer"))] == ["klasse"]
    assert pairs_of(edited.without(["a"])) == set()


@pytest.mark.parametrize(
    ("language", "entry", "reason"),
    [
        ("en", "~ -> non-~", "cannot hold `non-~`, because it splits words at hyphens"),
        (
            "en",
            "~\n  | negated | P~qq |",
            "cannot hold `non-~qq`, because it splits words at hyphens",
        ),
        ("da", "~s -> ~s'", "drops an apostrophe"),
        ("da", "a~ -> l'a~", "splits off one or two letters"),
        ("da", "~ß -> ~ss", "spells both `~ss`"),
        ("fa", "~ -> ~ِ", "spells both `~`"),
        ("ko", "~ -> ~들에게서", "splits most endings"),
    ],
)
def test_a_form_that_the_list_cannot_hold_is_named(cli, write, language, entry, reason):
    write("r.morph", f"language {language}\npart P = non-\n allow unused\nattract a: {entry}\n")
    checked = cli("morphdsl check r.morph").output
    assert reason in checked and "check its spelling" not in checked
    assert reason in cli("morphdsl compile r.morph", 1).stderr


@pytest.mark.parametrize(("entry", "words"), [("~ -> ~ßqq", None), ("~ -> non-~", ["stop"])])
def test_the_list_is_not_blamed_for_other_misses(entry, words):
    rules = rules_in("da", f"attract a: {entry}")
    [found] = check_rules(rules, words or load_word_list("da").words).diagnostics
    assert "check its spelling" in json.dumps(found.as_json())


@pytest.mark.parametrize("words", ["non-stop", "stop non-stop"])
def test_explain_says_that_the_list_cannot_hold_a_word(cli, write, words):
    write("r.morph", "language da\nattract a: ~ -> non-~\n")
    assert "splits words at hyphens" in cli(f"morphdsl explain r.morph {words}").stdout


@pytest.mark.parametrize("language", sorted({*wordfreq.available_languages(), "sr"}))
def test_our_table_of_letters_is_what_wordfreq_does(language):
    alike = dict(list_spelling(language).alike)
    assert wordfreq.lossy_tokenize("it’s", "en") == ["it" + alike.pop("’") + "s"]
    for letter, listed in alike.items():
        assert preprocess_text(letter, language) == listed, unicodedata.name(letter)
    for letter in "şșţț":
        assert preprocess_text(letter, language) == alike.get(letter, letter)
    has_no_points = preprocess_text("\u064e", language) == ""
    assert has_no_points == ("" in alike.values())


@pytest.mark.parametrize("language", [*wordfreq.available_languages(), "sr"])
def test_we_normalise_words_as_wordfreq_does(language):
    words = "Straße E\u0301té ΟΔΟΣ IŞIK İŞ ﬁn x² Ａ Șţ Љубав كِتَـاب סֵפֶר".split()
    if language in ("ar", "fa", "ur", "he"):  # Each list has the marks of its own script removed.
        words.pop(-2 if language == "he" else -1)
    as_listed = list_spelling(language).as_listed
    assert [as_listed(word) for word in words] == [
        preprocess_text(word, language) for word in words
    ]


@pytest.mark.parametrize(
    "word",
    "non-stop,a‐b,ice cream,dogs','tis,l'arc,qu'un,d’heure,it's,jusqu'à,می\u200cشود".split(","),
)
def test_our_limits_are_those_of_wordfreqs_tokeniser(word):
    is_kept = wordfreq.lossy_tokenize(word.replace("’", "'"), "fr") == [word]
    assert (list_spelling("fr").cannot_hold(word) is None) == is_kept


@pytest.mark.parametrize(
    ("language", "word"),
    [("hr", "žena"), ("sr", "žena"), ("bs", "žena"), ("no", "ikke"), ("tl", "hindi")],
)
def test_a_language_finds_its_list_under_another_code(language, word):
    assert word in load_word_list(language).words
    assert Keys([word]).zipf(language)[0] > 5
    assert Keys([word]).common_zipf(language, 1000)[0] > 5


def test_cyrillic_serbian_has_frequencies():
    latin, cyrillic = Keys(["žena", "жена"]).zipf("sr")
    assert latin == cyrillic > 5


@pytest.mark.parametrize("language", ["hr", "sr", "bs", "sh", "no", "nb"])
def test_a_language_finds_its_stemmer_under_another_code(language):
    words = ["bilen", "bilene"] if language in ("no", "nb") else ["gradovi", "gradovima"]
    one, other = snowball_stems(words, language)
    assert one == other


@pytest.mark.parametrize("language", ["cy", "nn", "af", "gsw", "be", "ceb"])
def test_no_language_gets_a_neighbours_list(language):
    with pytest.raises(MorphError, match="--vocab"):
        load_word_list(language)


def test_checking_on_the_default_list_does_not_import_wordfreq(write):
    write("r.morph", "language el\nattract a: ~ος -> ~οι\nattract b: ~ß -> μη-~\n")
    program = (
        "import sys, morphdsl as m; "
        "m.check_rules(m.load_rules('r.morph'), m.load_word_list('el').words); "
        "assert not {'wordfreq', 'langcodes'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
