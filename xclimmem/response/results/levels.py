"""Refuse to compare a thermometer's reading with a warming."""

from functools import partial

import numpy as np
import xarray as xr

from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.time.axis import Period
from xclimmem.core.units import TEMPERATURES, cf_units
from xclimmem.prepare.baselines import baseline_of

# In K. Levels and values that lie further apart may be a temperature on one side, and warming on
# the other.
_FAR = 5


def check_of_levels(
    level: xr.Variable,
    highest: xr.DataArray,
    x: xr.DataArray,
    baseline: Period | None,
    subtracted: Period | None,
) -> xr.DataArray | None:
    """Zero, or an error if one side is a temperature and the other warming. None if in no doubt.

    Only the values can tell. A result that adds the zero raises when it is computed.
    """
    is_warming, lowest = bool(subtracted or baseline_of(x)), abs(level.values).min()
    in_doubt = lowest > _FAR if is_warming else baseline is not None
    if not in_doubt or cf_units(x.attrs.get("units")) not in TEMPERATURES:
        return None
    return apply(
        partial(_compare_levels, levels=level.values, is_warming=is_warming),
        abs(highest.reset_coords(drop=True)).fillna(0).max(),
        core=(),
        outputs={"zero": Output()},
    ).zero


def _compare_levels(
    highest: np.ndarray, *, levels: np.ndarray, is_warming: bool
) -> dict[str, np.ndarray]:
    if is_warming and 0 < highest.item() < abs(levels).min():
        raise ValueError(
            f"levels are warming above the baseline, and {levels[0]:g} looks like a temperature: "
            f"no series warms by more than {highest.item():.1f} K.\n"
            "Subtract the record's mean over the baseline from it, to get a level such as 1.5."
        )
    if not is_warming and highest.item() > abs(levels).max() + _FAR:
        raise ValueError(
            f"the series reaches {highest.item():.1f} and does not cover the baseline, so it looks "
            "like a temperature whose warming is unknown.\n"
            "Use its fit, name years that it covers with baseline=, or pass baseline=None."
        )
    return {"zero": np.zeros(1)}
