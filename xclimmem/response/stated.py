"""A record that states the fit's own baseline, and so keeps its level."""

import numpy as np

from xclimmem import numerics
from xclimmem.core.time.axis import Period, TimeAxis

# In a model: 1 for the series whose record stated its level.
STATED = "stated_level"
# xarray keeps attributes through arithmetic, so a statement may be stale. One that lies so many
# standard deviations from the fit's own estimate is refused.
MOST_DEVIATIONS = 4
# With this many of the baseline's 51 years, a record shows its level itself.
_WHOLE_YEARS = 45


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

    Returns how many standard deviations each series' observation lay from what was expected.
    """
    with_sum = (covariance @ loadings[..., None])[..., 0]
    variance = np.vecdot(with_sum, loadings) + noise
    surprise = observed - np.vecdot(mean, loadings)
    gain = (with_sum / variance[:, None])[which]
    mean[which] += gain * surprise[which, None]
    covariance[which] -= gain[..., None] * with_sum[which, None]
    return abs(surprise) / np.sqrt(variance)
