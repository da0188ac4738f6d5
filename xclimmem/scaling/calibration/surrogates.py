"""Power laws made of a series' own shocks, for series that are not Gaussian.

The tests are calibrated on Gaussian noise. In a finite record, skewed or heavy-tailed shocks bend
F(s) and widen h(q) by chance far more, although they are independent.
"""

from collections.abc import Iterator

import numpy as np

from xclimmem.core.series import Batch, Deseasonalize
from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.time.seasons import cycle_of
from xclimmem.scaling.estimators.estimation import Group

_SHUFFLES = 40
# A series with a larger p-value passes already, and shuffles would only cost time.
_DOUBTFUL = 0.1
# Gaussian shocks exceed this Jarque–Bera statistic about once in a thousand.
_MOST_NORMAL = 20


def shuffled(
    batch: Batch, group: Group, p_value: np.ndarray, grid: TimeAxis, cycle: Deseasonalize
) -> Iterator[tuple[int, np.ndarray]]:
    """Each place in the group whose finding may be due to its tails, and rows like that series.

    They are standardised. A shock keeps its season, and gaps stay where they are.
    """
    seasons = cycle_of(grid, False).season if cycle and grid.n_seasons > 1 else np.zeros(grid.size)
    for i in np.flatnonzero(p_value < _DOUBTFUL).tolist():
        row = group.rows[i]
        valid, q = ~np.isnan(batch.values[row]), group.alpha[i] - 0.5
        series = batch.values[row][valid]
        if _is_gaussian(series - batch.mean[row]):
            continue
        shocks, season = integrated(series[None], -q)[0], seasons[valid]
        order = np.argsort(season + np.random.default_rng(0).random((_SHUFFLES, len(shocks))))
        drawn, rows = np.empty(order.shape), np.full((_SHUFFLES, grid.size), np.nan)
        drawn[:, np.argsort(season, kind="stable")] = shocks[order]
        rows[:, valid] = integrated(drawn, q) / batch.spread[row]
        yield i, rows


def _is_gaussian(anomalies: np.ndarray) -> bool:
    """Judged by what the step before does not predict, as memory would spoil the test."""
    before, after = anomalies[:-1], anomalies[1:]
    rest = after - (after @ before) / (before @ before) * before
    squares = rest * rest
    variance = squares.mean()
    skew, kurtosis = squares @ rest / variance**1.5, squares @ squares / variance**2 - 3 * len(rest)
    return bool((skew**2 + kurtosis**2 / 4) / (6 * len(rest)) < _MOST_NORMAL)


def integrated(rows: np.ndarray, order: float) -> np.ndarray:
    """Fractionally, and less the mean."""
    from scipy.fft import dct, idct

    gain = np.sin(np.pi * np.arange(1, rows.shape[1]) / (2 * rows.shape[1])) ** -order
    return idct(dct(rows) * np.r_[0, gain])
