"""Power in bands of the cosine spectrum, and Whittle's fit to it.

The cosine transform mirrors a series at its ends where Fourier's wraps it round. So it needs no
taper: little power leaks, even from a series that is not stationary.
"""

import math
from typing import Any

import numpy as np
from scipy.fft import dct

from xclimmem.numerics.compiling import inner, kernel
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    circle,
    greater,
    joined,
    lesser,
    load_at,
    ramp,
    splat,
    store_at,
    total,
    turned,
)
from xclimmem.numerics.spans import Spans
from xclimmem.numerics.tracing import traced

# Each band's shortest and longest period, in steps.
Bands = tuple[tuple[int, int], ...]

_NEWTON_STEPS = 10


def band_power(spans: Spans, bands: Bands) -> np.ndarray:
    """The mean squared coefficient in each band, less a quadratic trend's, as (series, band)."""
    cosines = np.zeros((len(spans.lengths), spans.lengths.max() + WIDTH))
    for length in np.unique(spans.lengths).tolist():
        which = np.flatnonzero(spans.lengths == length)
        cosines[which, :length] = dct(spans.take(which).rows(), norm="ortho", overwrite_x=True)
    lowest, highest = map(np.ascontiguousarray, _edges(spans.lengths, bands))
    power, trend = np.empty(lowest.shape), np.empty(cosines.shape[1] + WIDTH)
    _add_bands(cosines, spans.lengths, lowest, highest, trend, power)
    return power / (highest - lowest)


@kernel
def _add_bands(
    cosines: np.ndarray,
    lengths: np.ndarray,
    lowest: np.ndarray,
    highest: np.ndarray,
    trend: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(cosines)):
        own = cosines[row]
        if not row or lengths[row] != lengths[row - 1]:
            _trend(lengths[row], trend)
        sizes = _alternating(own[2] / trend[2], own[1] / trend[1])
        for band in range(out.shape[1]):
            low, high, summed = lowest[row, band], highest[row, band], splat(0.0)
            for k in range(int(low + 0.5) & -2, int(high + 0.5) + 1, WIDTH):
                rest = load_at(own, k) - sizes * load_at(trend, k)
                share = lesser(ramp() + (k + 0.5), high) - greater(ramp() + (k - 0.5), low)
                summed = summed + greater(share, 0.0) * rest * rest
            out[row, band] = total(summed)


@traced
def _alternating(even: Any, odd: Any) -> Any:
    return joined([even, odd] * (WIDTH // 2))


@inner
def _trend(length: int, out: np.ndarray) -> None:
    """The odd coefficients of a line and the even ones of a parabola go as cos / sin²."""
    angle = math.pi / (2 * length)
    wave = circle(0.0, angle)
    for k in range(0, length + WIDTH, WIDTH):
        store_at(out, k, wave[0] / (wave[1] * wave[1]))
        wave = turned(wave)


def lag_weights(length: int, band: tuple[int, int]) -> np.ndarray:
    """The weights on a variogram, from lag 1, that give the exact mean of a band's power."""
    ((lowest,),), ((highest,),) = _edges(np.array([length]), (band,))
    numbers = np.arange(length)
    overlap = (np.minimum(numbers + 0.5, highest) - np.maximum(numbers - 0.5, lowest)).clip(0)
    shares = overlap / (highest - lowest)
    sines = np.sin(np.pi * np.arange(len(shares)).clip(1) / length)
    waves, ends = np.fft.fft([shares, shares / sines], 2 * length)[:, 1:length]
    return -(np.arange(length - 1, 0, -1) * waves.real + ends.imag) / length


def _edges(lengths: np.ndarray, bands: Bands) -> tuple[np.ndarray, np.ndarray]:
    """Where the bands start and stop, as (series, band). Coefficient k stands for k ± 1/2."""
    highest, lowest = 2 * lengths[:, None] / np.array(bands).T[:, None]
    # The first three are spent on the level and the trend.
    return lowest.clip(2.5), np.minimum(highest.clip(3.5), lengths[:, None] - 0.5)


def whittle(
    logs: np.ndarray, shapes: np.ndarray, shares: np.ndarray, ridge: float, start: np.ndarray
) -> np.ndarray:
    """Fit log power, at any level, by two shapes. Returns the first's coefficient for each row.

    Parameters
    ----------
    logs
        Log power as (series, band).
    shapes
        As (2, band), with a mean of zero under the ``shares`` of the coefficients in the bands.
    ridge
        The penalty on half the square of the second coefficient.
    start
        As (2, band): the weights on ``logs`` that give the first guess.
    """
    fitted = np.einsum("ik,jk->ji", logs, start)
    moments = shares * np.array([shapes[0] ** 0, *shapes, *shapes**2, shapes[0] * shapes[1]])
    for _ in range(_NEWTON_STEPS):
        ratios = np.exp(logs - fitted[0, :, None] * shapes[0] - fitted[1, :, None] * shapes[1])
        sums = np.einsum("ik,jk->ji", ratios, moments)
        a, b, aa, bb, ab = sums[1:] / sums[0]
        aa, bb, ab, b = aa - a * a, bb - b * b + ridge, ab - a * b, b - ridge * fitted[1]
        step = np.array([bb * a - ab * b, aa * b - ab * a]) / (aa * bb - ab * ab)
        # Far from the optimum, as under a spectral peak, a whole step would overshoot.
        fitted += step / np.sqrt(1 + 16 * step[0] ** 2 + step[1] ** 2)
    return fitted[0]
