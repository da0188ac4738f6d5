"""What a variable's own attributes declare to be missing."""

from collections.abc import Hashable
from typing import NamedTuple, Self

import numpy as np
import xarray as xr

_RANGES = ("valid_range", "valid_min", "valid_max")
_MARKED = ("_FillValue", "missing_value")
# Arithmetic keeps attributes, so data in °C may still carry a valid range in K. A range is ignored
# as stale if more than this share of a series lies outside it, in values that vary.
_STALE = 0.2


class Declared(NamedTuple):
    """What a variable's attributes say of its values: their range, and its own markers.

    Values from 0 to ``true_up_to`` are data whatever they look like, as 99% is.
    """

    low: float = -np.inf
    high: float = np.inf
    markers: tuple[float, ...] = ()
    true_up_to: float = 0.0

    @classmethod
    def of(cls, x: xr.DataArray) -> Self:
        """Read CF's attributes. The range of packed data is unpacked."""

        def numbers(name: str) -> np.ndarray:
            given = np.ravel(x.attrs.get(name, ()))
            if given.dtype.kind not in "iuf":
                return np.empty(0)
            if given.dtype.kind in "iu" and name in _RANGES:
                return given * x.encoding.get("scale_factor", 1.0) + x.encoding.get("add_offset", 0)
            return given.astype(float)

        true_up_to = 100.0 * (str(x.attrs.get("units")).lower() in ("%", "percent"))
        if x.attrs.keys().isdisjoint((*_RANGES, *_MARKED)):
            return cls(true_up_to=true_up_to)
        both, low, high = map(numbers, _RANGES)
        low, high = np.sort(both)[:, None] if len(both) == 2 else (low, high)
        markers = np.concatenate([numbers(name) for name in _MARKED])
        return cls(max(low, default=-np.inf), min(high, default=np.inf), tuple(markers), true_up_to)

    def blank(self, values: np.ndarray) -> np.ndarray | int:
        """Set what is declared missing in each row to NaN, and count it."""
        if self.low == -np.inf and self.high == np.inf and not self.markers:
            return 0
        # A value at the limit may have been rounded to float32 and the limit not, or the reverse.
        wrong = (values < self.low - 1e-6 * abs(self.low)) | (
            values > self.high + 1e-6 * abs(self.high)
        )
        for row in np.flatnonzero(wrong.any(axis=1)):
            outside = values[row, wrong[row]]
            distinct = np.count_nonzero(np.diff(outside))
            wrong[row] &= distinct <= max(2, _STALE * np.isfinite(values[row]).sum())
        for marker in self.markers:
            wrong |= abs(values - marker) <= 1e-7 * abs(marker)
        values[wrong] = np.nan
        return wrong.sum(axis=1)


def undeclared(attrs: dict[Hashable, object]) -> dict[Hashable, object]:
    """The attributes without those that `Declared` reads, for values that have been screened."""
    return {name: value for name, value in attrs.items() if name not in (*_RANGES, *_MARKED)}
