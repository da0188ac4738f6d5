import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import xclimmem as xm
from tests.support import no_compute
from validation.scores import coverage
from validation.synthetic import annual, ar1, arfima, daily, monthly, runs
from xclimmem import Flag

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

DECADES = np.arange(600) / 120


@pytest.fixture(scope="module")
def field():
    values = 288 + arfima(0.7, (2, 5, 6, 600)) + np.linspace(0, 0.5, 6)[:, None] * DECADES
    values[:, 0, :2] = values[0, 1, 1, :130] = values[1, 2, 2, 100:160] = np.nan
    return monthly(values, ["model", "lat", "lon"])


@pytest.mark.parametrize(
    ("label", "length", "per_decade"),
    [(annual, 150, 10), (monthly, 600, 120), (daily, 2000, 3652.425)],
)
@pytest.mark.parametrize("gaps", [False, True])
def test_the_slope_is_that_of_least_squares_per_decade(label, length, per_decade, gaps):
    values, steps = 288 + arfima(0.8, length), np.arange(length)
    there = (steps > 8) & (steps % 50 < 44) | (not gaps)
    x = label(np.where(there, values, np.nan))
    result = x.memory.trend_test(deseasonalize=False)
    slope = np.polyfit(steps[there], values[there], 1)[0]
    assert float(result.slope) == pytest.approx(slope * per_decade, rel=1e-4)
    assert result.alpha == x.memory.dfa(deseasonalize=False).alpha
    assert result.slope.units == "K dekayear-1"


def test_a_seasonal_cycle_adds_no_trend():
    x = monthly(arfima(0.8, 594))
    raw = x + 20 * np.sin(2 * np.pi * np.arange(594) / 12)
    xr.testing.assert_allclose(raw.memory.trend_test(), x.memory.trend_test())


@pytest.mark.parametrize("alpha", [0.5, 0.7, 0.9])
def test_trendless_series_are_rejected_at_the_stated_rate(alpha):
    result = runs(arfima(alpha, (1500, 600))).memory.trend_test()
    assert 0.015 <= (result.p_value < 0.05).mean() <= 0.07
    assert ((result.p_value < 0.05) == (result.slope_lower * result.slope_upper > 0)).all()


@pytest.mark.parametrize("alpha", [0.5, 0.95, 1.4])
def test_short_records_keep_the_level(alpha):
    result = annual(arfima(alpha, (2000, 46)), ["run"]).memory.trend_test()
    assert 0.015 <= (result.p_value < 0.05).mean() <= 0.065


def test_long_memory_under_white_noise_keeps_the_level():
    noise = arfima(0.9, (1000, 171)) + 2 * arfima(0.5, (1000, 171), seed=1)
    assert (annual(noise, ["run"]).memory.trend_test().p_value < 0.05).mean() <= 0.07


@pytest.mark.parametrize("length", [10, 30])
def test_a_record_too_short_for_dfa_has_a_trend_but_no_alpha(length):
    values, steps = arfima(0.9, (1000, length)), np.arange(length)
    values[0], values[1, 9:] = 0.1 * steps, np.nan
    result = annual(values, ["run"]).memory.trend_test()
    assert result.status.values.tolist() == [Flag.CONSTANT, Flag.TOO_SHORT] + [0] * 998
    assert result.slope[:2].isnull().all() and result.alpha.isnull().all()
    np.testing.assert_allclose(result.slope[2:], 10 * np.polyfit(steps, values[2:].T, 1)[0])
    assert 0 < (result.p_value < 0.05).mean() <= 0.07
    padded = annual(np.r_[values[2], np.full(80, np.nan)]).memory.trend_test()
    xr.testing.assert_allclose(padded, annual(values[2]).memory.trend_test())


def test_nine_values_are_refused():
    with pytest.raises(ValueError, match="at least 10 steps"):
        annual(arfima(0.5, 9)).memory.trend_test()


def test_short_records_show_a_trend_of_eight_standard_errors():
    steps = np.arange(46) - 22.5
    x = annual(arfima(0.5, (500, 46)) + 8 * steps / np.linalg.norm(steps), ["run"])
    assert (x.memory.trend_test().p_value < 0.05).mean() > 0.97


