"""The one way to compile with Numba, and a notice while the first call waits for it."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Full fastmath would assume that there is no NaN.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "cache": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"contract", "nsz"},
}
_CACHE_LINE = 64


def _digest_of_sources() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]


_SOURCES = _digest_of_sources()


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk.

    With ``NUMBA_DISABLE_JIT=1`` the function runs as Python, where a debugger can follow it.
    """
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return np.errstate(all="ignore")(function)  # machine code does not warn of NaN either
    # Numba names its cache after the function, and checks only the function's own file. The digest
    # in the name keeps it from serving code that holds an old version of a callee or a constant.
    function.__qualname__ += f"-{_SOURCES}"
    options = _OPTIONS | options
    try:
        return cast(Function, numba.njit(**options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        options["cache"] = False
        return cast(Function, numba.njit(**options)(function))


def compiled_sums(function: Function) -> Function:
    """As `compiled`, but sums may be reordered, so that LLVM can vectorise them."""
    return compiled(function, fastmath={"contract", "nsz", "reassoc"})


def readable(values: np.ndarray) -> np.ndarray:
    """Contiguous float64, marked read-only, so that any input takes the same machine code."""
    view = np.ascontiguousarray(values, np.float64).view()
    view.flags.writeable = False
    return view


def aligned_zeros(size: int) -> np.ndarray:
    """A workspace that starts on a cache line, so that no vector straddles two."""
    spare = np.zeros(size + _CACHE_LINE // 8)
    return spare[-spare.ctypes.data % _CACHE_LINE // spare.itemsize :][:size]


class _Notice(event.Listener):
    """While a function of this package compiles, say so in a terminal or a notebook."""

    outermost: object = None
    line = ""

    def on_start(self, compiling: Any) -> None:
        module = compiling.data["dispatcher"].py_func.__module__ or ""
        watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        if watched and module.startswith(f"{__package__}.") and self.outermost is None:
            self.outermost = compiling.data
            self.line = f"xclimmem: compiling {module.split('.')[-1]}, for this first use only..."
            print(self.line, end="\r", file=sys.stderr, flush=True)

    def on_end(self, compiling: Any) -> None:
        if compiling.data is self.outermost:
            self.outermost = None
            print(" " * len(self.line), end="\r", file=sys.stderr, flush=True)


event.register("numba:compile", _Notice())
