#!/usr/bin/env python3
"""Vectors for unseen words: quality, speed, memory and the price of a size cap.

usage: unseen.py [held-out | similarity | sizes | speed | command]... [--languages en de] [--tuning]

Settings are chosen with --tuning, which holds out other words than the reported figures do.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from attrs import evolve
from common import command, print_markdown, space, timed

from fitter import Vectors, constrain, evaluate, fit, load_vectors
from fitter.evaluation.ratings import load_ratings
from fitter.subwords.edit_distance import nearest_spellings
from fitter.subwords.extending import extend
from fitter.subwords.recipes import PRESETS
from fitter.subwords.storage import save_subwords
from fitter.subwords.training import train_subwords
from fitter.vectors import unit
from morphdsl import load_rules

HELD_OUT = 2000
TIMED_WORDS = 100_000


def subset(vectors, rows):
    return Vectors([vectors.words[row] for row in rows], vectors.matrix[rows])


def split(language, tuning, fitted=False):
    """The known words, and the held-out ones."""
    vectors = load_vectors(space(f"{language}.bin"))
    if fitted:
        vectors = fit(vectors, constrain(vectors, f"{language}.morph")[0]).vectors
    order = np.random.default_rng(0).permutation(len(vectors))
    held = order[HELD_OUT : 4 * HELD_OUT] if tuning else order[:HELD_OUT]
    return subset(vectors, np.delete(np.arange(len(vectors)), held)), subset(vectors, held)


def retrieval_score(guesses, held):
    """Top-1 among 2,000 (a tie, a NaN or no guess is a miss), and the mean cosine to the truth."""
    hits, true_cosines = [], []
    for first in range(0, len(held), HELD_OUT):
        rows = slice(first, first + HELD_OUT)
        cosines = unit(guesses[rows]) @ held.unit_rows(rows).T
        true_cosines.append(cosines.diagonal().copy())
        np.fill_diagonal(cosines, -np.inf)
        hits.append(true_cosines[-1] > cosines.max(axis=1))
    return f"{np.mean(hits):.3f} ({np.mean(true_cosines):.2f})"


def extended(known, words, **options):
    added = extend(known, words, **options).vectors
    guesses = np.zeros((len(words), known.dimensions), np.float32)
    guesses[[word in added for word in words]] = added.matrix[len(known) :]
    return guesses


def held_out(options):
    columns = []
    for language in options.languages:
        known, held = split(language, options.tuning)
        model = train_subwords(known, only_for=held.words)
        rules = load_rules(f"{language}.morph")
        guesses = [
            nearest_spellings(known, held.words),
            extended(known, held.words, preset="paper"),
            extended(known, held.words, model=model),
            extended(known, held.words, model=model, rules=rules),
        ]
        column = [retrieval_score(guess, held) for guess in guesses]
        known, held = split(language, options.tuning, fitted=True)
        model = train_subwords(known, only_for=held.words)
        for each in (None, rules):
            column.append(
                retrieval_score(extended(known, held.words, model=model, rules=each), held)
            )
        columns.append(column)
    names = ["edit distance", "`--preset paper`", "default", "default with `--rules`"]
    names += ["default, on fitted vectors", "the same with `--rules`"]
    print_markdown(["top-1 (mean cosine)", *options.languages], zip(names, *columns, strict=True))


def similarity(options):
    """Every rated word gets its vector from its spelling, whether or not training saw it."""
    vectors = load_vectors(space("en.bin"))
    sets = [load_ratings(name) for name in ("rw-en", "ws353-en")]
    words = sorted({word.lower() for ratings in sets for word in ratings.words})
    others = np.flatnonzero(~np.isin(vectors.words, words))

    def figures(guesses):
        # A word with no guess keeps its zero row, so that every method is scored on every pair.
        results = [evaluate(Vectors(words, guesses), ratings) for ratings in sets]
        return [f"{result.rho:.3f}" for result in results]

    columns = []
    for known in (vectors, subset(vectors, others)):
        guesses = [nearest_spellings(known, words)]
        for preset in ("paper", "default"):
            guesses.append(train_subwords(known, preset=preset, only_for=words).embed(words))
        columns.append(list(map(figures, guesses)))
    names = ["edit distance", "`--preset paper`", "default"]
    print_markdown(
        ["Spearman's ρ", "RW", "WS-353", "RW, words removed", "WS-353, words removed"],
        ([name, *seen, *removed] for name, seen, removed in zip(names, *columns, strict=True)),
    )


def sizes(options):
    caps, columns = (None, 100, 30, 10), []
    for language in options.languages:
        known, held = split(language, options.tuning)
        columns.append([])
        for cap in caps:
            model = train_subwords(known, max_bytes=cap * 10**6 if cap else None)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "model")
                save_subwords(model, path)
                size = path.stat().st_size / 1e6
            columns[-1].append(f"{retrieval_score(model.embed(held.words), held)}, {size:.0f} MB")
    names = [cap or "none" for cap in caps]
    print_markdown(["`--max-size`", *options.languages], zip(names, *columns, strict=True))


def numpy_recipe(vectors, epochs):
    """The paper's recipe in plain NumPy; the seconds of its epochs, without finding n-grams."""
    numbers, bags = {}, []
    for word in vectors.words:
        text = f"<{word}>"
        ngrams = set()
        for length in range(3, 7):
            ngrams.update(text[at : at + length] for at in range(len(text) - length + 1))
        bags.append(np.array([numbers.setdefault(ngram, len(numbers)) for ngram in ngrams]))
    table = np.zeros((len(numbers), vectors.dimensions), np.float32)
    random = np.random.default_rng(0)

    def epoch():
        for row in random.permutation(len(bags)):
            rows = table[bags[row]]
            rows += (vectors.matrix[row] - rows.mean(axis=0)) / vectors.dimensions
            table[bags[row]] = rows

    return [timed(epoch)[0] for _ in range(epochs)]


