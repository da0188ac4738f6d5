import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from tests.support import no_compute
from validation.synthetic import annual, ar1, arfima, monthly, rain, runs
from xclimmem import Flag

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MONTHS = np.arange(620)
RUNS = (800, 620)


@pytest.fixture(scope="module")
def field():
    values = 288 + 5 * np.cos(np.pi * MONTHS / 6) + arfima(0.7, (2, 3, 620))
    values[0, 1, :30] = values[1, 2, 300:350] = values[1, 0] = np.nan
    return monthly(values, ["lat", "lon"], calendar="noleap")


def plain_fluctuation(series, scale, moment, skip=lambda steps: False):
    steps, design = np.flatnonzero(np.isfinite(series)), np.vander(np.linspace(-1, 1, scale), 3)
    used = len(steps) // scale * scale
    windows = [w for w in np.r_[steps[:used], steps[-used:]].reshape(-1, scale) if not skip(w)]
    sizes = np.sqrt(np.linalg.lstsq(design, series[np.array(windows)].cumsum(axis=1).T)[1] / scale)
    return np.mean(sizes**moment) ** (1 / moment) if moment else np.exp(np.log(sizes).mean())


def assert_plain(result, series, **options):
    expected = [
        [plain_fluctuation(series, s, q, **options) for s in result.scale.values]
        for q in result.moment.values
    ]
    np.testing.assert_allclose(result.fluctuation, expected, rtol=1e-5)
    slopes = np.polyfit(np.log(result.scale), np.log(expected).T, 1)[0]
    np.testing.assert_allclose(result.hurst, slopes, atol=1e-5)
    assert result.width == result.hurst[0] - result.hurst[-1]


@pytest.mark.parametrize("moments", [range(-5, 6), [20, -0.5, 0.3, 2.3, 4.3, -1, -20]])
def test_fluctuations_are_power_means_of_polynomial_fits(moments):
    series = 1e-7 * arfima(0.9, 75) * np.exp(arfima(0.5, 75, seed=1))
    assert_plain(annual(series).memory.mfdfa(moments=moments), series)


def test_windows_hold_valid_values_and_do_not_cross_a_hole():
    series = arfima(0.9, 110)
    series[[5, 17, 18, 90]] = series[40:70] = np.nan
    result = annual(series).memory.mfdfa(scales=[6, 9, 13])
    assert_plain(result, series, skip=lambda steps: np.ptp(steps) > 30)
    assert result.status & Flag.GAPS


@pytest.mark.parametrize(("hole", "kept"), [(7, True), (9, False)])
def test_a_window_lies_across_a_hole_from_twice_the_usual_reach(hole, kept):
    series = arfima(0.9, 72 + hole)
    series[33 : 33 + hole] = np.nan
    result = annual(series).memory.mfdfa(scales=[6, 13])
    assert_plain(result, series, skip=lambda w: not kept and len(w) == 6 and np.ptp(w) > 6)


def test_flat_windows_are_left_out():
    series = np.where(abs(np.arange(76) - 40) < 12, 0.0, arfima(0.5, 76))
    result = annual(series).memory.mfdfa(scales=[6, 9, 13])
    assert_plain(result, series, skip=lambda steps: not series[steps[1:]].any())


def test_the_second_moment_is_dfa(field):
    x, forced = field[0], monthly(np.sin(MONTHS / 50), calendar="noleap")
    result, dfa = x.memory.mfdfa(forced=forced).sel(moment=2), x.memory.dfa(forced=forced)
    np.testing.assert_allclose(result.hurst, dfa.alpha, atol=1e-6)
    np.testing.assert_allclose(result.fluctuation, dfa.fluctuation, rtol=1e-6)


def test_the_binomial_cascade_has_its_closed_form():
    a, q = 0.75, np.array([-4.0, -2, -1, 1, 2, 4])
    x = annual((a / (1 - a)) ** np.bitwise_count(np.arange(2**13)))
    result = x.memory.mfdfa(moments=q, scales=2 ** np.arange(7, 12))
    expected = (1 - np.log2(a**q + (1 - a) ** q)) / q
    # Windows of few levels shift every exponent alike.
    shift = float((result.hurst - expected).mean())
    np.testing.assert_allclose(result.hurst - shift, expected, atol=1e-6)
    assert abs(shift) < 0.07
    assert result.width == pytest.approx(expected[0] - expected[-1], abs=1e-6)
    strength = np.gradient(q * expected, q)
    np.testing.assert_allclose(result.singularity - shift, strength, atol=1e-5)
    np.testing.assert_allclose(
        result.singularity_dimension, 1 + q * (strength - expected), atol=1e-5
    )


