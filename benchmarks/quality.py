"""The paper's comparison, and other measures of fitted vectors. Name parts to run only those.

usage: quality.py [methods] [untuned] [small] [opposites] [new_languages]

`methods` also draws docs/comparison.svg.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from common import LANGUAGES, SPACES, print_markdown, space

import fitter
import morphdsl
from fitter.datasets import find_dataset
from fitter.evaluation.ratings import load_ratings
from fitter.vectors import pair_cosines, unit
from grammar import analogy_accuracy, grammar_accuracy

HERE = Path(__file__).parent
SEEDS = (0, 1, 2)
SIMLEX = [f"simlex-{language}" for language in LANGUAGES]
OTHERS = ["simverb-en", "men-en", "rw-en", *(f"ws353-{language}" for language in LANGUAGES)]
HARMS = ["grammar", "semantic analogies", "syntactic analogies", "false links"]
WHITENING_WORDS = 50_000


def by_the_paper(**changes):
    def method(vectors, language, seed):
        constraints, _ = fitter.constrain(vectors, f"paper/{language}.morph")
        settings = fitter.Settings.preset("paper", seed=seed, **changes)
        return fitter.fit(vectors, constraints, settings).vectors

    return method


def by_our_rules(**changes):
    def method(vectors, language, seed):
        constraints, _ = fitter.constrain(vectors, f"{language}.morph")
        return fitter.fit(vectors, constraints, fitter.Settings(seed=seed, **changes)).vectors

    return method


def commonest(vectors, language, count):
    return np.argsort(-vectors.keys.zipf(language), kind="stable")[:count]


def whitened(vectors, language, seed):
    """No rules: the unit vectors are centred and whitened on the commonest words."""
    common = vectors.unit_rows(commonest(vectors, language, WHITENING_WORDS))
    variances, axes = np.linalg.eigh(np.cov(common.T))
    whitening = ((axes / np.sqrt(variances)) @ axes.T).astype(np.float32)
    return fitter.Vectors(vectors.words, (unit(vectors.matrix) - common.mean(axis=0)) @ whitening)


# Each method has a function and the seeds that it is averaged over.
METHODS = {
    "input": (lambda vectors, language, seed: vectors, SEEDS[:1]),
    "morph-fix": (by_the_paper(method="morph-fix"), SEEDS[:1]),
    "stem": (by_the_paper(method="stem"), SEEDS[:1]),
    "retrofit": (by_the_paper(method="retrofit"), SEEDS[:1]),
    "counter-fit": (by_the_paper(method="counter-fit"), SEEDS[:1]),
    "whitening": (whitened, SEEDS[:1]),
    "MFit-A": (by_the_paper(attract_only=True), SEEDS),
    "MFit-AR": (by_the_paper(), SEEDS),
    "no maps": (by_our_rules(generalise=False), SEEDS),
    "default": (by_our_rules(), SEEDS),
}


def similarity(vectors, language):
    names = [name for name in SIMLEX + OTHERS if name.endswith(language)]
    return {name: fitter.evaluate(vectors, load_ratings(name)).rho for name in names}


def similarity_and_harms(vectors, language):
    found = similarity(vectors, language)
    found[f"grammar-{language}"] = grammar_accuracy(vectors, language)
    if language == "en":
        found |= {f"{kind} analogies": share for kind, share in analogy_accuracy(vectors).items()}
    for code, *pair in read_table("false-links.tsv"):
        if code == language:
            left, right = (np.array([vectors.index[word]]) for word in pair)
            found[f"false-link-{pair[0]}"] = pair_cosines(vectors.matrix, left, right)[0]
    return found


def read_table(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def scores(spaces, methods, measure=similarity):
    """The figures of each method on some spaces, each given with its language."""
    table = {name: {} for name in methods}
    for vectors, language in spaces:
        for name in methods:
            method, seeds = METHODS[name]
            runs = [measure(method(vectors, language, seed), language) for seed in seeds]
            table[name] |= {key: np.mean([run[key] for run in runs]) for key in runs[0]}
    return table


def print_scores(table, names):
    rows = ([method, *(f"{row[name]:.3f}" for name in names)] for method, row in table.items())
    print_markdown(["", *names], rows)


def methods():
    spaces = ((fitter.load_vectors(space(f"{code}.bin")), code) for code in LANGUAGES)
    table = scores(spaces, METHODS, similarity_and_harms)
    for row in table.values():
        row["mean"] = np.mean([row[name] for name in SIMLEX])
        row["mean of these"] = np.mean([row[name] for name in OTHERS])
        row["grammar"] = np.mean([row[f"grammar-{code}"] for code in LANGUAGES])
        row["false links"] = np.mean([row[key] for key in row if key.startswith("false-link-")])
    print_scores(table, [*SIMLEX, "mean"])
    print_scores(table, [*OTHERS, "mean of these"])
    print_scores(table, HARMS)
    draw(table)


def draw(table):
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    figure, panels = plt.subplots(1, 5, figsize=(9, 3), sharey=True, layout="constrained")
    colours = [{"input": "#5d6778", "default": "#1f66c1"}.get(name, "#b9c1cd") for name in table]
    for panel, name in zip(panels, [*SIMLEX, "mean"], strict=True):
        bars = panel.barh(list(table), [row[name] for row in table.values()], color=colours)
        panel.bar_label(bars, fmt="%.3f", padding=2)
        panel.set(title=name, xlim=(0, 0.75), xticks=[])
        panel.spines[["top", "right", "bottom"]].set_visible(False)
        panel.tick_params(length=0)
    panels[0].invert_yaxis()
    figure.supxlabel("Spearman's ρ with SimLex-999", fontsize=9)
    figure.savefig(
        HERE.parent / "docs" / "comparison.svg", metadata={"Date": None, "Creator": None}
    )


def untuned():
    """Spaces on which no setting was chosen: two cased pipelines, and Russian news vectors."""
    from natasha import NewsEmbedding

    news = NewsEmbedding()
    spaces = [(fitter.load_vectors(space(f"spacy/{code}")), code) for code in ("en", "de")]
    spaces.append((fitter.Vectors.from_arrays(news.vocab.words, news.pq.unpack()), "ru"))
    table = scores(spaces, ["input", "MFit-AR", "default"])
    print_scores(table, list(table["input"]))


def small():
    """The English space cut down: to its commonest words, or to its first principal axes."""
    whole = fitter.load_vectors(space("en.bin"))
    spaces = {}
    for count in (10_000, 3000):
        rows = commonest(whole, "en", count)
        words = [whole.words[row] for row in rows]
        spaces[f"{count:,} words"] = fitter.Vectors(words, whole.matrix[rows])
    common = whole.unit_rows(commonest(whole, "en", WHITENING_WORDS))
    _, axes = np.linalg.eigh(common.T @ common)
    spaces["50 dimensions"] = fitter.Vectors(whole.words, whole.matrix @ axes[:, -50:])
    table = {}
    for name, vectors in spaces.items():
        for method, row in scores([(vectors, "en")], ["input", "default"]).items():
            table[f"{name}, {method}"] = row
    print_scores(table, list(row))


def opposites():
    labelled = read_table("opposites.tsv")
    ways = {
        "our rules and vetting": ("", True),
        "our rules alone": ("", False),
        "the paper's rules, vetted": ("paper/", True),
    }
    right, total = Counter(), Counter((code, label) for code, _, _, label in labelled)
    for language in LANGUAGES:
        vectors = fitter.load_vectors(space(f"{language}.bin"))
        for way, (folder, vet) in ways.items():
            constraints, _ = fitter.constrain(vectors, f"{folder}{language}.morph")
            if vet:
                constraints = fitter.fit(vectors, constraints).constraints
            repelled = {frozenset(pair[:2]) for pair in constraints.named(constraints.repel)}
            for code, *pair, label in labelled:
                if code == language:
                    right[way, code, label] += (frozenset(pair) in repelled) == (label == "true")

    def shares(way, codes):
        return " / ".join(
            f"{sum(right[way, c, label] for c in codes) / sum(total[c, label] for c in codes):.0%}"
            for label in ("false", "true")
        )

    groups = [*([code] for code in LANGUAGES), LANGUAGES]
    sizes = [
        " / ".join(str(sum(total[c, label] for c in codes)) for label in ("false", "true"))
        for codes in groups
    ]
    rows = [[way, *(shares(way, codes) for codes in groups)] for way in ways]
    print_markdown(["false gone / true kept", *LANGUAGES, "all"], [*rows, ["pairs", *sizes]])


def new_languages():
    """Only Croatian has ratings, so this asks whether a form's lemma is among its ten nearest."""

    def row(language):
        name = f"{language}_core_news_{'lg' if language == 'hr' else 'md'}"
        folder = SPACES / "env" / language
        if not folder.exists():
            create = ["micromamba", "create", "-qy", "-p", folder, "--no-deps", "-c", "conda-forge"]
            subprocess.run([*create, "python=3.11", f"spacy-model-{name}=3.8.0"], check=True)
        vectors = fitter.load_vectors(next(folder.glob(f"lib/python3.11/site-packages/{name}")))
        gold = morphdsl.read_gold(find_dataset(f"ud-{language}-test"))
        pairs = dict.fromkeys((entry.form.lower(), entry.lemma.lower()) for entry in gold)
        pairs = [(a, b) for a, b in pairs if a != b and a in vectors and b in vectors][:1000]

        def share(space):
            near = fitter.neighbours(space, [form for form, _ in pairs])
            return (
                f"{np.mean([lemma in [n.word for n in near[form]] for form, lemma in pairs]):.0%}"
            )

        fitted = fitter.fit(vectors, fitter.constrain(vectors, f"{language}.morph")[0])
        cells = [f"`{name}`", f"{fitted.fitted_words:,}", share(vectors), share(fitted.vectors)]
        if language != "hr":
            return [*cells, ""]
        ratings = load_ratings("simlex-hr")
        before, after = (
            fitter.evaluate(fitter.Vectors(one.words, one.matrix), ratings)
            for one in (vectors, fitted.vectors)
        )
        return [*cells, f"{before.rho:.3f} to {after.rho:.3f}"]

    headings = ["pipeline", "words fitted", "before", "after", "SimLex"]
    print_markdown(headings, map(row, ("el", "es", "fr", "hr", "nl", "pl", "pt")))


if __name__ == "__main__":
    every = (methods, untuned, small, opposites, new_languages)
    parts = {part.__name__: part for part in every}
    for name in sys.argv[1:] or parts:
        parts[name]()
