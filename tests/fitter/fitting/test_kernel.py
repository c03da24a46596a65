"""The kernel against a slow reference that takes its gradient by finite differences."""

import os
import platform
import subprocess
import sys
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

from fitter import Settings, Vectors, constrain, fit


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def reference_step(weights, initial, accumulators, clusters, pairs, kind, settings):
    """Train in place on one batch that holds every pair in both orders; return its hinge loss."""
    sign = 1 if kind == "attract" else -1
    margin = settings.attract_margin if kind == "attract" else settings.repel_margin
    visits = pairs + [(y, x) for x, y in pairs]
    sides = visits + [(y, x) for x, y in visits]
    members = {x for x, _ in sides}
    scores = sign * unit(weights) @ unit(weights).T
    negatives = []
    for x, y in sides:
        # A negative is outside the clusters of both words.
        candidates = [word for word in members if clusters[word] not in (clusters[x], clusters[y])]
        negatives.append(max(candidates, key=scores[x].__getitem__))

    def hinges(units):
        return sum(
            max(0, margin + sign * (units[x] @ units[t] - units[x] @ units[y]))
            for (x, y), t in zip(sides, negatives, strict=True)
        )

    def loss(raw):
        units = unit(raw)
        kept = sum(settings.keep / 2 * np.sum((units[x] - initial[x]) ** 2) for x, _ in sides)
        return hinges(units) + kept

    hinge_loss = hinges(unit(weights))
    gradient = np.zeros_like(weights)
    for cell in np.ndindex(weights.shape):
        nudge = np.zeros_like(weights)
        nudge[cell] = 1e-6
        gradient[cell] = (loss(weights + nudge) - loss(weights - nudge)) / 2e-6
    accumulators += (gradient**2).mean(axis=1)
    weights -= settings.learning_rate * gradient / np.sqrt(accumulators)[:, None]
    return hinge_loss


def reference_fit(matrix, pairs, epochs, settings):
    """Each epoch is a sequence of kinds, with one batch of each. Negatives are all hard."""
    initial = unit(matrix.astype(float))
    weights, losses = initial.copy(), []
    accumulators = {kind: np.full(len(matrix), 0.1) for kind in pairs}
    clusters = list(range(len(matrix)))
    for x, y in pairs.get("attract", []):
        clusters[y] = clusters[x]
    for kinds in epochs:
        loss = 0
        for kind in kinds:
            loss += reference_step(
                weights, initial, accumulators[kind], clusters, pairs[kind], kind, settings
            )
        losses.append(loss / (2 * sum(map(len, pairs.values()))))
    return unit(weights), losses


NEIGHBOURS = [(0, 1), (2, 3), (4, 5), (6, 7), (8, 9)]
BETWEEN_NEIGHBOURS = [(1, 2), (3, 4), (5, 6), (7, 8), (0, 9)]


@pytest.mark.parametrize("dimensions", [7, 40])
@pytest.mark.parametrize(
    "pairs",
    [
        {"attract": NEIGHBOURS},
        {"repel": NEIGHBOURS},
        {"attract": NEIGHBOURS, "repel": BETWEEN_NEIGHBOURS},
    ],
    ids="+".join,
)
def test_steps_match_the_reference(dimensions, pairs):
    matrix = np.random.default_rng(3).normal(size=(10, dimensions)).astype(np.float32) * 3
    vectors = Vectors.from_arrays(map(str, range(10)), matrix)
    named = {kind: [(str(x), str(y)) for x, y in pairs[kind]] for kind in pairs}
    constraints, _ = constrain(vectors, **named)
    settings = Settings.preset(
        "paper",
        epochs=3,
        batch_size=10,
        keep=0.4,
        random_negatives=0,
        attract_margin=0.3,
        repel_margin=0.1,
    )
    result = fit(vectors, constraints, settings)
    fitted = unit(result.vectors.matrix)

    # The kernel draws which kind goes first in each epoch, so exactly one schedule must match.
    matches = []
    for epochs in product(permutations(pairs), repeat=settings.epochs):
        expected, losses = reference_fit(matrix, pairs, epochs, settings)
        if np.allclose(fitted, expected, rtol=0, atol=1e-4):
            matches.append(losses)
    assert len(matches) == 1
    np.testing.assert_allclose(result.losses, matches[0], atol=1e-4)
    assert np.abs(fitted - unit(matrix)).max() > 0.05


@pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64") or bool(os.environ.get("NUMBA_BOUNDSCHECK")),
    reason="looks for x86 instructions, in loops without bounds checks",
)
def test_the_inner_loops_compile_to_vector_instructions():
    # In a process with an empty cache, since cached code cannot be inspected.
    code = """if True:
        import re, fitter
        from numba import float64, int64
        from fitter.fitting import kernel
        vectors = fitter.Vectors.from_arrays("ab", [[1, 2], [3, 4]])
        fitter.fit(vectors, fitter.constrain(vectors, attract=[("a", "b")])[0])
        words, scratch, objective, *_ = kernel.train_epoch.dispatcher.signatures[0]
        for step, arguments, wanted in (
            (kernel._score_candidates, (int64, int64, int64), "pmaddwd|vpdpwssd"),
            (kernel._choose_hard_negatives, (int64, int64), "pmaxsd"),
            (kernel._add_gradients, (int64, int64, float64), r"(fmadd\\d+|mul)ps"),
            (kernel._descend, (objective, int64, int64), r"(fmadd\\d+|mul)ps"),
        ):
            signature = (words, scratch, *arguments)
            step.dispatcher.compile(signature)
            print(bool(re.search(wanted, step.dispatcher.inspect_asm(signature))))
    """
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["True"] * 4, done.stderr
