"""Steps that a series never has: the rest of the year beside a summer, weekends, or nights.

They are off its schedule, and say nothing of how complete it is.
"""

from functools import lru_cache

import numpy as np

from xclimmem.core.time.axis import TimeAxis

Cycles = tuple[float, ...]

# Fewer steps than this share are as well taken for gaps.
_LEAST_OFF = 0.1
_LEAST_CYCLES = 3
# A place in the cycle is off the schedule if it has under this share of the fullest one's values.
_STRAY = 0.2
# Shares are rounded to whole months of a year and days of a week, so that like series agree.
_PARTS = 84


def cycles_of(axis: TimeAxis) -> Cycles:
    """The lengths, in steps, of the year, the week and the day, if they hold several."""
    days = (7 / axis.step.days, 1 / axis.step.days) if axis.step.days else ()
    year = () if axis.step.plain else (axis.per_year,)
    return tuple(round(length, 6) for length in (*year, *days) if length >= 2)


def shares(
    values: np.ndarray, n_valid: np.ndarray, spans: np.ndarray, cycles: Cycles
) -> np.ndarray:
    """The share of the steps that is on each row's schedule. Rows have values over ``spans``."""
    found = np.ones(len(values))
    for row in np.flatnonzero(n_valid < (1 - _LEAST_OFF) * spans) if cycles else ():
        missing = np.isnan(values[row])
        on = scheduled(missing[missing.argmin() :][: spans[row]].tobytes(), cycles)
        if not on.all():
            # The last cycle ends with its last value, and lacks the break that follows.
            pause = np.diff(np.flatnonzero(on)).max() - 1
            found[row] = max(1, round(_PARTS * on.sum() / (len(on) + pause))) / _PARTS
    return found


@lru_cache(maxsize=64)
def scheduled(gaps: bytes, cycles: Cycles) -> np.ndarray:
    """Which steps are on the schedule of a series with these gaps; all, if the gaps follow none."""
    valid = ~np.frombuffer(gaps, bool)
    on = np.ones(len(valid), bool)
    for length in cycles:
        if len(valid) >= _LEAST_CYCLES * length:
            place = (np.arange(len(valid)) % length).astype(int)
            present = np.bincount(place, valid) / np.bincount(place)
            on &= valid | (present >= _STRAY * present.max())[place]
    off, other_gaps = np.count_nonzero(~on), np.count_nonzero(on & ~valid)
    regular = off >= _LEAST_OFF * len(on) and other_gaps <= min(off, valid.sum())
    return on if regular else np.ones_like(on)
