"""Sums along contiguous series, and the least squares that take one pass."""

import numpy as np

from xclimmem.numerics.compiling import compiled, compiled_sums


@compiled_sums
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """The sum of products over the length of ``a``."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@compiled
def add_multiple(x: np.ndarray, factor: float, other: np.ndarray) -> None:
    """``x += factor * other``."""
    for i in range(len(x)):
        x[i] += factor * other[i]


@compiled_sums
def less_lines(rows: np.ndarray) -> None:
    """Subtract from each row its least-squares line. NaN stays NaN, and a lone value becomes it."""
    for row in range(len(rows)):
        first = 0
        while first < rows.shape[1] - 1 and np.isnan(rows[row, first]):
            first += 1
        # Measured from the first value, a level of 288 K costs the sums no digits.
        x, origin = rows[row, first:], rows[row, first]
        n = sum_t = sum_tt = sum_x = sum_tx = 0.0
        for t in range(len(x)):
            change = x[t] - origin
            if not np.isnan(change):
                n += 1
                sum_t += t
                sum_tt += float(t) * t
                sum_x += change
                sum_tx += t * change
        if n < 2:
            x[0] = np.nan
            continue
        mean_t, mean_x = sum_t / n, sum_x / n
        slope = (sum_tx - mean_t * sum_x) / (sum_tt - mean_t * sum_t)
        for t in range(len(x)):
            x[t] = x[t] - origin - (mean_x + slope * (t - mean_t))
