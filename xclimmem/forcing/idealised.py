"""The forcing of idealised experiments, which start from a control run: ramps and steps of CO₂."""

import re

import numpy as np
import xarray as xr

from xclimmem.core.metadata import describe
from xclimmem.core.units.conversion import FORCING
from xclimmem.forcing.steps import positions

DOUBLING = 3.93  # W m-2 for twice the CO2, from IPCC AR6
EXPERIMENTS = re.compile(r"(esm-?)?(1pct|abrupt)", re.I)

# In W m-2: no ramp is this far from rest in its first year.
_FAR = 1.0


def ramp(years: np.ndarray) -> np.ndarray:
    """The forcing after so many years of a 1% a year rise in CO₂."""
    return DOUBLING * np.log2(1.01) * years


def nominal(n_years: int) -> xr.DataArray:
    """The forcing of CMIP's two experiments, in years from 1."""
    years = np.arange(1, n_years + 1)
    return xr.DataArray(
        [ramp(years - 0.5), np.full(n_years, 2 * DOUBLING)],
        {"experiment": ["1pctCO2", "abrupt-4xCO2"], "time": years},
        attrs=describe("nominal radiative forcing, above the control run's", FORCING),
    )


def starts_with_step(forcing: xr.DataArray, dim: str) -> bool:
    """Whether some series is far from zero at once."""
    return bool((abs(forcing.isel({dim: positions(forcing, dim)[0].argmin()})) > _FAR).any())
