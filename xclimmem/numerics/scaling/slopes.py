"""Fit lines and model curves to log F(s)."""

from typing import NamedTuple, Self

import numpy as np


def slope_weights(scales: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """The weights on log F that give its least-squares slope, for each row of precisions."""
    position = np.log(scales)
    centred = position - (precision @ position / precision.sum(axis=-1))[..., None]
    return precision * centred / (precision * centred**2).sum(axis=-1, keepdims=True)


def local_slopes(logs: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """The slope of rows of log F within an octave either side of each scale."""
    position, index = np.log(scales), np.arange(len(scales))
    near = (abs(position - position[:, None]) < np.log(2.1)) | (abs(index - index[:, None]) <= 1)
    # Unlike a matrix product, this rounds a row alike whatever rows come with it.
    return np.einsum("ik,jk->ij", logs, slope_weights(scales, near))


class Misfits(NamedTuple):
    """χ² of log F against the nearest power law and against rival curves, such as AR(1)'s.

    Any level is allowed for. The first axis of the arrays is a grid of α, and a series takes
    the entry nearest to its own.
    """

    offset: np.ndarray
    power_law: np.ndarray
    precision: np.ndarray
    free: np.ndarray
    rivals: np.ndarray
    rival_squares: np.ndarray

    @classmethod
    def of(
        cls,
        offset: np.ndarray,
        power_law: np.ndarray,
        precision: np.ndarray,
        free: np.ndarray,
        rivals: np.ndarray,
    ) -> Self:
        """Prepare the fits.

        Parameters
        ----------
        offset, power_law, precision
            As (α, scale): what sampling adds to any log F, the power law's own log F, and the
            weight of each scale.
        free
            As (scale, shape): what may be added to the power law, such as a level and a tilt.
        rivals
            As (scale, rival).
        """
        root = np.sqrt(precision)[..., None]
        # Each rival's weighted sum of squares about its own weighted mean.
        total = precision.sum(axis=1, keepdims=True)
        squares = precision @ rivals**2 - (precision @ rivals) ** 2 / total
        orthonormal = root * np.linalg.qr(root * free)[0]
        return cls(offset, power_law, precision, orthonormal, rivals, squares)

    def measure(self, logs: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's χ² for the power law of entry ``at``, and for the best rival."""
        weights, values = self.precision[at], logs - self.offset[at]
        values -= (np.vecdot(weights, values) / self.precision.sum(axis=1)[at])[:, None]
        rest, weighted = values - self.power_law[at], weights * values
        explained = (rest[:, None] @ self.free[at])[:, 0]
        rival = (self.rival_squares[at] - 2 * weighted @ self.rivals).min(axis=1)
        own = np.vecdot(weights * rest, rest) - np.vecdot(explained, explained)
        return own, rival + np.vecdot(weighted, values)
