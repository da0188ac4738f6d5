"""Empirical mode decomposition by the rules of Wu and Huang (2009).

Maxima and minima alternate, so both envelopes share one array of knots, in which a knot's
neighbours on its own envelope are two places away. One sweep over that array solves both splines,
and each hides the latency of the other.
"""

import operator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from xclimmem.numerics.compiling import inner, kernel, readable, routine
from xclimmem.numerics.lanes import (
    WIDTH,
    greater,
    lesser,
    load_at,
    load_part,
    multiply_add,
    ramp,
    splat,
    store_at,
    store_part,
    zeros,
)
from xclimmem.numerics.tracing import INTEGER, Value, builder, code, traced, where

_SIFTS = 10
# A trend has one extremum at most. With two, each envelope has three knots.
_LEAST_EXTREMA = 2
_WORD, _SHORT = 64, WIDTH // 2
# Thomas's fractions grow by a few lengths of the series in each row, and are cancelled after these.
_ROWS_UNCANCELLED = 32
# A backward sweep in pairs may start one knot early.
_LEAD = WIDTH


class _Knots(NamedTuple):
    """Each knot's step and height, and the piece from there to the next knot of its envelope.

    The splines are halved, so that they add up to their mean. The four rows from ``height`` on end
    up as the coefficients of that mean.

    Attributes
    ----------
    inverse, chord
        One over the piece's width, and the slope of its chord.
    ratio, slope
        The rows of Thomas's algorithm, which leaves the spline's slope.
    turns
        One bit for each step of the series, set at its extrema.
    """

    at: np.ndarray
    height: np.ndarray
    inverse: np.ndarray
    chord: np.ndarray
    ratio: np.ndarray
    slope: np.ndarray
    turns: np.ndarray


