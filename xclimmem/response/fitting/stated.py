"""A record that states the fit's own baseline, and so keeps its level."""

from functools import partial

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import describe
from xclimmem.core.series import Batch, along_time
from xclimmem.core.time.axis import Period, TimeAxis

# In a model: 1 for the series whose record stated its level, and was believed.
STATED = "stated_level"
STATED_OUTPUT = {STATED: Output(describe("whether the record kept the level that it stated"))}
# xarray keeps attributes through arithmetic, so a statement may be stale. One that lies so many
# standard deviations from the fit's own estimate is ignored.
MOST_DEVIATIONS = 4
# With this many of the baseline's 51 years, a record shows its level itself.
_WHOLE_YEARS = 45

_NORMALS = [(first, first + 29) for first in range(1951, 2001, 10)]
_SHORTEST_REFERENCE = 10
# In runs of years that centre before this one, a true statement gives means near zero too.
_WARMER_FROM = 1940
# What is left of a mean of zero in single precision, and in values with two decimals.
_EXACT, _ROUNDED = 2e-7, 2e-3


def not_recentred(x: xr.DataArray, axis: TimeAxis) -> xr.DataArray:
    """1 for each series, or 0 if it has lost its mean over some years, and so its stated level."""
    found = along_time(partial(_not_recentred, axis=axis), x, axis=axis, outputs=STATED_OUTPUT)
    return found[STATED]


def _not_recentred(batch: Batch, *, axis: TimeAxis) -> dict[str, np.ndarray]:
    years, starts = np.unique(axis.years, return_index=True)
    sums = numerics.averages.valid_sums(batch.values, np.r_[starts, axis.size])
    total, count = (np.pad(s.cumsum(axis=1), ((0, 0), (1, 0))) for s in sums)

    def is_zero(first: np.ndarray, stop: np.ndarray, near: float) -> np.ndarray:
        size = count[:, stop] - count[:, first]
        return (abs(total[:, stop] - total[:, first]) < near * size).any(axis=1)

    edges = np.searchsorted(years, np.add([*_NORMALS, (years[0], years[-1])], [0, 1]).T)
    usual = is_zero(edges[0], edges[1], _ROUNDED)
    # There are thousands of other runs, so only an exact zero counts, and only in values that are
    # not rounded: those add up to zero by chance.
    other = np.zeros(len(total), bool)
    for n in range(_SHORTEST_REFERENCE, len(years)):
        first = np.flatnonzero(years[: 1 - n] + years[n - 1 :] >= 2 * _WARMER_FROM)
        other |= is_zero(first, first + n, _EXACT)
    has_more_digits = (abs(batch.values - batch.values.round(3)) > 1e-6).any(axis=1)
    return {STATED: 1.0 - (usual | (other & has_more_digits))}


def rests_on_statement(values: np.ndarray, axis: TimeAxis, baseline: Period) -> np.ndarray:
    """Which series hold too little of the baseline to show their own level."""
    window = axis.window(baseline)
    count = numerics.averages.valid_sums(values, np.array([window.start, window.stop]))[1][:, 0]
    return count < _WHOLE_YEARS * axis.per_year


def observe_sum(
    mean: np.ndarray,
    covariance: np.ndarray,
    loadings: np.ndarray,
    observed: np.ndarray,
    noise: np.ndarray,
    which: np.ndarray,
) -> np.ndarray:
    """Update ``which`` posteriors in place, on an observed sum of their coefficients plus noise.

    Returns which observations lie near what was expected. The others update nothing.
    """
    with_sum = (covariance @ loadings[..., None])[..., 0]
    variance = np.vecdot(with_sum, loadings) + noise
    surprise = observed - np.vecdot(mean, loadings)
    is_near = abs(surprise) <= MOST_DEVIATIONS * np.sqrt(variance)
    which = which & is_near
    gain = (with_sum / variance[:, None])[which]
    mean[which] += gain * surprise[which, None]
    covariance[which] -= gain[..., None] * with_sum[which, None]
    return is_near
