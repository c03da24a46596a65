"""Each kind of layout that the table reader has to settle."""

import gzip
import logging

import pytest

from morphdsl import MorphError, read_gold
from morphdsl.files.lists import read_counts, read_lexicon, read_pairs, read_words

PAIRS = [("walk", "walks"), ("cat", "cats")]


@pytest.mark.parametrize(
    "content",
    [
        "id\tword\tcount\n7\twalk\t1200\n3\trun\t3\n",
        ",word,count\n0,walk,1200\n1,run,3\n",
        ",0\nwalk,1200\nrun,3\n",
        '"word" "n"\n"1" "walk" 1200\n"2" "run" 3\n',
        "count,word\n1200,walk\n3,run\n",
        "rank,lemma,word,docs,freq\n1,go,walk,5,1200\n2,go,run,9,3\n",
        "Wort;Anzahl\nwalk;1.200\nrun;3\n",
        "1 walk 1200\n2 run 3\n",
        "walk\t1200\t1\nrun\t3\t2\n",
        "walk\tVERB\t1200\nrun\tVERB\t3\n",
        "walk 1,200\nrun 3\n",
        "walk 1,200.0\nrun 3.0\n",
        "walk 1.200,0\nrun 3,0\n",
        "walk\t1\u202f200\nrun\t3\n",
        "walk: 1200\nrun: 3\n",
        "walk:1200\nrun:3\n",
        "walk 1.2e3\nrun 3\nwalk 7\n",
        "sep=;\nwalk;1200\nrun;3\n",
    ],
)
def test_counts(write, content):
    assert read_counts(write("counts", content)) == {"walk": 1200, "run": 3}


def test_the_last_line_can_settle_the_number_format(write):
    lines = [f"w{number}x 1.250" for number in range(1000)]
    assert read_counts(write("counts", "\n".join(lines)))["w0x"] == 1250
    assert read_counts(write("counts", "\n".join([*lines, "z 0.5"])))["w0x"] == 1.25


def test_a_sorted_list_may_start_with_numbers(write):
    lines = [f"  7 {number}" for number in range(1000)] + [f"  5 w{n}x" for n in range(100)]
    counts = read_counts(write("counts", "\n".join(lines)))
    assert (counts["999"], counts["w0x"]) == (7, 5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("walk 1.5\nrun 2,5\n", r"line 2 writes its count \(2,5\) in another number format"),
        ("walk 5\nroute 66 500\nrun 3\n", "line 2 is not a word and its count"),
        ("walk\tabout 12\nrun\t3\ncat\t2\n", "line 1 is not a word and its count"),
        ("walk,\nrun,3\ncat,2\n", "line 1 is not a word and its count"),
        ("walk\nrun\n", "line 1 is not a word and its count"),
        ("1 walk\n2 run\n3 cat\n", "line 1 is not a word and its count"),
        ("walk 9 7\nrun 3 2\n", "two ways: the counts may be in column 2, or in column 3"),
        ("walk,9\nrun,3\nTotal,12\n", "its last line is the total"),
        ("", "holds no counts"),
    ],
)
def test_faulty_counts(write, content, cause):
    with pytest.raises(MorphError, match=cause):
        read_counts(write("counts", content))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("word\nwords\n", ["word", "words"]),
        ("ice cream\nroute 66\ncat\n", ["ice", "route", "cat"]),
        ("1990\nand/or\na\nb\nc\n", ["1990", "and/or", "a", "b", "c"]),
        ("word,pos\nwalk,V\nice cream,N\n", ["walk", "ice cream"]),
        ('"","x"\n"1","walk"\n"2","cat"\n', ["walk", "cat"]),
        ('walk,5\n",",4\n"""",3\n,2\n', ["walk", ",", '"']),
        ('walk\t5\n"\t4\n#\t3\n"a\t2\n', ["walk", '"', "#", '"a']),
        ("3\n\tA licence\nwalk/SD\tpo:verb\nkm\\/h/X\ncat\n", ["walk", "km/h", "cat"]),
        ("3 2\n# 0.1 0.2\nroute 66 0.1 0.2\n, 1e-05 -2\n", ["#", "route 66", ","]),
        ("\t0\t1\nwalk\t0.1\t0.2\nice cream\t0.3\t0.4\n", ["walk", "ice cream"]),
        (b"2 2\nwalk 0.1 0.2\ncaf\xc3 0.3 0.4\n", ["walk", "caf\udcc3"]),
        ("walk\nhäus\n".encode("utf-16"), ["walk", "häus"]),
        (gzip.compress("\ufeffwalk\r\nhäus".encode("utf-16-be"), mtime=0), ["walk", "häus"]),
    ],
)
def test_words(write, content, words):
    assert read_words(write("words", content)).words == words


