"""Small matrices of eight series at once, for use inside compiled functions.

A matrix is an array of lanes with ``stride`` of them in each row.
"""

from typing import Any

import numpy as np

from xclimmem.numerics.compiling import inner, routine
from xclimmem.numerics.simd.lanes import greater, load, root, splat, store, with_sign

# In place of a number of columns: only those up to the diagonal.
# A plain 0 would compile the function once more.
LOWER: Any = np.int64(0)
_TINY = 1e-300


def stride_for(n_columns: int) -> int:
    """Room for whole fours of columns. It is odd, which spreads a column over the cache."""
    return n_columns + -n_columns % 4 + 1


@routine
def add_products(
    out: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    n_rows: int,
    n_columns: int,
    depth: int,
    stride: int,
) -> None:
    """``out += a.T @ b``, where ``a`` and ``b`` have ``depth`` rows."""
    for i in range(n_rows):
        for j in range(0, n_columns or i + 1, 4):
            at = i * stride + j
            p, q, r, s = load(out, at), load(out, at + 1), load(out, at + 2), load(out, at + 3)
            for k in range(depth):
                x, y = load(a, k * stride + i), k * stride + j
                p, q = p + x * load(b, y), q + x * load(b, y + 1)
                r, s = r + x * load(b, y + 2), s + x * load(b, y + 3)
            store(out, at, p)
            store(out, at + 1, q)
            store(out, at + 2, r)
            store(out, at + 3, s)


@routine
def clear(matrix: np.ndarray, size: int) -> None:
    """Set so many lanes to zero."""
    for i in range(size):
        store(matrix, i, splat(0.0))


@inner
def tridiagonalise(
    matrix: np.ndarray, n: int, basis: np.ndarray, n_columns: int, stride: int, room: np.ndarray
) -> None:
    """Reflect a symmetric matrix, given by its lower half, until it is tridiagonal (Householder).

    The rows of ``basis`` are reflected with it. ``room`` takes two rows.
    """
    zero = splat(0.0)
    for m in range(n - 1, 1, -1):
        # The reflection clears row m, and acts on all before it.
        last, square = m * stride + m - 1, zero
        for j in range(m):
            x = load(matrix, m * stride + j)
            square = square + x * x
            store(room, j, x)
        length = with_sign(root(square), load(matrix, last))
        scale = splat(1.0) / greater(square + length * load(matrix, last), splat(_TINY))
        store(room, m - 1, load(matrix, last) + length)
        store(matrix, last, zero - length)
        for i in range(m):
            v = load(room, i)
            total = load(matrix, i * stride + i) * v
            for j in range(i):
                x = load(matrix, i * stride + j)
                total = total + x * load(room, j)
                store(room, stride + j, load(room, stride + j) + x * v)
            store(room, stride + i, total)
        along = zero
        for i in range(m):
            along = along + load(room, i) * load(room, stride + i)
        along = along * scale * splat(0.5)
        for i in range(m):
            v = load(room, i)
            w = (load(room, stride + i) - along * v) * scale
            store(room, stride + i, w)
            for j in range(i + 1):
                x = load(matrix, i * stride + j) - v * load(room, stride + j)
                store(matrix, i * stride + j, x - w * load(room, j))
        for j in range(n_columns):
            total = zero
            for i in range(m):
                total = total + load(room, i) * load(basis, i * stride + j)
            total = total * scale
            for i in range(m):
                store(basis, i * stride + j, load(basis, i * stride + j) - total * load(room, i))
