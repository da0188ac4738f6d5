"""Autoregressions, held as partial autocorrelations.

In that form a model is stationary exactly if each number lies within (-1, 1), and it can be run
as a lattice filter. The usual coefficients lose all precision for a slow, smooth mode.
"""

import numpy as np

from xclimmem.numerics.compiling import compiled, compiled_sums, readable

# Once less of the variance than this is unexplained, further lags would fit rounding errors.
_LEAST_UNEXPLAINED = 1e-11


def fit(values: np.ndarray, *, lags: int, method: str, select: bool) -> np.ndarray:
    """Partial autocorrelations at lags 1 to `lags` of each series along the last axis.

    They are zero beyond the order that is kept. With `select`, that is the order of least BIC,
    ``n log(innovation variance) + p log n``.
    """
    *shape, n = values.shape
    found = np.zeros((*shape, lags))
    rows, used = values.reshape(-1, n), min(lags, n // 2)
    if method != "burg":
        rows = np.pad(rows - rows.mean(axis=1, keepdims=True), [(0, 0), (used, used)])
    _burg(readable(rows), used, found.reshape(-1, lags))
    if select:
        each = n * np.log1p(-(found**2)) + np.log(n)
        bic = np.insert(each.cumsum(axis=-1), 0, 0, axis=-1)
        found *= np.arange(lags) < bic.argmin(axis=-1, keepdims=True)
    return found


@compiled_sums
def _burg(rows: np.ndarray, lags: int, partial: np.ndarray) -> None:
    """Burg's recursion. On a series padded with zeros, it solves the Yule-Walker equations."""
    n = rows.shape[1]
    # The errors of predicting each step from the steps before it, and from those after it.
    forward_errors, backward_errors = np.empty(n), np.empty(n)
    for row in range(len(rows)):
        level = rows[row].sum() / n
        for t in range(n):
            forward_errors[t] = backward_errors[t] = rows[row, t] - level
        unexplained = 1.0
        for lag in range(1, lags + 1):
            forward, backward = forward_errors[lag:], backward_errors[: n - lag]
            products = squares = 0.0
            for t in range(n - lag):
                products += forward[t] * backward[t]
                squares += forward[t] ** 2 + backward[t] ** 2
            if not (squares > 0 and unexplained > _LEAST_UNEXPLAINED):
                break
            k = min(max(2 * products / squares, _LEAST_UNEXPLAINED - 1), 1 - _LEAST_UNEXPLAINED)
            partial[row, lag - 1] = k
            unexplained *= 1 - k * k
            for t in range(n - lag):
                f, b = forward[t], backward[t]
                forward[t], backward[t] = f - k * b, b - k * f


def coefficients(partial: np.ndarray) -> np.ndarray:
    """The weights of the last values, from partial autocorrelations along the last axis."""
    weights = partial.copy()
    for lag in range(1, partial.shape[-1]):
        weights[..., :lag] -= partial[..., lag, None] * weights[..., lag - 1 :: -1]
    return weights


def run(partial: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Turn each row of standard normal draws into a stationary series of unit variance.

    Each stage of a normalised lattice is a rotation, so its stationary state is itself independent
    standard normals. A row's first draws, one for each lag, are that state.
    """
    out = np.empty((len(partial), draws.shape[1] - partial.shape[1]))
    _lattice(readable(partial), readable(np.sqrt(1 - partial**2)), readable(draws), out)
    return out


@compiled
def _lattice(sines: np.ndarray, cosines: np.ndarray, draws: np.ndarray, out: np.ndarray) -> None:
    lags = sines.shape[1]
    backward = np.empty(lags + 1)
    for row in range(len(out)):
        for lag in range(lags):
            backward[lag] = draws[row, lag]
        for t in range(out.shape[1]):
            forward = draws[row, lags + t]
            for lag in range(lags - 1, -1, -1):
                sine, cosine = sines[row, lag], cosines[row, lag]
                backward[lag + 1] = cosine * backward[lag] - sine * forward
                forward = cosine * forward + sine * backward[lag]
            out[row, t] = backward[0] = forward
