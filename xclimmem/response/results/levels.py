"""Refuse to compare a thermometer's reading with a warming."""

from functools import partial

import numpy as np
import xarray as xr

from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.units import TEMPERATURES, cf_units

# In K. Levels up to the first are those that assessments ask about; nothing warms by the second.
_USUAL, _IMPOSSIBLE = 5, 60
# A reading that someone would ask about lies this near the record's mean.
_NEAR = 3
_WAYS_ON = (
    "\nSubtract the record's mean over the baseline from it, to get a level such as 1.5. "
    "With baseline=None, series and levels are compared as they are."
)


def check_of_levels(
    level: xr.Variable, highest: xr.DataArray, x: xr.DataArray, mean: xr.DataArray | None
) -> xr.DataArray | None:
    """Zero, or an error if a level is a temperature and no warming. None if in no doubt.

    That takes the values of the record's ``mean`` in °C. A result that adds the zero raises when it
    is computed.
    """
    if cf_units(x.attrs.get("units")) not in TEMPERATURES:
        return None
    if len(impossible := level.values[abs(level.values) > _IMPOSSIBLE]):
        raise ValueError(
            f"levels are warming above the baseline, which {impossible[0]:g} K cannot be.{_WAYS_ON}"
        )
    doubtful = xr.Variable("level", level.values[abs(level.values) > _USUAL])
    if mean is None or not doubtful.size:
        return None
    # A level stands if it can be warming for any series, so that one cell never refuses a map.
    top = highest.variable
    is_warming = (abs(doubtful - mean.variable) > _NEAR) | (abs(top) >= abs(doubtful))
    stands = is_warming.any([d for d in is_warming.dims if d != "level"]) | top.isnull().all()
    return apply(
        partial(_refuse, levels=doubtful.values),
        xr.DataArray(stands.astype(float)),
        core=("level",),
        outputs={"zero": Output()},
    ).zero


def _refuse(stands: np.ndarray, *, levels: np.ndarray) -> dict[str, np.ndarray]:
    if len(readings := levels[stands[0] == 0]):
        raise ValueError(
            f"levels are warming above the baseline, and {readings[0]:g} looks like the record's "
            f"own temperature.{_WAYS_ON}"
        )
    return {"zero": np.zeros(1)}
