"""DFA's squared residuals at a fixed cost for each window, from repeated running sums."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from xclimmem.numerics.compiling import kernel
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    empty,
    greater,
    joined,
    lesser,
    load,
    load_at,
    splat,
    store,
    transposed,
    zeros,
)
from xclimmem.numerics.spans import Spans
from xclimmem.numerics.tracing import either, traced, where

HIGHEST_ORDER = 3
# The sums serve a limited span of scales, and restart after so many windows, by order. Both keep
# them within a few digits of the residuals that are taken from their differences.
_SPAN_OF_SCALES = 7
_WINDOWS_PER_RESTART = {1: 4, 2: 2, 3: 2}
# By order, the relative error of F per unit of the ratio between those sums and the residuals.
_ERROR_PER_CANCELLATION = {1: 2e-15, 2: 2e-15, 3: 1e-14}
_CONSTANTS = 13


class Slots(NamedTuple):
    """Where the windows' sums of squares go.

    Those of scale ``k`` start at ``first[k]``, and at ``first[k] + per_end[k]`` for the windows
    from the end. If ``per_end[k]`` is 0, they are all added up in one slot.
    """

    first: np.ndarray
    per_end: np.ndarray
    size: int


class _Windows(NamedTuple):
    """The scales with their `_gram` and their `Slots`."""

    scales: np.ndarray
    gram: np.ndarray
    first: np.ndarray
    per_end: np.ndarray


class _Room(NamedTuple):
    """Lanes of the series and of their sums, and where each lane's windows lie.

    Each number of ``degrees`` gets its own machine code.
    """

    block: np.ndarray
    sums: np.ndarray
    skews: np.ndarray
    lasts: np.ndarray
    degrees: tuple[int, ...]


def frame_of(lengths: np.ndarray) -> np.ndarray:
    """Lengths rounded up to five binary digits. Series of one frame can share a block.

    The frame alone decides where sums restart, so a series' neighbours cannot change its rounding.
    """
    grain = 2 ** (np.frexp(lengths)[1].astype(np.int64) - 5).clip(0)
    return -(-lengths // grain) * grain


def add_up(blocks: Spans, scales: np.ndarray, order: int, slots: Slots) -> tuple[np.ndarray, ...]:
    """The windows' squares as (block, slot, lane), and the rounding error of each scale's F².

    The blocks, and the series within each, run from the shortest to the longest.
    """
    frames = frame_of(blocks.lengths[:, 0])
    out, energy = (np.zeros((len(frames), n, WIDTH)) for n in (slots.size, len(scales)))
    # Lanes that have no window left read on, by up to a scale.
    reach = min(frames[-1], (_WINDOWS_PER_RESTART[order] + 1) * scales[-1]) + scales[-1] + 2
    places, degrees = (np.empty(WIDTH, np.int64), np.empty(WIDTH)), tuple(range(order + 1))
    room = _Room(empty(frames[-1]), zeros((order + 2) * reach), *places, degrees)
    windows = _Windows(scales, _gram(tuple(scales)), slots.first, slots.per_end)
    for frame in np.unique(frames).tolist():
        part = slice(*np.searchsorted(frames, [frame, frame + 1]))
        _add_blocks(
            Spans(blocks.flat, blocks.offsets[part], blocks.lengths[part]),
            _stretches(frame, tuple(scales), order),
            windows,
            room,
            out[part],
            energy[part],
        )
    return out, energy * (_ERROR_PER_CANCELLATION[order] / frames)[:, None, None]


@lru_cache(maxsize=256)
def _stretches(frame: int, scales: tuple[int, ...], order: int) -> np.ndarray:
    """Rows of: where sums begin and end, where windows stop starting, and for which scales."""
    rows, first = [], 0
    while first < len(scales):
        stop = int(np.searchsorted(scales, _SPAN_OF_SCALES * scales[first], "right"))
        begin, longest = 0, scales[stop - 1]
        while (until := begin + _WINDOWS_PER_RESTART[order] * longest) + longest < frame:
            rows.append((begin, until + longest, until, first, stop))
            begin = until
        rows.append((begin, frame, frame, first, stop))
        first = stop
    return np.array(rows, np.int64)


@lru_cache(maxsize=32)
def _gram(scales: tuple[int, ...]) -> np.ndarray:
    """Gram's polynomials of degree 0 to 3 in terms of the repeated sums, as (scale, constant)."""
    s = np.array(scales, float)
    carries = [s, s * (s + 1) / 2, s * (s + 1) * (s + 2) / 6]
    shapes = [(s + 1) / 2, (s + 2) / 2, (s + 1) * (s + 2) / 12, (s + 3) / 2, (s + 2) * (s + 3) / 10]
    shapes.append((s + 1) * (s + 2) * (s + 3) / 120)
    norms = np.cumprod([s, (s * s - 1) / 12, (s * s - 4) / 60, (s * s - 9) / 140], axis=0)
    return np.stack([*carries, *shapes, *(1 / np.where(norms, norms, 1))], axis=1)


