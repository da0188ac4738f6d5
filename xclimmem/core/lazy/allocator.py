"""Let one tile's work arrays take the place of the last one's on a cluster.

Dask starts its workers with glibc told to hand freed memory back at once. Every work array then
has its pages faulted in anew, which takes as long as the arithmetic on it.
"""

import ctypes
import os
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# The options of mallopt, and the sizes that glibc reaches by itself or that it starts with.
_TRIM, _MAP = -1, -3
_RAISED = {_TRIM: 64 * 2**20, _MAP: 32 * 2**20}
_START = 128 * 2**10

_LOCK = threading.Lock()
_INSIDE: list[None] = []


@contextmanager
def reusing_memory() -> Iterator[None]:
    """Keep freed memory while any thread is inside, and hand it back on leaving."""
    trim = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    chosen = {"MALLOC_MMAP_THRESHOLD_", "GLIBC_TUNABLES"} & os.environ.keys()
    if not trim.isdecimal() or chosen or platform.libc_ver()[0] != "glibc":
        yield
        return
    library = ctypes.CDLL(None)
    with _LOCK:
        _INSIDE.append(None)
        for option, size in _RAISED.items():
            library.mallopt(option, size)
    try:
        yield
    finally:
        with _LOCK:
            _INSIDE.pop()
            if not _INSIDE:
                library.mallopt(_TRIM, min(int(trim), 2**31 - 1))
                library.mallopt(_MAP, _START)
        library.malloc_trim(0)
