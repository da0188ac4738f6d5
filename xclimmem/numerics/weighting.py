"""Weighted means of the valid values of rows."""

import numpy as np

from xclimmem.numerics.compiling import kernel, readable
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    greater,
    greatest,
    least,
    lesser,
    load_part,
    or_else,
    splat,
    total,
)


def weighted_means(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's mean, and its lowest and highest value. One row of weights may serve all."""
    found = np.empty((3, len(values)))
    _means(readable(values), readable(weights), found)
    return found[0], found[1:]


@kernel
def _means(values: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    n_rows, size = values.shape
    for row in range(n_rows):
        own = row % len(weights) * size
        summed = weight = splat(0.0)
        low, high = splat(np.inf), splat(-np.inf)
        for i in range(0, size, WIDTH):
            x = load_part(values, row * size + i, size - i)
            w = or_else(load_part(weights, own + i, size - i) + x * 0.0, 0.0)
            # Both sums take the same path, so that a field of ones gives exactly 1.
            summed, weight = summed + w * or_else(x, 0.0), weight + w
            low, high = lesser(x, low), greater(x, high)
        out[0, row] = total(summed) / total(weight)
        out[1, row], out[2, row] = least(low), greatest(high)
