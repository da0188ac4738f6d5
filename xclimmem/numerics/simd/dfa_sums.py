"""DFA's squared residuals at a fixed cost for each window, for eight series at once.

The squared residuals of the profile Y about a window's polynomial are ``sum Y² - sum_d p_d²``,
where ``p_d`` is Y's projection on the orthonormal (Gram) polynomial of degree d. Each projection is
a combination of the repeated running sums ``S0 = cumsum(Y)``, ``S1 = cumsum(S0)``, ... at the
window's two ends. So the sums are taken once, and serve every window of several scales.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xclimmem.numerics.compiling import aligned_zeros
from xclimmem.numerics.simd.interleaving import interleave
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    Lanes,
    gather,
    inlined,
    kernel,
    load,
    splat,
    store,
    where,
)
from xclimmem.numerics.spans import Spans

HIGHEST_ORDER = 3
# The sums serve a limited span of scales, and restart after so many windows, by order. Both keep
# them within a few digits of the residuals that are taken from their differences.
_SPAN_OF_SCALES = 7
_WINDOWS_PER_RESTART = {1: 4, 2: 2, 3: 2}
# By order, the relative error of F per unit of the ratio between those sums and the residuals.
_ERROR_PER_CANCELLATION = {1: 2e-15, 2: 2e-15, 3: 1e-14}

# The running sum of Y², and S0 to S3.
_Sums = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]


class Slots(NamedTuple):
    """Where the windows' sums of squares go.

    Those of scale ``k`` start at ``first[k]``, and at ``first[k] + per_end[k]`` for the windows
    from the end. If ``per_end[k]`` is 0, they are all added up in one slot.
    """

    first: np.ndarray
    per_end: np.ndarray
    size: int

    @classmethod
    def by_scale(cls, n_scales: int) -> "Slots":
        """One slot for all windows of each scale."""
        return cls(np.arange(n_scales), np.zeros(n_scales, np.int64), n_scales)


class _Gram(NamedTuple):
    """What turns a window's running sums into its projections, as (scale, ...).

    Attributes
    ----------
    carry
        ``carry[j]`` is how much of a sum at the window's start ends up ``j + 1`` sums higher.
    shape
        ``shape[d, j]`` is the weight of the window's own ``Sj`` in the polynomial of degree d.
    inverse_norm
        One over each polynomial's sum of squares.
    """

    carry: np.ndarray
    shape: np.ndarray
    inverse_norm: np.ndarray


class _Workspace(NamedTuple):
    """A block of series and its running sums, and where each lane's windows lie in a stretch.

    ``first_sums`` is the position in ``sums`` at which a lane's first window starts, and
    ``last_start`` says how many steps later its last one does.
    """

    block: np.ndarray
    sums: np.ndarray
    first_sums: np.ndarray
    last_start: np.ndarray


def padded_length(lengths: np.ndarray) -> np.ndarray:
    """Lengths rounded up to five binary digits. Series of one padded length can share a block.

    It alone decides where sums restart, so a series' neighbours cannot change its rounding.
    """
    grain = 2 ** (np.frexp(lengths)[1].astype(np.int64) - 5).clip(0)
    return -(-lengths // grain) * grain


def add_up(blocks: Spans, scales: np.ndarray, order: int, slots: Slots) -> tuple[np.ndarray, ...]:
    """The windows' squares as (block, slot, lane), and the rounding error of each scale's F².

    The blocks, and the series within each, run from the shortest to the longest.
    """
    padded = padded_length(blocks.lengths[:, 0])
    squares, uncancelled = (np.zeros((len(padded), n * WIDTH)) for n in (slots.size, len(scales)))
    # Lanes that have no window left read on, by up to a scale.
    reach = min(padded[-1], (_WINDOWS_PER_RESTART[order] + 1) * scales[-1]) + scales[-1] + 2
    workspace = _Workspace(
        aligned_zeros(padded[-1] * WIDTH),
        aligned_zeros((order + 2) * reach * WIDTH),
        np.empty(WIDTH, np.int64),
        np.empty(WIDTH),
    )
    for length in np.unique(padded).tolist():
        part = slice(*np.searchsorted(padded, [length, length + 1]))
        _add_blocks(
            Spans(blocks.flat, blocks.offsets[part], blocks.lengths[part]),
            _stretches(length, tuple(scales), order),
            scales,
            tuple(range(order + 1)),
            _gram(tuple(scales)),
            slots,
            workspace,
            (squares[part], uncancelled[part]),
        )
    rounding = uncancelled * (_ERROR_PER_CANCELLATION[order] / padded)[:, None]
    return squares.reshape(len(padded), -1, WIDTH), rounding.reshape(len(padded), -1, WIDTH)


@lru_cache(maxsize=256)
def _stretches(length: int, scales: tuple[int, ...], order: int) -> np.ndarray:
    """Rows of: where sums begin and end, where windows stop starting, and for which scales."""
    rows, first = [], 0
    while first < len(scales):
        stop = int(np.searchsorted(scales, _SPAN_OF_SCALES * scales[first], "right"))
        begin, longest = 0, scales[stop - 1]
        while (until := begin + _WINDOWS_PER_RESTART[order] * longest) + longest < length:
            rows.append((begin, until + longest, until, first, stop))
            begin = until
        rows.append((begin, length, length, first, stop))
        first = stop
    return np.array(rows, np.int64)


@lru_cache(maxsize=32)
def _gram(scales: tuple[int, ...]) -> _Gram:
    s = np.array(scales, float)
    carry = np.column_stack([s, s * (s + 1) / 2, s * (s + 1) * (s + 2) / 6])
    shape = np.zeros((len(s), 4, 3))
    shape[:, 1, 0] = -(s + 1) / 2
    shape[:, 2, 1] = -(s + 2) / 2
    shape[:, 2, 0] = (s + 1) * (s + 2) / 12
    shape[:, 3, 2] = -(s + 3) / 2
    shape[:, 3, 1] = (s + 2) * (s + 3) / 10
    shape[:, 3, 0] = -(s + 1) * (s + 2) * (s + 3) / 120
    factors = np.column_stack([s, (s * s - 1) / 12, (s * s - 4) / 60, (s * s - 9) / 140])
    norm = factors.cumprod(axis=1)
    return _Gram(carry, shape, 1 / np.where(norm, norm, 1))


@kernel
def _add_blocks(
    blocks: Spans,
    stretches: np.ndarray,
    scales: np.ndarray,
    degrees: tuple[int, ...],
    gram: _Gram,
    slots: Slots,
    workspace: _Workspace,
    out: tuple[np.ndarray, np.ndarray],
) -> None:
    """Add up each slot's squared residuals, and for each scale the Y² that they are left of."""
    # A tuple's length is part of its type, so each order is compiled without the others' branches.
    order = len(degrees) - 1
    (block, sums, first_sums, last_start), per_step = workspace, (order + 2) * WIDTH
    for b in range(len(blocks.lengths)):
        lengths, squares, uncancelled = blocks.lengths[b], out[0][b], out[1][b]
        interleave(blocks.flat, blocks.offsets[b], lengths, stretches[-1, 1], block)
        ragged = lengths[0] < lengths[WIDTH - 1]
        for i in range(len(stretches)):
            begin, end, until, first_scale, stop_scale = stretches[i]
            total = _running_sums(block, begin, end, order, sums)
            for k in range(first_scale, stop_scale):
                store(uncancelled, k * WIDTH, load(uncancelled, k * WIDTH) + total)
                scale, per_end = scales[k], slots.per_end[k]
                for from_end in range(2):
                    last = skew = -1
                    for lane in range(WIDTH if ragged else 1):
                        skew = (from_end * lengths[lane] - begin) % scale
                        latest = (
                            lengths[lane] - scale if lengths[lane] - scale < until else until - 1
                        )
                        first_sums[lane] = skew * per_step + lane
                        last_start[lane] = own = latest - begin - skew
                        last = own if own > last else last
                    slot = slots.first[k]
                    if per_end:
                        slot += from_end * per_end + (begin + skew) // scale
                    # Windows from the ends of series of unequal length do not line up.
                    staggered = ragged and from_end == 1
                    start, before = 0, _sums_at(sums, first_sums, 0, order, staggered)
                    while start <= last:
                        after = _sums_at(
                            sums, first_sums, (start + scale) * per_step, order, staggered
                        )
                        square = _residual_squares(before, after, order, gram, k)
                        if ragged:
                            square = where(load(last_start, 0) >= start, square, splat(0.0))
                        store(squares, slot * WIDTH, load(squares, slot * WIDTH) + square)
                        start, before = start + scale, after
                        slot += per_end > 0


