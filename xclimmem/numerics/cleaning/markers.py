"""The numbers that stand for a missing value, and how they are told from true extremes."""

from typing import NamedTuple

import numpy as np

_NINES = [
    (10**digits - 1) * 10.0 ** (whole - digits)
    for whole in range(1, 31)
    for digits in range(3, 8 if whole > 1 else 5)
]
_LIMITS_OF_INTEGERS = [
    limit / 10**decimals
    for limit in (32766, 32767, 32768, 65535, 2**31 - 1, 2**32 - 1, 2**63)
    for decimals in range(3)
]
_POWERS = [10.0**power for power in range(4, 30)]
# Rarer markers, which are common as values too: sevens and eights, near-nines, limits of a byte.
_RARE = np.array(
    [
        *(d * (10**n // 9) / 10**k for d in (7, 8) for n in range(3, 7) for k in range(n - 1)),
        *(10**n - less for n in range(3, 7) for less in (2, 3)),
        *(first * 1000 + 999 for first in range(1, 9)),
        *(127, 128, 254, 255),
    ]
)
_SIZES = [9, 9.9, 99, *_NINES, *_LIMITS_OF_INTEGERS, *_POWERS, *_RARE]
# Markers often pass through float32.
_SLACK = 1.2e-7
_HUGE = 1e30 * (1 - _SLACK)


def _intervals() -> np.ndarray:
    """Where each suspect range of sizes starts and stops.

    The last one stops at NaN, which sorts after infinity, so that it includes infinity.
    """
    sizes = np.unique(_SIZES)[:, None]
    edges = np.sort((sizes[sizes[:, 0] < _HUGE] * [1 - _SLACK, 1 + _SLACK]), axis=0)
    apart = edges[1:, 0] > edges[:-1, 1]
    merged = np.c_[edges[np.r_[True, apart], 0], edges[np.r_[apart, True], 1]]
    return np.r_[merged[merged[:, 1] < _HUGE].ravel(), _HUGE, np.nan]


_EDGES = _intervals()
# A value that comes this often beyond all others is no extreme.
_OFTEN = 3
# A marker differs from every true value by this share of itself, which 999.9 hPa does not.
_LEAST_GAP = 0.2
# A tail is long if it is this many times the other, as that of rain or of volcanic forcing is.
_LONG_TAIL = 3
# A rare marker lies this many lengths of the tail beyond it.
_FAR = 20
# From this size up, a number of any digits is a marker if it is repeated that far out.
_ANY_SIZE = 50


class _Others(NamedTuple):
    """The values of a series that are above suspicion."""

    low: np.ndarray
    mean: np.ndarray
    high: np.ndarray


def is_fill(values: np.ndarray) -> np.ndarray:
    """±inf, netCDF's default and CMIP's 1e20. Heat content in joules is near 1e20, and stays."""
    return (abs(values) >= _HUGE) | (abs(abs(values) - 1e20) < 1e13)


def is_suspect(values: np.ndarray) -> np.ndarray:
    """Whether some archive marks missing values with this number, of either sign."""
    return _in_suspect_range(_kind(values))


def blank_markers(
    values: np.ndarray, ends: np.ndarray | None = None, percent: bool | None = False
) -> np.ndarray:
    """Set the markers of each row to NaN, and count them.

    ``ends`` holds the rows' lowest and highest values, if they are known. ``percent`` says
    whether the values are percentages, and is None if that is unknown.
    """
    if ends is None:
        ends = np.array([f.reduce(values, axis=1, initial=np.nan) for f in (np.fmin, np.fmax)])
    counts = np.zeros(len(values), int)
    rows = np.flatnonzero((is_suspect(ends) | (abs(ends) > 1e20)).any(axis=0))
    if len(rows):
        some = values[rows]
        marked = _markers(some, percent)
        some[marked] = np.nan
        values[rows], counts[rows] = some, marked.sum(axis=1)
    wide = np.flatnonzero(ends[1] - ends[0] > _ANY_SIZE / 2)
    if len(wide):
        # A few values of each row show whether its ends can lie that far from the rest.
        few = values[wide, :: max(1, values.shape[1] // 16)]
        few = np.where((few == ends[0, wide, None]) | (few == ends[1, wide, None]), np.nan, few)
        reach = np.fmax.reduce(few, axis=1) - np.fmin.reduce(few, axis=1)
        for row in wide[(reach > 0) & (_FAR * reach < ends[1, wide] - ends[0, wide])]:
            marked = _repeated_far_out(values[row], percent)
            values[row, marked], counts[row] = np.nan, counts[row] + marked.sum()
    return counts


def _repeated_far_out(series: np.ndarray, percent: bool | None) -> np.ndarray:
    """A lowest or highest value that comes a few times, and lies very far from all others."""
    ends = [np.nanmin(series), np.nanmax(series)]
    ends = [end for end in ends if 2 <= (series == end).sum() <= len(series) / 10]
    others = series[~np.isin(series, ends) & ~np.isnan(series)]
    marked = np.zeros(len(series), bool)
    for end in ends if others.size else ():
        gap, large = abs(others - end).min(), abs(end) >= _ANY_SIZE
        if large and gap > max(_FAR * np.ptp(others), _LEAST_GAP * abs(end)):
            marked |= series == end
    return marked & ~_is_percentage(series, others.min(initial=np.inf), percent)


def _is_percentage(values: np.ndarray, lowest: np.ndarray, percent: bool | None) -> np.ndarray:
    """Which values are data whatever their digits, as a cover of 99.9% is.

    Without units, a series whose ``lowest`` true value is exactly 0 may be such a cover. But 99.99
    is how archives of rain in inches mark a gap.
    """
    within = (values >= 0) & (values <= 100)
    if percent is None:
        return within & (lowest == 0) & (abs(values - 99.99) > 1e-4)
    return within & percent


def _kind(values: np.ndarray) -> np.ndarray:
    """The number of the range between `_EDGES` in which each value's size lies."""
    return _EDGES.searchsorted(abs(values), side="right")


def _in_suspect_range(kinds: np.ndarray) -> np.ndarray:
    """Ordinary and suspect ranges alternate, from an ordinary one at 0."""
    return kinds % 2 == 1


def _markers(values: np.ndarray, percent: bool | None) -> np.ndarray:
    """Which values have a marker's digits, and also stand apart from the rest of their row."""
    kinds = _kind(values)
    marked = _in_suspect_range(kinds)
    lowest = np.fmin.reduce(values, 1, where=~marked, initial=np.nan, keepdims=True)
    marked &= ~_is_percentage(values, lowest, percent)
    sound = ~marked & ~np.isnan(values)
    with np.errstate(invalid="ignore", over="ignore"):
        low, high = (f.reduce(values, 1, where=sound, initial=np.nan) for f in (np.fmin, np.fmax))
        mean = values.sum(axis=1, where=sound, dtype=float) / sound.sum(axis=1)
        row, suspects = np.nonzero(marked)[0], values[marked].astype(float)
        # The suspects of one row, range and sign are judged together.
        group = 2 * (row * len(_EDGES) + kinds[marked]) + (suspects < 0)
        _, first, member, times = np.unique(
            group, return_index=True, return_inverse=True, return_counts=True
        )
        value, row = suspects[first], row[first]
        apart = _stands_apart(value, times, _Others(low[row], mean[row], high[row]))
        marked[marked] = (apart | is_fill(value))[member]
    return marked


def _stands_apart(value: np.ndarray, times: np.ndarray, others: _Others) -> np.ndarray:
    """Whether a suspect value, which comes so many times, lies too far out to be true."""
    above, size = value > others.mean, abs(value)
    up, down = others.high - others.mean, others.mean - others.low
    tail, opposite = np.where(above, up, down), np.where(above, down, up)
    gap = np.where(above, value - others.high, others.low - value)
    # The gap that a true value may leave, in lengths of the tail. A cloudburst may bring 99.9 mm.
    usual = np.where(size < 10, 2.0, 0.5)
    long = np.select([(size < 10) | (value > 0) & (size < 99.95), size < 100], [20, 4], 1)
    long = np.where(value <= -98, 1, long)
    allowed = np.where(tail > _LONG_TAIL * opposite, long, usual) * (times < _OFTEN)
    rare = np.isin(_kind(value), _kind(_RARE))
    allowed = np.where(rare, _FAR, allowed)
    # −9 and −9.9 are also winter days and volcanoes, however often they come.
    nine = size < 9.95
    allowed = np.where(nine, np.where(tail > _LONG_TAIL * opposite, _FAR, 4), allowed)
    apart = (gap > allowed * tail) & (gap > _LEAST_GAP * size) & (~nine | (value < 0) & (tail > 0))
    # Beside zeros alone, or nothing, there is no scale to judge by.
    is_round = (abs(np.log10(size) - np.rint(np.log10(size))) < _SLACK) & (size < 1e15)
    dry = (others.low == 0) & (others.high == 0) & (value > 0)
    alone = np.isnan(others.mean)
    natural = is_round | (rare & (value > 0))
    return np.where(alone, ~natural & (size > 10), apart & ~(dry & (natural | (size < 99.95))))
