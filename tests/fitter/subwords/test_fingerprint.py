from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

import fitter
from fitter import Vectors
from fitter.subwords.fingerprint import Fingerprint
from morphdsl import MorphError

OPTIONS = {"default": {}, "paper": {"preset": "paper"}, "capped": {"max_bytes": 500_000}}


@pytest.fixture(scope="module")
def space():
    return fitter.load_vectors(fitter.sample_path("en"))


@pytest.fixture(scope="module")
def models(space):
    """Each kind of model, and each without its fingerprint, as format version 1 has it."""
    models = {name: fitter.train_subwords(space, **options) for name, options in OPTIONS.items()}
    blank = Fingerprint([], np.empty((0, 4), np.float32))
    return models | {f"old {name}": evolve(models[name], fingerprint=blank) for name in OPTIONS}


ALL = [*OPTIONS, *(f"old {name}" for name in OPTIONS)]


def reloaded(model):
    fitter.save_subwords(model, "model")
    return fitter.load_subwords("model")


@pytest.mark.parametrize("name", ALL)
def test_a_model_takes_its_own_vectors_however_they_are_kept(space, models, name):
    model = reloaded(models[name])
    limited = fitter.load_vectors(fitter.sample_path("en"), limit=50)
    for vectors in (
        space,
        limited,
        Vectors.from_arrays(space.words, space.matrix.round(4)),
        Vectors.from_arrays(space.words[::-1], space.matrix[::-1].astype(np.float16)),
        fitter.extend(space, ["workingly"], rules="en.morph", model=model).vectors,
        fitter.extend(limited, space.words, rules="en.morph", model=model).vectors,
    ):
        assert fitter.extend(vectors, "workingness", model=model).added == 1


@pytest.mark.parametrize("name", ALL)
def test_other_vectors_are_refused(space, models, name):
    shuffled = np.random.default_rng(0).permutation(space.matrix)
    for matrix in (shuffled, space.matrix[:, ::-1]):
        with pytest.raises(MorphError, match="trained on other vectors"):
            other = Vectors.from_arrays(space.words, matrix)
            fitter.extend(other, "workingness", model=reloaded(models[name]))


@pytest.mark.parametrize("generalise", [True, False])
@pytest.mark.parametrize("name", [*OPTIONS, "old default"])
def test_a_model_from_before_a_fit_is_refused(space, models, name, generalise):
    constraints, _ = fitter.constrain(space, "en.morph")
    fitted = fitter.fit(space, constraints, fitter.Settings(generalise=generalise)).vectors
    with pytest.raises(MorphError, match="before they were fitted"):
        reloaded(models[name]).guesser_for(fitted)


@pytest.mark.parametrize("name", ["v1-default", "v1-paper"])
def test_a_stored_model_refuses_other_vectors(name):
    model = fitter.load_subwords(Path(__file__).with_name("stored") / f"{name}.subwords")
    words = ["walk", "walks", "talk", "talks"]
    with pytest.raises(MorphError, match="other vectors"):
        model.guesser_for(Vectors.from_arrays(words, -model.embed(words)))
