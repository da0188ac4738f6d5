"""Anomalies: a series without its seasonal cycle, measured from a baseline."""

from functools import partial
from typing import Literal

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import difference, settings
from xclimmem.core.options import option
from xclimmem.core.series import Batch, Deseasonalize, along_time
from xclimmem.core.status import Flag
from xclimmem.core.time import schedules
from xclimmem.core.time.axis import Period, TimeAxis, as_period

Baseline = Period | Literal["auto"] | None

PREINDUSTRIAL = (1850, 1900)
_ENOUGH_YEARS = 20
FALLBACK_YEARS = 30


def anomalies(
    x: xr.DataArray,
    *,
    baseline: Baseline = "auto",
    deseasonalize: Deseasonalize = True,
    dim: str = "time",
) -> xr.DataArray:
    """Remove the seasonal cycle and the mean of a baseline period from each series.

    Parameters
    ----------
    baseline
        A first and a last year. ``"auto"`` is 1850–1900 where a series holds at least 20 years
        of that, else its first 30 years. ``None`` keeps the level.
    deseasonalize
        ``True`` removes a cycle that may change slowly (quadratic in time), ``"fixed"`` the whole
        record's mean cycle, ``False`` none.

    Returns
    -------
    DataArray
        In the units of ``x``. A series that cannot be used is NaN; ``memory.check`` says why.

    Examples
    --------
    >>> x = xr.DataArray([14.0, 14.2, 14.7], {"time": [1850, 1851, 1852]})
    >>> x.memory.anomalies(baseline=(1850, 1851)).values.round(1)
    array([-0.1,  0.1,  0.6])
    """
    axis = TimeAxis.of(x, dim)
    baseline = as_baseline(baseline, axis)
    if baseline is None:
        kept = ("long_name", "standard_name", "units", "units_metadata", "baseline")
        attrs = {key: x.attrs[key] for key in kept if key in x.attrs}
    else:
        attrs = difference(f"{x.attrs.get('long_name', x.name or 'series')} anomaly", like=x)
    result = along_time(
        partial(_anomalies, axis=axis, baseline=baseline),
        x,
        axis=axis,
        outputs={"anomaly": Output(attrs, (dim,))},
        deseasonalize=deseasonalize,
        tolerate=Flag.CONSTANT,
    )
    options = settings(baseline=baseline, deseasonalize=deseasonalize)
    del options["Conventions"]
    return result.anomaly.rename(x.name).assign_attrs(options | attrs)


def as_baseline(baseline: Baseline, axis: TimeAxis) -> Baseline:
    """Check a ``baseline`` option against the time axis."""
    if baseline is None or (isinstance(baseline, str) and baseline == "auto"):
        return baseline
    period = as_period(baseline, "baseline")
    if not covers(axis, period):
        raise ValueError(
            f"the record runs from {axis.span[0]} to {axis.span[1]}, which covers too little of "
            f"the baseline {period[0]}–{period[1]} (half of it, or {_ENOUGH_YEARS} years).\n"
            f"Choose years within the record, or leave out {option('baseline', python='baseline')}."
        )
    return period


def covers(axis: TimeAxis, period: Period) -> bool:
    """Whether the time axis holds enough of a period for that to be a baseline."""
    window = axis.window(period)
    return window.stop - window.start >= _least_steps(period, axis)


def subtract_baseline(batch: Batch, axis: TimeAxis, baseline: Baseline) -> None:
    """Measure each series from its baseline mean, in place."""
    if baseline is None:
        return
    period = PREINDUSTRIAL if baseline == "auto" else baseline
    level, enough = baseline_mean(batch.values, axis, period)
    lacking = ~enough
    if baseline == "auto":
        rows, length = np.flatnonzero(lacking & batch.usable), axis.steps_in(FALLBACK_YEARS)
        first = np.full((len(rows), min(length, axis.size)), np.nan)
        for start in np.unique(batch.start[rows]).tolist():
            alike = batch.start[rows] == start
            first[alike, : axis.size - start] = batch.values[rows[alike], start : start + length]
        level[rows] = valid_mean(first)
    else:
        batch.reject(lacking, Flag.NO_BASELINE)
    batch.values -= level[:, None]
    batch.mean -= level


def baseline_mean(
    values: np.ndarray, axis: TimeAxis, period: Period
) -> tuple[np.ndarray, np.ndarray]:
    """Each series' mean over a period, and whether it holds enough of that to be a baseline."""
    level, count = _mean(values, axis.window(period))
    least = _least_steps(period, axis)
    enough = count >= least
    # A record of summers holds a whole year in three months.
    if len(rows := np.flatnonzero(~enough & (count > 0))):
        few = values[rows]
        start, stop, n_valid, _ = numerics.cleaning.screening.extents(few)
        shares = schedules.shares(few, n_valid, stop - start, schedules.cycles_of(axis))
        enough[rows] = count[rows] >= least * shares
    return level, enough


def valid_mean(values: np.ndarray) -> np.ndarray:
    """The mean of each row's valid values; NaN if it has none."""
    return _mean(values, slice(0, values.shape[1]))[0]


def _anomalies(batch: Batch, *, axis: TimeAxis, baseline: Baseline) -> dict[str, np.ndarray]:
    subtract_baseline(batch, axis, baseline)
    return {"anomaly": batch.values}


def _least_steps(period: Period, axis: TimeAxis) -> float:
    years = min(_ENOUGH_YEARS, (period[1] - period[0] + 1) / 2)
    return max(1, years * (int(axis.per_year) or axis.per_year))


def _mean(values: np.ndarray, window: slice) -> tuple[np.ndarray, np.ndarray]:
    total, count = numerics.averages.valid_sums(values, np.array([window.start, window.stop]))
    return total[:, 0] / count[:, 0], count[:, 0]
