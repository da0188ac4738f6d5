"""Linear trends, tested against each series' own long-term memory."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import PER_DECADE, describe, difference, settings
from xclimmem.core.options import as_probability, option
from xclimmem.core.series import Batch, Deseasonalize, along_time
from xclimmem.core.status import Flag
from xclimmem.core.time.axis import TimeAxis
from xclimmem.scaling.estimators.dfa import ALPHA, estimator
from xclimmem.scaling.estimators.estimation import Estimator
from xclimmem.scaling.significance.fdr import Field, with_fdr

_DECADE = 10
# The test needs no DFA, so a record without seasons may be this short.
_LEAST_VALUES = 10
_ENOUGH_FOR_DFA = 64


def trend_test(
    x: xr.DataArray,
    *,
    confidence: float = 0.95,
    fdr: Field = False,
    order: int = 2,
    scales: Sequence[int] | np.ndarray | None = None,
    deseasonalize: Deseasonalize = True,
    dim: str = "time",
) -> xr.Dataset:
    """Test whether each series' linear trend is more than its own memory would produce.

    The slope is that of least squares. Its standard error is exact for ARFIMA noise of a given
    exponent and amplitude, and for long memory under white noise. These are weighed by their
    likelihood about the trend, and the slope is referred to Student's t, with as few degrees of
    freedom as their uncertainty implies. A long record is judged by its means over years or other
    blocks, where weather no longer counts. Annual or slower steps take ten values.

    Parameters
    ----------
    confidence
        The interval's probability of holding the true slope.
    fdr
        The dimensions over which to control the false discovery rate, such as
        ``("lat", "lon")``, or ``True`` for all. Series without a result do not count as tests.
    order, scales, deseasonalize
        As in `dfa`, which gives ``alpha`` and the cautions in ``status``. The order is at least
        2, so that the trend does not pass for memory. The test depends on neither of the first two.

    Returns
    -------
    Dataset
        ``slope``, ``slope_lower`` and ``slope_upper``, per decade; ``p_value``, two-sided;
        ``noise_alpha``, the exponent that the test finds about the trend; ``alpha``, which is NaN
        if the record is too short for `dfa`; ``status``.
        With ``fdr`` also ``p_adjusted``, after Benjamini and Hochberg: of the trends for which it
        is below 0.1, at most a tenth are expected to be false.

    Examples
    --------
    >>> years = np.arange(1979, 2025)
    >>> noise = np.random.default_rng(0).normal(0, 0.1, len(years))
    >>> trend = xr.DataArray(0.02 * years + noise, {"time": years}).memory.trend_test()
    >>> round(float(trend.slope), 1), bool(trend.p_value < 0.01)
    (0.2, True)
    """
    axis = TimeAxis.of(x, dim)
    if axis.size < _LEAST_VALUES:
        raise ValueError(
            f"a trend takes at least {_LEAST_VALUES} steps, and there are {axis.size}.\n"
            "Use a longer record."
        )
    # DFA would refuse so short an axis, so it is set up for a longer one. Each series then gets
    # only the default scales that suit its own length, which may be none.
    is_short = axis.n_seasons == 1 and scales is None and axis.size < _ENOUGH_FOR_DFA
    dfa = estimator(
        replace(axis, size=_ENOUGH_FOR_DFA) if is_short else axis, deseasonalize, order, scales
    )
    if order < 2:
        raise ValueError(
            f"DFA of order 1 takes a trend for memory.\nUse {option('order', 2)} or higher."
        )
    confidence = as_probability(confidence, "confidence", 0.95)

    def per_decade(long_name: str) -> Output:
        return Output(difference(f"{long_name} per decade", like=x, per=PER_DECADE))

    result = along_time(
        partial(_trend_test, dfa=dfa, confidence=confidence, per_year=axis.per_year),
        x,
        axis=axis,
        outputs={
            "slope": per_decade("linear trend"),
            "slope_lower": per_decade("lower confidence limit of the trend"),
            "slope_upper": per_decade("upper confidence limit of the trend"),
            "p_value": Output(describe("chance of as steep a trend from long-term memory alone")),
            "noise_alpha": Output(describe("scaling exponent of the noise about the trend")),
            "alpha": ALPHA,
        },
        deseasonalize=deseasonalize,
    )
    return with_fdr(result, fdr).assign_attrs(
        settings(
            order=order,
            confidence=confidence,
            deseasonalize=deseasonalize,
            step=axis.step,
            cite=["hosking1981", *(["benjamini1995"] if fdr else [])],
        )
    )


def _trend_test(
    batch: Batch, *, dfa: Estimator, confidence: float, per_year: float
) -> dict[str, np.ndarray]:
    from scipy.special import stdtr, stdtrit

    alpha, _, flags = dfa(batch)
    many_years = (dfa.seasons == 1) | (batch.stop - batch.start > (_LEAST_VALUES - 1) * per_year)
    without_dfa = (flags == Flag.TOO_SHORT) & (batch.n_valid >= _LEAST_VALUES) & many_years
    tested = without_dfa | ~np.isnan(alpha)
    found = numerics.scaling.trends.fit(
        batch.values,
        batch.start,
        np.where(tested, batch.stop, batch.start),
        max(1, round(per_year)),
    )
    too_short = np.isnan(found.slope) & tested
    straight = without_dfa & (found.scale * batch.n_valid < 1e-9 * batch.spread)
    flags[without_dfa], flags[straight] = 0, Flag.CONSTANT
    for part in found:
        part[straight] = np.nan
    margin = found.scale * stdtrit(found.freedom, (1 + confidence) / 2)
    steps = _DECADE * per_year
    return {
        "slope": found.slope * steps,
        "slope_lower": (found.slope - margin) * steps,
        "slope_upper": (found.slope + margin) * steps,
        "p_value": 2 * stdtr(found.freedom, -abs(found.slope) / found.scale),
        "alpha": np.where(too_short, np.nan, alpha),
        "noise_alpha": found.alpha,
        "status": np.where(too_short, Flag.TOO_SHORT, flags),
    }
