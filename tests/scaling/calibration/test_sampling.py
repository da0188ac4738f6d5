"""Quick versions of the tables of validation/intervals.py."""

import numpy as np
import pytest
from scipy.stats import skew

from validation.scores import coverage, share
from validation.synthetic import annual, ar1, arfima, daily, fgn, runs
from xclimmem import Flag
from xclimmem.core.series import clean
from xclimmem.core.time.axis import TimeAxis
from xclimmem.scaling.estimators.dfa import estimator


def record(values):
    return annual(values, ["run"]) if values.shape[1] < 200 else runs(values)


def width(result):
    return float((result.alpha_upper - result.alpha_lower).mean())


@pytest.mark.parametrize("length", [171, 600, 2052])
@pytest.mark.parametrize("alpha", [0.6, 0.9, 1.1])
def test_the_interval_covers_the_exponent_of_arfima(alpha, length):
    assert 0.92 <= coverage(record(arfima(alpha, (800, length))).memory.dfa(), alpha) <= 0.98


@pytest.mark.parametrize("length", [171, 600, 2052])
@pytest.mark.parametrize("alpha", [0.6, 0.9])
def test_the_interval_covers_the_exponent_of_fractional_gaussian_noise(alpha, length):
    assert coverage(record(fgn(alpha, (800, length))).memory.dfa(), alpha) >= 0.88


@pytest.mark.parametrize(
    "options", [{"order": 1}, {"order": 3}, {"scales": [12, 24, 48]}, {"confidence": 0.6}]
)
def test_the_interval_follows_the_options(options):
    result = runs(arfima(0.9, (1000, 300))).memory.dfa(**options)
    level = options.get("confidence", 0.95)
    assert coverage(result, 0.9) == pytest.approx(level, abs=0.14 * (level * (1 - level)) ** 0.5)


def test_the_standard_error_is_the_spread_of_the_estimates():
    x = runs(arfima(0.9, (1000, 600)))
    axis = TimeAxis.of(x)
    alpha, error, _ = estimator(axis, True)(clean(x.values, axis, True))
    np.testing.assert_array_equal(alpha, x.memory.dfa().alpha)
    assert error.mean() == pytest.approx(alpha.std(), rel=0.07)


@pytest.mark.parametrize("alpha", [0.6, 1.1])
@pytest.mark.parametrize("length", [165, 1980])
@pytest.mark.parametrize("pattern", ["scattered", "hole"])
def test_gaps_widen_the_interval_and_add_no_bias(alpha, length, pattern):
    x = record(arfima(alpha, (250, length)))
    year = np.arange(length) * 165 // length
    scattered = np.random.default_rng(0).random(x.shape) > 0.2
    cut = x.where(scattered if pattern == "scattered" else (year < 51) | (year > 99)).memory.dfa()
    whole = x.memory.dfa()
    assert abs((cut.alpha - whole.alpha).mean()) < 0.02
    assert width(cut) > (1.1 if pattern == "hole" else 1.02) * width(whole)
    assert coverage(cut, alpha) > 0.9
    assert share(cut, Flag.GAPS) == 1


def test_daily_station_records_with_gaps_of_months():
    rng, days = np.random.default_rng(0), np.arange(10957)
    x = daily(arfima(0.65, (60, len(days))), ["run"]) + 10 * np.cos(2 * np.pi * days / 365.2425)
    there = np.ones(x.shape, bool)
    for station in there:
        for start in rng.integers(0, len(days), 10):
            station[start : start + rng.integers(30, 270)] = False
    cut = x.where(there).memory.dfa()
    assert cut.alpha.notnull().all()
    assert abs((cut.alpha - x.memory.dfa().alpha).mean()) < 0.02
    assert coverage(cut, 0.65) > 0.85


@pytest.mark.parametrize("alpha", [0.5, 0.9])
def test_power_laws_are_seldom_flagged(alpha):
    result = runs(arfima(alpha, (500, 2052))).memory.dfa()
    assert share(result, Flag.NOT_POWER_LAW) < 0.03
    assert share(result, Flag.AR1_FITS) < 0.06


def test_short_memory_is_flagged():
    result = runs(ar1(0.7, (200, 2052))).memory.dfa()
    assert result.alpha.mean() > 0.7
    assert share(result, Flag.AR1_FITS) > 0.95
    assert share(result, Flag.NOT_POWER_LAW) > 0.95


def test_an_oscillation_fits_neither_model():
    result = runs(arfima(0.9, (200, 2052)) + np.cos(2 * np.pi * np.arange(2052) / 44)).memory.dfa()
    assert share(result, Flag.NOT_POWER_LAW) > 0.95
    assert share(result, Flag.AR1_FITS) < 0.05


@pytest.mark.parametrize("phi", [0.8, 0.9])
def test_daily_weather_seldom_passes_for_long_memory(phi):
    assert 0.003 < passes_for_long(daily(ar1(phi, (400, 14610)), ["run"])) <= 0.07


def test_daily_long_memory_mostly_passes_for_it():
    assert passes_for_long(daily(fgn(0.7, (150, 14610)), ["run"])) > 0.72


def passes_for_long(x):
    result = x.memory.dfa()
    return float(((result.alpha_lower > 0.5) & (result.status & Flag.AR1_FITS == 0)).mean())


def test_one_power_law_in_a_hundred_is_flagged():
    x = runs(np.vstack([arfima(alpha, (800, 600)) for alpha in (0.6, 0.9, 1.1)]))
    assert 0.007 < share(x.memory.dfa(), Flag.NOT_POWER_LAW) < 0.024


def test_the_interval_misses_as_often_on_either_side():
    """The estimate is skewed, and the two kinds of noise bias it differently."""
    kinds = arfima(0.9, (3000, 171)), fgn(0.9, (3000, 171))
    result = annual(np.vstack(kinds), ["run"]).memory.dfa()
    assert float((result.alpha_lower > 0.9).mean()) == pytest.approx(0.025, abs=0.009)
    assert float((result.alpha_upper < 0.9).mean()) == pytest.approx(0.025, abs=0.009)


def test_a_long_record_of_fractional_gaussian_noise_mostly_passes_for_a_power_law():
    result = annual(fgn(0.8, (60, 12_000)), ["run"]).memory.dfa()
    assert share(result, Flag.NOT_POWER_LAW) < 0.3


def test_the_margin_against_short_memory_is_calibrated_on_it():
    assert 0.02 < passes_for_long(runs(ar1(0.4, (3000, 600)))) < 0.05


def test_the_calibration_has_the_skew_of_the_estimates():
    x = annual(fgn(0.7, (8000, 171)), ["run"])
    axis = TimeAxis.of(x)
    (group,), _ = estimator(axis, True).measure(clean(x.values, axis))
    assert group.distribution.skew == pytest.approx(skew(group.alpha), abs=0.07)
