"""Find holes, jumps and copied stretches in rows of series."""

import numpy as np

from xclimmem.numerics.cleaning.screening import extents, moments
from xclimmem.numerics.compiling import compiled

# A change is a jump if it is so many times this quantile of the series' other changes. Single
# steps need the stricter rule, as those of rainfall have long tails; means are nearly Gaussian.
_STEP_RULE = (3.0, 0.998)
_MEAN_RULE = (2.5, 0.99)
# A change between windows is judged only in a series of at least this many windows.
_LEAST_WINDOWS = 20
# A window has a mean if it holds this share of its values.
_LEAST_HELD = 0.8
# Jumps are sought in so many values at a time, whose work arrays stay in the processor's cache.
_CACHED_VALUES = 2**17
# A match of rounded values is no copy if chance gives it more often than this, per series.
_CHANCE = 1e-6
# The multiplier of Fibonacci hashing, 2⁶⁴ over the golden ratio.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def longest_gaps(values: np.ndarray) -> np.ndarray:
    """The most consecutive NaN between each row's first and last valid value."""
    start, stop, n_valid, _ = extents(values)
    longest = np.zeros(len(values), np.int64)
    if len(rows := np.flatnonzero(n_valid < stop - start)):
        _longest_gaps(values, rows, start, stop, longest)
    return longest


@compiled
def _longest_gaps(
    values: np.ndarray, rows: np.ndarray, start: np.ndarray, stop: np.ndarray, longest: np.ndarray
) -> None:
    for row in rows:
        gap = most = 0
        for value in values[row, start[row] : stop[row]]:
            gap = gap + 1 if np.isnan(value) else 0
            most = max(most, gap)
        longest[row] = most


