"""A least-squares slope, and its error under long-memory noise of unknown exponent and size.

A record is averaged into at most `MOST_BLOCKS` blocks. Their restricted likelihood, which is free
of the level and the trend, is exact for ARFIMA noise, and weighs the error that each α implies.
A second family of noises has long memory under white noise, of which a record shows little.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from xclimmem.numerics.compiling import compiled, compiled_sums
from xclimmem.numerics.noise.processes import Arfima, Noise, lag_products
from xclimmem.numerics.products import row_products

MOST_BLOCKS = 200
_LEAST_FREEDOM = 3
# Weather and El Niño are no power laws, so blocks grow to a year if that leaves this many.
_ENOUGH_BLOCKS = 40
_LOWEST, _HIGHEST = 0.0, 1.9
# The second family is long memory under weather. White noise adds between these multiples of the
# memory's own squared steps from block to block.
_UNDER_WEATHER_ALPHA, _UNDER_WEATHER_PRIOR, _WHITE_RATIOS = 1.1, 0.15, (0.25, 64)
# A family runs from -1 to 1. The likelihood and the error are smooth along it, so they are computed
# at a few Chebyshev nodes, and interpolated to the grid on which the posterior is summed.
_NODES = chebpts1(8)
_GRID = np.linspace(-1, 1, 77)[1::2]
_TO_GRID = np.kron(np.eye(2), np.linalg.solve(chebvander(_NODES, 7).T, chebvander(_GRID, 7).T))
_PRIOR = np.repeat([1 - _UNDER_WEATHER_PRIOR, _UNDER_WEATHER_PRIOR], len(_GRID))
# Means of longer blocks have much the same correlations.
_LONGEST_MODELLED = 4
# Records are padded to a multiple of this many blocks, so that similar lengths share matrices.
_WIDTH_STEP = 25
_TINY = np.finfo(float).tiny


class Trends(NamedTuple):
    """Slopes per step, whose errors are ``scale`` times Student's t, and ARFIMA's mean α."""

    slope: np.ndarray
    scale: np.ndarray
    freedom: np.ndarray
    alpha: np.ndarray


class _Blocks(NamedTuple):
    """Each block's mean residual, NaN if it is mostly gap, and its weight in the slope."""

    residuals: np.ndarray
    weights: np.ndarray


