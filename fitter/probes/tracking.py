"""The dialogue probe: train a belief tracker on each space, and score it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

import torch
from attrs import frozen
from torch import Tensor
from torch.nn import functional

from fitter.probes.comparing import Result, Scores, Spaces, coverage_of, over_seeds, untagged_spaces
from fitter.probes.dialogues import REQUEST, Dialogue, Dialogues, SlotValue, Turn, words_of
from fitter.probes.embedding import Embedding, numbered
from fitter.probes.tracker import Tracker
from fitter.probes.training import Report, Schedule, batches_by_length, padded, train
from fitter.progress import Progress, silent

SCHEDULE = Schedule(batch_size=32, learning_rate=3e-3, rounds=24, batches=80, patience=5)

_YES_WEIGHT = 8.0  # Only about one candidate in a hundred is right.


def probe_dst(
    spaces: Spaces,
    dialogues: Dialogues,
    *,
    seeds: int = 3,
    schedule: Schedule = SCHEDULE,
    progress: Progress = silent,
) -> list[Result]:
    """Each space's `joint_goal` and `request` accuracy on the test dialogues."""
    words = _vocabulary(dialogues)
    tested = [word for turn in _turns(dialogues.test) for word in turn.words]
    inputs = []
    for name, vectors in untagged_spaces(spaces):
        rows = vectors.keys.find(words, exact_first=False)
        embedding = Embedding.of(words, vectors, rows)
        inputs.append((name, coverage_of(name, tested, embedding.unknown), embedding))
        del vectors
    results = []
    for name, coverage, embedding in inputs:
        runs = over_seeds(partial(_run, dialogues, embedding, schedule), seeds, name, progress)
        results.append(Result(name, None, coverage, runs))
    return results


def score_dialogues(
    dialogues: Sequence[Dialogue], candidates: Sequence[SlotValue], logits: Tensor
) -> dict[str, float]:
    """A slot keeps its value until the tracker says yes to another; the surest yes wins."""
    accepted = iter(_accepted_by_turn(candidates, logits))
    right_goals = right_requests = 0
    for dialogue in dialogues:
        goal: dict[str, str] = {}
        for turn in dialogue:
            said = next(accepted)
            goal.update((slot, value) for slot, value in said if slot != REQUEST)
            if goal == turn.goal:
                right_goals += 1
            if _requests(said) == _requests(turn.labels):
                right_requests += 1
    return {"joint_goal": right_goals / len(logits), "request": right_requests / len(logits)}


def _accepted_by_turn(candidates: Sequence[SlotValue], logits: Tensor) -> list[list[SlotValue]]:
    """For each turn, the candidates that the tracker says yes to, with the surest last."""
    accepted: list[list[SlotValue]] = [[] for _ in logits]
    is_yes = logits > 0
    surest_last = logits[is_yes].argsort(stable=True)
    for turn, candidate in is_yes.nonzero()[surest_last].tolist():
        accepted[turn].append(candidates[candidate])
    return accepted


def _requests(labels: Iterable[SlotValue]) -> set[str]:
    return {value for slot, value in labels if slot == REQUEST}


@frozen(eq=False)
class _Examples:
    """A part of the data as tensors, with the vectors that they point to."""

    words: list[Tensor]
    lengths: Tensor
    gates: Tensor
    labels: Tensor
    table: Tensor
    slots: Tensor
    values: Tensor

    def logits(self, tracker: Tracker, batch: Tensor) -> Tensor:
        words = self.table[padded(self.words, batch)]
        return tracker.forward(words, self.gates[batch], self.slots, self.values)


def _encode(
    dialogues: list[Dialogue], candidates: list[SlotValue], rows: dict[str, int], table: Tensor
) -> _Examples:
    @cache
    def phrase(text: str) -> Tensor:
        return functional.normalize(table[[rows[word] for word in words_of(text)]].sum(0), dim=0)

    slots = torch.stack([phrase(slot) for slot, _ in candidates])
    values = torch.stack([phrase(value) for _, value in candidates])
    turns = list(_turns(dialogues))
    gates = torch.zeros(len(turns), len(candidates), 2)
    for at, turn in enumerate(turns):
        asked = [slots @ phrase(slot) for slot in turn.asked]
        offered = [
            (slots @ phrase(slot)) * (values @ phrase(value)) for slot, value in turn.offered
        ]
        for gate, similarities in enumerate((asked, offered)):
            if similarities:
                gates[at, :, gate] = torch.stack(similarities).amax(dim=0)
    words = [torch.tensor([rows[word] for word in turn.words] or [0]) for turn in turns]
    labels = torch.zeros(len(turns), len(candidates))
    for at, turn in enumerate(turns):
        labels[at] = torch.tensor([pair in turn.labels for pair in candidates])
    lengths = torch.tensor(list(map(len, words)))
    return _Examples(words, lengths, gates, labels, table, slots, values)


def _run(
    data: Dialogues, embedding: Embedding, schedule: Schedule, seed: int, report: Report
) -> Scores:
    table, rows = embedding.table(seed), numbered(embedding.words)
    training, dev, test = (
        _encode(part, data.candidates, rows, table) for part in (data.train, data.dev, data.test)
    )

    def loss(tracker: Tracker, batch: Tensor) -> Tensor:
        logits = training.logits(tracker, batch)
        weight = torch.tensor(_YES_WEIGHT)
        losses = functional.binary_cross_entropy_with_logits(
            logits, training.labels[batch], pos_weight=weight, reduction="sum"
        )
        return losses / schedule.batch_size

    def scores(tracker: Tracker, dialogues: list[Dialogue], part: _Examples) -> dict[str, float]:
        logits = torch.empty_like(part.labels)
        for batch in batches_by_length(part.lengths, schedule.batch_size):
            logits[batch] = part.logits(tracker, batch)
        return score_dialogues(dialogues, data.candidates, logits)

    def dev_score(tracker: Tracker) -> float:
        return sum(scores(tracker, data.dev, dev).values())

    best = train(Tracker(table.shape[1]), training.lengths, loss, dev_score, schedule, report)
    return scores(best, data.test, test)


def _turns(dialogues: list[Dialogue]) -> Iterator[Turn]:
    return (turn for dialogue in dialogues for turn in dialogue)


def _vocabulary(data: Dialogues) -> list[str]:
    """The words of every utterance, slot and value."""
    words: set[str] = set()
    phrases: set[str] = set()
    for candidate in data.candidates:
        phrases.update(candidate)
    for turn in _turns(data.train + data.dev + data.test):
        words.update(turn.words)
        phrases.update(turn.asked, *turn.offered)
    for phrase in phrases:
        words.update(words_of(phrase))
    return sorted(words)
