"""By how much one exponent exceeds another, against the sampling error of both."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from xclimmem.core.series import Batch
from xclimmem.core.status import Flag
from xclimmem.scaling.calibration.sampling import Sampling
from xclimmem.scaling.estimators.estimation import Estimator
from xclimmem.scaling.forced import without
from xclimmem.scaling.pairs import Cleaning, Pairs
from xclimmem.scaling.significance.segments import cut


@dataclass(frozen=True)
class Options:
    """``sides`` says from which, ``"ours"`` or ``"theirs"``, each signal is subtracted."""

    significance: float
    exact_reference: bool
    segments: bool
    sides: tuple[str, ...]


def excess_of_memory(
    batch: Batch,
    reference: np.ndarray,
    *signals: np.ndarray,
    cleaning: Cleaning,
    method: Estimator,
    options: Options,
) -> dict[str, np.ndarray]:
    """Compare each series, or the mean of its segments, with its reference."""
    values = cut(batch, cleaning.grid.size) if options.segments else batch.values[:, None]
    n_series, count = values.shape[:2]
    others = [np.repeat(other, count, axis=0) for other in (reference, *signals)]
    pairs = Pairs.of(values.reshape(n_series * count, -1), others[0], cleaning)
    pairs = _unforced(pairs, dict(zip(options.sides, others[1:], strict=True)), cleaning)
    alphas, errors, flags = method(pairs.ours)
    groups, their_flags = method.measure(pairs.theirs)
    theirs = np.full((3, len(their_flags)), np.nan)
    for number, group in enumerate(groups):
        theirs[:2, group.rows], theirs[2, group.rows] = (group.alpha, group.standard_error), number

    each = np.vstack([alphas, errors, theirs[:, pairs.partner]]).reshape(5, n_series, count)
    good = np.isfinite(each).all(axis=0)
    used, table_of = good.sum(axis=1), each[4][np.arange(n_series), good.argmax(axis=1)]
    alpha, error, centre, deviation = np.where(good, each[:4], 0).sum(axis=2) / used
    # With equal memory, all segments and the reference share one standard error.
    total = (used * error + deviation) / np.sqrt(used * (used + 1))
    two_sample, chosen = np.full((2, 3, n_series), np.nan)
    for number, n in set(zip(table_of[used > 0].tolist(), used[used > 0].tolist(), strict=True)):
        rows, table = (table_of == number) & (used == n), groups[int(number)].sampling
        excess = replace(table, skew=table.skew * (1 - n) / np.sqrt(n * (n + 1)))
        test = partial(_test, alpha[rows], centre[rows], significance=options.significance)
        two_sample[:, rows] = test(total[rows], excess)
        chosen[:, rows] = (
            test(deviation[rows], table) if options.exact_reference else two_sample[:, rows]
        )

    status = pairs.status(np.repeat(batch.usable, count), flags, their_flags).reshape(good.shape)
    # A caution of one segment in many is to be expected, so it counts only if half have it.
    bits = np.array([flag.value for flag in Flag])
    found = ((status[..., None] & bits > 0) & good[..., None]).sum(axis=1)
    return {
        "alpha": alpha,
        "reference_alpha": centre,
        "reference_lower": chosen[1],
        "reference_upper": chosen[2],
        "p_value": chosen[0],
        "p_value_two_sample": two_sample[0],
        "n_valid": (pairs.ours.n_valid.reshape(good.shape) * (good | (count == 1))).sum(axis=1),
        "segment_alpha": np.where(good, each[0], np.nan),
        "status": np.where(used, (2 * found >= used[:, None]) @ bits, status[:, 0]),
    }


def _test(
    alpha: np.ndarray, centre: np.ndarray, error: np.ndarray, table: Sampling, significance: float
) -> tuple[np.ndarray, ...]:
    """The p-value and the two bounds, for an excess with this error and the table's skew."""
    from scipy.special import ndtr

    bounds = (centre + error * table.quantile(p) for p in (significance, 1 - significance))
    return ndtr(-table.normal_score((alpha - centre) / error)), *bounds


def _unforced(pairs: Pairs, signals: dict[str, np.ndarray], cleaning: Cleaning) -> Pairs:
    """Subtract the signals. A gap in either one is a gap on both sides."""
    if not signals:
        return pairs
    theirs = pairs.theirs.take(pairs.partner)
    absent = np.any([np.isnan(signal) for signal in signals.values()], axis=0)
    sides = {"ours": pairs.ours, "theirs": theirs}
    for side, batch in sides.items():
        signal = np.where(absent, np.nan, signals.get(side, 0.0))
        sides[side] = without(batch, signal, cleaning.grid, cleaning.deseasonalize)
    return Pairs(sides["ours"], sides["theirs"], np.arange(len(pairs.partner)), pairs.their_status)
