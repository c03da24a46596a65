"""How this package uses Numba, through its documented interface only."""

import hashlib
import inspect
import logging
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import overload
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_LINE = 64  # bytes

# These are not all of fastmath's flags, since the rest would break tests for NaN and infinity.
_REORDERING = {"reassoc", "contract", "nsz", "arcp"}
# Numba raises these when a cache file is empty, cut short, unreadable or cannot be written.
_CACHE_ERRORS = (EOFError, pickle.UnpicklingError, OSError)


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code if a folder allows."""
    return cast(Function, _Kernel(function, fastmath=_REORDERING))


def exact_kernel(function: Function) -> Function:
    """A kernel whose floating-point operations happen as written."""
    return cast(Function, _Kernel(function, fastmath=False))


def aligned_zeros(rows: int, width: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """A matrix that starts on a cache line, so that no vector load straddles two."""
    size = rows * width * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(rows, width)


class _Kernel:
    """A compiled function that runs even if its cache is missing, damaged or full."""

    def __init__(self, function: Callable[..., Any], fastmath: set[str] | bool) -> None:
        update_wrapper(self, function)
        self._function = function
        self._options: dict[str, Any] = {"fastmath": fastmath, "error_model": "numpy"}
        _name_after_sources(function)
        try:
            self.dispatcher = self._new_dispatcher(cached=True)
        except RuntimeError:  # No cache folder is writable.
            self.dispatcher = self._new_dispatcher(cached=False)
            _NOTICE.can_cache = False
        # A kernel that another calls is compiled into its caller, and cached as part of that.
        # Inlining it lets Numba drop the reference counts on the arrays that it is passed.
        inlined: Any = {**self._options, "forceinline": True}
        overload(self, jit_options=inlined, strict=False)(lambda *types: function)

    def __call__(self, *arguments: Any) -> Any:
        # A cache error comes before the kernel starts, so it is safe to call the kernel again.
        with suppress(*_CACHE_ERRORS):
            return self.dispatcher(*arguments)
        self._clear_cache()
        with suppress(*_CACHE_ERRORS):
            return self.dispatcher(*arguments)
        self.dispatcher = self._new_dispatcher(cached=False)
        return self.dispatcher(*arguments)

    def _new_dispatcher(self, cached: bool) -> Any:
        return numba.njit(cache=cached, nogil=True, **self._options)(self._function)

    def _clear_cache(self) -> None:
        # `recompile` empties the cache. A new dispatcher does it, as other threads may be in ours.
        try:
            self._new_dispatcher(cached=True).recompile()
        except (OSError, RuntimeError):
            _NOTICE.cannot_write()


def _name_after_sources(function: Callable[..., Any]) -> None:
    """Put a digest of our source in the function's name, which Numba gives to its cache files.

    Numba itself notices a change only to the function's own file. It would miss a constant or a
    callee in another file, and it would mix code that checks bounds with code that does not.
    """
    source, name = Path(inspect.getfile(function)), function.__qualname__
    function.__qualname__ = f"{name}.{_source_digest()}"
    if os.environ.get("NUMBA_BOUNDSCHECK", "0") != "0":
        function.__qualname__ += ".checked"
    # Without this, each edit to a checkout would leave more cache files behind.
    with suppress(OSError):
        for cached in source.parent.glob(f"__pycache__/{source.stem}.{name}.*.nb[ic]"):
            if _source_digest() not in cached.name:
                cached.unlink()


@cache
def _source_digest() -> str:
    digest = hashlib.sha256()
    root = Path(__file__).parent.parent
    for package in ("fitter", "morphdsl"):
        for source in sorted((root / package).rglob("[!.]*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


class _CompileNotice(event.Listener):
    """Explains the wait, once. Numba sends its event only when the cache has no answer."""

    can_cache = True
    _announced = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if self._announced or not module.startswith("fitter."):
            return
        self._announced = True
        remedy = "; to keep them, set NUMBA_CACHE_DIR to a writable folder"
        ending = ", once" if self.can_cache else remedy
        logging.getLogger("fitter").info(f"Compiling the kernels for this machine{ending}.")

    def on_end(self, ended: Any) -> None:
        pass

    def cannot_write(self) -> None:
        if self.can_cache:
            self.can_cache = False
            logging.getLogger("fitter").info(
                "The compiled kernels cannot be saved; to keep them, free some disk space "
                "or set NUMBA_CACHE_DIR to another folder."
            )


_NOTICE = _CompileNotice()
cast(Any, event).register("numba:compile", _NOTICE)
