import numpy as np
import pytest
import xarray as xr

import xclimmem  # noqa: F401
from tests.support import no_compute
from validation.synthetic import annual, monthly


def raw(n=1200, shape=(), seed=0):
    t = np.arange(n)
    cycle = (8 + t / n) * np.sin(2 * np.pi * t / 12)
    return 288 + t / n + cycle + np.random.default_rng(seed).normal(0, 0.2, (*shape, n))


def without_cycle(x, degree):
    t, valid = np.linspace(-1, 1, len(x)), np.isfinite(x)
    month = np.arange(len(x)) % 12
    fits = [np.polyfit(t[k], x[k], degree) for k in ((month == m) & valid for m in range(12))]
    curves = np.array([np.polyval(fit, t) for fit in fits])
    return x - curves[month, np.arange(len(x))] + curves.mean(axis=0)


@pytest.mark.parametrize(("option", "degree"), [(True, 2), ("fixed", 0)])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_cycle_is_a_polynomial_for_each_month(option, degree, missing):
    x = raw(1205)
    x[1:-1][np.random.default_rng(1).random(1203) < missing] = np.nan
    result = monthly(x, start="1850-12").memory.anomalies(baseline=None, deseasonalize=option)
    np.testing.assert_allclose(result, without_cycle(x, degree), rtol=0, atol=1e-9)


def test_short_record_gets_a_fixed_cycle():
    x = raw(96)
    result = monthly(x).memory.anomalies(baseline=None)
    np.testing.assert_allclose(result, without_cycle(x, 0), rtol=0, atol=1e-9)


@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day", "julian"])
def test_daily_cycle_leaves_nothing_behind(calendar):
    length = {"noleap": 365, "360_day": 360}.get(calendar, 365.25)
    time = xr.date_range("1950-03-07", periods=30 * 365, freq="D", calendar=calendar)
    t = np.arange(len(time))
    noise = np.random.default_rng(0).normal(0, 0.01, len(t))
    x = xr.DataArray(280 + 15 * np.sin(2 * np.pi * t / length) + noise, {"time": time})
    assert x.memory.anomalies().std() < 0.015


@pytest.mark.parametrize(
    ("start", "years"), [(1800, (1850, 1900)), (1881, (1881, 1900)), (1882, (1882, 1911))]
)
def test_auto_baseline_is_preindustrial_given_twenty_years_of_it(start, years):
    x = annual(raw(150), start=start)
    expected = x - x.sel(time=slice(*years)).mean()
    np.testing.assert_allclose(x.memory.anomalies(), expected, atol=1e-12)


def test_each_series_has_its_own_baseline():
    x = annual(raw(170, (2,)), ["member"])
    x[1, :100] = np.nan
    late = x[1, 100:].memory.anomalies()
    np.testing.assert_array_equal(x.memory.anomalies()[1, 100:], late)
    assert x.memory.anomalies(baseline=(1850, 1900))[1].isnull().all()


def test_baseline_outside_the_record_raises():
    with pytest.raises(ValueError, match=r"1950 to 2019.*1850–1900"):
        annual(raw(70), start=1950).memory.anomalies(baseline=(1850, 1900))
    with pytest.raises(ValueError, match="first and a last year"):
        annual(raw(70)).memory.anomalies(baseline=slice("1850", "1900"))


def test_anomaly_is_a_difference_to_a_units_aware_library():
    from xclim.core.units import convert_units_to

    x = monthly(raw()).assign_attrs(standard_name="air_temperature")
    anomaly = x.memory.anomalies()
    assert "standard_name" not in anomaly.attrs
    np.testing.assert_allclose(convert_units_to(anomaly, "delta_degC"), anomaly)


def test_anomalies_are_lazy_and_keep_the_order_of_dimensions():
    x = monthly(raw(600, (3, 2)), ["lat", "lon"]).transpose("lat", "time", "lon")
    with no_compute():
        lazy = x.chunk(time=50, lat=2).memory.anomalies()
    xr.testing.assert_identical(lazy.compute(), x.memory.anomalies())
    assert lazy.dims == x.dims