def test_weather_hides_no_trend_in_monthly_data():
    noise = ar1(0.6, (300, 600))
    x = runs(noise + 5 * np.polyfit(DECADES, noise.T, 1)[0].std() * DECADES)
    assert (x.memory.trend_test().p_value < 0.05).mean() > 0.85


def test_the_warming_since_1979_is_found_in_annual_and_in_monthly_data(data_dir):
    record = xm.open_data("hadcrut5").sel(time=slice("1979", "2023"))
    for x in record, record.memory.annual_mean():
        assert x.memory.trend_test().p_value < 0.005


def test_the_interval_holds_a_real_trend_across_a_hole():
    x = runs(arfima(0.8, (1000, 600)) + 1.0 * DECADES).where((DECADES < 1) | (DECADES > 2.2))
    result = x.memory.trend_test(confidence=0.9)
    assert 0.86 < coverage(result, 1.0, "slope") < 0.94
    assert (result.p_value < 0.05).mean() > 0.95


def test_false_discovery_control_is_benjamini_hochberg_without_the_empty_cells(field):
    result = field.memory.trend_test(fdr=("lon", "lat"))
    for p, adjusted in zip(result.p_value.values, result.p_adjusted.values, strict=True):
        np.testing.assert_array_equal(np.isnan(adjusted), np.isnan(p))
        tested = ~np.isnan(p)
        np.testing.assert_allclose(adjusted[tested], stats.false_discovery_control(p[tested]))
    pooled = field.memory.trend_test(fdr=True).stack(cell=[...]).dropna("cell")
    np.testing.assert_allclose(pooled.p_adjusted, stats.false_discovery_control(pooled.p_value))


def test_trendless_maps_seldom_show_a_discovery():
    x = monthly(arfima(0.8, (60, 50, 300)), ["map", "cell"])
    result = x.memory.trend_test(fdr="cell")
    assert (result.p_value < 0.05).any("cell").mean() > 0.6
    assert (result.p_adjusted < 0.05).any("cell").mean() < 0.12


def test_false_discovery_control_of_one_series_or_none(field):
    single = field[0, 3, 3].memory.trend_test(fdr=True)
    assert single.p_adjusted == single.p_value
    empty = field[:, 0, :2].memory.trend_test(fdr=True)
    assert empty.p_adjusted.isnull().all()
    assert (empty.status == Flag.ALL_MISSING).all()


@given(st.integers(2, 5), st.integers(200, 600), st.permutations(range(4)), st.integers(0, 5))
def test_any_chunks_order_or_subset_give_the_same(field, lats, steps, order, lon):
    expected = field.memory.trend_test(fdr="lat")
    x = field.transpose(*(field.dims[i] for i in order)).chunk(lat=lats, time=steps)
    with no_compute():
        lazy = x.memory.trend_test(fdr="lat")
    xr.testing.assert_identical(lazy.transpose(*expected.slope.dims).compute(), expected)
    subset = field.sel(lon=lon).memory.trend_test(fdr="lat")
    xr.testing.assert_identical(subset, expected.sel(lon=lon))


def test_padding_and_containers_change_nothing(field):
    x = field[0, 1, 1]
    tree = xr.DataTree.from_dict({"a": x.to_dataset()}).memory.trend_test()
    xr.testing.assert_identical(tree["a"].to_dataset(), x[130:].memory.trend_test())


def test_a_series_without_an_exponent_has_no_slope():
    short = np.where(DECADES < 0.4, arfima(0.5, 600), np.nan)
    result = runs(np.stack([DECADES, short])).memory.trend_test()
    assert not result.drop_vars("status").to_dataarray().count()
    assert result.status.values.tolist() == [Flag.CONSTANT, Flag.TOO_SHORT]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"order": 1}, "order=2"), ({"fdr": 0.05}, "fdr=True"), ({"fdr": "time"}, "lat")],
)
def test_a_bad_option_is_refused(field, options, message):
    with pytest.raises(ValueError, match=message):
        field.memory.trend_test(**options)
