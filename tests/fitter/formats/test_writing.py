from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitter import Vectors, load_vectors, save_vectors
from fitter.formats.writing import marked_name
from morphdsl import MorphError


def assert_round_trip(vectors, name):
    save_vectors(vectors, name)
    back = load_vectors(name)
    assert (back.words, back.matrix.tobytes()) == (vectors.words, vectors.matrix.tobytes())


@pytest.mark.parametrize(
    "name", ["v.vec", "v.TXT.gz", "v.bin", "v.bin.bz2", "v.tsv.xz", "v.vec.zst"]
)
def test_every_format_reads_back(random_space, name):
    assert_round_trip(
        random_space(["a\u00a0b", "\u2028", "e\u0301", "камы\udcd1", '"', "nan", "7"]), name
    )


def test_any_float32_reads_back_from_text():
    bits = np.random.default_rng(0).integers(2**32, size=500_000, dtype=np.uint32)
    edges = np.r_[2.0 ** np.arange(-149, 128), 10.0 ** np.arange(-44, 39), 0, -0.0].astype(
        np.float32
    )
    near = [np.nextafter(edges, np.float32(side)) for side in (0, np.inf)]
    values = np.r_[edges, *near, np.finfo(np.float32).max, bits.view(np.float32)]
    matrix = values[np.isfinite(values)][:400_000].reshape(-1, 100)
    assert_round_trip(Vectors.from_arrays(map(str, range(len(matrix))), matrix), "v.vec")
    fields = [line.split()[1:] for line in Path("v.vec").read_text().splitlines()[1:]]
    assert np.array(fields, float).astype(np.float32).tobytes() == matrix.tobytes()


def test_numbers_are_written_short():
    save_vectors(Vectors.from_arrays(["w"], [[0.1, -2, 0, 1234.5, 0.00012, 1e-7, 3e20]]), "v.vec")
    assert Path("v.vec").read_text() == "1 7\nw 0.1 -2.0 0.0 1234.5 0.00012 1.0e-07 3.0e+20\n"


@given(
    st.lists(st.text(" \t\r\n\x00a1.-én", max_size=5), min_size=1, max_size=4, unique=True),
    st.sampled_from(["v.vec", "v.bin", "v.tsv"]),
)
def test_a_key_is_either_refused_or_reads_back(random_space, words, name):
    try:
        save_vectors(random_space(words, others=0), name)
    except MorphError as error:
        assert "cannot hold" in str(error)
    else:
        assert load_vectors(name).words == words


def test_convert_names_unwritable_keys_or_skips_them_on_request(cli, write):
    write("in.txt", "grey heron 1 2\notter 3 4\n")
    assert "'grey heron'" in cli("fitter convert in.txt out.bin", 1).stderr
    assert "left out 1" in cli("fitter convert in.txt out.bin --skip-unwritable").stderr
    assert load_vectors("out.bin").matrix.tolist() == [[3, 4]]
    assert cli("fitter words in.txt").stdout == "grey heron\notter\n"
    assert "also an input" in cli("fitter convert in.txt in.txt", 1).stderr


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("data/cc.de.300.vec.gz", "cc.de.300.fitted.vec.gz"),
        ("ru.bin", "ru.fitted.bin"),
        ("glove.6B.zip", "glove.6B.fitted.vec"),
        ("de_core_news_lg-3.8.0", "de_core_news_lg-3.8.0.fitted.vec"),
    ],
)
def test_default_names(source, result):
    assert marked_name(Path(source), "fitted") == Path(result)


@pytest.mark.parametrize(
    ("words", "matrix"), [("ab", [[1]]), ("aa", [[1], [2]]), ("a", [[np.nan]]), ("a", [1])]
)
def test_arrays_are_checked(words, matrix):
    with pytest.raises(MorphError):
        Vectors.from_arrays(words, matrix)