def largest_jumps(values: np.ndarray, windows: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's jump or NaN, and the position of the first value after it.

    The first of the ``windows`` whose means show a jump gives it.
    """
    jump, after = np.full(len(values), np.nan), np.zeros(len(values), np.int64)
    at_once = max(1, _CACHED_VALUES // values.shape[1])
    for first in range(0, len(values), at_once):
        rows = slice(first, first + at_once)
        _find_jumps(values[rows], windows, jump[rows], after[rows])
    return jump, after


def _find_jumps(
    values: np.ndarray, windows: list[int], jump: np.ndarray, after: np.ndarray
) -> None:
    n_valid = extents(values).n_valid
    for window in windows:
        judged = np.isnan(jump) & (n_valid >= _LEAST_WINDOWS * window)
        if not judged.any():
            break
        level = values if window == 1 else _running_means(values, window)
        change = level[:, window:] - level[:, :-window]
        start, stop, n_changes, (low, high) = extents(change)
        mean, _ = moments(change, start, stop)
        extreme = np.asarray(np.where(high - mean > mean - low, high, low))
        rows = np.flatnonzero(judged & (n_changes >= (_LEAST_WINDOWS - 2) * window))
        peak = np.full(len(values), -1)
        _outliers(change, rows, n_changes, mean, extreme, window, peak)
        rows = np.flatnonzero(peak >= 0)
        # On a straight line, the changes differ by rounding alone.
        rows = rows[abs(extreme - mean)[rows] > 1e-9 * abs(level[rows, peak[rows]])]
        jump[rows], after[rows] = extreme[rows], peak[rows] + window


@compiled
def _running_means(values: np.ndarray, window: int) -> np.ndarray:
    """The mean of the window that starts at each step; NaN if too much of it is missing."""
    n_rows, size = values.shape
    means = np.empty((n_rows, size + 1 - window))
    sums, counts = np.empty(size + 1), np.empty(size + 1)
    for row in range(n_rows):
        total, count = 0.0, 0
        sums[0] = counts[0] = 0.0
        for t in range(size):
            total += 0.0 if np.isnan(values[row, t]) else values[row, t]
            count += not np.isnan(values[row, t])
            sums[t + 1], counts[t + 1] = total, count
        later_sums, later_counts = sums[window:], counts[window:]
        for t in range(size + 1 - window):
            held, summed = later_counts[t] - counts[t], later_sums[t] - sums[t]
            means[row, t] = summed / held if held >= _LEAST_HELD * window else np.nan
    return means


@compiled
def _outliers(
    changes: np.ndarray,
    rows: np.ndarray,
    n_changes: np.ndarray,
    mean: np.ndarray,
    extreme: np.ndarray,
    window: int,
    peak: np.ndarray,
) -> None:
    """Write the position of a row's extreme change, if that stands far above the others.

    It is ``ratio`` times their quantile if fewer than ``rank`` of them reach 1 / ``ratio`` of it,
    so they are counted and need no sorting. Changes whose windows overlap its own are no others.
    """
    ratio, quantile = _STEP_RULE if window == 1 else _MEAN_RULE
    for row in rows:
        change, limit = changes[row], abs(extreme[row] - mean[row]) / ratio
        n_others = n_changes[row] - 2 * window - 1
        # Passing over up to four more keeps a further spike from hiding the first.
        rank = max(min(5, n_others // 20), int((1 - quantile) * n_others), 1)
        rivals = 0
        for t in range(len(change)):
            rivals += abs(change[t] - mean[row]) >= limit
        if rivals > rank + 2 * window:
            continue
        at = 0
        while change[at] != extreme[row]:
            at += 1
        for t in range(max(0, at - window), min(len(change), at + window + 1)):
            rivals -= abs(change[t] - mean[row]) >= limit
        if rivals < rank:
            peak[row] = at


def copied_steps(values: np.ndarray, length: int) -> np.ndarray:
    """Count the steps of each row that lie in an exact copy of an earlier stretch."""
    size, copied = values.shape[1], np.zeros(len(values), np.int64)
    if size > length:
        # A table that is mostly empty is searched with few collisions.
        table = np.empty(8 << size.bit_length(), np.int32)
        hashes, first = np.empty((2, size), np.uint64), np.empty((2, size), np.int64)
        with np.errstate(over="ignore"):  # hashes are taken modulo 2⁶⁴
            _copied_steps(values, length, copied, table, hashes, first, np.empty(size))
    return copied


@compiled
def _copied_steps(
    values: np.ndarray,
    length: int,
    copied: np.ndarray,
    table: np.ndarray,
    hashes: np.ndarray,
    first: np.ndarray,
    surprisal: np.ndarray,
) -> None:
    size, first_stretch, first_value = values.shape[1], first[0], first[1]
    limit = np.log((size - length + 1) ** 2 / _CHANCE)
    for row in range(len(values)):
        if not _first_seen(values[row], length, table, hashes, first_stretch):
            continue
        # Stretches of common values, such as dry days or sea ice at −1.8, match by chance. So
        # each value counts by its surprisal, −log of its share, kept where it first came.
        # The length is typed, because Numba would compile a second version for a literal 1.
        _first_seen(values[row], np.int64(1), table, hashes, first_value)
        n_valid = 0
        for t in range(size):
            surprisal[t] = 0.0
            if first_value[t] >= 0:
                surprisal[first_value[t]] += 1
                n_valid += 1
        for t in range(size):
            surprisal[t] = np.log(n_valid / surprisal[t]) if surprisal[t] else 0.0
        last_counted = -1
        for t in range(size):
            if 0 <= first_stretch[t] <= t - length:
                total = 0.0
                for k in range(length):
                    total += surprisal[first_value[t - k]]
                if total > limit:
                    copied[row] += min(length, t - last_counted)
                    last_counted = t


@compiled
def _first_seen(
    x: np.ndarray, length: int | np.int64, table: np.ndarray, hashes: np.ndarray, first: np.ndarray
) -> bool:
    """Where the stretch that ends at each step first ended (−1 across NaN), and if any came twice.

    Stretches are compared by a rolling (Rabin–Karp) hash of their values' bits, and looked up in
    a hash table with linear probing.
    """
    bits, of_value, of_stretch = x.view(np.uint64), hashes[0], hashes[1]
    power, mask = np.uint64(1), np.uint64(len(table) - 1)
    for _ in range(length):
        power *= _MULTIPLIER
    for slot in range(len(table)):
        table[slot] = -1
    rolled, since_gap, again = np.uint64(0), 0, False
    for t in range(len(x)):
        of_value[t] = bits[t] ^ (bits[t] >> np.uint64(29))  # round numbers end in zero bits
        leaving = of_value[t - length] * power if t >= length else np.uint64(0)
        of_stretch[t] = rolled = rolled * _MULTIPLIER + (of_value[t] - leaving)
        since_gap = 0 if np.isnan(x[t]) else since_gap + 1
        first[t] = -1
        if since_gap >= length:
            slot = (rolled * _MULTIPLIER >> np.uint64(36)) & mask
            while table[slot] >= 0 and of_stretch[np.uint64(table[slot])] != rolled:
                slot = (slot + np.uint64(1)) & mask
            if table[slot] < 0:
                table[slot] = t
            first[t] = table[slot]
            again |= first[t] != t
    return again
