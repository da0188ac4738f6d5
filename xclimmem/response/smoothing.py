"""Tell from a record whether it was smoothed, and smooth a model of it alike.

A fit would take the calm of a smoothed record for precision, and its slow noise for a response.
Its differences give it away, by a spectrum with the zeros of a running mean, or one that falls
faster than any climate's.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xclimmem.core.series import Batch
from xclimmem.core.time.axis import TimeAxis

# The fewest and the most differences that are judged, and the months that show a shorter filter.
_LEAST_STEPS, _MOST_STEPS, _MONTHS = 20, 300, 180
_WIDTHS = np.arange(3, 51)
_LEAST_MONTHS = 6
# Successive differences correlate by -0.5 in white noise and by 0 in its running mean, so a record
# below this needs no closer look.
_ROUGH = -0.15
# The log likelihood ratio by which a filter must beat every raw spectrum. It grows with the record,
# which then shows more of how its noise differs from those spectra.
_EVIDENCE, _EVIDENCE_PER_STEP = 7, 0.025
# In K. Raw annual means have larger second differences, even for the globe, and so do eruptions in
# an ensemble's mean. In a calmer record, a wide filter need only fit best.
_CALM, _WIDE = 0.16, 8
# A bend below this share of the mean one is rounding.
_STRAIGHT = 0.02
# Rounding and leakage leave this much of the raw power where a filter leaves none.
_FLOORS = (1e-2, 2e-3, 4e-4, 5e-5, 1e-6, 1e-8)
# Values that lie closer than this share of the width tell only what kind of filter it was.
_APART = 0.7


class Smoothing(NamedTuple):
    """A running mean over ``width`` steps, read every few steps so as to include step ``last``."""

    width: float
    last: int

    @property
    def kept(self) -> slice:
        """The steps that are read."""
        stride = math.ceil(_APART * self.width)
        return slice(self.last % stride, None, stride)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """Those steps of smoothed rows. The ends keep their trend, and so most of their noise."""
        if self.width == 1:
            return rows
        half = math.ceil((self.width - 1) / 2)
        padded = np.pad(rows, [(0, 0), (half, half)], "reflect", reflect_type="odd")
        overlap = (self.width / 2 + 0.5 - abs(np.arange(-half, half + 1))).clip(0, 1)
        return (
            sliding_window_view(padded, len(overlap), axis=1)[:, self.kept] @ overlap / self.width
        )


def smoothing_width(
    batch: Batch, means: np.ndarray, axis: TimeAxis, *, in_kelvin: bool
) -> np.ndarray:
    """The running mean of each series' annual ``means`` that its smoothing amounts to; 1 if raw."""
    width = _width(means, _CALM if in_kelvin and axis.per_year >= 1 else 0)
    if axis.per_year >= 12:
        months = _width(_last_months(batch, round(axis.per_year / 12)), 0)
        # A seasonal cycle that was left in would pass for smoothing.
        within_year = (width == 1) & (months >= _LEAST_MONTHS) & (batch.cycle_terms > 0)
        # The mean of a year is itself a running mean, and the squares of their widths add up.
        width = np.where(within_year, np.hypot(1, months / 12), width)
    return width


