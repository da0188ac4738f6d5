"""Area-weighted means over a grid."""

import re
from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from xclimmem.core.containers import variable_of
from xclimmem.core.declared import Declared
from xclimmem.core.labels import match
from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.missing import require_numbers, screened
from xclimmem.core.names import ALIASES, edges
from xclimmem.core.options import option
from xclimmem.numerics.cleaning.markers import blank_markers
from xclimmem.prepare.means import averaged
from xclimmem.prepare.rectilinear import rectilinear

AREAS = ("areacella", "areacello", "cell_area")
# Maps are summed a few at a time, so that they stay in the processor's cache.
_AT_ONCE = 2**17


def global_mean(
    x: xr.DataArray | xr.Dataset,
    *,
    weights: xr.DataArray | None = None,
    variable: str | None = None,
    dim: str = "time",
) -> xr.DataArray:
    """Average over the grid, weighting each cell by its area.

    Computes ``sum(w * x) / sum(w)`` over the cells that have a value, so a masked field gives
    the mean of its unmasked part. Markers count as missing. The areas are those that the data
    carry (``cell_measures``, ``areacella``, ``areacello`` or ``cell_area``); failing that they
    come from the bounds of latitude and longitude, and failing that from the cells' centres.

    Parameters
    ----------
    weights
        Cell areas, matched by label. A curvilinear or unstructured grid that carries none needs
        them. A mask (booleans, or 0 and one other number) or a fraction of each cell (``sftlf``)
        is multiplied by the areas.
    variable
        The variable of a Dataset to average.

    Returns
    -------
    DataArray
        In the units of ``x``, as float64; NaN where no cell has a value.

    Examples
    --------
    >>> x = xr.DataArray([0.0, 30.0, 0.0], {"lat": [-60, 0, 60]})
    >>> round(x.memory.global_mean().item(), 6)
    15.0
    """
    field = field_of(x, variable, dim)
    grid = x if isinstance(x, xr.Dataset) else field.coords.to_dataset()
    over, areas = cell_weights(field, grid, weights, dim)
    mean = apply(
        partial(_means, declared=Declared.of(field)),
        xr.DataArray(field.variable),
        areas,
        core=over,
        outputs={"mean": Output()},
    )["mean"]
    coords = field.coords.to_dataset().drop_dims(over, errors="ignore").coords
    attrs = off_grid(averaged(field, "area"))
    return xr.DataArray(mean.data, coords, mean.dims, field.name, attrs)


def cell_weights(
    field: xr.DataArray, grid: xr.Dataset, weights: xr.DataArray | None, dim: str
) -> tuple[list[str], xr.DataArray]:
    """The dimensions of the grid, and each cell's weight without labels; NaN counts as 0."""
    axes = horizontal(field)
    if weights is None:
        areas = _areas(field, grid, axes)
    else:
        areas = _weighted(_matched(weights, field), field, grid, axes, dim)
    dims = {d for name in axes.values() for d in field[name].dims} - {dim}
    over = [str(d) for d in field.dims if d in (dims or set(areas.dims) - {dim})]
    sizes = dict(areas.sizes) | {d: size for d, size in field.sizes.items() if d in over}
    return over, xr.DataArray(areas.variable.set_dims(sizes))


