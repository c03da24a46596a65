"""Cut the bundled sample from the reference spaces: whole paradigms, with their negated forms."""

from pathlib import Path

import numpy as np
from common import space

import fitter
import morphdsl

BYTES_EACH = 1_490_000
LARGEST_PARADIGM = 24
SHOWN = {"en": ["expensive", "slow", "book"], "ru": ["книга", "правильный", "дорогой"]}


def cut(language):
    vectors = fitter.load_vectors(space(f"{language}.bin"))
    rules = morphdsl.load_rules(f"{language}.morph")
    constraints, _ = fitter.constrain(vectors, rules)
    zipf = vectors.keys.zipf(language)
    repel = constraints.repel.both_ways()

    def paradigm(row):
        return [row, *constraints.attract_partners(np.array([row])).right.tolist()]

    def family(row):
        opposites = repel.right[repel.left == row]
        return paradigm(row) + (
            paradigm(opposites[zipf[opposites].argmax()]) if len(opposites) else []
        )

    first = [next(e.words[0] for e in rule.examples if e.expected) for rule in rules.rules]
    named = [
        vectors.index[word] for word in SHOWN[language] + first[:4] + first[-3:] if word in vectors
    ]
    near = fitter.neighbours(vectors, [vectors.words[row] for row in named], 4)
    neighbours = [vectors.index[found.word] for words in near.values() for found in words]
    negated = repel.left[
        np.argsort(-np.minimum(zipf[repel.left], zipf[repel.right]), kind="stable")
    ]
    common = [
        row for row in np.argsort(-zipf, kind="stable")[200:3000] if len(vectors.words[row]) > 3
    ]
    others = [row for pair in zip(negated, common, strict=False) for row in pair]

    kept, size = set(), 0
    for row in named + neighbours + others:
        if row in kept or (row not in named and len(paradigm(row)) > LARGEST_PARADIGM):
            continue
        new = set(family(row)) - kept
        size += sum(len(vectors.words[r].encode()) + 2 + 4 * vectors.dimensions for r in new)
        if size > BYTES_EACH:
            break
        kept |= new
    rows = sorted(kept, key=lambda row: (-zipf[row], row))
    return fitter.Vectors.from_arrays([vectors.words[row] for row in rows], vectors.matrix[rows])


if __name__ == "__main__":
    for language in SHOWN:
        path = Path(__file__).parents[1] / "fitter" / "sample" / f"sample-{language}.bin"
        fitter.save_vectors(cut(language), path)
        print(path, path.stat().st_size)
