"""Noise as a sum of decaying and oscillating terms: its fit, and its Kalman forecast.

The filter's model is ``x(t + 1) = F x(t) + w(t)`` and ``y(t) = H(t) x(t)``, where the shocks ``w``
have the covariance ``Q``. Each state only decays, so ``F`` and ``Q`` are diagonal. An oscillation
is two states, which ``H(t)`` sees through a cosine and a sine.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from xclimmem.numerics.averages import valid_sums
from xclimmem.numerics.compiling import compiled
from xclimmem.numerics.noise.processes import Noise
from xclimmem.numerics.sharing import cached

# Stopping early keeps the variance spread over terms that the series cannot tell apart.
_ITERATIONS = 10
# A number that decays below this is set to zero, since arithmetic on subnormal numbers is slow.
_NEGLIGIBLE = 1e-200
# So many series are filtered side by side: the states are too few for loops over them to vectorise.
_BLOCK = 32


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
        """Raise Whittle's likelihood of each row, starting from equal variances. NaN is missing."""
        total, count = valid_sums(values, np.array([0, values.shape[1]]))
        centred = values - total / count.clip(1)
        centred[np.isnan(centred)] = 0
        waves = np.fft.rfft(centred)[:, 1:]
        power = (waves.real**2 + waves.imag**2) / count.clip(1)
        turn = np.exp(2j * np.pi * np.fft.rfftfreq(values.shape[1])[1:])
        pole = poles[:, None]
        spectra = (1 - abs(pole) ** 2) * sum(abs(1 - pole * t) ** -2 for t in (turn, 1 / turn)) / 2
        variance = power.mean(axis=1, keepdims=True)
        power = np.divide(power, variance, out=np.ones_like(power), where=variance > 0)
        shares = np.full((len(values), len(poles)), 1 / len(poles))
        for _ in range(_ITERATIONS):
            # The factor is the rising part of the likelihood's gradient over its falling part.
            precision = 1 / (shares @ spectra)
            shares *= ((power * precision * precision) @ spectra.T) / (precision @ spectra.T)
        return cls(poles, shares * variance)

    def variogram(self, size: int) -> np.ndarray:
        return self.variances @ (2 - 2 * (self.poles[:, None] ** np.arange(1, size)).real)

    def variance(self) -> np.ndarray:
        return self.variances.sum(axis=1)

    def fill(
        self, values: np.ndarray, start: np.ndarray, variance: np.ndarray | None = None
    ) -> None:
        """Replace each NaN by its mean given the row's values from ``start`` up to it.

        Before ``start`` that mean is zero. From there on, ``variance`` gets the variance around it.
        """
        expected, error = self._predict(values, start, with_variance=variance is not None)
        missing = np.isnan(values)
        np.copyto(values, expected, where=missing)
        if variance is not None:
            np.copyto(variance, error, where=missing)

    def innovations(self, values: np.ndarray) -> np.ndarray:
        """Each value less its mean given those before it, in standard deviations."""
        expected, variance = self._predict(values, np.zeros(len(values), int), with_variance=True)
        return (values - expected) / np.sqrt(np.where(variance > 0, variance, np.nan))

    def _predict(
        self, values: np.ndarray, start: np.ndarray, *, with_variance: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each step's mean given the values from ``start`` up to it, and its variance if asked."""
        term, F, H = _state_space(self.poles, values.shape[1])
        stationary = np.broadcast_to(self.variances[:, term], (len(values), len(term))).copy()
        expected, variance = np.zeros(values.shape), np.zeros(values.shape)
        values, start = np.ascontiguousarray(values, float), start.astype(np.int64)
        _filter(values, start, F, H, stationary, with_variance, expected, variance)
        return expected, variance


class _StateSpace(NamedTuple):
    """Each state's ``term``, the diagonal of ``F``, and ``H`` as (step, state)."""

    term: np.ndarray
    F: np.ndarray
    H: np.ndarray


@cached(4)
def _state_space(poles: np.ndarray, n_steps: int) -> _StateSpace:
    oscillating = np.flatnonzero(poles.imag)
    term = np.concatenate([np.arange(len(poles)), oscillating])
    phase = np.outer(np.arange(n_steps), np.angle(poles))
    H = np.hstack([np.cos(phase), np.sin(phase[:, oscillating])])
    return _StateSpace(term, abs(poles[term]), np.ascontiguousarray(H))


@compiled
def _filter(
    values: np.ndarray,
    start: np.ndarray,
    F: np.ndarray,
    H: np.ndarray,
    stationary: np.ndarray,
    with_variance: bool,
    expected: np.ndarray,
    variance: np.ndarray,
) -> None:
    """Write each row's ``expected`` values, and their ``variance`` if asked, a block at a time."""
    n_rows, n_steps = values.shape
    shape = n_steps - start.min(), _BLOCK
    y, prediction, S = np.empty(shape), np.empty(shape), np.empty(shape)
    for first in range(0, n_rows, _BLOCK):
        rows, n_informed = range(first, min(first + _BLOCK, n_rows)), len(y) if with_variance else 0
        initial = np.zeros((len(F), _BLOCK))
        y[:] = np.nan
        for s, row in enumerate(rows):
            for i in range(len(F)):
                initial[i, s] = stationary[row, i]
            for t, value in enumerate(values[row, start[row] :]):
                if not np.isnan(value):
                    y[t, s], n_informed = value, max(n_informed, t + 1)
        _filter_block(y, F, H, initial, n_informed, prediction, S)
        for s, row in enumerate(rows):
            for t in range(n_steps - start[row]):
                expected[row, start[row] + t] = prediction[t, s]
            for t in range(n_steps - start[row] if with_variance else 0):
                variance[row, start[row] + t] = S[t, s]


@compiled
def _filter_block(
    y: np.ndarray,
    F: np.ndarray,
    H: np.ndarray,
    stationary: np.ndarray,
    n_informed: int,
    prediction: np.ndarray,
    S: np.ndarray,
) -> None:
    """Write each step's ``prediction``, and for the first ``n_informed`` its variance ``S``.

    ``x`` is the mean of the states, and ``P`` their covariance, of which the lower half is kept.
    The last index, ``s``, counts the series. No ``y`` is known after those first steps.
    """
    n = len(F)
    x, PH, K = np.zeros((n, _BLOCK)), np.zeros((n, _BLOCK)), np.zeros(_BLOCK)
    P, innovation, precision = np.zeros((n, n, _BLOCK)), np.zeros(_BLOCK), np.zeros(_BLOCK)
    for i in range(n):
        for s in range(_BLOCK):
            P[i, i, s] = stationary[i, s]
    for t in range(len(y)):
        # prediction = H x
        for s in range(_BLOCK):
            prediction[t, s] = S[t, s] = 0
        for i in range(n):
            h = H[t, i]
            for s in range(_BLOCK):
                prediction[t, s] += h * x[i, s]

        if t < n_informed:
            # S = H P H'
            for i in range(n):
                for s in range(_BLOCK):
                    PH[i, s] = 0
                for j in range(n):
                    h, lower = H[t, j], P[max(i, j), min(i, j)]
                    for s in range(_BLOCK):
                        PH[i, s] += lower[s] * h
                h = H[t, i]
                for s in range(_BLOCK):
                    S[t, s] += h * PH[i, s]
            for s in range(_BLOCK):
                known = (S[t, s] > 0) & (not np.isnan(y[t, s]))
                innovation[s] = y[t, s] - prediction[t, s] if known else 0.0
                precision[s] = 1 / S[t, s] if known else 0.0
            for i in range(n):
                # K = P H' / S, or zero with no value to learn from, and x += K (y - H x)
                for s in range(_BLOCK):
                    K[s] = PH[i, s] * precision[s]
                    x[i, s] += K[s] * innovation[s]
                # P = F (P - K H P) F' + Q
                for j in range(i + 1):
                    decay = F[i] * F[j]
                    for s in range(_BLOCK):
                        P[i, j, s] = _flushed(decay * (P[i, j, s] - K[s] * PH[j, s]))
                renewed = 1 - F[i] ** 2
                for s in range(_BLOCK):
                    P[i, i, s] += renewed * stationary[i, s]

        # x = F x
        for i in range(n):
            decay = F[i]
            for s in range(_BLOCK):
                x[i, s] = _flushed(decay * x[i, s])


@compiled
def _flushed(value: float) -> float:
    return 0.0 if abs(value) < _NEGLIGIBLE else value
