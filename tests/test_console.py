"""Both commands, in processes of their own, with awkward streams and signals."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
COMPILE = "morphdsl compile en.morph --vocab words.txt"

# This sends Ctrl-C as a module is imported, and may then fail as NumPy's own import does.
INTERRUPTED = """
import runpy, signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {error}

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
runpy.run_module({package!r}, run_name="__main__")
"""


@pytest.fixture(autouse=True)
def _words(_empty_folder, write):
    write("words.txt", "walk\nwalks\n")


def shell(line, **variables):
    command = f'"{sys.executable}" -m {line}'
    environment = os.environ | variables
    return subprocess.run(
        command, shell=True, capture_output=True, encoding="utf-8", env=environment
    )


def test_help_is_printed_whatever_the_encoding():
    for line in ("fitter --help", "fitter run --help"):
        done = shell(line, PYTHONIOENCODING="cp1252")
        assert (done.returncode, done.stderr) == (0, "")
    assert "λ" in done.stdout


@posix_only
@pytest.mark.parametrize("closing", [">&-", ">&- 2>&-"])
def test_a_command_does_its_work_with_its_streams_closed(closing):
    assert shell(f"{COMPILE} {closing}").returncode == 0
    assert "walks" in Path("constraints/attract.tsv").read_text()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("line", ["fitter --help", COMPILE])
def test_a_full_stdout_gets_a_message(line):
    done = shell(f"{line} >/dev/full")
    assert done.returncode == 1
    assert done.stderr.endswith("error: the system: No space left on device\n")


@pytest.mark.parametrize(
    ("line", "module", "error"),
    [
        ("morphdsl --help", "click", "KeyboardInterrupt"),
        ("fitter --help", "click", "KeyboardInterrupt"),
        (COMPILE, "numpy", "ImportError"),
    ],
)
def test_ctrl_c_during_the_imports_gets_one_line(line, module, error):
    package, *arguments = line.split()
    code = INTERRUPTED.format(package=package, module=module, error=error)
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 1
    (said,) = done.stderr.splitlines()
    assert said.startswith("interrupted")
