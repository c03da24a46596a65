"""The kernel against a slow reference that takes its gradient by finite differences."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fitter import Settings, Vectors, constrain, fit


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def reference_fit(matrix, pairs, sign, margin, settings):
    """One batch an epoch that holds every pair in both orders, with hard negatives only."""
    initial = unit(matrix.astype(float))
    weights, accumulators, losses = initial.copy(), np.full(len(matrix), 0.1), []
    sides = [(x, y) for pair in pairs for x, y in (pair, pair[::-1])] * 2

    def hinges(units, negatives):
        return sum(
            max(0, margin + sign * (units[x] @ units[t] - units[x] @ units[y]))
            for (x, y), t in zip(sides, negatives, strict=True)
        )

    def loss(raw, negatives):
        units = unit(raw)
        kept = sum(settings.keep / 2 * np.sum((units[x] - initial[x]) ** 2) for x, _ in sides)
        return hinges(units, negatives) + kept

    for _ in range(settings.epochs):
        scores = sign * unit(weights) @ unit(weights).T
        negatives = [
            max(set(range(len(matrix))) - {x, y}, key=scores[x].__getitem__) for x, y in sides
        ]
        losses.append(hinges(unit(weights), negatives) / (2 * len(pairs)))
        gradient = np.zeros_like(weights)
        for cell in np.ndindex(weights.shape):
            nudge = np.zeros_like(weights)
            nudge[cell] = 1e-6
            gradient[cell] = (
                loss(weights + nudge, negatives) - loss(weights - nudge, negatives)
            ) / 2e-6
        accumulators += (gradient**2).mean(axis=1)
        weights -= settings.learning_rate * gradient / np.sqrt(accumulators)[:, None]
    return unit(weights), losses


@pytest.mark.parametrize("dimensions", [7, 40])
@pytest.mark.parametrize(("kind", "sign", "margin"), [("attract", 1, 0.3), ("repel", -1, 0.1)])
def test_steps_match_the_reference(dimensions, kind, sign, margin):
    matrix = np.random.default_rng(3).normal(size=(10, dimensions)).astype(np.float32) * 3
    vectors = Vectors.from_arrays(map(str, range(10)), matrix)
    pairs = [(row, row + 1) for row in range(0, 10, 2)]
    constraints, _ = constrain(vectors, **{kind: [(str(x), str(y)) for x, y in pairs]})
    settings = Settings.preset(
        "paper", epochs=3, batch_size=10, keep=0.4, random_negatives=0, **{f"{kind}_margin": margin}
    )
    result = fit(vectors, constraints, settings)
    expected, losses = reference_fit(matrix, pairs, sign, margin, settings)
    assert np.abs(expected - unit(matrix)).max() > 0.05
    np.testing.assert_allclose(unit(result.vectors.matrix), expected, atol=1e-4)
    np.testing.assert_allclose(result.losses, losses, atol=1e-4)


@pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64") or bool(os.environ.get("NUMBA_BOUNDSCHECK")),
    reason="looks for x86 instructions, in loops without bounds checks",
)
def test_the_inner_loops_compile_to_vector_instructions():
    # In a process with an empty cache, since cached code cannot be inspected.
    code = """if True:
        import re, fitter
        from fitter.fitting import kernel
        vectors = fitter.Vectors.from_arrays("ab", [[1, 2], [3, 4]])
        fitter.fit(vectors, fitter.constrain(vectors, attract=[("a", "b")])[0])
        for function, wanted in (
            (kernel._choose_negatives, "pmaddwd|vpdpwssd"),
            (kernel._add_gradients, r"(fmadd\\d+|mul)ps"),
            (kernel._descend, r"(fmadd\\d+|mul)ps"),
        ):
            print(bool(re.search(wanted, "".join(function.inspect_asm().values()))))
    """
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["True"] * 3, done.stderr
