import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import multivariate_normal, norm

import xclimmem  # noqa: F401
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly
from xclimmem.numerics.noise.running_trends import slopes

SIGMA, RATE = 0.15, 0.1  # K, and K per decade
LINE = annual(288 + RATE / 10 * np.arange(40), start=2000)
WHITE = annual(SIGMA * np.random.default_rng(0).standard_normal((20000, 40)), ["sample"], 2000)
CALLS = ["trend_distribution", "hiatus_probability", "cancellation_timescale"]


def error(length):
    """The standard deviation of a trend through ``length + 1`` values, per decade."""
    return 10 * SIGMA * np.sqrt(12 / (length * (length + 1) * (length + 2)))


@given(st.integers(2, 60), st.data())
def test_running_sums_give_the_least_squares_slope_of_every_window(n, data):
    values, length = 288 + arfima(1.0, (3, n)).T, data.draw(st.integers(1, n - 1))
    expected = [
        np.polyfit(np.arange(length + 1), values[start : start + length + 1], 1)[0]
        for start in range(n - length)
    ]
    np.testing.assert_allclose(next(slopes(values, [length])), expected, atol=1e-10)


def test_the_distribution_of_trends_matches_its_closed_form():
    edges, lengths = np.linspace(-0.5, 0.7, 13), np.array([5, 11, 30])
    flat = annual(np.zeros(35), start=1979)
    result = WHITE.memory.trend_distribution(LINE, lengths=lengths, bins=edges, observed=flat)
    half = np.outer(norm.ppf((1 + result.confidence) / 2), error(lengths))
    np.testing.assert_allclose(result.central, RATE, atol=0.002)
    np.testing.assert_allclose(result.upper - RATE, half, rtol=0.02)
    np.testing.assert_allclose(RATE - result.lower, half, rtol=0.02)
    np.testing.assert_allclose(result.observed_rank, norm.cdf(-RATE / error(lengths)), atol=0.004)
    shares = np.diff(norm.cdf(edges, RATE, error(lengths)[:, None]))
    np.testing.assert_allclose(result.probability, shares, atol=0.006)
    assert result.central.units == "K dekayear-1"


def test_the_cancellation_timescale_matches_its_closed_form():
    found = WHITE.memory.cancellation_timescale(LINE)
    expected = [
        brentq(lambda n, z=z: RATE - z * error(n), 1, 39) for z in norm.isf(found.probability)
    ]
    np.testing.assert_allclose(found, expected, atol=0.15)


def test_the_chance_of_any_pause_matches_the_joint_normal_distribution():
    length, n = 20, 26
    weights = 10 * np.linalg.pinv(np.vander(np.arange(length + 1), 2))[0]
    windows = np.array([np.pad(weights, (k, n - length - 1 - k)) for k in range(n - length)])
    none = multivariate_normal(cov=SIGMA**2 * windows @ windows.T, seed=0).cdf(
        [RATE] * len(windows)
    )
    chance = WHITE.memory.hiatus_probability(LINE, period=(2000, 2025), lengths=[length, 25])
    np.testing.assert_allclose(chance, [1 - none, norm.cdf(-RATE / error(25))], atol=0.006)


@pytest.mark.parametrize("name", CALLS[1:])
def test_a_surge_mirrors_a_pause(name):
    pause = getattr(WHITE[:500].memory, name)(LINE, threshold=-0.05)
    mirrored = getattr((-WHITE[:500]).memory, name)
    np.testing.assert_allclose(mirrored(LINE, threshold=2 * RATE + 0.05, direction="above"), pause)


def test_a_signal_that_is_never_or_always_cancelled_gives_zero_or_infinity():
    assert (WHITE[:200].memory.cancellation_timescale(1000 * LINE) == 0).all()
    assert np.isposinf(WHITE[:200].memory.cancellation_timescale(-LINE)).all()


def test_observed_trends_end_in_the_last_whole_year_and_span_one_more_value():
    values = arfima(0.8, 12 * 20 + 5)
    observed = monthly(values, start="1994-01", calendar="360_day")
    result = WHITE[:50].memory.trend_distribution(LINE, lengths=[11, 25], observed=observed)
    means = values[:240].reshape(20, 12).mean(axis=1)
    assert result.observed[0] == pytest.approx(10 * np.polyfit(range(12), means[-12:], 1)[0])
    assert result.observed[1].isnull() and result.observed_rank[1].isnull()


@pytest.mark.parametrize("name", CALLS)
def test_monthly_samples_are_judged_by_their_annual_means(name):
    values = 0.3 * arfima(0.7, (50, 480))
    raw = monthly(values + 8 * np.cos(np.arange(480) * np.pi / 6), ["sample"], "2000-01", "360_day")
    means = annual(values.reshape(50, 40, 12).mean(axis=2), ["sample"], 2000)
    xr.testing.assert_allclose(getattr(raw.memory, name)(LINE), getattr(means.memory, name)(LINE))


@pytest.mark.parametrize("name", CALLS)
def test_padding_and_faulty_samples_change_nothing(name):
    noise = WHITE[:103].copy()
    noise[100], noise[101, 20], noise[102, 25:] = np.nan, 1e20, noise[102, 25:] + 273.15
    padded = LINE.where((LINE.time > 2003) & (LINE.time < 2035))
    alone = getattr(noise[:100].memory, name)(padded.dropna("time"))
    result = getattr(noise.memory, name)(padded)
    xr.testing.assert_allclose(result.reindex_like(alone), alone)


def test_a_series_that_lacks_part_of_a_named_period_gives_nan():
    short = LINE.where(LINE.time < 2035)
    assert WHITE[:50].memory.hiatus_probability(short, period=(2000, 2039)).isnull().all()


@given(st.sampled_from(CALLS), st.integers(1, 60), st.integers(5, 40))
def test_scenarios_and_cells_broadcast_whatever_the_chunks(name, samples, steps):
    noise = annual(0.2 * arfima(0.7, (2, 60, 40)), ["cell", "sample"], 2000)
    signal = xr.concat([LINE, 2 * LINE], "scenario").assign_coords(scenario=["low", "high"])
    with no_compute():
        lazy = getattr(noise.T.chunk(sample=samples, time=steps, cell=1).memory, name)(signal)
    alone = getattr(noise.sel(cell=1).memory, name)(signal.sel(scenario="high"))
    xr.testing.assert_allclose(lazy.sel(cell=1, scenario="high").compute(), alone)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("hiatus_probability", {"lengths": [40]}, "from 1 to 39"),
        ("hiatus_probability", {"direction": "down"}, "direction must be"),
        ("hiatus_probability", {"threshold": np.nan}, "threshold must be"),
        ("hiatus_probability", {"period": (2010, 2010)}, "two or more whole years"),
        ("cancellation_timescale", {"probabilities": [5]}, "between 0 and 1"),
        ("trend_distribution", {"bins": 20}, "rising edges"),
    ],
)
def test_bad_options_raise(name, options, message):
    with pytest.raises(ValueError, match=message):
        getattr(WHITE[:5].memory, name)(LINE, **options)
