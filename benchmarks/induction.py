#!/usr/bin/env python3
"""How good and how quick drafted rules are. Needs the treebanks under $MORPH_DATA.

usage: induction.py [quality] [speed]        (default: both)
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import mean

from common import LANGUAGES, command, print_markdown, space

import fitter
import morphdsl
from fitter.induction.induce import induce

SEEDS = (0, 1, 2)


def simlex(vectors, rules, language):
    constraints, _ = fitter.constrain(vectors, rules)
    fitted = (fitter.fit(vectors, constraints, fitter.Settings(seed=s)).vectors for s in SEEDS)
    return mean(fitter.evaluate(result, f"simlex-{language}").rho for result in fitted)


def quality():
    similarity = []
    for language in LANGUAGES:
        vectors = fitter.load_vectors(space(f"{language}.bin"))
        text = induce(vectors, language).text
        rules = morphdsl.parse_rules(text)
        lines = sum(bool(line.partition("#")[0].strip()) for line in text.split("\n"))
        lists = vectors.words, morphdsl.load_word_list(language).words
        strict = all(morphdsl.check_rules(rules, keys).passes(strict=True) for keys in lists)
        (treebank,) = Path(os.environ["MORPH_DATA"], "ud", language).glob("*-test.conllu*")
        score = morphdsl.score_rules(rules, morphdsl.read_gold(treebank), vectors.words)
        accuracy = [f"{a.precision:.2f} / {a.recall:.2f}" for a in (score.overall, score.snowball)]
        before = fitter.evaluate(vectors, f"simlex-{language}").rho
        similarity.append((before, simlex(vectors, rules, language)))
        figures = [f"{rho:.3f}" for rho in similarity[-1]]
        yield language, len(rules.rules), lines, "yes" if strict else "no", *accuracy, *figures
    yield "mean", *[""] * 5, *(f"{mean(column):.3f}" for column in zip(*similarity, strict=True))


def speed():
    for language in LANGUAGES:
        path = space(f"{language}.bin")
        with tempfile.TemporaryDirectory() as folder:
            drafting = ("fitter", "induce", path, "--language", language, "--force")
            running = ("fitter", "run", "--vectors", path, "--rules", f"{language}.morph")
            draft, run = (
                min(command(*line, cwd=folder)[0] for _ in range(2)) for line in (drafting, running)
            )
        yield language, f"{draft:.1f}", f"{run:.1f}", f"{draft / run:.1f}"


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["quality", "speed"]
    if "quality" in wanted:
        sizes = ["space", "paradigms", "lines of rules", "passes --strict"]
        scores = ["precision / recall", "Snowball's", "SimLex, input", "SimLex, fitted"]
        print_markdown(sizes + scores, quality())
    if "speed" in wanted:
        print_markdown(["space", "fitter induce, s", "fitter run, s", "ratio"], speed())
