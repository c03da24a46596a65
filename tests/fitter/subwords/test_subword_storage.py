import json
from pathlib import Path

import numpy as np
import pytest

import fitter
from fitter.subwords.storage import load_subwords, save_subwords
from fitter.subwords.training import train_subwords
from morphdsl.errors import MorphError

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_saved_model_is_mapped_and_gives_the_same_bytes(random_space, preset):
    model = train_subwords(random_space("walk walks talk"), preset=preset)
    save_subwords(model, "model")
    loaded = load_subwords("model")
    assert isinstance(loaded.table, np.memmap)
    assert loaded.embed(["talks", "щ"]).tobytes() == model.embed(["talks", "щ"]).tobytes()


@pytest.mark.parametrize("name", ["v1-default", "v1-paper"])
def test_models_of_earlier_releases_still_give_their_vectors(name):
    """Never remake these files: they stand for the models that users have saved."""
    expected = json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))
    found = load_subwords(STORED / f"{name}.subwords").embed(list(expected))
    np.testing.assert_allclose(found, list(expected.values()), atol=1e-4)


@pytest.mark.parametrize("limit", [400_000, 1_000_000])
def test_a_size_cap_is_met_and_used(limit):
    model = train_subwords(fitter.load_vectors(fitter.sample_path("en")), max_bytes=limit)
    save_subwords(model, "model")
    assert 0.98 * limit < Path("model").stat().st_size <= limit
    assert model.embed("walkings").any()


def test_a_damaged_table_gives_no_vectors(random_space):
    path = Path("model")
    save_subwords(train_subwords(random_space("walk", others=0)), path)
    path.write_bytes(path.read_bytes()[:-2] + b"\xff\xff")
    with pytest.raises(MorphError, match="damaged"):
        load_subwords(path).embed("walks")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "not a subword model"),
        (lambda data: b"3 2\nwalk 1 2\n", "not a subword model"),
        (lambda data: data.replace(b"subwords 2", b"subwords 3"), "version 3.*upgrade"),
        (lambda data: data[:30], "damaged"),
        (lambda data: data[:-2], "cut short"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: data.replace(b'"longest": ', b'"longest":-'), "damaged"),
        (lambda data: data.replace(b'"rows"', b'"rose"'), "damaged"),
    ],
)
def test_other_files_are_refused(random_space, change, message):
    path = Path("model")
    save_subwords(train_subwords(random_space("walk")), path)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(MorphError, match=message):
        load_subwords(path)
