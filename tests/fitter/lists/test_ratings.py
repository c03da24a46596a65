import numpy as np
import pytest

from fitter.evaluation.ratings import load_ratings
from morphdsl import MorphError

RATED = [("warm", "hot", 9), ("old", "new", 2.5), ("cat", "dog", 6)]


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("", "{n}\t{a}\t{b}\t{score}"),
        ("", "{a}\t{b}\t{n}\t{score}"),
        ("", "{score} {a} {b}"),
        ("", "{a} {b} {score} 0.{n}"),
        ("", "{a}\t{b}\tV\t{score}\tSYNONYMS"),
        ("", "pair{n},{a},{b},{score}"),
        ("", "{a},{b},{low},{high},{score}"),
        ("", "{a}\tn\t{b}\tn\t{score}"),
        ("a,b,value,value", "{a},{b},{score},0.{n}"),
        ("My ratings", "{a}\t{b}\t{score}"),
        (",0,1,2", "{n},{a},{b},{score}"),
        ("Nr;Wort A;Wort B;Urteil", "{n};{a};{b};{score}"),
        ("sd,score,word2,word1", "0.5,{score},{b},{a}"),
        ('"word1" "word2" "sim"', '"{n}" "{a}" "{b}" {score}'),
        ("Word 1,Word 2,Human (mean),1,2", "{a},{b},{score},1,{high}"),
        ("word1,word2,1,2,3", "{a},{b},{low},,{high}"),
        ("ID,Word 1,Word 2,PoS,Annotator 1,Annotator 2", "{n},{a},{b},nouns,{low},{high}"),
        ("word1,word2,score1,score2", "{a},{b},{low},{high}"),
        ("word1,word2,freq1,freq2,judgement", "{a},{b},{high},{low},{score}"),
        ("word1\tword2\tconc(w1)\tSimLex999\tSD(SimLex)", "{a}\t{b}\t{high}\t{score}\t{low}"),
    ],
)
def test_the_words_and_the_score_are_found(write, heading, row):
    lines = [heading]
    for n, (a, b, score) in enumerate(RATED, 1):
        lines.append(row.format(n=n, a=a, b=b, score=score, low=score - 1, high=score + 1))
    assert load_ratings(write("r", "\n".join(lines))).pairs == RATED


@pytest.mark.parametrize("size", [3, 400])
def test_the_layout_of_scws(write, size):
    random, lines, expected = np.random.default_rng(0), [], []
    for n in range(1, size + 1):
        raters = random.integers(11, size=10)
        contexts = [f'" he said , <b> a{n} </b> ; then', f'in 1990 , <b> b{n} </b> : no "']
        cells = [n, f"a{n}x", "nv"[n % 2], f"b{n}x", "n", *contexts, raters.mean(), *raters]
        lines.append("\t".join(map(str, cells)))
        expected.append((f"a{n}x", f"b{n}x", raters.mean()))
    assert load_ratings(write("r", "\n".join(lines))).pairs == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,\nc,d,1\ne,f,2\n", "line 1 has no score"),
        ("a\tb\t2\t0.1\nc\td\t\t0.2\ne\tf\t1\t0.1\n", "line 2 has no score"),
        ("word1,word2,score\na,b,7,5\n", "line 2 has a cell too many"),
        ("a b 1\nice cream sorbet 7\nc d 2\n", "line 2 has `sorbet` as its score"),
        (
            "a b 9 8 7\nc d 1 3 2\ne f 4 6 7\n",
            "column 3, or be the mean of columns 3 to 5.*--columns",
        ),
        ("word1,word2,similarity,relatedness\na,b,1,9\n", r"or in column 4 \(relatedness\)"),
        ("a\tx\tb\t1\nc\td\t2\ne\tf\t3\n", "line 1 has `b` as its score"),
        ("word2,pos,score\nhot,adj,1\n", "names only one of word1 and word2"),
        ("word1,word2,score\n", "holds no ratings"),
        ("", "holds no ratings"),
    ],
)
def test_faulty_ratings(write, text, cause):
    with pytest.raises(MorphError, match=cause):
        load_ratings(write("r", text))


def test_scores_in_rising_order_are_not_ids(write):
    path = write("r", "a b 1 0.5\nc d 4 0.2\ne f 9 0.3\n")
    assert [score for _, _, score in load_ratings(path).pairs] == [1, 4, 9]


def test_columns_choose_between_readings(write):
    path = write("r", "word1,word2,similarity,relatedness\na,b,1,9\n")
    assert load_ratings(path, ["1", "2", "Relatedness"]).pairs == [("a", "b", 9)]
    assert load_ratings(path, ["2", "1", "3", "4"]).pairs == [("b", "a", 5)]
    with pytest.raises(MorphError, match="has no column `5`"):
        load_ratings(path, ["1", "2", "5"])
