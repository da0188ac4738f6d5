"""Empirical mode decomposition by the rules of Wu and Huang (2009)."""

import operator
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir

from xclimmem.numerics.compiling import kernel, readable, routine
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    empty,
    greater,
    lesser,
    load_at,
    load_part,
    splat,
    store_at,
    store_part,
)
from xclimmem.numerics.simd.splines import Knots, subtract_mean
from xclimmem.numerics.tracing import INTEGER, Value, builder, code, either, traced, where

_SIFTS = 10
# A trend has one extremum at most. With two, each envelope has three knots.
_LEAST_EXTREMA = 2
_WORD = 64


def sift(
    trials: np.ndarray, n_modes: int, modes: np.ndarray, trend: np.ndarray, *, add: bool = False
) -> None:
    """Write, or ``add``, the sums over each series' trials of its modes and of what they leave.

    `trials` is (series, trial, step), with at least two steps. `modes` is (series, mode, step),
    and may have no modes if only the trend is wanted.
    """
    size = trials.shape[2] + 2 * _WORD
    rows = empty(3 * (size // WIDTH)).reshape(3, -1)
    rows[:] = np.nan
    room = *rows, np.empty(size // _WORD, np.int64)
    _sift(readable(trials), n_modes, (modes, trend, add), room, Knots.room(size))


@kernel
def _sift(
    trials: np.ndarray,
    n_modes: int,
    out: tuple[np.ndarray, np.ndarray, bool],
    room: tuple[np.ndarray, ...],
    knots: Knots,
) -> None:
    (n_series, n_trials, n), (modes, trend, add) = trials.shape, out
    rest, mode, spare, words = room
    for index in range(n_series * n_trials):
        series, trial = index // n_trials, index % n_trials
        adds, oscillates = add or trial > 0, True
        for t in range(0, n, WIDTH):
            store_at(rest, t, load_part(trials[series, trial], t, n - t))
        for number in range(n_modes):
            oscillates = oscillates and _sift_once(rest, n, words, knots, mode)
            for _ in range(1, _SIFTS * oscillates):
                if not _sift_once(mode, n, words, knots, spare):
                    break
                mode, spare = spare, mode
            for t in range(0, n, WIDTH):
                found = load_at(mode, t) if oscillates else splat(0.0)
                store_at(rest, t, load_at(rest, t) - found)
                if number < modes.shape[1]:
                    _put(found, modes[series, number], t, adds)
        for t in range(0, n, WIDTH):
            _put(load_at(rest, t), trend[series], t, adds)


@traced
def _put(value: Any, target: Any, t: Any, add: Any) -> None:
    n = target.shape[0] - t
    store_part(target, t, n, either(add, lambda: value + load_part(target, t, n), lambda: value))


@routine
def _sift_once(old: np.ndarray, n: int, words: np.ndarray, knots: Knots, new: np.ndarray) -> bool:
    """Subtract the mean of the two envelopes, if there are any."""
    count, starts_up = _extrema(old, n, words, knots)
    if count < _LEAST_EXTREMA:
        return False
    count += 4
    _end_knots(old, n, knots, count, starts_up)
    subtract_mean(old, n, knots, count, new)
    return True


@routine
def _extrema(mode: np.ndarray, n: int, words: np.ndarray, knots: Knots) -> tuple[int, bool]:
    """Make the inner extrema knots, from the third on. Count them, and say if a maximum leads."""
    starts_up, k, ties = mode[1] > mode[0], 2, 0
    before = int(starts_up)
    store_at(mode, n, splat(np.nan))  # what lies beyond the series is no tie
    for start in range(0, n - 1, _WORD):
        before, ties = _mark_turns(mode, start, n, words, before, ties)
    for word, start in enumerate(range(0, n - 1, _WORD)):
        turns, k = _take_turns(mode, start, words[word], knots, k)
        while turns:
            turns, k = _take_turns(mode, start, turns, knots, k)
    return _extrema_with_ties(mode, n, knots) if ties else (k - 2, starts_up)


@traced
def _mark_turns(mode: Any, start: Any, n: Any, words: Any, before: Any, ties: Any) -> Any:
    """Set bit j for a turn at ``start + j``. Say if the last step rises, and if any is flat."""
    rises, flats = 0, []
    for j in range(0, _WORD, WIDTH):
        here, ahead = load_at(mode, start + j), load_at(mode, start + j + 1)
        rises = (_bits(ahead > here) << j) | rises
        flats.append(Value(builder().fcmp_ordered("==", code(ahead), code(here))))
    inside = Value(INTEGER(-1)) >> greater(start + _WORD - (n - 1), 0)
    words[start // _WORD] = (rises ^ ((rises << 1) | before)) & inside
    return rises >> (_WORD - 1), ties | _bits(reduce(operator.or_, flats))


def _bits(truths: Any) -> Any:
    return Value(builder().zext(builder().bitcast(code(truths), ir.IntType(WIDTH)), INTEGER))


@traced
def _take_turns(mode: Any, start: Any, turns: Any, knots: Any, k: Any) -> Any:
    """Make knots of four turns. If there are fewer, the next ones overwrite what is written."""
    found = lesser(Value(builder().ctpop(code(turns))), 4)
    for i in range(4):
        step = start + Value(builder().cttz(code(turns), ir.IntType(1)(0)))
        knots.at[k + i], knots.height[k + i], turns = step, mode[step], turns & (turns - 1)
    return turns, k + found


@routine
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
            knots.at[2 + count], knots.height[2 + count] = (flat_from + i) // 2, mode[i]
            count += 1
        direction, flat_from = step, i + 1
    return count, starts_up


@traced
def _end_knots(mode: Any, n: Any, knots: Any, count: Any, starts_up: Any) -> None:
    """End each envelope at the more extreme of the data and the line through two extrema."""
    at, height = knots.at, knots.height
    for end, step, inward in ((0, 0, 2), (1, 0, 2), (count - 2, n - 1, -2), (count - 1, n - 1, -2)):
        near, far = end + inward, end + 2 * inward
        slope = (height[far] - height[near]) / (at[far] - at[near])
        line, value = height[near] + slope * (step - at[near]), mode[step]
        outer = where((starts_up + end) & 1 > 0, greater(line, value), lesser(line, value))
        at[end], height[end] = (
            step,
            where(count - 2 > far if inward > 0 else far >= 2, outer, value),
        )
