"""Two settings of the process that would slow Dask's tasks down, changed while any of ours runs.

BLAS starts a thread for each core inside each of Dask's threads, and they spin while they wait: two
threads then gain nothing over one. And Dask starts its workers with glibc told to hand freed memory
back at once, so every work array has its pages faulted in anew.
"""

import ctypes
import importlib
import os
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# The options of mallopt; the sizes that glibc reaches by itself; and the one that it starts with.
_TRIM, _MAP = -1, -3
_RAISED = {_TRIM: 64 * 2**20, _MAP: 32 * 2**20}
_START = 128 * 2**10

_LOCK = threading.Lock()
# The threads that are in a task, and the threads that each BLAS had before.
_RUNNING: set[int] = set()
_BEFORE: list[int] = []


@contextmanager
def as_a_task() -> Iterator[None]:
    """The last thread to leave puts the settings back. If it is interrupted, the next one does."""
    libraries = _blas()  # finding them may fork, which waits for the lock
    try:
        with _LOCK:
            _RUNNING.add(threading.get_ident())
            _BEFORE[:] = _BEFORE or [library.num_threads for library in libraries]
            _set_threads([1] * len(_BEFORE))
            _keep_memory(True)
        yield
    finally:
        with _LOCK:
            _RUNNING.discard(threading.get_ident())
            if not _RUNNING:
                _set_threads(_BEFORE)
                _BEFORE.clear()
                _keep_memory(False)


@cache
def _blas() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    importlib.import_module("scipy.linalg")  # it brings a BLAS of its own
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_threads(counts: list[int]) -> None:
    from threadpoolctl import OpenBLASController

    # The thread that last set OpenBLAS's would otherwise be the only one that can.
    OpenBLASController.clear_controlling_thread(force=True)
    for library, count in zip(_blas(), counts, strict=False):
        library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()


def _keep_memory(keep: bool) -> None:
    trim = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    chosen = {"MALLOC_MMAP_THRESHOLD_", "GLIBC_TUNABLES"} & os.environ.keys()
    if not trim.isdecimal() or chosen or platform.libc_ver()[0] != "glibc":
        return
    library = ctypes.CDLL(None)
    for option, size in (_RAISED if keep else {_TRIM: int(trim), _MAP: _START}).items():
        library.mallopt(option, min(size, 2**31 - 1))
    if not keep:
        library.malloc_trim(0)


def _after_fork() -> None:
    """A child has none of the other threads."""
    _RUNNING.intersection_update([threading.get_ident()])
    _LOCK.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_after_fork
    )
