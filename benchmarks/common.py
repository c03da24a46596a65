"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

LANGUAGES = ("en", "de", "it", "ru")
SPACES = Path(os.environ.get("MORPH_SPACES", "~/.cache/morph-spaces")).expanduser()


def space(name):
    """A file that make_spaces.py builds, such as `ru.bin`."""
    if not (SPACES / name).exists():
        sys.exit(f"{SPACES / name} is missing; run benchmarks/make_spaces.py first")
    return SPACES / name


def timed(function, repeats=1):
    """The least time in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        result = None  # free the last result before making the next
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def command(*arguments, cwd=None, env=None):
    """Run an installed command; return its seconds and its peak memory in MB."""
    program = Path(sys.executable).parent / arguments[0]
    # A small go-between starts it, since a child inherits its parent's peak memory.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", measure, program, *map(str, arguments[1:])]
    done = subprocess.run(line, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def print_markdown(headings, rows):
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def giant_lexicon(words, share=0.3):
    """Pairs like WordNet's: a random tree over some of the words, with as many cross-links."""
    random = np.random.default_rng(0)
    rows = random.permutation(len(words))[: int(share * len(words))]
    later = np.arange(1, len(rows))
    partners = np.r_[random.integers(later), random.integers(len(rows), size=len(later))]
    pairs = zip(rows[np.r_[later, later]], rows[partners], strict=True)
    return [(words[left], words[right]) for left, right in pairs]
