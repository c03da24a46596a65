import gzip
from pathlib import Path

import pytest
import wordfreq

from morphdsl import MorphError, load_word_list, read_gold
from morphdsl.files import check_output, replacing
from morphdsl.files.lists import read_lexicon, read_pairs, read_words


@pytest.mark.parametrize(
    "content",
    [
        "walk\nhäus\n",
        "\ufeffwalk\r\n\r\nhäus",
        "walk\rhäus\r",
        " walk \n\thäus\t\n",
        '"walk"\n"häus"\n',
        "walk,\nhäus,\n,\n",
        "2 3\nwalk 0.1 0.2 0.3\nhäus 1 2 3\n",
        gzip.compress("walk\nhäus\n".encode(), mtime=0),
    ],
)
def test_word_lists(write, content):
    listed = read_words(write("words", content))
    assert (listed.words, listed.counts) == (["walk", "häus"], None)


@pytest.mark.parametrize(
    "content",
    ["walk 1200\nrun 3\n", "word;count\nwalk;1.200\nrun;3\n", 'word,n\n"walk","1,200"\nrun,3\n'],
)
def test_counts(write, content):
    listed = read_words(write("words", content))
    assert (listed.words, listed.counts) == (["walk", "run"], [1200, 3])


def test_words_that_look_like_syntax_stay_words(write):
    words = ['"', "#", "nan", "null", ",", "a\u00a0b", "a\u2028b", "a\x85b", "x", "y"]
    assert read_words(write("words", "\n".join(words))).words == words


@pytest.mark.parametrize(
    "content",
    [
        "a b\nc d\n",
        "a\tb\trule\r\nc\td\trule\r\n",
        "a  b \rc\td\r",
        "My pairs\n\nWord 1;Word 2\na;b\n;\nc;d\n",
        '\ufeff"a","b"\n"c", "d"\n',
    ],
)
def test_pair_lists(write, content):
    assert read_pairs(write("pairs", content)) == [("a", "b"), ("c", "d")]


def test_a_lexicon_is_not_mistaken_for_pairs(write):
    path = write("lexicon", "a b\nc d e f\n")
    with pytest.raises(MorphError, match=r"line 2 .* --lexicon"):
        read_pairs(path)
    assert read_lexicon(path) == [("a", "b"), ("c", "d"), ("c", "e"), ("c", "f")]


@pytest.mark.parametrize("language", ["sv", "tr"])
def test_the_default_vocabulary_is_wordfreqs_best_list(language):
    assert load_word_list(language).words == list(wordfreq.iter_wordlist(language))


def test_wordfreq_is_not_asked_for_a_language_that_it_lacks():
    with pytest.raises(MorphError, match="--vocab"):
        load_word_list("kk")


def test_gold_files_keep_inflecting_words_that_are_not_negated(write):
    rows = [
        "1-2 x _ _ _ _",
        "1 Walks walk VERB _ _",
        "2 the the DET _ _",
        "3 no be VERB _ Polarity=Neg",
    ]
    conllu = "# text\n" + "".join("\t".join([*row.split(), *"____"]) + "\n" for row in rows)
    unimorph = "walk\tWalks\tV;PRS\nbe\tno\tV;NEG\nbe\twill be\tV;FUT\n"
    for content in (conllu, unimorph):
        assert [(e.form, e.lemma) for e in read_gold(write("gold", content))] == [("Walks", "walk")]
    with pytest.raises(MorphError, match="neither CoNLL-U"):
        read_gold(write("gold", "a b\n"))


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(write, failure):
    path = write("out.txt", "earlier")
    with pytest.raises((KeyboardInterrupt, MorphError)), replacing(path) as stream:
        stream.write(b"half")
        raise failure
    assert [(p.name, p.read_text()) for p in Path().iterdir()] == [("out.txt", "earlier")]


def test_a_link_to_an_input_counts_as_that_input(write):
    source = write("in.vec", "")
    Path("link.vec").symlink_to(source)
    with pytest.raises(MorphError, match="is also an input"):
        check_output(Path("link.vec"), None, [source])


def test_words_without_counts_are_not_headings_and_repeats_count_once(write):
    listed = read_words(write("words", "a\nb\nc 12\nd 3\ne 4\nc 1\n"))
    assert (listed.words, listed.counts) == (list("abcde"), None)
