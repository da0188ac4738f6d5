"""Follow a running mean through levels: its way up, its peak and its way back."""

import numpy as np

from xclimmem import numerics
from xclimmem.core.names import LAST_YEAR
from xclimmem.core.series import Batch, remove_cycle
from xclimmem.core.status import Flag, flag_where
from xclimmem.core.time.axis import Period, TimeAxis
from xclimmem.modes.records import bridged
from xclimmem.prepare.anomalies import subtract_baseline
from xclimmem.response.decomposition import drop_after_long_gap

# Each pass of `_without_cycle` leaves as much of the error as a year lacks of its steps.
_PASSES = 4


def running_means(values: np.ndarray, axis: TimeAxis, years: Period, window: int) -> np.ndarray:
    """The mean of each run of ``window`` whole years; NaN if it lacks a step."""
    edges = axis.year_start(np.arange(years[0], years[1] + 2)) - axis.first
    annual = np.add.reduceat(values[:, : edges[-1]], edges[:-1].clip(0), axis=1) / np.diff(edges)
    annual[:, (edges[:-1] < 0) | (edges[1:] > axis.size)] = np.nan
    return np.lib.stride_tricks.sliding_window_view(annual, window, axis=1).mean(axis=2)


def to_warming(batch: Batch, axis: TimeAxis, baseline: Period | None) -> None:
    """Measure each series from the baseline, in place, whichever seasons it lacks.

    The seasonal cycle cancels in whole years, but not in a line across a gap, nor in the mean of a
    baseline with part years. Such series lose their cycle first.
    """
    whole = batch.stop - batch.start if baseline is None else axis.spanning(axis.span).size
    rows = np.flatnonzero((batch.n_valid < whole) & (batch.n_valid >= 2 * axis.n_seasons))
    if len(rows) and axis.n_seasons > 1:
        batch.values[rows] = _without_cycle(batch.take(rows), axis)
    subtract_baseline(batch, axis, baseline)


def crossings(
    batch: Batch,
    *,
    axis: TimeAxis,
    baseline: Period | None,
    levels: np.ndarray,
    centres: np.ndarray,
) -> dict[str, np.ndarray]:
    """When each series crosses each level, falls back below it, and peaks."""
    window = axis.span[1] - axis.span[0] + 2 - len(centres)
    to_warming(batch, axis, baseline)
    long_gap = _bridge_short_gaps(batch, axis)
    running = running_means(batch.values, axis, axis.span, window)
    known = ~np.isnan(running)
    begin, end = known.argmax(axis=1), _last_true(known)
    above = running[:, None] >= levels[:, None]
    first, last, crossed = above.argmax(axis=2), _last_true(above), above.any(axis=2)
    returned = crossed & (last < end[:, None]) & ~long_gap[:, None]
    highest = np.where(known, running, -np.inf).argmax(axis=1)
    peak = np.where(long_gap, np.nan, running[np.arange(len(highest)), highest])
    short = batch.usable & ~long_gap & ~known.any(axis=1)
    return {
        "year": np.select([~crossed, first == begin[:, None]], [np.nan, -np.inf], centres[first]),
        "return_year": np.where(returned, centres[last] + 1, np.nan),
        "peak": peak,
        "peak_year": np.where((highest < end) & ~np.isnan(peak), centres[highest], np.nan),
        LAST_YEAR: np.where(np.isnan(peak), np.nan, centres[end]),
        "status": flag_where(long_gap, Flag.LONG_GAP) | flag_where(short, Flag.TOO_SHORT),
    }


def over_samples(
    year: np.ndarray,
    return_year: np.ndarray,
    peak: np.ndarray,
    peak_year: np.ndarray,
    last_year: np.ndarray,
    status: np.ndarray,
    *,
    centres: np.ndarray,
    confidence: float,
) -> dict[str, np.ndarray]:
    """The medians and ranges of `crossings`, whose samples run along the last axis."""
    shares = np.array([0.5 - confidence / 2, 0.5, 0.5 + confidence / 2])
    valid = ~np.isnan(peak).any(axis=1)
    found = {LAST_YEAR: last_year.min(axis=1), "status": np.bitwise_or.reduce(status, axis=1)}
    n_all, n_crossed = np.array([peak.shape[-1]]), (~np.isnan(year)).sum(axis=-1, keepdims=True)
    # A year is NaN if it lies beyond the projection, so it is right that NaN sorts last.
    # The year of return is ranked only among the samples that crossed.
    for name, values, count in [
        ("year", year, n_all),
        ("return_year", return_year, n_crossed),
        ("peak", peak, n_all),
        ("peak_year", peak_year, n_all),
    ]:
        rank = (np.ceil(count * shares - 1e-9).astype(int) - 1).clip(0)
        rank[..., 1] = count[..., 0] // 2
        rank = np.broadcast_to(rank, (*values.shape[:-1], 3))
        ends = np.take_along_axis(np.sort(values), rank, axis=-1)
        ends[~valid] = np.nan
        found |= {name + tail: ends[..., k] for k, tail in enumerate(("_lower", "", "_upper"))}
    crossed = [[np.searchsorted(row, centres, "right") for row in rows] for rows in np.sort(year)]
    return found | {"probability": np.where(valid[:, None, None], crossed / n_all, np.nan)}


def _without_cycle(batch: Batch, axis: TimeAxis) -> np.ndarray:
    """Fit the cycle and each year's level in turn.

    Fitted alone, the cycle of a season that is missing for decades takes in some of the warming.
    """
    raw, level = batch.values, np.zeros(batch.values.shape)
    edges = np.flatnonzero(np.diff(axis.years, prepend=-np.inf, append=np.inf))
    for _ in range(_PASSES):
        batch.values = raw - level
        remove_cycle(batch, axis, True, raw.dtype)
        anomaly = batch.values + level
        total, count = numerics.averages.valid_sums(anomaly, edges)
        level = np.repeat(total / count.clip(1), np.diff(edges), axis=1)
    return anomaly


def _bridge_short_gaps(batch: Batch, axis: TimeAxis) -> np.ndarray:
    """Draw a line through short gaps, which would blank every window that holds one.

    Returns which series have a long gap. Those end before it.
    """
    long_gap = drop_after_long_gap(batch.values, batch, axis)
    gappy = batch.stop - batch.start > batch.n_valid
    batch.values[gappy] = bridged(batch.values[gappy])
    return long_gap


def _last_true(true: np.ndarray) -> np.ndarray:
    return true.shape[-1] - 1 - true[..., ::-1].argmax(axis=-1)
