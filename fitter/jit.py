"""How this package uses Numba."""

import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic as numba_intrinsic
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# Not the whole of fastmath, which would break tests for NaN and infinity.
_REORDERING = {"reassoc", "contract", "nsz", "arcp"}


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own first readies the whole compiler, and scipy's BLAS, which machine code that
        # allocates nothing does not need. That would be a quarter of a short run.
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return cast(Any, self)._load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full cache disk must not stop the run
            cast(Any, super()).save_overload(sig, data)


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code if a folder allows.

    The cache misses a change to a callee in another file, so a kernel's helpers share its file.
    """
    return _compiled(function, fastmath=_REORDERING)


def exact_kernel(function: Function) -> Function:
    """A kernel whose floating-point operations happen as written."""
    return _compiled(function, fastmath=False)


def _compiled(function: Function, fastmath: Any) -> Function:
    # Kernels allocate nothing, so they can do without reference counts on their arrays.
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
    dispatcher: Any = numba.njit(fastmath=fastmath, **options)(function)
    with suppress(RuntimeError):  # no cache folder is writable
        dispatcher._cache = cast(Any, _Cache)(function)
    return cast(Function, dispatcher)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A function written in LLVM's own terms, for what Numba's Python cannot say."""
    return cast(Callable[..., Any], cast(Any, numba_intrinsic)(definition))


def aligned_zeros(rows: int, width: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """A matrix that starts on a cache line, so that no vector load straddles two."""
    size = rows * width * np.dtype(dtype).itemsize
    room = np.zeros(size + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size].view(dtype).reshape(rows, width)


class _FirstCompile(event.Listener):
    """Explains the wait. Numba sends this event only when its cache has no answer."""

    said = False

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if not self.said and dispatcher.py_func.__module__.startswith("fitter."):
            self.said = True
            kept = isinstance(dispatcher._cache, _Cache)
            then = ", once" if kept else "; to keep them, set NUMBA_CACHE_DIR to a writable folder"
            logging.getLogger("fitter").info(f"Compiling the kernels for this machine{then}.")

    def on_end(self, ended: Any) -> None:
        pass


cast(Any, event).register("numba:compile", _FirstCompile())
