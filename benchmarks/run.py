"""Time xclimmem beside its peers, and print the tables of docs/performance.md.

Usage: python benchmarks/run.py [costs] [sweep] [peers] [parallel] [startup] [scale]

Install the peers with ``pip install ".[benchmarks]"``, and run nothing else meanwhile.
"""

import os

# Each peer gets one thread, as we do. This has to be set before NumPy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import importlib
import platform
import sys
from importlib.metadata import version
from pathlib import Path

PARTS = ("costs", "sweep", "peers", "parallel", "startup", "scale")
PACKAGES = ("xclimmem", "numpy", "numba", "scipy", "xarray", "dask", "zarr")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(__doc__)
    print(f"{processor()}, {os.cpu_count()} logical cores; Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in PACKAGES))
    for part in sys.argv[1:] or PARTS:
        importlib.import_module(part).main()
