"""What a variable's own attributes declare to be missing."""

from collections.abc import Hashable
from typing import NamedTuple, Self

import numpy as np
import xarray as xr

from xclimmem.core.units.parsing import PERCENT, parsed

_RANGES = ("valid_range", "valid_min", "valid_max")
_MARKED = ("_FillValue", "missing_value")
# Arithmetic keeps attributes, so data in °C may still carry a valid range in K. Once values have
# left their file, a range is stale if over this share of a series lies outside it, and varies.
_STALE = 0.2


class Declared(NamedTuple):
    """What a variable's attributes say of its values: their range, and its own markers.

    ``percent`` says whether they are percentages, of which 99 is no marker; None if they have no
    units. ``as_stored`` says that no arithmetic has touched them, since that drops the encoding.
    """

    low: float = -np.inf
    high: float = np.inf
    markers: tuple[float, ...] = ()
    percent: bool | None = False
    as_stored: bool = False

    @classmethod
    def of(cls, x: xr.DataArray) -> Self:
        """Read CF's attributes. The range of packed data is unpacked."""
        units = x.attrs.get("units")
        percent = parsed(units).name == PERCENT if units else None
        if x.attrs.keys().isdisjoint((*_RANGES, *_MARKED)):
            return cls(percent=percent)
        markers = np.concatenate([_numbers(x, name) for name in _MARKED]).astype(float)
        return cls(*_valid_range(x), tuple(markers), percent, "dtype" in x.encoding)

    @property
    def rules_out_values(self) -> bool:
        """Whether there is a range or a marker."""
        return self.low > -np.inf or self.high < np.inf or bool(self.markers)

    def blank(self, values: np.ndarray) -> np.ndarray | int:
        """Set what is declared missing in each row to NaN, and count it."""
        if not self.rules_out_values:
            return 0
        # A value at the limit may have been rounded to float32 and the limit not, or the reverse.
        wrong = (values < self.low - 1e-6 * abs(self.low)) | (
            values > self.high + 1e-6 * abs(self.high)
        )
        for row in () if self.as_stored else np.flatnonzero(wrong.any(axis=1)):
            wrong[row] &= not _is_stale(values[row], wrong[row])
        for marker in self.markers:
            wrong |= abs(values - marker) <= 1e-7 * abs(marker)
        values[wrong] = np.nan
        return wrong.sum(axis=1)


def _numbers(x: xr.DataArray, name: str) -> np.ndarray:
    given = np.ravel(x.attrs.get(name, ()))
    return given if given.dtype.kind in "iuf" else np.empty(0)


def _valid_range(x: xr.DataArray) -> tuple[float, float]:
    """The limits in the units of the values. CF gives them as the file stores its numbers."""
    both, low, high = (_numbers(x, name) for name in _RANGES)
    given = [both[:1], both[1:]] if len(both) == 2 else [low[:1], high[:1]]
    stored = np.dtype(x.encoding.get("dtype", "i8"))
    whole = all(limit.dtype.kind in "iu" for limit in given if limit.size)
    limits = np.array(
        [[*limit, end][0] for limit, end in zip(given, (-np.inf, np.inf), strict=True)], float
    )
    if stored.kind == "i" and str(x.encoding.get("_Unsigned")).lower() == "true":
        limits[(limits < 0) & whole & np.isfinite(limits)] += 256.0**stored.itemsize
    limits.sort()
    # Beside packed integers, limits in floating point are unpacked already, as in NCEP's files.
    if (whole or stored.kind == "f") and x.encoding.keys() & {"scale_factor", "add_offset"}:
        # Half a step keeps a value at the limit inside, however its unpacking was rounded.
        limits += np.array([-0.5, 0.5]) * (stored.kind != "f")
        limits = limits * x.encoding.get("scale_factor", 1) + x.encoding.get("add_offset", 0)
    return limits.min(), limits.max()


def _is_stale(series: np.ndarray, wrong: np.ndarray) -> bool:
    """Whether a range misses the values or cuts through them. Bad values stand apart instead."""
    outside, inside = series[wrong], series[~wrong & np.isfinite(series)]
    if np.count_nonzero(np.diff(outside)) <= max(2, _STALE * np.isfinite(series).sum()):
        return False
    if len(inside) <= _STALE * len(series):
        return True
    return bool(np.maximum(inside.min() - outside, outside - inside.max()).min() < inside.std())


def undeclared(attrs: dict[Hashable, object]) -> dict[Hashable, object]:
    """The attributes without those that `Declared` reads, for values that have been screened."""
    return {name: value for name, value in attrs.items() if name not in (*_RANGES, *_MARKED)}
