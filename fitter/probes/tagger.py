"""A sentence Bi-LSTM that predicts each word's part of speech and attributes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import torch
from attrs import frozen
from torch import Tensor, nn
from torch.nn import functional

from fitter.probes.recurrent import BiLSTM
from morphdsl.files.gold import Token

_HIDDEN = 96
_DROPOUT = 0.3


@frozen
class Tagset:
    """A word's tags as numbers: its part of speech, then a value of each attribute or 0."""

    columns: list[list[str]]

    @classmethod
    def of(cls, tokens: Iterable[Token]) -> "Tagset":
        parts, values = set(), defaultdict(set)
        for token in tokens:
            parts.add(token.upos)
            for feature in token.features:
                values[feature.partition("=")[0]].add(feature)
        return cls([sorted(parts), *(["", *sorted(values[name])] for name in sorted(values))])

    def encode(self, token: Token) -> list[int]:
        parts, *attributes = self.columns
        return [parts.index(token.upos)] + [
            next((values.index(feature) for feature in token.features if feature in values), 0)
            for values in attributes
        ]

    def decode(self, numbers: Sequence[int]) -> tuple[str, set[str]]:
        part, *features = (column[at] for column, at in zip(self.columns, numbers, strict=True))
        return part, set(features) - {""}


class Tagger(nn.Module):
    def __init__(self, dimensions: int, tagset: Tagset) -> None:
        super().__init__()
        self.sizes = list(map(len, tagset.columns))
        self.reader = BiLSTM(dimensions + 1, _HIDDEN)
        self.output = nn.Linear(2 * _HIDDEN, sum(self.sizes))

    def forward(self, words: Tensor, capitals: Tensor, lengths: Tensor) -> Sequence[Tensor]:
        """For each column of the tagset, the logits of every word, sentence after sentence."""
        kept = functional.dropout(torch.ones_like(words[:, :1]), _DROPOUT, self.training)
        inputs = torch.cat([words * (kept * words.shape[2] ** 0.5), 3 * capitals[..., None]], 2)
        present = torch.arange(words.shape[1]) < lengths[:, None]
        states = torch.cat(self.reader(inputs, lengths), dim=2)[present]
        logits = self.output(functional.dropout(states, _DROPOUT, self.training))
        return torch.split(logits, self.sizes, dim=1)
