"""Split a series into its direct and its memory response, and put it together again."""

from functools import partial

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import difference, settings
from xclimmem.core.series import Batch, Deseasonalize, along_time
from xclimmem.core.status import Flag, flag_where
from xclimmem.core.time.axis import TimeAxis
from xclimmem.prepare.anomalies import Baseline, as_baseline, subtract_baseline
from xclimmem.response.parameters import GivenOrMeasured, Number, Q, as_memory_length, as_order

_LONGEST_GAP_YEARS = 2


def decompose(
    x: xr.DataArray,
    q: Number | None = None,
    *,
    baseline: Baseline = "auto",
    deseasonalize: Deseasonalize = True,
    memory_length: Number = np.inf,
    dim: str = "time",
) -> xr.Dataset:
    r"""Split each series' anomaly into a direct response and a memory response.

    Solves Eq. 4 of Yuan et al. (2022) for :math:`\varepsilon`, with :math:`j` counted in steps:

    .. math:: x(t) = \varepsilon(t) + \sum_{j \ge 1} \frac{j^{q-1}}{\Gamma(q)} \varepsilon(t-j)

    Parameters
    ----------
    q
        The order of integration, for all series or by label. By default each series' own,
        α − 1/2 from ``memory.dfa``.
    baseline, deseasonalize
        As in ``memory.anomalies``. The series should be near equilibrium in the baseline.
    memory_length
        Years over which the weights fade by a further factor e. The default is the paper's
        equation, in which they do not.

    Returns
    -------
    Dataset
        ``anomaly``, the sum of ``direct_response`` and ``memory_response``, in the units of ``x``;
        ``q``; ``status``. Gaps of up to two years are bridged. After a longer one the responses
        are NaN.

    Examples
    --------
    >>> x = xr.DataArray([0.0, 1.0, 1.0, 1.0], {"time": [2000, 2001, 2002, 2003]})
    >>> x.fism.decompose(0.5, baseline=None).direct_response.round(2).values.tolist()
    [0.0, 1.0, 0.44, 0.36]
    """
    axis = TimeAxis.of(x, dim)
    baseline = as_baseline(baseline, axis)
    order = GivenOrMeasured(q, axis, deseasonalize)
    result = along_time(
        partial(_decompose, axis=axis, baseline=baseline, order=order),
        x,
        as_order(0.0 if q is None else q, x, dim),
        as_memory_length(memory_length, x, dim),
        axis=axis,
        outputs={
            "anomaly": Output(difference("anomaly", x, baseline=baseline), (dim,)),
            "direct_response": Output(difference("direct response", x), (dim,)),
            "memory_response": Output(difference("memory response", x), (dim,)),
            "q": Output(Q),
        },
        deseasonalize=deseasonalize,
    )
    length = "by series" if isinstance(memory_length, xr.DataArray) else memory_length
    return result.assign_attrs(
        settings(
            cite=["yuan2022"],
            step=axis.step,
            baseline=baseline,
            deseasonalize=deseasonalize,
            memory_length=length,
        )
    )


def integrate(
    direct: xr.DataArray, q: Number, *, memory_length: Number = np.inf, dim: str = "time"
) -> xr.DataArray:
    """Accumulate a direct response into the series that it causes.

    This is the inverse of `decompose`, with the same ``q``, ``memory_length`` and rule for gaps.
    Neither a baseline nor a seasonal cycle is removed.

    Returns
    -------
    DataArray
        In the units of ``direct``.

    Examples
    --------
    >>> pulse = xr.DataArray([1.0, 0.0, 0.0], {"time": [2000, 2001, 2002]})
    >>> pulse.fism.integrate(0.5).round(2).values.tolist()
    [1.0, 0.56, 0.4]
    """
    axis = TimeAxis.of(direct, dim)
    cited = {"references": settings(cite=["yuan2022"])["references"]}
    return along_time(
        partial(_integrate, axis=axis),
        direct,
        as_order(q, direct, dim),
        as_memory_length(memory_length, direct, dim),
        axis=axis,
        outputs={"anomaly": Output(difference("anomaly", direct) | cited, (dim,))},
        tolerate=Flag.CONSTANT | Flag.UNIT_JUMP,
    ).anomaly


def drop_after_long_gap(values: np.ndarray, batch: Batch, axis: TimeAxis) -> np.ndarray:
    """Make NaN what follows a gap too long to bridge, and say which series have one."""
    longest = round(_LONGEST_GAP_YEARS * axis.per_year)
    found = np.zeros(len(values), bool)
    rows = np.flatnonzero(batch.stop - batch.start - batch.n_valid > longest)
    # The loop below is slow, so first find the rows that can have such a gap: cut into blocks of
    # half its length, they have a block without any value. Scattered gaps leave none.
    block = longest // 2 + 1
    n_blocks = batch.values.shape[1] // block
    missing = np.isnan(batch.values[rows, : n_blocks * block]).reshape(len(rows), n_blocks, block)
    for row in rows[missing.all(axis=2).any(axis=1)]:
        valid = np.flatnonzero(~np.isnan(batch.values[row]))
        ends = valid[1:][np.diff(valid) > longest + 1]
        if len(ends):
            values[row, ends[0] :], found[row] = np.nan, True
    return found


def _decompose(
    batch: Batch,
    q: np.ndarray,
    years: np.ndarray,
    *,
    axis: TimeAxis,
    baseline: Baseline,
    order: GivenOrMeasured,
) -> dict[str, np.ndarray]:
    q, _ = order(batch, q)
    batch.reject(~(years > 0), Flag.INVALID_PARAMETER)
    subtract_baseline(batch, axis, baseline)
    direct = numerics.fractional.invert(batch.values, q, years * axis.per_year)
    broken = drop_after_long_gap(direct, batch, axis)
    return {
        "anomaly": batch.values,
        "direct_response": direct,
        "memory_response": batch.values - direct,
        "q": q,
        "status": flag_where(broken, Flag.LONG_GAP),
    }


def _integrate(
    batch: Batch, q: np.ndarray, years: np.ndarray, *, axis: TimeAxis
) -> dict[str, np.ndarray]:
    total = numerics.fractional.integrate(batch.values, q, years * axis.per_year)
    drop_after_long_gap(total, batch, axis)
    return {"anomaly": total}