@pytest.mark.parametrize("read", [read_words, read_counts, read_pairs, read_lexicon, read_gold])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("walk 1\ncaffè 2\n".encode("cp1252"), "line 2 is not UTF-8 text;"),
        ("walk 1\n".encode("utf-16-le"), "line 1 is not UTF-8 text, as it holds a zero byte"),
        ("walk 1\n".encode("utf-16")[:-1], "starts as UTF-16 text, but is cut short"),
    ],
)
def test_other_encodings_are_refused(write, read, content, cause):
    with pytest.raises(MorphError, match=cause):
        read(write("list", content))


def test_a_saved_table_holds_exact_keys(write):
    path = write("saved/attract.tsv", b"1\tcaf\xc3\trule\n2\ta\xc2\xa0\trule\n")
    with pytest.raises(MorphError, match="line 1 is not UTF-8"):
        read_pairs(path)
    write("saved/resolved.morph", "language en")
    assert read_pairs(path) == [("1", "caf\udcc3"), ("2", "a\u00a0")]


@pytest.mark.parametrize(
    "content",
    [
        "17\twalk\twalks\n4\tcat\tcats\n",
        "q1,walk,walks\nq2,cat,cats\n",
        ",0,1\n0,walk,walks\n1,cat,cats\n",
        "\tleft\tright\n0\twalk\twalks\n1\tcat\tcats\n",
        "note,word2,word1\nverb,walks,walk\n,cats,cat\n",
        "lemma,form\nwalk,walks\ncat,cats\n",
        "walk,walks,syn; checked\ncat,cats,syn; to do\n",
        'walk,walks,"two\nlines"\ncat,cats,one\n',
        "walk walks 0,5\ncat cats 1,0\n",
        "walk\twalks\ncat\t\tcats\n",
        "walk\twalks\t\t\ncat\tcats\t\t\n",
        "walk\tV\twalks\tV\ncat\tN\tcats\tN\n",
        "walk\u00a0,\u00a0walks\ncat,cats\n",
    ],
)
def test_pairs(write, content):
    assert read_pairs(write("pairs", content)) == PAIRS


@pytest.mark.parametrize(
    "pairs",
    [[("left", "right"), ("word", "count")], [("en:a", "en:b")], [("1", "one"), ("2", "two")]],
)
def test_pairs_that_look_like_layout_stay_pairs(write, pairs):
    assert read_pairs(write("pairs", "\n".join(map(" ".join, pairs)))) == pairs


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("walk\twalks\tverb\ndog\t\tdo\n", "line 2 has one word"),
        ("a\tb\nice cream\tsorbet\nhot dog\n", "line 3 has one word"),
        ("walk,walks,walked\ncat,cats,\n", "line 1 has more than two words.*--lexicon"),
        ("walk walks\ncat\u00a0cats\n", "line 2 has no-break spaces"),
        ('a,b,"note\nc,d,note\n', "line 1 opens a quotation mark"),
        ("N,walk,walks\nV,cat,cats\n", "in columns 1 and 2, or in columns 2 and 3"),
    ],
)
def test_faulty_pairs(write, content, cause):
    with pytest.raises(MorphError, match=cause):
        read_pairs(write("pairs", content))


@pytest.mark.parametrize(
    "content",
    [
        "walk: walks walked\ncat: cats\n",
        "walk\twalks, walked\ncat\tcats\n",
        "walk,walks,,walked\ncat,cats,,\n",
        'word,synonyms\nwalk,"walks,walked"\ncat,cats\n',
        ",0,1,2\n0,walk,walks,walked\n1,cat,cats,\n",
        "walk walks walked\ndog\ncat cats\n",
    ],
)
def test_lexicons(write, content):
    assert read_lexicon(write("lexicon", content)) == [PAIRS[0], ("walk", "walked"), PAIRS[1]]


def test_a_number_among_neighbours_does_not_make_a_heading(write):
    lines = ["a,b,c,d", "e,f", "g,h,i,10", "j,k", "l,m,n"]
    assert read_lexicon(write("lexicon", "\n".join(lines)))[0] == ("a", "b")


def test_a_library_call_logs_what_it_read(write, caplog):
    caplog.set_level(logging.INFO, "morphdsl")
    read_pairs(write("pairs", ",word1,word2\n0,walk,walks\n"))
    assert caplog.messages == [
        "pairs: read 1 pair from columns 2 and 3, separated by commas, below the heading on line 1"
    ]
