"""Tiny made-up data: a space, dialogues and a treebank."""

import json
import random

import numpy as np
import pytest

from fitter.formats.writing import save_vectors
from fitter.vectors import Vectors

FOODS = ["thai", "greek", "modern polish"]
ENDINGS = {"os": ("NOUN", "Number=Plur"), "um": ("NOUN", "Number=Sing"), "it": ("VERB", "_")}
STEMS = [first + vowel + last for first in "bdgkl" for vowel in "ae" for last in "fnprvz"]


def turn(transcript, labels, acts=()):
    return {"transcript": transcript, "turn_label": labels, "system_acts": list(acts)}


def dialogue(draw):
    food, other = draw.sample(FOODS, 2)
    slot = draw.choice(["food", "area"])
    turns = [
        turn(f"{draw.choice(['Some', 'I want'])} {food.title()}, please!", [["food", food]]),
        turn("Any.", [[slot, "dontcare"]], [slot]),
        turn("Yes", [["food", other]], [["food", other]]),
        turn("The phone?", [["request", "phone"]]),
    ]
    return {"dialogue": draw.sample(turns, 3)}


def sentence(draw, stems):
    rows = [(draw.choice(stems) + end, *ENDINGS[end]) for end in draw.sample(list(ENDINGS), 3)]
    return "".join(
        f"{number}\t{form}\t_\t{part}\t_\t{features}\t_\t_\t_\t_\n"
        for number, (form, part, features) in enumerate([*rows, (".", "PUNCT", "_")], 1)
    )


@pytest.fixture
def space():
    """Words with one ending lie together. The last ten stems have no vectors."""
    draw = np.random.default_rng(0)
    rows = {
        word: draw.normal(size=24)
        for word in "thai greek modern polish food area phone any yes some want care".split()
    }
    for ending in ENDINGS:
        centre = draw.normal(size=24)
        rows |= {stem + ending: centre + draw.normal(size=24) / 4 for stem in STEMS[:-10]}
    return Vectors.from_arrays(rows, list(rows.values()))


@pytest.fixture
def folder(tmp_path, monkeypatch, space):
    """The working folder. The test sentences share no word with the training sentences."""
    monkeypatch.chdir(tmp_path)
    draw = random.Random(0)
    save_vectors(space, tmp_path / "space.vec")
    for name, size, stems in (("train", 100, STEMS[:30]), ("test", 30, STEMS[30:])):
        (tmp_path / f"{name}.json").write_text(json.dumps([dialogue(draw) for _ in range(size)]))
        (tmp_path / f"{name}.conllu").write_text(
            "\n".join(sentence(draw, stems) for _ in range(size))
        )
    return tmp_path
