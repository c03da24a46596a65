import shutil

import attrs
import numpy as np
import pytest

pytest.importorskip("torch", reason="the probes need the extra `probe`")

import torch

from fitter.probes import mimick
from fitter.probes.recurrent import BiLSTM
from fitter.probes.tagging import SCHEDULE, probe_tagging, score_tags
from fitter.probes.treebanks import load_treebank
from fitter.probes.unknown import look_up_forms
from fitter.vectors import Vectors, unit
from morphdsl.errors import MorphError
from morphdsl.files.gold import Token

QUICK = attrs.evolve(SCHEDULE, rounds=3, batches=20)


def test_learns_tags_and_spelling_helps_unknown_words(folder, space):
    treebank = load_treebank(train="train.conllu", test="test.conllu")
    random, extended = probe_tagging(
        {"a": space}, treebank, methods=["random", "extend"], hold_out=0.2, seeds=1, schedule=QUICK
    )
    assert min(extended.runs[0].values()) > 0.9
    assert extended.gain("unknown_attributes", random).mean > 0.1
    assert random.coverage == extended.coverage < 0.8


def test_mimick_learns_endings(space):
    words = ["zazos", "zazit", "x" * 500 + "um"]
    guesses = mimick.mimick(space, words, lambda done: None, QUICK)
    nearest = (guesses @ unit(space.matrix).T).argmax(axis=1)
    assert [space.words[row][-2:] for row in nearest] == ["os", "it", "um"]


def test_held_out_words_leave_the_space_in_every_case(space):
    words = [*space.words, *map(str.title, space.words)]
    cased = Vectors.from_arrays(words, np.tile(space.matrix, (2, 1)))
    lookup = look_up_forms(cased, [*space.words, "novel", "42", "."], 0.3)
    assert 0.2 < len(lookup.held_out) / len(space) < 0.4
    assert {word.lower() for word in lookup.known.words} == set(space.words) - set(lookup.held_out)
    assert set(lookup.unknown) == {*lookup.held_out, "novel"}


def test_attribute_f1_counts_missing_and_extra_values():
    noun = Token("a", "a", "NOUN", ("Case=Nom", "Number=Sing", "Gender=Fem"))
    stop = Token(".", ".", "PUNCT", ())
    tagged = [(noun, "NOUN", {"Case=Nom"}), (stop, "X", {"Case=Acc"})]
    assert score_tags(tagged) == {"pos": 0.5, "attributes": 0.4}
    assert score_tags([]) == {"pos": None, "attributes": None}


def test_padding_changes_no_state():
    reader, inputs, lengths = BiLSTM(3, 4), torch.randn(1, 6, 3), torch.tensor([2])
    for long, short in zip(reader(inputs, lengths), reader(inputs[:, :2], lengths), strict=True):
        assert torch.allclose(long[:, :2], short, atol=1e-5)


def test_dev_stands_in_for_a_missing_train_split(folder, monkeypatch):
    monkeypatch.setenv("MORPH_DATA", str(folder))
    (folder / "ud/de").mkdir(parents=True)
    shutil.copy("train.conllu", "ud/de/de_gsd-ud-dev.conllu")
    shutil.copy("test.conllu", "ud/de/de_gsd-ud-test.conllu")
    treebank = load_treebank("de")
    assert [len(part) for part in (treebank.train, treebank.dev, treebank.test)] == [90, 10, 30]
    assert "dev split stands in" in treebank.notes[0]


@pytest.mark.parametrize("parts", [{"train": "test.conllu"}, {"dev": "test.conllu"}])
def test_test_data_are_refused_for_training(folder, parts):
    with pytest.raises(MorphError, match="also used in training"):
        load_treebank(**{"train": "train.conllu", "test": "test.conllu", **parts})
