"""Empirical mode decomposition by the rules of Wu and Huang (2009)."""

import numpy as np

from xclimmem.numerics.compiling import aligned_zeros, readable
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    bits,
    count_bits,
    inlined,
    kernel,
    load,
    lowest_bit,
    splat,
    store,
)
from xclimmem.numerics.simd.splines import Knots, subtract_mean

_SIFTS = 10
# A trend has one extremum at most. With two, each envelope has three knots.
_LEAST_EXTREMA = 2
# So many steps are marked by the bits of one integer, which stays clear of its sign.
_WORD = 7 * WIDTH
# A loop that takes one extremum at a time would mispredict its exit more often.
_EXTREMA_AT_ONCE = 4


def sift(
    trials: np.ndarray, n_modes: int, modes: np.ndarray, trend: np.ndarray, *, add: bool = False
) -> None:
    """Write, or ``add``, the sums over each series' trials of its modes and of what they leave.

    `trials` is (series, trial, step), with at least two steps. `modes` is (series, mode, step),
    and may have no modes if only the trend is wanted.
    """
    if not add:
        modes[...], trend[...] = 0, 0
    size = (trials.shape[2] // _WORD + 3) * _WORD
    rows = aligned_zeros(3 * size).reshape(3, -1)
    rows[:] = np.nan  # what lies beyond the series neither rises nor ties
    workspace = *rows, np.empty(size // _WORD, np.int64)
    _sift(readable(trials), n_modes, modes, trend, workspace, Knots.workspace(size))


@kernel
def _sift(
    trials: np.ndarray,
    n_modes: int,
    modes: np.ndarray,
    trend: np.ndarray,
    workspace: tuple[np.ndarray, ...],
    knots: Knots,
) -> None:
    (n_series, n_trials, n), (rest, mode, spare, words) = trials.shape, workspace
    for series in range(n_series):
        for trial in range(n_trials):
            for t in range(n):
                rest[t] = trials[series, trial, t]
            for number in range(n_modes):
                if not _sift_once(rest, n, words, knots, mode):
                    break
                for _ in range(1, _SIFTS):
                    if not _sift_once(mode, n, words, knots, spare):
                        break
                    mode, spare = spare, mode
                for t in range(n):
                    rest[t] -= mode[t]
                if number < modes.shape[1]:
                    for t in range(n):
                        modes[series, number, t] += mode[t]
            for t in range(n):
                trend[series, t] += rest[t]


@kernel
def _sift_once(old: np.ndarray, n: int, words: np.ndarray, knots: Knots, new: np.ndarray) -> bool:
    """Subtract the mean of the two envelopes, if there are any."""
    n_extrema, starts_up = _extrema(old, n, words, knots)
    if n_extrema < _LEAST_EXTREMA:
        return False
    _end_knots(old, n, knots, n_extrema + 4, starts_up)
    subtract_mean(old, n, knots, n_extrema + 4, new)
    store(new, n, splat(np.nan))  # over what has spilled
    return True


@inlined
def _extrema(mode: np.ndarray, n: int, words: np.ndarray, knots: Knots) -> tuple[int, bool]:
    """Make the inner extrema knots, from the third on. Count them, and say if a maximum leads."""
    starts_up, n_words = mode[1] > mode[0], (n - 2) // _WORD + 1
    rose, ties = int(starts_up), 0
    for word in range(n_words):
        rises = 0
        for j in range(0, _WORD, WIDTH):
            here, ahead = load(mode, word * _WORD + j), load(mode, word * _WORD + j + 1)
            rises |= bits(ahead > here) << j
            ties |= bits(ahead == here)
        # An extremum is where the step that follows goes another way than the one before.
        words[word] = (rises ^ (rises << 1 | rose)) & ((1 << _WORD) - 1)
        rose = rises >> (_WORD - 1)
    if ties:
        return _extrema_with_ties(mode, n, knots)
    words[n_words - 1] &= (1 << (n - 1 - (n_words - 1) * _WORD)) - 1

    k = 2
    for word in range(n_words):
        turns, stop = int(words[word]), k + count_bits(words[word])
        while True:
            # Where fewer are left, the next word's overwrite what is written.
            for _ in range(_EXTREMA_AT_ONCE):
                # Numba tests a signed index for being negative.
                t, knot = np.uint64(word * _WORD + lowest_bit(turns)), np.uint64(k)
                knots.step[knot], knots.height[knot] = t, mode[t]
                turns, k = turns & (turns - 1), k + 1
            if not turns:
                break
        k = stop
    return k - 2, starts_up


@inlined
def _extrema_with_ties(mode: np.ndarray, n: int, knots: Knots) -> tuple[int, bool]:
    """As `_extrema`, for rounded data: a flat top or bottom counts once, at its middle."""
    count, direction, flat_from, starts_up = 0, 0, 0, False
    for i in range(n - 1):
        if mode[i + 1] == mode[i]:
            continue
        step = 1 if mode[i + 1] > mode[i] else -1
        if direction == 0:
            starts_up = step > 0
        elif step != direction:
            knots.step[2 + count], knots.height[2 + count] = (flat_from + i) // 2, mode[i]
            count += 1
        direction, flat_from = step, i + 1
    return count, starts_up


@inlined
def _end_knots(mode: np.ndarray, n: int, knots: Knots, count: int, starts_up: bool) -> None:
    """End each envelope at the more extreme of the data and the line through two extrema."""
    step, height = knots.step, knots.height
    for end in (0, 1, count - 2, count - 1):
        t, inward = (0, 2) if end < 2 else (n - 1, -2)
        near, far = end + inward, end + 2 * inward
        step[end], height[end] = t, mode[t]
        if 2 <= far < count - 2:
            slope = (height[far] - height[near]) / (step[far] - step[near])
            line = height[near] + slope * (t - step[near])
            is_upper = (end % 2 == 0) == starts_up
            if line > mode[t] if is_upper else line < mode[t]:
                height[end] = line
