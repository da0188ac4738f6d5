"""Noise as a sum of decaying and oscillating terms: its fit, and its Kalman forecast."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from xclimmem.numerics.averages import valid_sums
from xclimmem.numerics.bayes.matrices import clear
from xclimmem.numerics.compiling import inner, kernel, readable
from xclimmem.numerics.noise.processes import Noise
from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import WIDTH, load, or_else, root, splat, store

# Stopping early keeps the variance spread over terms that the series cannot tell apart.
_ITERATIONS = 10
_STRIDE = 64


@dataclass(frozen=True, eq=False)
class DampedSum(Noise):
    """Independent terms, each with the autocorrelation ``Re(pole ** lag)``.

    A pole of zero is white noise, a real one AR(1), and a complex one a damped oscillation. All
    processes share the ``poles``, and have their own ``variances``, as (process, term).
    """

    poles: np.ndarray
    variances: np.ndarray

    @classmethod
    def fit(cls, poles: np.ndarray, values: np.ndarray) -> Self:
        """Climb Whittle's likelihood of each row from equal variances. NaN is missing."""
        total, count = valid_sums(values, np.array([0, values.shape[1]]))
        centred = values - total / count.clip(1)
        centred[np.isnan(centred)] = 0
        waves = np.fft.rfft(centred)[:, 1:]
        power = (waves.real**2 + waves.imag**2) / count.clip(1)
        turn = np.exp(2j * np.pi * np.fft.rfftfreq(values.shape[1])[1:])
        pole = poles[:, None]
        spectra = (1 - abs(pole) ** 2) * sum(abs(1 - pole * t) ** -2 for t in (turn, 1 / turn)) / 2
        total = power.mean(axis=1, keepdims=True)
        power = np.divide(power, total, out=np.ones_like(power), where=total > 0)
        shares = np.full((len(values), len(poles)), 1 / len(poles))
        for _ in range(_ITERATIONS):
            precision = 1 / (shares @ spectra)
            shares *= ((power * precision * precision) @ spectra.T) / (precision @ spectra.T)
        return cls(poles, shares * total)

    def variogram(self, size: int) -> np.ndarray:
        return self.variances @ (2 - 2 * (self.poles[:, None] ** np.arange(1, size)).real)

    def variance(self) -> np.ndarray:
        return self.variances.sum(axis=1)

    def fill(
        self, values: np.ndarray, start: np.ndarray, variance: np.ndarray | None = None
    ) -> None:
        """Replace each NaN by its mean given the row's values from ``start`` up to it.

        Before ``start`` that is zero. From there on, ``variance`` gets that of each such step.
        Both arrays are C-ordered.
        """
        self._filter(values, start, np.empty((0, 0)) if variance is None else variance, False)

    def innovations(self, values: np.ndarray) -> np.ndarray:
        """Each value less its mean given those before it, in standard deviations."""
        found = np.array(values, float, order="C")
        self._filter(found, np.zeros(len(values), int), np.empty((0, 0)), True)
        return found

    def _filter(
        self, values: np.ndarray, start: np.ndarray, variance: np.ndarray, whiten: bool
    ) -> None:
        term, states = _states(self.poles, values.shape[1])
        n, longest = len(term), values.shape[1] - start.min()
        blocks = map(lanes.empty, (longest, longest, 3 * n, n * n))
        room = _Room._make([*blocks, np.empty(WIDTH, np.int64), np.empty(n)])
        own = np.array(np.broadcast_to(self.variances[:, term], (len(values), n)), order="C")
        _filter(
            readable(values).reshape(-1),
            start.astype(np.int64),
            (own, *states),
            whiten,
            room,
            (values, variance),
        )


class _Room(NamedTuple):
    """Lanes of values, of their variance, of the states and of what is known of those."""

    values: np.ndarray
    variance: np.ndarray
    states: np.ndarray
    known: np.ndarray
    starts: np.ndarray
    seen: np.ndarray


