import pickle
import subprocess
import sys
from unicodedata import normalize

import pytest

from morphdsl.keys import Keys


@pytest.mark.parametrize(
    ("keys", "typed", "found"),
    [
        ("ışık", "IŞIK", "ışık"),
        ("ışık", "Işık", "ışık"),
        ("iyi", "İyi", "iyi"),
        ("İyi", "iyi", "İyi"),
        ("İyi".lower(), "İyi", "İyi".lower()),
        ("Straße", "STRASSE", "Straße"),
        ("οδός", "ΟΔΌΣ", "οδός"),
        ("Haus haus", "haus", "haus"),
        ("Haus haus", "HAUS", "Haus"),
        ("Été été", normalize("NFD", "été"), "été"),
        ("ilik", "ılık", None),
        ("Masse", "Maße", None),
    ],
)
def test_a_typed_word_finds_its_key(keys, typed, found):
    keys = Keys(keys.split())
    assert [keys[row] for row in keys.find([typed]).values()] == ([found] if found else [])


def test_a_text_that_says_nothing_of_case_finds_the_earliest_key():
    assert Keys(["Haus", "haus"]).find(["haus"], exact_first=False) == {"haus": 0}


def test_pickled_keys_are_found_in_another_process():
    keys = Keys(["Haus"])
    keys.find(["haus"])
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).find(['haus']))"
    printed = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(keys))
    assert printed.strip() == b"{'haus': 0}"


def test_a_tagged_key_is_found_by_its_word_or_whole():
    keys = Keys(["\n", "walk_NOUN", "walk_VERB"], "{word}_{tag}")
    assert keys.find(["Walk", "walk_VERB", ""]) == {"Walk": 1, "walk_VERB": 2}
    assert (keys.exact_row("walk"), keys.exact_row("walk_VERB")) == (None, 2)
    assert Keys(["en_été"], "en_{word}").exact_row(normalize("NFD", "été")) == 0


@pytest.mark.parametrize(
    ("language", "plain", "written"),
    [("tr", "iyi", "İyi"), ("fr", "été", normalize("NFD", "été")), ("he", "שלום", "שָׁלוֹם")],
)
def test_frequencies_are_found_as_wordfreq_spells_words(language, plain, written):
    zipf = Keys([plain, written, "a\nb"]).zipf(language)
    assert zipf[0] == zipf[1] > 4
    assert zipf[2] == 0
