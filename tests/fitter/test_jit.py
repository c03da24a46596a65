"""The cache of compiled kernels, in new processes, on a small package that holds our `jit.py`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fitter import jit

COMPILING = "Compiling the kernels for this machine, once.\n"
KERNELS = """
from fitter.jit import kernel
from fitter.other import OFFSET, scaled

@kernel
def compute(values, at):
    return scaled(values[at]) + OFFSET
"""
OTHER = """
from fitter.jit import kernel

OFFSET = 1

@kernel
def scaled(value):
    return 10 * value
"""


@pytest.fixture(autouse=True)
def _package(_empty_folder, write):
    write("fitter/__init__.py", "")
    write("fitter/kernels.py", KERNELS)
    write("fitter/other.py", OTHER)
    shutil.copy(jit.__file__, "fitter/jit.py")


def run(first="", at=2, **variables):
    """What the kernel returns, and what is said on the way."""
    code = f"""if True:
        import logging, numpy
        logging.basicConfig(level="INFO", format="%(message)s")
        {first}
        from fitter.kernels import compute
        print(compute(numpy.arange(9)[:3], {at}), end="")
    """
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    done = subprocess.run(
        [sys.executable, "-B", "-c", code],
        env=environment | variables,
        capture_output=True,
        text=True,
    )
    return done.stdout, done.stderr


def cache_files(suffix):
    return list(Path("fitter/__pycache__").glob(f"*.{suffix}"))


@pytest.mark.parametrize("suffix", ["nbi", "nbc"], ids=["index", "data"])
def test_an_empty_or_cut_cache_file_is_rebuilt(suffix):
    assert run() == ("21", COMPILING)
    [file] = cache_files(suffix)
    for size in (0, file.stat().st_size // 2):
        os.truncate(file, size)
        assert run() == ("21", COMPILING)
    assert run() == ("21", "")


def test_a_change_in_another_file_is_noticed(write):
    assert run() == ("21", COMPILING)
    write("fitter/other.py", OTHER.replace("OFFSET = 1", "OFFSET = 2"))
    assert run() == ("22", COMPILING)
    write("fitter/other.py", OTHER.replace("10 *", "20 *"))
    assert run() == ("41", COMPILING)
    assert len(cache_files("nbi")) == len(cache_files("nbc")) == 1


def test_code_with_bounds_checks_is_cached_apart():
    assert run(at=3) == ("31", COMPILING)
    assert "IndexError" in run(at=3, NUMBA_BOUNDSCHECK="1")[1]
    assert run(at=3) == ("31", "")


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder as Linux does")
def test_no_cache_folder_is_writable(write):
    blocked = write("fitter/__pycache__", "a file, so that even root cannot make the folder")
    result, said = run(XDG_CACHE_HOME=str(blocked.resolve()), HOME=str(blocked.resolve()))
    assert result == "21"
    assert said.endswith("to keep them, set NUMBA_CACHE_DIR to a writable folder.\n")


@pytest.mark.parametrize("free_bytes", [0, 4000], ids=["no room", "room for the index"])
def test_the_cache_disk_is_full(free_bytes):
    pytest.importorskip("resource")
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({free_bytes},) * 2)"
    result, said = run(limit)
    assert result == "21"
    assert ("cannot be saved" in said) == (free_bytes == 0)
    assert not cache_files("nbc")
    assert run() == ("21", COMPILING)
