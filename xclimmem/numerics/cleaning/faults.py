"""Find holes, jumps and copied stretches in rows of series."""

import numpy as np

from xclimmem.numerics.cleaning.screening import survey
from xclimmem.numerics.compiling import compiled, inner

# A change is a jump if it is so many times this quantile of the series' other changes. Single
# steps need the stricter rule, as those of rainfall have long tails; means are nearly Gaussian.
_STEP_RULE = (3.0, 0.998)
_MEAN_RULE = (2.5, 0.99)
# A change between windows is judged only in a series of at least this many windows.
_LEAST_WINDOWS = 20
# A window has a mean if it holds this share of its values.
_LEAST_HELD = 0.8
# A match of rounded values is no copy if chance gives it more often than this, per series.
_CHANCE = 1e-6
_ODD = np.uint64(0x9E3779B97F4A7C15)


def longest_gaps(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The most consecutive NaN between each row's start and stop."""
    longest = np.zeros(len(values), np.int64)
    if (counts[2] < counts[1] - counts[0]).any():
        _longest_gaps(values, counts, longest)
    return longest


def largest_jumps(values: np.ndarray, windows: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's jump or NaN, and the position of the first value after it.

    The first of the ``windows`` whose means show a jump gives it.
    """
    jump, after = np.full(len(values), np.nan), np.zeros(len(values), np.int64)
    work, counts = np.empty((4, values.shape[1] + 1)), np.empty((4, 1), np.int64)
    room = (work, counts, np.empty((4, 1)))
    _largest_jumps(values, np.array(windows), jump, after, *room)
    return jump, after


def copied_steps(values: np.ndarray, length: int) -> np.ndarray:
    """Count the steps of each row that lie in an exact copy of an earlier stretch."""
    size, copied = values.shape[1], np.zeros(len(values), np.int64)
    if size > length:
        # A table that is mostly empty is searched with few wrong guesses.
        table = np.empty(8 << size.bit_length(), np.int32)
        room = (
            table,
            np.empty((2, size), np.uint64),
            np.empty((2, size), np.int64),
            np.empty(size),
        )
        _copied_steps(values.view(np.uint64), length, copied, *room)
    return copied


@compiled
def _longest_gaps(values: np.ndarray, counts: np.ndarray, longest: np.ndarray) -> None:
    for row in range(len(values)):
        x, run, most = values[row, counts[0, row] : counts[1, row]], 0, 0
        for i in range(len(x) if counts[2, row] < len(x) else 0):
            run = (run + 1) * (x[i] != x[i])
            most = run if run > most else most
        longest[row] = most


@compiled
def _largest_jumps(
    values: np.ndarray,
    windows: np.ndarray,
    jump: np.ndarray,
    after: np.ndarray,
    work: np.ndarray,
    counts: np.ndarray,
    moments: np.ndarray,
) -> None:
    size, sums, held, means, change = values.shape[1], work[0], work[1], work[2], work[3]
    for row in range(len(values)):
        x, total, n_valid = values[row], 0.0, 0
        sums[0] = held[0] = 0.0
        for i in range(size):
            total += x[i] if x[i] == x[i] else 0.0
            n_valid += x[i] == x[i]
            sums[i + 1], held[i + 1] = total, n_valid
        for window in windows:
            if n_valid < _LEAST_WINDOWS * window:
                break
            level = x
            if window > 1:
                level, later_sums, later_held = means, sums[window:], held[window:]
                for i in range(size + 1 - window):
                    within = later_held[i] - held[i]
                    mean = (later_sums[i] - sums[i]) / within
                    means[i] = mean if within >= _LEAST_HELD * window else np.nan
            n, later = size + 1 - 2 * window, level[window:]
            for i in range(n):
                change[i] = later[i] - level[i]
            for i in range(n, size + 1):
                change[i] = np.nan
            for half in range(2):
                survey(work[3:], counts, moments[2 * half :], half == 0)
            peak = _outlier(change[:n], counts[2, 0], moments, window)
            if peak >= 0 and abs(change[peak] - moments[2, 0]) > 1e-9 * abs(level[peak]):
                jump[row], after[row] = change[peak], peak + window
                break


@inner
def _outlier(change: np.ndarray, n_valid: int, moments: np.ndarray, window: int) -> int:
    """The position of a change that stands far above the others, or −1."""
    if n_valid < (_LEAST_WINDOWS - 2) * window:
        return -1
    low, high, mean = moments[0, 0], moments[1, 0], moments[2, 0]
    extreme = high if high - mean > mean - low else low
    ratio, quantile = _STEP_RULE if window == 1 else _MEAN_RULE
    limit, n_others = abs(extreme - mean) / ratio, n_valid - 2 * window - 1
    # Passing over up to four more keeps a further spike from hiding the first.
    rank = max(min(5, n_others // 20), int((1 - quantile) * n_others), 1)
    peak, rivals = -1, 0
    for i in range(len(change)):
        rivals += abs(change[i] - mean) >= limit
        if rivals > rank + 2 * window:
            return -1
        if peak < 0 and change[i] == extreme:
            peak = i
    for i in range(max(0, peak - window), min(len(change), peak + window + 1)):
        rivals -= abs(change[i] - mean) >= limit
    return peak if rivals < rank else -1


@compiled
def _copied_steps(
    bits: np.ndarray,
    length: int,
    copied: np.ndarray,
    table: np.ndarray,
    hashes: np.ndarray,
    first: np.ndarray,
    surprise: np.ndarray,
) -> None:
    size = bits.shape[1]
    limit = np.log((size - length + 1) ** 2 / _CHANCE)
    for row in range(len(bits)):
        if not _first_seen(bits[row], length, table, hashes, first[0]):
            continue
        # Stretches of common values, such as dry days or sea ice at −1.8, match by chance.
        _first_seen(bits[row], min(length, 1), table, hashes, first[1])
        n_valid = 0
        for i in range(size):
            surprise[i] = 0.0
            if first[1, i] >= 0:
                surprise[first[1, i]] += 1
                n_valid += 1
        for i in range(size):
            surprise[i] = np.log(n_valid / surprise[i]) if surprise[i] else 0.0
        counted = -1
        for i in range(size):
            if 0 <= first[0, i] <= i - length:
                total = 0.0
                for k in range(length):
                    total += surprise[first[1, i - k]]
                if total > limit:
                    copied[row] += min(length, i - counted)
                    counted = i


@inner
def _first_seen(
    bits: np.ndarray, length: int, table: np.ndarray, hashes: np.ndarray, first: np.ndarray
) -> bool:
    """Where the stretch that ends at each step first ended (−1 across NaN), and if any came twice.

    Stretches are compared by a rolling hash of their values' bits.
    """
    power, mask = np.uint64(1), np.uint64(len(table) - 1)
    for _ in range(length):
        power *= _ODD
    for slot in range(len(table)):
        table[slot] = -1
    rolled, run, again = np.uint64(0), 0, False
    for i in range(len(bits)):
        hashes[0, i] = bits[i] ^ (bits[i] >> np.uint64(29))
        leaving = hashes[0, i - length] * power if i >= length else np.uint64(0)
        hashes[1, i] = rolled = rolled * _ODD + (hashes[0, i] - leaving)
        is_nan = bits[i] << np.uint64(1) > np.uint64(0xFFE0000000000000)
        run = 0 if is_nan else run + 1
        first[i] = -1
        if run >= length:
            slot = (rolled * _ODD >> np.uint64(36)) & mask
            while table[slot] >= 0 and hashes[1, np.uint64(table[slot])] != rolled:
                slot = (slot + np.uint64(1)) & mask
            if table[slot] < 0:
                table[slot] = i
            first[i] = table[slot]
            again |= first[i] != i
    return again
