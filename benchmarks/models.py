#!/usr/bin/env python3
"""fastText models and floret pipelines: unseen words after a fit, reading speed and memory.

usage: models.py train TEXT MODEL [--epochs N]    trains a fastText model; needs `fasttext`
       models.py held-out LANGUAGE MODEL          needs $MORPH_DATA/unimorph/LANGUAGE.tsv.xz
       models.py speed [--words N] [--dimensions N]
       models.py floret PIPELINE DATASET
"""

import argparse
import os
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from common import command, print_markdown, space, timed

from fitter import Settings, Vectors, constrain, evaluate, fit, load_vectors, save_vectors
from fitter.evaluation.neighbours import nearest
from fitter.formats.fasttext_model import Arguments, FastTextTable
from morphdsl import read_gold

HELD_OUT = 2000
BUCKETS = 2_000_000
WORDS_IN_A_LINE = 200


def train(text, model, epochs):
    """Skipgram with fastText's defaults, on the text's words in lower case."""
    import fasttext

    words = re.findall(r"[^\W\d_]+", text.read_text("utf-8", errors="replace").lower())
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lines:
        for first in range(0, len(words), WORDS_IN_A_LINE):
            print(*words[first : first + WORDS_IN_A_LINE], file=lines)
        lines.flush()
        # With fewer than ten threads, fastText leaves some of its matrix uninitialised.
        trained = fasttext.train_unsupervised(lines.name, epoch=epochs, thread=10, verbose=0)
    trained.save_model(str(model))
    print(f"{len(words):,} words of text; {len(trained.words):,} in the model")


def held_out(language, model):
    """How often a form that the model does not list has its lemma among its ten nearest words."""
    vectors = load_vectors(model)
    gold = read_gold(Path(os.environ["MORPH_DATA"]) / "unimorph" / f"{language}.tsv.xz")
    pairs = sorted({(entry.form.lower(), entry.lemma.lower()) for entry in gold})
    pairs = [(form, lemma) for form, lemma in pairs if form not in vectors and lemma in vectors]
    pairs = [(form, lemma) for form, lemma in pairs if form.isalpha()]
    pairs = [pairs[at] for at in np.random.default_rng(0).permutation(len(pairs))[:HELD_OUT]]
    forms, lemmas = zip(*pairs, strict=True)

    def found(space, queries):
        lists = nearest(space, queries, [-1] * len(queries), 10)
        hits = 0
        for lemma, near in zip(lemmas, lists, strict=True):
            hits += any(neighbour.word == lemma for neighbour in near)
        return f"{hits / len(lemmas):.1%}"

    def written(settings):
        result = fit(vectors, constraints, settings).vectors
        if not isinstance(result.ngrams, FastTextTable):
            return result  # No file holds fitted floret n-grams, so these are measured in memory.
        with tempfile.TemporaryDirectory() as folder:
            save_vectors(result, Path(folder, "fitted.bin"), to="fasttext")
            return load_vectors(Path(folder, "fitted.bin"))

    constraints, _ = constrain(vectors, f"{language}.morph")
    unmoved = vectors.from_ngrams(forms)
    row = [language, f"{len(vectors):,}", f"{len(forms):,}", found(vectors, unmoved)]
    fitted = written(Settings())
    row += [found(fitted, unmoved), found(fitted, fitted.from_ngrams(forms))]
    fitted = written(Settings.preset("paper"))
    row.append(found(fitted, fitted.from_ngrams(forms)))
    headings = ["language", "words", "forms", "input", "n-grams unmoved", "fitted", "paper preset"]
    print_markdown(headings, [row])


def generate(path, word_count, dimensions):
    """A model of real German vectors, cut to size, and of random n-gram rows."""
    german = load_vectors(space("de.bin"), limit=word_count)
    rows = np.random.default_rng(0).standard_normal((BUCKETS, dimensions), np.float32)
    table = FastTextTable(
        rows=rows,
        arguments=Arguments(dimensions, bucket=BUCKETS, minn=3, maxn=6),
        words=german.words,
        word_counts=np.arange(len(german), 0, -1) + 5,
    )
    matrix = np.ascontiguousarray(german.matrix[:, :dimensions])
    save_vectors(Vectors(german.words, matrix, ngrams=table), path, to="fasttext")
    return len(german)


def speed(words, dimensions):
    from gensim.models.fasttext import load_facebook_vectors

    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.bin")
        count = generate(model, words, dimensions)
        size = model.stat().st_size / 1e6
        print(f"{count:,} words, {dimensions} dimensions, {size:,.0f} MB\n")
        rows = []
        for name, read in (("fitter", load_vectors), ("gensim", load_facebook_vectors)):
            start = time.process_time()
            seconds, _ = timed(lambda read=read: len(read(str(model))))
            rows.append([name, f"{seconds:.1f}", f"{time.process_time() - start:.1f}"])
        print_markdown(["reading", "seconds", "CPU seconds"], rows)

        rows = []
        for output in ("--to fasttext", "--to spacy", "-o table.bin"):
            line = ["fitter", "run", "--vectors", model, "--rules", "de.morph", *output.split()]
            seconds, peak = command(*line, cwd=folder)
            rows.append([output, f"{seconds:.1f}", f"{peak:,.0f}", f"{peak / size:.2f}"])
        print_markdown(["fitter run", "seconds", "peak MB", "times the model"], rows)


def floret(pipeline, dataset):
    import spacy

    seconds, vectors = timed(lambda: load_vectors(pipeline), repeats=2)
    vocab = spacy.load(pipeline).vocab
    their_seconds, theirs = timed(lambda: np.array(list(map(vocab.get_vector, vectors.words))))
    score = evaluate(vectors, dataset)
    row = [f"{len(vectors):,}", f"{seconds:.1f}", f"{their_seconds:.1f}"]
    row += [f"{abs(theirs - vectors.matrix).max():.1e}", f"{score.rho:.3f} on {score.covered}"]
    print_markdown(["words", "seconds", "spaCy's seconds", "largest difference", dataset], [row])


def main():
    parser = argparse.ArgumentParser(usage=__doc__.partition("usage: ")[2])
    commands = parser.add_subparsers(required=True)

    def add(name, function):
        subcommand = commands.add_parser(name)
        subcommand.set_defaults(function=function)
        return subcommand

    training = add("train", train)
    training.add_argument("text", type=Path)
    training.add_argument("model", type=Path)
    training.add_argument("--epochs", type=int, default=5)
    holding_out = add("held-out", held_out)
    holding_out.add_argument("language")
    holding_out.add_argument("model", type=Path)
    timing = add("speed", speed)
    timing.add_argument("--words", type=int)
    timing.add_argument("--dimensions", type=int, default=300)
    checking = add("floret", floret)
    checking.add_argument("pipeline", type=Path)
    checking.add_argument("dataset")
    arguments = vars(parser.parse_args())
    arguments.pop("function")(**arguments)


if __name__ == "__main__":
    main()
