"""The response of a fit to the record alone, whose direct response is ``a F + b``."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.metadata import describe
from xclimmem.core.time.axis import TimeAxis
from xclimmem.forcing.idealised import DOUBLING, ramp
from xclimmem.numerics.sharing import distinct
from xclimmem.response.era import ORIGIN
from xclimmem.response.kernels.base import Response
from xclimmem.response.posterior import Posterior
from xclimmem.response.prior.terms import TCR_YEARS

T = TypeVar("T")

# Two-sided 95% points: of the normal distribution, and of Student's t for the regression.
Z95, T95 = 1.96, 2.228
OTHER_COMPONENT, Q_END = "other_component", "q_end"


class Line(NamedTuple, Generic[T]):
    """What such a fit holds. ``change`` is that of the sensitivity at either end of q's range."""

    shape: tuple[T, ...]
    sensitivity: T
    offset: T
    error: T
    correlation: T
    change: T
    q_error: T


def q_ends() -> xr.Variable:
    """The labels of the two ends of q's interval."""
    return xr.Variable(Q_END, [-Z95, Z95], describe("departure of q, in standard errors"))


def direct_response(sensitivity: np.ndarray, offset: np.ndarray, forcing: np.ndarray) -> np.ndarray:
    """``a F + b``, summed over the components."""
    direct = (sensitivity[:, None] @ forcing)[:, 0]
    direct += offset[:, None]
    return direct


def at_ends(response: Response, q_error: np.ndarray) -> list[Response]:
    """The response at either end of the 95% interval of q."""
    ends = (numerics.fractional.nearest_valid(response.order + z * q_error) for z in (-Z95, Z95))
    return [response.with_order(end) for end in ends]


@dataclass(frozen=True)
class FromLine:
    """Builds the posterior of such a fit.

    Its terms are the components, each from the level at which it causes no warming in the baseline;
    what the offset adds to those levels; and the change that one standard error of q makes, with
    the sensitivities fitted anew.
    """

    kind: type[Response]
    grid: TimeAxis

    def __call__(
        self, line: Line[np.ndarray], forcing: np.ndarray, part: np.ndarray | None
    ) -> Posterior:
        response = self.kind(np.column_stack(line.shape), self.grid)
        driver, (n_series, n) = forcing if part is None else part, line.sensitivity.shape
        groups = distinct(*line.shape, *line[1:], driver)
        some = groups.first
        columns, level = self._columns(
            self.kind(response.values[some], self.grid),
            Line((), *(v[some] for v in line[1:])),
            driver[some],
        )
        levelled = -(line.sensitivity * groups.expand(level)).sum(axis=1)
        offset = line.offset if part is None else levelled
        mean = np.column_stack([line.sensitivity, offset - levelled, np.zeros(n_series)])
        covariance, error = np.zeros((n_series, n + 2, n + 2)), line.error * (T95 / Z95)
        covariance[:, :n, :n] = line.correlation * error[:, None] * error[..., None]
        covariance[:, -1, -1] = 1

        def direct(path: np.ndarray) -> np.ndarray:
            own_offset = np.where(np.isfinite(path[:, 0]), offset, np.nan)
            return direct_response(line.sensitivity, own_offset, driver)

        return Posterior(
            response,
            groups.expand(columns),
            mean,
            covariance,
            ("parameters",) * (n + 2),
            direct,
        )

    def to_co2(
        self, line: Line[np.ndarray], part: str, *, equilibrium: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of TCR or ECS, from the first sensitivity."""

        def per_unit(response: Response) -> np.ndarray:
            if equilibrium:
                return DOUBLING * response.gain()
            warming = response.respond(ramp(self.grid.decimal - ORIGIN)[None])
            return warming[:, self.grid.years >= ORIGIN + TCR_YEARS[0] - 1].mean(axis=1)

        response = self.kind(np.column_stack(line.shape), self.grid)
        slope, unit = line.sensitivity[:, 0], per_unit(response)
        ends = enumerate(at_ends(response, line.q_error))
        low, high = ((slope + line.change[:, 0, k]) * per_unit(end) for k, end in ends)
        return slope * unit, ((T95 * line.error[:, 0] * unit) ** 2 + (high - low) ** 2 / 4) / Z95**2

    def _columns(
        self, response: Response, line: Line[np.ndarray], forcing: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        def levelled(at: Response) -> tuple[np.ndarray, np.ndarray]:
            level = numerics.bayes.regression.levels(at.filter, forcing, at.n_baseline)
            return forcing - level[..., None], level

        centred, level = levelled(response)
        n = centred.shape[1]
        columns = np.zeros((len(centred), n + 2, self.grid.size))
        for k in range(n):
            columns[:, k] = response.warming(centred[:, k])
        columns[:, n] = response.warming(np.ones_like(centred[:, 0]))
        if (line.q_error > 0).any():
            # A central difference: the two ends lie 2 * Z95 standard errors apart.
            for k, end in enumerate(at_ends(response, line.q_error)):
                slopes = line.sensitivity + line.change[..., k]
                warming = end.warming((slopes[:, None] @ levelled(end)[0])[:, 0])
                columns[:, -1] += np.nan_to_num(warming) * (-1, 1)[k] / (2 * Z95)
        return columns, level
