"""Bring the pieces of an ensemble to one unit."""

from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from xclimmem.core.units.conversion import (
    DIFFERENCE,
    TEMPERATURES,
    cf_units,
    convert_temperature,
    is_difference,
)
from xclimmem.core.units.parsing import parsed
from xclimmem.io.ensemble.pieces import Piece

# No air or sea is colder than this many kelvin, and no anomaly as large.
_COLDEST = 100


def one_unit(pieces: list[Piece], notes: list[str]) -> list[Piece]:
    """Convert temperatures in several units to K, or else to °C, and refuse any other mixture."""
    given = [str(piece.x.attrs.get("units", "")).strip() for piece in pieces]
    units = [cf_units(u) for u in given]
    if len(set(given)) == 1:
        return pieces
    scales = [parsed(u).name for u in given]
    if len(set(units)) > 1 and not set(scales) <= set(TEMPERATURES):
        examples = {unit: piece.source for unit, piece in zip(given, pieces, strict=True)}
        found = ", ".join(f"{unit!r} in {source}" for unit, source in examples.items())
        raise ValueError(
            f"the runs have different units: {found}.\n"
            "Convert them, or set the attribute `units` where only the spelling differs."
        )
    target = next((unit for unit in TEMPERATURES if unit in scales), units[0])
    anomalies = len(set(units)) > 1 and _are_anomalies(pieces[scales.index(target)].x, target)
    converted = []
    for piece, unit in zip(pieces, units, strict=True):
        stated = parsed(piece.x.attrs.get("units")).difference
        x = piece.x.assign_attrs(DIFFERENCE if stated else {}, units=unit)
        if unit != target:
            x = _converted(x, target, anomalies)
            notes.append(f"converted: {piece.source} from {unit.replace('deg', '°')} to {target}")
        converted.append(replace(piece, x=x))
    return converted


def _are_anomalies(x: xr.DataArray, units: str) -> Any:
    """Arithmetic keeps the attributes of absolute temperatures, so in K the values decide too.

    For Dask input the answer is lazy.
    """
    if is_difference(x) or units != "K":
        return is_difference(x)
    # A few of a run's steps are enough, unless it is one series, which may start with padding.
    size = abs((x if x.ndim == 1 else x.isel(time=slice(12))).data)
    anomalies = (size < _COLDEST).sum() > ((size >= _COLDEST) & (size < 4 * _COLDEST)).sum()
    return anomalies if x.chunks else bool(anomalies)


def _converted(x: xr.DataArray, to: str, anomalies: Any) -> xr.DataArray:
    as_difference = convert_temperature(x.assign_attrs(DIFFERENCE), to)
    if anomalies is True:
        return as_difference
    as_it_says = convert_temperature(x, to)
    if anomalies is False:
        return as_it_says
    return as_it_says.copy(data=np.where(anomalies, as_difference.data, as_it_says.data))