def _means(maps: np.ndarray, areas: np.ndarray, *, declared: Declared) -> dict[str, np.ndarray]:
    from xclimmem.numerics.transposing import as_rows
    from xclimmem.numerics.weighting import weighted_means

    maps = maps.reshape(len(maps), -1)
    shared = None if areas.strides[0] else areas[0].astype(float, order="C").reshape(1, -1)
    # Where time is the innermost axis, a cache line holds 16 maps' values.
    step = max(16 if maps.strides[0] == maps.itemsize else 1, _AT_ONCE // max(1, maps.shape[1]))
    mean = np.empty(len(maps))
    for rows in (slice(start, start + step) for start in range(0, len(maps), step)):
        values = as_rows(maps[rows])
        weights = areas[rows].reshape(values.shape) if shared is None else shared
        declared.blank(values)
        mean[rows], ends = weighted_means(values, weights)
        if blank_markers(values, ends, declared.true_up_to).any():
            mean[rows] = weighted_means(values, weights)[0]
    return {"mean": mean}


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


def field_of(x: xr.DataArray | xr.Dataset, variable: str | None, dim: str) -> xr.DataArray:
    """The variable to average. A result with no time left, such as a map of α, has to name it."""
    if isinstance(x, xr.Dataset) and variable is None and dim not in x.dims:
        raise ValueError(
            f"choose one of {list(x.data_vars)} with {option('variable')}, as none has {dim!r}."
        )
    field = variable_of(x, variable, dim)
    field = field.astype(float) if field.dtype == bool else field
    require_numbers(field)
    return field


def off_grid(attrs: Mapping[Any, object]) -> dict[str, object]:
    """The attributes without those that point to the grid, for values that have left it."""
    return {k: v for k, v in attrs.items() if k not in ("cell_measures", "grid_mapping")}


def _matched(weights: xr.DataArray, field: xr.DataArray) -> xr.DataArray:
    if not isinstance(weights, xr.DataArray):
        raise ValueError(
            f"weights must be a DataArray, not {type(weights).__name__}.\n"
            'Pass the cell areas themselves, as in weights=fx["areacella"].'
        )
    weights = weights.squeeze(
        [d for d, n in weights.sizes.items() if n == 1 and d not in field.dims]
    )
    if not weights.ndim or set(weights.dims) - set(field.dims):
        raise ValueError(
            f"the weights run along {list(weights.dims)}, and the data along {list(field.dims)}.\n"
            "Pass the cell areas of this grid, with its dimensions' names."
        )
    return match(weights, field, "weights")


def _weighted(
    weights: xr.DataArray,
    field: xr.DataArray,
    grid: xr.Dataset,
    axes: dict[str, Hashable],
    dim: str,
) -> xr.DataArray:
    """The weights, times the cells' areas if they only say how much of each cell counts."""
    named = f"{weights.name} {weights.attrs.get('standard_name')}"
    share = weights.attrs.get("units") == "%" or "area_fraction" in named or "sft" in named
    try:
        areas, unknown = _areas(field, grid, axes), ""
    except ValueError as error:
        areas, unknown = xr.DataArray(1.0), str(error)
    pair = xr.broadcast(_usable(weights.astype(float), dim), areas.reset_coords(drop=True))
    over = tuple(str(d) for d in pair[0].dims if d != dim)
    combine = partial(_combined, share=share, unknown=unknown)
    return apply(combine, *pair, core=over, outputs={"weights": Output(dims=over)})["weights"]


def _combined(
    weights: np.ndarray, areas: np.ndarray, *, share: bool, unknown: str
) -> dict[str, np.ndarray]:
    weights, cells = np.nan_to_num(weights), tuple(range(1, weights.ndim))
    if (weights < 0).any():
        raise ValueError(
            "some weights are negative.\nPass cell areas, or cos(latitude in radians)."
        )
    top = weights.max(axis=cells, keepdims=True, initial=0)
    mask = ((weights == 0) | (weights == top)).all(axis=cells, keepdims=True)
    if unknown and (share or (mask & (top == 1) & (weights == 0)).any()):
        raise ValueError(f"the weights are a mask, to be multiplied by areas, but {unknown}")
    return {"weights": np.where(mask | share, weights * areas, weights)}


def _usable(areas: xr.DataArray, dim: str = "time") -> xr.DataArray:
    return screened(xr.DataArray(areas.variable), [d for d in areas.dims if d != dim])


def _areas(field: xr.DataArray, grid: xr.Dataset, axes: dict[str, Hashable]) -> xr.DataArray:
    measures = field.attrs.get("cell_measures") or field.encoding.get("cell_measures", "")
    for name in (*measures.partition("area:")[2].split()[:1], *AREAS):
        if name in grid.variables and name != field.name and grid[name].ndim:
            return _usable(grid[name])
    if "latitude" not in axes:
        raise ValueError(
            f"there is no latitude among {list(field.coords)}, so the cells' areas are unknown.\n"
            "Pass them as weights=."
        )
    dims = [d for name in axes.values() for d in field[name].dims]
    if len(dims) != len(axes) or len(set(dims)) != len(dims):
        spread = xr.Dataset(coords={name: field[name].variable for name in axes.values()})
        plane = list(dict.fromkeys(dims))
        cells = xr.Variable(plane, np.broadcast_to(0, [field.sizes[d] for d in plane]))
        regular = rectilinear(spread.assign(cells=cells))
        if regular.cells.dims != cells.dims:
            areas = _areas(regular.cells, regular, axes).transpose(*regular.cells.dims)
            return xr.DataArray(areas.data, dims=plane)
        raise ValueError(
            "this grid is curvilinear or unstructured, so its coordinates do not give the cells' "
            'areas.\nPass them, as in weights=fx["areacello"].'
        )
    grid = in_degrees(grid, axes)
    low, high = (np.sin(np.deg2rad(e.clip(-90, 90))) for e in cell_edges(grid, axes["latitude"]))
    areas = abs(high - low)
    if "longitude" in axes:
        west, east = cell_edges(grid, axes["longitude"])
        # A cell may straddle the seam, and a grid made for plotting has its first column twice.
        width = abs(east - west)
        width = width.where((width <= 180) | (width >= 360), 360 - width)
        circle = grid[axes["longitude"]].values.round(4) % 360
        _, which, times = np.unique(circle, return_inverse=True, return_counts=True)
        areas = areas * (width / times[which])
    return xr.DataArray(areas)


def in_degrees(grid: xr.Dataset, axes: dict[str, Hashable]) -> xr.Dataset:
    """The horizontal coordinates and their bounds, in degrees from the equator and a meridian."""
    latitude = grid.variables[axes["latitude"]]
    values, units = latitude.values.astype(float), str(latitude.attrs.get("units", "")).lower()
    small = abs(values).max() < np.pi / 2 + 1e-6
    # Arithmetic keeps the units, but a grid in degrees has round numbers.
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
        turns = radians and abs(centres).max() < 2 * np.pi + 1e-6
        factor = 180 / np.pi if turns else 1.0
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
    """The two edges of each cell along one axis, in degrees."""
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
    return xr.Variable(centre.dims, degrees - below / 2), xr.Variable(
        centre.dims, degrees + above / 2
    )
