"""With ``NUMBA_DISABLE_JIT=1`` the calls run as plain Python, and give the same results."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from tests.worlds import scenarios, world


def years(x):
    """An interval on α simulates thousands of series, so those calls get short ones."""
    return x.memory.annual_mean().isel(member=[0])


CALLS = {
    "dfa": lambda x, erf: years(x).memory.dfa(),
    "check": lambda x, erf: x.memory.check(),
    "decompose": lambda x, erf: x.fism.decompose(q=0.4),
    "eemd": lambda x, erf: years(x).memory.eemd(trials=2),
    "simulate": lambda x, erf: years(x).memory.fit_noise().memory.simulate(n_samples=2, n_years=9),
    "project": lambda x, erf: x.fism.fit(erf).fism.project(erf, end=2020, n_samples=2),
    "forecast": lambda x, erf: x.fism.fit(erf).fism.forecast(erf, end=2016),
}


def run(call):
    erf = scenarios().sel(scenario="middle", drop=True)
    x = world(erf, members=2).sel(time=slice("1951", None)).transpose("time", ...).copy()
    x[:7, 1] = x[100:102, 1] = np.nan
    return call(x, erf)


@pytest.fixture(scope="module")
def uncompiled():
    printed = subprocess.check_output(
        [sys.executable, "-W", "error::RuntimeWarning", "-m", "tests.test_uncompiled"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=Path(__file__).parents[1],
        timeout=300,
    )
    return pickle.loads(printed)


def test_python_gives_what_compiled_code_gives(uncompiled):
    for name, call in CALLS.items():
        xr.testing.assert_allclose(uncompiled[name], run(call), rtol=1e-7, atol=1e-9)


if __name__ == "__main__":
    pickle.dump({name: run(call) for name, call in CALLS.items()}, sys.stdout.buffer)
