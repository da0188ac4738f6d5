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

from xclimmem.numerics.compiling import compiled, kernel
from xclimmem.numerics.noise.processes import Arfima, Noise, lag_products
from xclimmem.numerics.products import row_products
from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import WIDTH, load, load_at, root, splat, store, store_at

MOST_BLOCKS = 200
_LEAST_FREEDOM = 3
# Weather and El Niño are no power laws, so blocks grow to a year if that leaves this many.
_ENOUGH_BLOCKS = 40
_LOWEST, _HIGHEST = 0.0, 1.9
# The second family: its α, its share of the prior, and the range of the white noise's share in the
# squared steps from block to block, over that of the memory.
_BURIED_ALPHA, _BURIED_PRIOR, _WHITE_RATIOS = 1.1, 0.15, (0.25, 64)
# The likelihood and the error are smooth along a family, so a polynomial through a few stands in.
_NODES = chebpts1(8)
_GRID = np.linspace(-1, 1, 77)[1::2]
_TO_GRID = np.kron(np.eye(2), np.linalg.solve(chebvander(_NODES, 7).T, chebvander(_GRID, 7).T))
_PRIOR = np.repeat([1 - _BURIED_PRIOR, _BURIED_PRIOR], len(_GRID))
# Means of longer blocks have much the same correlations.
_LONGEST_MODELLED = 4
_WIDTH_STEP = 25
_ROWS_AT_ONCE = 128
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
    found = Trends(*np.full((4, len(values)), np.nan))
    sizes = np.maximum(
        -((start - stop) // MOST_BLOCKS), ((stop - start) // _ENOUGH_BLOCKS).clip(1, year)
    )
    counts = -((start - stop) // sizes)
    blocks = _Blocks(*np.zeros((2, len(values), MOST_BLOCKS)))
    _regress(values, np.stack([start, stop, sizes], axis=1), found.slope, *blocks)
    absent = np.isnan(blocks.residuals).sum(axis=1)
    enough = counts - absent - 2 >= _LEAST_FREEDOM
    widths = counts + -counts % _WIDTH_STEP
    kinds = widths * (_LONGEST_MODELLED + 1) + sizes.clip(max=_LONGEST_MODELLED)
    for kind in np.unique(kinds[enough]).tolist():
        rows = np.flatnonzero(enough & (kinds == kind))
        width, size = divmod(kind, _LONGEST_MODELLED + 1)
        part = _Blocks(*(array[rows, :width] for array in blocks))
        found.scale[rows], found.freedom[rows], found.alpha[rows] = _student(
            *_by_alpha(part, counts[rows], size), counts[rows] - absent[rows] - 2
        )
    found.slope[~enough] = np.nan
    return found


@compiled
def _regress(
    values: np.ndarray,
    layout: np.ndarray,
    slopes: np.ndarray,
    residuals: np.ndarray,
    weights: np.ndarray,
) -> None:
    """``layout`` holds each row's start, stop and block size."""
    counts = np.empty(residuals.shape[1])
    for row in range(len(values)):
        start, stop, size = layout[row, 0], layout[row, 1], layout[row, 2]
        series, n_blocks, occupied = values[row, start:stop], -((start - stop) // size), 0
        n = sum_t = sum_x = sum_tt = sum_tx = 0.0
        for block in range(n_blocks):
            count = times = total = 0.0
            for t in range(block * size, min((block + 1) * size, len(series))):
                x = series[np.uint64(t)] - series[0]
                if not np.isnan(x):
                    count, times, total = count + 1, times + t, total + x
                    sum_tt, sum_tx = sum_tt + float(t) * t, sum_tx + t * x
            counts[block], weights[row, block], residuals[row, block] = count, times, total
            n, sum_t, sum_x, occupied = (
                n + count,
                sum_t + times,
                sum_x + total,
                occupied + (count > 0),
            )
        centre, level = sum_t / n, sum_x / n
        moment = sum_tt - centre * sum_t
        slopes[row] = (sum_tx - centre * sum_x) / moment
        for block in range(n_blocks):
            lever = weights[row, block] - counts[block] * centre
            mean = (residuals[row, block] - slopes[row] * lever) / counts[block] - level
            residuals[row, block] = mean if 2 * counts[block] * occupied >= n else np.nan
            weights[row, block] = lever / moment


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
    """Of the means of blocks of this many steps, as (node, lag): ARFIMA, then the buried kind."""
    steps = Arfima(np.append(_alphas(_NODES), _BURIED_ALPHA)).variogram(size * (MOST_BLOCKS + 1))
    within = np.arange(1 - size, size)
    lags = abs(size * np.arange(MOST_BLOCKS)[:, None] + within)
    means = np.pad(steps, [(0, 0), (1, 0)])[:, lags] @ (size - abs(within))
    blocks = (means[:, 1:] - means[:, :1]) / (means[:, 1:2] - means[:, :1])
    white = np.exp(np.interp(_NODES, [-1, 1], np.log(_WHITE_RATIOS)))[:, None]
    return np.vstack([blocks[:-1], (blocks[-1] + white) / (1 + white)])


@lru_cache(maxsize=16)
def _whitening(size: int, width: int) -> np.ndarray:
    """What each block adds to each innovation, as (block, innovation, node). The first is 0."""
    maps = _Increments(_block_variograms(size)).whitening(np.arange(width - 1))
    maps = -np.diff(np.pad(maps, [(0, 0), (1, 0), (1, 1)]), axis=2)
    return np.ascontiguousarray(maps.transpose(2, 1, 0))


def _by_alpha(blocks: _Blocks, counts: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The log-likelihood and the log standard error of the slope, each as (series, node)."""
    (n_rows, width), absent = blocks.residuals.shape, np.isnan(blocks.residuals)
    maps, steps, n_absent = _whitening(size, width), np.arange(width), absent.sum(axis=1)
    line, known = np.tensordot(steps, maps, 1), np.where(absent, 0, blocks.residuals)
    likelihood = np.log(maps[steps[1:], steps[1:]]).cumsum(axis=0)[counts - 2]
    squares, white = np.empty(likelihood.shape), np.empty((min(n_rows, _ROWS_AT_ONCE), *line.shape))
    room = np.empty(n_absent.max(), np.int64), lanes.empty((n_absent.max() + 2) ** 2)
    for first in range(0, n_rows, _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        # An innovation owes nothing to later blocks.
        for stop in range(_WIDTH_STEP, width + 1, _WIDTH_STEP):
            some = slice(stop - _WIDTH_STEP, stop)
            found = row_products(known[rows, :stop], maps[:stop, some].reshape(stop, -1))
            white[: len(found), some] = found.reshape(len(found), _WIDTH_STEP, -1)
        _restrict(
            maps, line, white, absent[rows], counts[rows], room, likelihood[rows], squares[rows]
        )
    np.log(squares, out=squares)
    freedom = (counts - n_absent - 2)[:, None]
    unit = row_products(-lag_products(blocks.weights), _block_variograms(size)[:, : width - 1].T)
    return likelihood - freedom * squares / 2, (squares + np.log(unit / freedom)) / 2


@kernel
def _restrict(
    maps: np.ndarray,
    line: np.ndarray,
    white: np.ndarray,
    absent: np.ndarray,
    counts: np.ndarray,
    room: tuple[np.ndarray, np.ndarray],
    likelihood: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Regress on the trend and on each absent block, by Cholesky's method, for nodes in lanes."""
    (gaps, factor), n_nodes = room, line.shape[1]
    for row in range(len(counts)):
        n = 0
        for block in range(counts[row]):
            if absent[row, block]:
                gaps[n], n = block, n + 1
        for node in range(0, n_nodes, WIDTH):
            rest = splat(0.0)
            for i in range(n + 2):
                own = maps[gaps[i]] if i < n else line if i == n else white[row]
                for j in range(i + 1):
                    other = maps[gaps[j]] if j < n else line if j == n else white[row]
                    first, rest = (gaps[i if i < n else j] if j < n else 0), splat(0.0)
                    for at in range(first * n_nodes + node, counts[row] * n_nodes, n_nodes):
                        rest = rest + load_at(own, at) * load_at(other, at)
                    if j > n:
                        rest = rest * (1 + 1e-12) + _TINY
                    for k in range(j):
                        rest = rest - load(factor, i * (n + 2) + k) * load(factor, j * (n + 2) + k)
                    pivot = root(rest) if i == j else load(factor, j * (n + 3))
                    store(factor, i * (n + 2) + j, rest / pivot)
            store_at(squares[row], node, rest)
            for lane in range(WIDTH):
                for i in range(n + 1):
                    likelihood[row, node + lane] -= math.log(factor[i * (n + 3) * WIDTH + lane])


def _student(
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
    variance += (freedom + 1) / (2 * freedom**2)
    matched = (1 + np.sqrt(1 + 8 * variance)) / (4 * variance)
    shift = digamma(matched / 2) - digamma(freedom / 2) - np.log(matched / freedom)
    plain = weights[:, : len(_GRID)]
    return (
        np.exp(mean + shift / 2),
        matched,
        (plain * _alphas(_GRID)).sum(axis=1) / plain.sum(axis=1),
    )


def _alphas(position: np.ndarray) -> np.ndarray:
    return _LOWEST + (position + 1) / 2 * (_HIGHEST - _LOWEST)
