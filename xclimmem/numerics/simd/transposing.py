"""Copy series to contiguous rows, however they are stored."""

import numpy as np

from xclimmem.numerics.simd.lanes import WIDTH, kernel, transpose


def as_rows(raw: np.ndarray) -> np.ndarray:
    """A C-ordered copy of (series, step), in float64."""
    # NumPy transposes data that are stored time first, as most are, several times more slowly.
    (n_series, n_steps), (to_next_series, to_next_step) = raw.shape, raw.strides
    time_first = to_next_series == raw.itemsize and to_next_step > 0
    floats = raw.dtype in (np.float32, np.float64) and raw.flags.aligned
    if not (time_first and floats and min(raw.shape) >= WIDTH):
        return np.array(raw, np.float64, order="C")
    step = to_next_step // raw.itemsize
    size = (n_steps - 1) * step + n_series
    stored = np.lib.stride_tricks.as_strided(raw, [size], [raw.itemsize], writeable=False)
    flat = np.empty(raw.size)
    _copy_squares(stored, step, n_series, n_steps, flat)
    return flat.reshape(raw.shape)


@kernel
def _copy_squares(
    stored: np.ndarray, to_next_step: int, n_series: int, n_steps: int, flat: np.ndarray
) -> None:
    # The last square of each side overlaps the one before.
    for step in range(0, n_steps, WIDTH):
        t = step if step + WIDTH < n_steps else n_steps - WIDTH
        for series in range(0, n_series, WIDTH):
            row = series if series + WIDTH < n_series else n_series - WIDTH
            transpose(
                stored, t * to_next_step + row, to_next_step, flat, row * n_steps + t, n_steps
            )
