"""Remove a seasonal cycle, and leave the level and the trend.

Each season (a calendar month, or a day of the year) gets its own least-squares polynomial in
time: a constant for a fixed cycle, a quadratic for a changing one. The cycle is that polynomial
less the mean of all seasons' polynomials.
"""

import math
from typing import Any

import numpy as np

from xclimmem.numerics.compiling import kernel
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    counted,
    greater,
    lesser,
    load_at,
    load_part,
    or_else,
    ramp,
    splat,
    store_at,
    store_part,
    total,
    zeros,
)
from xclimmem.numerics.tracing import either, traced, where

# A short cycle is summed several years abreast, which fills whole SIMD values.
_ABREAST = 6 * WIDTH
# A quadratic is fitted only where it pins every season down, throughout the record, to this
# share of one value's variance. That takes 13 complete years.
_MAX_LEVERAGE = 0.8
# The rows of the work table: sums of x uᵖ, sums of uᵖ, half of their inverse matrix, and the cycle;
# and one over the count, for a fixed cycle.
_DATA, _TIMES, _INVERSE, _CYCLE = range(3), range(3, 8), range(8, 14), range(14, 17)
_PLAIN, _ROWS = 17, 18


def remove_cycle(
    values: np.ndarray,
    counts: np.ndarray,
    season: np.ndarray,
    n_seasons: int,
    changing: bool,
    drift: np.ndarray,
) -> None:
    """Deseasonalise each row in place.

    ``counts`` holds the rows' start, stop and valid count. The rows of ``drift`` are further
    regressors, as for the quarter day by which a leap calendar runs ahead of the sun each year.
    """
    steps = np.arange(len(season))
    # Where seasons simply repeat, each series counts them from its own start.
    repeats = n_seasons <= _ABREAST and not ((season - season[0] - steps) % n_seasons).any()
    n_lanes = math.lcm(n_seasons, _ABREAST) if repeats else n_seasons
    lane = steps % n_lanes if repeats else season
    # Each step's lane, and for how many steps from there the lane rises by one a step.
    breaks = np.append(np.flatnonzero(lane[1:] != lane[:-1] + 1) + 1, len(lane))
    runs = np.array([lane, breaks[breaks.searchsorted(steps, "right")] - steps])
    table = zeros(_ROWS * (n_lanes // WIDTH + 2)).reshape(_ROWS, -1)
    _remove_polynomials(values, counts, runs, (repeats, changing), (n_seasons, n_lanes), table)
    for regressor in drift:
        _regress_out(values, counts, regressor.copy())


@kernel
def _remove_polynomials(
    values: np.ndarray,
    counts: np.ndarray,
    runs: np.ndarray,
    options: tuple[bool, bool],
    sizes: tuple[int, int],
    table: np.ndarray,
) -> None:
    (repeats, may_change), (n_seasons, n_lanes), changing = options, sizes, False
    for row in range(counts.shape[1]):
        start, stop, fresh, time = _times_of(counts, row)
        i = start
        while i < stop:
            lane, end = _run_from(runs, i, start, stop, repeats)
            for step in range(i, end, WIDTH):
                _add_sums(values, row, step, end, time, table, lane, fresh)
            i = end
        for k in range(n_seasons, n_lanes):
            _fold(table, n_lanes - 1 - k, n_seasons, fresh)
        if fresh:
            loose = splat(0.0)
            for k in range(0, n_seasons, WIDTH):
                loose = loose + _invert(table, k, n_seasons)
            changing = may_change and total(loose) < 1
        sums = _nothing()
        for k in range(0, n_seasons, WIDTH):
            sums = _solve(table, k, changing, sums)
        means = _means(sums)
        for k in range(0, n_seasons, WIDTH):
            _centre(table, k, means)
        for k in range(n_seasons, n_lanes):
            _repeat(table, k, n_seasons)
        for k in range(0, n_lanes, WIDTH):
            _clear(table, k)
        i = start
        while i < stop:
            lane, end = _run_from(runs, i, start, stop, repeats)
            for step in range(i, end, WIDTH):
                _subtract_cycle(values, row, step, end, time, table, lane)
            i = end


@traced
def _times_of(counts: Any, row: Any) -> Any:
    """A row's start and stop, if its times differ from the last row's, and u's origin and scale."""
    (start, stop, n_valid), before = (counts[k, row] for k in range(3)), greater(row - 1, 0)
    differs = (counts[0, before] ^ start) | (counts[1, before] ^ stop)
    fresh = (row < 1) | (differs > 0) | (lesser(counts[2, before], n_valid) < stop - start)
    # Time u runs from −1 to 1.
    return start, stop, fresh, (ramp() - (start + stop - 1) / 2, 2 / (stop - start))


@traced
def _run_from(runs: Any, step: Any, start: Any, stop: Any, repeats: Any) -> Any:
    """What to add to a step to get its lane, and up to which step that holds."""
    at = step - start * repeats
    return runs[0, at] - step, lesser(stop, step + runs[1, at])


@traced
def _add_sums(
    values: Any, row: Any, step: Any, end: Any, time: Any, table: Any, lane: Any, fresh: Any
) -> None:
    x, u = load_part(values, row * values.shape[1] + step, end - step), (time[0] + step) * time[1]

    def add(term: Any, lines: range) -> None:
        for line in lines:
            store_at(table, (line, lane + step), load_at(table, (line, lane + step)) + term)
            term = term * u

    add(or_else(x, 0.0), _DATA)
    either(fresh, lambda: add(counted(x), _TIMES))


@traced
def _subtract_cycle(
    values: Any, row: Any, step: Any, end: Any, time: Any, table: Any, lane: Any
) -> None:
    at, u = row * values.shape[1] + step, (time[0] + step) * time[1]
    a, b, c = (load_at(table, (line, lane + step)) for line in _CYCLE)
    cycle, n = a + u * (b + u * c), end - step
    store_part(values, at, n, load_part(values, at, n) - cycle)


@traced
def _fold(table: Any, k: Any, n_seasons: Any, fresh: Any) -> None:
    """Add to a lane's sums those of the next lane of its season."""

    def fold(lines: range) -> None:
        for line in lines:
            table[line, k] += table[line, k + n_seasons]

    fold(_DATA)
    either(fresh, lambda: fold(_TIMES))


@traced
def _invert(table: Any, k: Any, n_seasons: Any) -> Any:
    """Invert some seasons' normal equations. Count those that pin no quadratic down."""
    m0, m1, m2, m3, m4 = (load_at(table, (line, k)) for line in _TIMES)
    present = (m0 > 0) & (ramp() + k < n_seasons)
    minors = [m2 * m4 - m3 * m3, m2 * m3 - m1 * m4, m1 * m3 - m2 * m2]
    minors += [m0 * m4 - m2 * m2, m1 * m2 - m0 * m3, m0 * m2 - m1 * m1]
    by = 1 / (m0 * minors[0] + m1 * minors[1] + m2 * minors[2])
    inverse = [by * minor for minor in minors]
    for line, entry in zip([*_INVERSE, _PLAIN], [*inverse, 1 / m0], strict=True):
        store_at(table, (line, k), where(present, entry, 0.0))
    middle, ends = inverse[0], inverse[0] + inverse[3] + inverse[5] + 2 * inverse[2]
    firm = (m0 >= 3) & (middle > 0) & (middle < _MAX_LEVERAGE) & (ends < _MAX_LEVERAGE)
    return where(present, where(firm, 0.0, 1.0), 0.0)


@traced
def _nothing() -> Any:
    return (splat(0.0),) * 4


@traced
def _solve(table: Any, k: Any, changing: Any, sums: Any) -> Any:
    """Write some seasons' polynomials. Add them, and the number of seasons, to the sums."""
    x0, x1, x2 = (load_at(table, (line, k)) for line in _DATA)
    a, b, c, d, e, f, plain = (load_at(table, (line, k)) for line in [*_INVERSE, _PLAIN])
    quadratic = a * x0 + b * x1 + c * x2, b * x0 + d * x1 + e * x2, c * x0 + e * x1 + f * x2
    pairs = zip(quadratic, (plain * x0, 0.0, 0.0), strict=True)
    found = [where(changing, *pair) for pair in pairs]
    for line, coefficient in zip(_CYCLE, found, strict=True):
        store_at(table, (line, k), coefficient)
    return tuple(old + new for old, new in zip(sums, [*found, plain > 0], strict=True))


@traced
def _means(sums: Any) -> Any:
    return tuple(total(summed) / total(sums[-1]) for summed in sums[:-1])


@traced
def _centre(table: Any, k: Any, means: Any) -> None:
    for line, mean in zip(_CYCLE, means, strict=True):
        store_at(table, (line, k), load_at(table, (line, k)) - mean)


@traced
def _repeat(table: Any, k: Any, n_seasons: Any) -> None:
    for line in _CYCLE:
        table[line, k] = table[line, k - n_seasons]


@traced
def _clear(table: Any, k: Any) -> None:
    for line in (*_DATA, *_TIMES):
        store_at(table, (line, k), splat(0.0))


@kernel
def _regress_out(values: np.ndarray, counts: np.ndarray, regressor: np.ndarray) -> None:
    for row in range(len(values)):
        series, start, stop = values[row], counts[0, row], counts[1, row]
        sx = sr = sxr = srr = splat(0.0)
        for i in range(start, stop, WIDTH):
            x = load_part(series, i, stop - i) - series[start]
            r = counted(x) * or_else(load_part(regressor, i, stop - i), 0.0)
            x = or_else(x, 0.0)
            sx, sr, sxr, srr = sx + x, sr + r, sxr + x * r, srr + r * r
        mean = total(sr) / counts[2, row]
        spread = total(srr) - total(sr) * mean
        slope = (total(sxr) - total(sx) * mean) / spread if spread > 0 else 0.0
        for i in range(start, stop, WIDTH):
            change = slope * (load_part(regressor, i, stop - i) - mean)
            store_part(series, i, stop - i, load_part(series, i, stop - i) - change)
