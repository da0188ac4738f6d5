"""The calibration of Yuan et al. (2022): one EEMD trend regressed on the other."""

from dataclasses import dataclass

import numpy as np

from xclimmem import numerics
from xclimmem.core.status import Flag
from xclimmem.modes import emd as modes

# A trend that turns back by this share of its range, where the forcing's does not, oscillates.
_MAX_REVERSAL = 0.1
_LEAST_EXPLAINED = 0.9


@dataclass(frozen=True)
class TrendOnTrend:
    """Replaces the first component's sensitivity, and the offset, of a least-squares fit."""

    trials: int
    noise: float

    def __post_init__(self) -> None:
        modes.count_pairs(self.trials, self.noise)

    def __call__(
        self,
        sensitivity: np.ndarray,
        offset: np.ndarray,
        residual: np.ndarray,
        forcing: np.ndarray,
        window: slice,
        keys: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        sensitivity, offset = sensitivity.copy(), offset.copy()
        flags = np.zeros(len(keys), np.int32)
        for row in np.flatnonzero(np.isfinite(offset)):
            driver = forcing[row, 0]
            # The direct response, less what any other component explains.
            direct = sensitivity[row, 0] * driver + offset[row] + residual[row]
            driver = np.where(_within(direct), driver, np.nan)
            own_key = numerics.noise.streams.derive(keys[row], 1)[0]
            y, x = self._trend(direct, keys[row])[window], self._trend(driver, own_key)[window]
            y, x = y[np.isfinite(y)], x[np.isfinite(y)]
            centred = x - x.mean()
            sensitivity[row, 0] = slope = centred @ y / (centred @ centred)
            offset[row] = y.mean() - slope * x.mean()
            residual[row] = direct - slope * driver - offset[row]
            if _reversal(y) > _reversal(x) + _MAX_REVERSAL:
                flags[row] |= Flag.TREND_OSCILLATES
            if not np.var(slope * x) >= _LEAST_EXPLAINED * np.var(y):
                flags[row] |= Flag.POOR_FIT
        return sensitivity, offset, residual, flags

    def _trend(self, values: np.ndarray, key: np.uint64) -> np.ndarray:
        span = _within(values)
        bridged = modes.bridged(values[span])
        trend = np.full(len(values), np.nan)
        trend[span] = modes.eemd_trend(bridged, key, trials=self.trials, noise=self.noise)
        return trend


def _within(values: np.ndarray) -> np.ndarray:
    """Which steps lie from the first valid value to the last."""
    valid = np.isfinite(values)
    return np.logical_or.accumulate(valid) & np.logical_or.accumulate(valid[::-1])[::-1]


def _reversal(trend: np.ndarray) -> float:
    """The distance that a trend travels against its overall direction, over its range."""
    return (abs(np.diff(trend)).sum() - abs(trend[-1] - trend[0])) / 2 / np.ptp(trend)
