import os
import subprocess
import sys

import pytest

THREADS = """
import atexit, os, threading
import numpy as np, scipy.linalg, xarray as xr
from threadpoolctl import threadpool_info
from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.lazy.blas import one_blas_thread

def threads():
    return max(found["num_threads"] for found in threadpool_info() if found["user_api"] == "blas")

def in_a_task(values):
    return {"n": np.full(len(values), threads())}

def earlier():
    with one_blas_thread():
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
    with one_blas_thread():
        pass
    os._exit(threads())
print(os.waitstatus_to_exitcode(os.wait()[1]))
try:
    with one_blas_thread():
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
    found = subprocess.check_output([sys.executable, "-c", program], env=os.environ | settings)
    return [*map(int, found.split())]


@pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs OpenBLAS's threads"
)
def test_tasks_have_one_blas_thread_until_the_last_has_left_by_any_way():
    assert printed(THREADS, OPENBLAS_NUM_THREADS="2", OMP_NUM_THREADS="2") == [2, 1, 2, 2, 1, 2, 1]
