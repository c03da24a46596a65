"""Two measures of the grammar that a space holds: a linear probe, and Mikolov's analogies."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from fitter.datasets import find_dataset
from morphdsl.files.gold import read_conllu

FEATURES = ("Number", "Tense", "VerbForm")
FOLDS = 5
ANALOGY_WORDS = 50_000


@cache
def word_labels(language):
    """Each noun, verb and adjective of the test treebank, with its commonest label."""
    counts = defaultdict(Counter)
    for sentence in read_conllu(find_dataset(f"ud-{language}-test")):
        for token in sentence:
            if token.upos in ("NOUN", "VERB", "ADJ"):
                features = [feature for feature in token.features if feature.startswith(FEATURES)]
                counts[token.form.lower()][" ".join([token.upos, *features])] += 1
    return {word: labels.most_common(1)[0][0] for word, labels in counts.items()}


def grammar_accuracy(vectors, language):
    """How well a ridge classifier reads class, number, tense and verb form off the vectors."""
    from sklearn.linear_model import RidgeClassifier
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.preprocessing import scale

    labels = {word: label for word, label in word_labels(language).items() if word in vectors}
    units = vectors.unit_rows(np.array([vectors.index[word] for word in labels]))
    folds = KFold(FOLDS, shuffle=True, random_state=0)
    inputs = scale(units.astype(np.float64))
    return cross_val_score(RidgeClassifier(), inputs, list(labels.values()), cv=folds).mean()


@cache
def analogy_questions():
    from gensim.test.utils import datapath

    questions = {"semantic": [], "syntactic": []}
    for line in Path(datapath("questions-words.txt")).read_text(encoding="utf-8").splitlines():
        if line.startswith(":"):
            kind = "syntactic" if line.startswith(": gram") else "semantic"
        else:
            questions[kind].append(line.lower().split())
    return questions


def analogy_accuracy(vectors):
    """By kind, the share of English questions that b - a + c answers among the commonest words."""
    zipf = vectors.keys.zipf("en")
    common = np.argsort(-zipf, kind="stable")[:ANALOGY_WORDS]
    units = vectors.unit_rows(common)
    position = {vectors.words[row]: at for at, row in enumerate(common)}
    accuracy = {}
    for kind, questions in analogy_questions().items():
        answerable = []
        for words in questions:
            if all(word in position for word in words):
                answerable.append([position[word] for word in words])
        rows = np.array(answerable)
        right = 0
        for batch in np.array_split(rows, len(rows) // 500 + 1):
            a, b, c, answer = batch.T
            cosines = (units[b] - units[a] + units[c]) @ units.T
            np.put_along_axis(cosines, batch[:, :3], -np.inf, axis=1)
            right += np.count_nonzero(cosines.argmax(axis=1) == answer)
        accuracy[kind] = right / len(rows)
    return accuracy
