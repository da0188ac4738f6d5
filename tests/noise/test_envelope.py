import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import xclimmem as xm
from tests.references import fism_integrate
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly


def white(n_samples=200, n=40, start=2000):
    values = 0.1 * np.random.default_rng(0).standard_normal((n_samples, n))
    return annual(values, ["sample"], start)


def lines():
    signal = annual(np.outer([0.01, 0.03], np.arange(-10, 50)), ["scenario"], start=1990)
    return signal.assign_coords(scenario=["low", "high"])


def test_ranges_and_ranks_of_white_noise_match_the_normal_distribution():
    signal = lines().sel(time=slice(2000, 2009))
    observed = signal.sel(scenario="low", drop=True) + 0.1
    result = white(20000, 10).memory.envelope(lines(), observed=observed)
    assert result.lower.dims == ("scenario", "confidence", "time") and result.lower.units == "K"
    half = 0.1 * norm.ppf((1 + result.confidence) / 2)
    np.testing.assert_allclose((result.upper - signal).mean(["scenario", "time"]), half, rtol=0.02)
    np.testing.assert_allclose((signal - result.lower).mean(["scenario", "time"]), half, rtol=0.02)
    expected = norm.cdf((observed - signal).T / 0.1)
    np.testing.assert_allclose(result.observed_rank, expected, atol=0.012)


def test_the_standard_error_widens_each_side_by_twice_itself():
    plain, error = white().memory.envelope(lines()), abs(lines()) / 10
    wide = white().memory.envelope(lines(), standard_error=error[::-1])
    for widening in (wide.upper - plain.upper, plain.lower - wide.lower):
        assert abs(widening - 2 * error).max() < 1e-12


def test_years_outside_are_marked_and_unobserved_ones_are_not_counted():
    observed = annual(np.array([0, 0.5, -0.5, np.nan, 0]), start=2000)
    outside = white().memory.envelope(observed=observed, confidence=0.9).outside
    np.testing.assert_array_equal(outside[0, :6], [0, 1, 1, np.nan, 0, np.nan])


def test_missing_samples_and_fill_values_are_skipped():
    noise = white()
    noise[:50, 3], noise[7, 5], noise[8, 5], noise[:, 6] = np.nan, 1e20, np.inf, np.nan
    result = noise.memory.envelope(confidence=0.9)
    assert result.n_valid[3:7].values.tolist() == [150, 200, 198, 0]
    expected = noise[:, :6].where(abs(noise) < 9).quantile(0.95, "sample")
    np.testing.assert_allclose(result.upper[0, :6], expected)
    assert result.upper[0, 6].isnull()


def test_undated_noise_is_laid_over_the_years_that_are_needed():
    undated, dated = white(start=0), white(start=2005)
    expected = dated.memory.envelope(lines(), period=(2005, 2030))
    xr.testing.assert_identical(undated.memory.envelope(lines(), period=(2005, 2030)), expected)
    assert undated.memory.envelope(lines().sel(time=slice(2020))).time[0] == 1990
    with pytest.raises(ValueError, match="period="):
        undated.memory.envelope(lines())


def test_signals_at_other_steps_and_calendars_are_matched_by_date():
    months = (np.arange(480) + 0.5) / 12
    signal = monthly(months, start="2000-01", calendar="360_day")
    np.testing.assert_allclose(white().memory.envelope(signal).forced, np.arange(40) + 0.5)
    noise = monthly(arfima(0.5, (9, 480)), ["sample"], start="2000-01", calendar="noleap")
    result = noise.memory.envelope(annual(np.arange(40) + 0.5, start=2000))
    np.testing.assert_allclose(result.forced, months, atol=1e-12)
    xr.testing.assert_equal(result.time, noise.time)


@given(st.integers(1, 200), st.integers(1, 40), st.booleans())
def test_any_chunks_and_order_give_the_same_envelope(samples, steps, backwards):
    noise, options = white(), {"observed": lines()[0].drop_vars("scenario"), "standard_error": 0.1}
    with no_compute():
        lazy = noise.T[:: -1 if backwards else 1].chunk(sample=samples, time=steps)
        lazy = lazy.memory.envelope(lines().chunk(), **options)
    xr.testing.assert_allclose(lazy.compute(), noise.memory.envelope(lines(), **options))


