"""Bring a saved response model to the present format."""

import numpy as np
import xarray as xr

from xclimmem.response.record.lines import Q_END, T95, q_ends


def migrated(model: xr.Dataset, version: int) -> xr.Dataset:
    """Format 1 holds fits to the record alone, and published numbers."""
    if version > 1:
        return model
    kernel = model.attrs.get("kernel")
    model = model.assign_attrs(
        kernel="fism" if kernel == "tempered" else kernel, fitting=model.attrs.get("trend", "given")
    )
    if not {"sensitivity_error", "sensitivity_lower", "sensitivity_upper"} <= set(model):
        return model
    # Format 1 did not save how far the error of q moves the sensitivity. Its interval joins that
    # change with the error at fixed q in quadrature, so the change can be taken out again.
    best, error = model.sensitivity, T95 * model.sensitivity_error
    down, up = (
        np.sqrt(((model[f"sensitivity_{end}"] - best) ** 2 - error**2).clip(0))
        for end in ("lower", "upper")
    )
    # A lower q needs a sensitivity of greater size.
    ends = xr.DataArray(q_ends(), {Q_END: q_ends()})
    return model.assign(sensitivity_change=xr.where(ends * best < 0, up, -down))
