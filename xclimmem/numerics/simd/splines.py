"""The mean of the two not-a-knot splines through a series' maxima and minima.

Maxima and minima alternate, so both envelopes share one array of knots, in which a knot's
neighbours on its own envelope are two places away. Thomas's algorithm runs in from both ends of
that array, which makes four recursions side by side in one vector.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import ir

from xclimmem.numerics.compiling import inner, routine
from xclimmem.numerics.simd.lanes import WIDTH, lesser, load_at, multiply_add, ramp, store_at, zeros
from xclimmem.numerics.tracing import LANE, Value, builder, code, traced, where

_SHORT = WIDTH // 2
# Thomas's fractions shrink by up to the series' length in each row, and are cancelled after these.
_UNCANCELLED = 32


class Knots(NamedTuple):
    """Each knot's step and height, and the piece from there to the next knot of its envelope.

    The splines are halved, so that they add up to their mean. The four rows from ``height`` on end
    up as the coefficients of that mean.

    Attributes
    ----------
    inverse, chord
        One over the piece's width, and three times the slope of its chord.
    ratio, slope
        The rows of Thomas's algorithm, which leaves the spline's slope.
    """

    at: np.ndarray
    height: np.ndarray
    inverse: np.ndarray
    chord: np.ndarray
    ratio: np.ndarray
    slope: np.ndarray

    @classmethod
    def room(cls, size: int) -> Self:
        """For so many knots, and for a sweep in pairs that goes one before the first."""
        rows = zeros(5 * (size // WIDTH + 4)).reshape(5, -1)
        return cls(np.zeros(rows.shape[1], np.int32), *rows[:, WIDTH:])


@inner
def subtract_mean(old: np.ndarray, n: int, knots: Knots, count: int, new: np.ndarray) -> None:
    """``new = old - mean``, given ``count`` knots. Up to `WIDTH` steps more are written."""
    for k in range(0, count - 2, WIDTH):
        _chords(knots, k)

    # Each sweep takes ``both`` knots, and the one from the start then goes on until they meet.
    last = count - 2
    both = (count - 4) // 4 * 2
    rows = _end_rows(knots, count)
    for first in range(0, both, _UNCANCELLED):
        for k in range(first + 2, lesser(first + _UNCANCELLED, both) + 2, 2):
            rows = _eliminate(knots, (k, last - k), rows)
        rows = _cancelled(rows)
    front, back = _apart(rows)
    for k in range(both + 2, last - both, 2):
        front = _eliminate(knots, (k,), front)
    k = last - both
    met = slopes = _meet(knots, k, back)
    while k > both:
        k -= 2
        slopes = _substitute(knots, (k,), slopes)
    outward = _side_by_side(slopes, met)
    for step in range(2, both + 2, 2):
        outward = _substitute(knots, (k - step, last - both + step), outward)

    for k in range(0, count - 3, WIDTH):
        _mean_cubics(knots, k)
    # Most pieces are a few steps long, and a loop over each would mispredict its exit. So they are
    # evaluated in whole vectors, and the next piece overwrites what spills over.
    knots.at[last] = n
    if 2 * count > n:
        _subtract_pieces(old, knots, count, new, _short())
    else:
        _subtract_pieces(old, knots, count, new, ramp())


@traced
def _chords(knots: Any, k: Any) -> None:
    inverse = 1 / (load_at(knots.at, k + 2) - load_at(knots.at, k))
    store_at(knots.inverse, k, inverse)
    store_at(
        knots.chord, k, (load_at(knots.height, k + 2) - load_at(knots.height, k)) * inverse * 1.5
    )


def _shuffled(a: Any, b: Any, lanes: range) -> Any:
    return Value(
        builder().shuffle_vector(code(a), code(b), ir.VectorType(LANE, len(lanes))([*lanes]))
    )


@traced
def _side_by_side(front: Any, back: Any) -> Any:
    return _shuffled(front, back, range(4))


@traced
def _apart(rows: Any) -> Any:
    return tuple(tuple(_shuffled(x, x, range(i, i + 2)) for x in rows) for i in (0, 2))


def _pairs(array: Any, places: Any) -> Any:
    """Two knots' values, one on each envelope, for one sweep or for both."""
    pairs = [load_at(array, k, 2) for k in places]
    return _side_by_side(*pairs) if len(pairs) > 1 else pairs[0]


