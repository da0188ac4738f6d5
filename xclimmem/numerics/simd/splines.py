"""The mean of the two not-a-knot cubic splines through a series' maxima and minima.

Maxima and minima alternate, so both envelopes share one array of knots, in which a knot's
neighbours on its own envelope are two places away. A pair of lanes then serves both envelopes.

With ``h`` the width of the piece after a knot and ``c`` the slope of its chord, the slopes ``m`` of
a spline solve, at each inner knot::

    m[k-2] / h[k-2] + 2 m[k] (1 / h[k-2] + 1 / h[k]) + m[k+2] / h[k]
        = 3 (c[k-2] / h[k-2] + c[k] / h[k])

Thomas's algorithm sweeps in from both ends, so that the processor has two chains to work on.
"""

from typing import NamedTuple, Self

import numpy as np

from xclimmem.numerics.compiling import aligned_zeros
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    Lanes,
    inlined,
    load,
    load_pair,
    store,
)

# A sweep's fractions shrink by up to the series' length in each row, and are cancelled after these.
_KNOTS_PER_CANCELLING = 32
_LANE_NUMBERS, _ONES = np.arange(float(WIDTH)), np.ones(2)


class Knots(NamedTuple):
    """Each knot's step and height, and the piece from there to the next knot of its envelope.

    Attributes
    ----------
    inverse_width, chord
        1 / h and c.
    ratio, slope
        A sweep leaves rows ``m[k] + ratio[k] * m[next knot] = slope[k]``, and then ``slope`` is m.
    cubic
        The envelopes' mean from each knot to the next of either, as rows for powers 0 to 3.
    """

    step: np.ndarray
    height: np.ndarray
    inverse_width: np.ndarray
    chord: np.ndarray
    ratio: np.ndarray
    slope: np.ndarray
    cubic: np.ndarray

    @classmethod
    def workspace(cls, size: int) -> Self:
        """For so many knots, and the lanes that spill over."""
        rows = aligned_zeros(5 * (size // WIDTH + 3) * WIDTH).reshape(5, -1)
        height, inverse_width, chord, ratio, slope = rows
        step = np.zeros(len(height), np.int32)
        return cls(step, height, inverse_width, chord, ratio, slope, cubic=rows[:4])


# A sweep's last row: ratio, right side and their common denominator; then 1 / h and 3 c / h of the
# piece that leads on from it. It is kept as a fraction, as a division would lengthen the chain.
_Row = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]


@inlined
def subtract_mean(old: np.ndarray, n: int, knots: Knots, count: int, new: np.ndarray) -> None:
    """``new = old - mean``, given ``count`` knots. Up to `WIDTH` steps more are written."""
    for k in range(0, count - 2, WIDTH):
        inverse_width = 1 / (load(knots.step, k + 2) - load(knots.step, k))
        store(knots.inverse_width, k, inverse_width)
        store(knots.chord, k, (load(knots.height, k + 2) - load(knots.height, k)) * inverse_width)
    _solve_for_slopes(knots, count)
    _mean_cubics(knots, count)

    # Most pieces are a few steps long, and a loop over each would mispredict its exit. So they are
    # evaluated in whole vectors, and the next piece overwrites what spills over.
    knots.step[count - 2], stop, cubic = n, 0, knots.cubic
    for k in range(count - 3):
        start, stop = stop, knots.step[k + 2]
        a0, a1, a2, a3 = cubic[0, k], cubic[1, k], cubic[2, k], cubic[3, k]
        t, x = start, load(_LANE_NUMBERS, 0)
        while True:
            store(new, t, load(old, t) - (a0 + x * (a1 + x * (a2 + x * a3))))
            t, x = t + WIDTH, x + WIDTH
            if t >= stop:
                break


@inlined
def _solve_for_slopes(knots: Knots, count: int) -> None:
    """Each sweep takes ``both`` knots, and the one from the start goes on until they meet."""
    last, both = count - 2, (count - 4) // 4 * 2
    front, back = _end_row(knots, 0, count), _end_row(knots, last, count)
    for k in range(2, both + 2, 2):
        front = _eliminate(knots, k, k, front)
        back = _eliminate(knots, last - k, last - k - 2, back)
        if k % _KNOTS_PER_CANCELLING == 0:
            front, back = _cancelled(front), _cancelled(back)
    meeting = last - both
    for k in range(both + 2, meeting, 2):
        front = _eliminate(knots, k, k, front)

    # Where they meet, the two sweeps' rows are two equations for two slopes.
    ratio, side = load_pair(knots.ratio, meeting - 2), load_pair(knots.slope, meeting - 2)
    earlier = later = (back[1] - back[0] * side) / (back[2] - back[0] * ratio)
    store(knots.slope, meeting, later)
    for distance in range(2, meeting + 1, 2):
        earlier = _substitute(knots, meeting - distance, earlier)
        if distance <= both:
            later = _substitute(knots, meeting + distance, later)
    if meeting % 2:
        knots.slope[0] -= knots.ratio[0] * knots.slope[2]


@inlined
def _end_row(knots: Knots, end: int, count: int) -> _Row:
    """The not-a-knot conditions at ``end`` and the next knot: two outer pieces are one cubic."""
    piece, inward = (0, 2) if end == 0 else (end - 2, -2)
    for lane in range(2):
        k, outer, inner = end + lane, piece + lane, piece + lane + inward
        if (count + 1 - k % 2) // 2 == 3:  # an envelope of three knots is a parabola
            knots.ratio[k], knots.slope[k] = 1.0, 2 * knots.chord[outer]
            continue
        # The outer piece's width, in units of the inner one's.
        h = knots.inverse_width[inner] / knots.inverse_width[outer]
        side = (3 * h + 2) * knots.chord[outer] + h * h * knots.chord[inner]
        knots.ratio[k], knots.slope[k] = h + 1, side / (h + 1)
    ahead = load_pair(knots.inverse_width, piece)
    ratio, side = load_pair(knots.ratio, end), load_pair(knots.slope, end)
    return ratio, side, load_pair(_ONES, 0), ahead, 3 * ahead * load_pair(knots.chord, piece)


@inlined
def _eliminate(knots: Knots, k: int, piece: int, row: _Row) -> _Row:
    """Put a sweep's last row into the equations at ``k``, from which this ``piece`` leads on."""
    ratio, side, denominator, behind, side_behind = row
    ahead = load_pair(knots.inverse_width, piece)
    side_ahead = 3 * ahead * load_pair(knots.chord, piece)
    side = (side_behind + side_ahead) * denominator - behind * side
    ratio, denominator = ahead * denominator, 2 * (behind + ahead) * denominator - behind * ratio
    pivot = 1 / denominator
    store(knots.ratio, k, ratio * pivot)
    store(knots.slope, k, side * pivot)
    return ratio, side, denominator, ahead, side_ahead


@inlined
def _cancelled(row: _Row) -> _Row:
    ratio, side, denominator, ahead, side_ahead = row
    return ratio / denominator, side / denominator, load_pair(_ONES, 0), ahead, side_ahead


@inlined
def _substitute(knots: Knots, k: int, known: Lanes) -> Lanes:
    """The slopes at ``k``, given those of the next knots inward."""
    slopes = load_pair(knots.slope, k) - load_pair(knots.ratio, k) * known
    store(knots.slope, k, slopes)
    return slopes


@inlined
def _mean_cubics(knots: Knots, count: int) -> None:
    """From each knot to the next, of either envelope, their mean is one cubic."""
    for k in range(0, count - 3, WIDTH):
        (a0, a1, a2, a3), (b0, b1, b2, b3) = _cubics(knots, k), _cubics(knots, k + 1)
        # The cubic that began one knot earlier is moved to the same origin.
        d = load(knots.step, k + 1) - load(knots.step, k)
        store(knots.cubic[0], k, 0.5 * (b0 + a0 + d * (a1 + d * (a2 + d * a3))))
        store(knots.cubic[1], k, 0.5 * (b1 + a1 + d * (2 * a2 + 3 * d * a3)))
        store(knots.cubic[2], k, 0.5 * (b2 + a2 + 3 * d * a3))
        store(knots.cubic[3], k, 0.5 * (b3 + a3))


@inlined
def _cubics(knots: Knots, k: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The coefficients of the pieces that start at eight knots, from their ends' slopes."""
    slope, chord = load(knots.slope, k), load(knots.chord, k)
    inverse_width = load(knots.inverse_width, k)
    bend = (slope + load(knots.slope, k + 2) - 2 * chord) * inverse_width
    return (
        load(knots.height, k),
        slope,
        (chord - slope) * inverse_width - bend,
        bend * inverse_width,
    )
