"""A sentence Bi-LSTM that predicts each word's part of speech and attributes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import torch
from attrs import frozen
from torch import Tensor, nn
from torch.nn import functional

from fitter.probes.recurrent import BiLSTM
from morphdsl.files import Token

_HIDDEN = 96
_DROPOUT = 0.3
_CAPITAL_WEIGHT = 3


@frozen
class Tagset:
    """A word's tags as numbers: its part of speech, then a value of each attribute or 0."""

    columns: list[list[str]]

    @classmethod
    def of(cls, tokens: Iterable[Token]) -> "Tagset":
        pos_tags = set()
        values = defaultdict(set)
        for token in tokens:
            pos_tags.add(token.upos)
            for feature in token.features:
                values[feature.partition("=")[0]].add(feature)
        columns = [sorted(pos_tags)]
        for attribute in sorted(values):
            columns.append(["", *sorted(values[attribute])])
        return cls(columns)

    def encode(self, token: Token) -> list[int]:
        pos_tags, *attributes = self.columns
        numbers = [pos_tags.index(token.upos)]
        for values in attributes:
            present = [feature for feature in token.features if feature in values]
            numbers.append(values.index(present[0]) if present else 0)
        return numbers

    def decode(self, numbers: Sequence[int]) -> tuple[str, set[str]]:
        pos, *features = (column[at] for column, at in zip(self.columns, numbers, strict=True))
        return pos, set(features) - {""}


class Tagger(nn.Module):
    def __init__(self, dimensions: int, tagset: Tagset) -> None:
        super().__init__()
        self.sizes = list(map(len, tagset.columns))
        self.lstm = BiLSTM(dimensions + 1, _HIDDEN)
        self.output = nn.Linear(2 * _HIDDEN, sum(self.sizes))

    def forward(self, words: Tensor, capitals: Tensor, lengths: Tensor) -> Sequence[Tensor]:
        """For each column of the tagset, the logits of every word, sentence after sentence."""
        # Dropout removes the same dimensions from every word of a sentence.
        dropout_mask = functional.dropout(torch.ones_like(words[:, :1]), _DROPOUT, self.training)
        scaled = words * (dropout_mask * words.shape[2] ** 0.5)  # Its values are near 1 in size.
        inputs = torch.cat([scaled, _CAPITAL_WEIGHT * capitals[..., None]], dim=2)
        present = torch.arange(words.shape[1]) < lengths[:, None]
        states = torch.cat(self.lstm(inputs, lengths), dim=2)[present]
        logits = self.output(functional.dropout(states, _DROPOUT, self.training))
        return torch.split(logits, self.sizes, dim=1)
