"""The transient climate response that a run with 1% more CO₂ a year shows for itself.

A kernel that is fitted to all of such a run misses its years 61–80, as the warming bends upwards.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import xarray as xr

from xclimmem.core.time.axis import TimeAxis
from xclimmem.forcing.idealised import ramp
from xclimmem.forcing.steps import STEP
from xclimmem.prepare.anomalies import valid_mean
from xclimmem.response.drivers import HISTORY
from xclimmem.response.era import N_BASELINE, Era
from xclimmem.response.model import time_of
from xclimmem.response.presets import DEFAULTS
from xclimmem.response.prior import priors
from xclimmem.response.prior.terms import TCR_YEARS
from xclimmem.response.record.lines import T95, Z95

# Climate models' own forcings for a doubling lie within this share of the assessed one.
_TOLERANCE = 0.35
_DECADE, _DEGREE = 10, 2


@dataclass(frozen=True)
class Run:
    """An idealised run that reaches the years of TCR, on its steps from the experiment's start."""

    grid: TimeAxis
    start: int
    from_control: bool

    @classmethod
    def of(cls, model: xr.Dataset) -> Self | None:
        """The run that a model was fitted to, if it is one."""
        era, axis = Era.of(model), time_of(model)[1]
        long_enough = axis.span[1] >= era.start + TCR_YEARS[1] - 1 and axis.per_year >= 1 / _DECADE
        if not (era.idealised and long_enough and {"warming", HISTORY} <= set(model)):
            return None
        return cls(
            axis.spanning((era.start, axis.span[1])),
            era.start,
            model.attrs["from_control"] == "true",
        )

    def inputs(self, model: xr.Dataset) -> tuple[xr.DataArray, xr.DataArray]:
        """The record and the forcing that `own_tcr` takes."""
        warming = self.grid.align(model.warming, "the record")
        return warming.rename({self.grid.grid_dim: STEP}), model[HISTORY]

    def own_tcr(
        self, warming: np.ndarray, forcing: np.ndarray, *, otherwise: tuple[np.ndarray, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of TCR; ``otherwise`` where the forcing is no such ramp."""
        first, last = TCR_YEARS
        halves = forcing[:, N_BASELINE : N_BASELINE + last].reshape(-1, 2, last // 2).mean(axis=2)
        expected = ramp(np.array([0.25, 0.75]) * last)
        is_ramp = (abs(halves / expected - 1) < _TOLERANCE).all(axis=1)
        starts = range(self.start, self.grid.span[1] + 2 - _DECADE, _DECADE)
        decades = np.column_stack(
            [valid_mean(warming[:, self.grid.window((y, y + _DECADE - 1))]) for y in starts]
        )
        weights = np.zeros(decades.shape[1])
        weights[first // _DECADE : last // _DECADE] = _DECADE / (last + 1 - first)
        mean = decades[:, weights > 0].mean(axis=1)
        if self.from_control:
            variance = _noise_variance(decades, weights)
        else:
            # The level is then the first decade's mean, less the fit's warming in it, which depends
            # on how fast the kernel takes effect.
            weights[0] = -1
            variance = _noise_variance(decades, weights) + (decades[:, 0] / 2) ** 2
        own = is_ramp & np.isfinite(mean + variance + otherwise[0])
        return np.where(own, mean, otherwise[0]), np.where(own, variance, otherwise[1])


def _noise_variance(decades: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """That of a weighted sum of each row's decades.

    The scatter about a parabola gives the noise's size. It hides the slowest noise, so the
    correlation is that of climate models.
    """
    from xclimmem.numerics.noise.processes import ArSum

    n, prior = decades.shape[1], priors.shipped(DEFAULTS.kernel)
    noise = ArSum(prior.noise_timescale.values[None], prior.noise_variance.values[None])
    annual = noise.covariance(np.arange(n * _DECADE))[0]
    covariance = annual.reshape(n, _DECADE, n, _DECADE).mean(axis=(1, 3))
    known = np.isfinite(decades)[..., None]
    design = known * np.vander(np.linspace(-1, 1, n), _DEGREE + 1)
    left = known * np.eye(n) - design @ np.linalg.pinv(design)
    squares = ((left @ np.nan_to_num(decades)[..., None]) ** 2).sum(axis=(1, 2))
    size = squares / (left * covariance).sum(axis=(1, 2))
    # It has ten or so degrees of freedom.
    return size * (weights @ covariance @ weights) * (T95 / Z95) ** 2
