"""Where a field's cells lie: between parallels and meridians, or around their centres."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import xarray as xr

from xclimmem.core.containers import read_coordinate
from xclimmem.prepare.areas import (
    cell_edges,
    equal_area_latitude,
    horizontal,
    in_degrees,
    longitude_span,
)
from xclimmem.prepare.rectilinear import rectilinear

if TYPE_CHECKING:
    from scipy.spatial import KDTree


class Span(NamedTuple):
    """The two edges of each cell along one axis."""

    low: np.ndarray
    high: np.ndarray

    def equal_area(self) -> "Span":
        """Bands of latitude, each with a length that is proportional to its area."""
        return Span(equal_area_latitude(self.low), equal_area_latitude(self.high))

    def index_of(self, degrees: np.ndarray) -> np.ndarray:
        """The index of the cell that holds each point, or -1."""
        inside = (degrees[:, None] - self.low) % 360 <= self.high - self.low + 1e-4
        return np.where(inside.any(axis=1), inside.argmax(axis=1), -1)

    def shifted(self, degrees: float) -> "Span":
        return Span(self.low + degrees, self.high + degrees)


class Boxes(NamedTuple):
    """The cells of a grid along ``dims``, latitude first. Western edges lie from 0 to 360."""

    dims: tuple[Hashable, ...]
    latitude: Span
    longitude: Span

    def cell_at(self, north: np.ndarray, east: np.ndarray) -> np.ndarray:
        """The number of the cell that holds each point, or -1."""
        row, column = self.latitude.index_of(north), self.longitude.index_of(east)
        return np.where((row < 0) | (column < 0), -1, row * len(self.longitude.low) + column)


@dataclass(frozen=True, eq=False)
class Points:
    """The centres, in degrees, of the cells of a curvilinear or unstructured grid."""

    dims: tuple[Hashable, ...]
    latitude: np.ndarray
    longitude: np.ndarray

    def spacing(self) -> float:
        """The usual distance between neighbours, in degrees."""
        return float(np.rad2deg(np.median(self._neighbours[:, 0])))

    def cell_at(self, north: np.ndarray, east: np.ndarray) -> np.ndarray:
        """The number of the cell nearest to each point, or -1 beyond the grid's rim."""
        # A cell reaches three quarters of the way to its diagonal neighbour, the eighth nearest.
        reach = self._neighbours[:, 1]
        reach = 0.75 * np.maximum(reach, np.median(reach))
        distance, found = self._tree.query(
            _on_sphere(north, east), distance_upper_bound=reach.max()
        )
        found = found.clip(max=len(reach) - 1)
        return np.where(distance <= reach[found], self._placed[found], -1)

    @cached_property
    def _placed(self) -> np.ndarray:
        """The cells that have a position. Ocean models leave it blank on some land."""
        return np.flatnonzero((abs(self.latitude) <= 90.01) & (abs(self.longitude) <= 720))

    @cached_property
    def _tree(self) -> "KDTree":
        from scipy.spatial import KDTree

        return KDTree(
            _on_sphere(self.latitude.flat[self._placed], self.longitude.flat[self._placed])
        )

    @cached_property
    def _neighbours(self) -> np.ndarray:
        """How far each cell's third and eighth neighbours are."""
        ranks = [min(rank + 1, self._tree.n) for rank in (3, 8)]
        return np.maximum(self._tree.query(self._tree.data, ranks)[0], 1e-9)


def cells_of(x: xr.DataArray | xr.Dataset, field: xr.DataArray | None = None) -> Boxes | Points:
    """The cells of ``x``, or of its ``field``. They end at a Dataset's bounds, or meet halfway."""
    grid = x.coords.to_dataset() if isinstance(x, xr.DataArray) else x
    fields = [x] if isinstance(x, xr.DataArray) else [*x.values()] if field is None else [field]
    axes = next((found for found in map(horizontal, fields) if len(found) == 2), None)
    if axes is None:
        raise ValueError(
            f"there is no latitude and longitude among {list(x.coords)}, so this is no map."
        )
    north, east = (grid.variables[name] for name in axes.values())
    if north.ndim == east.ndim == 1 and north.dims != east.dims:
        return _boxes(grid, axes)
    plain = rectilinear(grid.assign(cells=north)) if north.ndim == east.ndim == 2 else None
    if plain is not None and plain.variables[axes["latitude"]].ndim == 1:
        # xMIP spreads the coordinates of a regular grid over both dimensions. The field still has
        # the old dimensions, so name the one along which each coordinate varies.
        own = {
            name: next(
                d for d in v.dims if np.ptp(read_coordinate(v), axis=v.get_axis_num(d)).max() > 1e-6
            )
            for name, v in zip(axes, (north, east), strict=True)
        }
        return _boxes(plain, axes)._replace(dims=tuple(own.values()))
    dims = tuple(dict.fromkeys((*north.dims, *east.dims)))
    sizes = {dim: grid.sizes[dim] for dim in dims}
    centres = [read_coordinate(v.set_dims(sizes)).astype(float) for v in (north, east)]
    if str(north.attrs.get("units")).lower().startswith("rad"):
        centres = [np.rad2deg(angles) for angles in centres]
    if ((centres[0] > 90.01) & (centres[0] <= 180)).any() or not (abs(centres[0]) <= 90).any():
        raise _no_latitudes(axes["latitude"])
    return Points(dims, centres[0], centres[1])


def _boxes(grid: xr.Dataset, axes: dict[str, Hashable]) -> Boxes:
    given = grid.variables[axes["latitude"]]
    if given.values.max() > 90.01:
        raise _no_latitudes(axes["latitude"])
    grid = in_degrees(grid, axes)
    parallels, meridians = (
        [edge.copy(data=read_coordinate(edge)) for edge in cell_edges(grid, axes[axis])]
        for axis in ("latitude", "longitude")
    )
    south, north = np.sort(parallels, axis=0).clip(-90, 90)
    west, width = (part.values for part in longitude_span(*meridians))
    dims = tuple(grid.variables[name].dims[0] for name in axes.values())
    return Boxes(dims, Span(south, north), Span(west, west + width))


def _no_latitudes(name: Hashable) -> ValueError:
    return ValueError(f"{name!r} goes beyond 90 degrees.\nGive it degrees north of the equator.")


def _on_sphere(north: np.ndarray, east: np.ndarray) -> np.ndarray:
    north, east = np.deg2rad(north), np.deg2rad(east)
    return np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
