import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.signal import lfilter

from tests.support import no_compute
from validation.synthetic import annual, ar1, arfima, monthly, rain, runs
from xclimmem import Flag

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CYCLE = 288 + 5 * np.cos(2 * np.pi * np.arange(600) / 12)
INDEX = monthly(arfima(0.9, 600, seed=1))
PAIRS = (600, 600)


@pytest.fixture(scope="module")
def field():
    values = CYCLE + arfima(0.7, (3, 4, 600)) + np.linspace(-1, 1, 4)[:, None] * INDEX.values
    values[0, 1, :130] = values[1, 2, 300:350] = values[2, 3] = np.nan
    return monthly(values, ["lat", "lon"], calendar="360_day")


def plain_rho(x, y, scale, order):
    def residuals(series):
        profile, used = np.cumsum(series - series.mean()), len(series) // scale * scale
        windows = np.concatenate([profile[:used], profile[-used:]]).reshape(-1, scale).T
        design = np.vander(np.linspace(-1, 1, scale), order + 1)
        return (windows - design @ np.linalg.lstsq(design, windows)[0]).ravel()

    return np.corrcoef(residuals(x), residuals(y))[0, 1]


def oscillating(seed):
    damping, white = np.exp(-1 / 14), np.random.default_rng(seed).normal(size=(600, 800))
    return lfilter([1], [1, -2 * damping * np.cos(2 * np.pi / 45), damping**2], white)[:, 200:]


@given(st.integers(1, 3), st.integers(70, 400), st.floats(-1, 1), st.sampled_from([1e-8, 1, 1e8]))
def test_rho_is_that_of_polynomial_fits_in_each_window(order, length, share, size):
    y = arfima(1.2, length, seed=length)
    x = size * (arfima(0.6, length) + share * y + 0.1 * np.arange(length))
    result = annual(x).memory.correlate(annual(y), order=order, scales=[6, 11, 17])
    np.testing.assert_allclose(
        result.rho, [plain_rho(x, y, s, order) for s in (6, 11, 17)], atol=1e-6
    )


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_mixed_series_have_their_known_rho_at_every_scale(gaps):
    index, own = arfima(0.8, (2, 200, 600))
    there = np.random.default_rng(1).random(index.shape) >= gaps
    result = runs(np.where(there, CYCLE - 0.6 * index + 0.8 * own, np.nan)).memory.correlate(
        runs(index)
    )
    np.testing.assert_allclose(result.rho.mean("run")[:15], -0.6, atol=0.03)
    assert (result.p_value < 1e-6).all()


def test_a_series_is_fully_correlated_with_itself():
    result = (3 - 2 * INDEX).memory.correlate(INDEX)
    np.testing.assert_allclose(result.rho, -1, atol=1e-8)
    assert result.p_value < 1e-100


@pytest.mark.parametrize(
    "noise",
    [
        lambda seed: arfima(0.5, PAIRS, seed),
        lambda seed: arfima(1.1, PAIRS, seed),
        lambda seed: np.where(abs(np.arange(600) - 250) < 80, np.nan, arfima(0.8, PAIRS, seed)),
        lambda seed: ar1(0.9, PAIRS, seed),
        lambda seed: arfima(0.6, PAIRS, seed) * np.geomspace(5, 1, 600),
        oscillating,
    ],
    ids=["white", "long memory", "hole", "AR(1)", "noisy start", "El Niño"],
)
def test_unrelated_series_keep_the_level_whatever_their_memory(noise):
    result = runs(noise(0)).memory.correlate(runs(noise(1)))
    assert 0.033 < (abs(result.rho) > result.unrelated_upper).mean() < 0.062
    assert 0.01 < (result.p_value < 0.05).mean() < 0.065


def test_the_band_has_the_width_of_independent_draws_at_each_scale():
    x, y = (annual(arfima(0.9, (3000, 200), seed), ["run"]) for seed in (0, 1))
    result = x.memory.correlate(y, scales=[6, 10, 15, 16, 20], confidence=0.8)
    np.testing.assert_allclose(
        result.unrelated_upper.mean("run"),
        np.quantile(abs(result.rho.values), 0.8, axis=0),
        rtol=0.05,
    )
    np.testing.assert_array_equal(result.unrelated_lower, -result.unrelated_upper)


