"""One fit from several estimates of a record, whose spread enters its errors."""

from dataclasses import replace
from functools import partial

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.metadata import difference
from xclimmem.core.time.axis import TimeAxis
from xclimmem.forcing.reading import Forcing
from xclimmem.prepare.anomalies import valid_mean
from xclimmem.response.fitting.base import Fitting, Record
from xclimmem.response.fitting.stated import STATED

RECORD_ERROR = "warming_error"
# Members are compared by means of so many years. What differs from step to step is noise.
_LEVEL_YEARS = 10


def pooled(
    fitting: Fitting, dim: str | None, record: Record, forcing: Forcing, components: xr.DataArray
) -> xr.Dataset:
    """The fit of the mean of any members along ``dim``, with their fits' spread in its errors."""
    if dim is None:
        return fitting(record, forcing, components)
    if dim not in record.x.dims or dim == record.axis.dim:
        others = [d for d in record.x.dims if d != record.axis.dim]
        raise ValueError(f"pool must name one of the dimensions {others}, not {dim!r}.")
    members = fitting(record, forcing, components)
    # Each member is first put above the fit's baseline, so their own, and their years, may differ.
    mean, error = _mean_and_error(members.warming, dim, record.axis.dim)
    mean_record = Record.of(
        mean, record.axis.dim, record.period, False, fitting=fitting, era=record.era
    )
    # Their mean has a stated level only if none of them took its level from its fit.
    stated = members[STATED].fillna(1).min(dim) if STATED in members else None
    mean_record = replace(mean_record, stated=stated)
    model = fitting(mean_record, forcing, components)
    # The members' sensitivities can be compared only under one kernel, that of their mean.
    if (held := fitting.holding(model)) is not fitting:
        members = held(record, forcing, components)
    return fitting.widened(model, members, dim).assign({RECORD_ERROR: error.variable})


def _mean_and_error(
    warming: xr.DataArray, dim: str, time: str
) -> tuple[xr.DataArray, xr.DataArray]:
    """The members' mean, and the standard deviation of their running means around it."""
    error = difference("standard deviation of the pooled records' ten-year means", warming)
    found = apply(
        partial(_combined, axis=TimeAxis.of(warming, time)),
        warming,
        core=(dim, time),
        outputs={"mean": Output(warming.attrs, (time,)), "error": Output(error, (time,))},
    )
    return found["mean"], found.error


def _combined(values: np.ndarray, *, axis: TimeAxis) -> dict[str, np.ndarray]:
    from scipy.ndimage import convolve1d

    years = axis.years[axis.slots]
    _, year, n_steps = np.unique(years, return_inverse=True, return_counts=True)
    edges = np.r_[0, n_steps.cumsum()]
    window = np.ones(min(_LEVEL_YEARS, axis.steps_in(_LEVEL_YEARS)))
    mean, error = np.empty((2, len(values), len(years)))
    for row, given in enumerate(values):
        members = _continued(given, axis.steps_in(_LEVEL_YEARS))
        mean[row] = _over_members(members)
        sums = numerics.averages.valid_sums(members - mean[row], edges)
        total, count = (convolve1d(s.astype(float), window, mode="constant") for s in sums)
        apart = total / count
        n_members = (~np.isnan(apart)).sum(axis=0)
        squares = np.nansum((apart - _over_members(apart)) ** 2, axis=0)
        error[row] = np.sqrt(squares / (n_members - 1).clip(1))[year]
    return {"mean": mean, "error": np.where(np.isnan(mean), np.nan, error)}


def _continued(given: np.ndarray, n_steps: int) -> np.ndarray:
    """A member that ends early keeps its last distance from the rest, or their mean would jump."""
    members = np.array(given, order="C")
    stops = numerics.cleaning.screening.extents(members)[1]
    if len(early := np.flatnonzero((stops > 0) & (stops < stops.max()))):
        longest = _over_members(members[stops == stops.max()])
        for row, stop in zip(early, stops[early], strict=True):
            distance = valid_mean((members[row] - longest)[None, max(0, stop - n_steps) : stop])
            members[row, stop:] = longest[stop:] + distance
    return members


def _over_members(values: np.ndarray) -> np.ndarray:
    """The mean of the rows that have a value."""
    valid = ~np.isnan(values)
    return values.sum(axis=0, where=valid) / valid.sum(axis=0)


def covariance_across(values: xr.DataArray, dim: str, along: str, other: str) -> xr.Variable:
    """The covariance (along, other) over the members that have a fit; zero if only one has."""
    departure = _departure(values.drop_vars(along, errors="ignore"), dim)
    return xr.dot(departure, departure.rename({along: other}), dim=dim).variable


def widen_interval(model: xr.Dataset, members: xr.Dataset, dim: str, quantile: float) -> xr.Dataset:
    """Add the members' spread to the sensitivity's error and interval, in quadrature.

    ``quantile`` is the number of standard errors that the interval reaches to each side.
    """
    best = model.sensitivity.variable
    variance = (_departure(members.sensitivity, dim) ** 2).sum(dim, skipna=False).variable

    def joined(size: xr.Variable, factor: float) -> xr.Variable:
        return (size**2 + factor**2 * variance) ** 0.5

    wider = {
        "sensitivity_error": joined(model.sensitivity_error.variable, 1),
        "sensitivity_lower": best - joined(model.sensitivity_lower.variable - best, quantile),
        "sensitivity_upper": best + joined(model.sensitivity_upper.variable - best, quantile),
    }
    return model.assign({name: model[name].copy(data=v.data) for name, v in wider.items()})


def _mean(values: xr.DataArray, dim: str) -> xr.DataArray:
    """The mean of the members that have a value; NaN, without a warning, where none has."""
    count = values.notnull().sum(dim)
    return values.fillna(0).sum(dim, skipna=False) / count.where(count > 0)


def _departure(values: xr.DataArray, dim: str) -> xr.DataArray:
    """Scaled so that the sum of its squares is the members' variance."""
    dof = (values.notnull().sum(dim) - 1).clip(1)
    return (values - _mean(values, dim)).fillna(0) / dof**0.5
