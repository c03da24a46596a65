"""The Neural Belief Tracker (Mrkšić et al. 2017), with the convolutional encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_FILTERS = 128
_HIDDEN = 32
_WIDTHS = (1, 2, 3)
_DROPOUT = 0.15


class Tracker(nn.Module):
    """Encodes an utterance once, and decides on every candidate from that."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.gain = 0.6 * dimensions**0.5  # Unit vectors' values are too small to learn quickly.
        unigram_filters, *wider_filters = (
            nn.Linear(width * dimensions, _FILTERS) for width in _WIDTHS
        )
        self.filters = nn.ModuleList([unigram_filters, *wider_filters])
        self.slot = nn.Linear(dimensions, _FILTERS, bias=False)
        self.value = nn.Linear(dimensions, _FILTERS)
        self.match = nn.Linear(_FILTERS, _HIDDEN)
        self.context = nn.Linear(_FILTERS, 2 * _HIDDEN)
        self.decide = nn.Linear(_HIDDEN, 1)
        with torch.no_grad():
            # Words and values start under one projection, so that a rare value matches its word.
            self.value.weight.copy_(unigram_filters.weight.normal_(0, 3 / dimensions**0.5))
            self.slot.weight.mul_(0.1)
            self.decide.bias.fill_(-4)  # Nearly every answer is no.

    def forward(self, words: Tensor, gates: Tensor, slots: Tensor, values: Tensor) -> Tensor:
        """Logits by turn and candidate.

        `words` are vectors by turn and position, zero past the end. `gates` tell, by turn and
        candidate, how like the candidate the system's request and confirmation are.
        """
        utterances = self._encode(words)
        candidates = self.slot(slots * self.gain) + self.value(values * self.gain)
        # One matrix product gives `match(utterance * candidate)` for every pair.
        weights = (candidates[:, None] * self.match.weight).flatten(0, 1)
        hidden = (utterances @ weights.T).unflatten(1, (-1, _HIDDEN)) + self.match.bias
        hidden = hidden + gates @ self.context(utterances).unflatten(1, (2, _HIDDEN))
        logits: Tensor = self.decide(hidden.relu()).squeeze(2)
        return logits

    def _encode(self, words: Tensor) -> Tensor:
        length, dimensions = words.shape[1:]
        present = words.any(dim=2, keepdim=True)
        dropout_mask = functional.dropout(torch.ones_like(words[:, :1]), _DROPOUT, self.training)
        words = functional.pad(words * (dropout_mask * self.gain), (0, 0, 0, max(_WIDTHS) - 1))
        windows = torch.cat([words[:, at : at + length] for at in range(max(_WIDTHS))], dim=2)
        pooled = []
        for width, filters in zip(_WIDTHS, self.filters, strict=True):
            features = filters(windows[..., : width * dimensions]) * present
            pooled.append(features.max(dim=1).values.relu())
        return functional.dropout(torch.stack(pooled).sum(dim=0), _DROPOUT, self.training)
