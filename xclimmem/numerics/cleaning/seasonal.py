"""Remove a seasonal cycle, and leave the level and the trend.

Each season k (a calendar month, or a day of the year) gets its own least-squares polynomial p_k in
time: a constant for a fixed cycle, a quadratic for a changing one. The cycle is p_k less the mean
of all seasons' polynomials. Time u runs from −1 to 1 over each series' own span.

The loops run across the seasons of one year, whose sums lie side by side, so that they vectorise.
Twelve months are too few for that, so a short cycle is taken several years at a time: each step
has a *slot* in this longer cycle, and slot j belongs to season j mod ``n_seasons``.
"""

from typing import NamedTuple, Self

import numpy as np

from xclimmem.numerics.cleaning.screening import extents
from xclimmem.numerics.compiling import aligned_zeros, compiled, compiled_sums

# The number of coefficients that each season gets.
CONSTANT, QUADRATIC = 1, 3
# A cycle may change only if the leverage of each season's quadratic (its variance, as a share of
# one value's) stays below this, in the middle of the record and on average at its two ends.
_MAX_LEVERAGE = 0.8
_MOST_SLOTS = 96
# The rows of the sums by slot: first those of x uᵖ, then those of uᵖ.
_VALUE_SUMS, _ALL_SUMS = 3, 8


class _Runs(NamedTuple):
    """Stretches over which the slot rises by one a step, counted from each row's ``origin``."""

    start: np.ndarray
    stop: np.ndarray
    first_slot: np.ndarray
    origin: np.ndarray

    @classmethod
    def of(cls, slot: np.ndarray, origin: np.ndarray) -> Self:
        breaks = np.flatnonzero(slot[1:] != slot[:-1] + 1) + 1
        start = np.append(0, breaks)
        return cls(start, np.append(breaks, len(slot)), slot[start].astype(np.int64), origin)


