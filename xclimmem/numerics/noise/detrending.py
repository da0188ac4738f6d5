"""Take a straight line out of each series."""

import numpy as np

from xclimmem.numerics.compiling import compiled_sums


def detrended(values: np.ndarray) -> np.ndarray:
    """Series along the last axis, less their least-squares lines. NaN stays NaN."""
    rows = np.array(values, float, order="C")
    _subtract_lines(rows.reshape(-1, rows.shape[-1]))
    return rows


@compiled_sums
def _subtract_lines(rows: np.ndarray) -> None:
    for row in range(len(rows)):
        # Time and values count from the first value, which keeps the sums' rounding small.
        first = 0
        while first < rows.shape[1] - 1 and np.isnan(rows[row, first]):
            first += 1
        x, origin = rows[row, first:], rows[row, first]
        count = sum_t = sum_tt = sum_x = sum_tx = 0.0
        for t in range(len(x)):
            if not np.isnan(x[t]):
                count += 1
                sum_t += t
                sum_tt += float(t) ** 2
                sum_x += x[t] - origin
                sum_tx += t * (x[t] - origin)
        if count < 2:
            x[0] = np.nan  # one value has no line
            continue
        centre, level = sum_t / count, sum_x / count
        slope = (sum_tx - centre * sum_x) / (sum_tt - centre * sum_t)
        for t in range(len(x)):
            x[t] = (x[t] - origin) - (level + slope * (t - centre))
