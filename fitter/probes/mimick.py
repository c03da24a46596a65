"""MIMICK (Pinter et al. 2017): a character Bi-LSTM regressed on a space's own vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from fitter.probes.recurrent import BiLSTM
from fitter.probes.training import Report, Schedule, batches_by_length, reproducible, train
from fitter.vectors import Floats, Vectors

SCHEDULE = Schedule(batch_size=128, learning_rate=6e-3, rounds=60, batches=100, patience=3)

_LETTER_SIZE = 32
_HIDDEN = 64
_OUTPUT_HIDDEN = 256
_LONGEST = 40  # A key with more letters than this loses its middle.
_LARGEST_DEV_SET = 2000


class _Mimick(nn.Module):
    def __init__(self, alphabet: Sequence[str], dimensions: int) -> None:
        super().__init__()
        self.numbers = {letter: number for number, letter in enumerate(alphabet, 1)}
        self.letters = nn.Embedding(len(alphabet) + 1, _LETTER_SIZE, padding_idx=0)
        self.lstm = BiLSTM(_LETTER_SIZE, _HIDDEN)
        self.output = nn.Sequential(
            nn.Linear(2 * _HIDDEN, _OUTPUT_HIDDEN), nn.Tanh(), nn.Linear(_OUTPUT_HIDDEN, dimensions)
        )

    def forward(self, words: Sequence[str]) -> Tensor:
        spelled = [self._letter_numbers(word) for word in words]
        lengths = torch.tensor(list(map(len, spelled)))
        width = max(map(len, spelled))
        padded = torch.tensor([numbers + [0] * (width - len(numbers)) for numbers in spelled])
        forwards, backwards = self.lstm(self.letters(padded), lengths)
        ends = torch.cat([forwards[torch.arange(len(words)), lengths - 1], backwards[:, 0]], 1)
        # The outputs are scaled so that values near 1 make a unit vector.
        outputs: Tensor = self.output(ends)
        return outputs.div(outputs.shape[1] ** 0.5)

    def _letter_numbers(self, word: str) -> list[int]:
        if len(word) > _LONGEST:
            word = word[: _LONGEST // 2] + word[-_LONGEST // 2 :]
        return [self.numbers.get(letter, 0) for letter in word or " "]


def mimick(
    vectors: Vectors, words: Sequence[str], report: Report, schedule: Schedule = SCHEDULE
) -> Floats:
    """A vector for each word, from its letters."""
    keys = vectors.words
    with reproducible(0):
        order = torch.randperm(len(keys))
        dev = order[: min(_LARGEST_DEV_SET, len(keys) // 10 + 1)]
        training = order[len(dev) :] if len(keys) > 1 else order

        def error(network: _Mimick, rows: Tensor) -> Tensor:
            targets = torch.from_numpy(vectors.unit_rows(rows.numpy()))
            guesses = network.forward([keys[row] for row in rows.tolist()])
            return (guesses - targets).square().sum(dim=1).mean()

        best = train(
            _Mimick(sorted(set("".join(keys))), vectors.dimensions),
            torch.tensor(list(map(len, keys)))[training],
            lambda network, batch: error(network, training[batch]),
            lambda network: -float(error(network, dev)),
            schedule,
            report,
        )
        guesses = np.empty((len(words), vectors.dimensions), np.float32)
        for batch in batches_by_length(torch.tensor(list(map(len, words))), schedule.batch_size):
            guesses[batch.numpy()] = best([words[at] for at in batch.tolist()]).numpy()
    return guesses
