"""Gaussian noise processes: ARFIMA(0, α − ½, 0), fGn and sums of AR(1) terms.

A process is described by its variogram, the mean squared difference at each lag, as that exists
for non-stationary series too. Autocovariance, whitening and draws follow from it. Each object holds
a batch of processes, one for each row of its parameters.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np


class Noise(ABC):
    """A kind of noise gives its `variogram` and its `variance`."""

    @abstractmethod
    def variogram(self, size: int) -> np.ndarray:
        """At lags 1 to ``size - 1``, as (process, lag)."""

    @abstractmethod
    def variance(self) -> np.ndarray:
        """Of each process, if it is stationary."""

    def autocovariance(self, size: int) -> np.ndarray:
        """At lags 0 to ``size - 1``, as (process, lag)."""
        return self.variance()[:, None] - np.pad(self.variogram(size), [(0, 0), (1, 0)]) / 2

    def covariance(self, steps: np.ndarray) -> np.ndarray:
        """Among these steps, as (process, step, step)."""
        return self.autocovariance(np.ptp(steps) + 1)[:, abs(steps[:, None] - steps)]

    def whitening(self, steps: np.ndarray) -> np.ndarray:
        """The lower-triangular maps from values at these steps to independent standard normals."""
        return np.linalg.inv(np.linalg.cholesky(self.covariance(steps)))

    def draws(self, normals: np.ndarray, which: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Exact series of n + 1 steps from 2n standard normals each, by circulant embedding.

        ``which`` gives each row's process.
        """
        n = normals.shape[-1] // 2
        gain = np.sqrt(np.fft.hfft(self.autocovariance(n + 1))[:, : n + 1].clip(0))
        return np.fft.irfft(gain[which] * np.fft.rfft(normals))[..., : n + 1]


@dataclass(frozen=True, eq=False)
class Arfima(Noise):
    """Scaled so that its variogram is 1 at lag 1. It needs α < 2, and is stationary below 1."""

    alphas: np.ndarray

    def variogram(self, size: int) -> np.ndarray:
        d, lag = self.alphas[:, None] - 0.5, np.arange(1, size - 1)
        rises = np.cumprod((lag - 1 + d) / (lag + 1 - d), axis=1)
        return np.cumsum(np.hstack([np.ones_like(d), rises]), axis=1)

    def variance(self) -> np.ndarray:
        return (1.5 - self.alphas) / (4 - 4 * self.alphas)


@dataclass(frozen=True, eq=False)
class Fgn(Noise):
    """Fractional Gaussian noise, a power law averaged over each step, scaled as `Arfima` is."""

    alphas: np.ndarray

    def variogram(self, size: int) -> np.ndarray:
        # The formula carries on past α = 1, and is 0 / 0 at 1 itself.
        power = 2 * np.where(abs(self.alphas - 1) < 1e-4, 1 - 1e-4, self.alphas)[:, None]
        lag = np.arange(2, size)
        curvature = np.expm1(power * np.log1p(1 / lag)) + np.expm1(power * np.log1p(-1 / lag))
        return np.hstack([np.ones_like(power), (lag**power * curvature - 2) / (2**power - 4)])

    def variance(self) -> np.ndarray:
        return 1 / (4 - 4**self.alphas)


@dataclass(frozen=True, eq=False)
class ArSum(Noise):
    """Independent AR(1) terms, with e-folding times in steps, both as (process, term)."""

    timescales: np.ndarray
    variances: np.ndarray

    def variogram(self, size: int) -> np.ndarray:
        each = -2 * np.expm1(-np.arange(1, size) / self.timescales[..., None])
        return (self.variances[..., None] * each).sum(axis=1)

    def variance(self) -> np.ndarray:
        return self.variances.sum(axis=1)


def lag_products(rows: np.ndarray) -> np.ndarray:
    """``sum(w[t] * w[t + lag])`` for lags from 1, along the last axis.

    For weights that sum to zero, the variance of ``w @ x`` is ``-lag_products(w) @ variogram``.
    """
    length = rows.shape[-1]
    size = fast_size(2 * length)
    return np.fft.irfft(abs(np.fft.rfft(rows, size)) ** 2, size)[..., 1:length]


def basis(scale: int, order: int) -> np.ndarray:
    """Orthonormal polynomials on a window, as (degree, step)."""
    return np.linalg.qr(np.polynomial.legendre.legvander(np.linspace(-1, 1, scale), order))[0].T


def simulate_arfima(alpha: float, count: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """Periodic series with the ARFIMA spectrum, as (count, size). Use half a period at a time."""
    gain = 2 * np.sin(np.pi * np.arange(1, size // 2 + 1) / size)
    amplitude = gain ** (0.5 - alpha)
    amplitude *= size / np.sqrt(4 * np.sum((amplitude * gain) ** 2))
    draws = rng.standard_normal((count, 2 * (len(gain) + 1))).view(complex)
    draws *= np.concatenate([[0], amplitude])
    return np.fft.irfft(draws, size)


def fast_size(least: int) -> int:
    """The next length of the form 4, 5 or 6 times a power of two, which suits the FFT."""
    unit = 2 ** max(1, int(least).bit_length() - 3)
    return next(k * unit for k in (4, 5, 6, 8) if k * unit >= least)
