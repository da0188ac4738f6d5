"""How far DCCA's ρ strays from zero for two unrelated series, given the spectra of both.

The detrended covariance is a bilinear form. For independent series its variance is a sum over
pairs of frequencies: equal ones, and those that windows laid end to end cannot tell apart, which
differ by a whole number of cycles to the window. No power law is assumed.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xclimmem.numerics.noise.processes import basis
from xclimmem.numerics.products import row_products
from xclimmem.numerics.spans import Spans

_BANDS_PER_OCTAVE = 3
# The bands reach periods of this many times the longest scale, to which DCCA is blind.
_REACH = 4
_FREQUENCIES_PER_CYCLE = 8
_ALIASES = np.arange(7)
# Longer windows have the same shape.
_LONGEST_WINDOW = 96
_LEAST_FACTOR = 0.25


class Null(NamedTuple):
    """The variance of ρ at each scale, and its correlation with that at the next scale."""

    variance: np.ndarray
    correlation: np.ndarray


def band_powers(spans: Spans, longest_scale: int, order: int) -> np.ndarray:
    """The mean spectral density in bands from the highest frequency down, as (series, band).

    The cosine transform mirrors a series at its ends, so a steep spectrum leaks little.
    """
    from scipy.fft import dct, prev_fast_len

    edges = _edges(longest_scale)
    powers = np.empty((len(spans.lengths), len(edges) - 1))
    sizes = np.array([prev_fast_len(length, real=True) for length in spans.lengths.tolist()])
    for size in np.unique(sizes).tolist():
        values = Spans(spans.flat, spans.offsets, sizes).take(sizes == size).rows()
        unseen = basis(size, order - 1)
        values -= row_products(row_products(values, unseen.T), unseen)
        squares = dct(values, overwrite_x=True)
        squares *= squares
        # Each band holds the nearest coefficient at least.
        firsts = (2 * size * edges[:0:-1]).round().astype(int).clip(1, size - 1)
        counts = np.diff(firsts, append=size).clip(1)
        powers[sizes == size] = (np.add.reduceat(squares, firsts, axis=1) / counts)[:, ::-1]
    return powers


def unrelated(
    ours: np.ndarray, theirs: np.ndarray, lengths: np.ndarray, scales: np.ndarray, order: int
) -> Null:
    """The null distribution for pairs of series with these `band_powers` and lengths."""
    gains, squares = _kernels(tuple(scales.tolist()), order)
    low, high = np.triu_indices(ours.shape[1])
    products = ours[:, low] * theirs[:, high] + ours[:, high] * theirs[:, low]
    terms = row_products(products, squares).reshape(len(ours), len(scales), -1)
    # The windows from the two ends are shifted against each other, which cancels some aliases.
    shift = (lengths[:, None] % scales / scales)[..., None]
    variance = (terms * np.cos(np.pi * _ALIASES * shift) ** 2).sum(axis=2)
    widths = -2 * np.diff(_edges(scales[-1]))[:, None]
    shared = row_products(ours * theirs, gains[:, 1:] * gains[:, :-1] / widths)
    correlation = shared / np.sqrt(variance[:, 1:] * variance[:, :-1])
    used = lengths[:, None] // scales * scales
    return Null(
        variance / (used * row_products(ours, gains) * row_products(theirs, gains)),
        correlation.clip(0, 1),
    )


def seasonal_factor(shared: np.ndarray, cycle: float, scales: np.ndarray, order: int) -> np.ndarray:
    """By how much seasons in which both series are loud raise the variance, as (series, scale).

    ``shared`` is the product of their variances' Fourier coefficients, as (series, harmonic).
    What shows in the sizes of whole windows is left out.
    """
    within, between = (
        1 + row_products(shared, gains)
        for gains in _seasonal_gains(cycle, shared.shape[1], tuple(scales.tolist()), order)
    )
    return within.clip(_LEAST_FACTOR) / between.clip(_LEAST_FACTOR)


def chance_of_maximum(scores: np.ndarray, correlation: np.ndarray) -> np.ndarray:
    """The chance that any of a row's standard normal scores is as large, in size, as its largest.

    That takes the first to be so, or else a crossing of this level from one scale to the next.
    Owen's T gives the mean number of crossings, which is taken as a Poisson rate.
    """
    from scipy.special import ndtr, owens_t

    level = abs(scores).max(axis=1)
    crossings = 4 * owens_t(level[:, None], np.sqrt((1 - correlation) / (1 + correlation)))
    beyond = 2 * ndtr(-level)
    return -np.expm1(np.log1p(-beyond) - crossings.sum(axis=1) / (1 - beyond).clip(1e-300))


@lru_cache(maxsize=32)
def _seasonal_gains(cycle: float, count: int, scales: tuple[int, ...], order: int) -> np.ndarray:
    """For white noise: on a window's squared covariance and on its sizes, (2, harmonic, scale)."""
    gains, numbers = np.empty((2, count, len(scales))), np.arange(1, count + 1)
    for k, scale in enumerate(scales):
        size = min(scale, _LONGEST_WINDOW)
        summing, fitted = np.tri(size), basis(size, order)
        left = summing - fitted.T @ (fitted @ summing)
        form, turns = left.T @ left, numbers * scale / (cycle * size)
        waves = np.exp(2j * np.pi * turns[:, None] * np.arange(size))
        gains[0, :, k] = ((waves @ form**2) * waves.conj()).real.sum(axis=1) / (form**2).sum()
        gains[1, :, k] = abs(waves @ form.diagonal() / form.trace()) ** 2
        gains[:, turns > 0.5, k] = 0
    # A harmonic stands for its negative too.
    return gains * np.where(2 * numbers < cycle, 2, 1)[:, None]


def _edges(longest_scale: int) -> np.ndarray:
    """In cycles per step, from a half down to zero."""
    count = int(_BANDS_PER_OCTAVE * np.log2(_REACH * longest_scale / 2))
    return np.r_[2.0 ** (-1 - np.arange(count) / _BANDS_PER_OCTAVE), 0]


@lru_cache(maxsize=32)
def _kernels(scales: tuple[int, ...], order: int) -> tuple[np.ndarray, np.ndarray]:
    """What each band adds to F², as (band, scale), and each pair of them to its variance."""
    edges = _edges(scales[-1])
    gains, squares = zip(*(_kernel(scale, order, edges) for scale in scales), strict=True)
    low, high = np.triu_indices(len(edges) - 1)
    pairs = np.concatenate(squares)[:, low, high] * np.where(low == high, 0.5, 1)
    return np.stack(gains, axis=1), np.ascontiguousarray(pairs.T)


def _kernel(scale: int, order: int, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size, count = _FREQUENCIES_PER_CYCLE * scale, len(edges) - 1
    frequency = abs(np.fft.fftfreq(size))
    band = np.searchsorted(-edges[1:-1], -frequency)
    summing = np.r_[0, 1 / (2 * np.sin(np.pi * frequency[1:]))]
    fitted = np.fft.fft(basis(scale, order), size)
    squares = np.zeros((len(_ALIASES), count, count))
    for alias in _ALIASES[scale >= 2 * _ALIASES][::-1]:
        other = np.roll(np.arange(size), alias * _FREQUENCIES_PER_CYCLE)
        left = scale * (alias == 0) - (fitted * fitted[:, other].conj()).sum(axis=0)
        kernel = abs(left) * summing * summing[other]
        sums = np.bincount(band * count + band[other], kernel**2, count**2).reshape(count, count)
        # An alias stands for its negative too.
        squares[alias] = sums * (2 if 0 < 2 * alias < scale else 1) / size
    return np.bincount(band, kernel, count) / size, squares
