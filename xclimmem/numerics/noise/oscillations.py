"""What goes before and after sifting: lines across gaps, and the periods of modes."""

from typing import Any

import numpy as np

from xclimmem.numerics.compiling import compiled
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    greater,
    greatest,
    load_part,
    splat,
    total,
    with_sign,
)
from xclimmem.numerics.tracing import traced, where

# Where both envelopes end on the data, a mode ends at zero, with a sign that is only rounding.
_ROUNDING = 1e-9


@compiled
def bridge(values: np.ndarray) -> np.ndarray:
    """Fill each row's inner gaps with straight lines, and return the length of its longest."""
    longest = np.zeros(len(values), np.int64)
    for row in range(len(values)):
        series, last = values[row], -1
        for t in range(len(series)):
            if np.isnan(series[t]):
                continue
            if 0 <= last < t - 1:
                longest[row] = max(longest[row], t - 1 - last)
                slope = (series[t] - series[last]) / (t - last)
                for inside in range(last + 1, t):
                    series[inside] = series[last] + slope * (inside - last)
            last = t
    return longest


@compiled
def periods(modes: np.ndarray) -> np.ndarray:
    """Twice each row's length over the number of its zero crossings; NaN for a row of zeros."""
    found, n = np.empty(len(modes)), modes.shape[1]
    for row in range(len(modes)):
        mode, count, largest = modes[row], splat(0.0), splat(abs(modes[row, -1]))
        for t in range(0, n - 1, WIDTH):
            count, largest = _add_crossings(mode, t, n - 1 - t, count, largest)
        crossings, size = total(count), greatest(largest)
        for end, inward in ((0, 1), (-1, -2)):
            crossings -= abs(mode[end]) <= _ROUNDING * size and (mode[end] > 0) != (
                mode[inward] > 0
            )
        found[row] = 2 * n / crossings if size else np.nan
    return found


@traced
def _add_crossings(mode: Any, t: Any, n: Any, count: Any, largest: Any) -> Any:
    here, ahead = load_part(mode, t, n), load_part(mode, t + 1, n)
    return count + where((here > 0) ^ (ahead > 0), 1.0, 0.0), greater(with_sign(here, 1.0), largest)
