"""Cut a long run, whose dates mean nothing, into segments of a reference's length."""

import numpy as np
import xarray as xr

from xclimmem.core.names import name_of
from xclimmem.core.series import Batch
from xclimmem.core.time.axis import Period, TimeAxis
from xclimmem.scaling.pairs import common_years

SEGMENT = "segment"


def wants_segments(
    x: xr.DataArray, reference: xr.DataArray, period: Period | None, dim: str
) -> bool:
    """Whether ``x`` is labelled as a control run, or is a long run of other years."""
    first, last = common_years({"the reference": reference}, period, dim, "Choose another period.")
    (start, end), years = TimeAxis.of(x, dim).span, last - first + 1
    scenario = name_of("scenario", x.coords)
    labels = x[scenario].values.ravel() if scenario else [x.attrs.get("experiment_id")]
    if all("control" in str(label).lower() for label in labels):
        return end - start + 1 > years
    shared = min(end, last) - max(start, first) + 1
    return end - start + 1 >= 2 * years and shared < years / 2


def cut(batch: Batch, length: int) -> np.ndarray:
    """Whole segments from each series' first value on, as (series, segment, step); then NaN."""
    n_series, size = batch.values.shape
    starts = batch.start[:, None] + length * np.arange(size // length)
    whole = starts + length <= batch.stop[:, None]
    windows = np.lib.stride_tricks.sliding_window_view(batch.values, length, axis=1)
    segments = windows[np.arange(n_series)[:, None], np.where(whole, starts, 0)]
    segments[~whole] = np.nan
    return segments
