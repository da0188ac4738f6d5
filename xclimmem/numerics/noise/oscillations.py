"""What goes before and after sifting: lines across gaps, and the periods of modes."""

import numpy as np

from xclimmem.numerics.compiling import compiled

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


def periods(modes: np.ndarray) -> np.ndarray:
    """Twice the length over the number of zero crossings, in steps; NaN for a mode of zeros."""
    positive = modes > 0
    crosses = positive[..., 1:] != positive[..., :-1]
    size = np.maximum(modes.max(axis=-1), -modes.min(axis=-1))
    for end in (0, -1):
        crosses[..., end] &= abs(modes[..., end]) > _ROUNDING * size
    crossings = np.bitwise_count(np.packbits(crosses, axis=-1)).sum(axis=-1)  # a quick count
    with np.errstate(divide="ignore"):
        return np.where(size > 0, 2 * modes.shape[-1] / crossings, np.nan)