def _states(poles: np.ndarray, n_steps: int) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
    """Each state's term; and what a step keeps of it, with its phase in and between `_STRIDE`s.

    An oscillation is two states that only decay, and are seen through a cosine and a sine.
    """
    term = np.concatenate([np.arange(len(poles)), np.flatnonzero(poles.imag)])
    turn, lag = 1j * np.angle(poles[term]), 0.5j * np.pi * (np.arange(len(term)) >= len(poles))
    within, between = np.arange(_STRIDE)[:, None], np.arange(0, n_steps, _STRIDE)[:, None]
    return term, (abs(poles[term]), np.exp(within * turn - lag), np.exp(between * turn))


@kernel
def _filter(
    flat: np.ndarray,
    start: np.ndarray,
    noise: tuple[np.ndarray, ...],
    whiten: bool,
    room: _Room,
    out: tuple[np.ndarray, np.ndarray],
) -> None:
    (variances, keep, within, between), (values, variance) = noise, out
    (n_series, n_steps), n = values.shape, len(keep)
    for first in range(0, n_series, WIDTH):
        count, begin, end = min(WIDTH, n_series - first), n_steps, 0
        for row in range(first, first + count):
            stop = n_steps
            while (
                stop > end and not len(variance) and values[row, stop - 1] != values[row, stop - 1]
            ):
                stop -= 1
            begin, end = min(begin, start[row]), stop
        clear(room.states, 3 * n)
        clear(room.known, n * n)
        for lane in range(WIDTH):
            row = first + lane % count
            room.starts[lane] = row * n_steps + begin
            for i in range(n):
                room.states[(n + i) * WIDTH + lane] = variances[row, i]
        lanes.interleave(flat, room.starts, n_steps - begin, room.values)
        for lane in range(count):
            for t in range(start[first + lane] - begin):
                room.values[t * WIDTH + lane] = np.nan
        for t in range(begin, n_steps):
            for i in range(n):
                a, b = within[t % _STRIDE, i], between[t // _STRIDE, i]
                room.seen[i] = a.real * b.real - a.imag * b.imag
            _step(room, t - begin, keep, room.seen, t < end, whiten)
        for lane in range(count):
            row, own = values[first + lane], start[first + lane]
            past, future = row[:own], row[own:]
            for t in range(own):
                past[t] = past[t] if past[t] == past[t] else 0.0
            for t in range(len(future)):
                future[t] = room.values[(own - begin + t) * WIDTH + lane]
            for t in range(own, variance.shape[1]):
                variance[first + lane, t] = room.variance[(t - begin) * WIDTH + lane]


@inner
def _step(
    room: _Room, t: int, keep: np.ndarray, seen: np.ndarray, learns: bool, whiten: bool
) -> None:
    """The states' rows are their means, their variances, and their covariances with this step.

    ``known`` is the lower half of their stationary covariance less their present one.
    """
    states, known, n, value = room.states, room.known, len(keep), load(room.values, t)
    mean = variance = surprise = zero = splat(0.0)
    for i in range(n):
        mean = mean + splat(seen[i]) * load(states, i)
    if learns:
        for i in range(n):
            weight = splat(seen[i])
            shared = weight * (load(states, n + i) - load(known, i * n + i))
            for j in range(i):
                part = load(known, i * n + j)
                shared = shared - part * splat(seen[j])
                store(states, 2 * n + j, load(states, 2 * n + j) - part * weight)
            store(states, 2 * n + i, shared)
        for i in range(n):
            variance = variance + splat(seen[i]) * load(states, 2 * n + i)
        # It is NaN where there is no value, or no noise.
        precision = splat(1.0) / variance + zero * value / root(variance)
        for i in range(n):
            gain, kept = load(states, 2 * n + i) * or_else(precision, zero), splat(keep[i])
            for j in range(i + 1):
                part = load(known, i * n + j) + gain * load(states, 2 * n + j)
                store(known, i * n + j, _flushed(part * kept * splat(keep[j])))
        surprise = or_else((value - mean) * precision, zero)
        store(room.variance, t, variance - or_else(variance + zero * value, zero))
    for i in range(n):
        state = load(states, i) + surprise * load(states, 2 * n + i)
        store(states, i, _flushed(state * splat(keep[i])))
    if whiten:
        store(room.values, t, (value - mean) / root(variance) + zero / variance)
    else:
        store(room.values, t, or_else(value, mean))


@inner
def _flushed(value: Any) -> Any:
    """Zero in place of what would decay to a subnormal number, as those are slow."""
    return (value + splat(1e-200)) - splat(1e-200)
