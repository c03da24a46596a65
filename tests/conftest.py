import os
import signal
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import fitter
import morphdsl
from fitter.cli import main as fitter_main
from morphdsl.cli import main as morphdsl_main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and some tests need it to arrive.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MORPH_DATA", raising=False)


@pytest.fixture
def write():
    def write_file(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def cli():
    """Runs a command line, and checks its exit code and that no exception escaped."""

    def invoke(line, code=0):
        program, *arguments = line.split() if isinstance(line, str) else map(str, line)
        main = {"morphdsl": morphdsl_main, "fitter": fitter_main}[program]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return invoke


@pytest.fixture
def links():
    """The attract and the repel pairs that some rules make, each as a set of "word word"."""

    def compiled(rules, words, language="en", **options):
        rule_set = morphdsl.parse_rules(f"language {language}\n{rules}")
        constraints = morphdsl.compile_rules(rule_set, words.split(" "), **options)
        return tuple(
            {f"{left} {right}" for left, right, _ in constraints.named(pairs)}
            for pairs in (constraints.attract, constraints.repel)
        )

    return compiled


@pytest.fixture
def random_space():
    """Vectors of assorted lengths for these words, and for some others in no constraint."""

    def space(words, others=30, dimensions=20, seed=0):
        words = [*(words.split() if isinstance(words, str) else words)]
        words += [f"other{number}" for number in range(others)]
        random = np.random.default_rng(seed)
        scales = random.uniform(0.2, 9, (len(words), 1))
        return fitter.Vectors.from_arrays(
            words, random.normal(size=(len(words), dimensions)) * scales
        )

    return space


@pytest.fixture
def reference_space():
    def path(name):
        folder = Path(os.environ.get("MORPH_SPACES", "~/.cache/morph-spaces")).expanduser()
        if not (folder / name).exists():
            pytest.skip("needs the reference spaces of benchmarks/make_spaces.py")
        return folder / name

    return path
