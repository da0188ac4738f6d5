"""Keep BLAS to one thread while any of our Dask tasks runs.

BLAS starts a thread for each core inside each of Dask's threads, and they spin while they wait: two
threads then gain nothing over one. The setting belongs to the whole process, so with a plain
``threadpool_limits`` the first task to end would lift the limit for the tasks that still run.
"""

import importlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_LOCK = threading.Lock()
# The threads that are in a task, and the threads that each BLAS had before.
_RUNNING: set[int] = set()
_BEFORE: list[int] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The last thread to leave puts the setting back. If it is interrupted, the next one does."""
    libraries = _blas()  # outside the lock: finding them may fork, and a fork takes the lock
    try:
        with _LOCK:
            _RUNNING.add(threading.get_ident())
            _BEFORE[:] = _BEFORE or [library.num_threads for library in libraries]
            _set_threads([1] * len(_BEFORE))
        yield
    finally:
        with _LOCK:
            _RUNNING.discard(threading.get_ident())
            if not _RUNNING:
                _set_threads(_BEFORE)
                _BEFORE.clear()


@cache
def _blas() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    importlib.import_module("scipy.linalg")  # it brings a BLAS of its own
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_threads(counts: list[int]) -> None:
    from threadpoolctl import OpenBLASController

    # threadpoolctl ignores all threads but the first that set a limit, unless that is cleared.
    OpenBLASController.clear_controlling_thread(force=True)
    for library, count in zip(_blas(), counts, strict=False):
        library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()


def _after_fork() -> None:
    """A forked child has none of the other threads, so it must not wait for them to leave."""
    _RUNNING.intersection_update([threading.get_ident()])
    _LOCK.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_after_fork
    )
