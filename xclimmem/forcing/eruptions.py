"""Tell the eruptions in a total forcing from its trend, without its natural part."""

from typing import NamedTuple

import numpy as np

# A solar cycle, which also outlasts an eruption. A trend takes two, so that the sun adds no slope.
_CYCLE_YEARS = 11
# In W m-2: the range of the sun's cycle and of small eruptions, and the depth of a large one.
_DISTURBED, _ERUPTION = 0.3, 0.75
# A dip that is as long as this is no eruption's.
_LASTING_YEARS = 5
# An eruption tilts a ten-year trend while it, or its tail, lies within it.
_RECENT_YEARS = 13
# In W m-2 a year. No scenario's forcing changes faster.
_RATES = np.linspace(-0.15, 0.15, 61)


class Background(NamedTuple):
    """The line that each series follows at its end, with eruptions at their long-term mean."""

    course: np.ndarray
    erupted_lately: np.ndarray


def background(values: np.ndarray, last: np.ndarray, years: np.ndarray) -> Background:
    """From (series, step), up to each series' ``last`` step.

    Eruptions only cool. So the trend is fitted to the quiet steps: those near the lowest line that
    passes above all. For that line, dips are filled in, lest one at a span's start tilt it.
    """
    step = years[1] - years[0]
    n = max(3, round(2 * _CYCLE_YEARS / step))
    back = np.arange(n * (last.max() // n + 1))
    past = np.where(back <= last, np.take_along_axis(values, (last - back).clip(0), 1), np.nan)
    # Spans of n steps, in which time runs backwards from the last.
    spans, lag = past.reshape(len(values), -1, n), np.arange(n)
    filled = _without_dips(past, n // 2).reshape(spans.shape)
    offset = (lag - _mean(lag, ~np.isnan(spans))) * step
    heights = np.array([np.fmax.reduce(filled - rate * offset, axis=-1) for rate in _RATES])
    rate = _RATES[np.nan_to_num(heights).argmin(axis=0)]
    quiet = spans > heights.min(axis=0)[..., None] + rate[..., None] * offset - _DISTURBED
    centre, level = _mean(lag, quiet), _mean(spans, quiet)
    spread = _mean((lag - centre) ** 2, quiet).clip(1e-9)
    slope = _mean((lag - centre) * (spans - level), quiet) / spread
    departure = past - (level + slope * (lag - centre)).reshape(past.shape)
    line = level[:, 0] + slope[:, 0] * (last - np.arange(len(years)) - centre[:, 0])
    depth = _brief_dips(past, round(_LASTING_YEARS / step))[:, : round(_RECENT_YEARS / step) + 1]
    erupted = np.any(depth > _ERUPTION, axis=1, keepdims=True)
    return Background(line + _mean(departure, ~np.isnan(past)), np.asarray(erupted))


def _brief_dips(past: np.ndarray, width: int) -> np.ndarray:
    """The depth of dips of fewer than ``width`` steps, also of one that is not yet over."""
    recovered = np.pad(past, ((0, 0), (1, 0)), constant_values=np.inf)
    return _without_dips(recovered, max(1, width))[:, 1:] - past


def _without_dips(values: np.ndarray, width: int) -> np.ndarray:
    from scipy.ndimage import grey_closing

    missing = np.isnan(values)
    padded = np.pad(np.where(missing, -np.inf, values), ((0, 0), (width, width)), "minimum")
    return np.where(missing, np.nan, grey_closing(padded, (1, width))[:, width:-width])


def _mean(values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    total = np.where(counted, values, 0).sum(axis=-1, keepdims=True)
    return total / counted.sum(axis=-1, keepdims=True).clip(1)
