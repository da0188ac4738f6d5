"""Sums of series over stretches of time, and with sparse weights."""

from typing import TYPE_CHECKING

import numpy as np

from xclimmem.numerics.compiling import compiled, compiled_sums, readable

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def valid_sums(values: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum and the number of each row's valid values, between each edge and the next."""
    total, count = np.empty((2, len(values), len(edges) - 1))
    _valid_sums(readable(values), edges, total, count)
    return total, count


@compiled_sums
def _valid_sums(
    values: np.ndarray, edges: np.ndarray, total: np.ndarray, count: np.ndarray
) -> None:
    for row in range(len(values)):
        for k in range(len(edges) - 1):
            x, summed, n = values[row, edges[k] : edges[k + 1]], 0.0, 0.0
            for t in range(len(x)):
                # A gap gets a weight of 0: LLVM would not vectorise a sum that skips it.
                value, weight = (0.0, 0.0) if np.isnan(x[t]) else (x[t], 1.0)
                summed += weight * value
                n += weight
            total[row, k], count[row, k] = summed, n


def mapped(values: np.ndarray, matrix: "csr_array") -> np.ndarray:
    """``values @ matrix.T``, in C order. SciPy's product would transpose both ways."""
    out = np.empty((len(values), matrix.shape[0]))
    # With unsigned indices, Numba need not test each for counting from the end.
    edges, columns = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint64)
    _mapped(readable(values), edges, columns, matrix.data, out)
    return out


@compiled
def _mapped(
    values: np.ndarray, edges: np.ndarray, columns: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(out)):
        for t in range(out.shape[1]):
            total = 0.0
            for k in range(edges[t], edges[t + 1]):
                total += weights[k] * values[row, columns[k]]
            out[row, t] = total
