"""Fill the gaps of series from their surroundings, and say exactly what one fill does to noise."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xclimmem.numerics.compiling import compiled
from xclimmem.numerics.spans import Spans

# The lengths of gap between which a fill's effect is interpolated.
GAP_LENGTHS = np.array([1, *(k * 2**octave for octave in range(24) for k in (2, 3))])


class Filled(NamedTuple):
    """Filled copies of series, and what their gaps were like.

    Attributes
    ----------
    shares
        As (series, gap length): the share of the steps that lie in gaps of each of `GAP_LENGTHS`.
    crowding
        By what share of the variance of white noise, roughly, neighbouring gaps add more than
        each would alone, because they are filled from the same values.
    """

    spans: Spans
    shares: np.ndarray
    crowding: np.ndarray


def fill(spans: Spans) -> Filled:
    """Fill each NaN from the line through two means, one on either side of its gap.

    Each mean reaches as far out from the gap's edge as the step lies within it. So the fill joins
    the data at both edges, but does not stretch the noise of two values over a long gap. A series
    must start and end with a value.
    """
    count, longest = len(spans.lengths), int(spans.lengths.max())
    places = _places(2 ** longest.bit_length())
    out, crowding = np.empty((count, longest)), np.zeros(count)
    steps = np.zeros((count, len(GAP_LENGTHS)))
    _fill(spans, places, out, steps, crowding, np.empty(longest))
    shares = steps / spans.lengths[:, None]
    return Filled(Spans.of(out, 0, spans.lengths), shares, crowding / spans.lengths)


@lru_cache(maxsize=8)
def _places(size: int) -> np.ndarray:
    return np.interp(np.arange(size), GAP_LENGTHS, np.arange(len(GAP_LENGTHS)))


def variogram_change(variograms: np.ndarray, gap: int) -> np.ndarray:
    """What filling one gap adds to the sum over time of the mean squared differences, by lag.

    The variograms start at lag 1. The result has ``4 * gap`` fewer lags.
    """
    # The fill's error at each step of the gap, as weights on the gap and on as much either side.
    impulses, inside = np.eye(3 * gap), slice(gap, 2 * gap)
    cut = impulses.copy()
    cut[:, inside] = np.nan
    error = (fill(Spans.of(cut)).spans.rows() - impulses)[:, inside].T
    # Those weights sum to zero, so half the variogram stands in for minus the covariance.
    covariance, steps = -np.pad(variograms, [(0, 0), (1, 0)]) / 2, np.arange(3 * gap)
    n_lags = covariance.shape[1] - 4 * gap
    among = error @ covariance[:, abs(steps - steps[:, None])] @ error.T
    products = np.zeros((len(covariance), max(n_lags, gap)))
    products[:, :gap] = np.stack([among.trace(lag, 1, 2) for lag in range(gap)], axis=1)
    by_shift = np.array([error.trace(gap + shift) for shift in range(-2 * gap, 2 * gap + 1)])
    both_ways = covariance[:, abs(np.arange(-2 * gap, n_lags + 2 * gap))]
    with_data = [np.convolve(row, by_shift + by_shift[::-1], "valid") for row in both_ways]
    products = products[:, :n_lags] + with_data
    return 2 * (products[:, :1] - products[:, 1:])


@compiled
def _fill(
    spans: Spans,
    places: np.ndarray,
    out: np.ndarray,
    steps: np.ndarray,
    crowding: np.ndarray,
    positions: np.ndarray,
) -> None:
    """Fill each series, and add up its gaps' ``steps`` by length and their ``crowding``.

    ``places`` gives each length of gap a fractional index into `GAP_LENGTHS`. ``positions`` is a
    workspace.
    """
    for row in range(len(out)):
        length = spans.lengths[row]
        x, y = spans.flat[spans.offsets[row] :], out[row]
        for t in range(length):
            y[t] = x[t]
        t = last_stop = last_gap = 0
        while t < length:
            if not np.isnan(x[t]):
                t += 1
                continue
            start = t
            while np.isnan(x[t]):
                t += 1
            gap, run = t - start, start - last_stop
            _bridge(x, length, start, t, y, positions)
            node = int(places[gap])
            steps[row, node] += gap * (node + 1 - places[gap])
            steps[row, node + 1] += gap * (places[gap] - node)
            # Two gaps crowd each other if their fills reach the same values between them.
            if run < gap + last_gap:
                crowding[row] += gap * (last_gap or gap) / (2 * run)
            last_stop, last_gap = t, gap
        if length - last_stop < last_gap:
            crowding[row] += last_gap * last_gap / (2 * (length - last_stop))


@compiled
def _bridge(
    x: np.ndarray, length: int, start: int, stop: int, out: np.ndarray, positions: np.ndarray
) -> None:
    """Fill one gap with the line through the mean value, at its mean time, on either side.

    The first pass leaves the earlier side's means in ``out`` and ``positions``.
    """
    total, place, count = 0.0, 0.0, 0
    for t in range(start, stop):
        mirror = 2 * start - 1 - t
        if mirror >= 0 and not np.isnan(x[mirror]):
            total, place, count = total + x[mirror], place + mirror, count + 1
        out[t], positions[t] = total / count, place / count
    total, place, count = 0.0, 0.0, 0
    for t in range(stop - 1, start - 1, -1):
        mirror = 2 * stop - 1 - t
        if mirror < length and not np.isnan(x[mirror]):
            total, place, count = total + x[mirror], place + mirror, count + 1
        out[t] += (t - positions[t]) * (total - count * out[t]) / (place - count * positions[t])
