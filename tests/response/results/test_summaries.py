import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.support import no_compute
from validation.synthetic import annual, monthly
from xclimmem import Flag


@pytest.fixture
def ramps():
    """Straight lines through zero in 2000, with slopes of 1 to 100 mK a year."""
    years = 1850 + (np.arange(3012) + 0.5) / 12
    drawn = monthly(np.outer(np.arange(1, 101) / 1000, years - 2000), ("sample",))
    return xr.Dataset({"forced": drawn.isel(sample=49, drop=True), "realization": drawn})


def test_a_ramp_crosses_where_its_equation_says(ramps):
    found = ramps.fism.crossing([1.51, 9.0])
    np.testing.assert_array_equal(found.year, [np.ceil(2000 + 1.51 / 0.05), np.nan])
    crossings = np.ceil(2000 + 1.51 / (np.arange(1, 101) / 1000) - 1e-9)
    expected = (crossings[:, None] <= found.time.values).mean(axis=0)
    np.testing.assert_allclose(found.probability.sel(level=1.51), expected, atol=0.011)
    assert found.year_lower[0] == np.sort(crossings)[4]
    assert found.year_upper[0].isnull()


def test_one_warm_year_counts_only_without_a_window():
    x = annual(np.where(np.arange(1950, 2101) == 2024, 1.6, 1.0), start=1950)
    assert x.fism.crossing(1.5, window=1).year == 2024
    assert x.fism.crossing(1.5).year.isnull()


def test_a_part_year_is_no_annual_mean():
    x = monthly(np.r_[np.zeros(120), 2.0, 2.0])
    assert x.fism.crossing(0.1, window=1).year.isnull()


def test_quantiles_equal_numpys_in_bounded_chunks(ramps):
    wide = ramps.chunk(sample=7).expand_dims(cell=2000).chunk(cell=1)
    with no_compute():
        lazy = wide.fism.quantiles([0.1, 0.5])
    assert lazy.chunksizes["cell"][0] * 100 * 3012 * 8 < 300e6
    np.testing.assert_allclose(lazy[5].T, np.quantile(ramps.realization, [0.1, 0.5], axis=0))
    assert ramps.fism.quantiles(0.5, period=(2081, 2100)) == pytest.approx(0.0505 * 91)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p.fism.crossing("1.5"), "must be numbers"),
        (lambda p: p.fism.crossing(1.5, window=0), "window"),
        (lambda p: p.drop_vars(list(p)).fism.crossing(1.5), "fism.project"),
        (lambda p: p.drop_vars("realization").fism.quantiles(), "n_samples"),
        (lambda p: p.fism.quantiles([5, 95]), "per cent"),
        (lambda p: p.fism.quantiles(period=(2090, 2110)), "end=2110"),
    ],
)
def test_a_faulty_call_says_why(ramps, call, message):
    with pytest.raises(ValueError, match=message):
        call(ramps)


def test_a_level_that_was_crossed_before_the_start_gets_no_year(ramps):
    found = ramps.sel(time=slice("2040", None)).fism.crossing([1.51, 3.01])
    assert found.year.values.tolist() == [-np.inf, 2061]


def test_a_series_on_another_baseline_is_moved_or_refused():
    warming = annual(0.0101 * (np.arange(1850, 2101) - 1900).clip(0))
    recent = warming.memory.anomalies(baseline=(1961, 1990))
    for x in (warming, recent, recent.drop_attrs(), warming + 287):
        assert x.fism.crossing(1.0).year == 2000
    assert (1.8 * warming + 57).assign_attrs(units="degF").fism.crossing(1.0).year == 2000
    assert warming.fism.crossing(1.0, baseline=(1961, 1990)).year == 2076
    assert recent.fism.crossing(1.0, baseline=None).year == 2076
    with pytest.raises(ValueError, match="measured from 1961–1990"):
        recent.sel(time=slice(1950, None)).fism.crossing(1.0)


def test_an_overshoot_has_a_peak_and_a_way_back():
    years = np.arange(1850, 2101)
    tent = annual(np.interp(years, [1900, 2050, 2150], [0, 1.8, 0.8]))
    found = tent.fism.crossing([1.0, 1.505, 2.0], window=1)
    np.testing.assert_array_equal(found.year, [1984, 2026, np.nan])
    np.testing.assert_array_equal(found.return_year, [np.nan, 2080, np.nan])
    assert (found.peak, found.peak_year) == (pytest.approx(1.8), 2050)
    assert tent.sel(time=slice(2040)).fism.crossing(1.0).peak_year.isnull()


