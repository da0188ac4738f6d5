from types import SimpleNamespace

import numpy as np
import pytest
import xarray as xr

from validation.synthetic import arfima, monthly
from xclimmem.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, which is also the data folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XCLIMMEM_DATA", str(tmp_path))
    monkeypatch.delenv("XCLIMMEM_TRACEBACK", raising=False)

    def command(line, status=0):
        found = main(line.split())
        out, err = capsys.readouterr()
        assert found == status, err
        return SimpleNamespace(out=out, err=err)

    return command


@pytest.fixture
def tas(tmp_path):
    """Two models' warming runs in raw kelvin, saved as tas.nc."""
    n = 12 * 165
    values = 287 + np.linspace(0, 1, n) ** 2 + np.cos(np.arange(n) * np.pi / 6)
    runs = monthly(values + 0.1 * arfima(0.8, (2, n)), ["model"], calendar="360_day")
    runs = runs.assign_coords(model=["A", "B"])
    runs.to_netcdf(tmp_path / "tas.nc")
    return runs


@pytest.fixture
def forcing(tmp_path):
    """Two scenarios with one history, saved as erf.nc."""
    years = np.arange(1850, 2101)
    rise = 2 * ((years - 1850) / 165) ** 2
    erf = xr.DataArray([rise.clip(max=2), rise], {"scenario": ["flat", "rising"], "time": years})
    erf.rename("erf").to_netcdf(tmp_path / "erf.nc")
    return erf
