import numpy as np
import pytest
import xarray as xr

from tests.references import fism_integrate, fism_invert
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly
from xclimmem import Flag


@pytest.fixture
def models():
    x = monthly(288 + 0.1 * arfima(0.9, (3, 1200)), ("model",))
    return x.assign_coords(model=["a", "b", "c"])


def test_each_series_is_inverted_with_the_q_of_its_label(models):
    q = xr.DataArray([0.7, 9.0, -0.2, 0.4], {"model": ["c", "spare", "a", "b"]})
    parts = models.fism.decompose(q, deseasonalize=False)
    for name in "abc":
        values = models.sel(model=name).values
        expected = fism_invert(values - values[:612].mean(), q.sel(model=name).item())
        np.testing.assert_allclose(parts.direct_response.sel(model=name), expected, atol=1e-9)
    xr.testing.assert_allclose(parts.direct_response + parts.memory_response, parts.anomaly)


def test_raw_kelvin_with_a_seasonal_cycle_gives_the_anomalys_parts(models):
    raw = models + 12 * np.sin(np.arange(1200) * np.pi / 6)
    parts = raw.fism.decompose()
    xr.testing.assert_allclose(parts, (models - 273.15).fism.decompose(), atol=1e-8)
    np.testing.assert_allclose(parts.q, raw.memory.dfa().q, atol=1e-12)
    assert abs(parts.direct_response.memory.dfa().alpha - 0.5).max() < 0.1


@pytest.mark.parametrize("years", [np.inf, 15])
def test_integrate_undoes_decompose(models, years):
    parts = models.fism.decompose(memory_length=years)
    rebuilt = parts.direct_response.fism.integrate(parts.q, memory_length=years)
    np.testing.assert_allclose(rebuilt, parts.anomaly, atol=1e-9)


def test_integrate_takes_its_input_as_it_is():
    found = annual(np.full(200, 3.0)).fism.integrate(0.4, memory_length=10)
    np.testing.assert_allclose(found, fism_integrate(np.full(200, 3.0), 0.4, 10), rtol=1e-9)


def test_a_padded_series_gives_the_result_of_that_series_alone(models):
    padded = models.where((models.time.dt.year > 1870) & (models.time.dt.year < 1940))
    alone = padded.dropna("time").fism.decompose()
    xr.testing.assert_allclose(padded.fism.decompose().sel(time=alone.time), alone, atol=1e-10)


def test_short_gaps_are_bridged_and_flagged(models):
    whole = models.fism.decompose(0.4, deseasonalize=False)
    gappy = models.where((np.arange(1200) < 800) | (np.arange(1200) > 805))
    parts = gappy.fism.decompose(0.4, deseasonalize=False)
    xr.testing.assert_equal(parts.direct_response.isnull(), gappy.isnull())
    assert (parts.status == Flag.GAPS).all()
    assert abs(parts.direct_response - whole.direct_response)[:, 830:].max() < 0.005


def test_what_follows_a_long_hole_is_nan_with_a_reason(models):
    models[0, 800:900] = np.nan
    parts = models.fism.decompose(0.4)
    assert parts.direct_response[0].notnull().values.tolist() == [True] * 800 + [False] * 400
    assert (parts.status & Flag.LONG_GAP > 0).values.tolist() == [True, False, False]


def test_one_faulty_series_leaves_the_others_alone(models):
    expected = models.fism.decompose().isel(model=2)
    models[0], models[1, 600:] = np.nan, models[1, 600:] - 273.15
    parts = models.fism.decompose()
    assert parts.status.values[:2].tolist() == [Flag.ALL_MISSING, Flag.UNIT_JUMP]
    assert parts.direct_response[:2].isnull().all()
    xr.testing.assert_allclose(parts.isel(model=2), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"q": xr.DataArray([0.4], {"model": ["a"]})}, "no model 'b', 'c'"),
        ({"q": [0.1, 0.2, 0.3]}, "Name its dimension"),
        ({"q": 2.5}, "between -1 and 2"),
        ({"memory_length": 0}, "positive"),
        ({"baseline": (1981, 2010)}, "too little of the baseline"),
    ],
)
def test_a_faulty_call_says_why(models, options, message):
    with pytest.raises(ValueError, match=message):
        models.fism.decompose(**options)


def test_datasets_and_trees_give_the_arrays_result(models):
    expected = models.fism.decompose()
    xr.testing.assert_identical(models.to_dataset().fism.decompose(), expected)
    tree = xr.DataTree.from_dict({"x/y": models.to_dataset()}).fism.decompose()
    xr.testing.assert_equal(tree["x/y"].to_dataset(), expected)


def test_detrending_removes_the_response_to_a_trend_in_the_direct_response():
    shocks = np.random.default_rng(1).normal(0, 0.1, 1800)
    noise, warming = (fism_integrate(v, 0.4) for v in (shocks, 0.1 * np.linspace(0, 1, 1800) ** 3))
    x = monthly(noise + warming)
    with no_compute():
        parts = x.chunk(time=600).fism.detrend(0.4, trials=20)
    left = parts.detrended.values
    assert warming[-1] > 1
    assert abs(left[-360:].mean() - left[:612].mean()) < 0.2
    assert np.corrcoef(np.diff(left), np.diff(noise))[0, 1] > 0.98


def test_memory_makes_nine_tenths_of_observed_warming(hadcrut):
    parts = hadcrut.fism.decompose(0.4)
    recent = parts.sel(time=slice("2011", "2020")).mean("time")
    assert 0.90 < recent.memory_response / recent.anomaly < 0.93
    np.testing.assert_allclose(parts.direct_response.fism.integrate(0.4), parts.anomaly, atol=1e-9)


@pytest.mark.parametrize("first", range(800, 813, 3))
def test_two_years_are_bridged_and_a_month_more_is_not(models, first):
    models[0, first : first + 24], models[1, first : first + 25] = np.nan, np.nan
    found = models.fism.decompose(0.4).status & Flag.LONG_GAP > 0
    assert found.values.tolist() == [False, True, False]
