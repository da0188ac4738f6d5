"""A winter or a water year belongs to the year of its middle, where anything tells that."""

from functools import partial

import numpy as np
import pytest
import xarray as xr

import xclimmem  # noqa: F401

DAY = np.timedelta64(1, "D")


def _months(calendar="standard"):
    """Each month's value is the middle of that month, in years."""
    time = xr.date_range("1950-10", "2000-09", freq="MS", calendar=calendar)
    return xr.DataArray(np.asarray(time.year + (time.month - 0.5) / 12), {"time": time})


def _years(x, freq):
    return x.resample(time=freq).mean()[1:-1]


def _month(x, month):
    return x.sel(time=x.time.dt.month == month)


def _seasons(x, name):
    return x.resample(time=xr.groupers.SeasonResampler([name])).mean().dropna("time")


TOLD = {
    "sliced winters": lambda x: _years(x, "QS-DEC")[::4],
    "sliced autumns": lambda x: _years(x, "QS-DEC")[3::4],
    "picked summers": lambda x: _month(_years(x, "QS-DEC"), 6),
    "sliced Decembers": lambda x: x[2::12],
    "Decembers on the 15th": lambda x: _month(x.assign_coords(time=x.time + 14 * DAY), 12),
    **{f: partial(_years, freq=f) for f in ("YS-AUG", "YS-SEP", "YS-OCT", "YS-DEC", "YE-SEP")},
}
UNTOLD = {
    "picked winters": (lambda x: _month(_years(x, "QS-DEC"), 12), 1),
    "picked Decembers": (lambda x: _month(x, 12), 0),
    "DJF": (lambda x: _seasons(x, "DJF"), 1),
    "NDJFM": (lambda x: _seasons(x, "NDJFM"), 1),
    "cftime YS-SEP": (lambda x: _years(_months("360_day"), "YS-SEP"), 1),
    "cftime Septembers": (lambda x: _months("360_day")[11::12], 0),
}


def _anomalies(x):
    years = np.floor(x.values)
    return x - x[(years >= 1961) & (years <= 1990)].mean()


@pytest.mark.parametrize("way", TOLD)
def test_a_step_belongs_to_the_year_of_its_middle(way):
    x = TOLD[way](_months())
    found = x.memory.anomalies(baseline=(1961, 1990))
    np.testing.assert_allclose(found, _anomalies(x), atol=1e-9)
    # The result stays dated, though a mask drops the index's frequency.
    assert np.array_equal(found[x > 0].memory.annual_mean().time.dt.year, np.floor(x.values))


@pytest.mark.parametrize("way", UNTOLD)
def test_an_open_year_is_refused_with_advice_that_works(way):
    make, later = UNTOLD[way]
    x = make(_months())
    with pytest.raises(ValueError, match=r"do not tell which year(.|\n)*\+ 1.*time bounds"):
        x.memory.anomalies(baseline=(1961, 1990))
    numbered = x.assign_coords(time=x["time"].dt.year.values + later)
    found = numbered.memory.anomalies(baseline=(1961, 1990))
    np.testing.assert_allclose(found, _anomalies(x), atol=1e-9)


def test_an_open_year_stops_only_what_depends_on_it():
    x = _month(_months(), 12)
    x = x.copy(data=np.random.default_rng(0).normal(size=x.size))
    numbered = x.assign_coords(time=x.time.dt.year.values)
    xr.testing.assert_allclose(x.memory.dfa(), numbered.memory.dfa())
    for test in ("correlate", "compare"):
        found, expected = (getattr(y.memory, test)(y[3:] ** 3) for y in (x, numbered))
        xr.testing.assert_allclose(found, expected)
    forcing = xr.DataArray(np.linspace(0, 3, 300), {"time": np.arange(1750, 2050)})
    for call in (
        x.memory.annual_mean,
        lambda: x.memory.correlate(numbered),
        lambda: x.memory.correlate(x, period=(1951, 1998)),
        lambda: x.fism.crossing(1, baseline=None),
        lambda: x.fism.fit(forcing, prior=None),
    ):
        with pytest.raises(ValueError, match="do not tell which year"):
            call()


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