@pytest.mark.parametrize(
    "noise",
    [
        lambda: arfima(0.5, RUNS),
        lambda: arfima(1.2, RUNS),
        lambda: ar1(0.6, RUNS),
        lambda: lfilter([1], [1, -1.844, 0.867], arfima(0.5, (800, 820)))[:, 200:],
        lambda: np.where(np.random.default_rng(1).random(RUNS) < 0.05, np.nan, arfima(0.8, RUNS)),
    ],
    ids=["white", "long memory", "AR(1)", "El Niño", "gaps"],
)
def test_gaussian_series_show_a_false_width_and_keep_the_level(noise):
    result = runs(noise()).memory.mfdfa()
    assert result.width.mean() > 0.04
    np.testing.assert_allclose(
        result.hurst.mean("run"),
        result.monofractal_hurst.mean("run"),
        atol=0.01 + 0.1 * float(result.width.mean()),
    )
    assert 0.025 < (result.p_value < 0.05).mean() < 0.08
    assert (result.p_value < 0.01).mean() < 0.025


def test_a_seasonal_cycle_of_variance_is_not_multifractality():
    x = runs(arfima(0.5, RUNS) * np.exp(0.4 * np.cos(np.pi * MONTHS / 6 + 1)))
    assert 0.02 < (x.memory.mfdfa().p_value < 0.05).mean() < 0.08


def test_persistent_swings_of_variance_are_found():
    x = runs(arfima(0.5, (100, 620)) * np.exp(0.5 * arfima(1.0, (100, 620), seed=1)))
    result = x.memory.mfdfa(deseasonalize=False)
    assert (result.p_value_gaussian < 0.05).mean() > 0.9 and 0 < result.p_value.min() < 1e-3
    assert (result.p_value < 0.05).mean() > 0.25


def test_skewed_rain_is_not_multifractal():
    x = runs(rain("Skewed rain", (150, 620)))
    x[0, :40] = x[1, 200:230] = np.nan
    result = x.memory.mfdfa()
    assert (result.p_value < 0.05).mean() < 0.09 and (result.p_value_gaussian < 0.05).mean() > 0.35
    assert (result.p_value >= result.p_value_gaussian).all()
    np.testing.assert_allclose(
        *(result[h].mean("run") for h in ("hurst", "monofractal_hurst")), atol=0.025
    )
    lazy = x[:9].chunk(run=2).memory.mfdfa()
    xr.testing.assert_allclose(lazy, result.isel(run=slice(9)), rtol=1e-9, atol=0)


@pytest.mark.parametrize("climate", ["Monsoon rain", "Desert rain", "rainless months", "spells"])
def test_rain_with_dry_times_is_not_multifractal(climate):
    shape, rng = (200, 620), np.random.default_rng(5)
    if climate == "spells":
        values = rng.gamma(1, size=shape) * (ar1(0.4, shape, seed=5) > 0)
    elif climate == "rainless months":
        values = rng.gamma(2, size=shape) * np.resize([0, 0, 0, 0, 1, 9, 30, 25, 9, 1, 0, 0], 620)
    else:
        values = rain(climate, shape, seed=5)
    assert 0.01 <= (runs(values).memory.mfdfa().p_value < 0.05).mean() < 0.09


@given(st.integers(1, 3), st.integers(200, 620), st.booleans(), st.integers(0, 2))
def test_any_chunks_order_or_subset_give_the_same(field, lons, steps, flipped, lon):
    expected = field.memory.mfdfa(fdr="lat")
    with no_compute():
        lazy = (field.T if flipped else field).chunk(lon=lons, time=steps).memory.mfdfa(fdr="lat")
    xr.testing.assert_identical(lazy.transpose(*expected.fluctuation.dims).compute(), expected)
    xr.testing.assert_identical(field.sel(lon=lon).memory.mfdfa(fdr="lat"), expected.sel(lon=lon))


def test_padding_changes_nothing_and_faults_have_a_reason(field):
    result = field.memory.mfdfa()
    alone = field[0, 1, 30:].memory.mfdfa()
    xr.testing.assert_allclose(result.isel(lat=0, lon=1).dropna("scale"), alone)
    assert result.status[1, 0] == Flag.ALL_MISSING and result.hurst[1, 0].isnull().all()
    line = monthly(MONTHS * 0.1).memory.mfdfa()
    assert line.status == Flag.CONSTANT and line.p_value.isnull()


@pytest.mark.parametrize("moments", [2, [2], [2, 2], [0, 21], [0, np.nan], "many", range(10**9)])
def test_bad_moments_are_refused(field, moments):
    with pytest.raises(ValueError, match="moments"):
        field.memory.mfdfa(moments=moments)
