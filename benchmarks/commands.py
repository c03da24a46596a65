"""Every command and its Python call, on a small input and on one ten times as large.

The inputs are ones that nothing was tuned to: the cased English spaCy pipeline, and wordfreq's
Polish. Name some jobs to run only those that start so.

usage: commands.py [JOB]...
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import command, giant_lexicon, print_markdown, space, timed

import fitter
import morphdsl
from fitter.datasets import find_dataset

SIZES = (40_000, 400_000)


def prepare(cased, size):
    """Write the inputs into the working folder."""
    vectors = fitter.Vectors(cased.words[:size], cased.matrix[:size])
    for name in ("v.bin", "v.vec", "v.vec.gz", "v.bin.zst"):
        fitter.save_vectors(vectors, name)
    for dimensions in (50, 1000):
        turn = np.random.default_rng(0).normal(size=(300, dimensions)).astype(np.float32)
        fitter.save_vectors(
            fitter.Vectors(vectors.words, vectors.matrix @ turn), f"d{dimensions}.bin"
        )
    plain = [word for word in vectors.words if word.isalpha()]
    lists = {
        "giant.txt": map(" ".join, giant_lexicon(plain)),
        "pl.txt": morphdsl.load_word_list("pl").words[:size],
        "new.txt": [word + "ish" for word in plain[: size // 100]],
    }
    for name, lines in lists.items():
        Path(name).write_text("\n".join(lines), encoding="utf-8")
    Path("edited.morph").write_text(
        'include "pl.morph"\nattract extra: ~ -> ~ż\n', encoding="utf-8"
    )


def jobs():
    """Each job's name, command line and Python call."""
    gold, ratings = find_dataset("ud-pl-dev"), find_dataset("simlex-en")

    def polish():
        return morphdsl.load_word_list("pl", Path("pl.txt")).words

    def on_words(line, call):
        return (
            line.split()[0],
            f"morphdsl {line} --vocab pl.txt",
            lambda: call(morphdsl.load_rules("pl.morph"), polish()),
        )

    def on_vectors(line, call):
        return line.split()[0], f"fitter {line}", lambda: call(fitter.load_vectors("v.bin"))

    def run(name, vectors="v.bin", method="attract-repel", **source):
        source = source or {"rules": "en.morph"}
        flags = "".join(f" --{key} {value}" for key, value in source.items())
        settings = fitter.Settings(method=method)
        options = fitter.RunOptions(vectors=vectors, settings=settings, **source)
        return (
            name,
            f"fitter run --vectors {vectors} --method {method}{flags}",
            lambda: fitter.run(options),
        )

    def save(rules, words):
        morphdsl.save_constraints(morphdsl.compile_rules(rules, words), Path("saved"), rules)

    def diff(rules, words):
        morphdsl.diff_rules(rules, morphdsl.load_rules("edited.morph"), words)

    def extend(vectors):
        extended = fitter.extend(vectors, Path("new.txt").read_text(encoding="utf-8").split())
        fitter.save_vectors(extended.vectors, "out.bin")

    yield on_words("compile pl.morph -o saved", save)
    yield on_words("check pl.morph", morphdsl.check_rules)
    yield on_words("explain pl.morph kota", lambda r, w: morphdsl.explain_word(r, "kota", w))
    yield on_words(
        f"score pl.morph --gold {gold}",
        lambda r, w: morphdsl.score_rules(r, morphdsl.read_gold(gold), w),
    )
    yield on_words("diff pl.morph edited.morph", diff)
    yield run("run, binary")
    yield run("run, text", "v.vec")
    yield run("run, text in gz", "v.vec.gz")
    yield run("run, binary in zst", "v.bin.zst")
    yield run("run, 50 dimensions", "d50.bin")
    yield run("run, 1,000 dimensions", "d1000.bin")
    yield run("run, one giant component", attract="giant.txt")
    yield run("run, with a report", rules="en.morph", report="report.html")
    for method in ("morph-fix", "stem", "retrofit", "counter-fit"):
        yield run(f"run, {method}", method=method)
    yield on_vectors(f"eval v.bin {ratings}", lambda v: fitter.evaluate(v, ratings))
    yield on_vectors("neighbours v.bin walk", lambda v: fitter.neighbours(v, "walk"))
    yield on_vectors("convert v.bin out.vec", lambda v: fitter.save_vectors(v, "out.vec"))
    yield on_vectors("words v.bin", lambda v: v.words)
    yield on_vectors(
        "induce v.bin --language en -o draft.morph --force", lambda v: fitter.induce(v, "en")
    )
    yield on_vectors("extend v.bin --words new.txt -o out.bin", extend)


def main(wanted):
    cased, seconds = fitter.load_vectors(space("spacy/en"), limit=SIZES[-1]), {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            prepare(cased, size)
            for name, line, call in jobs():
                if name.startswith(wanted):
                    in_python, _ = timed(call, repeats=2)
                    seconds.setdefault(name, []).append((command(*line.split())[0], in_python))
    rows = (
        [
            name,
            *(f"{a:.2f} / {b:.2f}" for a, b in (small, large)),
            "{:.2f} / {:.2f}".format(*np.divide(large, small) / 10),
        ]
        for name, (small, large) in seconds.items()
    )
    sizes = (f"{size:,} words, s" for size in SIZES)
    print_markdown(["command / Python call", *sizes, "growth in time a word"], rows)
    with tempfile.TemporaryDirectory() as folder:
        cold = {**os.environ, "NUMBA_CACHE_DIR": folder}
        first, second = (command("fitter", "run", cwd=folder, env=cold)[0] for _ in range(2))
    print(f"`fitter run` on the sample: {first:.1f} s after an install, then {second:.1f} s.")


if __name__ == "__main__":
    main(tuple(sys.argv[1:]) or "")
