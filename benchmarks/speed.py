"""morphdsl beside its baselines, in one run. Name some parts to run only those.

usage: speed.py [fit] [rules] [files] [pipeline] [start] [large] [shapes] [threads]

`threads` also times an earlier release, if $EARLIER_FITTER names its `fitter` command.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from baselines import plain_python_rules, pytorch_fit, pytorch_rate
from common import command, giant_lexicon, print_markdown, space, timed

import fitter
import morphdsl

PAPER = fitter.Settings.preset("paper")


def as_array(pairs):
    return np.column_stack((pairs.left, pairs.right))


def versus(job, theirs, ours):
    return job, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.3g}"


def fit(folder):
    """From constraints to a fitted copy, against PyTorch's rate once it is set up."""
    vectors = fitter.load_vectors(space("ru.bin"))
    cases = {
        "fit ru, the paper's rules": fitter.constrain(vectors, "paper/ru.morph")[0],
        "fit ru, one giant component": fitter.constrain(
            vectors, attract=giant_lexicon(vectors.words)
        )[0],
    }
    for job, constraints in cases.items():
        ours, result = timed(lambda c=constraints: fitter.fit(vectors, c, PAPER), repeats=3)
        rate, _ = pytorch_rate(vectors.matrix, as_array(result.attract), as_array(result.repel))
        rates = f"{rate:,.0f} visits/s", f"{result.pair_visits / ours:,.0f} visits/s"
        yield job, *rates, f"{result.pair_visits / ours / rate:.1f}"


def rules(folder):
    words = morphdsl.load_word_list("ru", space("ru.words")).words

    def compile_ours():
        constraints = morphdsl.compile_rules(morphdsl.load_rules("paper/ru.morph"), words)
        return constraints.attract, constraints.repel

    ours, our_pairs = timed(compile_ours, repeats=3)
    theirs, their_pairs = timed(lambda: plain_python_rules(words, "ru"), repeats=3)
    assert list(map(len, our_pairs)) == list(map(len, their_pairs))
    yield versus("compile the paper's ru rules", theirs, ours)

    listed = morphdsl.load_word_list("ru").words
    theirs, _ = timed(lambda: plain_python_rules(listed, "ru"), repeats=3)
    for name in ("paper/ru.morph", "ru.morph"):
        for line in (
            ["explain", name, "книга"],
            ["explain", name, "книга", "книгами"],
            ["check", name],
        ):
            ours = min(command("morphdsl", *line)[0] for _ in range(3))
            yield versus(f"`morphdsl {' '.join(line)}` (baseline: compiling)", theirs, ours)
    russian, finnish = (
        min(command("morphdsl", "compile", name, cwd=folder)[0] for _ in range(3))
        for name in ("ru.morph", "fi.morph")
    )
    yield versus("`morphdsl compile fi.morph` (baseline: `ru.morph`)", russian, finnish)


def files(folder):
    from gensim.models import KeyedVectors

    vectors = fitter.load_vectors(space("de.bin"), limit=100_000)
    for name, binary in (("text", False), ("binary", True)):
        path = folder / ("v.bin" if binary else "v.vec")
        writing, _ = timed(lambda p=path: fitter.save_vectors(vectors, p), repeats=3)
        reading, _ = timed(lambda p=path: fitter.load_vectors(p), repeats=3)
        repeats = 3 if binary else 1
        load = KeyedVectors.load_word2vec_format
        theirs, keyed = timed(lambda p=path, b=binary, f=load: f(p, binary=b), repeats)
        yield versus(f"read {name}, 100,000 × 300", theirs, reading)
        save = keyed.save_word2vec_format
        theirs, _ = timed(lambda p=path, b=binary, f=save: f(p, binary=b), repeats)
        yield versus(f"write {name}", theirs, writing)


def pipeline(folder):
    """Ours is the whole command; the baseline is not charged for starting up."""
    from gensim.models import KeyedVectors

    line = ["run", "--vectors", space("de.vec"), "--rules", "paper/de.morph", "--preset", "paper"]
    ours, peak = min(command("fitter", *line, cwd=folder) for _ in range(3))
    reading, keyed = timed(lambda: KeyedVectors.load_word2vec_format(space("de.vec")))

    def pairs():
        index, kinds = keyed.key_to_index, plain_python_rules(keyed.index_to_key, "de")
        return [np.array([(index[a], index[b]) for a, b in kind]) for kind in kinds]

    compiling, kinds = timed(pairs)
    _, threads = pytorch_rate(keyed.vectors, *kinds)
    fitting, (keyed.vectors, _, _) = timed(lambda: pytorch_fit(keyed.vectors, *kinds, threads))
    writing, _ = timed(lambda: keyed.save_word2vec_format(folder / "theirs.vec"))
    parts = (reading, compiling, fitting, writing)
    job = "`fitter run` on de.vec, text to text ({:.0f} + {:.0f} + {:.0f} + {:.0f} s)".format(
        *parts
    )
    yield versus(job, sum(parts), ours)
    yield memory("that run", keyed.vectors.nbytes, peak)


