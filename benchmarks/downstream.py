#!/usr/bin/env python3
"""The tables of docs/probes-method.md: dialogue state tracking and tagging."""

import argparse
import json
import time
from pathlib import Path
from statistics import mean

import attrs
from common import LANGUAGES, print_markdown, space

import fitter
from fitter.probes.comparing import Result
from fitter.probes.dialogues import load_dialogues
from fitter.probes.tagging import probe_tagging
from fitter.probes.tracking import probe_dst
from fitter.probes.treebanks import load_treebank
from fitter.probes.unknown import METHODS

HOLD_OUT = 0.1
FITS = {
    "input": None,
    "morph-fixed": ("paper/{}.morph", fitter.Settings.preset("paper", method="morph-fix")),
    "MFit-A": ("paper/{}.morph", fitter.Settings.preset("paper", attract_only=True)),
    "MFit-AR": ("paper/{}.morph", fitter.Settings.preset("paper")),
    "our default": ("{}.morph", fitter.Settings()),
}


def track(language, name, seeds):
    vectors = fitter.load_vectors(space(f"{language}.bin"))
    if FITS[name]:
        rules, settings = FITS[name]
        constraints, _ = fitter.constrain(vectors, rules.format(language))
        vectors = fitter.fit(vectors, constraints, settings, language=language).vectors
    return probe_dst({name: vectors}, load_dialogues(language), seeds=seeds)[0]


def tag(language, method, seeds):
    spaces, treebank = (
        {language: fitter.load_vectors(space(f"{language}.bin"))},
        load_treebank(language),
    )
    return probe_tagging(spaces, treebank, methods=[method], hold_out=HOLD_OUT, seeds=seeds)[0]


def measured(probe, language, name, seeds, folder):
    """The result, and its processor seconds."""
    kept = folder and folder / f"{language}-{name}-{seeds}.json"
    if kept and kept.exists():
        fields, seconds = json.loads(kept.read_text())
        return Result(**fields), seconds
    start = time.process_time()
    result = probe(language, name, seeds)
    seconds = time.process_time() - start
    if kept:
        folder.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps([attrs.asdict(result), seconds]))
    return result, seconds


def averaged(results):
    """Over the languages, seed by seed."""
    seeds = zip(*(result.runs for result in results), strict=True)
    runs = [{name: mean(run[name] for run in runs) for name in runs[0]} for runs in seeds]
    return attrs.evolve(results[0], runs=runs, coverage=mean(each.coverage for each in results))


def points(estimate, sign=""):
    if estimate is None:
        return ""
    margin = f" ± {100 * (estimate.interval[1] - estimate.mean):.1f}" if estimate.interval else ""
    return f"{100 * estimate.mean:{sign}.1f}{margin}"


def dialogue_table(results):
    rows = [
        [
            language,
            name,
            points(result.score("joint_goal")),
            points(result.gain("joint_goal", next(iter(found.values()))), "+"),
            points(result.score("request")),
        ]
        for language, found in results.items()
        for name, result in found.items()
    ]
    print_markdown(["language", "vectors", "joint goal", "gain", "request"], rows)


def tagging_table(results):
    methods = list(next(iter(results.values())))
    results["mean"] = {
        name: averaged([each[name] for each in results.values()]) for name in methods
    }
    groups = {"held-out": "held_out_", "unknown": "unknown_", "all": ""}
    scores = {
        f"{group} {label}": prefix + name
        for group, prefix in groups.items()
        for label, name in (("POS", "pos"), ("F1", "attributes"))
    }
    rows = [
        [language, name, *(points(result.score(score)) for score in scores.values())]
        for language, found in results.items()
        for name, result in found.items()
    ]
    print_markdown(["language", "method", *scores], rows)
    *others, last = results["mean"].values()
    rows = [
        [other.method, *(points(last.gain(score, other), "+") for score in scores.values())]
        for other in others
    ]
    print_markdown([f"mean gain of {last.method} over", *scores], rows)


def main():
    probes = {
        "dst": (track, dialogue_table, LANGUAGES[:3], FITS, 4),
        "tagging": (tag, tagging_table, LANGUAGES, METHODS, 3),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", choices=probes)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES)
    parser.add_argument("--only", nargs="+", choices=[*FITS, *METHODS], help="rows to measure")
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--resume", type=Path, metavar="DIR", help="keep and reuse finished rows")
    options = parser.parse_args()
    probe, table, languages, names, seeds = probes[options.probe]
    seeds, results, slowest = options.seeds or seeds, {}, 0
    for language in options.languages or languages:
        for name in options.only or names:
            result, seconds = measured(probe, language, name, seeds, options.resume)
            results.setdefault(language, {})[name] = result
            slowest = max(slowest, seconds)
    table(results)
    print(f"The slowest row took {slowest:.0f} processor seconds for {seeds} seed(s).")


if __name__ == "__main__":
    main()
