"""Linear algebra on stacks of small symmetric tridiagonal matrices.

Once ``B = Q T Qᵀ`` with a tridiagonal ``T``, solving with ``B + s I`` takes one pass along the
diagonal for any ``s``. Eigenvectors would do the same, but take several times as long to find.
NumPy has no routines for such stacks, and a call to LAPACK for each matrix costs more than its
arithmetic.
"""

import math
from typing import NamedTuple

import numpy as np

from xclimmem.numerics.compiling import compiled, compiled_sums, readable


class Tridiagonal(NamedTuple):
    """Matrices ``T``, as (series, k, i), or (1, k, i) if all series share them.

    ``diagonal`` is ``T[i, i]``, and ``below`` is ``T[i, i - 1]``.
    """

    diagonal: np.ndarray
    below: np.ndarray

    def factorise(self, shift: np.ndarray) -> "Factors":
        """Those of ``T + shift I``, which must be positive definite. ``shift`` is (series, k)."""
        pivots, multipliers = np.empty((2, *shift.shape, self.diagonal.shape[-1]))
        _factorise(self.diagonal, self.below, shift, pivots, multipliers)
        return Factors(pivots, multipliers)


class Factors(NamedTuple):
    """Matrices ``M = L D Lᵀ``, as (series, k, i).

    ``D`` is diagonal, and holds the ``pivots``. ``L`` has ones on its diagonal, and the
    ``multipliers`` just below it.
    """

    pivots: np.ndarray
    multipliers: np.ndarray

    def solve(self, vectors: np.ndarray) -> np.ndarray:
        """``M⁻¹ vector``, for each matrix and its own vector."""
        solutions = vectors.copy()
        _solve(_rows(self.pivots), _rows(self.multipliers), _rows(solutions))
        return solutions

    def trace_of_inverse(self) -> np.ndarray:
        """``tr M⁻¹``."""
        traces = np.zeros(self.pivots.shape[:-1])
        _trace_of_inverse(_rows(self.pivots), _rows(self.multipliers), traces.reshape(-1))
        return traces

    def log_determinant(self) -> np.ndarray:
        """``log det M``."""
        return np.log(self.pivots).sum(axis=-1)

    def sum_of_forms(self, weights: np.ndarray, matrices: np.ndarray) -> np.ndarray:
        """``Σₖ weightₖ Aₖᵀ Mₖ⁻¹ Aₖ``, for the ``matrices`` A, as (series, k, i, j).

        If all series have the same ``matrices``, their first axis may have length 1. Terms whose
        weight is lost in rounding beside the largest are skipped.
        """
        n_series, n_columns = len(weights), matrices.shape[-1]
        weights = np.where(weights < 1e-16 * weights.max(axis=1, keepdims=True), 0, weights)
        sums = np.empty((n_series, n_columns, n_columns))
        _sum_of_forms(weights, self.pivots, self.multipliers, readable(matrices), sums)
        return sums


def tridiagonalise(matrices: np.ndarray) -> tuple[Tridiagonal, np.ndarray]:
    """``T`` and an orthogonal ``Q`` with ``matrix = Q T Qᵀ``, for symmetric matrices (…, i, j)."""
    n = matrices.shape[-1]
    reduced, rotations = matrices.copy(), np.broadcast_to(np.eye(n), matrices.shape).copy()
    _householder(reduced.reshape(-1, n, n), rotations.reshape(-1, n, n), np.empty(n), np.empty(n))
    below = np.zeros(matrices.shape[:-1])
    below[..., 1:] = reduced.diagonal(-1, -2, -1)
    return Tridiagonal(reduced.diagonal(0, -2, -1).copy(), below), rotations


def _rows(stack: np.ndarray) -> np.ndarray:
    return stack.reshape(-1, stack.shape[-1])


