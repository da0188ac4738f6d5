import numpy as np
import pytest
from scipy.special import erfcx, rgamma

from validation.synthetic import annual, monthly
from xclimmem.core.time.axis import TimeAxis
from xclimmem.response.kernels.febe import Febe

MONTHS = TimeAxis.of(monthly(np.zeros(3000)))


def step_response(h, tau, grid=MONTHS):
    kernel = Febe(np.array([[h, tau]]), grid)
    return kernel.respond(np.ones((1, grid.size)))[0] / kernel.gain()


def test_the_half_order_response_is_the_scaled_error_function():
    z = np.arange(3001) / 12 / 4.7
    integral = z - (erfcx(np.sqrt(z)) - 1 + 2 * np.sqrt(z / np.pi))
    np.testing.assert_allclose(step_response(0.5, 4.7), np.diff(integral) * 12 * 4.7, rtol=1e-6)


@pytest.mark.parametrize("h", [0.2, 0.38, 0.7, 0.85, 0.95])
def test_the_response_is_the_power_series_of_mittag_leffler(h):
    months, k = np.arange(241), np.arange(300)[:, None]
    z = (months / 12 / 4.7) ** h
    integral = months * z * ((-z) ** k * rgamma(h * k + h + 2)).sum(axis=0)
    np.testing.assert_allclose(step_response(h, 4.7)[:240], np.diff(integral), rtol=1e-5)


def test_years_and_months_give_the_same_response():
    yearly = step_response(0.38, 4.7, TimeAxis.of(annual(np.zeros(250))))
    np.testing.assert_allclose(
        yearly, step_response(0.38, 4.7).reshape(-1, 12).mean(axis=1), rtol=1e-6
    )


def test_the_filter_starts_with_one_and_has_an_inverse():
    kernel = Febe(np.array([[0.38, 4.7], [0.8, 1.0]]), MONTHS)
    direct = np.random.default_rng(0).normal(size=(2, 3000))
    series = kernel.respond(direct)
    np.testing.assert_array_equal(series[:, 0], direct[:, 0])
    np.testing.assert_allclose(kernel.filter.invert(series), direct, atol=1e-10)


@pytest.mark.parametrize(("h", "tau"), [(0, 4.7), (1.2, 4.7), (0.4, np.inf), (np.nan, 4.7)])
def test_a_parameter_without_meaning_gives_nan(h, tau):
    assert np.isnan(step_response(h, tau)).all()


def test_a_fit_has_the_published_shape_and_finds_the_sensitivity_of_its_own_world(middle):
    erf = middle.anthropogenic.sel(time=slice(1850, None))
    grid = TimeAxis.of(annual(np.zeros(165)))
    rises = np.diff(step_response(0.38, 4.7, grid), prepend=0)
    x = annual(0.6 * np.convolve(erf - erf[0], rises)[:165])
    fit = x.fism.fit(erf, kernel="febe", prior=None)
    assert (fit.q, fit.memory_length) == (0.38, 4.7)
    assert fit.fism.ecs() == pytest.approx(0.6 * 3.93, rel=5e-3)
