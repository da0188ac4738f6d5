"""The cycle that deseasonalising removes: each step's season, and what seasons cannot follow."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xclimmem import numerics
from xclimmem.core.time import calendars
from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.time.steps import Step

_LEAP_DAY = 59
_HARMONICS = 3


class Cycle(NamedTuple):
    """Each step's season, and rows of regressors for the steps' drift against the sun."""

    season: np.ndarray
    drift: np.ndarray


def cycle_of(axis: TimeAxis, changing: bool) -> Cycle:
    """The cycle of a grid with more than one season."""
    return _cycle(axis.step, axis.step.offset, axis.calendar, axis.first, axis.size, changing)


@lru_cache(8)
def _cycle(
    step: Step, offset: float, calendar: str, first: int, size: int, changing: bool
) -> Cycle:
    axis = TimeAxis("time", step, calendar, first, size, np.empty(0, int))
    counts, n = first + np.arange(size), axis.n_seasons
    per_day = round(1 / step.days, 6) if step.days else 0.5
    leaps = not step.months and calendars.year_length(calendar) % 1
    if step.months or n == per_day or (axis.per_year == n and not leaps):
        return Cycle(counts % n, np.empty((0, size)))
    if per_day % 1 == 0:
        day, within = np.divmod(axis.season, int(per_day))
        length = axis.year_start(axis.years + 1) - axis.year_start(axis.years)
        day -= (length == 366 * per_day) & (day >= _LEAP_DAY)
        return Cycle(day * int(per_day) + within, _leap_drift(axis.years, day))
    if axis.per_year == n:
        return Cycle(counts % n, _leap_drift(axis.years, (counts % n + 0.5) * 365 / n))
    # Weeks fall into the nearest of 52 seasons, each a little early or late.
    phase = counts / axis.per_year % 1
    season = (phase * n).astype(np.int64).clip(max=n - 1)
    drift = _waves(phase, min(_HARMONICS, n // 2))
    if per_day > 1:
        drift = np.vstack([drift, _waves(counts * step.days % 1, 2)])
    numerics.cleaning.seasonal.remove_cycle(drift, season, n, changing)
    drift -= drift.mean(axis=1, keepdims=True)
    # They are regressed out one by one, so they must be unrelated.
    _, sizes, rows = np.linalg.svd(drift, full_matrices=False)
    return Cycle(season, np.ascontiguousarray(rows[sizes > 1e-6]))


def _leap_drift(years: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Each year since the last leap day, a date falls a quarter day earlier in the solar year."""
    return ((years - (day < _LEAP_DAY)) % 4 - 1.5) * _waves(day / 365, 1)


def _waves(phase: np.ndarray, harmonics: int) -> np.ndarray:
    angles = 2 * np.pi * np.arange(1, harmonics + 1)[:, None] * phase
    return np.vstack([np.cos(angles), np.sin(angles)])
