"""Dialogues and their ontology, in the JSON of WOZ 2.0."""

import json
import unicodedata
from pathlib import Path
from typing import Any

from attrs import frozen

from fitter.datasets import find_dataset
from fitter.probes.splits import find_split, read_splits
from morphdsl.errors import MorphError
from morphdsl.files import read_text

REQUEST = "request"  # the slot whose values are what a user can ask for

SlotValue = tuple[str, str]

_LARGEST_FILE = 2**28


@frozen
class Turn:
    words: tuple[str, ...]
    asked: tuple[str, ...]  # the slots that the system has just asked about
    offered: tuple[SlotValue, ...]  # what it has just asked the user to confirm
    labels: frozenset[SlotValue]  # what the user says in this turn
    goal: dict[str, str]  # what the user has said so far


Dialogue = list[Turn]


@frozen
class Dialogues:
    train: list[Dialogue]
    dev: list[Dialogue]
    test: list[Dialogue]
    candidates: list[SlotValue]
    notes: tuple[str, ...] = ()


def load_dialogues(
    language: str | None = None,
    *,
    train: str | Path | None = None,
    dev: str | Path | None = None,
    test: str | Path | None = None,
    ontology: str | Path | None = None,
) -> Dialogues:
    """Each part is a file or a dataset's name; by default, WOZ 2.0 in the language."""
    if train is None:
        dev = dev or find_split("woz", language, "dev")
        ontology = ontology or find_split("woz", language, "ontology")
    train = train or find_split("woz", language, "train")
    test = test or find_split("woz", language, "test")
    (training, development, testing), notes = read_splits(
        _read_dialogues, train, dev, test, "dialogue"
    )
    # WOZ's ontologies lack "dontcare", which each language spells in its own way,
    # so the labels of the training data are candidates too.
    candidates: set[SlotValue] = set()
    for dialogue in training:
        for turn in dialogue:
            candidates |= turn.labels
    if ontology:
        candidates |= _read_ontology(find_dataset(ontology))
    if not candidates:
        raise MorphError(f"{train}: no turn has a `turn_label`, so there is nothing to learn")
    return Dialogues(training, development, testing, sorted(candidates), notes)


def words_of(text: str) -> tuple[str, ...]:
    """The words of a text, in lower case and without punctuation."""
    text = unicodedata.normalize("NFC", text).lower().replace("dontcare", "don't care")
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in text)
    return tuple("".join(kept).split())


def _read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path, _LARGEST_FILE))
    except json.JSONDecodeError as error:
        raise MorphError(
            f"{path}: line {error.lineno} is not JSON ({error.msg}); give a file in WOZ's format"
        ) from error
    except (RecursionError, ValueError) as error:
        raise MorphError(f"{path}: cannot be read as JSON; give a file in WOZ's format") from error


def _read_ontology(path: Path) -> set[SlotValue]:
    match _read_json(path):
        case {"informable": dict(slots)} if all(map(_is_texts, slots.values())):
            return {(slot, value) for slot, values in slots.items() for value in values}
    raise MorphError(
        f'{path}: is not an ontology; write {{"informable": {{"area": ["north", "south"]}}}}'
    )


def _read_dialogues(path: Path) -> list[Dialogue]:
    entries = _read_json(path)
    if not isinstance(entries, list):
        entries = [None]  # The loop refuses this, and shows the right shape.
    dialogues = []
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"dialogue": [_, *_] as turns}:
                dialogues.append(_dialogue(turns, f"{path}: dialogue {number}"))
            case _:
                raise MorphError(
                    f"{path}: dialogue {number} has no turns; "
                    'the file must look like [{"dialogue": [TURN, ...]}, ...]'
                )
    return dialogues


def _dialogue(entries: list[Any], place: str) -> Dialogue:
    turns: Dialogue = []
    for number, entry in enumerate(entries, 1):
        here = f"{place}, turn {number}"
        if not isinstance(entry, dict) or not isinstance(entry.get("transcript"), str):
            raise MorphError(f"{here}: give the user's words as a string under `transcript`")
        labels = _pairs(entry.get("turn_label"), here, "turn_label")
        if "belief_state" in entry:
            said = _informed(entry["belief_state"], here)
        else:
            earlier_goal = turns[-1].goal if turns else {}
            said = [*earlier_goal.items(), *labels]
        goal = {slot: value for slot, value in said if slot != REQUEST}
        asked, offered = _system_acts(entry.get("system_acts", []), here)
        words = words_of(entry["transcript"])
        turns.append(Turn(words, tuple(asked), tuple(offered), frozenset(labels), goal))
    return turns


def _system_acts(acts: Any, place: str) -> tuple[list[str], list[SlotValue]]:
    """The slots that the system asks about, which are strings, and the pairs that it offers."""
    asked = []
    if isinstance(acts, list):
        asked = [act for act in acts if isinstance(act, str)]
        acts = [act for act in acts if not isinstance(act, str)]
    return asked, _pairs(acts, place, "system_acts")


def _informed(state: Any, place: str) -> list[SlotValue]:
    if not isinstance(state, list) or not all(
        isinstance(act, dict) and act.get("act") in ("inform", REQUEST) for act in state
    ):
        raise MorphError(
            f"{place}: leave `belief_state` out, or make it a list like "
            '[{"act": "inform", "slots": [["area", "north"]]}], with `inform` or `request`'
        )
    informs = [act.get("slots") for act in state if act["act"] == "inform"]
    return [pair for slots in informs for pair in _pairs(slots, place, "slots")]


def _pairs(pairs: Any, place: str, key: str) -> list[SlotValue]:
    if not isinstance(pairs, list) or not all(_is_texts(pair) and len(pair) == 2 for pair in pairs):
        raise MorphError(f'{place}: `{key}` must be a list like [["area", "north"]], or []')
    return [(slot, value) for slot, value in pairs]


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)
