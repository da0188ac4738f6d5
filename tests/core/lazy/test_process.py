import os
import platform
import subprocess
import sys

import pytest

FAULTS = """
import resource
import numpy as np
from xclimmem.core.lazy.process import as_a_task

def faults():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(20):
        np.ones(100_000)
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

with as_a_task():
    pass
first = faults()
with as_a_task():
    inside = faults()
print(first, inside, faults())
"""
THREADS = """
import atexit, os, threading
import numpy as np, scipy.linalg, xarray as xr
from threadpoolctl import threadpool_info
from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.lazy.process import as_a_task

def threads():
    return max(found["num_threads"] for found in threadpool_info() if found["user_api"] == "blas")

def in_a_task(values):
    return {"n": np.full(len(values), threads())}

def earlier():
    with as_a_task():
        entered.set()
        leave.wait()
    left.set()
    done.wait()

x = xr.DataArray(np.ones((8, 3)), dims=("run", "time")).chunk(run=1)
lazy = apply(in_a_task, x, core=["time"], outputs={"n": Output()}).n
print(threads(), int(lazy.max()), threads())

entered, leave, left, done = (threading.Event() for _ in range(4))
threading.Thread(target=earlier).start()
entered.wait()
if not os.fork():
    with as_a_task():
        pass
    os._exit(threads())
print(os.waitstatus_to_exitcode(os.wait()[1]))
try:
    with as_a_task():
        leave.set()
        left.wait()
        print(threads())
        raise KeyError
except KeyError:
    print(threads())
done.set()
atexit.register(lambda: print(int(lazy.max().compute(scheduler="synchronous"))))
"""


def printed(program, **settings):
    inherited = {k: v for k, v in os.environ.items() if "MALLOC" not in k and "TUNABLES" not in k}
    found = subprocess.check_output([sys.executable, "-c", program], env=inherited | settings)
    return [*map(int, found.split())]


@pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs OpenBLAS's threads"
)
def test_tasks_have_one_blas_thread_until_the_last_has_left_by_any_way():
    assert printed(THREADS, OPENBLAS_NUM_THREADS="2", OMP_NUM_THREADS="2") == [2, 1, 2, 2, 1, 2, 1]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the setting is glibc's")
def test_a_worker_reuses_memory_within_a_task_only():
    before, inside, after = printed(FAULTS, MALLOC_TRIM_THRESHOLD_="65536")
    assert 5 * inside < min(before, after)
