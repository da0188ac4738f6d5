"""Measure each series' extent and moments, and find changes of unit."""

from typing import Any

import numpy as np

from xclimmem.numerics.compiling import kernel
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    counted,
    greater,
    greatest,
    least,
    lesser,
    load_part,
    or_else,
    root,
    splat,
    total,
    with_sign,
)
from xclimmem.numerics.tracing import either, traced, where

_ZERO_CELSIUS = 273.15
# The two groups' means are this near to 273.15 apart, and no value is this near to their middle.
_NEAR, _CLEAR = 50.0, 70.0
_WIDEST = 600.0


def extents(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Write each row's start, stop and valid count, and return its lowest and highest value."""
    ends = np.empty((2, len(values)))
    survey(values, counts, ends, True)
    return ends


def moments(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mean and the standard deviation of each row's valid values."""
    found = np.empty((2, len(values)))
    survey(values, counts, found, False)
    return found


@kernel
def survey(values: np.ndarray, counts: np.ndarray, out: np.ndarray, extent: bool) -> None:
    """As `extents`, or else as `moments`: one function compiles sooner than two."""
    n_rows, size = values.shape
    for row in range(n_rows):
        first = row * size
        start, stop = (first, first + size) if extent else _span(counts, row, first)
        while start < stop and _is_gap(values, start):
            start += 1
        while start < stop and _is_gap(values, stop - 1):
            stop -= 1
        origin, sums = _begin(values, start, stop, extent)
        if extent:
            for at in range(start, stop, WIDTH):
                sums = _add_extremes(load_part(values, at, stop - at), sums)
            _write_extent(sums, start - first, stop - first, row, counts, out)
        else:
            for at in range(start, stop, WIDTH):
                sums = _add_powers(load_part(values, at, stop - at), origin, sums)
            _write_moments(sums, origin, row, counts, out)


@traced
def _span(counts: Any, row: Any, first: Any) -> Any:
    return first + counts[0, row], first + counts[1, row]


@traced
def _is_gap(values: Any, at: Any) -> Any:
    return counted(values[at]) < 1


@traced
def _begin(values: Any, start: Any, stop: Any, extent: Any) -> Any:
    origin = either(start < stop, lambda: values[start], lambda: np.nan)
    return origin, (splat(0.0), *[splat(where(extent, origin, 0.0))] * 2)


@traced
def _add_extremes(x: Any, sums: Any) -> Any:
    return sums[0] + counted(x), lesser(x, sums[1]), greater(x, sums[2])


@traced
def _write_extent(sums: Any, start: Any, stop: Any, row: Any, counts: Any, out: Any) -> None:
    counts[0, row], counts[1, row] = start * (start < stop), stop * (start < stop)
    counts[2, row] = total(sums[0])
    out[0, row], out[1, row] = least(sums[1]), greatest(sums[2])


@traced
def _add_powers(x: Any, origin: Any, sums: Any) -> Any:
    x = or_else(x - origin, 0.0)
    return sums[0], sums[1] + x, sums[2] + x * x


@traced
def _write_moments(sums: Any, origin: Any, row: Any, counts: Any, out: Any) -> None:
    shift, square = (total(powers) / counts[2, row] for powers in sums[1:])
    out[0, row], out[1, row] = origin + shift, root(with_sign(square - shift * shift, 1.0))


def changes_unit(values: np.ndarray, ends: np.ndarray, year: int) -> np.ndarray:
    """Which rows form two separate groups about 273.15 apart, as °C and K do.

    ``ends`` holds their lowest and highest values, and ``year`` steps make a year.
    """
    width = ends[1] - ends[0]
    found = (width > _ZERO_CELSIUS - _NEAR) & (width < _WIDEST)
    if found.any():
        offsets = values[found] - ends[:, found].mean(axis=0)[:, None]
        apart = ~(abs(offsets) < _CLEAR).any(axis=1)
        apart[apart] = [_is_jump(row, year) for row in offsets[apart]]
        found[found] = apart
    return found


def _is_jump(offsets: np.ndarray, year: int) -> bool:
    high, low = offsets > 0, offsets < 0
    switches = np.count_nonzero(np.diff(high[high | low]))
    # A few wet days in a rainfall record also stand apart, but they are high and do not last.
    lasting = high.sum() > low.sum() or high.sum() >= 6 * switches
    # A monsoon lasts, but it comes and goes in most years, and in the same season.
    rarer, usual = sorted((high, low), key=np.sum)
    returns = (rarer[year:] & rarer[:-year]).sum() > (usual[year:] & rarer[:-year]).sum()
    seasonal = year > 1 and returns and switches > max(2, (high | low).sum() / year / 2)
    distance = offsets[high].mean() - offsets[low].mean()
    return lasting and not seasonal and abs(distance - _ZERO_CELSIUS) < _NEAR
