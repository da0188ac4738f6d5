"""Averages over DFA's windows: of powers of their fluctuation, and of products of two series'."""

from typing import NamedTuple, Self

import numpy as np

from xclimmem.numerics.compiling import compiled
from xclimmem.numerics.scaling.dfa import window_squares
from xclimmem.numerics.simd.lanes import WIDTH, load_at, splat, store_at, total
from xclimmem.numerics.spans import Spans

# A window of a standardised series is flat, but for rounding, below this mean square.
_FLAT = 1e-20
_FAR = 1e200


class Windows(NamedTuple):
    """Mean squared residuals as (series, window), with each scale's between two ``edges``.

    A window that a series lacks, or that is left out, is NaN.
    """

    squares: np.ndarray
    edges: np.ndarray

    @classmethod
    def of(cls, spans: Spans, scales: np.ndarray, order: int) -> Self:
        """Detrend the windows of series without gaps."""
        by_scale = window_squares(spans, scales, order)
        squares = np.ascontiguousarray(np.hstack(by_scale))
        return cls(squares, np.cumsum([0, *(part.shape[1] for part in by_scale)]))

    def log_fluctuations(self, moments: np.ndarray) -> np.ndarray:
        """log F_q(s) for ascending moments, as (series, moment, scale), without flat windows."""
        means = np.empty((len(self.squares), len(moments), len(self.edges) - 1))
        room = np.empty((3, np.diff(self.edges).max() + WIDTH))
        _power_means(self.squares, self.edges, moments, room, means)
        powers = moments != 0
        means[:, powers] = np.log(means[:, powers]) / moments[powers, None]
        return means

    def with_partners(self, other: "Windows", partner: np.ndarray) -> np.ndarray:
        """The mean of our squares, of each partner's, and of their products: (3, series, scale)."""
        means = np.empty((3, len(partner), len(self.edges) - 1))
        _paired_means(self.squares, other.squares, partner, self.edges, means)
        return means


def window_steps(lengths: np.ndarray, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first step of each of the `Windows`, as (series, window), and each window's scale."""
    per_end = lengths.max() // scales
    sizes = np.repeat(scales, 2 * per_end)
    number = np.concatenate([np.tile(np.arange(n), 2) for n in per_end])
    from_end = np.concatenate([np.arange(2 * n) >= n for n in per_end])
    return number * sizes + from_end * np.repeat(lengths[:, None] % scales, 2 * per_end, 1), sizes


@compiled
def _power_means(
    squares: np.ndarray,
    edges: np.ndarray,
    moments: np.ndarray,
    room: np.ndarray,
    means: np.ndarray,
) -> None:
    """Outward from zero, each power is the last times a factor, which even steps share."""
    base, power, factor = room[0], room[1], room[2]
    for row in range(len(squares)):
        for k in range(len(edges) - 1):
            windows, count = squares[row, edges[k] : edges[k + 1]], 0
            n = len(windows)
            for i in range(n):
                base[i] = np.sqrt(windows[i]) if windows[i] > _FLAT else 0.0
                count += windows[i] > _FLAT
            for i in range(WIDTH):
                base[n + i] = 0
            for sign in (1, -1):
                for i in range(n + WIDTH):
                    power[i] = 1
                    if sign < 0:
                        base[i] = 1 / base[i] if base[i] > 0 else 0.0
                reached = rise = 0.0
                for place in range(len(moments)):
                    j = place if sign > 0 else len(moments) - 1 - place
                    step = sign * moments[j] - reached
                    if moments[j] == 0 and sign > 0:
                        means[row, j, k] = _sum_of_logs(base, n) / count
                    if step <= 0:
                        continue
                    if abs(step - rise) > 1e-12:
                        rise = step
                        _raise(base, n + WIDTH, step, factor)
                    summed, reached = splat(0), sign * moments[j]
                    for i in range(0, n, WIDTH):
                        value = load_at(power, i) * load_at(factor, i)
                        store_at(power, i, value)
                        summed = summed + value
                    means[row, j, k] = total(summed) / count


@compiled
def _raise(base: np.ndarray, n: int, exponent: float, out: np.ndarray) -> None:
    """The usual exponents need no call to ``pow``."""
    for i in range(n):
        out[i] = base[i] * base[i] if exponent == 2 else base[i]
    if exponent == 0.5:
        for i in range(n):
            out[i] = np.sqrt(base[i])
    elif exponent != 1 and exponent != 2:
        for i in range(n):
            out[i] = base[i] ** exponent


@compiled
def _sum_of_logs(values: np.ndarray, n: int) -> float:
    """Of those that are positive, with one logarithm for as many as a product can hold."""
    logs, product = 0.0, 1.0
    for i in range(n):
        product *= values[i] if values[i] > 0 else 1.0
        if not 1 / _FAR < product < _FAR:
            logs, product = logs + np.log(product), 1.0
    return logs + np.log(product)


@compiled
def _paired_means(
    ours: np.ndarray, theirs: np.ndarray, partner: np.ndarray, edges: np.ndarray, means: np.ndarray
) -> None:
    for row in range(len(ours)):
        for k in range(len(edges) - 1):
            x, y = ours[row, edges[k] : edges[k + 1]], theirs[partner[row], edges[k] : edges[k + 1]]
            xx = yy = both = count = 0.0
            for i in range(len(x)):
                if not np.isnan(x[i]):
                    xx, yy, both, count = xx + x[i], yy + y[i], both + x[i] * y[i], count + 1
            means[0, row, k], means[1, row, k] = xx / count, yy / count
            means[2, row, k] = both / count
