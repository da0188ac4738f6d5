"""The residuals of detrended fluctuation analysis (DFA), about a polynomial in each window.

Windows are laid from each end of a series. Orders up to 3 take a fixed time for each window, from
running sums. Higher ones, and scales that rounding would spoil so, take explicit residuals.
"""

import numpy as np

from xclimmem.numerics.simd import dfa_residuals, dfa_sums
from xclimmem.numerics.simd.dfa_sums import WIDTH, Slots
from xclimmem.numerics.spans import Spans

# Where one scale fails the estimate of its rounding, the others must pass by this factor.
_SAFE_MARGIN = 10


def fluctuation(spans: Spans, scales: np.ndarray, order: int, accuracy: float = 1e-9) -> np.ndarray:
    """F(s) of finite series, as (series, scale), to a relative accuracy.

    The scales ascend, and none is longer than a series.
    """
    slots = Slots.by_scale(len(scales))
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
    if order <= dfa_sums.HIGHEST_ORDER:
        by_window, padded = slots.per_end.any(), dfa_sums.padded_length(spans.lengths)
        members, places = _blocks(spans.lengths if by_window else padded, spans.lengths)
        totals, rounding = dfa_sums.add_up(spans.take(members), scales, order, slots)
        squares = _by_series(totals, places) / steps
        least = np.fmin.reduceat(squares, slots.first, axis=1) if by_window else squares
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            margin = least * accuracy / _by_series(rounding, places)
    if len(again := np.flatnonzero(~(margin > 1).all(axis=1))):
        rest, sound = spans.take(again), margin[again] > _SAFE_MARGIN
        members, places = _blocks(rest.lengths, rest.lengths)
        wanted = ~sound[members].all(axis=1)
        totals = dfa_residuals.add_up(rest.take(members), scales, wanted, order, slots)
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
