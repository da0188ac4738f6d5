"""Counter-based random numbers: a draw depends on its key and its position, and on nothing else.

The generator is SplitMix64 (Steele, Lea and Flood 2014).
"""

import numpy as np

from xclimmem.numerics.compiling import compiled

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


# The sums and products wrap around on purpose. NumPy warns of that where they run uncompiled.
@np.errstate(over="ignore")
def derive(keys: np.ndarray | np.uint64, *numbers: np.ndarray | int) -> np.ndarray:
    """Give independent keys for each sample, trial or purpose that ``numbers`` name."""
    keys = np.array(keys, np.uint64, ndmin=1)
    for number in numbers:
        pair = np.broadcast_arrays(keys, np.asarray(number).astype(np.uint64))
        keys = _derive(pair[0].flatten(), pair[1].flatten()).reshape(pair[0].shape)
    return keys


@np.errstate(over="ignore")
def uniform(keys: np.ndarray, n: int) -> np.ndarray:
    """The first ``n`` draws in (0, 1) of each key, along a new last axis."""
    out = np.empty((keys.size, n))
    _fill_uniform(keys.flatten(), out)
    return out.reshape(*keys.shape, n)


def normal(keys: np.ndarray, n: int, only: np.ndarray | None = None) -> np.ndarray:
    """As `uniform`, but standard normal; or ``only`` those that a mask picks."""
    from scipy.special import ndtri

    draws = uniform(keys, n) if only is None else uniform(keys, n)[only]
    return ndtri(draws, out=draws)


@compiled
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@compiled
def _derive(keys: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    for i in range(len(keys)):
        keys[i] = _mix(_mix(keys[i] + _GOLDEN) ^ _mix(~numbers[i] * _GOLDEN))
    return keys


@compiled
def _fill_uniform(keys: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(keys)):
        for i in range(out.shape[1]):
            bits = _mix(keys[row] + np.uint64(i + 1) * _GOLDEN) >> np.uint64(12)
            out[row, i] = (np.int64(bits) + 0.5) * 2.0**-52
