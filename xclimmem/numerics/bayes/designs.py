"""Sums over the columns of regressions, which are held as (column, series, step)."""

import math
from typing import Any

import numpy as np

from xclimmem.numerics.compiling import kernel, routine
from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    circle,
    is_number,
    load_part,
    splat,
    store_at,
    store_part,
    turned,
)
from xclimmem.numerics.sums import add_multiple, dot
from xclimmem.numerics.tracing import traced, where


def products(rows: np.ndarray, window: slice, n_cosines: int) -> np.ndarray:
    """The columns' products over the steps of the window that the last one has, (series, …).

    They are with each other; or else with so many of the slowest cosines across those steps, and
    last with the sum of their squares.
    """
    (n_columns, n_series, n_steps), n_others = rows.shape, n_cosines and n_cosines + 1
    out = np.empty((n_series, n_columns, n_others or n_columns))
    room = lanes.empty((n_columns + n_others) * (n_steps // WIDTH + 1)).reshape(
        n_columns + n_others, -1
    )
    _add_products(rows, *window.indices(n_steps)[:2], room[:n_columns], room[n_columns:], out)
    return out


@kernel
def _add_products(
    rows: np.ndarray, first: int, last: int, used: np.ndarray, waves: np.ndarray, out: np.ndarray
) -> None:
    size = 0
    for row in range(len(out)):
        direct, start, stop = rows[-1, row], first, last
        while start < stop and direct[start] != direct[start]:
            start += 1
        while start < stop and direct[stop - 1] != direct[stop - 1]:
            stop -= 1
        if len(waves) and (not row or stop - start != size):
            _cosines(waves, stop - start)
        size = stop - start
        for i in range(len(used)):
            column, target = rows[i, row], used[i]
            for t in range(start, stop, WIDTH):
                store_at(target, t - start, _if_known(column, direct, t, stop - t))
        for i in range(len(used)):
            for j in range(len(waves)):
                out[row, i, j] = dot(used[i, :size], waves[j])
            for j in range(0 if len(waves) else i + 1):
                out[row, i, j] = out[row, j, i] = dot(used[i, :size], used[j])


@traced
def _if_known(column: Any, direct: Any, t: Any, n: Any) -> Any:
    return where(is_number(load_part(direct, t, n)), load_part(column, t, n), 0.0)


@routine
def _cosines(waves: np.ndarray, size: int) -> None:
    first = circle(math.pi / size / 2, math.pi / size)
    for t in range(0, size, WIDTH):
        before, wave, squares = splat(1.0), first[0], splat(0.0)
        for k in range(len(waves) - 1):
            store_at(waves[k], t, wave)
            before, wave, squares = wave, 2.0 * first[0] * wave - before, squares + wave * wave
        store_at(waves[-1], t, squares)
        first = turned(first)


@kernel
def residuals(rows: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
    """The last column less the others, with each series' own coefficients."""
    n = out.shape[1]
    for row in range(len(out)):
        for t in range(0, n, WIDTH):
            store_part(out[row], t, n - t, load_part(rows[-1, row], t, n - t))
        for i in range(len(rows) - 1):
            add_multiple(out[row], -coefficients[row, i], rows[i, row])
