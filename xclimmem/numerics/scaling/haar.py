"""Haar fluctuations: the difference between the means of a window's two halves."""

import numpy as np

from xclimmem.numerics.compiling import compiled
from xclimmem.numerics.simd.lanes import WIDTH, load_at, splat, total
from xclimmem.numerics.spans import Spans


def fluctuation(spans: Spans, scales: np.ndarray, detrend: bool) -> np.ndarray:
    """The root mean square over every position of the window, as (series, scale).

    With ``detrend``, it is that about each series' least-squares line.
    """
    squares, halves = np.empty((len(spans.lengths), len(scales))), scales // 2
    _squares(spans, halves, detrend, np.zeros(spans.lengths.max() + 1), squares)
    return np.sqrt(squares / (spans.lengths[:, None] + 1 - 2 * halves)) / halves


@compiled
def _squares(
    spans: Spans,
    halves: np.ndarray,
    detrend: bool,
    profile: np.ndarray,
    out: np.ndarray,
) -> None:
    """Sum the squared second differences of the cumulative sum, at each lag of ``halves``."""
    for row in range(len(out)):
        first, n, running, area = spans.offsets[row], spans.lengths[row], 0.0, 0.0
        for t in range(n):
            running += spans.flat[first + t] - spans.flat[first]
            profile[t + 1], area = running, area + running
        slope = detrend * (running * (n + 1) / 2 - area) * 12 / (n * (n * n - 1.0))
        for k in range(len(halves)):
            half, count = halves[k], n + 1 - 2 * halves[k]
            line, whole, squares = slope * half * half, count & -WIDTH, splat(0.0)
            for t in range(0, whole, WIDTH):
                ends = load_at(profile, t) + load_at(profile, t + 2 * half) - line
                steps = ends - 2.0 * load_at(profile, t + half)
                squares = squares + steps * steps
            out[row, k] = total(squares)
            for t in range(whole, count):
                step = profile[t] + profile[t + 2 * half] - line - 2 * profile[t + half]
                out[row, k] += step * step
