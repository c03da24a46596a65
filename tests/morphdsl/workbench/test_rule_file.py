import os
from pathlib import Path

import pytest

from morphdsl import ChangedOnDisk, MorphError, RuleFile


def listed():
    return [path.name for path in Path().iterdir()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_keeps_its_encoding_and_line_ends(write, encoding, line_end):
    path = write("ru.morph", f"language ru{line_end}".encode(encoding))
    file = RuleFile(path)
    stored = file.read()
    assert stored.text == "language ru\n"
    version = file.save(stored.text + "# ё\n", stored.version)
    assert path.read_bytes() == f"language ru{line_end}# ё{line_end}".encode(encoding)
    assert file.read().version == version


def test_a_new_file_is_made_only_by_saving():
    file = RuleFile(Path("de.morph"))
    stored = file.read()
    assert (stored.text, listed()) == ("", [])
    file.save("language de", stored.version)
    assert listed() == ["de.morph"]


def test_a_change_is_noticed_even_if_it_comes_during_the_save(write, monkeypatch):
    file = RuleFile(write("de.morph", "mine"))
    version = file.read().version
    monkeypatch.setattr(os, "fsync", lambda _: write("de.morph", "ours"))
    with pytest.raises(ChangedOnDisk):
        file.save("mine, longer", version)
    assert (file.read().text, listed()) == ("ours", ["de.morph"])


def test_a_link_stays_a_link(write):
    target = write("real.morph", "old")
    Path("de.morph").symlink_to(target)
    file = RuleFile(Path("de.morph"))
    file.save("new", file.read().version)
    assert file.path.is_symlink()
    assert target.read_text() == "new"


def test_a_text_that_could_not_be_read_back_is_not_saved(write):
    file = RuleFile(write("de.morph", "old"))
    for text in ("a\0b", "a" * (2**20 + 1)):
        with pytest.raises(MorphError, match="cannot be saved"):
            file.save(text, file.read().version)
    assert file.read().text == "old"
