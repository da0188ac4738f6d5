"""However a record is dated, it gives the same result, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from tests.support import no_compute
from validation.synthetic import arfima, monthly
from xclimmem import Flag
from xclimmem.core.time.axis import TimeAxis

N = 720
RAW = monthly(288 + arfima(0.8, N) + 8 * np.sin(np.arange(N) * np.pi / 6))
CALENDARS = ["standard", "noleap", "360_day", "julian", "all_leap", "proleptic_gregorian"]


def direct(x):
    return x.fism.decompose(0.3).direct_response


def stamps(day, calendar, year=1850):
    first = xr.date_range(
        f"{year:04}-01-01", periods=N, freq="MS", calendar=calendar, use_cftime=True
    )
    return [t.replace(day=min(day, t.daysinmonth)) for t in first]


@given(
    st.sampled_from(CALENDARS),
    st.sampled_from([1, 15, 16, 31]),
    st.sampled_from([1, 850, 1560, 2300]),
)
def test_calendar_day_and_era_change_nothing(calendar, day, year):
    x = RAW.assign_coords(time=stamps(day, calendar, year))
    found = x.fism.decompose(0.3, baseline=(year, year + 50)).direct_response
    np.testing.assert_allclose(found, direct(RAW), atol=1e-12)
    assert found.indexes["time"].equals(x.indexes["time"])


@pytest.mark.parametrize("digits", [2, 3, 4])
@pytest.mark.parametrize("within", [0, 0.5])
def test_rounded_decimal_years_are_months(digits, within):
    x = RAW.assign_coords(time=np.round(1850 + (np.arange(N) + within) / 12, digits))
    axis = TimeAxis.of(x)
    assert (axis.step.name, axis.span, axis.season[0]) == ("monthly", (1850, 1909), 0)
    np.testing.assert_array_equal(direct(x), direct(RAW))


@pytest.mark.parametrize("calendar", CALENDARS)
def test_days_are_counted_as_cftime_counts_them(calendar):
    time = xr.date_range("1579-03-01", periods=12_000, calendar=calendar, use_cftime=True)
    axis = TimeAxis.of(xr.Dataset(coords={"time": time}))
    assert axis.is_regular
    np.testing.assert_array_equal(axis.years, time.year)


@pytest.mark.parametrize("lazy", [False, True])
def test_bounds_date_means_that_are_stamped_at_their_end(lazy):
    edges = xr.date_range("1850-01-01", periods=N + 1, freq="MS", calendar="noleap")
    ds = RAW.assign_coords(time=edges[1:]).to_dataset()
    ds["time_bnds"] = ("time", "nbnd"), np.stack([edges[:-1], edges[1:]], axis=1)
    ds.time.attrs["bounds"] = "time_bnds"
    found = direct(ds.chunk(time=100) if lazy else ds)
    np.testing.assert_allclose(found, direct(RAW), atol=1e-12)
    assert found.indexes["time"].equals(ds.indexes["time"])
    assert abs(direct(ds.tas.assign_coords(time=edges[1:])) - found).max() > 1e-4


def test_absent_rows_are_a_gap():
    absent = RAW.drop_isel(time=range(300, 307))
    found, expected = (x.fism.decompose(0.3) for x in (absent, absent.reindex(time=RAW.time)))
    xr.testing.assert_identical(found, expected.sel(time=absent.time))
    assert found.status == Flag.GAPS


@pytest.mark.parametrize("order", [np.arange(N)[::-1], np.random.default_rng(0).permutation(N)])
def test_unsorted_steps_are_sorted(order):
    xr.testing.assert_identical(direct(RAW[order]), direct(RAW))


def test_a_repeated_step_is_dropped_if_it_agrees_and_named_if_not():
    twice = xr.concat([RAW, RAW[[100]]], "time")
    xr.testing.assert_identical(direct(twice), direct(RAW))
    clash = xr.concat([RAW, RAW[[100]] + 1], "time")
    with pytest.raises(ValueError, match=r"(?s)1858-05.*drop_duplicates"):
        direct(clash)
    with no_compute():
        lazy = clash.chunk().fism.decompose(0.3)
    assert lazy.status == Flag.CONFLICTING_REPEAT
    assert lazy.direct_response.isnull().all()


def test_a_record_may_start_in_december_and_end_in_june():
    part = RAW[11:-6]
    padded = direct(part.reindex(time=RAW.time))
    xr.testing.assert_allclose(direct(part), padded[11:-6], atol=1e-10)


@pytest.mark.parametrize(
    ("time", "message"),
    [
        (np.cumsum(np.random.default_rng(0).uniform(0.02, 3, N)), r"(?s)uneven steps.*haar"),
        (np.r_[1300 + np.arange(N - 1), 20190000], "The limit"),
        (pd.date_range("1850", periods=N, freq="MS").strftime("%Y-%m"), "neither dates nor years"),
        (pd.date_range("1850", periods=N, freq="MS", tz="UTC"), "tz_localize"),
        (pd.period_range("1850", periods=N, freq="M"), "to_timestamp"),
        (185001 + 100 * (np.arange(N) // 12) + np.arange(N) % 12, "%Y%m"),
        (stamps(1, "noleap")[:360] + stamps(1, "360_day")[360:], "mixes the calendars"),
        (("time", 30.0 * np.arange(N), {"units": "days since 1850-01-01"}), "not decoded"),
    ],
)
def test_a_time_axis_that_cannot_be_used_says_why(time, message):
    with pytest.raises(ValueError, match=message):
        direct(RAW.assign_coords(time=time))


def test_a_missing_time_axis_shows_the_fix():
    with pytest.raises(ValueError, match='dim="year"'):
        direct(RAW.rename(time="t").assign_coords(t=np.arange(N)))
    with pytest.raises(ValueError, match="assign_coords"):
        direct(RAW.drop_vars("time"))


@pytest.mark.parametrize(
    "call",
    [
        lambda x, other, dim: x.memory.compare(other, dim=dim).alpha,
        lambda x, other, dim: x.memory.dfa(forced=other, dim=dim).alpha,
        lambda x, other, dim: x.memory.unforced(other, dim=dim).coefficient,
        lambda x, other, dim: x.fism.fit(other, dim=dim).fism.project(other, end=1905).forced,
    ],
)
def test_a_second_input_may_have_another_name_for_time(call):
    other = RAW.copy(data=arfima(0.9, N, seed=1)).drop_attrs()
    found = call(RAW.rename(time="valid_time"), other.rename(time="date"), "valid_time")
    np.testing.assert_array_equal(found, call(RAW, other, "time"))


def test_a_second_series_repeated_step_must_agree_with_itself():
    axis = TimeAxis.of(xr.DataArray(np.zeros(4), {"time": [2000, 2001, 2002, 2003]}))
    years = {"time": [2000, 2001, 2001, 2002, 2002, 2003]}
    agreeing = xr.DataArray([1, 2, np.nan, 3, 3, 4], years)
    assert axis.align(agreeing, "forced").values.tolist() == [1, 2, 3, 4]
    conflicting = xr.DataArray([1.0, 2, 2, 3, 9, 4], years)
    with pytest.raises(ValueError, match="step of forced comes twice"):
        axis.align(conflicting, "forced")
    np.testing.assert_array_equal(axis.align(conflicting.chunk(), "forced"), [1, 2, np.nan, 4])
