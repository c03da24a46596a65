import json

import attrs
import numpy as np
import pytest

pytest.importorskip("torch", reason="the probes need the extra `probe`")

import torch

from fitter.probes.dialogues import Turn, load_dialogues, words_of
from fitter.probes.tracker import Tracker
from fitter.probes.tracking import SCHEDULE, probe_dst, score_dialogues
from fitter.vectors import Vectors
from morphdsl.errors import MorphError

QUICK = attrs.evolve(SCHEDULE, rounds=6, batches=30)


@pytest.fixture
def dialogues(folder):
    return load_dialogues(train="train.json", test="test.json")


def test_learns_values_requests_and_what_the_system_asked(space, dialogues):
    alike = Vectors.from_arrays(space.words, np.ones_like(space.matrix))
    good, bad = probe_dst({"good": space, "alike": alike}, dialogues, seeds=1, schedule=QUICK)
    assert good.runs == [{"joint_goal": 1, "request": 1}]
    assert bad.score("joint_goal").mean < 0.7


def test_tagged_keys_give_the_same_scores(space, dialogues):
    tagged = Vectors([f"en_{word}" for word in space.words], space.matrix)
    short = {"seeds": 1, "schedule": QUICK.with_rounds(2)}
    plain = probe_dst({"a": space}, dialogues, **short)
    assert probe_dst({"a": tagged.with_pattern("en_{word}")}, dialogues, **short) == plain
    with pytest.raises(MorphError, match="no word of the test data"):
        probe_dst({"a": tagged}, dialogues, **short)


def test_a_goal_lasts_and_the_surest_value_wins():
    thai, greek, phone = ("food", "thai"), ("food", "greek"), ("request", "phone")
    turns = [
        Turn((), (), (), frozenset(labels), dict([goal]))
        for labels, goal in (([thai], thai), ([phone], thai), ([greek], greek), ([], greek))
    ]
    logits = torch.tensor([[2, 1, -1], [-1, -1, 1], [-2, -1, 1], [-1, -1, -1.0]])
    scores = score_dialogues([turns], [thai, greek, phone], logits)
    assert scores == {"joint_goal": 0.5, "request": 0.75}


def test_padding_changes_no_decision():
    tracker, words = Tracker(4).eval(), torch.randn(1, 2, 4)
    rest = torch.rand(1, 3, 2), torch.randn(3, 4), torch.randn(3, 4)
    longer = torch.cat([words, torch.zeros(1, 5, 4)], dim=1)
    assert torch.allclose(tracker(words, *rest), tracker(longer, *rest), atol=1e-4)


def test_words_lose_punctuation_and_keep_marks():
    assert words_of("L'area, हिंदी 2?") == ("l", "area", "हिंदी", "2")
    assert words_of("dontcare") == words_of("Don’t care")


def test_candidates_come_from_training_and_ontology_only(folder):
    (folder / "ontology.json").write_text('{"informable": {"area": ["north"]}}')
    state = [{"act": "inform", "slots": [["area", "east"]]}]
    turn = {"transcript": "", "turn_label": [["area", "west"]], "belief_state": state}
    (folder / "new.json").write_text(json.dumps([{"dialogue": [turn]}]))
    data = load_dialogues(train="train.json", test="new.json", ontology="ontology.json")
    assert {value for slot, value in data.candidates if slot == "area"} == {"north", "dontcare"}
    assert data.test[0][0].goal == {"area": "east"}
    assert (len(data.train), len(data.dev)) == (90, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[\n{]", "line 2 is not JSON"),
        ("[" * 100_000, "cannot be read as JSON"),
        ("[]", "holds no dialogues"),
        ("{}", "dialogue 1 has no turns"),
        ('[{"dialogue": [3]}]', "turn 1: give the user's words"),
        ('[{"dialogue": [{"transcript": "", "turn_label": ["a"]}]}]', "`turn_label` must"),
        ('[{"dialogue": [{"transcript": "", "turn_label": [], "system_acts": 1}]}]', "system_acts"),
        ('[{"dialogue": [{"transcript": "", "turn_label": [], "belief_state": 1}]}]', "belief_"),
        ('[{"dialogue": [{"transcript": "", "turn_label": []}]}]', "give --dev"),
    ],
    ids=range(9),
)
def test_bad_dialogues_are_explained(folder, text, message):
    (folder / "bad.json").write_text(text)
    with pytest.raises(MorphError, match=f"bad.json: .*{message}"):
        load_dialogues(train="bad.json", test="test.json")
