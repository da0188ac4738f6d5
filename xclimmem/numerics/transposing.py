"""Copy series to contiguous rows, however they are stored."""

import numpy as np

from xclimmem.numerics.compiling import compiled

# So many float64 fill a cache line.
_STEPS_AT_ONCE = 8


def as_rows(raw: np.ndarray) -> np.ndarray:
    """A C-ordered copy of (series, step), in float64."""
    # NumPy is slow to transpose data that are stored time first, as most are.
    time_first = abs(raw.strides[0]) < abs(raw.strides[1])
    if time_first and raw.dtype in (np.float32, np.float64) and min(raw.shape) >= _STEPS_AT_ONCE:
        rows = np.empty(raw.shape)
        _copy_by_lines(raw, rows)
        return rows
    return np.array(raw, np.float64, order="C")


@compiled
def _copy_by_lines(raw: np.ndarray, rows: np.ndarray) -> None:
    n_series, n_steps = raw.shape
    for step in range(0, n_steps, _STEPS_AT_ONCE):
        first = max(0, min(step, n_steps - _STEPS_AT_ONCE))  # the last overlaps the one before
        for series in range(n_series):
            for i in range(_STEPS_AT_ONCE):
                rows[series, first + i] = raw[series, first + i]
