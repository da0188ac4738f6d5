"""Linear algebra with ``B + λ I`` along the eigenvectors of a symmetric ``B``, for any ``λ``."""

from typing import NamedTuple

import numpy as np


class Diagonal(NamedTuple):
    """Diagonal matrices ``M``, as (series, k, i), or (1, k, i) if all series share them."""

    values: np.ndarray

    def plus_identity(self, scale: np.ndarray) -> "Diagonal":
        """``M + λ I``, where the ``scale`` λ is (series, k)."""
        return Diagonal(self.values + scale[..., None])

    def solve(self, vectors: np.ndarray) -> np.ndarray:
        """``M⁻¹ vector``, for each matrix and its own vector."""
        return vectors / self.values

    def trace_of_inverse(self) -> np.ndarray:
        """``tr M⁻¹``."""
        return (1 / self.values).sum(axis=-1)

    def log_determinant(self) -> np.ndarray:
        """``log det M``."""
        return np.log(self.values).sum(axis=-1)

    def sum_of_forms(self, weights: np.ndarray, matrices: np.ndarray) -> np.ndarray:
        """``Σₖ weightₖ Aₖᵀ Mₖ⁻¹ Aₖ``, for ``matrices`` A that all series share, as (1, k, i, j)."""
        (shared,) = matrices
        # The sum is symmetric, so only its upper triangle is computed.
        n = shared.shape[-1]
        i, j = np.triu_indices(n)
        upper = np.tensordot(weights[..., None] / self.values, shared[..., i] * shared[..., j], 2)
        position = np.empty((n, n), int)
        position[i, j] = position[j, i] = np.arange(len(i))
        return upper.take(position, axis=1)


def diagonalise(matrices: np.ndarray) -> tuple[Diagonal, np.ndarray]:
    """``M`` and an orthogonal ``Q`` with ``matrix = Q M Qᵀ``, for symmetric matrices (…, i, j)."""
    eigenvalues, eigenvectors = np.linalg.eigh(matrices)
    return Diagonal(eigenvalues), eigenvectors
