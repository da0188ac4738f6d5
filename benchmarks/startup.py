"""What a new process pays: importing, and its first α with and without compiled code on disk."""

import os
import subprocess
import sys
import tempfile

import numpy as np

from xclimmem.printing import table

FIRST_ALPHA = """
import time
start = time.perf_counter()
import numpy as np, xarray as xr
ready = time.perf_counter()
import xclimmem
imported = time.perf_counter()
months = xr.date_range("1850", periods=2052, freq="MS")
xr.DataArray(np.random.default_rng(0).normal(size=2052), {"time": months}).memory.dfa()
print(imported - ready, time.perf_counter() - start)
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = (_new_process(cache) for _ in range(6))
    importing, first = np.median(warm, axis=0)
    rows = [
        ["`import xclimmem`, after xarray", f"{importing:.2f} s"],
        ["First α with all imports, compiled code on disk", f"{first:.1f} s"],
        ["The same, compiling first", f"{cold[1]:.1f} s"],
    ]
    table("A new process", ["Step", "Time"], rows)


def _new_process(cache: str) -> list[float]:
    settings = os.environ | {"NUMBA_CACHE_DIR": cache}
    printed = subprocess.check_output([sys.executable, "-c", FIRST_ALPHA], env=settings, text=True)
    return [float(number) for number in printed.split()]
