"""Least-squares slopes over every window of a series, and their statistics over samples.

The statistics take ``noise`` (series, year, sample) and ``signal`` (series, year). With ``trim``,
each series is judged over the years from its own first value to its last.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from xclimmem.numerics.quantiles import central_ranges, share_below

_DECADE = 10


def slopes(values: np.ndarray, lengths: Iterable[int]) -> Iterator[np.ndarray]:
    """For each length L, the slope per step through every L + 1 consecutive rows of `values`.

    Two running sums serve all windows, so each length costs one pass, however long it is.
    """
    n = len(values)
    step = (np.arange(n) - n // 2).reshape(n, *[1] * (values.ndim - 1))
    centred = values - values.mean(axis=0)
    total, moment = np.zeros((2, n + 1, *values.shape[1:]))
    np.cumsum(centred, axis=0, out=total[1:])
    np.cumsum(centred * step, axis=0, out=moment[1:])
    for length in lengths:
        size = length + 1
        slope = total[:-size] - total[size:]
        slope *= step[: n - length] + length / 2
        slope += moment[size:]
        slope -= moment[:-size]
        slope *= 12 / (size * (size**2 - 1.0))
        yield slope


def distribution(
    noise: np.ndarray,
    signal: np.ndarray,
    observed: np.ndarray | None = None,
    *,
    trim: bool,
    lengths: np.ndarray,
    levels: np.ndarray,
    edges: np.ndarray | None,
    shapes: dict[str, list[int]],
) -> dict[str, np.ndarray]:
    """Ranges of each length's trends, their histogram, and the rank of the observed one."""
    out = {name: np.full((len(noise), *shape), np.nan) for name, shape in shapes.items()}
    out["n_valid"][:] = 0
    if observed is not None:
        out["observed"][:] = [_latest_trends(series, lengths) for series in observed]
    for row, total in _realizations(noise, signal, trim):
        out["n_valid"][row] = total.shape[1]
        for i, trends in _that_fit(total, lengths):
            trends = trends.ravel()
            ranges = central_ranges(trends, levels)
            for name in ("central", "lower", "upper"):
                out[name][row, ..., i] = ranges[name]
            if edges is not None:
                out["probability"][row, i] = np.histogram(trends, edges)[0] / trends.size
            if observed is not None:
                out["observed_rank"][row, i] = share_below(trends, out["observed"][row, i])
    return out


def chance(
    noise: np.ndarray,
    signal: np.ndarray,
    *,
    trim: bool,
    lengths: np.ndarray,
    threshold: float,
    sign: int,
) -> dict[str, np.ndarray]:
    """The share of samples with a trend of each length below the threshold (above, if sign < 0)."""
    share = np.full((len(noise), len(lengths)), np.nan)
    for row, total in _realizations(noise, signal, trim):
        for i, trends in _that_fit(sign * total, lengths):
            share[row, i] = np.mean(trends.min(axis=0) < sign * threshold)
    return {"hiatus_probability": share}


def timescales(
    noise: np.ndarray,
    signal: np.ndarray,
    *,
    trim: bool,
    shares: np.ndarray,
    threshold: float,
    sign: int,
) -> dict[str, np.ndarray]:
    """The greatest length at which each quantile of the trends crosses the threshold."""
    years = np.full((len(noise), len(shares)), np.nan)
    for row, total in _realizations(noise, signal, trim):
        total *= sign
        # Counting is cheaper than sorting, so quantiles are found only around each crossing.
        everything = slopes(total, range(1, len(total)))
        beyond = np.array([np.count_nonzero(t < sign * threshold) / t.size for t in everything])
        for i, share in enumerate(shares):
            last = np.flatnonzero(beyond >= share).max(initial=-1) + 1
            if last in (0, len(beyond)):
                years[row, i] = np.inf if last else 0
                continue
            pair = [np.quantile(t, share) for t in slopes(total, (last, last + 1))]
            years[row, i] = last + np.interp(sign * threshold, pair, (0, 1))
    return {"cancellation_timescale": years}


def _realizations(
    noise: np.ndarray, signal: np.ndarray, trim: bool
) -> Iterator[tuple[int, np.ndarray]]:
    """Each series' complete samples, as (year, sample), scaled so that slopes are per decade."""
    for row in range(len(noise)):
        total = np.add(noise[row], signal[row, :, None], dtype=float, order="C")
        valid = np.isfinite(total)
        years = np.flatnonzero(valid.any(axis=1))
        if len(years) < 2:
            continue
        span = slice(years[0], years[-1] + 1) if trim else slice(None)
        complete = valid[span].all(axis=0)
        if complete.any():
            yield row, _DECADE * total[span].compress(complete, axis=1)


def _that_fit(values: np.ndarray, lengths: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """The position and the `slopes` of each length that the values are long enough for."""
    fits = np.flatnonzero(lengths < len(values))
    return zip(fits.tolist(), slopes(values, lengths[fits]), strict=True)


def _latest_trends(series: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The trends that end with the last valid value; NaN for those that span a missing one."""
    valid, trends = np.isfinite(series), np.full(len(lengths), np.nan)
    stop = len(series) - valid[::-1].argmax()
    start = np.flatnonzero(~valid[:stop]).max(initial=-1) + 1
    if start < stop:
        for i, slope in _that_fit(_DECADE * series[start:stop], lengths):
            trends[i] = slope[-1]
    return trends