def sift(
    trials: np.ndarray, n_modes: int, modes: np.ndarray, trend: np.ndarray, *, add: bool = False
) -> None:
    """Write, or ``add``, the sums over each series' trials of its modes and of what they leave.

    `trials` is (series, trial, step), with at least two steps. `modes` is (series, mode, step),
    and may have no modes if only the trend is wanted.
    """
    rows = zeros(8 * ((trials.shape[2] + 2 * _WORD) // WIDTH)).reshape(8, -1)
    rows[:3] = np.nan
    knots = _Knots(
        np.zeros(rows.shape[1], np.int32),
        *rows[3:, _LEAD:],
        np.empty(rows.shape[1] // _WORD, np.int64),
    )
    _sift(readable(trials), n_modes, (modes, trend, add), tuple(rows[:3]), knots)


@kernel
def _sift(
    trials: np.ndarray,
    n_modes: int,
    out: tuple[np.ndarray, np.ndarray, bool],
    room: tuple[np.ndarray, ...],
    knots: _Knots,
) -> None:
    (n_series, n_trials, n), (modes, trend, add), (rest, mode, spare) = trials.shape, out, room
    for index in range(n_series * n_trials):
        series, trial = index // n_trials, index % n_trials
        adds, oscillates = add or trial > 0, True
        _put(trials[series, trial], rest, n, n < 0)
        for number in range(n_modes):
            oscillates = oscillates and _sift_once(rest, n, knots, mode)
            for _ in range(1, _SIFTS * oscillates):
                if not _sift_once(mode, n, knots, spare):
                    break
                mode, spare = spare, mode
            for t in range(0, n, WIDTH):
                if oscillates:
                    store_at(rest, t, load_at(rest, t) - load_at(mode, t))
                else:
                    store_at(mode, t, splat(0.0))
            if number < modes.shape[1]:
                _put(mode, modes[series, number], n, adds)
        _put(rest, trend[series], n, adds)


@inner
def _put(source: np.ndarray, target: np.ndarray, n: int, add: bool) -> None:
    for t in range(0, n, WIDTH):
        value = load_part(source, t, n - t)
        store_part(target, t, n - t, value + load_part(target, t, n - t) if add else value)


@routine
def _sift_once(old: np.ndarray, n: int, knots: _Knots, new: np.ndarray) -> bool:
    """Subtract the mean of the two envelopes, if there are any."""
    count, starts_up = _extrema(old, n, knots)
    if count < _LEAST_EXTREMA:
        return False
    count += 4
    _end_knots(old, n, knots, count, starts_up)
    for k in range(0, count - 2, WIDTH):
        _chords(knots, k)

    row = _first_rows(knots, count)
    for first in range(0, count - 4, _ROWS_UNCANCELLED):
        for k in range(first, lesser(first + _ROWS_UNCANCELLED, count - 4), 2):
            row = _eliminate(knots, k, row)
        row = _cancelled(row)
    slopes = _last_slopes(knots, count)
    for k in range(count - 4, -2, -2):
        slopes = _substitute(knots, k, slopes)

    for k in range(0, count - 3, WIDTH):
        _mean_cubics(knots, k)
    # Most pieces are a few steps long, and a loop over each would mispredict its exit. So they are
    # evaluated in whole vectors, and the next piece overwrites what spills over.
    if 2 * count > n:
        _subtract_pieces(old, knots, count, new, _short())
    else:
        _subtract_pieces(old, knots, count, new, ramp())
    return True


@routine
def _extrema(mode: np.ndarray, n: int, knots: _Knots) -> tuple[int, bool]:
    """Make the inner extrema knots, from the third on. Count them, and say if a maximum leads."""
    starts_up, k, ties = mode[1] > mode[0], 2, 0
    before = int(starts_up)
    store_at(mode, n, splat(np.nan))  # what lies beyond the series is no tie
    for start in range(0, n - 1, _WORD):
        before, ties = _mark_turns(mode, start, n, knots, before, ties)
    for word, start in enumerate(range(0, n - 1, _WORD)):
        turns, k = _take_turns(mode, start, knots.turns[word], knots, k)
        while turns:
            turns, k = _take_turns(mode, start, turns, knots, k)
    return _extrema_with_ties(mode, n, knots) if ties else (k - 2, starts_up)


@traced
def _mark_turns(mode: Any, start: Any, n: Any, knots: Any, before: Any, ties: Any) -> Any:
    """Set bit j for a turn at ``start + j``. Say if the last step rises, and if any is flat."""
    rises, flats = 0, []
    for j in range(0, _WORD, _SHORT):
        here, ahead = load_at(mode, start + j, _SHORT), load_at(mode, start + j + 1, _SHORT)
        rises = (_bits(ahead > here) << j) | rises
        flats.append(Value(builder().fcmp_ordered("==", code(ahead), code(here))))
    inside = Value(INTEGER(-1)) >> greater(start + _WORD - (n - 1), 0)
    knots.turns[start // _WORD] = (rises ^ ((rises << 1) | before)) & inside
    return rises >> (_WORD - 1), ties | _bits(reduce(operator.or_, flats))


def _bits(truths: Any) -> Any:
    return Value(builder().zext(builder().bitcast(code(truths), ir.IntType(_SHORT)), INTEGER))


@traced
def _take_turns(mode: Any, start: Any, turns: Any, knots: Any, k: Any) -> Any:
    """Make knots of four turns. If there are fewer, the next ones overwrite what is written."""
    found = lesser(Value(builder().ctpop(code(turns))), 4)
    for i in range(4):
        step = start + Value(builder().cttz(code(turns), ir.IntType(1)(0)))
        knots.at[k + i], knots.height[k + i], turns = step, mode[step], turns & (turns - 1)
    return turns, k + found


@routine
def _extrema_with_ties(mode: np.ndarray, n: int, knots: _Knots) -> tuple[int, bool]:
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


@traced
def _chords(knots: Any, k: Any) -> None:
    inverse = 1 / (load_at(knots.at, k + 2) - load_at(knots.at, k))
    store_at(knots.inverse, k, inverse)
    store_at(
        knots.chord, k, (load_at(knots.height, k + 2) - load_at(knots.height, k)) * inverse / 2
    )


def _piece(knots: Any, k: Any) -> Any:
    """The width and the chord's slope from knot k and from the next, one on each envelope."""
    return load_at(knots.at, k + 2, 2) - load_at(knots.at, k, 2), load_at(knots.chord, k, 2)


def _end_rows(knots: Any, outermost: Any, inward: int, parabola: Any) -> Any:
    """``(c, r)`` of the not-a-knot conditions ``end slope + c * next slope = r``."""
    (outer, outer_chord), (inner, inner_chord) = (_piece(knots, outermost + k) for k in (0, inward))
    both = outer + inner
    rhs = ((outer + 2 * both) * inner * outer_chord + outer * outer * inner_chord) / both
    return where(parabola, 1.0, both / inner), where(parabola, 2 * outer_chord, rhs / inner)


@traced
def _first_rows(knots: Any, count: Any) -> Any:
    ratio, slope = _end_rows(knots, 0, 2, ramp(2) + 6 >= count)
    store_at(knots.ratio, 0, ratio)
    store_at(knots.slope, 0, slope)
    return ratio, slope, 0 * ramp(2) + 1, *_piece(knots, 0)


@traced
def _eliminate(knots: Any, k: Any, row: Any) -> Any:
    """One row of Thomas's algorithm for each envelope.

    A division would lengthen the chain from row to row, so the last row is kept as fractions: its
    ratio, its slope and their common denominator.
    """
    (ratio, slope, under, left, left_chord), (right, chord) = row, _piece(knots, k + 2)
    slope = multiply_add(-right, slope, 3 * (right * left_chord + left * chord) * under)
    ratio, under = left * under, multiply_add(2 * (left + right), under, -right * ratio)
    pivot = 1 / under
    store_at(knots.ratio, k + 2, ratio * pivot)
    store_at(knots.slope, k + 2, slope * pivot)
    return ratio, slope, under, right, chord


@traced
def _cancelled(row: Any) -> Any:
    pivot = 1 / row[2]
    return row[0] * pivot, row[1] * pivot, 0 * ramp(2) + 1, *row[3:]


@traced
def _last_slopes(knots: Any, count: Any) -> Any:
    k = count - 4
    c, rhs = _end_rows(knots, k, -2, ramp(2) + k < 4)
    slopes = (rhs - c * load_at(knots.slope, k, 2)) / (1 - c * load_at(knots.ratio, k, 2))
    store_at(knots.slope, k + 2, slopes)
    return slopes


@traced
def _substitute(knots: Any, k: Any, later: Any) -> Any:
    slopes = load_at(knots.slope, k, 2) - load_at(knots.ratio, k, 2) * later
    store_at(knots.slope, k, slopes)
    return slopes


@traced
def _mean_cubics(knots: Any, k: Any) -> None:
    """From each knot to the next, of either envelope, their mean is one cubic."""

    def cubic(k: Any) -> Any:
        slope, chord, per = (load_at(row, k) for row in (knots.slope, knots.chord, knots.inverse))
        bend = (slope + load_at(knots.slope, k + 2) - 2 * chord) * per
        return load_at(knots.height, k) / 2, slope, (chord - slope) * per - bend, bend * per

    # The cubic that began one knot earlier is moved to the same origin.
    (a0, a1, a2, a3), d = cubic(k), load_at(knots.at, k + 1) - load_at(knots.at, k)
    b2 = a2 + d * a3
    b1, c2 = a1 + d * b2, b2 + d * a3
    moved = a0 + d * b1, b1 + d * c2, c2 + d * a3, a3
    for row, earlier, later in zip(knots[1:5], moved, cubic(k + 1), strict=True):
        store_at(row, k, earlier + later)


@traced
def _short() -> Any:
    return ramp(_SHORT)


@routine
def _subtract_pieces(
    old: np.ndarray, knots: _Knots, count: int, new: np.ndarray, first: Any
) -> None:
    stop, later = 0, knots.at[2]
    for k in range(count - 3):
        start, stop, (later, cubic) = stop, later, _cubic_of(knots, k)
        following, steps = _subtract_cubic(old, new, start, first, cubic)
        if following <= stop:
            following &= -_SHORT  # aligned vectors are written faster
            steps = first + (following - start)
            while following <= stop:
                following, steps = _subtract_cubic(old, new, following, steps, cubic)


@traced
def _cubic_of(knots: Any, k: Any) -> Any:
    return knots.at[k + 3], tuple(row[k] for row in knots[1:5])


@traced
def _subtract_cubic(old: Any, new: Any, start: Any, steps: Any, cubic: Any) -> Any:
    width = code(steps).type.count
    summed = cubic[0] + steps * (cubic[1] + steps * (cubic[2] + steps * cubic[3]))
    store_at(new, start, load_at(old, start, width) - summed)
    return start + width, steps + width
