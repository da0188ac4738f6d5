"""Autoregressions, held as partial autocorrelations.

In that form a model is stationary exactly if each number lies within (-1, 1), and it can be run
as a lattice filter. The usual coefficients lose all precision for a slow, smooth mode.
"""

from typing import Any

import numpy as np

from xclimmem.numerics.compiling import kernel, readable
from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    greater,
    lesser,
    load,
    load_at,
    load_part,
    or_else,
    ramp,
    root,
    splat,
    store,
    store_at,
    total,
)
from xclimmem.numerics.tracing import either, traced, where

# Once less of the variance than this is unexplained, further lags would fit rounding errors.
_LEAST_UNEXPLAINED = 1e-11


def fit(values: np.ndarray, *, lags: int, method: str, select: bool) -> np.ndarray:
    """Partial autocorrelations at lags 1 to `lags` of each series along the last axis.

    They are zero beyond the order that is kept. With `select`, that is the order of least BIC,
    ``n log(innovation variance) + p log n``.
    """
    *shape, n = values.shape
    found = np.zeros((*shape, lags))
    rows, used = values.reshape(-1, n), min(lags, n // 2)
    if method != "burg":
        rows = np.pad(rows - rows.mean(axis=1, keepdims=True), [(0, 0), (used, used)])
    room = lanes.empty(2 * (rows.shape[1] // WIDTH + 2)).reshape(2, -1)
    _reflections(readable(rows), used, room[0], room[1], found.reshape(-1, lags))
    if select:
        each = n * np.log1p(-(found**2)) + np.log(n)
        bic = np.insert(each.cumsum(axis=-1), 0, 0, axis=-1)
        found *= np.arange(lags) < bic.argmin(axis=-1, keepdims=True)
    return found


@kernel
def _reflections(
    rows: np.ndarray, lags: int, ahead: np.ndarray, behind: np.ndarray, out: np.ndarray
) -> None:
    """Burg's lattice. On a series padded with zeros, it solves the Yule-Walker equations."""
    n, zero = rows.shape[1], splat(0.0)
    for row in range(len(rows)):
        series, summed, unexplained, k = rows[row], zero, 1.0, 0.0
        for t in range(0, n, WIDTH):
            x = or_else(load_part(series, t, n - t), zero)
            store_at(ahead, t, x)
            summed = summed + x
        level = total(summed) / n
        for lag in range(1, lags + 1):
            sums, size, errors = (zero, zero), n - lag, (ahead, behind if lag > 1 else ahead)
            for t in range(0, size, WIDTH):
                forward, backward = _next_errors(errors, t, size - t, k, level)
                if lag < lags:
                    store_at(ahead, t, forward)
                    store_at(behind, t, backward)
                sums = (
                    sums[0] + (forward * forward + backward * backward),
                    sums[1] + forward * backward,
                )
            if not (total(sums[0]) > 0 and unexplained > _LEAST_UNEXPLAINED):
                break
            k = 2 * total(sums[1]) / total(sums[0])
            out[row, lag - 1] = k = lesser(
                greater(k, _LEAST_UNEXPLAINED - 1), 1 - _LEAST_UNEXPLAINED
            )
            unexplained, level = unexplained * (1 - k * k), 0.0


@traced
def _next_errors(errors: Any, t: Any, n: Any, k: Any, level: Any) -> Any:
    """The forward and backward errors of the next lag, from step t; zeros after ``n`` of them."""
    (ahead, later_ahead), (behind, later_behind) = (
        (load_at(e, t), load_at(e, t + 1)) for e in errors
    )
    pair = later_ahead - k * later_behind - level, behind - k * ahead - level
    return either(n >= WIDTH, lambda: pair, lambda: tuple(where(ramp() < n, e, 0.0) for e in pair))


def coefficients(partial: np.ndarray) -> np.ndarray:
    """The weights of the last values, from partial autocorrelations along the last axis."""
    weights = partial.copy()
    for lag in range(1, partial.shape[-1]):
        weights[..., :lag] -= partial[..., lag, None] * weights[..., lag - 1 :: -1]
    return weights


def run(partial: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Turn each row of standard normal draws into a stationary series of unit variance.

    Each stage of a normalised lattice is a rotation, so its stationary state is itself independent
    standard normals. A row's first draws, one for each lag, are that state.
    """
    (n_series, lags), size = partial.shape, draws.shape[1]
    out = np.empty((n_series, size - lags))
    room = tuple(map(lanes.empty, (size, lags, lags, lags + 1)))
    models, starts = lanes.row_starts(partial.shape), lanes.row_starts(draws.shape)
    _run(readable(partial).reshape(-1), readable(draws).reshape(-1), models, starts, room, out)
    return out


@kernel
def _run(
    partial: np.ndarray,
    draws: np.ndarray,
    models: np.ndarray,
    starts: np.ndarray,
    room: tuple[np.ndarray, ...],
    out: np.ndarray,
) -> None:
    series, sines, cosines, backward = room
    lags, n_steps = len(sines) // WIDTH, out.shape[1]
    for first in range(0, len(out), WIDTH):
        lanes.interleave(partial, models[first:], lags, sines)
        lanes.interleave(draws, starts[first:], lags + n_steps, series)
        for lag in range(lags):
            store(cosines, lag, root(1.0 - load(sines, lag) * load(sines, lag)))
            store(backward, lag, load(series, lag))
        for t in range(n_steps):
            forward = load(series, lags + t)
            for lag in range(lags - 1, -1, -1):
                sine, cosine, behind = load(sines, lag), load(cosines, lag), load(backward, lag)
                store(backward, lag + 1, cosine * behind - sine * forward)
                forward = cosine * forward + sine * behind
            store(backward, 0, forward)
            store(series, t, forward)
        lanes.separate(series, out[first : first + WIDTH])
