"""The areas of a grid's cells: those that the data carry, or else those between their edges."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr

from xclimmem.core.missing import screened
from xclimmem.core.names import ALIASES, edges
from xclimmem.prepare.rectilinear import rectilinear

AREAS = ("areacella", "areacello", "cell_area")


def horizontal(x: xr.DataArray) -> dict[str, Hashable]:
    """The names of the ``latitude`` and ``longitude`` coordinates that vary within ``x``."""
    coords = {name: v.attrs for name, v in x.coords.variables.items() if v.ndim}
    found = {}
    for axis, towards in (("latitude", "n(orth)?"), ("longitude", "e(ast)?")):
        known = [
            name
            for name, attrs in coords.items()
            if attrs.get("standard_name") == axis
            or re.fullmatch(f"degrees?_?{towards}", str(attrs.get("units")), re.I)
        ]
        spelled = [name for name in coords if str(name).lower() in ALIASES[axis]]
        if candidates := known or spelled:
            found[axis] = candidates[0]
    return found


def cell_areas(field: xr.DataArray, grid: xr.Dataset, axes: dict[str, Hashable]) -> xr.DataArray:
    """Each cell's area, up to a factor and without labels. ``axes`` come from `horizontal`."""
    measures = field.attrs.get("cell_measures") or field.encoding.get("cell_measures", "")
    for name in (*measures.partition("area:")[2].split()[:1], *AREAS):
        if name in grid.variables and name != field.name and grid[name].ndim:
            return screened_areas(grid[name])
    if "latitude" not in axes:
        raise ValueError(
            f"there is no latitude among {list(field.coords)}, so the cells' areas are unknown.\n"
            "Pass them as weights=."
        )
    dims = [d for name in axes.values() for d in field[name].dims]
    if len(dims) != len(axes) or len(set(dims)) != len(dims):
        return _areas_of_spread_grid(field, axes, list(dict.fromkeys(dims)))
    grid = in_degrees(grid, axes)
    first, second = cell_edges(grid, axes["latitude"])
    areas = abs(equal_area_latitude(second) - equal_area_latitude(first))
    if "longitude" in axes:
        _, width = longitude_span(*cell_edges(grid, axes["longitude"]))
        areas = areas * (width / column_copies(grid[axes["longitude"]].values))
    return xr.DataArray(areas)


def _areas_of_spread_grid(
    field: xr.DataArray, axes: dict[str, Hashable], dims: list[Hashable]
) -> xr.DataArray:
    """The areas where latitude and longitude share ``dims``, if the grid is regular even so."""
    spread = xr.Dataset(coords={name: field[name].variable for name in axes.values()})
    cells = xr.Variable(dims, np.broadcast_to(0, [field.sizes[d] for d in dims]))
    regular = rectilinear(spread.assign(cells=cells))
    if regular.cells.dims == cells.dims:
        raise ValueError(
            "this grid is curvilinear or unstructured, so its coordinates do not give the cells' "
            'areas.\nPass them, as in weights=fx["areacello"].'
        )
    areas = cell_areas(regular.cells, regular, axes).transpose(*regular.cells.dims)
    return xr.DataArray(areas.data, dims=dims)


def screened_areas(areas: xr.DataArray, dim: str = "time") -> xr.DataArray:
    """Areas without labels, and with NaN for their markers of missing values."""
    return screened(xr.DataArray(areas.variable), [d for d in areas.dims if d != dim])


def equal_area_latitude(degrees: np.ndarray | xr.Variable) -> Any:
    """The sine of latitude. On a plane of it and longitude, areas are as on the sphere."""
    return np.sin(np.deg2rad(degrees.clip(-90, 90)))


def longitude_span(first: xr.Variable, second: xr.Variable) -> tuple[xr.Variable, xr.Variable]:
    """The western edge, from 0 to 360, and the width of the cells between these meridians."""
    apart = abs(second - first)
    # The bounds of a cell across the seam may be written as 359 and 1.
    across_seam = (apart > 180) & (apart < 360)
    first_is_west = (first < second) != across_seam
    return first.where(first_is_west, second) % 360, apart.where(~across_seam, 360 - apart)


def column_copies(longitudes: np.ndarray) -> np.ndarray:
    """How often each column is there. A grid made for plotting has its first one twice."""
    # The second modulo is for a longitude that rounds to 360.
    meridians = (longitudes % 360).round(4) % 360
    _, column, counts = np.unique(meridians, return_inverse=True, return_counts=True)
    return counts[column]


def in_degrees(grid: xr.Dataset, axes: dict[str, Hashable]) -> xr.Dataset:
    """The horizontal coordinates and their bounds, in degrees from the equator and a meridian."""
    latitude = grid.variables[axes["latitude"]]
    values, units = latitude.values.astype(float), str(latitude.attrs.get("units", "")).lower()
    small = abs(values).max() < np.pi / 2 + 1e-6
    # np.deg2rad keeps the units "degrees_north", so the values have a say too: a grid in radians
    # spans nearly pi, and its numbers are not round.
    pole_to_pole = np.ptp(values) > 2.5 and abs(values - values.round(3)).max() > 1e-6
    radians = units.startswith("rad") or (small and pole_to_pole)
    colatitude = not small and values.min() >= 0 and 2.8 < values.max() < np.pi + 1e-6
    if not radians and not units and len(values) > 1 and (small or (colatitude and pole_to_pole)):
        raise ValueError(
            f"the latitudes run from {values.min():.3g} to {values.max():.3g}, in degrees or in "
            f"radians.\nSet the units of {axes['latitude']!r} to 'degrees_north' or 'radians'."
        )
    converted = {}
    for role, name in axes.items():
        centres = grid.variables[name].values.astype(float)
        in_radians = radians and abs(centres).max() < 2 * np.pi + 1e-6
        factor = 180 / np.pi if in_radians else 1.0
        centres, shift = centres * factor, 0
        if role == "latitude" and not abs(centres).max() < 90.01:
            if not 0 <= centres.min() <= centres.max() < 180.01:
                raise ValueError(
                    f"{name!r} runs from {centres.min():.4g} to {centres.max():.4g}, which are no "
                    "latitudes.\nGive it degrees north, or pass the cells' areas as weights=."
                )
            shift = 90  # areas are the same whichever pole they are counted from
        converted[name] = (grid.variables[name].dims, centres - shift)
        if (bounds := edges(grid, name)) is not None:
            pairs = bounds.data.astype(float) * factor - shift
            converted[f"{name}_bnds"] = ((bounds.dims[0], f"{name}_edge"), pairs)
    return xr.Dataset(converted)


def cell_edges(grid: xr.Dataset, name: Hashable) -> tuple[xr.Variable, xr.Variable]:
    """The two edges of each cell along one axis: its bounds, or halfway to its neighbours."""
    centre = grid.variables[name]
    if (bounds := edges(grid, name)) is not None:
        return bounds[:, 0].astype(float), bounds[:, -1].astype(float)
    degrees = centre.values.astype(float)
    below, above = np.empty((2, len(degrees)))
    order = np.argsort(degrees)
    gaps = np.diff(degrees[order]) if len(degrees) > 1 else np.ones(1)
    left, right = np.r_[gaps[0], gaps][: len(order)], np.r_[gaps, gaps[-1]][: len(order)]
    # A gap far wider than the one on the cell's other side is a part cut out of the grid.
    below[order] = np.where(left > 1.9 * right, right, left)
    above[order] = np.where(right > 1.9 * left, left, right)
    return centre - below / 2, centre + above / 2
