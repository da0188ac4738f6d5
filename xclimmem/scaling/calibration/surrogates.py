"""Surrogates made of a series' own shocks, for series that are not Gaussian.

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
_WORTH_SHUFFLING = 0.1
# Gaussian shocks exceed this Jarque–Bera statistic about once in a thousand.
_CRITICAL_JARQUE_BERA = 20


def shuffled(
    batch: Batch, group: Group, p_value: np.ndarray, grid: TimeAxis, cycle: Deseasonalize
) -> Iterator[tuple[int, np.ndarray]]:
    """For each non-Gaussian series with a low p-value: its index in the group, and surrogates.

    These are its shocks, shuffled within each season and integrated again. They are standardised,
    and have the series' gaps.
    """
    seasons = cycle_of(grid, False).season if cycle and grid.n_seasons > 1 else np.zeros(grid.size)
    for i in np.flatnonzero(p_value < _WORTH_SHUFFLING).tolist():
        row = group.rows[i]
        valid, q = ~np.isnan(batch.values[row]), group.alpha[i] - 0.5
        series = batch.values[row][valid]
        if _is_gaussian(series - batch.mean[row]):
            continue
        shocks, season = integrated(series[None], -q)[0], seasons[valid]
        # Sorting by the season plus a random fraction shuffles within each season.
        order = np.argsort(season + np.random.default_rng(0).random((_SHUFFLES, len(shocks))))
        drawn, rows = np.empty(order.shape), np.full((_SHUFFLES, grid.size), np.nan)
        drawn[:, np.argsort(season, kind="stable")] = shocks[order]
        rows[:, valid] = integrated(drawn, q) / batch.spread[row]
        yield i, rows


def _is_gaussian(anomalies: np.ndarray) -> bool:
    """The Jarque–Bera test, on the residuals of AR(1), as it assumes independent values."""
    before, after = anomalies[:-1], anomalies[1:]
    rest = after - (after @ before) / (before @ before) * before
    squares, n = rest * rest, len(rest)
    variance = squares.mean()
    skew = squares @ rest / (n * variance**1.5)
    excess_kurtosis = squares @ squares / (n * variance**2) - 3
    return bool(n / 6 * (skew**2 + excess_kurtosis**2 / 4) < _CRITICAL_JARQUE_BERA)


def integrated(rows: np.ndarray, order: float) -> np.ndarray:
    """Integrate rows to a fractional order in their cosine spectrum, which drops their mean."""
    from scipy.fft import dct, idct

    gain = np.sin(np.pi * np.arange(1, rows.shape[1]) / (2 * rows.shape[1])) ** -order
    return idct(dct(rows) * np.r_[0, gain])