@inlined
def _running_sums(block: np.ndarray, begin: int, end: int, order: int, sums: np.ndarray) -> Lanes:
    """Write the sums before each step from ``begin`` to ``end``, and return that of all Y².

    The profile and its sums are zero in the middle and run outward, which keeps them smallest.
    """
    middle, zero = (begin + end) // 2, splat(0.0)
    mean = zero
    for t in range(middle - begin):
        mean = mean + (load(block, (begin + t) * WIDTH) + load(block, (middle + t) * WIDTH))
    mean = mean * (0.5 / (middle - begin))

    y = squares = s0 = s1 = s2 = s3 = zero
    _keep(sums, middle - begin, order, (squares, s0, s1, s2, s3))
    for t in range(middle - 1, begin - 1, -1):
        squares, s0, s1, s2, s3 = squares - y * y, s0 - y, s1 - s0, s2 - s1, s3 - s2
        y = y - (load(block, t * WIDTH) - mean)
        _keep(sums, t - begin, order, (squares, s0, s1, s2, s3))

    y = squares = s0 = s1 = s2 = s3 = zero
    for t in range(middle, end):
        y = y + (load(block, t * WIDTH) - mean)
        squares = squares + y * y
        s0 = s0 + y
        s1 = s1 + s0
        s2 = s2 + s1
        s3 = s3 + s2
        _keep(sums, t + 1 - begin, order, (squares, s0, s1, s2, s3))
    return squares - load(sums, 0)


