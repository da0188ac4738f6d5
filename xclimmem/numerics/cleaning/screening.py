"""Measure each series' extent and moments, and find changes of unit."""

from typing import NamedTuple

import numpy as np

from xclimmem.numerics.compiling import compiled, compiled_sums

_LARGEST_INTEGER = _ALL_BUT_SIGN = 2**63 - 1

_ZERO_CELSIUS = 273.15
# The two groups' means are this near to 273.15 apart, and no value is this near to their middle.
_NEAR, _CLEAR = 50.0, 70.0
_WIDEST = 600.0


class Extents(NamedTuple):
    """Where each row's valid values start and stop (0 if there are none), and how many they are.

    ``ends`` holds the lowest and the highest value of each row, as (2, row).
    """

    start: np.ndarray
    stop: np.ndarray
    n_valid: np.ndarray
    ends: np.ndarray


def extents(values: np.ndarray) -> Extents:
    """Measure contiguous rows of float64 in one pass. NaN is missing."""
    start, stop, n_valid = np.zeros((3, len(values)), np.int64)
    keys = np.empty((2, len(values)), np.int64)
    _extents(values, values.view(np.int64), start, stop, n_valid, keys)
    ends = np.where(keys >= 0, keys, keys ^ _ALL_BUT_SIGN).view(np.float64)
    return Extents(start, stop, n_valid, ends)


@compiled
def _extents(
    values: np.ndarray,
    bits: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    n_valid: np.ndarray,
    keys: np.ndarray,
) -> None:
    # LLVM vectorises a minimum of integers, but not one of floats that may be NaN, which takes
    # five times as long. A float's bits sort as the float does, once those of negative ones are
    # flipped. Both starting values, read back as floats, are NaN.
    n_rows, size = values.shape
    for row in range(n_rows):
        first, last = 0, size
        while first < last and np.isnan(values[row, first]):
            first += 1
        while first < last and np.isnan(values[row, last - 1]):
            last -= 1
        if first < last:
            start[row], stop[row] = first, last
        count, low, high = 0, _LARGEST_INTEGER, -_LARGEST_INTEGER
        for t in range(size):
            key = bits[row, t]
            key = key if key >= 0 else key ^ _ALL_BUT_SIGN
            valid = not np.isnan(values[row, t])
            count += valid
            low = min(low, key if valid else _LARGEST_INTEGER)
            high = max(high, key if valid else -_LARGEST_INTEGER)
        n_valid[row], keys[0, row], keys[1, row] = count, low, high


def moments(
    values: np.ndarray, start: np.ndarray, stop: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the standard deviation of each row's valid values, given its `extents`."""
    mean, variance = np.full((2, len(values)), np.nan)
    _moments(values, start, stop, mean, variance)
    return mean, np.sqrt(abs(variance))


@compiled_sums
def _moments(
    values: np.ndarray, start: np.ndarray, stop: np.ndarray, mean: np.ndarray, variance: np.ndarray
) -> None:
    for row in range(len(values)):
        x = values[row, start[row] : stop[row]]
        if not len(x):
            continue
        # Measured from the first value, a level of 288 K costs the variance no digits.
        origin, count, total, squares = x[0], 0, 0.0, 0.0
        for t in range(len(x)):
            change = 0.0 if np.isnan(x[t]) else x[t] - origin
            count += not np.isnan(x[t])
            total += change
            squares += change * change
        shift = total / count
        mean[row], variance[row] = origin + shift, squares / count - shift * shift


def changes_unit(values: np.ndarray, ends: np.ndarray, year: int) -> np.ndarray:
    """Which rows form two separate groups about 273.15 apart, as °C and K do.

    ``ends`` holds their lowest and highest values, and ``year`` steps make a year.
    """
    width = ends[1] - ends[0]
    found = (width > _ZERO_CELSIUS - _NEAR) & (width < _WIDEST)
    if found.any():
        offsets = values[found] - ends[:, found].mean(axis=0)[:, None]
        apart = ~(abs(offsets) < _CLEAR).any(axis=1)
        apart[apart] = [_is_jump(row, year) for row in offsets[apart]]
        found[found] = apart
    return found


def _is_jump(offsets: np.ndarray, year: int) -> bool:
    high, low = offsets > 0, offsets < 0
    switches = np.count_nonzero(np.diff(high[high | low]))
    # A few wet days in a rainfall record also stand apart, but they are high and do not last.
    lasting = high.sum() > low.sum() or high.sum() >= 6 * switches
    # A monsoon lasts, but it comes and goes in most years, and in the same season.
    rarer, usual = sorted((high, low), key=np.sum)
    returns = (rarer[year:] & rarer[:-year]).sum() > (usual[year:] & rarer[:-year]).sum()
    seasonal = year > 1 and returns and switches > max(2, (high | low).sum() / year / 2)
    distance = offsets[high].mean() - offsets[low].mean()
    return lasting and not seasonal and abs(distance - _ZERO_CELSIUS) < _NEAR
