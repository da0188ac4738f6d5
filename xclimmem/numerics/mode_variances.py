"""Share a record's variance among its modes, so that independent draws of them add up to it."""

import numpy as np

from xclimmem.numerics.compiling import compiled, readable, routine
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
        for t in range(n):
            total[t], record[t] = 0.0, values[row, t]
        for k in range(len(found)):
            if kept[row, k]:
                add_multiple(total, 1.0, found[k])
        for t in range(n):
            left[t] = slow[t] = record[t] - total[t]
        likelier = 1.0 if slow[-1] > slow[0] else -1.0
        swing = _beyond_drift(slow, -likelier, _beyond_drift(slow, likelier, np.inf, pools), pools)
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
    totals, sizes, top, squares = pools[0], pools[1], 0, 0.0
    for t in range(len(x)):
        total, size = sign * (x[t] - x[0]), 1.0
        while top and totals[top - 1] * size >= total * sizes[top - 1]:
            top -= 1
            apart = totals[top] * size - total * sizes[top]
            squares += apart * apart / (size * sizes[top] * (size + sizes[top]))
            total, size = total + totals[top], size + sizes[top]
        totals[top], sizes[top] = total, size
        top += 1
        if squares >= most:
            return most
    return squares
