"""Series whose memory is known, made without any of the package's code."""

import numpy as np
import xarray as xr
from scipy.signal import fftconvolve, lfilter

_SEASON = np.cos(2 * np.pi * np.arange(12) / 12)
# The shape of the gamma distribution, the share of wet months, and each month's size.
CLIMATES = {
    "Skewed rain": (2, 1, np.ones(12)),
    "Monsoon rain": (2, 1, _SEASON.clip(0) ** 2),
    "Desert rain": (0.7, 0.15, np.ones(12)),
}


def arfima(alpha, shape, seed=0):
    """ARFIMA(0, alpha - 1/2, 0) along the last axis, after a long spin-up."""
    *rest, n = np.atleast_1d(shape)
    j = np.arange(1, 4 * n)
    weights = np.concatenate([[1], np.cumprod((j - 1.5 + alpha) / j)])
    noise = np.random.default_rng(seed).standard_normal((*rest, 4 * n))
    return fftconvolve(noise, weights.reshape([1] * len(rest) + [-1]), axes=-1)[..., 3 * n : 4 * n]


def fgn(alpha, shape, seed=0):
    """Exact fractional Gaussian noise along the last axis, by circulant embedding."""
    *rest, n = shape
    lag = np.arange(n + 1.0)
    covariance = ((lag + 1) ** (2 * alpha) + abs(lag - 1) ** (2 * alpha)) / 2 - lag ** (2 * alpha)
    power = np.fft.rfft(np.concatenate([covariance, covariance[-2:0:-1]])).real
    white = np.random.default_rng(seed).standard_normal((*rest, 2 * n))
    return np.fft.irfft(np.fft.rfft(white) * np.sqrt(power))[..., :n]


def ar1(phi, shape, seed=0):
    """AR(1) noise along the last axis, after a spin-up."""
    *rest, n = shape
    white = np.random.default_rng(seed).standard_normal((*rest, n + 500))
    return lfilter([1], [1, -phi], white)[..., 500:]


def broken(short, long, period, shape):
    """Noise whose spectrum has one exponent below a period, and another above it."""
    size = 2 * shape[1]
    gain = np.sin(np.pi * np.fft.rfftfreq(size).clip(1 / size)) / np.sin(np.pi / period)
    white = np.fft.rfft(np.random.default_rng(0).normal(size=(shape[0], size)))
    return np.fft.irfft(white * gain ** (0.5 - np.where(gain > 1, short, long)))[:, : shape[1]]


def rain(climate, shape, seed=0):
    """Monthly rain without memory: skewed, and loudest in one season."""
    (skew, wet, sizes), rng = CLIMATES[climate], np.random.default_rng(seed)
    return rng.gamma(skew, size=shape) * (rng.random(shape) < wet) * np.resize(sizes, shape[-1])


def _series(values, time, dims):
    coords = {"time": time} | {d: np.arange(n) for d, n in zip(dims, values.shape, strict=False)}
    return xr.DataArray(values, coords, (*dims, "time"), name="tas", attrs={"units": "K"})


def monthly(values, dims=(), start="1850-01", calendar="standard"):
    """Label values as a monthly series along their last axis."""
    time = xr.date_range(f"{start}-01", periods=values.shape[-1], freq="MS", calendar=calendar)
    return _series(values, time, dims)


def annual(values, dims=(), start=1850):
    """Label values as an annual series along their last axis."""
    return _series(values, start + np.arange(values.shape[-1]), dims)


def daily(values, dims=(), calendar="standard"):
    """Label values as a daily series along their last axis."""
    time = xr.date_range("1951-01-01", periods=values.shape[-1], freq="D", calendar=calendar)
    return xr.DataArray(values, {"time": time}, (*dims, "time"), name="tas", attrs={"units": "K"})


def runs(values):
    """Label rows of values as monthly series."""
    return monthly(values, ["run"])
