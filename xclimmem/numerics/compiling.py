"""The one set of Numba options, and a notice while the first call waits for them."""

import gc
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums are never reordered, or code that is compiled anew would round unlike code from the cache.
# Full fastmath would also assume that there is no NaN.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"contract", "nsz"},
}


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS | options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(Function, numba.njit(**_OPTIONS | options)(function))


def compiled_sums(function: Function) -> Function:
    """As `compiled`, but sums may be reordered, so that LLVM can vectorise them."""
    return compiled(function, fastmath={"contract", "nsz", "reassoc"})


def kernel(function: Function) -> Function:
    """Quicker to compile, for a function that allocates nothing and is vectorised with `lanes`."""
    return compiled(function, _nrt=False)


def routine(function: Function, **options: Any) -> Function:
    """A `kernel` that only compiled code calls."""
    options |= {"no_cpython_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(**_OPTIONS, **options)(function))


def inner(function: Function) -> Function:
    """A `routine` that becomes part of its callers."""
    return routine(function, forceinline=True)


def readable(values: np.ndarray) -> np.ndarray:
    """Contiguous float64, marked read-only, so that any input takes the same machine code."""
    view = np.ascontiguousarray(values, np.float64).view()
    view.flags.writeable = False
    return view


class _Waiting(event.Listener):
    """While a function of this package compiles, say so in a terminal or a notebook.

    The garbage collector rests meanwhile: it would take a tenth of the time, and find little.
    """

    outermost: object = None
    line, collecting = "", False

    def on_start(self, compiling: Any) -> None:
        dispatcher = compiling.data["dispatcher"]
        package, _, module = (dispatcher.py_func.__module__ or "").rpartition(".")
        if package != __package__ or self.outermost is not None:
            return
        self.outermost, self.collecting = compiling.data, gc.isenabled()
        gc.disable()
        watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self.line = f"xclimmem: compiling {module}, for this first use only..." * watched
        _show(self.line)

    def on_end(self, compiling: Any) -> None:
        if compiling.data is self.outermost:
            self.outermost = None
            if self.collecting:
                gc.enable()
            _show(" " * len(self.line))


def _show(line: str) -> None:
    if line:
        print(line, end="\r", file=sys.stderr, flush=True)


event.register("numba:compile", _Waiting())
