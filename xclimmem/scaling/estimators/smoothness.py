"""Tell which series were smoothed or interpolated over their shortest scales.

F(s) then measures the filter and not the climate. The sign is in the differences from step to
step: those of a running mean cancel one width later, and those of other filters hardly change.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xclimmem.core.series import Batch

# Smoothing that matters makes F(s) at least this steep at its start. Most raw series stop here.
_STEEP = 1.05
# Over an octave, it stays this steep up to twice the filter's width.
_WITHIN_FILTER = 1.3
# A series is judged by means over this part of its shortest scale, as finer smoothing does no harm.
_PARTS = 30
_LEAST_DIFFERENCES = 20
# Successive differences correlate by -0.5 in white noise, and by 0 or more in any running mean.
_ROUGH = -0.05
# Least correlations of successive first and second differences that only a filter gives.
_FILTERED = (0.75, -0.12)
# Within a year an ocean has inertia, which alone can bring the second up to 0.
_FILTERED_WITHIN_YEAR = (0.75, 0.25)
# A running mean's echo is -0.5. It must pass this, and so many standard errors.
# Annual records are often too short to afford as many.
_ECHO, _ERRORS, _ANNUAL_ERRORS = 0.25, 5, 4
_NARROWEST = 3
_ALONE = 1.3
# El Niño turns within a few years, which gives annual values an echo of their own.
_TURN, _TURN_ECHO = 4, 0.35


def are_smoothed(
    batch: Batch, rows: np.ndarray, fluctuation: np.ndarray, scales: np.ndarray, seasons: int
) -> np.ndarray:
    """Judge these rows, which have this F(s), and a year of so many steps."""
    end = int(np.searchsorted(scales[:-1], max(scales[0] + 4, 1.4 * scales[0])))
    # Two scales, as windows that end at the knots of an interpolation are left with nothing.
    ends = slice(end, end + 2)
    steep = (fluctuation[:, ends] > fluctuation[:, :1] * (scales[ends] / scales[0]) ** _STEEP).any(
        1
    )
    found, block = np.zeros(len(rows), bool), max(1, int(scales[0]) // _PARTS)
    if not steep.any():
        return found
    counts = (batch.stop[rows] - batch.start[rows]) // block
    if seasons > 1:
        counts = np.minimum(counts, _enough(fluctuation, scales / block))
    echoes = batch.cycle_terms[rows] * seasons / batch.n_valid[rows]
    for count in np.unique(counts[steep & (counts > _LEAST_DIFFERENCES)]).tolist():
        alike, size = steep & (counts == count), count * block
        windows = sliding_window_view(batch.values, size, axis=1)
        values = windows[rows[alike], batch.stop[rows[alike]] - size]
        means = values.reshape(-1, count, block).mean(axis=2) if block > 1 else values
        found[alike] = _judge(means, echoes[alike], seasons / block)
    return found


def _enough(fluctuation: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """How many values show the widest filter that each F(s) allows. More would only cost time."""
    half = np.searchsorted(scales, scales / 2)
    steep = fluctuation > fluctuation[:, half] * (scales / scales[half]) ** _WITHIN_FILTER
    widest = np.where(steep, scales, 1).max(axis=1)
    return (2 ** np.ceil(np.log2(4 * widest)).clip(8)).astype(int)


def _judge(values: np.ndarray, cycle_echo: np.ndarray, year: float) -> np.ndarray:
    """``cycle_echo`` is what the removal of a cycle leaves after whole years, or 0."""
    changes, count = _centred(np.diff(values))
    first = _successive(changes)
    found = (count >= _LEAST_DIFFERENCES) & (first > _ROUGH - 2 / np.sqrt(count.clip(1)))
    rows = np.flatnonzero(found)
    if len(rows):
        bends = _centred(np.diff(values[rows], 2))[0]
        least = _FILTERED_WITHIN_YEAR if year > 1 else _FILTERED
        filtered = (first[rows] > least[0]) & (_successive(bends) > least[1])
        # A seasonal cycle that is left in is just as smooth.
        filtered &= (cycle_echo[rows] > 0) | (year <= 1)
        shocks = changes[rows, 1:] - first[rows, None] * changes[rows, :-1]
        found[rows] = filtered | _echoes(shocks, count[rows], cycle_echo[rows], year)
    return found


def _echoes(
    shocks: np.ndarray, count: np.ndarray, cycle_echo: np.ndarray, year: float
) -> np.ndarray:
    """Whether each shock is taken back at one lag, as when a value leaves a running mean."""
    from scipy.fft import irfft, next_fast_len, rfft

    n = shocks.shape[1]
    size = next_fast_len(n + n // 2, real=True)
    waves = rfft(shocks, size)
    products = irfft(waves.real**2 + waves.imag**2, size)
    correlation = products[:, _NARROWEST : n // 2] / products[:, :1].clip(1e-300)
    lags = np.arange(_NARROWEST, n // 4 + 1)
    echo = correlation[:, : len(lags)]
    if year > 1:
        echo[:, (lags + 0.5) % year < 1] += cycle_echo[:, None]
    errors = _ERRORS if year > 1 else _ANNUAL_ERRORS
    least = np.maximum(np.where(lags > _TURN, _ECHO, _TURN_ECHO), errors / np.sqrt(count)[:, None])
    # An oscillation correlates as much again with the other sign, and an echo stands alone.
    least = np.maximum(least, _ALONE * correlation.max(axis=1, keepdims=True))
    return np.asarray((echo < -least).any(axis=1))


def _centred(changes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In place, less their mean and with 0 for NaN; and how many are known."""
    unknown = np.isnan(changes)
    changes[unknown] = 0
    count = changes.shape[1] - np.count_nonzero(unknown, axis=1)
    changes -= (changes.sum(axis=1) / count.clip(1))[:, None]
    changes[unknown] = 0
    return changes, count


def _successive(changes: np.ndarray) -> np.ndarray:
    return np.vecdot(changes[:, 1:], changes[:, :-1]) / np.vecdot(changes, changes).clip(1e-300)
