"""Haar fluctuations: the difference between the means of a window's two halves."""

import numpy as np

from xclimmem.numerics.compiling import compiled, compiled_sums
from xclimmem.numerics.spans import Spans


def fluctuation(spans: Spans, scales: np.ndarray, detrend: bool) -> np.ndarray:
    """The root mean square over every position of the window, as (series, scale).

    With ``detrend``, it is that about each series' least-squares line.
    """
    halves, squares = scales // 2, np.empty((len(spans.lengths), len(scales)))
    _mean_squares(spans, halves, detrend, np.zeros(spans.lengths.max() + 1), squares)
    return np.sqrt(squares) / halves


@compiled
def _mean_squares(
    spans: Spans, halves: np.ndarray, detrend: bool, profile: np.ndarray, out: np.ndarray
) -> None:
    """Of the late half's sum less the early half's. ``profile`` is a workspace that starts at 0."""
    for row in range(len(out)):
        x, n = spans.flat[spans.offsets[row] :], spans.lengths[row]
        total = moment = 0.0
        for t in range(n):
            # A level changes no fluctuation, but a large one would cost the sums their digits.
            value = x[t] - x[0]
            total += value
            moment += (t - (n - 1) / 2) * value
            profile[t + 1] = total
        slope = 12 * moment / (n * (n * n - 1.0)) if detrend else 0.0
        for k, half in enumerate(halves):
            out[row, k] = _mean_square(profile[: n + 1], half, slope * half * half)


@compiled_sums
def _mean_square(profile: np.ndarray, half: int, due_to_trend: float) -> float:
    start, middle, end = profile, profile[half:], profile[2 * half :]
    total = 0.0
    for t in range(len(end)):
        late, early = end[t] - middle[t], middle[t] - start[t]
        difference = late - early - due_to_trend
        total += difference * difference
    return total / len(end)
