"""Move series between their own rows and a block, which holds eight of them step by step."""

import numpy as np

from xclimmem.numerics.simd.lanes import WIDTH, inlined, transpose


@inlined
def interleave(
    flat: np.ndarray, starts: np.ndarray, lengths: np.ndarray, n_steps: int, block: np.ndarray
) -> None:
    """``block[t * WIDTH + lane] = flat[starts[lane] + t]``, for ascending ``lengths``.

    A series that is shorter than ``n_steps`` is continued by its last value.
    """
    in_squares = lengths[0] // WIDTH * WIDTH
    for t in range(0, in_squares, WIDTH):
        transpose(flat, t, starts, block, t * WIDTH, WIDTH)
    for lane in range(WIDTH):
        start, last = starts[lane], lengths[lane] - 1
        for t in range(in_squares, n_steps):
            block[t * WIDTH + lane] = flat[start + (t if t < last else last)]


@inlined
def separate(block: np.ndarray, n_steps: int, flat: np.ndarray, starts: np.ndarray) -> None:
    """The way back: ``flat[starts[lane] + t] = block[t * WIDTH + lane]``."""
    in_squares = n_steps // WIDTH * WIDTH
    for t in range(0, in_squares, WIDTH):
        transpose(block, t * WIDTH, WIDTH, flat, t, starts)
    for lane in range(WIDTH):
        for t in range(in_squares, n_steps):
            flat[starts[lane] + t] = block[t * WIDTH + lane]
