"""The residuals of detrended fluctuation analysis (DFA), about a polynomial in each window.

Windows are laid from each end of a series. Orders up to 3 take a fixed time for each window, from
running sums. Higher ones, and scales that rounding would spoil so, take explicit residuals.
"""

from functools import lru_cache

import numpy as np

from xclimmem.numerics.compiling import inner, kernel
from xclimmem.numerics.noise.processes import basis
from xclimmem.numerics.simd import dfa_sums as running
from xclimmem.numerics.simd.dfa_sums import Slots
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    empty,
    interleave,
    load,
    splat,
    store,
)
from xclimmem.numerics.spans import Spans

# Where one scale fails the estimate of its rounding, the others must pass by this factor.
_SAFE_MARGIN = 10


def fluctuation(spans: Spans, scales: np.ndarray, order: int, accuracy: float = 1e-9) -> np.ndarray:
    """F(s) of finite series, as (series, scale), to a relative accuracy.

    The scales ascend, and none is longer than a series.
    """
    slots = Slots(np.arange(len(scales)), 0 * scales, len(scales))
    steps = 2 * (spans.lengths[:, None] // scales) * scales
    return np.sqrt(_mean_squares(spans, scales, order, accuracy, slots, steps))


def window_squares(
    spans: Spans, scales: np.ndarray, order: int, accuracy: float = 1e-6
) -> list[np.ndarray]:
    """For each scale, every window's mean squared residual, as (series, window).

    Half the columns are laid from the start and half from the end, each in the order of time.
    A series that is shorter than the longest has NaN in the last columns of either half.
    """
    per_end = spans.lengths.max() // scales
    stops = np.cumsum(2 * per_end)
    slots = Slots(stops - 2 * per_end, per_end, int(stops[-1]))
    sizes = np.repeat(scales, 2 * per_end)
    ends = sizes * np.concatenate([np.tile(np.arange(1, n + 1), 2) for n in per_end])
    steps = np.where(ends <= spans.lengths[:, None], sizes, np.nan)
    return np.split(_mean_squares(spans, scales, order, accuracy, slots, steps), stops[:-1], axis=1)


def _mean_squares(
    spans: Spans, scales: np.ndarray, order: int, accuracy: float, slots: Slots, steps: np.ndarray
) -> np.ndarray:
    """Each slot's sum of squares over its number of steps, by the fastest method that is sound."""
    squares, margin = np.empty(steps.shape), np.zeros((len(steps), len(scales)))
    if order <= running.HIGHEST_ORDER:
        apart, frames = slots.per_end.any(), running.frame_of(spans.lengths)
        members, places = _blocks(spans.lengths if apart else frames, spans.lengths)
        totals, rounding = running.add_up(spans.take(members), scales, order, slots)
        squares = _by_series(totals, places) / steps
        least = np.fmin.reduceat(squares, slots.first, axis=1) if apart else squares
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            margin = least * accuracy / _by_series(rounding, places)
    if len(again := np.flatnonzero(~(margin > 1).all(axis=1))):
        rest, sound = spans.take(again), margin[again] > _SAFE_MARGIN
        members, places = _blocks(rest.lengths, rest.lengths)
        totals = np.zeros((len(members), slots.size, WIDTH))
        bases, room = _bases(tuple(scales), order), (empty(rest.lengths.max()), empty(scales[-1]))
        wanted = ~sound[members].all(axis=1)
        _by_projection(rest.take(members), scales, wanted, bases, slots, room, totals)
        kept = sound.repeat(np.diff(slots.first, append=slots.size), axis=1)
        squares[again] = np.where(kept, squares[again], _by_series(totals, places) / steps[again])
    return squares


def _blocks(kinds: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Blocks of series of one kind, shortest first, as (block, lane); and each series' place."""
    by_length = np.argsort(lengths, kind="stable")
    groups = np.split(by_length, np.flatnonzero(np.diff(kinds[by_length])) + 1)
    members = np.concatenate([np.append(g, g[-1:].repeat(-len(g) % WIDTH)) for g in groups])
    places = np.empty(len(lengths), np.int64)
    places[members] = np.arange(len(members))
    return members.reshape(-1, WIDTH), places


def _by_series(blocks: np.ndarray, places: np.ndarray) -> np.ndarray:
    return blocks[places // WIDTH, :, places % WIDTH]


@lru_cache(maxsize=32)
def _bases(scales: tuple[int, ...], order: int) -> np.ndarray:
    return np.ascontiguousarray(np.hstack([basis(scale, order) for scale in scales]))


@kernel
def _by_projection(
    spans: Spans,
    scales: np.ndarray,
    wanted: np.ndarray,
    bases: np.ndarray,
    slots: Slots,
    room: tuple[np.ndarray, np.ndarray],
    out: np.ndarray,
) -> None:
    """Add each window's explicit residuals to its slot, at the scales ``wanted`` (block, scale).

    A block's series have one length.
    """
    for b in range(len(out)):
        (block, profile), length = room, spans.lengths[b, 0]
        column = 0 * length
        interleave(spans.flat, spans.offsets[b], length, block)
        for k, scale in enumerate(scales):
            for from_end in range(2 * wanted[b, k]):
                slot = slots.first[k] + from_end * slots.per_end[k]
                for start in range(from_end * (length % scale), length - scale + 1, scale):
                    square = _detrend(block, start, scale, bases, column, profile)
                    store(out[b], slot, load(out[b], slot) + square)
                    slot += slots.per_end[k] > 0
            column += scale


@inner
def _detrend(
    block: np.ndarray, start: int, scale: int, bases: np.ndarray, column: int, profile: np.ndarray
) -> np.ndarray:
    """One window's sum of squared residuals. Each pass takes out one degree and finds the next."""
    level, running, share = load(block, start), splat(0), splat(0)
    for t in range(scale):
        running = running + (load(block, start + t) - level)
        store(profile, t, running)
        share = share + running * splat(bases[0, column + t])
    for degree in range(1, len(bases)):
        following = splat(0)
        for t in range(scale):
            rest = load(profile, t) - share * splat(bases[degree - 1, column + t])
            store(profile, t, rest)
            following = following + rest * splat(bases[degree, column + t])
        share = following
    total = splat(0)
    for t in range(scale):
        rest = load(profile, t) - share * splat(bases[len(bases) - 1, column + t])
        total = total + rest * rest
    return total
