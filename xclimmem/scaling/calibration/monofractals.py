"""What MFDFA gives for Gaussian series, whose finite windows feign a range of exponents.

How far F_q(s) lies from F_2(s) by chance depends on how many independent values a window holds,
and so on how steeply F_2 rises up to that scale. The test conditions on this at every scale, so
that a bend in F_2 does not pass for multifractality.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.polynomial.polynomial import polyvander

from xclimmem.numerics.products import row_products
from xclimmem.numerics.scaling.dfa import fluctuation
from xclimmem.numerics.scaling.moments import Windows, window_steps
from xclimmem.numerics.scaling.slopes import slope_weights
from xclimmem.numerics.spans import Spans
from xclimmem.scaling.calibration.sampling import Setting, coarsened, draws, remove_cycle
from xclimmem.scaling.calibration.surrogates import integrated

# These reach past any α of a whole record, as F_2 may be flat or very steep over a few scales.
_ALPHAS = np.linspace(-0.4, 2.9, 12)
# Steeper draws stand for a few scales only. Their slow swings would leak into a fitted cycle.
_STEEPEST_RECORD = 1.5
_FIRST_SEED = 100
# Of the polynomial in the rise of log F_2 that predicts log F_q - log F_2.
_DEGREE = 4
# The spread of the width is that of the draws within about this of a series' α.
_BANDWIDTH = 0.25
# Among this share of the widest draws, an exponential tail stands in for the rank.
_TAIL = 0.02
# A window that reaches this many times further in time than is usual lies across a hole.
_MOST_STRETCH = 2


class Exponents(NamedTuple):
    """MFDFA of some series.

    Attributes
    ----------
    alpha, hurst
        h(2), and h(q) as (series, moment).
    logs, excess
        log F_q(s), and that less log F_2(s), as (series, moment, scale).
    rises
        The rise of log F_2 from half of each scale to the whole.
    shortness
        The setting's usual length over each series' number of values.
    """

    alpha: np.ndarray
    hurst: np.ndarray
    logs: np.ndarray
    excess: np.ndarray
    rises: np.ndarray
    shortness: np.ndarray

    @classmethod
    def of(cls, spans: Spans, setting: Setting, moments: tuple[float, ...]) -> Self:
        """Of standardised series. Windows hold valid values only, as a fill would pass for calm."""
        scales, order = np.array(setting.scales), setting.method.order
        spans, across_holes = _without_gaps(spans, scales)
        windows = Windows.of(spans, scales, order)
        windows.squares[across_holes] = np.nan
        every = np.unique([*moments, 2.0])
        logs = windows.log_fluctuations(every)
        second, logs = logs[:, every == 2][:, 0], logs[:, np.isin(every, moments)]
        halves = (scales // 2).clip(order + 2)
        # log F_2 at half of each scale is interpolated, with one more scale below the others.
        below = np.log(fluctuation(spans, halves[:1], order, accuracy=1e-4))
        known = np.log([halves[0] - 1e-9, *scales])
        at_halves = np.array([np.interp(np.log(halves), known, row) for row in np.eye(len(known))])
        rises = second - row_products(np.hstack([below, second]), at_halves)
        slopes = _slope(second, scales), _slope(logs, scales)
        return cls(*slopes, logs, logs - second[:, None], rises, setting.length / spans.lengths)

    def take(self, which: np.ndarray | list[int]) -> "Exponents":
        """Some of the series."""
        return Exponents(*(array[which] for array in self))


@dataclass(frozen=True, eq=False)
class Monofractals:
    """What simulated series show.

    Attributes
    ----------
    excess
        The mean `Exponents.excess`, as weights on `_predictors`: (scale, predictor, moment).
    limits
        The least and the largest simulated rise at each scale.
    deviation
        The root mean square by which the width exceeds its mean, for each of `_ALPHAS`.
    scores
        The widths in those units, in ascending order.
    """

    scales: np.ndarray
    excess: np.ndarray
    limits: np.ndarray
    deviation: np.ndarray
    scores: np.ndarray

    def test(self, found: Exponents) -> tuple[np.ndarray, np.ndarray]:
        """The mean h(q) of such series, and the chance that they are as wide.

        That is a rank among the draws, and falls off exponentially through the widest of them.
        """
        found = found._replace(rises=found.rises.clip(*self.limits))
        usual = _mean_hurst(found, self.scales, self.excess)
        score = _errors(found, usual) / np.interp(found.alpha, _ALPHAS, self.deviation)
        body, tail = np.split(self.scores, [int((1 - _TAIL) * len(self.scores))])
        rank = np.interp(score, body, 1 - np.arange(len(body)) / len(self.scores))
        return usual, rank * np.exp(-(score - body[-1]).clip(0) / (tail.mean() - body[-1]))

    def test_among(self, found: Exponents, others: Exponents) -> tuple[np.ndarray, float]:
        """The same for one series, against a few monofractals that are made to resemble it."""
        from scipy.special import stdtr

        usual, excess = self.test(found)[0], others.hurst - self.test(others)[0]
        widths = width_of(excess)
        error = widths.std(ddof=1) * np.sqrt(1 + 1 / len(widths))
        own = width_of(found.hurst - usual)[0]
        chance = stdtr(len(widths) - 1, (widths.mean() - own) / error)
        # Dry times skew the widths, so the rank counts wherever there is one.
        if wider := np.count_nonzero(widths >= own):
            chance = max(chance, (wider + 0.5) / (len(widths) + 1))
        return usual[0] + excess.mean(axis=0), chance


def width_of(hurst: np.ndarray) -> np.ndarray:
    """h of the lowest moment less h of the highest."""
    return hurst[:, 0] - hurst[:, -1]


@lru_cache(maxsize=256)
def monofractals(setting: Setting, moments: tuple[float, ...], swing: float) -> Monofractals:
    """Simulate ARFIMA noise whose shocks have this `seasonal_swing`. The draws are fixed."""
    setting = coarsened(setting)
    scales = np.array(setting.scales)
    parts: list[Exponents] = []
    for seed, alpha in enumerate(_ALPHAS, _FIRST_SEED):
        for rows in draws(setting, alpha, seed):
            if swing:
                # An irrational shift starts each set of draws in another season.
                years = np.arange(rows.shape[1]) / setting.seasons + len(parts) / math.e
                sizes = np.exp(swing * np.cos(2 * np.pi * years))
                rows = integrated(sizes * integrated(rows, 0.5 - alpha), alpha - 0.5)
            if alpha < _STEEPEST_RECORD:
                remove_cycle(rows, setting)
            parts.append(Exponents.of(Spans.of(rows / rows.std()), setting, moments))
    found = Exponents(*map(np.concatenate, zip(*parts, strict=True)))
    excess = np.linalg.pinv(_predictors(found).swapaxes(0, 1)) @ found.excess.transpose(2, 0, 1)
    errors = _errors(found, _mean_hurst(found, scales, excess))
    near = np.exp(-(((_ALPHAS[:, None] - found.alpha) / _BANDWIDTH) ** 2) / 2)
    deviation = np.sqrt(near @ errors.clip(0) ** 2 / near.sum(axis=1))
    scores = np.sort(errors / np.interp(found.alpha, _ALPHAS, deviation))
    limits = np.array([found.rises.min(axis=0), found.rises.max(axis=0)])
    return Monofractals(scales, excess, limits, deviation, scores)


def _predictors(found: Exponents) -> np.ndarray:
    """Powers of the rise, and the shortness, as (series, scale, predictor)."""
    shortness = np.broadcast_to(found.shortness[:, None], found.rises.shape)
    return np.dstack([polyvander(found.rises, _DEGREE), shortness])


def _mean_hurst(found: Exponents, scales: np.ndarray, excess: np.ndarray) -> np.ndarray:
    slopes = slope_weights(scales, np.ones(len(scales)))[:, None, None] * excess
    predictors = _predictors(found).reshape(len(found.alpha), -1)
    return found.alpha[:, None] + row_products(predictors, slopes.reshape(predictors.shape[1], -1))


def _errors(found: Exponents, usual: np.ndarray) -> np.ndarray:
    """The excess of the width, as it would be at the usual length."""
    return width_of(found.hurst - usual) / np.sqrt(found.shortness)


def _slope(logs: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return (logs * slope_weights(scales, np.ones(len(scales)))).sum(axis=-1)


def _without_gaps(spans: Spans, scales: np.ndarray) -> tuple[Spans, np.ndarray]:
    """The valid values alone, and which of their windows lie across a hole.

    ``spans`` holds one series after another, with nothing but NaN between them.
    """
    valid = ~np.isnan(spans.flat)
    if np.count_nonzero(valid) == spans.lengths.sum():
        return spans, np.zeros(len(spans.lengths), bool)
    steps = np.flatnonzero(valid)
    offsets = np.searchsorted(steps, spans.offsets)
    lengths = np.diff(offsets, append=len(steps))
    firsts, sizes = window_steps(lengths, scales)
    firsts += offsets[:, None]
    reach = steps.take(firsts + (sizes - 1), mode="clip") - steps.take(firsts, mode="clip")
    usual = (spans.lengths / lengths)[:, None] * sizes
    return Spans(spans.flat[steps], offsets, lengths), reach >= _MOST_STRETCH * usual