def fit(values: np.ndarray, start: np.ndarray, stop: np.ndarray, year: int) -> Trends:
    """The trends of rows that may have gaps. All is NaN for a row with too few blocks.

    ``year`` is the number of steps in a year.
    """
    found, lengths = Trends(*np.full((4, len(values)), np.nan)), stop - start
    sizes = np.maximum(_ceiling(lengths, MOST_BLOCKS), (lengths // _ENOUGH_BLOCKS).clip(1, year))
    n_blocks = _ceiling(lengths, sizes)
    blocks = _Blocks(*np.zeros((2, len(values), MOST_BLOCKS)))
    _regress(values, start, stop, sizes, found.slope, *blocks)
    freedom = n_blocks - np.isnan(blocks.residuals).sum(axis=1) - 2
    enough = freedom >= _LEAST_FREEDOM
    widths, sizes = _WIDTH_STEP * _ceiling(n_blocks, _WIDTH_STEP), sizes.clip(max=_LONGEST_MODELLED)
    for size in np.unique(sizes[enough]).tolist():
        for width in np.unique(widths[enough & (sizes == size)]).tolist():
            rows = enough & (sizes == size) & (widths == width)
            part = _Blocks(*(array[rows, :width] for array in blocks))
            at_nodes = _likelihood_and_error(part, n_blocks[rows], freedom[rows, None], size)
            student = _matched_student(*at_nodes, freedom[rows])
            found.scale[rows], found.freedom[rows], found.alpha[rows] = student
    found.slope[~enough] = np.nan
    return found


def _ceiling(dividend: np.ndarray, divisor: np.ndarray | int) -> np.ndarray:
    return (dividend + divisor - 1) // divisor


@compiled
def _regress(
    values: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    sizes: np.ndarray,
    slopes: np.ndarray,
    residuals: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Fit a line to each row by least squares, and write its slope and its `_Blocks`."""
    block_n, block_t, block_x = np.empty(MOST_BLOCKS), np.empty(MOST_BLOCKS), np.empty(MOST_BLOCKS)
    for row in range(len(values)):
        series, size = values[row, start[row] : stop[row]], sizes[row]
        n_blocks, occupied = (len(series) + size - 1) // size, 0
        n = sum_t = sum_x = sum_tt = sum_tx = 0.0
        for block in range(n_blocks):
            count = times = total = 0.0
            for t, value in enumerate(series[block * size : (block + 1) * size], block * size):
                if not np.isnan(value):
                    x = value - series[0]
                    count, times, total = count + 1, times + t, total + x
                    sum_tt, sum_tx = sum_tt + float(t) * t, sum_tx + t * x
            block_n[block], block_t[block], block_x[block] = count, times, total
            n, sum_t, sum_x = n + count, sum_t + times, sum_x + total
            occupied += count > 0
        if n < 2:
            continue
        mean_t, mean_x = sum_t / n, sum_x / n
        squares_t = sum_tt - mean_t * sum_t
        slopes[row] = (sum_tx - mean_t * sum_x) / squares_t
        for block in range(n_blocks):
            centred_t = block_t[block] - block_n[block] * mean_t
            weights[row, block] = centred_t / squares_t
            if 2 * block_n[block] * occupied < n:
                residuals[row, block] = np.nan
            else:
                detrended = block_x[block] - slopes[row] * centred_t
                residuals[row, block] = detrended / block_n[block] - mean_x


@dataclass(frozen=True, eq=False)
class _Increments(Noise):
    """The steps from each value to the next of a process with this variogram, from lag 1."""

    source: np.ndarray

    def variance(self) -> np.ndarray:
        return self.source[:, 0]

    def variogram(self, size: int) -> np.ndarray:
        bend = np.diff(np.pad(self.source[:, :size], [(0, 0), (1, 0)]), 2)
        return 2 * self.source[:, :1] - bend


@cache
def _block_variograms(size: int) -> np.ndarray:
    """Of the means of blocks of this many steps, as (node, lag): both families in turn."""
    steps = Arfima(np.append(_alphas(_NODES), _UNDER_WEATHER_ALPHA)).variogram(
        size * (MOST_BLOCKS + 1)
    )
    within = np.arange(1 - size, size)
    lags = abs(size * np.arange(MOST_BLOCKS)[:, None] + within)
    means = np.pad(steps, [(0, 0), (1, 0)])[:, lags] @ (size - abs(within))
    blocks = (means[:, 1:] - means[:, :1]) / (means[:, 1:2] - means[:, :1])
    white = np.exp(np.interp(_NODES, [-1, 1], np.log(_WHITE_RATIOS)))[:, None]
    return np.vstack([blocks[:-1], (blocks[-1] + white) / (1 + white)])


@lru_cache(maxsize=16)
def _whitening(size: int, width: int) -> np.ndarray:
    """What each block adds to each innovation, as (node, block, innovation).

    The innovations are those of the steps between blocks, which are free of the level. Innovation k
    owes nothing to blocks after k, so a shorter record takes the first ones. Innovation 0 is 0.
    """
    of_steps = _Increments(_block_variograms(size)).whitening(np.arange(width - 1))
    of_blocks = -np.diff(np.pad(of_steps, [(0, 0), (1, 0), (1, 1)]), axis=2)
    return np.ascontiguousarray(of_blocks.mT)


def _likelihood_and_error(
    blocks: _Blocks, n_blocks: np.ndarray, freedom: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """log p(y | α) and the log of the slope's standard error, each as (series, node).

    p(y | α) = |C Σ Cᵀ|^(-1/2) Q^(-ν/2), and the error is (Q wᵀ Σ w / ν)^(1/2). The contrasts C are
    never formed. Instead the whitened blocks are regressed on the whitened trend, and on a dummy
    for each absent block. With these regressors X, Q is the residual sum of squares, and
    |C Σ Cᵀ| = |Σ| |Xᵀ X| up to a constant.
    """
    absent, width = np.isnan(blocks.residuals), blocks.residuals.shape[1]
    y, maps = np.where(absent, 0, blocks.residuals), _whitening(size, width)
    lines = np.arange(float(width)) @ maps
    log_det_sigma = -2 * np.log(maps.diagonal(0, 1, 2)[:, 1:]).cumsum(axis=1)[:, n_blocks - 2]
    log_det_x, q = np.empty((2, len(maps), len(y)))
    for node, whitening in enumerate(maps):
        white = row_products(y, whitening)
        _regress_white(white, lines[node], whitening, absent, n_blocks, log_det_x[node], q[node])
    log_det, log_q = (log_det_sigma + log_det_x).T, np.log(q).T
    w_sigma_w = row_products(-lag_products(blocks.weights), _block_variograms(size).T[: width - 1])
    return -(log_det + freedom * log_q) / 2, (log_q + np.log(w_sigma_w / freedom)) / 2


@compiled
def _regress_white(
    white: np.ndarray,
    line: np.ndarray,
    dummies: np.ndarray,
    absent: np.ndarray,
    n_blocks: np.ndarray,
    log_det: np.ndarray,
    squares: np.ndarray,
) -> None:
    """For each row y of ``white``, write log |Xᵀ X| and the residual sum of squares.

    X holds the ``dummies`` of the row's absent blocks, and then the ``line``. Both results are
    pivots of Cholesky's factorisation of [X y]ᵀ [X y].
    """
    width = len(line)
    gaps, gram = np.empty(width, np.int64), np.empty((width + 2, width + 2))
    for row in range(len(white)):
        y, stop, n = white[row], n_blocks[row], 0
        for block in range(stop):
            if absent[row, block]:
                gaps[n], n = block, n + 1
        for i in range(n):
            # A block's dummy is zero before that block.
            dummy, first = dummies[gaps[i]], gaps[i]
            for j in range(i + 1):
                gram[i, j] = _dot(dummy, dummies[gaps[j]], first, stop)
            gram[n, i], gram[n + 1, i] = _dot(dummy, line, first, stop), _dot(dummy, y, first, stop)
        gram[n, n], gram[n + 1, n] = _dot(line, line, 0, stop), _dot(line, y, 0, stop)
        # The excess keeps the last pivot positive where the fit is perfect.
        gram[n + 1, n + 1] = _dot(y, y, 0, stop) * (1 + 1e-12) + _TINY
        log_det[row] = 0
        for k in range(n + 1):
            log_det[row] += math.log(gram[k, k])
            for i in range(k + 1, n + 2):
                factor = gram[i, k] / gram[k, k]
                for j in range(k + 1, i + 1):
                    gram[i, j] -= factor * gram[j, k]
        squares[row] = gram[n + 1, n + 1]


@compiled_sums
def _dot(a: np.ndarray, b: np.ndarray, first: int, stop: int) -> float:
    total = 0.0
    # Unsigned indices spare Numba's check for negative ones, which would keep the loop scalar.
    for k in range(np.uint64(first), np.uint64(stop)):
        total += a[k] * b[k]
    return total


def _matched_student(
    likelihood: np.ndarray, log_error: np.ndarray, freedom: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The scale and the degrees of freedom of the slope's error, and the mean α.

    Student's t is the normal distribution mixed over standard errors. Here it is matched to those
    that the record allows, in the mean and the variance of their logarithm.
    """
    from scipy.special import digamma

    likelihood, log_error = row_products(likelihood, _TO_GRID), row_products(log_error, _TO_GRID)
    weights = _PRIOR * np.exp(likelihood - likelihood.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    mean = (weights * log_error).sum(axis=1)
    variance = (weights * (log_error - mean[:, None]) ** 2).sum(axis=1)
    # log χ has the variance trigamma(ν / 2) / 4, which is about (ν + 1) / (2 ν²).
    # That of the record's own ν is added, and the same formula is then solved for ν.
    variance += (freedom + 1) / (2 * freedom**2)
    matched = (1 + np.sqrt(1 + 8 * variance)) / (4 * variance)
    shift = digamma(matched / 2) - digamma(freedom / 2) - np.log(matched / freedom)
    arfima = weights[:, : len(_GRID)]
    alpha = (arfima * _alphas(_GRID)).sum(axis=1) / arfima.sum(axis=1)
    return np.exp(mean + shift / 2), matched, alpha


def _alphas(position: np.ndarray) -> np.ndarray:
    return _LOWEST + (position + 1) / 2 * (_HIGHEST - _LOWEST)
