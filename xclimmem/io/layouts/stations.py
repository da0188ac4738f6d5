"""The layouts of station records that carry no headings or units."""

import xarray as xr

from xclimmem.io.tables.table import series
from xclimmem.io.tables.text import Text


def hadcet(text: Text) -> xr.DataArray:
    """Daily Central England Temperature: a date and °C a row, or twelve months in tenths.

    The files state no units, so those are assumed only for the seasons of central England.
    """
    values = series(text)
    degrees = values if (values.fillna(0) % 1).any() else values / 10
    months = values["time"].dt.month.values
    winter, summer = (degrees[months == month].mean() for month in (1, 7))
    if not (-6 < winter < 11 and 8 < summer < 28 and 5 < summer - winter < 22):
        return values
    return degrees.rename("tas").assign_attrs(long_name="daily temperature", units="degC")


def psmsl(text: Text) -> xr.DataArray:
    """A PSMSL tide gauge: the date, the height, the days that are missing, and a flag."""
    return series(text).rename("sea_level").assign_attrs(long_name="mean sea level", units="mm")
