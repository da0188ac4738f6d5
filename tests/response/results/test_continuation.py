import numpy as np
from scipy.linalg import toeplitz

from validation.synthetic import arfima, monthly
from xclimmem.core.time.axis import TimeAxis
from xclimmem.response.results.continuation import fill_with_forecast, noise_variances


def test_the_forecast_follows_the_manuals_equations():
    x = 0.1 * arfima(0.85, 1000)
    lags = np.arange(6000)
    shapes = [np.exp(-lags / (200 / 3.4**k)) for k in range(5)] + [1.0 * (lags == 0)]
    for period in 12 * np.array([2.5, 3.7, 5.3]):
        shapes.append(np.exp(-2 * lags / period) * np.cos(2 * np.pi * lags / period))
    shapes = np.array(shapes)
    spectra = 2 * shapes @ np.cos(np.outer(lags, 2 * np.pi * np.arange(1, 361) / 720)) - 1
    power = abs(np.fft.rfft(x[-720:])[1:]) ** 2 / 720
    variances = np.full(9, power.mean() / 9)
    for _ in range(10):
        model = variances @ spectra
        variances *= spectra @ (power / model**2) / (spectra @ (1 / model))
    variances[0] += toeplitz(variances @ shapes[:, :12]).mean() / 2
    covariance = toeplitz(variances @ shapes[:, :300])
    weights = np.linalg.solve(covariance[:240, :240], covariance[:240, 240:])

    padded = np.r_[x, np.full(60, np.nan)][None]
    grid = TimeAxis.of(monthly(padded[0]))
    mean, variance = padded.copy(), np.zeros(padded.shape)
    fill_with_forecast(mean, grid, noise_variances(padded, grid), variance)
    np.testing.assert_allclose(mean[0], np.r_[x, x[-240:] @ weights], atol=1e-10)
    left = covariance[0, 0] - (weights * covariance[:240, 240:]).sum(axis=0)
    np.testing.assert_allclose(variance[0], np.r_[0 * x, left], atol=1e-10)
