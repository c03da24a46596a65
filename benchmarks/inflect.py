"""What `--inflect` does for the forms of listed pairs.

usage: inflect.py UNIMORPH_FILE...      each named after its language, such as de.tsv

The lists are SimLex's pairs with a rating of at least 7.5, as synonyms, and those under 1, as
opposites. The forms that are compared have the same features in UniMorph, so they do not depend on
our rules or labels. A gain is the change of the mean cosine from the same fit with no list.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import print_markdown, space

import fitter
from fitter.evaluation.ratings import load_ratings
from morphdsl.files import read_lines


def cells_by_lemma(path, known):
    cells = defaultdict(dict)
    for line in read_lines(path):
        lemma, form, features = [*line.lower().split("\t"), "", ""][:3]
        if form != lemma and form in known and lemma in known:
            cells[lemma].setdefault(features, form)
    return cells


def like_forms(pairs, cells):
    found = set()
    for one, other in pairs:
        shared = cells[one].keys() & cells[other].keys()
        found.update((cells[one][cell], cells[other][cell]) for cell in shared)
    return sorted(found)


def mean_cosine(vectors, pairs):
    left, right = (
        vectors.matrix[[vectors.keys.rows[w] for w in side]] for side in zip(*pairs, strict=True)
    )
    lengths = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
    return float(np.mean(np.sum(left * right, axis=1) / lengths))


def rows(unimorph):
    language = unimorph.name[:2]
    vectors = fitter.load_vectors(space(f"{language}.bin"))
    known = vectors.keys.rows
    cells = cells_by_lemma(unimorph, known)
    rated = [
        (one.lower(), other.lower(), score)
        for one, other, score in load_ratings(f"simlex-{language}").pairs
        if like_forms([(one.lower(), other.lower())], cells) and one.lower() != other.lower()
    ]
    lists = {
        "attract": [pair[:2] for pair in rated if pair[2] >= 7.5],
        "repel": [pair[:2] for pair in rated if pair[2] < 1],
    }
    compared = {name: (pairs, like_forms(pairs, cells)) for name, pairs in lists.items()}

    def cosines(**options):
        constraints, _ = fitter.constrain(vectors, f"{language}.morph", **options)
        fitted = fitter.fit(vectors, constraints).vectors
        return {
            name: np.array([mean_cosine(fitted, pairs) for pairs in both])
            for name, both in compared.items()
        }

    no_list, plain, inflected = cosines(), cosines(**lists), cosines(**lists, inflect=True)
    for name, (pairs, forms) in compared.items():
        cells_of_row = [language, name, f"{len(pairs)} / {len(forms)}"]
        cells_of_row.append("{:.3f} / {:.3f}".format(*no_list[name]))
        for fit in (plain, inflected):
            of_lemmas, of_forms = fit[name] - no_list[name]
            cells_of_row.append(f"{of_lemmas:+.3f} / {of_forms:+.3f} ({of_forms / of_lemmas:.2f})")
        yield cells_of_row


if __name__ == "__main__":
    headings = ["", "list", "lemmas / forms", "cosine with no list", "gain", "gain with --inflect"]
    print_markdown(headings, (row for name in sys.argv[1:] for row in rows(Path(name))))
