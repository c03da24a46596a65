import io
import zipfile
from contextlib import suppress

import pytest

from fitter import load_vectors
from morphdsl import MorphError


@pytest.mark.parametrize("header", ["", "2 2\n"])
@pytest.mark.parametrize("last", ["-0.1250", "-1.2500e-05", "12.5000"])
def test_a_file_cut_inside_its_last_number_is_refused(write, header, last):
    text = f"{header}cat 0.5000 0.2500\ndog 0.7500 {last}"
    assert load_vectors(write("whole.vec", text))["dog"][1] == pytest.approx(float(last))
    for lost in range(1, len(last)):
        if text[:-lost].endswith("1.2500"):
            continue  # Without its whole exponent, the number looks like any other.
        with pytest.raises(MorphError, match=f"line {3 if header else 2} "):
            load_vectors(write("cut.vec", text[:-lost]))


@pytest.mark.parametrize("end", ["\n", " ", "\r"])
def test_a_short_last_number_is_whole_if_anything_follows_it(write, end):
    assert load_vectors(write("v.vec", f"cat 0.25 0.75\ndog 0.25 1{end}"))["dog"][1] == 1


def test_only_a_limit_that_leaves_out_the_cut_row_is_read(write):
    path = write("cut.vec", "cat 0.25\ndog 0.2")
    assert load_vectors(path, limit=1).words == ["cat"]
    with pytest.raises(MorphError, match="line 2 has no line end"):
        load_vectors(path, limit=2)


def zipped(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in names:
            archive.writestr(name, "cat 0.5 0.5\n")
    return content.getvalue()


@pytest.mark.parametrize("copies", [1, 2])
def test_a_zip_name_that_is_not_utf8_is_refused(write, copies):
    content = zipped("é.vec").replace("é".encode(), b"\xff\xff", copies)
    with pytest.raises(MorphError, match=r"v\.zip: the zip archive is truncated, damaged"):
        load_vectors(write("v.zip", content))


@pytest.mark.parametrize("junk", [b"\x00", b"\xff", b"/"])
def test_any_damaged_byte_of_a_zip_gives_its_vectors_or_a_message(write, junk):
    content = zipped("é.vec", "é.txt")
    for at in range(len(content)):
        with suppress(MorphError):
            damaged = write("v.zip", content[:at] + junk + content[at + 1 :])
            assert load_vectors(damaged).words == ["cat"]