@kernel
def _add_blocks(
    blocks: Spans,
    stretches: np.ndarray,
    windows: _Windows,
    room: _Room,
    out: np.ndarray,
    energy: np.ndarray,
) -> None:
    """Add the windows' squares to their slots, and to an energy the sums that they came from."""
    for b in range(out.shape[0]):
        shortest, frame, ragged = _lengths(blocks, b, stretches)
        whole = shortest & -WIDTH
        for t in range(0, whole, WIDTH):
            _gather_square(blocks, b, t, room)
        for t in range(whole, frame):
            _gather_step(blocks, b, t, room)
        for i in range(stretches.shape[0]):
            begin, middle, end, until, first, stop = _stretch(stretches, i)
            # All sums are zero in the middle and run outward from there, which keeps them smallest.
            mean = splat(0.0)
            for t in range(middle - begin):
                mean = _add_pair(room, begin, middle, t, mean)
            mean, state = mean * (0.5 / (middle - begin)), _at_rest(room)
            for t in range(middle, begin - 1, -1):
                state = _step_back(room, t, begin, mean, state)
            state = _at_rest(room)
            for t in range(middle, end):
                state = _step_on(room, t, begin, mean, state)
            for k in range(first, stop):
                _add_energy(room, state, energy, b, k)
                for from_end in range(2):
                    last = -1
                    for lane in range(WIDTH if ragged else 1):
                        last = _place(
                            blocks, b, lane, windows, k, from_end, begin, until, room, last
                        )
                    walk, slot, before = _first_window(windows, k, from_end, begin, ragged, room)
                    start = 0
                    while start <= last:
                        start, slot, before = _add_window(
                            room, walk, ragged, out, b, start, slot, before
                        )


@traced
def _lengths(blocks: Any, b: Any, stretches: Any) -> Any:
    """A block's shortest length, its frame, and whether any series is longer."""
    shortest = blocks.lengths[b, 0]
    return shortest, stretches[stretches.shape[0] - 1, 1], shortest < blocks.lengths[b, WIDTH - 1]


@traced
def _gather_square(blocks: Any, b: Any, t: Any, room: Any) -> None:
    rows = [load_at(blocks.flat, blocks.offsets[b, lane] + t) for lane in range(WIDTH)]
    for i, step in enumerate(transposed(rows)):
        store(room.block, t + i, step)


@traced
def _gather_step(blocks: Any, b: Any, t: Any, room: Any) -> None:
    """Each series is continued to the frame by its last value."""
    at = (blocks.offsets[b, i] + lesser(t, blocks.lengths[b, i] - 1) for i in range(WIDTH))
    store(room.block, t, joined([blocks.flat[position] for position in at]))


@traced
def _stretch(stretches: Any, i: Any) -> Any:
    begin, end, *rest = (stretches[i, column] for column in range(5))
    return begin, (begin + end) >> 1, end, *rest


@traced
def _add_pair(room: Any, begin: Any, middle: Any, t: Any, summed: Any) -> Any:
    return summed + (load(room.block, begin + t) + load(room.block, middle + t))


@traced
def _at_rest(room: Any) -> Any:
    """The profile, the sum of its squares, and its repeated sums, one for each degree."""
    return (splat(0.0),) * (len(room.degrees) + 2)


