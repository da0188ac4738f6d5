"""The recursion of a filter whose weights are a sum of exponentials, for eight series at once.

Each mode's state is the past of the direct response, faded by the mode's decay::

    memory(t) = sum_k weight_k state_k(t)
    x(t) = direct(t) + memory(t)
    state_k(t + 1) = decay_k state_k(t) + direct(t)
"""

import numpy as np

from xclimmem.numerics.compiling import aligned_zeros, readable
from xclimmem.numerics.sharing import is_broadcast, unbroadcast
from xclimmem.numerics.simd.interleaving import interleave, separate
from xclimmem.numerics.simd.lanes import (
    WIDTH,
    Lanes,
    inlined,
    kernel,
    load,
    splat,
    store,
    where,
)

# A missing direct response is bridged by the mean of about this many before it.
BRIDGE_STEPS = 24

# Taking four steps at a time loads each state a quarter as often.
_STEPS_AT_ONCE = 4
# Where a mode's lanes lie in the table: its state, its decay, and its weights at lags 1 to 4.
_STATE, _DECAY, _LAG_1, _LAG_2, _LAG_3, _LAG_4, _PER_MODE = range(0, 7 * WIDTH, WIDTH)


def run(
    values: np.ndarray, decay: np.ndarray, weights: np.ndarray, inverse: bool, out: np.ndarray
) -> None:
    """Write x for the direct responses in ``values``, or their ``inverse``.

    ``values`` and the C-ordered ``out`` are (series, step); the modes are (series, mode).
    """
    (n_series, n_steps), n_modes = out.shape, decay.shape[1]
    # The last series is repeated to fill its block.
    rows = np.arange(n_series + -n_series % WIDTH).clip(max=n_series - 1).reshape(-1, WIDTH)
    targets = rows * n_steps
    sources = np.zeros_like(rows) if is_broadcast(values) else targets
    table = aligned_zeros(n_modes * _PER_MODE)
    block = aligned_zeros((n_steps + _STEPS_AT_ONCE) * WIDTH)
    _filter_blocks(
        (readable(unbroadcast(values)).reshape(-1), sources, np.full(WIDTH, n_steps)),
        (decay, weights, rows),
        inverse,
        (table, block),
        (out.reshape(-1), targets),
    )


@kernel
def _filter_blocks(
    series: tuple[np.ndarray, np.ndarray, np.ndarray],
    modes: tuple[np.ndarray, np.ndarray, np.ndarray],
    inverse: bool,
    workspace: tuple[np.ndarray, np.ndarray],
    results: tuple[np.ndarray, np.ndarray],
) -> None:
    (flat, sources, lengths), (decay, weights, rows) = series, modes
    (table, block), (out, targets), n_steps = workspace, results, lengths[0]
    for b in range(len(rows)):
        for lane in range(WIDTH):
            for k in range(decay.shape[1]):
                table[k * _PER_MODE + _DECAY + lane] = decay[rows[b, lane], k]
                table[k * _PER_MODE + _LAG_1 + lane] = weights[rows[b, lane], k]
        interleave(flat, sources[b], lengths, n_steps, block)
        _filter_block(block, n_steps, table, inverse)
        separate(block, n_steps, out, targets[b])


@inlined
def _filter_block(block: np.ndarray, n_steps: int, table: np.ndarray, inverse: bool) -> None:
    """Filter in place, from rest. ``w1`` to ``w3`` are the whole filter's weights at those lags."""
    w1 = w2 = w3 = recent = zero = splat(0.0)
    for mode in range(0, len(table), _PER_MODE):
        store(table, mode + _STATE, zero)
        for lag in range(mode + _LAG_1, mode + _LAG_4, WIDTH):
            store(table, lag + WIDTH, load(table, lag) * load(table, mode + _DECAY))
        w1 = w1 + load(table, mode + _LAG_1)
        w2 = w2 + load(table, mode + _LAG_2)
        w3 = w3 + load(table, mode + _LAG_3)

    for t in range(0, n_steps, _STEPS_AT_ONCE):
        # What the steps before t leave to each of the next four.
        m0 = m1 = m2 = m3 = zero
        for mode in range(0, len(table), _PER_MODE):
            state = load(table, mode + _STATE)
            m0 = m0 + state * load(table, mode + _LAG_1)
            m1 = m1 + state * load(table, mode + _LAG_2)
            m2 = m2 + state * load(table, mode + _LAG_3)
            m3 = m3 + state * load(table, mode + _LAG_4)
        d0, recent = _step(block, t, m0, recent, inverse)
        d1, recent = _step(block, t + 1, m1 + w1 * d0, recent, inverse)
        d2, recent = _step(block, t + 2, m2 + w2 * d0 + w1 * d1, recent, inverse)
        d3, recent = _step(block, t + 3, m3 + w3 * d0 + w2 * d1 + w1 * d2, recent, inverse)
        for mode in range(0, len(table), _PER_MODE):
            state, decay = load(table, mode + _STATE), load(table, mode + _DECAY)
            state = (((state * decay + d0) * decay + d1) * decay + d2) * decay + d3
            store(table, mode + _STATE, state)


@inlined
def _step(
    block: np.ndarray, t: int, memory: Lanes, recent: Lanes, inverse: bool
) -> tuple[Lanes, Lanes]:
    """Write one step's result. Return its direct response, bridged, and their recent mean."""
    value = load(block, t * WIDTH)
    direct = value - memory if inverse else value
    store(block, t * WIDTH, direct if inverse else value + memory)
    direct = where(direct == direct, direct, recent)  # NaN alone is unequal to itself
    return direct, recent + (1 / BRIDGE_STEPS) * (direct - recent)