def _keep(array: Any, places: Any, value: Any) -> None:
    for i, k in enumerate(places):
        store_at(array, k, _shuffled(value, value, range(2 * i, 2 * i + 2)))


@traced
def _end_rows(knots: Any, count: Any) -> Any:
    """The not-a-knot conditions ``slope + ratio * next slope = right side``, as rows."""
    ends, inward, places = (0, count - 4), (2, count - 6), (0, count - 2)
    inverse, chord = _pairs(knots.inverse, ends), _pairs(knots.chord, ends)
    outer, inner = 1 / inverse, 1 / _pairs(knots.inverse, inward)
    both = outer + inner
    side = (outer + 2 * both) * inner * chord + outer * outer * _pairs(knots.chord, inward)
    # An envelope of three knots is a parabola.
    parabola = _side_by_side(ramp(2) + 6 - count, 7 - ramp(2) - count) >= 0
    ratio = where(parabola, 1.0, both / inner)
    side = where(parabola, 2 * chord, side / (both * inner)) / 3
    _keep(knots.ratio, places, ratio)
    _keep(knots.slope, places, side)
    return ratio, side, 0 * ramp(4) + 1, inverse, inverse * chord


@traced
def _eliminate(knots: Any, places: Any, rows: Any) -> Any:
    """The next row of each recursion.

    A division would lengthen their chains, so the last rows are held as fractions: the ratio, the
    right side and their common denominator. The piece that leads on from them comes too.
    """
    ratio, side, under, behind, behind_part = rows
    pieces = [k - 2 * sweep for sweep, k in enumerate(places)]
    ahead = _pairs(knots.inverse, pieces)
    part = ahead * _pairs(knots.chord, pieces)
    side = multiply_add(-behind, side, (behind_part + part) * under)
    ratio, under = ahead * under, multiply_add(2 * (behind + ahead), under, -behind * ratio)
    pivot = 1 / under
    _keep(knots.ratio, places, ratio * pivot)
    _keep(knots.slope, places, side * pivot)
    return ratio, side, under, ahead, part


@traced
def _cancelled(rows: Any) -> Any:
    pivot = 1 / rows[2]
    return rows[0] * pivot, rows[1] * pivot, 0 * ramp(4) + 1, *rows[3:]


@traced
def _meet(knots: Any, k: Any, back: Any) -> Any:
    """The slopes at the last knots that the sweep from the end has reached."""
    ratio, side = (load_at(row, k - 2, 2) for row in (knots.ratio, knots.slope))
    slopes = (back[1] - back[0] * side) / (1 - back[0] * ratio)
    store_at(knots.slope, k, slopes)
    return slopes


@traced
def _substitute(knots: Any, places: Any, known: Any) -> Any:
    slopes = _pairs(knots.slope, places) - _pairs(knots.ratio, places) * known
    _keep(knots.slope, places, slopes)
    return slopes


@traced
def _mean_cubics(knots: Any, k: Any) -> None:
    """From each knot to the next, of either envelope, their mean is one cubic."""

    def cubic(k: Any) -> Any:
        slope, chord, per = (load_at(row, k) for row in (knots.slope, knots.chord, knots.inverse))
        bend = (slope + load_at(knots.slope, k + 2) - 2 / 3 * chord) * per
        return load_at(knots.height, k) / 2, slope, (1 / 3 * chord - slope) * per - bend, bend * per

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
    old: np.ndarray, knots: Knots, count: int, new: np.ndarray, first: Any
) -> None:
    stop, later = 0, knots.at[2]
    for k in range(count - 3):
        start, stop, (later, cubic) = stop, later, _cubic_of(knots, k)
        following, steps = _subtract_cubic(old, new, start, first, cubic)
        if following < stop:
            following &= -_SHORT  # aligned vectors are written faster
            steps = first + (following - start)
            while following < stop:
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
