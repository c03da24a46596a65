import gzip
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitter import Vectors, load_vectors, save_vectors
from morphdsl import MorphError

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def shown(words):
    return [word.encode(errors="surrogateescape").decode(errors="replace") for word in words]


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "words" in case])
def test_files_that_read(name):
    vectors = load_vectors(CASES / name)
    assert shown(vectors.words) == EXPECTED[name]["words"]
    assert vectors.matrix.tobytes() == np.array(EXPECTED[name]["rows"], np.float32).tobytes()


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "error" in case])
def test_files_that_are_refused(name):
    with pytest.raises(MorphError) as error:
        load_vectors(CASES / name)
    assert all(part in str(error.value) for part in [name, *EXPECTED[name]["mentions"]])


@pytest.mark.parametrize(
    ("name", "format"), [("subword_model.bin", "auto"), ("saved_object.bin", "gensim")]
)
def test_the_models_of_other_libraries(name, format):
    if format == "gensim":
        pytest.importorskip("gensim")
    vectors, expected = load_vectors(CASES / name, format=format), EXPECTED[name]["if_supported"]
    assert vectors.words == expected["words"]
    np.testing.assert_allclose(vectors.matrix, expected["rows"], atol=1e-6)


def test_oddities_are_reported():
    assert "2 duplicate keys" in load_vectors(CASES / "duplicates.vec").notes[0]
    assert "says 5 rows, but 6" in load_vectors(CASES / "header_too_low.vec").notes[0]


def test_a_zip_member_can_be_named():
    assert len(load_vectors(CASES / "several_models.zip" / "marsh.txt")) > 0
    with pytest.raises(MorphError, match=r"holds no fen\.txt"):
        load_vectors(CASES / "several_models.zip" / "fen.txt")


@pytest.mark.parametrize("name", ["cut_short.vec", "cut_short.bin", "no_header.txt"])
def test_a_limit_stops_before_any_damage(name):
    assert load_vectors(CASES / name, limit=2).words == ["otter", "heron"]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n2 2\n\na 1 2\n  \nb 3 4\n\n",
        "a  1   2 \nb\t3 4\n",
        "2\t2\na\t1 2\nb\t3 4",
        "\ufeffa 1.0 2e0\r\nb +3 4.\r\n",
        "a 1.000000000000000000e+00 0002.00000000000000000000000001\nb 300e-2 4\n",
    ],
)
def test_untidy_text(write, text):
    vectors = load_vectors(write("v", text))
    assert (vectors.words, vectors.matrix.tolist()) == (["a", "b"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    "line", ["c 1.5 2.5d 3.5 4.5", "c 1,5 2,5", "c 1 2x", "c - 1", "c 1e 1", "c 1_0 1"]
)
def test_a_bad_line_far_into_a_file_is_found_by_number(write, line):
    rows = "".join(f"w{n} 0.12345678 -0.12345678\n\n" for n in range(200_000))
    with pytest.raises(MorphError, match="line 400001 "):
        load_vectors(write("v", f"{rows}{line}\nd 1 2\n"))


@given(
    st.lists(st.floats(-3e38, 3e38), min_size=4, max_size=4),
    st.sampled_from(["r", ".6f", ".3g", ".18e"]),
)
def test_numbers_read_as_python_reads_them(write, values, style):
    fields = [repr(value) if style == "r" else format(value, style) for value in values]
    vectors = load_vectors(write("v", f"1 4\nw {' '.join(fields)}\n"))
    assert vectors.matrix.tobytes() == np.array([float(f) for f in fields], np.float32).tobytes()


@given(st.sampled_from(sorted(EXPECTED)), st.integers(0, 300), st.binary(max_size=4), st.booleans())
def test_damage_never_gives_a_traceback(write, name, place, junk, cut):
    data = (CASES / name).read_bytes()
    if name != "subword_model.bin":
        try:
            vectors = load_vectors(write("v", data[:place] + junk + (b"" if cut else data[place:])))
        except MorphError as error:
            assert str(error).startswith("v")
        else:
            assert np.isfinite(vectors.matrix).all()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"99999999999999 300\na 1\n", "limits"),
        (b"3 99999999999\na 1\n", "limits"),
        (b"60000000 60000\na 1 2 3\n", "line 2"),
        (b"2 2\na 1 2\n" + b"b" * 2**23, "line 3 is longer"),
        (b"2 2\n" + bytes(2**23), "row 1"),
        (gzip.compress(b"a 1 2\n" + b"\n" * 2**26), "200 times"),
    ],
    ids=["rows", "dimensions", "product", "line", "key", "archive"],
)
def test_absurd_files_are_refused(write, content, said):
    with pytest.raises(MorphError, match=said):
        load_vectors(write("v", content))


def test_a_zip_that_unpacks_without_bound_is_refused():
    with zipfile.ZipFile("v.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("v.txt", b"a 1 2\n" + b"\n" * 2**26)
    with pytest.raises(MorphError, match="200 times"):
        load_vectors("v.zip")


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.vec.gz", "v.vec.bz2"])
def test_gensim_reads_our_output(random_space, name):
    models = pytest.importorskip("gensim.models")
    vectors = random_space("ручей Möwe </s>")
    save_vectors(vectors, name)
    theirs = models.KeyedVectors.load_word2vec_format(name, binary=name == "v.bin")
    for back in (Vectors.from_gensim(theirs), Vectors.from_gensim(vectors.to_gensim())):
        assert (back.words, back.matrix.tobytes()) == (vectors.words, vectors.matrix.tobytes())
