"""Where the bulk of a sample lies, and where a value ranks in it."""

import numpy as np


def central_ranges(values: np.ndarray, levels: np.ndarray) -> dict[str, np.ndarray]:
    """The median and the central ranges of the finite values along the last axis; their number."""
    finite = np.isfinite(values)
    count, shares = (
        np.count_nonzero(finite, axis=-1),
        np.r_[0.5, (1 - levels) / 2, (1 + levels) / 2],
    )
    # NumPy sorts with vector instructions, but selects several quantiles without.
    ordered = np.array(values, order="C") if finite.all() else np.where(finite, values, np.nan)
    ordered.sort()
    position = (np.maximum(count, 1)[..., None] - 1) * shares
    below, above = (
        np.take_along_axis(ordered, side(position).astype(int), -1).astype(float)
        for side in (np.floor, np.ceil)
    )
    found = below + position % 1 * (above - below)
    lower, upper = np.split(found[..., 1:], 2, axis=-1)
    return {"central": found[..., 0], "lower": lower, "upper": upper, "n_valid": count}


def share_below(values: np.ndarray, observed: np.ndarray | float) -> np.ndarray:
    """The share of valid values below the observed one, along the last axis; ties count half."""
    observed = np.asarray(observed)[..., None]
    below, above = (values < observed).sum(axis=-1), (values > observed).sum(axis=-1)
    ties = (values == observed).sum(axis=-1)
    return (below + ties / 2) / (below + ties + above)
