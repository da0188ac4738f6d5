"""Weighted means of the valid values of rows."""

import numpy as np

from xclimmem.numerics.cleaning.screening import extents
from xclimmem.numerics.compiling import compiled_sums, readable


def weighted_means(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's mean, and its lowest and highest value. One row of weights may serve all."""
    values = readable(values)
    ends, means = extents(values).ends, np.full(len(values), np.nan)
    # Measured from its value nearest to zero, a uniform field has exactly its value as its mean.
    origins = np.clip(0, *ends)
    _means(values, readable(weights), origins, means)
    return means, ends


@compiled_sums
def _means(values: np.ndarray, weights: np.ndarray, origins: np.ndarray, means: np.ndarray) -> None:
    for row in range(len(values)):
        x, w, origin = values[row], weights[row % len(weights)], origins[row]
        total = total_weight = 0.0
        for i in range(len(x)):
            weight, value = w[i], x[i] - origin
            valid = not np.isnan(weight * value)
            # A gap gets a weight of 0: LLVM would not vectorise a sum that skips it.
            weight, value = (weight, value) if valid else (0.0, 0.0)
            total += weight * value
            total_weight += weight
        if total_weight:
            means[row] = origin + total / total_weight