def speed(options):
    vectors = load_vectors(space("en.bin"))
    vectors = subset(vectors, np.random.default_rng(0).permutation(len(vectors))[:TIMED_WORDS])
    train_subwords(subset(vectors, np.arange(100)))  # compiles the kernels
    paper = PRESETS["paper"]
    plain = numpy_recipe(vectors, paper.epochs)

    def seconds(preset):
        return timed(lambda: train_subwords(vectors, preset=preset), repeats=3)[0]

    epoch = (seconds(paper) - seconds(evolve(paper, epochs=0))) / paper.epochs
    rows = [
        ("an epoch of the paper's recipe", np.median(plain), epoch),
        ("NumPy's 20 epochs; the whole default training", sum(plain), seconds("default")),
    ]
    print_markdown(
        [f"{TIMED_WORDS:,} English words", "NumPy", "fitter", "times as fast"],
        ([name, f"{a:.2f} s", f"{b:.2f} s", f"{a / b:.0f}"] for name, a, b in rows),
    )


def whole_command(options):
    words = "перепрограммировавшими\nнедогуглила\nкриптовалютами\n"
    runs = {
        "three words": [],
        "three words, `--rules`": ["--rules", "ru.morph"],
        "three words, `--save-model`": ["--save-model", "ru.subwords"],
        "three words, `--model`": ["--model", "ru.subwords"],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "words.txt").write_text(words, encoding="utf-8")
        line = ["fitter", "extend", space("ru.bin"), "--words", "words.txt", "-o", "out.bin"]
        measured = {name: command(*line, *more, cwd=folder) for name, more in runs.items()}
    print_markdown(
        ["`fitter extend ru.bin`", "time", "peak memory"],
        (
            [name, f"{time:.1f} s", f"{peak / 1e3:.1f} GB"]
            for name, (time, peak) in measured.items()
        ),
    )


TABLES = {
    "held-out": held_out,
    "similarity": similarity,
    "sizes": sizes,
    "speed": speed,
    "command": whole_command,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--languages", nargs="+", default=["en", "de", "ru"])
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    for table in options.tables or TABLES:
        TABLES[table](options)
