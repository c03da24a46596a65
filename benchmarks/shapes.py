"""Commands and their Python calls on spaces of awkward shapes.

The spaces are 300 words of 2,048 and of 4,096 dimensions, 1,000,000 words of 10 dimensions,
300,000 tagged keys, and the whole Russian space. Name some jobs to run only those that start so.

usage: shapes.py [JOB]...
"""

import contextlib
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from common import command, print_markdown, space, timed

import fitter
from fitter.datasets import find_dataset

NEW_WORDS = {
    "en": ["workings", "unfriendliness", "connectednesses"],
    "ru": ["перепрограммировавшими", "недогуглила", "криптовалютами"],
}
TAGGED = "{word}_{tag}"


def projected(matrix, dimensions):
    return matrix @ np.random.default_rng(0).normal(size=(300, dimensions)).astype(np.float32)


def prepare():
    """Write the inputs into the working folder."""
    sample = fitter.load_vectors(fitter.sample_path("en"))
    rows = np.sort(np.argsort(sample.words)[600:900])  # Words that sort together are often forms.
    words = [sample.words[row] for row in rows]
    for dimensions in (2048, 4096):
        wide = fitter.Vectors(words, projected(sample.matrix[rows], dimensions))
        fitter.save_vectors(wide, f"d{dimensions}.bin")

    narrow = {}
    for language in ("en", "de", "ru"):
        vectors = fitter.load_vectors(space(f"{language}.bin"))
        for word, vector in zip(vectors.words, projected(vectors.matrix, 10), strict=True):
            narrow.setdefault(word, vector)
    words, matrix = list(narrow)[:1_000_000], np.array(list(narrow.values())[:1_000_000])
    fitter.save_vectors(fitter.Vectors(words, matrix), "d10.bin")
    keys = [f"{word}_{tag}" for word in words[:100_000] for tag in ("NOUN", "VERB", "ADJ")]
    fitter.save_vectors(fitter.Vectors(keys, matrix[:100_000].repeat(3, axis=0)), "tagged.bin")

    Path("ru.bin").symlink_to(space("ru.bin"))
    for language, new in NEW_WORDS.items():
        Path(f"{language}.txt").write_text("\n".join(new), encoding="utf-8")


def jobs():
    """Each job's command line, the space that its Python call is given, and that call."""

    def extend(name, language, rules=None):
        line = f"extend {name} --words {language}.txt -o out.bin"
        if rules:
            line += f" --rules {rules}"
        return line, name, partial(fitter.extend, words=NEW_WORDS[language], rules=rules)

    def fit(vectors, key_pattern=None):
        vectors = vectors.with_pattern(key_pattern)
        fitter.fit(vectors, fitter.constrain(vectors, "en.morph")[0])

    def run(name, flags="", key_pattern=None):
        line = f"run --vectors {name} --rules en.morph -o out.bin {flags}"
        return line, name, partial(fit, key_pattern=key_pattern)

    ratings = find_dataset("simverb-en")
    yield extend("ru.bin", "ru")
    yield extend("ru.bin", "ru", "ru.morph")
    yield extend("d4096.bin", "en")
    yield run("d2048.bin")
    yield run("d10.bin", "--report report.html --save-constraints saved")
    yield run("tagged.bin", f"--key-pattern {TAGGED}", TAGGED)
    yield "explain make --vectors d2048.bin --rules en.morph", "d2048.bin", fit
    yield (
        f"eval d10.bin {ratings} --against d10.bin --limit 50000",
        "d10.bin",
        lambda vectors: fitter.evaluate(vectors, ratings, against=vectors),
    )
    yield "neighbours d10.bin walk", "d10.bin", partial(fitter.neighbours, words="walk")
    yield "convert d10.bin out.vec", "d10.bin", lambda v: fitter.save_vectors(v, "out.vec")
    yield (
        "induce d10.bin --language en -o draft.morph --force",
        "d10.bin",
        partial(fitter.induce, language="en"),
    )


def measured(function):
    """The seconds on the clock, and those of the processor in this process and its children."""
    before = sum(os.times()[:4])
    seconds, _ = timed(function)
    return f"{seconds:.2f} ({sum(os.times()[:4]) - before:.2f})"


def main(wanted):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        prepare()
        # These compile the kernels, and load them into this process.
        sample = fitter.load_vectors(fitter.sample_path("en"))
        fitter.save_vectors(fitter.extend(sample, NEW_WORDS["en"]).vectors, "out.vec")
        fitter.fit(sample, fitter.constrain(sample, "en.morph")[0])
        rows = []
        for line, name, call in jobs():
            if line.startswith(wanted):
                as_command = measured(partial(command, "fitter", *line.split()))
                in_python = measured(partial(call, fitter.load_vectors(name)))
                rows.append([f"`{line.strip()}`", as_command, in_python])
    print_markdown(["seconds (processor seconds)", "command", "call on a loaded space"], rows)


if __name__ == "__main__":
    main(tuple(sys.argv[1:]) or "")
