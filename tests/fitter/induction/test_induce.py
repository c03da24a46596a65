import json
import re
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import fitter
from fitter.cli.inducing import induce as induce_command
from fitter.induction.affixes import cut_words
from fitter.induction.induce import induce
from morphdsl import MorphError, check_rules, compile_rules, load_word_list, parse_rules
from morphdsl.cli.console import Commands
from morphdsl.matching.vocabulary import Vocabulary

NOUN, VERB = ["", "im", "ot"], ["ak", "esh", "ul", "yn"]


def invented(key=lambda word, kind: word):
    """A language with nouns, verbs, the prefix zu-, and an ending -x that changes the meaning."""
    random = np.random.default_rng(0)
    stems = ["".join(letters) for letters in product("bdgkl", "aeiou", "mnprs", "aeo", "bdfgv")]
    words, rows = [], []
    for number, stem in enumerate(random.permutation(stems)[:200]):
        meaning, kind = random.normal(size=60), "NV"[number % 2]
        forms = [stem + ending for ending in (NOUN, VERB)[number % 2]]
        forms += [f"zu{stem}"] * (number % 4 == 0)
        words += [key(word, kind) for word in [*forms, f"{stem}x"]]
        rows += [meaning + 0.6 * random.normal(size=60) for _ in forms]
        rows.append(random.normal(size=60))
    return fitter.Vectors.from_arrays(words, np.array(rows) + 3)  # far from the origin


def endings_of(draft):
    return sorted(paradigm.endings for paradigm in draft.paradigms)


def findings(draft, keys, key_pattern=None):
    return check_rules(parse_rules(draft.text), keys, key_pattern=key_pattern).diagnostics


def run(*arguments):
    return CliRunner().invoke(Commands(commands=[induce_command]), ["induce", *map(str, arguments)])


def test_finds_the_paradigms_of_a_language_that_wordfreq_lacks():
    vectors = invented()
    draft = induce(vectors, "qaa")
    assert endings_of(draft) == [NOUN, VERB]
    assert sorted(paradigm.pairs for paradigm in draft.paradigms) == [300, 600]
    assert [(found.prefix, found.pairs) for found in draft.prefixes] == [("zu", 50)]
    assert findings(draft, vectors.words) == findings(draft, None) == []


def test_prefixes_repel_only_once_uncommented():
    vectors = invented()
    text = induce(vectors, "qaa").text
    assert not len(compile_rules(parse_rules(text), vectors.words).repel)
    edited = parse_rules(re.sub("(?m)^# repel", "repel", text))
    assert len(compile_rules(edited, vectors.words).repel) == 50 * len(NOUN)


def test_cased_keys_are_drafted_in_lower_case():
    vectors = invented(lambda word, kind: word.title() if kind == "N" else word)
    draft = induce(vectors, "qaa")
    assert endings_of(draft) == [NOUN, VERB]
    assert findings(draft, vectors.words) == []


def test_tagged_keys_need_their_pattern_and_say_so():
    vectors = invented(lambda word, kind: f"{word}_{kind}")
    with pytest.raises(MorphError, match=r"--key-pattern '\{word\}_\{tag\}'"):
        induce(vectors, "qaa")
    draft = induce(vectors, "qaa", key_pattern="{word}_{tag}")
    assert endings_of(draft) == [NOUN, VERB]
    assert findings(draft, vectors.words, "{word}_{tag}") == []


def test_rules_for_words_that_wordfreq_lacks_are_kept_and_allowed():
    draft = induce(invented(), "el")
    assert endings_of(draft) == [NOUN, VERB]
    assert "foreign-letter" in draft.paradigms[0].allowed
    assert findings(draft, load_word_list("el").words) == []


@pytest.mark.parametrize("scale", [1, 0])
def test_meaningless_vectors_support_nothing(scale):
    words = invented().words
    matrix = scale * np.random.default_rng(0).normal(size=(len(words), 60))
    with pytest.raises(MorphError, match="nothing to draft"):
        induce(fitter.Vectors.from_arrays(words, matrix), "qaa")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_drafts_of_the_samples_pass_a_strict_check(language):
    vectors = fitter.load_vectors(fitter.sample_path(language))
    draft = induce(vectors, language)
    assert findings(draft, vectors.words) == findings(draft, load_word_list(language).words) == []
    wanted = {"en": {"ed", "ing"}, "ru": {"ая", "ую"}}[language]
    assert any(wanted <= set(endings) for endings in endings_of(draft))
    assert draft.text == induce(vectors, language).text


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sets(st.text("ab", min_size=1, max_size=5), min_size=1), st.booleans())
def test_cuts_find_every_pair_of_words_with_a_common_stem(words, at_end):
    keys = sorted(words)
    vocabulary = Vocabulary(keys)
    cuts = cut_words(vocabulary, vocabulary.rows, 1, at_end)
    joined = (lambda stem, affix: stem + affix) if at_end else (lambda stem, affix: affix + stem)
    stems = {word[:n] if at_end else word[-n:] for word in keys for n in range(1, 6)}
    shared = cuts.shared_stems()
    for (first, a), (second, b) in product(enumerate(cuts.affixes[:6]), repeat=2):
        wanted = {(joined(stem, a), joined(stem, b)) for stem in stems}
        wanted = {frozenset(pair) for pair in wanted if set(pair) <= words}
        _, pairs = cuts.pairs(first, second)
        found = {frozenset((keys[x], keys[y])) for x, y in np.c_[pairs.left, pairs.right]}
        assert first == second or (found == wanted and shared[first, second] == len(pairs))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sets(st.text("abß'-ΣİЖ\u0301𐌰1", max_size=3), min_size=2, max_size=5),
    st.sets(st.text("abcé", min_size=1, max_size=5) | st.just("given"), min_size=8, max_size=30),
)
def test_any_spelling_gives_a_sound_draft_or_a_message(endings, stems):
    meanings = np.random.default_rng(0).normal(size=(len(stems), 30))
    space = {s + e: row for s, row in zip(sorted(stems), meanings, strict=True) for e in endings}
    vectors = fitter.Vectors.from_arrays(sorted(space), [space[key] for key in sorted(space)])
    try:
        draft = induce(vectors, "qaa")
    except MorphError as error:
        assert "nothing to draft" in str(error)
    else:
        assert findings(draft, vectors.words) == findings(draft, None) == []


def test_the_command_writes_a_draft_and_never_overwrites_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fitter.save_vectors(invented(), "space.vec")
    result = run("space.vec", "--language", "QAA")
    assert "Wrote 2 paradigms to qaa.draft.morph" in result.stdout and "zu-" in result.stdout
    (tmp_path / "qaa.draft.morph").write_text("edited")
    assert "--force" in run("space.vec", "--language", "qaa").stderr
    assert (tmp_path / "qaa.draft.morph").read_text() == "edited"
    report = json.loads(run("space.vec", "--language", "qaa", "--force", "--json").stdout)
    assert sorted(paradigm["endings"] for paradigm in report["paradigms"]) == [NOUN, VERB]


def test_a_bad_language_is_refused_before_reading():
    result = run("missing.vec", "--language", "Swedish")
    assert result.exit_code == 1 and "ISO 639" in result.stderr


def test_a_swap_is_tried_again_for_the_stems_without_its_theme(reference_space):
    draft = induce(fitter.load_vectors(reference_space("ru.bin")), "ru")
    assert ["ие", "ием", "ии", "ий", "ию", "ия"] in endings_of(draft)
