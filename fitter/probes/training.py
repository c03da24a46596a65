"""The training loop of every network here."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from itertools import islice
from typing import TypeVar

import torch
from attrs import evolve, frozen
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

Network = TypeVar("Network", bound=nn.Module)
Report = Callable[[float], None]  # It takes the share of the work that is done.


@frozen(kw_only=True)
class Schedule:
    """How long to train. It counts batches, so that large data take no longer than small."""

    batch_size: int
    learning_rate: float
    rounds: int  # at most; each ends with a score on the development data
    batches: int  # in a round
    patience: int  # rounds without a better score

    def with_rounds(self, rounds: int | None) -> "Schedule":
        return evolve(self, rounds=rounds or self.rounds)


@contextmanager
def reproducible(seed: int) -> Iterator[None]:
    """Run PyTorch from this seed, on one thread.

    Sums then have one order, and a busy machine does not stall PyTorch's thread pool.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def train(
    network: Network,
    lengths: Tensor,
    loss: Callable[[Network, Tensor], Tensor],
    score: Callable[[Network], float],
    schedule: Schedule,
    report: Report,
) -> Network:
    """The network at its best `score`. `loss` takes the numbers of a batch's examples."""
    optimizer = torch.optim.Adam(network.parameters(), schedule.learning_rate, fused=True)
    # A running mean of the weights scores more steadily, so that early stopping picks less noise.
    update = get_ema_multi_avg_fn(1 - 1 / schedule.batches)  # type: ignore[no-untyped-call]
    mean = AveragedModel(network, multi_avg_fn=update)
    batches = _shuffled_batches(lengths, schedule.batch_size)
    best, best_score, best_round = network, -math.inf, 0
    for round_ in range(schedule.rounds):
        for step, batch in enumerate(islice(batches, schedule.batches)):
            optimizer.zero_grad()
            torch.autograd.backward(loss(network, batch))
            optimizer.step()
            mean.update_parameters(network)
            report((round_ + step / schedule.batches) / schedule.rounds)
        candidate = deepcopy(network).eval()
        candidate.load_state_dict(mean.module.state_dict())
        with torch.no_grad():
            dev_score = score(candidate)
        if dev_score > best_score:
            best, best_score, best_round = candidate, dev_score, round_
        elif round_ - best_round >= schedule.patience:
            break
    return best.requires_grad_(False)


def batches_by_length(lengths: Tensor, size: int) -> Sequence[Tensor]:
    """Batches of example numbers that need little padding."""
    return torch.split(lengths.argsort(stable=True), size)


def padded(sequences: Sequence[Tensor], batch: Tensor) -> Tensor:
    return pad_sequence([sequences[at] for at in batch.tolist()], batch_first=True)


def _shuffled_batches(lengths: Tensor, size: int) -> Iterator[Tensor]:
    """Endless batches of similar lengths. Noise on the lengths regroups them on each pass."""
    while True:
        batches = batches_by_length(lengths * (1 + torch.rand(len(lengths)) / 2), size)
        yield from (batches[at] for at in torch.randperm(len(batches)).tolist())