@traced
def _step_back(room: Any, t: Any, begin: Any, mean: Any, state: Any) -> Any:
    profile, *sums = state
    _keep(room, t - begin, sums)
    terms = [load(room.block, t - (t > 0)) - mean, profile * profile, profile, *sums[1:-1]]
    return tuple(old - term for old, term in zip(state, terms, strict=True))


@traced
def _step_on(room: Any, t: Any, begin: Any, mean: Any, state: Any) -> Any:
    profile = state[0] + (load(room.block, t) - mean)
    sums = [state[1] + profile * profile, state[2] + profile]
    for old in state[3:]:
        sums.append(old + sums[-1])
    _keep(room, t - begin + 1, sums)
    return profile, *sums


def _keep(room: Any, step: Any, sums: list[Any]) -> None:
    for i, summed in enumerate(sums):
        store(room.sums, step * len(sums) + i, summed)


@traced
def _add_energy(room: Any, state: Any, energy: Any, b: Any, k: Any) -> None:
    row = b * energy.shape[1] + k
    store(energy, row, load(energy, row) + (state[1] - load(room.sums, 0)))


@traced
def _place(
    blocks: Any,
    b: Any,
    lane: Any,
    windows: Any,
    k: Any,
    from_end: Any,
    begin: Any,
    until: Any,
    room: Any,
    last: Any,
) -> Any:
    """Note where a lane's first window starts in a stretch, and how much later its last does."""
    scale, length = windows.scales[k], blocks.lengths[b, lane]
    room.skews[lane] = skew = (from_end * length - begin) % scale
    room.lasts[lane] = own = lesser(length - scale, until - 1) - begin - skew
    return greater(own, last)


@traced
def _first_window(windows: Any, k: Any, from_end: Any, begin: Any, ragged: Any, room: Any) -> Any:
    """What all windows of a scale share; the first one's slot; and the sums where it starts."""
    scale, per_end, skew = windows.scales[k], windows.per_end[k], room.skews[0]
    level = from_end * ragged < 1
    slot = either(per_end < 1, lambda: 0, lambda: from_end * per_end + (begin + skew) // scale)
    gram = tuple(windows.gram[k, i] for i in range(_CONSTANTS))
    return (
        (scale, skew, level, per_end > 0, gram),
        windows.first[k] + slot,
        _sums_at(room, 0, skew, level),
    )


def _sums_at(room: Any, step: Any, skew: Any, level: Any) -> Any:
    """So many steps into the windows, which start at one ``skew`` if they are ``level``."""
    n = len(room.degrees) + 1

    def skewed() -> Any:
        at = [(step + room.skews[lane]) * (n * WIDTH) + lane for lane in range(WIDTH)]
        return tuple(joined([room.sums[first + i * WIDTH] for first in at]) for i in range(n))

    return either(
        level, lambda: tuple(load(room.sums, (step + skew) * n + i) for i in range(n)), skewed
    )


@traced
def _add_window(
    room: Any, walk: Any, ragged: Any, out: Any, b: Any, start: Any, slot: Any, before: Any
) -> Any:
    """Add one window's squared residuals to its slot, and go on to the next."""
    scale, skew, level, apart, gram = walk
    after = _sums_at(room, start + scale, skew, level)
    carries, shapes, norms = gram[:3], iter(gram[3:9]), gram[9:]
    square, moments = after[0] - before[0], []
    for degree in range(len(room.degrees)):
        moment = after[degree + 1] - before[degree + 1]
        for lower in range(degree):
            moment = moment - carries[lower] * before[degree - lower]
        moments.append(along := moment)
        for i, lower_moment in enumerate(moments[-2::-1]):
            along = (
                along + next(shapes) * lower_moment
                if i % 2
                else along - next(shapes) * lower_moment
            )
        square = square - norms[degree] * along * along
    square = either(
        ragged < 1, lambda: square, lambda: where(load_at(room.lasts, 0) >= start, square, 0.0)
    )
    row = b * out.shape[1] + slot
    store(out, row, load(out, row) + square)
    return start + scale, slot + apart, after
