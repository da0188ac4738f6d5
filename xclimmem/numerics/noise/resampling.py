"""Draw new noise from residuals."""

from typing import NamedTuple

import numpy as np

from xclimmem.numerics.compiling import compiled_sums, readable
from xclimmem.numerics.noise.streams import uniform

# Long enough to keep the residuals' decadal swings; shorter in a short record, to keep variety.
_BLOCK_YEARS = 30
_LEAST_BLOCKS = 3
_SHORTEST_YEARS = 3
# So many values stay in the processor's cache.
_VALUES_AT_ONCE = 2**17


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
    found, at_once = [], 1 + _VALUES_AT_ONCE // n_steps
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
    summed = weights is not None
    out = np.zeros((len(keys), 1 if summed else n_steps))
    layout = np.column_stack([rows, pool.start[rows], years, lengths])
    weighting = readable(np.ones(n_steps) if weights is None else weights)
    _draw_blocks(pool.values, layout, draws, per_year, n_steps, summed, weighting, out)
    return out[:, 0] if summed else out


@compiled_sums
def _draw_blocks(
    pool: np.ndarray,
    layout: np.ndarray,
    draws: np.ndarray,
    per_year: int,
    n_steps: int,
    summed: bool,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write each sample, or if ``summed`` only its sum with the ``weights``."""
    for sample in range(len(out)):
        row, start = layout[sample, 0], layout[sample, 1]
        years, length = layout[sample, 2], layout[sample, 3]
        source = pool[row, start : start + years * per_year]
        # The first block is cut short at random, so that each sample has its joins at other times.
        t, end, block = 0, 1 + int(draws[sample, 0] * length), 1
        while t < n_steps:
            # A block starts in a random year, at the season of step t.
            at = (int(draws[sample, block] * years) * per_year + t - start) % len(source)
            while t < min(end, n_steps):
                piece = source[at : at + min(end, n_steps) - t]
                if summed:
                    total, own_weights = 0.0, weights[t:]
                    for i in range(len(piece)):
                        total += own_weights[i] * piece[i]
                    out[sample, 0] += total
                else:
                    target = out[sample, t:]
                    for i in range(len(piece)):
                        target[i] = piece[i]
                # A block that runs past the end of the source goes on from its start.
                t, at = t + len(piece), 0
            end, block = end + length, block + 1
