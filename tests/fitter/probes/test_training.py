import pytest

pytest.importorskip("torch", reason="the probes need the extra `probe`")

import torch

from fitter.probes.comparing import Estimate, Result
from fitter.probes.training import Schedule, reproducible, train

SCHEDULE = Schedule(batch_size=2, learning_rate=0.1, rounds=50, batches=3, patience=2)


def trained(seed, scores):
    weights = []

    def score(network):
        weights.append(network.weight.item())
        return scores[len(weights) - 1]

    def loss(network, batch):
        return (network(batch[:, None].float()) - 9).square().sum()

    with reproducible(seed):
        best = train(torch.nn.Linear(1, 1), torch.ones(5), loss, score, SCHEDULE, lambda done: None)
    return best.weight.item(), weights


def test_stops_early_and_keeps_the_best_round():
    best, weights = trained(0, [1, 3, 2, 3, 9])
    assert len(set(weights)) == 4
    assert best == weights[1]


def test_a_seed_fixes_the_result_and_leaves_torch_as_it_was():
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    assert trained(1, [0] * 3) == trained(1, [0] * 3) != trained(2, [0] * 3)
    assert torch.equal(state, torch.get_rng_state())
    assert threads == torch.get_num_threads()


def test_intervals_are_students_and_gains_are_paired():
    assert Estimate.of([1, 2, 3]).interval == pytest.approx((-0.484, 4.484), abs=1e-3)
    assert Estimate.of([1]).interval is None
    low, high = (Result("a", None, 1, [{"x": x + up} for x in (1, 5, 9)]) for up in (0, 2))
    assert high.gain("x", low) == Estimate(2, (2, 2))
