"""Ages become the same years in an array, a table and a netCDF file."""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import xclimmem as xm
from xclimmem.core.time.calendars import stamps_of

AGES = [
    ("yr BP", [30, 20, 10], [1920, 1930, 1940]),
    ("cal yrB.P.", [30, 20, 10], [1920, 1930, 1940]),
    ("years b2k", [30, 20, 10], [1970, 1980, 1990]),
    ("years before 1900", [30, 20, 10], [1870, 1880, 1890]),
    ("years BCE", [30, 20, 10], [-29, -19, -9]),
    ("ka", [3, 2, 1], [-1050, -50, 950]),
    ("ka b2k", [3, 2, 1], [-1000, 0, 1000]),
    ("ka BCE", [3, 2, 1], [-2999, -1999, -999]),
    ("kyr BP", [3.003, 2.002, 1.001], [-1053, -52, 949]),
    ("Ma", [3, 2, 1], [-2_998_050, -1_998_050, -998_050]),
    ("months before present", [36, 24, 12], [1947, 1948, 1949]),
    ("days ago", [4383, 2922, 1461], [1938, 1942, 1946]),
    # A scenario's future, and a model that writes the past as negative.
    ("yr BP", [-250, -300, -350], [2200, 2250, 2300]),
    ("ka BP", [-0.6, -0.5, -0.4], [1350, 1450, 1550]),
]


@pytest.mark.parametrize(("units", "ages", "years"), AGES)
def test_arrays_tables_and_netcdf_share_one_rule(tmp_path, units, ages, years):
    x = xr.DataArray([0.5, 1.5, 2.5], {"time": ("time", ages, {"units": units})}, name="x")
    assert_allclose(stamps_of(x.time), years, atol=1e-6, rtol=0)
    x.to_netcdf(tmp_path / "x.nc")
    rows = [f"{age},{value}" for age, value in zip(ages, x.values, strict=True)]
    (tmp_path / "x.csv").write_text("\n".join([f"Age ({units}),x", *rows]))
    for name in ("x.nc", "x.csv"):
        read = xm.read(tmp_path / name)
        assert (read.time.values.tolist(), read.time.dtype.kind) == (years, "i")
        assert read.values.tolist() == [0.5, 1.5, 2.5]


def test_thousands_of_years_without_an_epoch_run_forward():
    time = xr.Variable("time", np.arange(3), {"units": "kyr"})
    assert stamps_of(time).tolist() == [0, 1000, 2000]


@pytest.mark.parametrize(
    "units",
    [
        "years BC/AD",
        "year CE/BCE",
        "year (negative = BC)",
        "years (5-yr MA)",
        "years (MA)",
        "years (Ma et al.)",
    ],
)
def test_years_that_only_mention_an_ages_word_stay(tmp_path, units):
    x = xr.DataArray([0.5, 1.5], {"time": ("time", [1900, 1901], {"units": units})}, name="x")
    assert stamps_of(x.time).tolist() == [1900, 1901]
    x.to_netcdf(tmp_path / "x.nc")
    assert xm.read(tmp_path / "x.nc").time.values.tolist() == [1900, 1901]


def test_a_moving_average_is_not_millions_of_years():
    assert stamps_of(xr.Variable("time", [50], {"units": "yr BP (5-yr MA)"})).tolist() == [1900]
