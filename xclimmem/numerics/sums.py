"""Sums along contiguous series, for compiled callers."""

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
