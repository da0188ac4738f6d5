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
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

# The options of mallopt; the sizes that glibc reaches by itself; and the one that it starts with.
_TRIM, _MAP = -1, -3
_RAISED = {_TRIM: 64 * 2**20, _MAP: 32 * 2**20}
_START = 128 * 2**10


class _Tasks:
    def __init__(self) -> None:
        self.lock, self.running, self.changes = threading.Lock(), 0, ExitStack()


_TASKS = _Tasks()


@contextmanager
def as_a_task() -> Iterator[None]:
    """The first thread to enter changes the settings, and the last to leave puts them back."""
    with _TASKS.lock:
        if not _TASKS.running:
            _TASKS.changes.enter_context(_one_thread_everywhere())
            _TASKS.changes.enter_context(_reusing_memory())
        _TASKS.running += 1
    try:
        with _one_thread():  # some libraries keep this setting for each thread
            yield
    finally:
        with _TASKS.lock:
            _TASKS.running -= 1
            if not _TASKS.running:
                _TASKS.changes.close()


def _one_thread() -> Any:
    return _libraries().limit(limits=1, user_api="blas")


@contextmanager
def _one_thread_everywhere() -> Iterator[None]:
    """Only the thread that limits OpenBLAS may lift the limit, so one is kept for both."""
    with ThreadPoolExecutor(1) as keeper, ExitStack() as limit:
        keeper.submit(lambda: limit.enter_context(_one_thread())).result()
        yield
        keeper.submit(limit.close).result()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    importlib.import_module("scipy.linalg")  # it brings a BLAS of its own
    return ThreadpoolController()


@contextmanager
def _reusing_memory() -> Iterator[None]:
    trim = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    chosen = {"MALLOC_MMAP_THRESHOLD_", "GLIBC_TUNABLES"} & os.environ.keys()
    if not trim.isdecimal() or chosen or platform.libc_ver()[0] != "glibc":
        yield
        return
    library = ctypes.CDLL(None)
    for option, size in _RAISED.items():
        library.mallopt(option, size)
    yield
    library.mallopt(_TRIM, min(int(trim), 2**31 - 1))
    library.mallopt(_MAP, _START)
    library.malloc_trim(0)