@pytest.mark.parametrize("label", [annual, monthly])
def test_our_own_projection_is_judged_by_its_samples_or_by_other_noise(label):
    per_year = 12 if label is monthly else 1
    forcing = annual(4 * np.linspace(0, 1, 251) ** 3).assign_attrs(units="W m-2")
    direct = 0.03 * forcing.values[:170].repeat(per_year) + 0.05 * arfima(0.5, 170 * per_year)
    fit = label(fism_integrate(direct, 0.3)).fism.fit(forcing)
    future = fit.fism.project(forcing, n_samples=40)
    samples, noise = future.realization, future.realization - future.forced
    own, added = samples.memory.envelope(), noise.memory.envelope(future)
    np.testing.assert_allclose(own.upper[1], samples.quantile(0.975, "sample"))
    np.testing.assert_allclose(added.upper, own.upper, atol=1e-12)
    period = {"period": (2020, 2060)}
    for name in ("hiatus_probability", "cancellation_timescale"):
        own = getattr(samples.memory, name)(**period)
        assert own.max() > 0
        np.testing.assert_allclose(getattr(noise.memory, name)(future.forced, **period), own)
    with pytest.raises(ValueError, match="count twice"):
        samples.memory.trend_distribution(future)


def test_the_result_survives_netcdf_and_zarr(tmp_path):
    result = white().memory.envelope(lines(), observed=lines())
    result.to_netcdf(tmp_path / "envelope.nc")
    xm.to_zarr(result, tmp_path / "envelope.zarr")
    xr.testing.assert_equal(xr.load_dataset(tmp_path / "envelope.nc"), result)
    xr.testing.assert_equal(xr.open_zarr(tmp_path / "envelope.zarr"), result)


@pytest.mark.parametrize(
    ("noise", "options", "message"),
    [
        (white().rename(sample="member"), {}, "no 'sample' dimension"),
        (white(), {"confidence": 95}, "between 0 and 1"),
        (white(), {"period": (2000, 2100)}, "noise covers 2000–2039"),
        (white(start=1800), {"forced": lines()}, "share no year"),
        (white(), {"forced": white()}, "has a 'sample' dimension"),
        (white().expand_dims(scenario=["mid"]), {"forced": lines()}, "no scenario 'mid'"),
        (white(start=0), {"observed": lines()}, "observations cover 1990–2049"),
        (monthly(np.ones((3, 60)), ["sample"], "2000-01"), {"observed": lines()}, "annual_mean"),
    ],
)
def test_faults_of_the_call_raise(noise, options, message):
    with pytest.raises(ValueError, match=message):
        noise.memory.envelope(**options)


def test_kelvin_is_not_ranked_among_anomalies():
    noise = annual(np.random.default_rng(0).normal(size=(50, 30)), ["sample"])
    with pytest.raises(ValueError, match="one baseline"):
        noise.memory.envelope(observed=noise.isel(sample=0, drop=True) + 287)


def record_and_noise():
    rise = annual(np.linspace(0, 1.5, 170) ** 2).assign_attrs(
        units_metadata="temperature: difference"
    )
    noise = annual(0.1 * np.random.default_rng(0).normal(size=(200, 170)), ["sample"])
    return rise + noise[0].drop_vars("sample"), rise, noise


@pytest.mark.parametrize("in_samples", [False, True])
def test_observations_on_another_baseline_are_moved_to_that_of_the_signal(in_samples):
    record, rise, noise = record_and_noise()
    signal = rise.memory.anomalies(baseline=(1850, 1900))
    inputs = ((noise + signal).assign_attrs(signal.attrs), None) if in_samples else (noise, signal)
    late = record.memory.anomalies(baseline=(1961, 1990))
    found = inputs[0].memory.envelope(inputs[1], observed=late, period=(2000, 2019))
    expected = record - record.sel(time=slice(1850, 1900)).mean()
    np.testing.assert_allclose(found.observed, expected[-20:], atol=1e-12)


@pytest.mark.parametrize("per_degree", [(1, 10), (10, 1), (10, 100)])
def test_fractions_of_a_degree_are_added_in_those_of_the_noise(per_degree):
    _, rise, noise = record_and_noise()
    scaled, signal = (
        (n * x).assign_attrs(x.attrs, units=f"{1 / n} degC" if n > 1 else "K")
        for n, x in zip(per_degree, (noise, rise), strict=True)
    )
    np.testing.assert_allclose(
        scaled.memory.envelope(signal).upper, per_degree[0] * noise.memory.envelope(rise).upper
    )


def test_a_signal_in_fahrenheit_is_added_in_the_degrees_of_the_noise():
    _, rise, noise = record_and_noise()
    other = (1.8 * rise).assign_attrs(rise.attrs, units="degF")
    np.testing.assert_allclose(
        noise.memory.envelope(other).upper, noise.memory.envelope(rise).upper
    )
