"""Carry the memory of the observed record on into a projection."""

import numpy as np

from xclimmem import numerics
from xclimmem.core.time.axis import TimeAxis
from xclimmem.numerics.noise.processes import fast_size
from xclimmem.numerics.sharing import distinct
from xclimmem.prepare.anomalies import valid_mean

# E-folding times fall from the slowest by this factor, down to one step.
_SLOWEST_YEARS, _RATIO = 200 / 12, 3.4
# The periods of ENSO's band, in years. Each oscillation fades within half of its period.
_PERIODS = np.array([2.5, 3.7, 5.3])
# The noise is fitted to recent years, because early records are noisier.
FITTED_YEARS = 60
# A forecast starts from fewer still, because the far past says nothing of next year.
_CONDITIONING_YEARS = 20
# A fit takes slow noise for forced change. This share of the annual means' variance restores it.
_ABSORBED = 0.5
_LEAST_STEPS = 24


def noise_variances(departure: np.ndarray, grid: TimeAxis) -> np.ndarray:
    """Fit noise to each record's departure from its forced response, as (series, term)."""
    poles = noise_poles(grid)
    stops, n = last_known(departure) + 1, _steps(FITTED_YEARS, grid)
    # Time runs backwards from each record's last value. The spectrum is the same either way.
    recent = np.full((len(departure), n), np.nan)
    for stop in np.unique(stops).tolist():
        rows = stops == stop
        recent[rows, : min(n, stop)] = departure[rows, max(0, stop - n) : stop][:, ::-1]
    variances = numerics.noise.kalman.DampedSum.fit(poles, recent).variances
    # An annual mean's variance is a weighted sum of the autocovariance at the lags within a year.
    lags = np.arange(max(1, round(grid.per_year)))
    weights = np.where(lags > 0, 2, 1) * (len(lags) - lags) / len(lags) ** 2
    variances[:, 0] += _ABSORBED * variances @ ((poles[:, None] ** lags).real @ weights)
    return variances


def noise_poles(grid: TimeAxis) -> np.ndarray:
    """The terms of the noise: AR(1) from the slowest on, white noise, and oscillations."""
    slowest = _SLOWEST_YEARS * grid.per_year
    times = slowest / _RATIO ** np.arange(max(1, np.log(slowest) // np.log(_RATIO) + 1))
    periods = _PERIODS[_PERIODS * grid.per_year > 2] * grid.per_year
    return np.concatenate([np.exp(-1 / times), [0], np.exp((2j * np.pi - 2) / periods)])


def fill_with_forecast(
    departure: np.ndarray, grid: TimeAxis, variances: np.ndarray, variance: np.ndarray | None = None
) -> None:
    """Where the departure is not known, write its mean given the last 20 years before.

    ``variance``, which starts as zeros, is given the variance around that.
    """
    start = (last_known(departure) + 1 - _steps(_CONDITIONING_YEARS, grid)).clip(0)
    _noise(grid, variances).fill(departure, start, variance)


def standardised_innovations(
    departure: np.ndarray, grid: TimeAxis, variances: np.ndarray
) -> np.ndarray:
    """Each step's departure less its forecast from the step before, standardised; NaN in gaps."""
    innovations = _noise(grid, variances).innovations(departure)
    innovations -= valid_mean(innovations)[:, None]
    return innovations / np.sqrt(valid_mean(innovations**2).clip(1e-300))[:, None]


def noise_draws(
    variances: np.ndarray, grid: TimeAxis, shocks: np.ndarray, keys: np.ndarray, size: int
) -> np.ndarray:
    """One series of that noise for each key, driven by resampled `standardised_innovations`.

    Series that share a key take the same steps of their records, and so keep their correlation.
    """
    streams, n = numerics.noise.streams, fast_size(2 * size)
    chosen = (streams.uniform(keys, n) * shocks.shape[1]).astype(int)
    chosen += shocks.shape[1] * np.arange(len(keys))[:, None]
    drawn = shocks.take(chosen)
    if (gaps := np.isnan(drawn)).any():
        drawn[gaps] = streams.normal(streams.derive(keys, 0), n, gaps)
    first, which = distinct(variances)
    return _noise(grid, variances[first]).draws(drawn, which)[:, :size]


def last_known(values: np.ndarray) -> np.ndarray:
    """The position of each row's last value."""
    return values.shape[1] - 1 - np.isnan(values)[:, ::-1].argmin(axis=1)


def _noise(grid: TimeAxis, variances: np.ndarray) -> "numerics.noise.kalman.DampedSum":
    return numerics.noise.kalman.DampedSum(noise_poles(grid), variances)


def _steps(years: float, grid: TimeAxis) -> int:
    return max(_LEAST_STEPS, round(years * grid.per_year))
