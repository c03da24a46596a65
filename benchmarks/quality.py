"""The paper's comparison, and the quality of the rules. Name some parts to run only those.

usage: quality.py [methods] [untuned] [rules] [opposites] [new_languages]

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

HERE = Path(__file__).parent
SEEDS = (0, 1, 2)
SIMLEX = [f"simlex-{language}" for language in LANGUAGES]
OTHERS = ["simverb-en", "men-en", "rw-en", *(f"ws353-{language}" for language in LANGUAGES)]
METHODS = {
    "morph-fix": {"method": "morph-fix"},
    "stem": {"method": "stem"},
    "retrofit": {"method": "retrofit"},
    "counter-fit": {"method": "counter-fit"},
    "MFit-A": {"attract_only": True},
    "MFit-AR": {},
    "default": None,
}


def scores(vectors, language, methods):
    """ρ by method and dataset. All but the default use the paper's rules and preset."""
    sets = [load_ratings(name) for name in SIMLEX + OTHERS if name.endswith(language)]
    papers, _ = fitter.constrain(vectors, f"paper/{language}.morph", vet=False)
    ours, _ = fitter.constrain(vectors, f"{language}.morph")

    def measure(space):
        return [fitter.evaluate(space, ratings).rho for ratings in sets]

    def fitted(changes, seed):
        if changes is None:
            return fitter.fit(vectors, ours, fitter.Settings(seed=seed)).vectors
        settings = fitter.Settings.preset("paper", seed=seed, **changes)
        return fitter.fit(vectors, papers, settings, language=language).vectors

    found = {"input": measure(vectors)}
    for name in methods:
        seeds = SEEDS[:1] if "method" in (METHODS[name] or {}) else SEEDS
        found[name] = np.mean([measure(fitted(METHODS[name], seed)) for seed in seeds], axis=0)
    names = [ratings.name for ratings in sets]
    return {method: dict(zip(names, row, strict=True)) for method, row in found.items()}


def merged(parts):
    return {
        method: {k: v for part in parts for k, v in part[method].items()} for method in parts[0]
    }


def print_scores(table, names):
    rows = ([method, *(f"{row[name]:.3f}" for name in names)] for method, row in table.items())
    print_markdown(["", *names], rows)


def methods():
    spaces = ((fitter.load_vectors(space(f"{code}.bin")), code) for code in LANGUAGES)
    table = merged([scores(*named, METHODS) for named in spaces])
    for row in table.values():
        row["mean"] = np.mean([row[name] for name in SIMLEX])
    print_scores(table, [*SIMLEX, "mean"])
    print_scores(table, OTHERS)
    draw(table)


def draw(table):
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    figure, panels = plt.subplots(1, 5, figsize=(9, 2.6), sharey=True, layout="constrained")
    colours = [{"input": "#5d6778", "default": "#1f66c1"}.get(name, "#b9c1cd") for name in table]
    for panel, name in zip(panels, [*SIMLEX, "mean"], strict=True):
        bars = panel.barh(list(table), [row[name] for row in table.values()], color=colours)
        panel.bar_label(bars, fmt="%.3f", padding=2)
        panel.set(title=name, xlim=(0, 0.65), xticks=[])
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
    table = merged([scores(*named, ["MFit-AR", "default"]) for named in spaces])
    print_scores(table, list(table["input"]))


def rules():
    def cells(language, name):
        words = morphdsl.load_word_list(
            language, space(f"{language}.words") if language in LANGUAGES else None
        )
        gold = morphdsl.read_gold(find_dataset(f"ud-{language}-test"))
        score = morphdsl.score_rules(morphdsl.load_rules(name), gold, words.words)
        return [
            f"{a.precision:.3f} / {a.recall:.3f} / {a.f1:.3f}"
            for a in (score.overall, score.snowball)
        ]

    def row(language):
        papers = cells(language, f"paper/{language}.morph")[0] if language in LANGUAGES else ""
        return language, *cells(language, f"{language}.morph"), papers

    every = (*LANGUAGES, "es", "fr", "pl", "fi", "tr")
    print_markdown(["", "our rules", "Snowball", "the paper's rules"], map(row, every))


def opposites():
    lines = (HERE / "opposites.tsv").read_text(encoding="utf-8").splitlines()
    labelled = [line.split("\t") for line in lines if not line.startswith("#")]
    ways = {
        "our rules and vetting": ("", True),
        "our rules alone": ("", False),
        "the paper's rules, vetted": ("paper/", True),
    }
    right, total = Counter(), Counter((code, label) for code, _, _, label in labelled)
    for language in LANGUAGES:
        vectors = fitter.load_vectors(space(f"{language}.bin"))
        for way, (folder, vet) in ways.items():
            constraints, _ = fitter.constrain(vectors, f"{folder}{language}.morph", vet=vet)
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
    """No ratings are at hand, so this asks whether a form's lemma is among its ten neighbours."""

    def row(language):
        name, folder = f"{language}_core_news_md", SPACES / "env" / language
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
        return f"`{name}`", f"{fitted.fitted_words:,}", share(vectors), share(fitted.vectors)

    print_markdown(["pipeline", "words fitted", "before", "after"], map(row, ("es", "fr", "pl")))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (methods, untuned, rules, opposites, new_languages)}
    for name in sys.argv[1:] or parts:
        parts[name]()
