"""Surrogates made of a series' own shocks, for series that are not Gaussian.

The tests are calibrated on Gaussian noise. In a finite record, skewed or heavy-tailed shocks bend
F(s) and widen h(q) by chance far more, although they are independent.
"""

from collections.abc import Iterator

import numpy as np

from xclimmem.core.series import Batch, Deseasonalize, Source, remove_cycle, screen
from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.time.seasons import cycle_of
from xclimmem.scaling.estimators.estimation import Group

_SHUFFLES = 40
_SURE_OF_MEMORY = 0.99
# In standard errors.
_SURE_OF_SPELLS = 1.5
# A series with a larger p-value passes already, and shuffles would only cost time.
_WORTH_SHUFFLING = 0.1
# Gaussian shocks exceed this Jarque–Bera statistic about once in a thousand.
_CRITICAL_JARQUE_BERA = 20


def shuffled(
    batch: Batch,
    group: Group,
    p_value: np.ndarray,
    grid: TimeAxis,
    cycle: Deseasonalize,
    keep_spells: bool = False,
) -> Iterator[tuple[int, Batch]]:
    """For each non-Gaussian series with a low p-value: its index in the group, and surrogates.

    These are its shocks, exchanged between years and integrated again. With ``keep_spells``, whole
    years change places if it has dry spells. They have the series' gaps, and lose their seasonal
    cycle as it did: in a dry season, that fit is most of what is left.
    """
    assert batch.given is not None
    seasons = cycle_of(grid, False).season if grid.n_seasons > 1 else np.zeros(grid.size, int)
    # Without memory the shocks are the values, and a dry month stays exactly dry.
    lower, upper = group.interval(_SURE_OF_MEMORY)
    orders = np.where((lower < 0.5) & (upper > 0.5), 0, group.alpha - 0.5)
    for i in np.flatnonzero(p_value < _WORTH_SHUFFLING).tolist():
        row = group.rows[i]
        valid = ~np.isnan(batch.values[row])
        if _is_gaussian(batch.values[row][valid] - batch.mean[row]):
            continue
        series, season = batch.given[row][valid], seasons[valid]
        count = np.bincount(season).clip(1)
        level = (np.bincount(season, series) / count)[season]
        size = np.sqrt(np.bincount(season, (series - level) ** 2) / count)[season]
        # Each season in units of its own spread, or the wet ones would leak into the dry ones.
        standard = np.divide(series - level, size, out=np.zeros_like(size), where=size > 0)
        shocks = integrated(standard[None], -orders[i])[0]
        block = grid.cycle_length if keep_spells and _has_dry_spells(series, season) else 1
        blocks = ((np.flatnonzero(valid) - batch.start[row]) // block).astype(int)
        drawn = shocks[_exchanges(season, blocks)]
        rows = np.full((_SHUFFLES, grid.size), np.nan)
        rows[:, valid] = level + size * integrated(drawn, orders[i])
        others = screen(rows, grid, Source(may_be_temperature=False))[0]
        remove_cycle(others, grid, cycle, rows.dtype)
        yield i, others


def _has_dry_spells(series: np.ndarray, season: np.ndarray) -> bool:
    """Whether the least value follows itself more often than its seasons explain."""
    dry = series == series.min()
    excess = dry - (np.bincount(season, dry) / np.bincount(season).clip(1))[season]
    products = excess[1:] * excess[:-1]
    return bool(products.sum() > _SURE_OF_SPELLS * np.linalg.norm(products))


def _exchanges(season: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """Orders of steps that keep each in its season and with its block, as (shuffle, step)."""
    keys = np.random.default_rng(0).random((_SHUFFLES, blocks[-1] + 1))
    orders = np.empty((_SHUFFLES, len(season)), int)
    # Sorting by the season plus a random fraction shuffles within each season.
    orders[:, np.argsort(season, kind="stable")] = np.argsort(season + keys[:, blocks])
    return orders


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
