import numpy as np
import pytest
from scipy.signal import lfilter

from xclimmem.numerics.noise.kalman import DampedSum

POLES = np.array([0.97, 0.6, 0, 0.95 * np.exp(2j * np.pi / 40), 0.8 * np.exp(2j * np.pi / 9)])


@pytest.mark.parametrize("seed", range(3))
def test_the_filter_is_gaussian_conditioning(seed):
    rng = np.random.default_rng(seed)
    variances, values = rng.exponential(1, (4, 5)), rng.normal(size=(4, 90))
    values[rng.random(values.shape) < 0.2], values[:, 70:] = np.nan, np.nan
    values[:, 30], start = np.nan, np.array([0, 7, 7, 20])
    noise, mean, variance = DampedSum(POLES, variances), values.copy(), np.zeros(values.shape)
    noise.fill(mean, start, variance)
    noise.fill(without_variance := values.copy(), start)
    np.testing.assert_array_equal(without_variance, mean)
    known = np.isfinite(values)
    assert (mean[known] == values[known]).all() and not variance[known].any()
    lags = abs(np.arange(90)[:, None] - np.arange(90))
    for row in range(4):
        covariance = (variances[row] * (POLES ** lags[..., None]).real).sum(axis=-1)
        for t in (30, 70, 89):
            seen = start[row] + np.flatnonzero(np.isfinite(values[row, start[row] : t]))
            weights = np.linalg.solve(covariance[np.ix_(seen, seen)], covariance[seen, t])
            assert mean[row, t] == pytest.approx(weights @ values[row, seen])
            assert variance[row, t] == pytest.approx(
                covariance[t, t] - weights @ covariance[seen, t]
            )
        root = np.linalg.cholesky(covariance[known[row]][:, known[row]])
        white = np.linalg.solve(root, values[row, known[row]])
        np.testing.assert_allclose(noise.innovations(values)[row, known[row]], white)


def test_the_fit_finds_the_autocovariance_of_an_oscillation_in_white_noise():
    rng = np.random.default_rng(0)
    shocks = rng.normal(size=(40, 3000, 2)) @ [1, 1j] * np.sqrt(1 - 0.95**2)
    values = lfilter([1], [1, -POLES[3]], shocks).real + rng.normal(0, 0.5, (40, 3000))
    found = DampedSum.fit(POLES, values + 288).autocovariance(41).mean(axis=0)
    truth = (POLES[3] ** np.arange(41)).real + 0.25 * (np.arange(41) == 0)
    np.testing.assert_allclose(found, truth, atol=0.15)  # stopping early shrinks the peak


def test_a_series_without_noise_or_values_has_no_variance():
    values = np.array([np.zeros(50), np.full(50, np.nan)])
    noise = DampedSum.fit(POLES, values)
    assert not noise.variances.any()
    assert np.isnan(noise.innovations(values + 1)).all()
    noise.fill(values, np.zeros(2, int), variance := np.zeros(values.shape))
    assert not values.any() and not variance.any()


@pytest.mark.parametrize("own", ["values", "variances", "gaps", "start"])
def test_a_row_is_filtered_alike_alone_and_after_a_similar_row(own):
    values = np.random.default_rng(0).normal(size=(2, 40))
    variances, start = np.ones((2, 5)), np.zeros(2, int)
    values[:, 30:] = values[:, 12] = np.nan
    if own == "variances":
        variances[1, 0] = 5
    elif own == "gaps":
        values[1, 28] = np.nan
    elif own == "start":
        start[1] = 8
    alone = values[1:].copy()
    DampedSum(POLES, variances[1:]).fill(alone, start[1:])
    DampedSum(POLES, variances).fill(values, start)
    np.testing.assert_array_equal(values[1:], alone)


def test_red_noise_decays_from_its_last_value_however_small():
    values = np.r_[3e-30, 1e-30, np.full(20, np.nan)][None]
    DampedSum(np.array([0.6 + 0j]), np.array([[1e-60]])).fill(values, np.zeros(1, int))
    np.testing.assert_allclose(values[0, 1:], 1e-30 * 0.6 ** np.arange(21))
