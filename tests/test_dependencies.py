"""A brief use of every dependency. `.ci/run` repeats these on the lowest declared versions."""

import hashlib
import io
from pathlib import Path

import pooch
import pytest

import fitter
import morphdsl
from fitter.datasets import Dataset


def test_a_run_from_rules_to_report(cli):
    fitter.save_vectors(fitter.load_vectors(fitter.sample_path("en")), "in.vec.gz")
    cli("fitter run --vectors in.vec.gz --rules en.morph -o out.vec --report report.html")
    assert "<html" in Path("report.html").read_text(encoding="utf-8")
    assert "workingly" in cli("fitter neighbours out.vec workingly --edit-distance").stdout
    assert fitter.extend(fitter.load_vectors("out.vec"), "workingly").added == 1


def test_a_stemmer_is_found_by_its_language_code():
    assert morphdsl.snowball_stems(["walking"], "en") == ["walk"]
    assert morphdsl.snowball_stems(["walking"], "cy") is None


@pytest.fixture
def dataset(monkeypatch, tmp_path):
    """A dataset whose download is faked."""
    content = b"cat dog 7\n"

    def download(url, target, _):
        Path(target).write_bytes(content)

    monkeypatch.setattr(pooch.core, "choose_downloader", lambda *_, **__: download)
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / name)
    return Dataset("toy", "similarity/toy.txt", "toy.txt", hashlib.sha256(content).hexdigest())


def test_a_download_prints_nothing(dataset, monkeypatch):
    printed = io.StringIO()
    monkeypatch.setattr(pooch.get_logger().handlers[0], "stream", printed)
    assert dataset.download().read_text() == "cat dog 7\n"
    assert printed.getvalue() == ""
    assert not pooch.get_logger().disabled
