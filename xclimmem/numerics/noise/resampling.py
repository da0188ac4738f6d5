"""Draw new noise from residuals."""

from typing import NamedTuple

import numpy as np

from xclimmem.numerics.compiling import compiled, readable
from xclimmem.numerics.noise.streams import uniform
from xclimmem.numerics.sums import dot

# Long enough to keep the residuals' decadal swings; shorter in a short record, to keep variety.
_BLOCK_YEARS = 30
_LEAST_BLOCKS = 3
_SHORTEST_YEARS = 3
# So many values stay in the processor's cache.
_CACHED = 2**17


class Pool(NamedTuple):
    """Residuals (series, step) to draw from, and where each series starts and stops."""

    values: np.ndarray
    start: np.ndarray
    stop: np.ndarray


def centred(residual: np.ndarray) -> Pool:
    """Residuals with zero mean and their variance kept across gaps."""
    residual = np.ascontiguousarray(residual)  # the order of a sum follows the layout
    valid = ~np.isnan(residual)
    start, stop = valid.argmax(axis=1), valid.shape[1] - valid[:, ::-1].argmax(axis=1)
    count = valid.sum(axis=1)
    pool = np.where(valid, residual - (np.nansum(residual, axis=1) / count)[:, None], 0)
    return Pool(pool * np.sqrt((stop - start) / count)[:, None], start, stop)


def shuffle(
    pool: Pool, rows: np.ndarray, keys: np.ndarray, n_steps: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Independent draws from these rows of the pool, one series for each key.

    With ``weights``, only each series' sum with them.
    """
    found, at_once = [], 1 + _CACHED // n_steps
    for first in range(0, len(keys), at_once):
        own = rows[first : first + at_once, None]
        start, stop = pool.start[own], pool.stop[own]
        index = start + uniform(keys[first : first + at_once], n_steps) * (stop - start)
        drawn = pool.values[own, index.astype(np.int64)]
        found.append(drawn if weights is None else drawn @ weights)
    return np.concatenate(found)


def blocks(
    pool: Pool,
    rows: np.ndarray,
    keys: np.ndarray,
    n_steps: int,
    per_year: int,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """As `shuffle`, in circular blocks of whole years, so that each season keeps its variance."""
    years = ((pool.stop - pool.start)[rows] // per_year).clip(1)
    lengths = (years // _LEAST_BLOCKS).clip(_SHORTEST_YEARS, _BLOCK_YEARS) * per_year
    draws = uniform(keys, n_steps // lengths.min() + 3)
    out = np.zeros((len(keys), 1)) if weights is not None else np.empty((len(keys), n_steps))
    layout, weighing = (
        np.stack([rows, pool.start[rows], years, lengths], axis=1),
        np.empty(0) if weights is None else weights,
    )
    _draw_blocks(pool.values, layout, draws, per_year, n_steps, readable(weighing), out)
    return out if weights is None else out[:, 0]


@compiled
def _draw_blocks(
    pool: np.ndarray,
    layout: np.ndarray,
    draws: np.ndarray,
    per_year: int,
    n_steps: int,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(out)):
        start, years, length = layout[row, 1], layout[row, 2], layout[row, 3]
        source = pool[layout[row, 0], start:][: years * per_year]
        # The joins fall at other times in each sample.
        t, end, block = 0, 1 + int(draws[row, 0] * length), 1
        while t < n_steps:
            at = (int(draws[row, block] * years) * per_year + t - start) % len(source)
            while t < min(end, n_steps):
                run = min(end - t, n_steps - t, len(source) - at)
                if len(weights):
                    out[row, 0] += dot(weights[t : t + run], source[at:])
                else:
                    target, piece = out[row, t:], source[at:]
                    for i in range(run):
                        target[i] = piece[i]
                t, at = t + run, 0
            end, block = end + length, block + 1
