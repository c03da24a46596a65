"""How this package uses Numba."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic as numba_intrinsic
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# Not the whole of fastmath, which would break tests for NaN and infinity.
_REORDERING = {"reassoc", "contract", "nsz", "arcp"}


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
        dispatcher.enable_caching()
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
        home = started.data["dispatcher"].py_func.__module__
        if not self.said and home.startswith("fitter."):
            self.said = True
            logging.getLogger("fitter").info("Compiling the kernels for this machine, once.")

    def on_end(self, ended: Any) -> None:
        pass


cast(Any, event).register("numba:compile", _FirstCompile())
