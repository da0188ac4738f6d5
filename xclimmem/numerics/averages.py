"""Sums of series over stretches of time, and with sparse weights."""

from typing import TYPE_CHECKING

import numpy as np

from xclimmem.numerics.compiling import kernel, readable
from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import WIDTH, counted, load, or_else, splat, store

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def valid_sums(values: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum and the number of each row's valid values, between each edge and the next."""
    n = len(edges) - 1
    total, count = np.empty((2, len(values), n))
    room = lanes.empty(edges[-1] - edges[0]), lanes.empty(n), lanes.empty(n)
    starts = lanes.row_starts(values.shape) + edges[0]
    _valid_sums(readable(values).reshape(-1), starts, edges - edges[0], room, total, count)
    return total, count


@kernel
def _valid_sums(
    flat: np.ndarray,
    starts: np.ndarray,
    edges: np.ndarray,
    room: tuple[np.ndarray, np.ndarray, np.ndarray],
    total: np.ndarray,
    count: np.ndarray,
) -> None:
    (block, totals, counts), zero = room, splat(0.0)
    for first in range(0, len(total), WIDTH):
        lanes.interleave(flat, starts[first:], edges[-1], block)
        for k in range(len(edges) - 1):
            summed = n = zero
            for t in range(edges[k], edges[k + 1]):
                x = load(block, t)
                summed, n = summed + or_else(x, zero), n + counted(x)
            store(totals, k, summed)
            store(counts, k, n)
        lanes.separate(totals, total[first : first + WIDTH])
        lanes.separate(counts, count[first : first + WIDTH])


def mapped(values: np.ndarray, matrix: "csr_array") -> np.ndarray:
    """``values @ matrix.T``, in C order."""
    out, room = np.empty((len(values), matrix.shape[0])), tuple(map(lanes.empty, matrix.shape))
    entries = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.int64), matrix.data
    _mapped(readable(values).reshape(-1), lanes.row_starts(values.shape), entries, room, out)
    return out


@kernel
def _mapped(
    flat: np.ndarray,
    starts: np.ndarray,
    entries: tuple[np.ndarray, ...],
    room: tuple[np.ndarray, ...],
    out: np.ndarray,
) -> None:
    (edges, columns, weights), (result, block) = entries, room
    for first in range(0, len(out), WIDTH):
        lanes.interleave(flat, starts[first:], len(block) // WIDTH, block)
        for t in range(out.shape[1]):
            total = splat(0.0)
            for k in range(edges[t], edges[t + 1]):
                total = total + splat(weights[k]) * load(block, columns[k])
            store(result, t, total)
        lanes.separate(result, out[first : first + WIDTH])
