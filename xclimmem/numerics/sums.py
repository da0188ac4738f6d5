"""Sums along contiguous series, and the least squares that take one pass."""

from typing import Any

import numpy as np

from xclimmem.numerics.compiling import kernel, routine
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    counted,
    load_at,
    load_part,
    or_else,
    ramp,
    splat,
    store_part,
    total,
)
from xclimmem.numerics.tracing import traced, where


@routine
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """The sum of products over the length of ``a``."""
    whole, even, odd = len(a) & -(2 * WIDTH), splat(0.0), splat(0.0)
    for i in range(0, whole, 2 * WIDTH):
        even = even + load_at(a, i) * load_at(b, i)
        odd = odd + load_at(a, i + WIDTH) * load_at(b, i + WIDTH)
    for i in range(whole, len(a), WIDTH):
        n = len(a) - i
        even = even + _first(n, load_part(a, i, n) * load_part(b, i, n))
    return total(even + odd)


@traced
def _first(n: Any, value: Any) -> Any:
    return where(ramp() < n, value, 0.0)


@routine
def add_multiple(x: np.ndarray, factor: float, other: np.ndarray) -> None:
    """``x += factor * other``."""
    for i in range(0, len(x), WIDTH):
        n = len(x) - i
        store_part(x, i, n, load_part(x, i, n) + factor * load_part(other, i, n))


@kernel
def less_lines(rows: np.ndarray) -> None:
    """Subtract from each row its least-squares line. NaN stays NaN."""
    n = rows.shape[1]
    for row in range(len(rows)):
        x, first = rows[row], 0
        while first < n - 1 and x[first] != x[first]:
            first += 1
        origin = x[first]
        count = st = stt = sx = stx = splat(0.0)
        for i in range(first, n, WIDTH):
            value = load_part(x, i, n - i) - origin
            t, known = (ramp() + (i - first)) * counted(value), or_else(value, 0.0)
            count, st, stt = count + counted(value), st + t, stt + t * t
            sx, stx = sx + known, stx + t * known
        centre, level = total(st) / total(count), total(sx) / total(count)
        slope = (total(stx) - centre * total(sx)) / (total(stt) - centre * total(st))
        for i in range(first, n, WIDTH):
            line = level + slope * (ramp() + (i - first - centre))
            store_part(x, i, n - i, load_part(x, i, n - i) - origin - line)
