"""What a thermometer read, which a fit remembers to tell such a reading from a warming."""

import numpy as np
import xarray as xr

from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import describe
from xclimmem.core.series import Batch, along_time
from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.units.conversion import cf_units, is_difference

RECORD_MEAN = "record_mean"


def record_mean(x: xr.DataArray, axis: TimeAxis) -> xr.DataArray | None:
    """Each series' mean if it is in °C. No reading in K could be taken for a warming."""
    if cf_units(x.attrs.get("units")) != "degC" or is_difference(x):
        return None
    attrs = describe("mean of the record", "degC") | {"units_metadata": "temperature: on_scale"}
    return along_time(_mean, x, axis=axis, outputs={RECORD_MEAN: Output(attrs)})[RECORD_MEAN]


def with_record_mean(result: xr.Dataset, model: xr.Dataset) -> xr.Dataset:
    """A result with its model's `RECORD_MEAN`, if that has one."""
    if RECORD_MEAN not in model:
        return result
    return result.assign({RECORD_MEAN: model[RECORD_MEAN].variable})


def _mean(batch: Batch) -> dict[str, np.ndarray]:
    return {RECORD_MEAN: np.where(batch.usable, batch.mean, np.nan)}