def start(folder):
    theirs = min(command("python", "-c", "import numba, scipy.sparse")[0] for _ in range(7))
    ours = min(command("fitter", "run", "--rules", "en.morph", cwd=folder)[0] for _ in range(7))
    yield versus("`fitter run` on the sample (baseline: importing Numba and scipy)", theirs, ours)
    line = ["fitter", "run", "--vectors", space("ru.bin"), "--rules"]
    theirs, _ = min(
        command(*line, "paper/ru.morph", "--preset", "paper", cwd=folder) for _ in range(3)
    )
    ours, peak = min(command(*line, "ru.morph", cwd=folder) for _ in range(3))
    yield versus("default `fitter run` on ru.bin (baseline: the paper's recipe)", theirs, ours)
    yield memory("that run", space("ru.bin").stat().st_size, peak)


def shapes(folder):
    """Rules of one shape beside suffix rules that do as much, on wordfreq's German words."""
    words = morphdsl.load_word_list("de").words
    slots = "[a, e, i, n, r, s, t, u, g]" * 4
    particles = "part P = [ab, an, auf, aus, ein, mit, nach, vor, zu]\n"
    consonants = (
        "part C = {b, d, f, g, h, k, l, m, n, p, r, s, t, w, z}\npart V = {a, e, i, o, u}\n"
    )
    cases = {
        "four prefix slots of nine": (f"attract r: ~ -> ~{slots}", f"attract r: ~ -> {slots}~"),
        "a separable particle": (
            "paradigm r: ~en -> ~{e, t}, ge~t",
            particles + "paradigm r: P~en -> P~{e, t}, Pge~t",
        ),
        "partial reduplication": (
            "attract r: ~ -> ~n",
            consonants + "attract r: CV~ -> CVCV~, CV~s",
        ),
    }
    for job, texts in cases.items():
        seconds, counts = [], []
        for text in texts:
            rules = morphdsl.parse_rules(f"language de\n{text}")
            took, pairs = timed(lambda r=rules: morphdsl.compile_rules(r, words).attract, repeats=5)
            seconds.append(took)
            counts.append(len(pairs))
        yield versus(f"{job}, {counts[1]:,} pairs (baseline: suffixes, {counts[0]:,})", *seconds)


def threads(folder):
    """The default job on de.vec. The runs take turns, as the machine's speed drifts."""
    line = ["run", "--vectors", space("de.vec"), "--rules", "de.morph"]
    cores, times = os.sched_getaffinity(0), {}

    def note(name, program, *options):
        (folder / "de.fitted.vec").unlink(missing_ok=True)
        times.setdefault(name, []).append(command(program, *line, *options, cwd=folder)[0])

    for _ in range(4):
        note("ours", "fitter", "--threads", "2")
        note("`--threads 1`", "fitter", "--threads", "1")
        if "EARLIER_FITTER" in os.environ:
            note("the earlier release", os.environ["EARLIER_FITTER"], "--threads", "2")
        os.sched_setaffinity(0, {min(cores)})
        note("one core", "fitter")
        os.sched_setaffinity(0, cores)
    ours = min(times.pop("ours"))
    for name, theirs in times.items():
        yield versus(f"default `fitter run` on de.vec (baseline: {name})", min(theirs), ours)


def large(folder):
    block = np.random.default_rng(0).normal(size=(300_000, 300)).astype(np.float32).round(5)
    letters = str.maketrans("0123456789", "abcfhjklmo")
    seconds, reading = [], []
    for copies in (1, 10):
        words = [f"{n // 2:07}".translate(letters) + "s" * (n % 2) for n in range(300_000 * copies)]
        fitter.save_vectors(fitter.Vectors(words, np.tile(block, (copies, 1))), folder / "big.vec")
        line = ["run", "--vectors", "big.vec", "--rules", "paper/en.morph", "--preset", "paper"]
        took, peak = min(command("fitter", *line, cwd=folder) for _ in range(2))
        seconds.append(took / copies)
        reading.append(timed(lambda: fitter.load_vectors(folder / "big.vec"), 2)[0] / copies)
    yield versus("read 3,000,000 × 300 as text, a tenth (baseline: 300,000)", *reading)
    yield versus("`fitter run` on 3,000,000 × 300, a tenth (baseline: 300,000)", *seconds)
    yield memory("that run", 10 * block.nbytes, peak)


def memory(job, matrix_bytes, peak):
    allowed = 1.5 * matrix_bytes / 1e6 + 600
    job = f"peak memory of {job} (baseline: 1.5 × matrix + 600 MB)"
    return job, f"{allowed:,.0f} MB", f"{peak:,.0f} MB", f"{allowed / peak:.1f}"


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (fit, rules, files, pipeline, start, large, shapes, threads)
    }
    with tempfile.TemporaryDirectory() as scratch:
        rows = (row for name in sys.argv[1:] or parts for row in parts[name](Path(scratch)))
        print_markdown(["job", "baseline", "morphdsl", "times better"], rows)
