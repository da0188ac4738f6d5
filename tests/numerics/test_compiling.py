"""Compiled code needs no folder to write to, and processes may share one."""

import os
import shutil
import subprocess
import sys

import numba
import pytest

from xclimmem.numerics import compiling

PROGRAM = """
import numpy as np
from xclimmem.numerics import fractional
print(fractional.integrate(np.ones((1, 10)), np.array([1.0]))[0, -1])
"""
ALPHA = """
import numpy as np, xarray as xr, xclimmem
values = 288 + np.random.default_rng(0).normal(size=(9, 600))
x = xr.DataArray(values, {"time": xr.date_range("1850", periods=600, freq="MS")}, ("run", "time"))
print(abs(x.fism.decompose().direct_response).sum().item())
"""
# Root can write anywhere, so the refusal comes from the call with which Numba tests a folder.
READ_ONLY = """
import tempfile
def refuse(*args, **options):
    raise PermissionError("read-only file system")
tempfile.TemporaryFile = refuse
"""


def start(program, cache, **options):
    settings = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    return subprocess.Popen(
        [sys.executable, "-c", program], env=settings, stdout=subprocess.PIPE, **options
    )


def result(process):
    return float(process.communicate()[0])


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    assert result(start(READ_ONLY + PROGRAM, tmp_path)) == pytest.approx(10)
    assert not list(tmp_path.rglob("*.nbc"))


def test_new_code_and_cached_code_round_alike(tmp_path):
    assert result(start(ALPHA, tmp_path)) == result(start(ALPHA, tmp_path))


def test_workers_that_compile_at_once_leave_a_cache_that_works(tmp_path):
    together = [start(PROGRAM, tmp_path) for _ in range(3)]
    assert [result(process) for process in together] == pytest.approx([10] * 3)
    assert list(tmp_path.rglob("*.nbc"))
    assert result(start(PROGRAM, tmp_path)) == pytest.approx(10)


def test_a_change_to_a_callee_in_another_file_is_compiled_anew(tmp_path):
    numerics = tmp_path / "copy_of"
    numerics.mkdir()
    shutil.copy(compiling.__file__, numerics)
    header = "from copy_of.compiling import compiled\n"
    (numerics / "caller.py").write_text(
        f"{header}from copy_of.callee import inner\n@compiled\ndef outer(): return inner()"
    )
    for answer in (1, 22):
        (numerics / "callee.py").write_text(f"{header}@compiled\ndef inner(): return {answer}")
        program = "from copy_of.caller import outer; print(outer())"
        assert result(start(program, tmp_path / "cache", cwd=tmp_path)) == answer
    assert list(tmp_path.rglob("caller*.nbc"))


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_is_told_of_the_wait(terminal, capsys, monkeypatch):
    def add(a, b):
        return a + b

    add.__module__ = compiling.__name__
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    function = numba.njit(add)
    assert function(1, 2) == 3
    shown = capsys.readouterr().err
    assert ("xclimmem: compiling" in shown and shown.endswith(" \r")) if terminal else not shown
    function(3, 4)
    assert not capsys.readouterr().err


def test_importing_the_package_does_not_wait_for_numba(tmp_path):
    program = "import sys, xclimmem; print(int('numba' in sys.modules))"
    assert result(start(program, tmp_path)) == 0
