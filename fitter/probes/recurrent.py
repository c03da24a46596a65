"""The Bi-LSTM that reads words in the tagger, and letters in MIMICK."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two LSTMs, of which one reads each sequence reversed, with its padding still at the end.

    PyTorch's own bidirectional LSTM needs packed sequences, which are far slower on a CPU.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The states of each direction, by sequence and position."""
        sequences = torch.arange(len(inputs))[:, None]
        mirrored = (lengths[:, None] - 1 - torch.arange(inputs.shape[1])) % inputs.shape[1]
        backwards = self.backwards(inputs[sequences, mirrored])[0]
        return self.forwards(inputs)[0], backwards[sequences, mirrored]
