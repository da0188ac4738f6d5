"""The seasonal cycle of a series' variance."""

import numpy as np

from xclimmem.core.series import Batch
from xclimmem.core.time.axis import TimeAxis
from xclimmem.numerics.products import row_products

# Swings are rounded to this step, so that series share their simulations.
_SWING_STEP = 0.15
# Differences blur the cycle, and too small a swing costs more level than too large a one power.
_SWING_MARGIN = 1.15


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


def seasonal_swing(batch: Batch, grid: TimeAxis) -> np.ndarray:
    """The amplitude of the seasonal cycle in each series' log standard deviation, rounded.

    It is measured on the differences from step to step, which trends and slow noise leave alone.
    """
    if grid.n_seasons == 1:
        return np.zeros(len(batch.values))
    squares = np.diff(batch.values)
    squares *= squares
    harmonic = harmonics(squares, grid.cycle_length, 1)[:, 0]
    # Noise alone gives its square the mean 3 / n. The rest is I₁ / I₀ of twice the amplitude.
    ratio = np.sqrt(np.fmax(abs(harmonic) ** 2 - 3 / batch.n_valid, 0)).clip(max=0.8)
    swing = _SWING_MARGIN * ratio * (1 - ratio**2 / 2) / (1 - ratio**2)
    return _SWING_STEP * np.rint(swing / _SWING_STEP)