@inlined
def _keep(sums: np.ndarray, step: int, order: int, values: _Sums) -> None:
    """Store the sums that this order needs."""
    at = step * (order + 2) * WIDTH
    for i in range(HIGHEST_ORDER + 2):
        if i < order + 2:
            store(sums, at + i * WIDTH, values[i])


@inlined
def _sums_at(sums: np.ndarray, first: np.ndarray, at: int, order: int, staggered: bool) -> _Sums:
    """The sums that lie ``at`` beyond each lane's first. Those above the order are dummies."""
    s2_at, s3_at = (3 * WIDTH if order >= 2 else 0), (4 * WIDTH if order >= 3 else 0)
    if staggered:
        return (
            gather(sums, at, first),
            gather(sums, at + WIDTH, first),
            gather(sums, at + 2 * WIDTH, first),
            gather(sums, at + s2_at, first),
            gather(sums, at + s3_at, first),
        )
    at += first[0]
    return (
        load(sums, at),
        load(sums, at + WIDTH),
        load(sums, at + 2 * WIDTH),
        load(sums, at + s2_at),
        load(sums, at + s3_at),
    )


@inlined
def _residual_squares(before: _Sums, after: _Sums, order: int, gram: _Gram, k: int) -> Lanes:
    """``sum Y² - sum_d p_d²`` of one window of scale number ``k``, from the sums at its ends."""
    carry, shape, inverse_norm = gram.carry[k], gram.shape[k], gram.inverse_norm[k]
    squares, b0, b1, b2, b3 = before
    # s0 to s3 are the sums as if they had started from zero with the window.
    s0 = after[1] - b0
    s1 = after[2] - b1 - carry[0] * b0
    p1 = s1 + shape[1, 0] * s0
    rest = after[0] - squares - inverse_norm[0] * s0 * s0 - inverse_norm[1] * p1 * p1
    if order >= 2:
        s2 = after[3] - b2 - carry[0] * b1 - carry[1] * b0
        p2 = s2 + shape[2, 1] * s1 + shape[2, 0] * s0
        rest = rest - inverse_norm[2] * p2 * p2
        if order >= 3:
            s3 = after[4] - b3 - carry[0] * b2 - carry[1] * b1 - carry[2] * b0
            p3 = s3 + shape[3, 2] * s2 + shape[3, 1] * s1 + shape[3, 0] * s0
            rest = rest - inverse_norm[3] * p3 * p3
    return rest
