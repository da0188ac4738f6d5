"""Regress a record on the response to its forcing, with FISM noise.

Inverting both sides of ``x = K(a F + b) + noise`` whitens the noise, so ordinary least squares on
the direct response is generalised least squares on the record.
"""

from dataclasses import dataclass

import numpy as np

from xclimmem.numerics.bayes import cross_products
from xclimmem.numerics.fractional import Filter
from xclimmem.numerics.sharing import unbroadcast

# The noise's variance is estimated from this many of the slowest cosines. The fit uses up about two
# of their degrees of freedom.
_COSINES = 12
# A sensitivity is told apart from the other terms if they inflate its variance by less than this.
_MAX_INFLATION = 100


@dataclass(frozen=True)
class Regression:
    """Least squares for a set of series. The first columns are the forcing's components."""

    sensitivity: np.ndarray
    offset: np.ndarray
    _columns: np.ndarray  # (column, series, time); the last column is the direct response
    _window: slice
    _coefficients: np.ndarray
    _gram: np.ndarray
    _inverse: np.ndarray

    @property
    def residual(self) -> np.ndarray:
        """What the fit leaves of the direct response, also outside the steps that it used."""
        fitted = np.einsum("cst,sc->st", self._columns[:-1], self._coefficients)
        return np.subtract(self._columns[-1], fitted, out=fitted)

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
        products, squares = cross_products.with_cosines(self._columns, self._window, _COSINES)
        of_design, of_direct = products[:, :-1], products[:, -1]
        of_residual = of_direct - (self._coefficients[:, None] @ of_design)[:, 0]
        # White noise of unit variance would give the cosines' squares, less what the fit takes.
        taken = ((self._inverse @ of_design) * of_design).sum(axis=(1, 2))
        variance = (of_residual**2).sum(axis=1) / (squares - taken)
        return np.sqrt(variance[:, None] * self.covariance.diagonal(0, 1, 2))


def levels(kernel: Filter, forcing: np.ndarray, n_baseline: int) -> np.ndarray:
    """The level to measure each component from, for its response to average 0 in the baseline."""
    weight = kernel.integrate(np.ones(n_baseline))
    earlier = np.ascontiguousarray(unbroadcast(forcing)[..., :n_baseline][..., ::-1])
    return np.vecdot(earlier, weight[:, None]) / weight.sum(axis=1, keepdims=True)


def regress(
    kernel: Filter,
    record: np.ndarray,
    forcing: np.ndarray,
    level: np.ndarray,
    window: slice,
    anchored: np.ndarray,
    level_is_known: bool = False,
) -> Regression:
    """Fit ``record`` (series, time) on ``forcing`` (series, component, time).

    The forcing starts with the baseline, is measured from its `levels`, and ends with the record.
    The record is NaN where it has no value, and is fitted within its ``window``. Its level is
    fitted, unless it is known. So is the memory of earlier noise that it carries into its first
    step; see `with_ridge`. ``anchored`` series are taken instead as anomalies that start from rest,
    and their offset is fitted.
    """
    n = forcing.shape[1]
    level = np.where(anchored[:, None], 0, level)
    columns = _whitened(kernel, record, forcing, level)
    columns[n, anchored | level_is_known] = 0
    products = cross_products.with_each_other(columns, window)
    gram = products[:, :-1, :-1]
    inverse = pseudo_inverse(with_ridge(gram, np.where(anchored, 0, kernel.memory_steps)))
    coefficients = np.vecdot(inverse, products[:, None, :-1, -1])
    n_values = gram[:, -1, -1]  # the constant's sum of squares
    coefficients[n_values == 0] = np.nan
    sensitivity = coefficients[:, :n]
    # Unless it is the offset, the constant is noise, and stays in the residual.
    coefficients[~anchored, -1] = 0
    offset = coefficients[:, -1] - (sensitivity * level).sum(axis=1)
    return Regression(sensitivity, offset, columns, window, coefficients, gram, inverse)


def _whitened(
    kernel: Filter, record: np.ndarray, forcing: np.ndarray, level: np.ndarray
) -> np.ndarray:
    """The forcing's components, a level, a constant and the record, as direct responses."""
    n, lead = forcing.shape[1], forcing.shape[2] - record.shape[1]
    columns, missing = np.empty((n + 3, *record.shape)), np.isnan(record)
    # A record with a late start or gaps sees the response to the forcing that it missed.
    is_incomplete = (missing[:, :-1] > missing[:, 1:]).any(axis=1) | (lead > 0)
    incomplete = slice(None) if is_incomplete.all() else is_incomplete
    columns[n], columns[n + 1] = 1, 1
    for k in range(n):
        if not is_incomplete.all():
            np.subtract(forcing[:, k, lead:], level[:, k, None], out=columns[k])
        if is_incomplete.any():
            own, centred = (
                kernel.take(incomplete),
                forcing[incomplete, k] - level[incomplete, k, None],
            )
            seen = np.where(
                missing[incomplete], np.nan, own.integrate(centred, out=centred)[:, lead:]
            )
            columns[k, incomplete] = own.invert(seen, out=seen)
    np.copyto(columns[n], np.nan, where=missing)
    kernel.invert(columns[n], out=columns[n])
    kernel.invert(record, out=columns[-1])
    return columns


def with_ridge(gram: np.ndarray, memory_steps: np.ndarray) -> np.ndarray:
    """Add a ridge penalty that holds the last column, the constant, to the size of noise.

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
