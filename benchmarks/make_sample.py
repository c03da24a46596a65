"""Cut the bundled sample from the reference spaces: whole paradigms, with their negated forms."""

from itertools import chain
from pathlib import Path

import numpy as np
from common import space

import fitter
import morphdsl

BYTES_EACH = 1_490_000
LARGEST_PARADIGM = 24
SHOWN = {"en": ["expensive", "slow", "book"], "ru": ["книга", "правильный", "дорогой"]}


def first_example(rule):
    return next(example.words[0] for example in rule.examples if example.expected)


def cut(language):
    vectors = fitter.load_vectors(space(f"{language}.bin"))
    rules = morphdsl.load_rules(f"{language}.morph")
    unvetted, _ = fitter.constrain(vectors, rules)
    # Fitting vets the pairs, which keeps false opposites such as course and discourse out.
    constraints = fitter.fit(vectors, unvetted).constraints
    zipf = vectors.keys.zipf(language)
    repel = constraints.repel.both_ways()

    def paradigm(row):
        return [row, *constraints.attract_partners(np.array([row])).right.tolist()]

    def with_opposite(row):
        """The word's paradigm, and that of its commonest opposite."""
        opposites = repel.right[repel.left == row]
        if not len(opposites):
            return paradigm(row)
        return paradigm(row) + paradigm(opposites[zipf[opposites].argmax()])

    # The words that the docs and the rules' examples show come first, then their neighbours.
    examples = [first_example(rule) for rule in rules.rules]
    shown = SHOWN[language] + examples[:4] + examples[-3:]
    named = [vectors.index[word] for word in shown if word in vectors]
    neighbours = []
    for nearest in fitter.neighbours(vectors, [vectors.words[row] for row in named], 4).values():
        neighbours += [vectors.index[found.word] for found in nearest]

    # Common negated words and other common words take turns to fill the rest.
    rarer_of_pair = np.minimum(zipf[repel.left], zipf[repel.right])
    negated = repel.left[np.argsort(-rarer_of_pair, kind="stable")]
    commonest_first = np.argsort(-zipf, kind="stable")
    common = [row for row in commonest_first[200:3000] if len(vectors.words[row]) > 3]
    others = list(chain.from_iterable(zip(negated, common, strict=False)))

    kept, size = set(), 0
    for row in named + neighbours + others:
        if row in kept or (row not in named and len(paradigm(row)) > LARGEST_PARADIGM):
            continue
        new = set(with_opposite(row)) - kept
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
