import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from statsmodels.regression.linear_model import burg, yule_walker
from statsmodels.tsa.arima_process import arma_acf

from xclimmem.numerics.noise.autoregression import coefficients, fit, run


def process(weights, n, seed=0):
    draws = np.random.default_rng(seed).standard_normal(n + 500)
    return lfilter([1], [1, *-np.array(weights)], draws)[500:]


@pytest.mark.filterwarnings("ignore:yule_walker currently returns")
@pytest.mark.parametrize("lags", [1, 2, 7])
def test_coefficients_are_those_of_the_textbook_estimators(lags):
    x = process([0.9, -0.4], 300) + 5
    references = {
        "burg": burg(x, lags)[0],
        "yule_walker": yule_walker(x, lags, method="mle")[0],
    }
    for method, expected in references.items():
        found = coefficients(fit(x, lags=lags, method=method, select=False))
        np.testing.assert_allclose(found, expected, atol=1e-10)


@pytest.mark.parametrize("weights", [[], [0.7], [0.9, -0.4], [0.5, -0.3, 0.4]])
def test_bic_finds_the_true_order(weights):
    partial = fit(process(weights, 4000), lags=10, method="burg", select=True)
    assert np.count_nonzero(partial) == len(weights)


@given(st.lists(st.floats(-0.9, 0.9), min_size=1, max_size=5))
def test_the_covariance_is_stationary_from_the_first_step(partial):
    # The output is linear in the draws, so unit draws give its exact covariance.
    n, lags = 12, len(partial)
    response = run(np.tile(partial, (n + lags, 1)), np.eye(n + lags))
    expected = arma_acf([1, *-coefficients(np.array(partial))], [1], n)
    lag = abs(np.subtract.outer(np.arange(n), np.arange(n)))
    np.testing.assert_allclose(response.T @ response, expected[lag], atol=1e-7)


@pytest.mark.parametrize("method", ["burg", "yule_walker"])
@pytest.mark.parametrize("period", [2, 4, 50, 800])
def test_even_a_pure_tone_gets_a_stationary_fit(method, period):
    with np.errstate(invalid="ignore", divide="ignore"):
        partial = fit(
            np.cos(2 * np.pi * np.arange(850) / period), lags=7, method=method, select=False
        )
    assert (abs(partial) < 1).all()
    draws = np.random.default_rng(0).standard_normal((1000, 307))
    assert run(np.tile(partial, (1000, 1)), draws)[:, -1].std() == pytest.approx(1, abs=0.08)


def test_the_order_kept_is_that_of_least_bic():
    series, orders = np.array([process([0.3, 0.2], 100, seed) for seed in range(30)]), np.arange(6)
    every = fit(series, lags=5, method="burg", select=False)
    variances = np.column_stack([np.ones(30), np.cumprod(1 - every**2, axis=1)])
    expected = (100 * np.log(variances) + orders * np.log(100)).argmin(axis=1)
    found = fit(series, lags=5, method="burg", select=True)
    np.testing.assert_array_equal(np.count_nonzero(found, axis=1), expected)


def test_no_lag_is_fitted_to_rounding_errors():
    tone = np.cos(2 * np.pi * np.arange(850) / 170)
    partial = fit(tone, lags=10, method="burg", select=False)
    unexplained = np.cumprod(1 - partial**2)
    assert np.count_nonzero(partial) == 1 + np.argmax(unexplained <= 1e-11) < 10
