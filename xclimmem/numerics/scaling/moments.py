"""Averages over DFA's windows: of powers of their fluctuation, and of products of two series'."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from xclimmem.numerics.scaling.dfa import window_squares
from xclimmem.numerics.spans import Spans

# A window of a standardised series is flat, but for rounding, below this mean square.
_FLAT = 1e-20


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
        is_used = self.squares > _FLAT
        # A window that is not used gets 1, which is safe to invert and adds no logarithm.
        f = np.where(is_used, self.squares, 1)
        f, used = np.sqrt(f, out=f), is_used.astype(float)
        count = self._sums(used)
        logs = np.empty((len(f), len(moments), len(self.edges) - 1))
        if 0 in moments:
            logs[:, moments == 0] = (self._sums(np.log(f)) / count)[:, None]
        positive, negative = np.flatnonzero(moments > 0), np.flatnonzero(moments < 0)[::-1]
        for base, places in ((f, positive), (1 / f, negative)):
            for j, power in zip(places, _powers(base, abs(moments[places]), used), strict=True):
                logs[:, j] = np.log(self._sums(power) / count) / moments[j]
        return logs

    def with_partners(self, other: "Windows", partner: np.ndarray) -> tuple[np.ndarray, ...]:
        """The means of our squares, of each partner's, and of their products, as (series, scale).

        A series and its partner have the same windows.
        """
        ours, theirs = np.fmax(self.squares, 0), np.fmax(other.squares, 0)
        count = self._sums(np.isfinite(other.squares).astype(float))[partner]
        sums = self._sums(ours), self._sums(theirs)[partner], self._sums(ours * theirs[partner])
        return tuple(total / count for total in sums)

    def _sums(self, values: np.ndarray) -> np.ndarray:
        """Over the windows of each scale."""
        return np.add.reduceat(values, self.edges[:-1], axis=1)


def _powers(base: np.ndarray, exponents: np.ndarray, used: np.ndarray) -> Iterator[np.ndarray]:
    """``used * base**q`` for each ascending q, in one array that is overwritten.

    Raising to a power is slow. So each is the last times a factor, which even steps of q share.
    """
    power, factor, last_step = used.copy(), base, 1.0
    for step in np.diff(exponents, prepend=0).tolist():
        if abs(step - last_step) > 1e-12:
            factor, last_step = base**step, step
        power *= factor
        yield power


def window_steps(lengths: np.ndarray, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first step of each of the `Windows`, as (series, window), and each window's scale."""
    per_end = lengths.max() // scales
    sizes = np.repeat(scales, 2 * per_end)
    number = np.concatenate([np.tile(np.arange(n), 2) for n in per_end])
    from_end = np.concatenate([np.arange(2 * n) >= n for n in per_end])
    return number * sizes + from_end * np.repeat(lengths[:, None] % scales, 2 * per_end, 1), sizes
