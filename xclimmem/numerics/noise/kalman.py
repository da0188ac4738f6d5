"""Noise as a sum of decaying and oscillating terms: its fit, and its Kalman forecast.

The filter's model is ``x(t + 1) = F x(t) + w(t)`` and ``y(t) = H(t) x(t)``, where the shocks ``w``
have the covariance ``Q``. Each state only decays, so ``F`` and ``Q`` are diagonal. An oscillation
is two states, which ``H(t)`` sees through a cosine and a sine.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from xclimmem.numerics.averages import valid_sums
from xclimmem.numerics.compiling import compiled, compiled_sums
from xclimmem.numerics.noise.processes import Noise
from xclimmem.numerics.sharing import cached

# Stopping early keeps the variance spread over terms that the series cannot tell apart.
_ITERATIONS = 10
# A number that decays below this is set to zero, since arithmetic on subnormal numbers is slow.
_NEGLIGIBLE = 1e-200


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
        known = ~np.isnan(values)
        # The gains depend on where the values are, not on what they are. So the samples of one
        # series, which are consecutive rows, share them.
        new_gains = np.ones(len(values), bool)
        new_gains[1:] = _changes(stationary) | _changes(known) | _changes(start[:, None])
        expected, variance = np.zeros(values.shape), np.zeros(values.shape)
        values, start = np.ascontiguousarray(values, float), start.astype(np.int64)
        _filter(values, start, new_gains, F, H, stationary, with_variance, expected, variance)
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


def _changes(rows: np.ndarray) -> np.ndarray:
    return (rows[1:] != rows[:-1]).any(axis=1)


@compiled
def _filter(
    values: np.ndarray,
    start: np.ndarray,
    new_gains: np.ndarray,
    F: np.ndarray,
    H: np.ndarray,
    stationary: np.ndarray,
    with_variance: bool,
    expected: np.ndarray,
    variance: np.ndarray,
) -> None:
    """Write each row's ``expected`` values, and their ``variance`` if asked."""
    K, S = np.zeros(H.shape), np.zeros(len(H))
    for row in range(len(values)):
        y = values[row, start[row] :]
        if new_gains[row]:
            stop = len(y)
            while not with_variance and stop and np.isnan(y[stop - 1]):
                stop -= 1  # the means need no gain after the last value
            _gains(y[:stop], F, H, stationary[row], K, S)
        _means(y, F, H, K, expected[row, start[row] :])
        if with_variance:
            for t in range(len(y)):
                variance[row, start[row] + t] = S[t]


@compiled_sums
def _gains(
    y: np.ndarray,
    F: np.ndarray,
    H: np.ndarray,
    stationary: np.ndarray,
    K: np.ndarray,
    S: np.ndarray,
) -> None:
    """Write each step's Kalman gain ``K``, and the variance ``S`` of its prediction.

    ``P`` is the covariance of the states. It is symmetric, so only its lower half is kept.
    """
    n = len(F)
    P, PH = np.zeros((n, n)), np.zeros(n)
    for i in range(n):
        P[i, i] = stationary[i]
    for t in range(len(y)):
        # S = H P H'
        for i in range(n):
            total = P[i, i] * H[t, i]
            for j in range(i):
                total += P[i, j] * H[t, j]
                PH[j] += P[i, j] * H[t, i]
            PH[i] = total
        S[t] = 0
        for i in range(n):
            S[t] += H[t, i] * PH[i]
        # K = P H' / S, or zero if there is no value to learn from
        precision = 1 / S[t] if S[t] > 0 and not np.isnan(y[t]) else 0.0
        for i in range(n):
            K[t, i] = PH[i] * precision
        # P = F (P - K H P) F' + Q
        for i in range(n):
            for j in range(i + 1):
                P[i, j] = _flushed(F[i] * (P[i, j] - K[t, i] * PH[j]) * F[j])
            P[i, i] += (1 - F[i] ** 2) * stationary[i]


@compiled_sums
def _means(y: np.ndarray, F: np.ndarray, H: np.ndarray, K: np.ndarray, out: np.ndarray) -> None:
    """Write each step's prediction. ``x`` is the mean of the states."""
    x = np.zeros(len(F))
    for t in range(len(y)):
        # prediction = H x
        prediction = 0.0
        for i in range(len(x)):
            prediction += H[t, i] * x[i]
        out[t] = prediction
        # x = F (x + K (y - H x))
        if not np.isnan(y[t]):
            for i in range(len(x)):
                x[i] += K[t, i] * (y[t] - prediction)
        for i in range(len(x)):
            x[i] = _flushed(F[i] * x[i])


@compiled
def _flushed(value: float) -> float:
    return 0.0 if abs(value) < _NEGLIGIBLE else value
