"""Regress a record on the response to its forcing, with FISM noise.

Inverting both sides of ``x = K(a F + b) + noise`` whitens the noise, so ordinary least squares on
the direct response is generalised least squares on the record.
"""

from dataclasses import dataclass

import numpy as np

from xclimmem.numerics.bayes import designs
from xclimmem.numerics.fractional import Filter

# The noise is judged by this many of the slowest cosines. About two go into the fit.
_COSINES = 12
# A sensitivity is told apart from the other terms if they inflate its variance by less than this.
_MAX_INFLATION = 100


@dataclass(frozen=True)
class Regression:
    """Least squares for a set of series. The first columns are the forcing's components."""

    sensitivity: np.ndarray
    offset: np.ndarray
    _rows: np.ndarray  # (column, series, time); the last column is the direct response
    _window: slice
    _coefficients: np.ndarray
    _gram: np.ndarray
    _inverse: np.ndarray

    @property
    def residual(self) -> np.ndarray:
        """What the fit leaves of the direct response, also outside the steps that it used."""
        residual = np.empty(self._rows.shape[1:])
        designs.residuals(self._rows, self._coefficients, residual)
        return residual

    @property
    def covariance(self) -> np.ndarray:
        """The sensitivities' covariance, for white noise of unit variance."""
        n = self.sensitivity.shape[1]
        return self._inverse[:, :n, :n]

    @property
    def correlation(self) -> np.ndarray:
        """The correlation of the sensitivities' errors."""
        size = np.sqrt(self.covariance.diagonal(0, 1, 2))
        return np.nan_to_num(self.covariance / (size[:, :, None] * size[:, None]))

    @property
    def collinear(self) -> np.ndarray:
        """Which series have a sensitivity that the data cannot tell from another term."""
        n, gram = self.sensitivity.shape[1], self._gram
        resolved = np.einsum("sij,sji->si", self._inverse, gram)[:, :n] > 0.99
        variation = gram.diagonal(0, 1, 2)[:, :n] - gram[:, :n, -1] ** 2 / gram[:, -1:, -1]
        inflation = self.covariance.diagonal(0, 1, 2) * variation
        return (~resolved | (inflation > _MAX_INFLATION)).any(axis=1)

    def standard_error(self) -> np.ndarray:
        """The sensitivities' error, from the residuals' power at the time scales of the forcing.

        Residuals are not quite white, and their overall variance would misjudge a slow forcing.
        """
        found = designs.products(self._rows, self._window, _COSINES)
        shared, direct, total = found[:, :-1, :-1], found[:, -1, :-1], found[:, -2, -1]
        fitted = ((self._inverse @ shared) * shared).sum(axis=(1, 2))
        left = ((direct - (self._coefficients[:, None] @ shared)[:, 0]) ** 2).sum(axis=1)
        return np.sqrt((left / (total - fitted))[:, None] * self.covariance.diagonal(0, 1, 2))


def levels(kernel: Filter, forcing: np.ndarray, n_baseline: int) -> np.ndarray:
    """The level to measure each component from, for its response to average 0 in the baseline."""
    weight = kernel.integrate(np.ones(n_baseline))
    forcing = forcing if forcing.strides[0] else forcing[:1]
    earlier = np.ascontiguousarray(forcing[..., :n_baseline][..., ::-1])
    return np.vecdot(earlier, weight[:, None]) / weight.sum(axis=1, keepdims=True)


def regress(
    kernel: Filter,
    record: np.ndarray,
    forcing: np.ndarray,
    level: np.ndarray,
    window: slice,
    anchored: np.ndarray,
) -> Regression:
    """Fit ``record`` (series, time) on ``forcing`` (series, component, time).

    The forcing starts in 1850, is measured from its `levels`, and ends with the record. The record
    is NaN where it has no value, and is fitted within its ``window``. Its level is unknown and
    fitted. So is the memory of earlier noise that it carries into its first step; see `restrained`.
    ``anchored`` series are taken instead as anomalies that start from rest, and their offset is
    fitted.
    """
    n = forcing.shape[1]
    level = np.where(anchored[:, None], 0, level)
    rows = _whitened(kernel, record, forcing, level)
    rows[n, anchored] = 0
    products = designs.products(rows, window, 0)
    gram = products[:, :-1, :-1]
    inverse = pseudo_inverse(restrained(gram, np.where(anchored, 0, kernel.memory_steps)))
    coefficients = np.vecdot(inverse, products[:, None, :-1, -1])
    coefficients[~(gram[:, -1, -1] > 0)] = np.nan
    sensitivity = coefficients[:, :n]
    # Unless it is the offset, the constant is noise, and stays in the residual.
    coefficients[~anchored, -1] = 0
    offset = coefficients[:, -1] - (sensitivity * level).sum(axis=1)
    return Regression(sensitivity, offset, rows, window, coefficients, gram, inverse)


def _whitened(
    kernel: Filter, record: np.ndarray, forcing: np.ndarray, level: np.ndarray
) -> np.ndarray:
    """The forcing's components, a level, a constant and the record, as direct responses."""
    n, lead = forcing.shape[1], forcing.shape[2] - record.shape[1]
    rows, missing = np.empty((n + 3, *record.shape)), np.isnan(record)
    # A record with a late start or gaps sees the response to the forcing that it missed.
    broken = (missing[:, :-1] > missing[:, 1:]).any(axis=1) | (lead > 0)
    some = slice(None) if broken.all() else broken
    rows[n], rows[n + 1] = 1, 1
    for k in range(n):
        if not broken.all():
            np.subtract(forcing[:, k, lead:], level[:, k, None], out=rows[k])
        if broken.any():
            own, centred = kernel.take(some), forcing[some, k] - level[some, k, None]
            seen = np.where(missing[some], np.nan, own.integrate(centred, out=centred)[:, lead:])
            rows[k, some] = own.invert(seen, out=seen)
    np.copyto(rows[n], np.nan, where=missing)
    kernel.invert(rows[n], out=rows[n])
    kernel.invert(record, out=rows[-1])
    return rows


def restrained(gram: np.ndarray, memory_steps: np.ndarray) -> np.ndarray:
    """Hold the last column, the constant, to the size that noise could give it.

    With a free level, a constant direct response stands for the fading memory of the noise before
    the record. That is a mean over about one memory length. Left free, it would take up the trend
    of a record that starts late.
    """
    gram = gram.copy()
    gram[:, -1, -1] += memory_steps
    return gram


def pseudo_inverse(gram: np.ndarray) -> np.ndarray:
    """Invert matrices of cross-products, leaving out what the columns do not resolve."""
    size = np.sqrt(gram.diagonal(0, 1, 2))
    # A constant forcing leaves a column of rounding errors, which must not be scaled up.
    scale = np.where(size > 1e-12 * size.max(axis=1, keepdims=True), 1 / size, 0)
    scale = scale[:, :, None] * scale[:, None]
    finite = np.isfinite(gram).all(axis=(1, 2), keepdims=True)
    inverse = np.linalg.pinv(np.where(finite, gram * scale, 0), 1e-11, hermitian=True)
    return np.where(finite, inverse * scale, np.nan)
