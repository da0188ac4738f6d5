"""Sums of products for regressions in which each series has its own columns and its own gaps.

``columns`` is (column, series, step). The last column is the one to be explained, and a step counts
if it lies in the ``window`` and that column is not NaN there.
"""

import math

import numpy as np

from xclimmem.numerics.compiling import compiled, compiled_sums


def with_each_other(columns: np.ndarray, window: slice) -> np.ndarray:
    """The columns' products with each other, as (series, column, column)."""
    n_columns, n_series, n_steps = columns.shape
    products = np.empty((n_series, n_columns, n_columns))
    start, stop, _ = window.indices(n_steps)
    _with_each_other(columns, start, stop, products)
    return products


def with_cosines(columns: np.ndarray, window: slice, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns' products with the ``n`` slowest cosines, as (series, column, cosine).

    The cosines span each series from its first step that counts to its last. Also returns each
    series' sum of their squares.
    """
    n_columns, n_series, n_steps = columns.shape
    known = ~np.isnan(columns[-1, :, window])
    start, stop, _ = window.indices(n_steps)
    starts, stops = start + known.argmax(axis=1), stop - known[:, ::-1].argmax(axis=1)
    products, squares = np.empty((n_series, n_columns, n)), np.zeros(n_series)
    _with_cosines(columns, starts, stops, np.empty((n, n_steps)), products, squares)
    return products, squares


@compiled
def _with_each_other(columns: np.ndarray, start: int, stop: int, products: np.ndarray) -> None:
    for series in range(len(products)):
        target = columns[-1, series, start:stop]
        for i in range(len(columns)):
            for j in range(i + 1):
                a, b = columns[i, series, start:stop], columns[j, series, start:stop]
                products[series, i, j] = products[series, j, i] = _dot_where_known(a, b, target)


@compiled
def _with_cosines(
    columns: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    cosines: np.ndarray,
    products: np.ndarray,
    squares: np.ndarray,
) -> None:
    size = 0
    for series in range(len(products)):
        start, stop = starts[series], stops[series]
        if stop - start != size:
            size = stop - start
            _fill_cosines(cosines, size)
        target = columns[-1, series, start:stop]
        for k in range(len(cosines)):
            cosine = cosines[k, :size]
            squares[series] += _dot_where_known(cosine, cosine, target)
            for i in range(len(columns)):
                column = columns[i, series, start:stop]
                products[series, i, k] = _dot_where_known(column, cosine, target)


@compiled_sums
def _dot_where_known(a: np.ndarray, b: np.ndarray, target: np.ndarray) -> float:
    total = 0.0
    for t in range(len(target)):
        product = a[t] * b[t]
        total += 0.0 if math.isnan(target[t]) else product
    return total


@compiled
def _fill_cosines(cosines: np.ndarray, size: int) -> None:
    """Row ``k - 1`` becomes ``cos(k x)``, with ``x = π (t + 1/2) / size``."""
    for t in range(size):
        cosines[0, t] = math.cos(math.pi * (t + 0.5) / size)
    # cos((k + 1) x) = 2 cos(x) cos(k x) - cos((k - 1) x) saves the other calls of cos.
    for k in range(1, len(cosines)):
        for t in range(size):
            before = cosines[k - 2, t] if k > 1 else 1.0
            cosines[k, t] = 2 * cosines[0, t] * cosines[k - 1, t] - before