def remove_cycle(
    values: np.ndarray,
    season: np.ndarray,
    n_seasons: int,
    may_change: bool,
    drift: np.ndarray | tuple[()] = (),
    spans: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None,
) -> np.ndarray:
    """Deseasonalise each row in place, and say whether it got a `CONSTANT` or a `QUADRATIC`.

    The rows of ``drift`` are further regressors, as for the quarter day by which a leap calendar
    runs ahead of the sun each year. ``spans`` holds the rows' start, stop and number of valid
    values, if they are known.
    """
    start, stop, n_valid = spans or extents(values)[:3]
    n_slots = max(1, _MOST_SLOTS // n_seasons) * n_seasons
    # Where seasons simply repeat, a series counts them from its own start, so that padding cannot
    # change the order of its sums. A leap day, or a week across the year's end, breaks that.
    steps = np.arange(len(season))
    if ((season[0] + steps) % n_seasons == season).all():
        runs = _Runs.of(steps % n_slots, origin=start)
    else:
        runs = _Runs.of(season, origin=np.zeros_like(start))
    # Complete rows of one span have the same normal matrices, so the first stands for the others.
    complete = n_valid == stop - start
    own_times = np.ones(len(values), bool)
    own_times[1:] = (start[1:] != start[:-1]) | (stop[1:] != stop[:-1])
    own_times[1:] |= ~(complete[1:] & complete[:-1])
    times_of_row = own_times.cumsum() - 1

    value_sums = np.empty((3, len(values), n_seasons))
    time_sums = np.empty((5, own_times.sum(), n_seasons))
    by_slot = aligned_zeros(_ALL_SUMS * n_slots).reshape(_ALL_SUMS, n_slots)
    _sum_by_season(values, start, stop, runs, own_times, by_slot, value_sums, time_sums)

    with np.errstate(divide="ignore", invalid="ignore"):  # a season may have too few values
        inverse, changing = _inverse_normal_matrices(time_sums, may_change)
    _subtract_cycle(values, start, stop, runs, times_of_row, inverse, value_sums, by_slot)
    for regressor in drift:
        _regress_out(values, start, stop, regressor)
    return np.where(changing, QUADRATIC, CONSTANT)[times_of_row]


def _inverse_normal_matrices(
    time_sums: np.ndarray, may_change: bool
) -> tuple[np.ndarray, np.ndarray]:
    """M⁻¹ for M[p, q] = Σ uᵖ⁺ᵠ, as (p, q, row, season), and the rows whose cycle may change.

    For a fixed cycle only M⁻¹[0, 0] = 1 / count remains, and for a season without values nothing.
    """
    m0, m1, m2, m3, m4 = time_sums
    # By cofactors, as np.linalg.inv takes far longer for so many small matrices.
    c00, c01, c02 = m2 * m4 - m3 * m3, m2 * m3 - m1 * m4, m1 * m3 - m2 * m2
    c11, c12, c22 = m0 * m4 - m2 * m2, m1 * m2 - m0 * m3, m0 * m2 - m1 * m1
    determinant = m0 * c00 + m1 * c01 + m2 * c02
    # The leverage at u is vᵀ M⁻¹ v, with v = (1, u, u²). Odd powers cancel between u = ±1.
    middle, ends = c00 / determinant, (c00 + c11 + c22 + 2 * c02) / determinant
    determined = (m0 >= QUADRATIC) & (middle > 0) & (np.maximum(middle, ends) < _MAX_LEVERAGE)
    changing = may_change & (determined | (m0 == 0)).all(axis=1)
    inverse = np.array([[c00, c01, c02], [c01, c11, c12], [c02, c12, c22]])
    inverse *= np.where(changing[:, None] & determined, 1 / determinant, 0)
    inverse[0, 0] += np.where(~changing[:, None] & (m0 > 0), 1 / m0, 0)
    return inverse, changing


@compiled
def _sum_by_season(
    values: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    runs: _Runs,
    own_times: np.ndarray,
    by_slot: np.ndarray,
    value_sums: np.ndarray,
    time_sums: np.ndarray,
) -> None:
    """Σ x uᵖ (p ≤ 2) and Σ uᵖ (p ≤ 4) over each season's valid steps, as (p, row, season).

    The eight sums are first taken by slot. Those of uᵖ are taken only for rows with ``own_times``.
    """
    n_seasons, n_slots, n_timed = value_sums.shape[2], by_slot.shape[1], 0
    for row in range(len(values)):
        middle, half_span = (start[row] + stop[row] - 1) / 2, (stop[row] - start[row]) / 2
        n_sums = _ALL_SUMS if own_times[row] else _VALUE_SUMS
        for p in range(n_sums):
            for k in range(n_slots):
                by_slot[p, k] = 0.0
        for run in range(len(runs.start)):
            begins, ends = runs.origin[row] + runs.start[run], runs.origin[row] + runs.stop[run]
            first, last = max(begins, start[row]), min(ends, stop[row])
            if first >= last:
                continue
            # With unsigned indices, Numba need not test each for counting from the end.
            step, slot = np.uint64(first), np.uint64(runs.first_slot[run] + first - begins)
            per_step, offset = 1 / half_span, first - middle
            for j in range(np.uint64(last - first)):
                x, u = values[row, step + j], (offset + j) * per_step
                term = 0.0 if np.isnan(x) else x
                for p in range(_VALUE_SUMS):
                    by_slot[p, slot + j] += term
                    term *= u
            if own_times[row]:
                for j in range(np.uint64(last - first)):
                    x, u = values[row, step + j], (offset + j) * per_step
                    term = 0.0 if np.isnan(x) else 1.0
                    for p in range(_VALUE_SUMS, _ALL_SUMS):
                        by_slot[p, slot + j] += term
                        term *= u
        for p in range(n_sums):
            sums = value_sums[p, row] if p < _VALUE_SUMS else time_sums[p - _VALUE_SUMS, n_timed]
            for k in range(n_seasons):
                total = 0.0
                for year in range(n_slots // n_seasons):
                    total += by_slot[p, np.uint64(year * n_seasons + k)]
                sums[k] = total
        n_timed += own_times[row]


@compiled
def _subtract_cycle(
    values: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    runs: _Runs,
    times_of_row: np.ndarray,
    inverse: np.ndarray,
    value_sums: np.ndarray,
    by_slot: np.ndarray,
) -> None:
    """Subtract p_k(u) − mean_j p_j(u), where the coefficients of p_k are M⁻¹ Σ x (1, u, u²)."""
    n_seasons, n_slots = value_sums.shape[2], by_slot.shape[1]
    for row in range(len(values)):
        if start[row] == stop[row]:
            continue
        times, n_present = times_of_row[row], 0
        for k in range(n_seasons):
            n_present += inverse[0, 0, times, k] > 0
        for p in range(3):
            total = 0.0
            for k in range(n_seasons):
                coefficient = 0.0
                for q in range(3):
                    coefficient += inverse[p, q, times, k] * value_sums[q, row, k]
                by_slot[p, k] = coefficient
                total += coefficient
            mean = total / n_present
            for k in range(n_seasons):
                by_slot[p, k] -= mean
            for year in range(1, n_slots // n_seasons):
                for k in range(n_seasons):
                    by_slot[p, np.uint64(year * n_seasons + k)] = by_slot[p, k]
        middle, half_span = (start[row] + stop[row] - 1) / 2, (stop[row] - start[row]) / 2
        for run in range(len(runs.start)):
            begins, ends = runs.origin[row] + runs.start[run], runs.origin[row] + runs.stop[run]
            first, last = max(begins, start[row]), min(ends, stop[row])
            if first >= last:
                continue
            step, slot = np.uint64(first), np.uint64(runs.first_slot[run] + first - begins)
            per_step, offset = 1 / half_span, first - middle
            for j in range(np.uint64(last - first)):
                u = (offset + j) * per_step
                a, b, c = by_slot[0, slot + j], by_slot[1, slot + j], by_slot[2, slot + j]
                values[row, step + j] -= a + u * (b + u * c)


@compiled_sums
def _regress_out(
    values: np.ndarray, start: np.ndarray, stop: np.ndarray, regressor: np.ndarray
) -> None:
    """Subtract the least-squares multiple of the regressor, and keep each row's mean."""
    for row in range(len(values)):
        x, r = values[row, start[row] : stop[row]], regressor[start[row] : stop[row]]
        if not len(x):
            continue
        origin, n, sum_x, sum_r, sum_xr, sum_rr = x[0], 0, 0.0, 0.0, 0.0, 0.0
        for t in range(len(x)):
            valid = not np.isnan(x[t])
            change, r_t = x[t] - origin if valid else 0.0, r[t] * valid
            n += valid
            sum_x += change
            sum_r += r_t
            sum_xr += change * r_t
            sum_rr += r_t * r_t
        mean_r = sum_r / n
        spread = sum_rr - sum_r * mean_r
        slope = (sum_xr - sum_x * mean_r) / spread if spread > 0 else 0.0
        for t in range(len(x)):
            x[t] -= slope * (r[t] - mean_r)