def _last_months(batch: Batch, per_month: int) -> np.ndarray:
    n = min(_MONTHS, batch.values.shape[1] // per_month) * per_month
    rows, first = np.arange(len(batch.values)), (batch.stop - n).clip(0)
    recent = sliding_window_view(batch.values, n, axis=1)[rows, first]
    return recent if per_month == 1 else recent.reshape(len(rows), -1, per_month).mean(axis=2)


def _width(values: np.ndarray, calm: float) -> np.ndarray:
    """The width in steps, from each row's longest stretch without gaps."""
    changes, width = np.diff(values), np.ones(len(values))
    known = np.isfinite(changes)
    changes[~known] = 0
    count = np.count_nonzero(known, axis=1)
    drift = changes.sum(axis=1) ** 2 / count.clip(1)
    successive = np.vecdot(changes[:, 1:], changes[:, :-1]) - drift
    rough = successive <= _ROUGH * (np.vecdot(changes, changes) - drift)
    rows = np.flatnonzero(~rough & (count >= _LEAST_STEPS))
    if not len(rows):
        return width
    stop, length = _longest_stretch(known[rows])
    # Lengths are rounded down, so that series with their own gaps share a few sets of spectra.
    length = np.where(length > 80, length.clip(max=_MOST_STEPS) // 10 * 10, length // 2 * 2)
    for n in np.unique(length[length >= _LEAST_STEPS]).tolist():
        alike = length == n
        stretch = sliding_window_view(changes, n, axis=1)[rows[alike], stop[alike] - n]
        bends = abs(np.diff(stretch))
        found = _likeliest_width(stretch, bends.max(axis=1) < calm)
        spacing = _spacing_of_knots(bends)
        width[rows[alike]] = np.where(spacing > 0, spacing, found)
    return width


def _longest_stretch(holds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One past the end of each row's longest run of true values, and its length."""
    steps = np.arange(1, holds.shape[1] + 1, dtype=np.int32)
    run = steps - np.maximum.accumulate(steps * ~holds, axis=1)
    return run.argmax(axis=1) + 1, run.max(axis=1)


def _spacing_of_knots(bends: np.ndarray) -> np.ndarray:
    """How far apart the values lie between which each row is straight or level; else 0."""
    straight = bends < _STRAIGHT * bends.mean(axis=1, keepdims=True)
    mostly, spacing = straight.mean(axis=1) > 0.55, np.zeros(len(bends))
    spacing[mostly] = _longest_stretch(straight[mostly])[1] + 1
    return np.where(3 * spacing <= bends.shape[1], spacing, 0)


def _likeliest_width(changes: np.ndarray, is_calm: np.ndarray) -> np.ndarray:
    """By Whittle's likelihood, with each spectrum's variance at its best."""
    n = changes.shape[1]
    taper, inverse, width = _spectra(n)
    centred = changes - changes.mean(axis=1, keepdims=True)
    power = abs(np.fft.rfft(centred * taper)[:, 2:]) ** 2
    # The log likelihood is -log(variance) for each frequency, so evidence is a factor on that.
    handicap = np.exp((_EVIDENCE + _EVIDENCE_PER_STEP * n) / power.shape[1] * (width > 1))
    variance = power @ (inverse * handicap)
    variance[is_calm] /= np.where(width >= _WIDE, handicap, 1)
    return width[variance.argmin(axis=1)]


@lru_cache(64)
def _spectra(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A taper for ``n`` differences, one over each candidate's mean periodogram, and its width.

    The periodograms are (frequency, candidate), with a geometric mean of 1. They lack the two
    slowest frequencies, which hold the trend.
    """
    f = np.fft.rfftfreq(4 * n)
    candidates = [(1, raw) for raw in _raw_spectra(f)] + [
        (width, gain**2 * noise + floor)
        for width, gain in _gains(f, _WIDTHS[n / 2 >= _WIDTHS])
        for noise in (1, _red(f, 1))
        for floor in _FLOORS
    ]
    widths, densities = map(np.array, zip(*candidates, strict=True))
    from_end = 1 - abs(np.linspace(-1, 1, n + 2)[1:-1])
    taper = np.sin(np.pi / 2 * (from_end / 0.4).clip(max=1))
    # The mean periodogram is the transform of the autocovariance times the taper's own.
    covariance = np.fft.irfft(densities * 4 * np.sin(np.pi * f) ** 2)[:, :n]
    covariance *= np.correlate(taper, taper, "full")[n - 1 :]
    expected = (2 * np.fft.rfft(covariance).real - covariance[:, :1])[:, 2:]
    level = np.exp(np.log(expected).mean(axis=1, keepdims=True))
    return taper, np.ascontiguousarray((level / expected).T), widths


def _raw_spectra(f: np.ndarray) -> list[np.ndarray]:
    """The memory of one or two layers of ocean, with or without weather and a peak of ENSO."""
    memories = [
        _red(f, slow) * _red(f, quick) for slow in (0, 1, 2, 4, 30) for quick in (0, 0.4, 0.7)
    ]
    peaks = [(f * at) ** 2 / ((f * at) ** 2 + 9 * (f**2 - at**2) ** 2) for at in (0.2, 0.28, 0.37)]
    return [
        memory / memory[len(f) // 2] + weather + enso
        for memory in memories
        for weather in (0, 0.3, 1)
        for enso in (0, *(size * peak for size in (3, 15) for peak in peaks))
    ]


def _gains(f: np.ndarray, widths: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """Filters, each with the width of a running mean that smooths at least as much."""
    gains = [(width, np.sinc(f * width) / np.sinc(f)) for width in widths]
    for half in widths[widths <= 20]:  # Savitzky and Golay's local parabolas
        lags = np.arange(-half, half + 1)
        weights = 3 * half * (half + 1) - 1 - 5 * lags**2
        gains.append((half, np.cos(2 * np.pi * np.outer(f, lags)) @ weights / weights.sum()))
    for width in np.unique(np.geomspace(widths[0], widths[-1], 12).round()):
        cut = f * width / 0.6  # 1 where that running mean halves an oscillation
        gains.append((width, 1 / (1 + cut**8)))  # Butterworth's, and splines
        # Bells and triangles, as of LOWESS. Their ends and side lobes hide part of their width.
        for gain in (0.5 ** (cut**2), (np.sinc(f * width) / np.sinc(f)) ** 2):
            gains.append((round(1.4 * width), gain))
    return gains


def _red(f: np.ndarray, steps: float) -> np.ndarray:
    """The spectrum of AR(1) noise that remembers about so many steps."""
    return 1 / (1 + (2 * steps * np.sin(np.pi * f)) ** 2)
