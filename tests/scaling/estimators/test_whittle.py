import numpy as np
import pytest
from scipy.fft import idct
from scipy.optimize import minimize_scalar
from scipy.signal import lfilter

from validation.scores import coverage, share
from validation.synthetic import annual, ar1, arfima, daily, runs
from xclimmem import Flag


def textbook(series):
    """Whittle's estimate from the periodogram at every Fourier frequency."""
    power = abs(np.fft.rfft(series)[1:]) ** 2
    logs = np.log(2 * np.sin(np.pi * np.fft.rfftfreq(len(series))[1:]))
    fit = minimize_scalar(lambda d: np.mean(power * np.exp(2 * d * (logs - logs.mean()))), (0, 0.4))
    return fit.x + 0.5


def test_without_short_memory_it_is_the_textbook_estimate_with_its_precision():
    values = arfima(0.8, (200, 600))
    result = annual(values, ["run"]).memory.whittle(short_memory=False)
    difference = result.alpha - [textbook(row) for row in values]
    assert abs(difference.mean()) < 0.004 and difference.std() < 0.015
    asymptotic = 1.96 * np.sqrt(6 / (np.pi**2 * 600))
    assert (result.alpha_upper - result.alpha_lower).mean() / 2 == pytest.approx(
        asymptotic, rel=0.15
    )


@pytest.mark.parametrize("short_memory", [True, False])
@pytest.mark.parametrize("alpha", [0.2, 0.9, 1.6])
def test_a_series_with_exactly_the_model_spectrum_gives_its_exponent(alpha, short_memory):
    gain = 2 * np.sin(np.pi * np.arange(3, 600) / 1200)
    series = idct(np.pad(gain ** (0.5 - alpha), (3, 0)), norm="ortho")
    found = annual(series).memory.whittle(short_memory=short_memory).alpha
    assert float(found) == pytest.approx(alpha, abs=0.006)


def test_a_quadratic_trend_has_no_effect():
    values = arfima(0.7, 600)
    alphas = (
        annual(values + [[0], [1]] * (np.arange(600) / 50) ** 2, ["run"]).memory.whittle().alpha
    )
    assert abs(alphas[0] - alphas[1]) < 1e-9


def test_short_memory_is_told_from_long_at_little_cost():
    values = arfima(0.7, (300, 2052))
    assert 0.029 < runs(values).memory.whittle().alpha.std() < 0.036
    x = runs(lfilter([1], [1, -0.3], values))
    assert 0.7 < x.memory.whittle().alpha.mean() < 0.74
    assert x.memory.whittle(short_memory=False).alpha.mean() > 0.9
    assert share(x.memory.whittle(), Flag.NOT_POWER_LAW) < 0.04


def test_strong_short_memory_is_flagged():
    assert share(runs(ar1(0.8, (100, 2052))).memory.whittle(), Flag.AR1_FITS) > 0.93


def test_daily_weather_is_left_out():
    result = daily(ar1(0.8, (100, 3653)), ["run"]).memory.whittle()
    assert result.scale[0] == 33
    assert coverage(result, 0.5) > 0.8


def test_an_oscillation_can_be_left_out():
    x = annual(arfima(0.7, (100, 600)) + 3 * np.cos(np.arange(600) * 2 * np.pi / 4.5), ["run"])
    assert share(x.memory.whittle(), Flag.NOT_POWER_LAW) == 1
    assert coverage(x.memory.whittle(shortest_period=6), 0.7) > 0.88


@pytest.mark.parametrize("period", [1, "12", np.nan, 1e30])
def test_a_bad_period_is_refused(period):
    with pytest.raises(ValueError, match="shortest_period must"):
        annual(arfima(0.7, 600)).memory.whittle(shortest_period=period)
