"""A winter or a water year belongs to the year of its middle, though its stamp is its start."""

import numpy as np
import pytest
import xarray as xr

import xclimmem  # noqa: F401
from xclimmem.core.time.axis import TimeAxis, select_years


def _months(calendar="standard"):
    """Each month's value is the middle of that month, in years."""
    time = xr.date_range("1950-10", "2000-09", freq="MS", calendar=calendar)
    return xr.DataArray(np.asarray(time.year + (time.month - 0.5) / 12), {"time": time})


def _season(x, month):
    seasons = x.resample(time="QS-DEC").mean()
    return seasons.sel(time=seasons.time.dt.month == month)[1:-1]


WAYS = {
    "QS-DEC winters": lambda x: _season(x, 12),
    "QS-DEC summers": lambda x: _season(x, 6),
    "QS-DEC autumns": lambda x: _season(x, 9),
    "YS-OCT": lambda x: x.resample(time="YS-OCT").mean(),
    "YE-SEP": lambda x: x.resample(time="YE-SEP").mean(),
    "YS-DEC": lambda x: x.resample(time="YS-DEC").mean()[1:-1],
    "DJF": lambda x: x.resample(time=xr.groupers.SeasonResampler(["DJF"])).mean(),
    "NDJFM": lambda x: x.resample(time=xr.groupers.SeasonResampler(["NDJFM"])).mean(),
}


@pytest.mark.parametrize("calendar", ["standard", "360_day"])
@pytest.mark.parametrize("way", WAYS)
def test_a_step_belongs_to_the_year_of_its_middle(way, calendar):
    x = WAYS[way](_months(calendar)).dropna("time")
    years = np.floor(x.values)
    assert np.array_equal(TimeAxis.of(x).years, years)
    assert np.array_equal(x.memory.annual_mean().time.dt.year, years)
    normal = x[(years >= 1961) & (years <= 1990)]
    xr.testing.assert_equal(select_years(x, (1961, 1990)), normal)
    np.testing.assert_allclose(x.memory.anomalies(baseline=(1961, 1990)), x - normal.mean())


@pytest.mark.parametrize("months", [1, 3, 6])
def test_bounds_keep_an_autumn_in_its_own_year(months):
    time = xr.date_range("1950-10", periods=40, freq="YS-OCT")
    ends = time.shift(min(months, 3), "MS")
    starts = ends.shift(-months, "MS")
    ds = xr.Dataset(
        {"x": ("time", np.arange(1950.0, 1990)), "bnds": (("time", "two"), np.c_[starts, ends])},
        {"time": ("time", time, {"bounds": "bnds"})},
    )
    np.testing.assert_allclose(ds.memory.anomalies(baseline=(1961, 1970)), ds.x - 1965.5)