@compiled_sums
def _householder(matrices: np.ndarray, rotations: np.ndarray, v: np.ndarray, w: np.ndarray) -> None:
    """Reduce the matrices in place, from the last row up. ``v`` and ``w`` are workspace."""
    for k in range(len(matrices)):
        a, q = matrices[k], rotations[k]
        for m in range(len(a) - 1, 1, -1):
            # The reflection H = I - beta v vᵀ leaves only a[m, m - 1] of a[m, :m].
            square = 0.0
            for j in range(m):
                v[j] = a[m, j]
                square += v[j] * v[j]
            if square < 1e-300:
                continue
            norm = math.copysign(math.sqrt(square), v[m - 1])
            beta = 1 / (square + norm * v[m - 1])
            v[m - 1] += norm
            a[m, m - 1] = -norm
            # H a H = a - v wᵀ - w vᵀ, where p = beta a v and w = p - (beta pᵀv / 2) v.
            overlap = 0.0
            for i in range(m):
                product = 0.0
                for j in range(m):
                    product += a[i, j] * v[j]
                w[i] = beta * product
                overlap += w[i] * v[i]
            for i in range(m):
                w[i] -= beta * overlap / 2 * v[i]
            for i in range(m):
                for j in range(m):
                    a[i, j] -= v[i] * w[j] + w[i] * v[j]
            # Q becomes Q H. Its last row is never reflected.
            for i in range(len(a) - 1):
                product = 0.0
                for j in range(m):
                    product += q[i, j] * v[j]
                for j in range(m):
                    q[i, j] -= beta * product * v[j]


@compiled
def _factorise(
    diagonal: np.ndarray,
    below: np.ndarray,
    shift: np.ndarray,
    pivots: np.ndarray,
    multipliers: np.ndarray,
) -> None:
    n_series, n_matrices, n = pivots.shape
    for series in range(n_series):
        own = series if len(diagonal) > 1 else 0
        for k in range(n_matrices):
            pivot = 1.0
            for i in range(n):
                multiplier = below[own, k, i] / pivot
                pivot = diagonal[own, k, i] + shift[series, k] - multiplier * below[own, k, i]
                pivots[series, k, i], multipliers[series, k, i] = pivot, multiplier


@compiled
def _solve(pivots: np.ndarray, multipliers: np.ndarray, x: np.ndarray) -> None:
    """Overwrite ``x`` with ``L⁻ᵀ D⁻¹ L⁻¹ x``."""
    n = x.shape[1]
    for k in range(len(x)):
        for i in range(1, n):
            x[k, i] -= multipliers[k, i] * x[k, i - 1]
        for i in range(n):
            x[k, i] /= pivots[k, i]
        for i in range(n - 1, 0, -1):
            x[k, i - 1] -= multipliers[k, i] * x[k, i]


@compiled
def _trace_of_inverse(pivots: np.ndarray, multipliers: np.ndarray, traces: np.ndarray) -> None:
    """Sum, over the rows of ``L⁻¹``, each one's squared length over its pivot."""
    for k in range(len(pivots)):
        squared_length = 0.0
        for i in range(pivots.shape[1]):
            squared_length = 1 + multipliers[k, i] ** 2 * squared_length
            traces[k] += squared_length / pivots[k, i]


@compiled
def _sum_of_forms(
    weights: np.ndarray,
    pivots: np.ndarray,
    multipliers: np.ndarray,
    matrices: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Each sum is ``Cᵀ C``, where ``C`` stacks the rows of each ``√weight D^(-1/2) L⁻¹ A``."""
    _, n_matrices, n, n_columns = matrices.shape
    stacked, row = np.empty((n_matrices * n, n_columns)), np.empty(n_columns)
    for series in range(len(sums)):
        a, n_rows = matrices[series if len(matrices) > 1 else 0], 0
        for k in range(n_matrices):
            if weights[series, k] == 0:
                continue
            for j in range(n_columns):
                row[j] = 0.0
            for i in range(n):
                multiplier = multipliers[series, k, i]
                scale = math.sqrt(weights[series, k] / pivots[series, k, i])
                for j in range(n_columns):
                    row[j] = a[k, i, j] - multiplier * row[j]
                    stacked[n_rows, j] = scale * row[j]
                n_rows += 1
        np.dot(stacked[:n_rows].T, stacked[:n_rows], sums[series])
