"""The seasonal cycle of a series' variance."""

import numpy as np

from xclimmem.core.time.axis import TimeAxis
from xclimmem.numerics.products import row_products


def cycle_length(grid: TimeAxis) -> float:
    """In steps. A year need not be a whole number, and a short record's cycle is the day."""
    return grid.per_year if abs(grid.per_year / grid.n_seasons - 1) < 0.1 else grid.n_seasons


def harmonics(squares: np.ndarray, cycle: float, count: int) -> np.ndarray:
    """Fourier coefficients of rows with gaps, over their means, as (series, harmonic from 1).

    The rows are overwritten.
    """
    angles = 2 * np.pi * np.arange(squares.shape[1])[:, None] * np.arange(count + 1) / cycle
    waves, valid = np.exp(1j * angles).view(float), ~np.isnan(squares)
    sums, counts = (
        row_products(rows, waves).view(complex)
        for rows in (np.fmax(squares, 0, out=squares), valid)
    )
    return sums[:, 1:] / sums[:, :1].real - counts[:, 1:] / counts[:, :1].real