@pytest.mark.parametrize("seed", range(3))
def test_each_year_is_the_median_of_its_samples_within_their_range(seed):
    rng, years = np.random.default_rng(seed), np.arange(1850, 2101)
    tent = np.interp(years, [1900, 2040, 2100], [0, 1.7, 1.0])
    drawn = annual(rng.normal(1, 0.1, (41, 1)) * tent + rng.normal(0, 0.1, (41, 251)), ["sample"])
    projection = xr.Dataset({"forced": annual(tent), "realization": drawn})
    with no_compute():
        found = projection.chunk(sample=9).fism.crossing([1.0, 1.5], window=5, confidence=0.8)
    each = drawn.fism.crossing([1.0, 1.5], window=5, baseline=None)
    np.testing.assert_array_equal(found.year, np.sort(each.year, axis=0)[20])
    ends = np.quantile(each.peak, [0.1, 0.5, 0.9], method="inverted_cdf")
    np.testing.assert_allclose([found.peak_lower, found.peak, found.peak_upper], ends)
    back = each.return_year.sel(level=1.5).dropna("sample")
    assert found.return_year[1] == np.quantile(back, 0.5, method="higher")
    assert (found.year_lower <= found.year).all()


def test_a_gap_does_not_delay_a_crossing():
    x = monthly(np.tile(0.001 * (np.arange(2400) - 612).clip(0), (3, 1)), ["cell"])
    x[1, 1500:1505], x[1, 1600], x[2, 1400:1500] = np.nan, -999, np.nan
    found = x.fism.crossing(1.0)
    np.testing.assert_array_equal(found.year[:, 0], [1985, 1985, np.nan])
    assert found.status[2] & Flag.LONG_GAP and found.status[1] & Flag.GAPS


def test_exceedance_is_the_chance_of_any_year_or_of_their_mean():
    from scipy.stats import norm

    values = np.random.default_rng(0).normal(1.4, 0.1, (2, 20000, 7))
    values[1, :, 3] = np.nan
    drawn = annual(values, ["cell", "sample"], start=2024).to_dataset(name="realization")
    with no_compute():
        one = drawn.chunk(sample=7000).fism.exceedance([1.5, 1.6], period=(2025, 2029))
    np.testing.assert_allclose(one[0], 1 - norm.cdf([1, 2]) ** 5, atol=0.01)
    assert one[1].isnull().all() and one.dims == ("cell", "level")
    mean = drawn.fism.exceedance(1.45, period=(2025, 2029), window=5)
    assert mean[0] == pytest.approx(norm.sf(0.5 * 5**0.5), abs=0.01)
    with pytest.raises(ValueError, match="up to 5"):
        drawn.fism.exceedance(1.5, period=(2025, 2029), window=6)


def test_exceedance_of_a_periods_mean_counts_its_samples():
    drawn = xr.Dataset({"realization": ("sample", [1.4, 1.6, 1.7, 2.1])})
    np.testing.assert_array_equal(drawn.fism.exceedance([1.5, 2.0]), [0.75, 0.25])


def test_the_default_window_is_20_years():
    x = annual(np.where(np.arange(1850, 2101) == 2000, 20.0, 0))
    assert x.fism.crossing(0.5).peak == pytest.approx(1)


def test_a_projection_crosses_when_its_record_did(data_dir):
    tas, erf = xm.open_data("hadcrut5"), xm.open_data("erf_ar6").sel(scenario="ssp245")
    fit = tas.fism.fit(erf)
    running = (yearly := tas.memory.annual_mean()).rolling(time=20, center=True).mean()
    expected = running.time.dt.year[running - yearly[:51].mean() >= 0.5][0].item()
    for x in (tas, fit, fit.fism.project(erf), fit.fism.project(erf, n_samples=20)):
        assert x.fism.crossing(0.5).year == expected
    found = x.fism.crossing([1.3, 1.5])
    assert ((found.year_lower <= found.year) & (found.year <= found.year_upper)).all()
    assert found.references == x.references
