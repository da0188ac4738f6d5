"""The power law of Yuan et al. (2022), tempered or cut off."""

from functools import cached_property

import numpy as np

from xclimmem import numerics
from xclimmem.core.metadata import describe
from xclimmem.response.kernels.base import Parameter, Response
from xclimmem.response.parameters import Q

_ORDER = {"q": Parameter(Q, None)}
_SUMMED_LAGS = 256


class Fism(Response):
    """The weights fade by a further factor e in each memory length."""

    name = "fism"
    parameters = _ORDER | {
        "memory_length": Parameter(describe("e-folding time of the memory", "year"), 15.0)
    }

    @cached_property
    def filter(self) -> "numerics.fractional.Filter":
        tau = self["memory_length"] * self.grid.per_year
        return numerics.fractional.Filter(self["q"], tau, self.grid.size)

    def gain(self) -> np.ndarray:
        return _total_weight(self["q"], 1 / (self["memory_length"] * self.grid.per_year), np.inf)


class Truncated(Response):
    """The pure power law, which the paper cuts off in projections only."""

    name = "truncated"
    parameters = _ORDER | {
        "memory_length": Parameter(describe("cut-off of the memory", "year"), 100.0)
    }

    @cached_property
    def filter(self) -> "numerics.fractional.Filter":
        return numerics.fractional.Filter(self["q"], np.inf, self.grid.size)

    def respond(self, direct: np.ndarray) -> np.ndarray:
        cutoff = self["memory_length"] * self.grid.per_year
        return self.filter.integrate_within(direct, cutoff)

    def gain(self) -> np.ndarray:
        return _total_weight(self["q"], np.zeros(1), self["memory_length"] * self.grid.per_year)


def _total_weight(q: np.ndarray, rate: np.ndarray, cutoff: np.ndarray | float) -> np.ndarray:
    """The sum of the weights up to ``cutoff``, where they also fade at ``rate`` in each step.

    The first `_SUMMED_LAGS` are added one by one, and the rest as an integral.
    """
    from scipy.special import gammaincc, rgamma

    q = np.where(numerics.fractional.is_valid(q), q, np.nan)
    lag = np.arange(1.0, _SUMMED_LAGS + 1)
    weights = np.exp((q[:, None] - 1) * np.log(lag) - rate[:, None] * lag)  # times Γ(q)
    first = rgamma(q) * (weights * (lag <= np.reshape(cutoff, (-1, 1)))).sum(axis=1)
    # By the midpoint rule, lag j stands for the interval from j - 1/2 to j + 1/2.
    start = _SUMMED_LAGS + 0.5
    with np.errstate(all="ignore"):  # each row uses only one of the two integrals
        stop = np.maximum(np.floor(cutoff) + 0.5, start)
        power_law = (stop**q - start**q) * rgamma(q + 1)
        # The incomplete gamma function takes a positive order, so integrate by parts once.
        boundary = np.exp(-rate * start) * start**q * rgamma(q + 1)
        tempered = rate**-q * gammaincc(q + 1, rate * start) - boundary
    return 1 + first + np.where(rate > 0, tempered, power_law)
