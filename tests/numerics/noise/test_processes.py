import numpy as np
import pytest
from scipy.linalg import toeplitz
from scipy.special import gamma

from xclimmem.numerics.noise.processes import Arfima, ArSum, Fgn

LAGS = np.arange(30)
D, H = 0.3, 0.8
CASES = {
    "arfima": (
        Arfima(np.array([D + 0.5])),
        gamma(LAGS + D) * gamma(1 - D) / (gamma(LAGS - D + 1) * gamma(D)),
    ),
    "fgn": (
        Fgn(np.array([H])),
        ((LAGS + 1) ** (2 * H) - 2 * LAGS ** (2 * H) + abs(LAGS - 1) ** (2 * H)) / 2,
    ),
    "ar": (
        ArSum(-1 / np.log([[0.3, 0.9]]), np.array([[3.0, 1.0]])),
        (3 * 0.3**LAGS + 0.9**LAGS) / 4,
    ),
}
each = pytest.mark.parametrize(("noise", "correlation"), CASES.values(), ids=CASES)


@each
def test_the_autocorrelation_is_the_closed_form(noise, correlation):
    np.testing.assert_allclose(noise.autocovariance(30)[0] / noise.variance(), correlation)


@each
def test_whitening_leaves_independent_values_also_across_gaps(noise, correlation):
    steps = np.array([0, 1, 2, 7, 8, 20, 29])
    covariance = noise.variance() * toeplitz(correlation)[np.ix_(steps, steps)]
    whiten = noise.whitening(steps)[0]
    np.testing.assert_allclose(whiten @ covariance @ whiten.T, np.eye(7), atol=1e-10)


@each
def test_draws_have_exactly_the_covariance(noise, correlation):
    linear_map = noise.draws(np.eye(58))
    expected = noise.variance() * toeplitz(correlation)
    np.testing.assert_allclose(linear_map.T @ linear_map, expected, atol=1e-10)