def test_a_relation_at_long_scales_alone_is_found_there():
    slow = ar1(0.98, (100, 2000), seed=2)
    x, y = (runs(arfima(0.5, (100, 2000), seed) + 0.06 * slow) for seed in (0, 1))
    result = x.memory.correlate(y)
    assert abs(result.rho.sel(scale=10).mean()) < 0.03 < 0.6 < result.rho.sel(scale=320).mean()
    assert (result.p_value < 0.05).mean() > 0.8


def test_the_two_series_can_change_places(field):
    forth, back = field.memory.correlate(INDEX), INDEX.memory.correlate(field)
    xr.testing.assert_allclose(forth.drop_vars("status"), back.drop_vars("status"), atol=1e-7)


def test_only_common_steps_count(field):
    result = field[0, 1].memory.correlate(INDEX[:500])
    alone = field[0, 1, 130:500].memory.correlate(INDEX[130:500])
    xr.testing.assert_allclose(result.dropna("scale"), alone)
    assert result.n_valid == 370 and result.status == 0
    assert field[0, 0].memory.correlate(INDEX, period=(1860, 1879)).n_valid == 240


@given(st.integers(1, 3), st.integers(200, 600), st.booleans(), st.integers(0, 3))
def test_any_chunks_order_or_subset_give_the_same(field, lats, steps, flipped, lon):
    expected = field.memory.correlate(INDEX, fdr="lat")
    x = (field.T if flipped else field).chunk(lat=lats, time=steps)
    with no_compute():
        lazy = x.memory.correlate(INDEX.chunk(time=333), fdr="lat")
    xr.testing.assert_identical(lazy.transpose(*expected.rho.dims).compute(), expected)
    xr.testing.assert_identical(
        field.sel(lon=lon).memory.correlate(INDEX, fdr="lat"), expected.sel(lon=lon)
    )


def test_a_map_is_adjusted_for_false_discoveries(field):
    result = field.memory.correlate(INDEX, fdr=True)
    tested = result[["p_value", "p_adjusted"]].stack(cell=[...]).dropna("cell")
    np.testing.assert_allclose(tested.p_adjusted, stats.false_discovery_control(tested.p_value))
    assert result.status[1, 2] == Flag.GAPS and result.status[2, 3] == Flag.ALL_MISSING


@pytest.mark.parametrize(
    ("values", "flag"),
    [
        (np.full(600, np.nan), Flag.ALL_MISSING),
        (CYCLE.astype("f4"), Flag.CONSTANT),
        (np.arange(600.0), Flag.CONSTANT),
        (np.where(np.arange(600) < 50, INDEX, np.nan), Flag.TOO_SHORT),
    ],
)
def test_a_fault_on_either_side_gives_nan_and_the_reason(values, flag):
    faulty = monthly(values)
    for result in faulty.memory.correlate(INDEX), INDEX.memory.correlate(faulty):
        assert result.p_value.isnull() and result.rho.isnull().all() and result.status == flag


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (monthly(CYCLE, start="1950-01"), {}, "no year"),
        (annual(CYCLE), {}, "monthly.*annual"),
        (INDEX, {"confidence": 95}, "between 0 and 1"),
        (INDEX.values, {}, "DataArray"),
    ],
)
def test_what_cannot_be_correlated_is_refused(field, y, options, message):
    with pytest.raises(ValueError, match=message):
        field.memory.correlate(y, **options)


@pytest.mark.parametrize("later", [0, 6])
def test_wet_seasons_together_or_apart_make_no_relation(later):
    x, y = (rain("Monsoon rain", (400, 600), seed) for seed in (1, 2))
    result = runs(x).memory.correlate(runs(np.roll(y, later, axis=1)))
    assert (result.p_value < 0.05).mean() < 0.075
    assert 0.02 < (abs(result.rho) > result.unrelated_upper).mean() < 0.075
