"""The kernel's two parameters, ``q`` and the memory length, as options and per series."""

from typing import cast

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.labels import as_labelled, match
from xclimmem.core.metadata import describe
from xclimmem.core.series import Batch, Deseasonalize, clean
from xclimmem.core.status import Flag
from xclimmem.core.time.axis import TimeAxis
from xclimmem.numerics.cleaning.markers import is_fill
from xclimmem.scaling.estimators import dfa
from xclimmem.scaling.forced import grid_of

Number = float | xr.DataArray

Q = describe("order of fractional integration")


def as_order(q: Number, like: xr.DataArray | xr.Dataset, dim: str = "time") -> xr.DataArray:
    """Match ``q`` to the series. A bad value for one series is that series' fault alone."""
    order = _per_series(q, "q", like, dim)
    if not isinstance(q, xr.DataArray) and not numerics.fractional.is_valid(order.values):
        raise ValueError(f"q must lie between -1 and 2, where the filter is stable; got {q}.")
    return order


def as_memory_length(
    years: Number, like: xr.DataArray | xr.Dataset, dim: str = "time"
) -> xr.DataArray:
    """Match a memory length, in years, to the series."""
    length = _per_series(years, "memory_length", like, dim)
    if length.chunks is None and (length <= 0).any():
        raise ValueError("memory_length must be a positive number of years, or np.inf.")
    marked = xr.apply_ufunc(is_fill, length, dask="allowed") & np.isfinite(length)
    return length.where(~marked)


class GivenOrMeasured:
    """Supplies each series' ``q`` and its standard error: as given, or by DFA of the batch."""

    def __init__(self, q: Number | None, axis: TimeAxis, deseasonalize: Deseasonalize) -> None:
        self._estimate = dfa.estimator(axis, deseasonalize) if q is None else None
        self._grid = grid_of(axis)

    @property
    def is_measured(self) -> bool:
        """Whether DFA supplies it."""
        return self._estimate is not None

    def __call__(self, batch: Batch, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        error = np.zeros(len(q))
        if self._estimate is not None:
            alpha, error, flags = self._estimate(batch)
            q = alpha - 0.5
            batch.flag(flags)
            batch.discard(np.isnan(q))
        batch.reject(~numerics.fractional.is_valid(q), Flag.INVALID_PARAMETER)
        return q, error

    def excess(self, q: np.ndarray, unforced: np.ndarray) -> np.ndarray:
        """How much of a measured ``q`` goes when only the series' unforced part is measured."""
        assert self._estimate is not None
        return np.nan_to_num(q + 0.5 - self._estimate(clean(unforced, self._grid))[0])


def _per_series(
    value: Number | xr.Dataset, name: str, like: xr.DataArray | xr.Dataset, dim: str
) -> xr.DataArray:
    given = value[name] if isinstance(value, xr.Dataset) and name in value else value
    labelled = as_labelled(cast(Number, given), name)
    if dim in labelled.dims:
        raise ValueError(f"{name} is one number for each series, so it cannot vary along {dim!r}.")
    return match(labelled, like, name).astype(float)
