"""Give a series, such as a proxy, the memory of a reference."""

from functools import partial

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.containers import series_of
from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import describe, settings
from xclimmem.core.missing import screened
from xclimmem.core.names import time_dim
from xclimmem.core.series import Batch, Deseasonalize, along_time, clean
from xclimmem.core.status import Flag, flag_where
from xclimmem.core.time.axis import TimeAxis
from xclimmem.response.decomposition import drop_after_long_gap
from xclimmem.response.parameters import Number, as_order
from xclimmem.scaling.estimators.dfa import dfa, estimator
from xclimmem.scaling.estimators.estimation import Estimator
from xclimmem.scaling.forced import grid_of

_ADJUSTMENTS = 4


def match_memory(
    x: xr.DataArray,
    reference: Number | xr.Dataset,
    *,
    deseasonalize: Deseasonalize = True,
    dim: str = "time",
) -> xr.Dataset:
    """Give each series the memory of a reference, and keep its own shocks, mean and variance.

    The series is decomposed with its own ``q``, and its direct response is integrated with the
    reference's. That order is then adjusted until DFA finds the reference's ``q`` in the result.

    Parameters
    ----------
    reference
        A ``q``, for all series or by label; a result that holds one, as that of ``memory.dfa``
        does; or a series, of any period and step, whose ``q`` is then measured by DFA.
    deseasonalize
        As in ``memory.anomalies``. A cycle that is removed is not put back.

    Returns
    -------
    Dataset
        ``corrected``, in the units of ``x``; ``q``, the series' own; ``q_reference``;
        ``q_corrected``, which DFA finds in the result; ``status``. Gaps are as in `decompose`.

    References
    ----------
    Yuan et al. (2022).

    Examples
    --------
    >>> noise = np.random.default_rng(0).normal(size=1000)
    >>> matched = xr.DataArray(noise, {"time": np.arange(1000, 2000)}).fism.match_memory(0.3)
    >>> round(matched.corrected.memory.dfa().q.item(), 2)
    0.3
    """
    axis = TimeAxis.of(x, dim)
    target = as_order(_order_of(reference, dim), x, dim)
    kept = {name: x.attrs[name] for name in ("units", "units_metadata") if name in x.attrs}
    result = along_time(
        partial(_match, estimate=estimator(axis, deseasonalize), grid=grid_of(axis)),
        x,
        target.drop_vars([name for name in target.coords if not target[name].dims]),
        axis=axis,
        outputs={
            "corrected": Output({"long_name": "series with the reference's memory"} | kept, (dim,)),
            "q": Output(describe("order of fractional integration of the series")),
            "q_reference": Output(describe("order of fractional integration of the reference")),
            "q_corrected": Output(describe("order of fractional integration of the result")),
        },
        deseasonalize=deseasonalize,
    )
    options = settings(step=axis.step, deseasonalize=deseasonalize, cite=["yuan2022"])
    return result.assign_attrs(options)


def _order_of(reference: Number | xr.Dataset, dim: str) -> Number:
    """The ``q`` that the reference is, holds, or has by DFA."""
    if isinstance(reference, xr.Dataset) and "q" in reference:
        return reference["q"]
    if not isinstance(reference, xr.DataArray | xr.Dataset):
        return reference
    its_time = dim if dim in reference.dims else time_dim(reference)
    if its_time is None and isinstance(reference, xr.DataArray):
        return reference
    its_time = its_time or dim
    return dfa(screened(series_of(reference, None, its_time), its_time), dim=its_time)["q"]


def _match(
    batch: Batch, target: np.ndarray, *, estimate: Estimator, grid: TimeAxis
) -> dict[str, np.ndarray]:
    fractional = numerics.fractional
    alpha, _, flags = estimate(batch)
    batch.flag(flags)
    batch.discard(np.isnan(alpha))
    batch.reject(
        ~fractional.is_valid(alpha - 0.5) | ~fractional.is_valid(target), Flag.INVALID_PARAMETER
    )
    direct = fractional.invert(batch.values - batch.mean[:, None], alpha - 0.5)
    broken = drop_after_long_gap(direct, batch, grid)
    # DFA does not find exactly the order that a series was integrated with, since FISM's kernel and
    # DFA's windows both depart from a power law over the first steps. So correct by what it misses.
    order, miss = target, np.zeros(len(target))
    for _ in range(_ADJUSTMENTS + 1):
        order = fractional.nearest_valid(order + miss)
        corrected = clean(fractional.integrate(direct, order), grid, tolerate=Flag.UNIT_JUMP)
        found = estimate(corrected)[0] - 0.5
        miss = np.nan_to_num(target - found)
    standard = (corrected.values - corrected.mean[:, None]) / corrected.spread[:, None]
    return {
        "corrected": batch.mean[:, None] + batch.spread[:, None] * standard,
        "q": alpha - 0.5,
        "q_reference": target,
        "q_corrected": found,
        "status": flag_where(broken, Flag.LONG_GAP),
    }
