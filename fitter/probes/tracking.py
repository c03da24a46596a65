"""The dialogue probe: train a belief tracker on each space, and score it."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import torch
from attrs import frozen
from torch import Tensor
from torch.nn import functional

from fitter.probes.comparing import Result, Scores, Spaces, coverage_of, over_seeds, untagged_spaces
from fitter.probes.dialogues import REQUEST, Dialogue, Dialogues, SlotValue, Turn, words_of
from fitter.probes.embedding import Embedding, numbered
from fitter.probes.tracker import Tracker
from fitter.probes.training import Report, Schedule, like_lengths, padded, train
from fitter.progress import Progress, silent

SCHEDULE = Schedule(batch_size=32, learning_rate=3e-3, rounds=24, batches=80, patience=5)

_YES_WEIGHT = 8.0  # about one candidate in a hundred is right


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
    accepted: list[list[SlotValue]] = [[] for _ in logits]
    for at, candidate in (logits > 0).nonzero()[logits[logits > 0].argsort(stable=True)].tolist():
        accepted[at].append(candidates[candidate])
    decisions, goals, requests = iter(accepted), 0, 0
    for dialogue in dialogues:
        goal: dict[str, str] = {}
        for turn in dialogue:
            said = next(decisions)
            goal.update(pair for pair in said if pair[0] != REQUEST)
            goals += goal == turn.goal
            requests += all(slot != REQUEST for slot, _ in turn.labels ^ set(said))
    return {"joint_goal": goals / len(logits), "request": requests / len(logits)}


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

    slots, values = (torch.stack(list(map(phrase, side))) for side in zip(*candidates, strict=True))
    turns = list(_turns(dialogues))
    gates = torch.zeros(len(turns), len(candidates), 2)
    for at, turn in enumerate(turns):
        asked = [slots @ phrase(slot) for slot in turn.asked]
        offered = [
            (slots @ phrase(slot)) * (values @ phrase(value)) for slot, value in turn.offered
        ]
        for gate, likenesses in enumerate((asked, offered)):
            if likenesses:
                gates[at, :, gate] = torch.stack(likenesses).amax(dim=0)
    words = [torch.tensor([rows[word] for word in turn.words] or [0]) for turn in turns]
    labels = torch.tensor([[pair in turn.labels for pair in candidates] for turn in turns]).float()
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
        logits, weight = training.logits(tracker, batch), torch.tensor(_YES_WEIGHT)
        losses = functional.binary_cross_entropy_with_logits(
            logits, training.labels[batch], pos_weight=weight, reduction="sum"
        )
        return losses / schedule.batch_size

    def scores(tracker: Tracker, dialogues: list[Dialogue], part: _Examples) -> dict[str, float]:
        logits = torch.empty_like(part.labels)
        for batch in like_lengths(part.lengths, schedule.batch_size):
            logits[batch] = part.logits(tracker, batch)
        return score_dialogues(dialogues, data.candidates, logits)

    def dev_score(tracker: Tracker) -> float:
        return sum(scores(tracker, data.dev, dev).values())

    best = train(Tracker(table.shape[1]), training.lengths, loss, dev_score, schedule, report)
    return scores(best, data.test, test)


def _turns(dialogues: list[Dialogue]) -> Iterator[Turn]:
    return (turn for dialogue in dialogues for turn in dialogue)


def _vocabulary(data: Dialogues) -> list[str]:
    turns = list(_turns(data.train + data.dev + data.test))
    pairs = [*data.candidates, *(pair for turn in turns for pair in turn.offered)]
    names = {text for texts in (*pairs, *(turn.asked for turn in turns)) for text in texts}
    texts = (*map(words_of, names), *(turn.words for turn in turns))
    return sorted({word for words in texts for word in words})
