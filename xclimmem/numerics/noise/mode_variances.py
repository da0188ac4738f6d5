"""Share a record's variance among its modes, so that independent draws of them add up to it."""

import numpy as np

from xclimmem.numerics.compiling import compiled, readable, routine
from xclimmem.numerics.simd.lanes import WIDTH, load_part, splat, store_part
from xclimmem.numerics.sums import add_multiple, dot, less_lines

# The slowest part is all noise if the best one-way drift leaves this much of it unexplained.
_SWING = 0.25


def shares(
    values: np.ndarray, modes: np.ndarray, kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The variances of what is slower than the ``kept`` modes and of each mode, and that slow part.

    ``values`` are (series, step), and ``modes`` (series, mode, step).
    """
    variances, rest = np.zeros((len(modes), 1 + modes.shape[1])), np.empty(values.shape)
    _share(
        readable(values),
        modes,
        kept,
        np.empty((3, values.shape[1])),
        np.empty((2, values.shape[1])),
        variances,
        rest,
    )
    return variances, rest


@compiled
def _share(
    values: np.ndarray,
    modes: np.ndarray,
    kept: np.ndarray,
    parts: np.ndarray,
    pools: np.ndarray,
    variances: np.ndarray,
    rest: np.ndarray,
) -> None:
    n, total, left, record = values.shape[1], parts[0], parts[1], parts[2]
    for row in range(len(values)):
        own, found, slow = variances[row], modes[row], rest[row]
        for t in range(0, n, WIDTH):
            summed, value = splat(0.0), load_part(values[row], t, n - t)
            for k in range(len(found)):
                if kept[row, k]:
                    summed = summed + load_part(found, k * n + t, n - t)
            store_part(total, t, n - t, summed)
            store_part(record, t, n - t, value)
            store_part(left, t, n - t, value - summed)
        likelier = 1.0 if left[-1] > left[0] else -1.0
        swing = _beyond_drift(left, -likelier, _beyond_drift(left, likelier, np.inf, pools), pools)
        less_lines(parts)
        for t in range(n):
            slow[t] = left[t]
        # Sifting can put a swing into a slow mode, and its opposite into the trend. It is no noise.
        if dot(left, left) > 1e-12 * dot(record, record):
            add_multiple(total, -dot(total, left) / dot(left, left), left)
        shared = 0.0
        for k in range(len(found)):
            own[1 + k] = max(dot(found[k], total), 0) if kept[row, k] else 0
            shared += own[1 + k]
        fast = dot(total, total) / n if shared else 0.0
        for k in range(len(found)):
            own[1 + k] *= fast / shared if shared else 0
        if swing > 0:
            unclaimed = max(dot(record, record) / n - fast, 0)
            own[0] = unclaimed * min(swing / dot(left, left) / _SWING, 1)


@routine
def _beyond_drift(x: np.ndarray, sign: float, most: float, pools: np.ndarray) -> float:
    """The sum of squares about the best curve that never turns, or ``most`` if that is less.

    The curve is found by pooling adjacent violators.
    """
    totals, sizes, top, squares = pools[0], pools[1], np.uint64(0), 0.0
    # The last pool stays in registers. Below the first lies one that nothing can join.
    last_total, last_size, one = -np.inf, 1.0, np.uint64(1)
    for value in x:
        total, size = sign * (value - x[0]), 1.0
        while last_total * size >= total * last_size:
            apart = last_total * size - total * last_size
            squares += apart * apart / (size * last_size * (size + last_size))
            total, size, top = total + last_total, size + last_size, top - one
            last_total, last_size = totals[top], sizes[top]
        totals[top], sizes[top], top = last_total, last_size, top + one
        last_total, last_size = total, size
        if squares >= most:
            return most
    return squares
