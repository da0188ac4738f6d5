"""DFA's residuals taken explicitly, for eight series at once: slower than `dfa_sums`, but exact."""

from functools import lru_cache

import numpy as np

from xclimmem.numerics.compiling import aligned_zeros
from xclimmem.numerics.noise.processes import basis
from xclimmem.numerics.simd.dfa_sums import Slots
from xclimmem.numerics.simd.interleaving import interleave
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    Lanes,
    inlined,
    kernel,
    load,
    splat,
    store,
)
from xclimmem.numerics.spans import Spans


def add_up(
    blocks: Spans, scales: np.ndarray, wanted: np.ndarray, order: int, slots: Slots
) -> np.ndarray:
    """The windows' squares as (block, slot, lane), at the scales ``wanted`` (block, scale).

    A block's series have one length.
    """
    squares = np.zeros((len(wanted), slots.size * WIDTH))
    workspace = aligned_zeros(blocks.lengths.max() * WIDTH), aligned_zeros(scales[-1] * WIDTH)
    _add_blocks(blocks, scales, wanted, _bases(tuple(scales), order), slots, workspace, squares)
    return squares.reshape(len(wanted), -1, WIDTH)


@lru_cache(maxsize=32)
def _bases(scales: tuple[int, ...], order: int) -> np.ndarray:
    """Each scale's orthonormal polynomials, side by side, as (degree, step)."""
    return np.ascontiguousarray(np.hstack([basis(scale, order) for scale in scales]))


@kernel
def _add_blocks(
    blocks: Spans,
    scales: np.ndarray,
    wanted: np.ndarray,
    bases: np.ndarray,
    slots: Slots,
    workspace: tuple[np.ndarray, np.ndarray],
    out: np.ndarray,
) -> None:
    block, profile = workspace
    for b in range(len(out)):
        length, column = blocks.lengths[b, 0], 0
        interleave(blocks.flat, blocks.offsets[b], blocks.lengths[b], length, block)
        for k, scale in enumerate(scales):
            for from_end in range(2 if wanted[b, k] else 0):
                slot = slots.first[k] + from_end * slots.per_end[k]
                for start in range(from_end * (length % scale), length - scale + 1, scale):
                    square = _residual_squares(block, start, scale, bases, column, profile)
                    store(out[b], slot * WIDTH, load(out[b], slot * WIDTH) + square)
                    slot += slots.per_end[k] > 0
            column += scale


@inlined
def _residual_squares(
    block: np.ndarray, start: int, scale: int, bases: np.ndarray, column: int, profile: np.ndarray
) -> Lanes:
    """One window's sum. Each pass takes one degree out of the profile, and projects on the next."""
    level, order = load(block, start * WIDTH), len(bases) - 1
    y = projection = squares = zero = splat(0.0)
    for t in range(scale):
        y = y + (load(block, (start + t) * WIDTH) - level)
        store(profile, t * WIDTH, y)
        projection = projection + y * bases[0, column + t]
    for degree in range(order):
        next_projection = zero
        for t in range(scale):
            rest = load(profile, t * WIDTH) - projection * bases[degree, column + t]
            store(profile, t * WIDTH, rest)
            next_projection = next_projection + rest * bases[degree + 1, column + t]
        projection = next_projection
    for t in range(scale):
        rest = load(profile, t * WIDTH) - projection * bases[order, column + t]
        squares = squares + rest * rest
    return squares
