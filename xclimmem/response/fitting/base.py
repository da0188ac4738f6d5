"""What every way of fitting starts from, and what each must report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

import xarray as xr

from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import describe, difference
from xclimmem.core.options import option
from xclimmem.core.series import Deseasonalize
from xclimmem.core.status import TooShortError
from xclimmem.core.time.axis import Period, TimeAxis, as_period, select_years
from xclimmem.forcing.reading import COMPONENT, Forcing
from xclimmem.prepare.baselines import baseline_of
from xclimmem.response.drivers import Reader
from xclimmem.response.era import Era
from xclimmem.response.fitting.stated import STATED_OUTPUT, not_recentred
from xclimmem.response.kernels.base import Response
from xclimmem.response.model import sensitivity_attrs

# The outputs that run along time, which are nearly all of a fit's size.
SERIES = ("direct_response", "residual", "warming")
_EARLIER = (
    '\nPass a forcing on the record\'s own years, such as xm.open_data("paleo_forcing"), or for '
    '1pctCO2 and abrupt-4xCO2 from the year 1, xm.open_data("cmip6_idealised").forcing.'
)


@dataclass(frozen=True)
class Record:
    """The series that a fit may see, their axis, and the years to fit.

    If the record states the era's baseline, ``stated`` is 1 for each series that may be on it.
    """

    x: xr.DataArray
    axis: TimeAxis
    period: Period
    deseasonalize: Deseasonalize
    era: Era
    stated: xr.DataArray | None = None

    @classmethod
    def of(
        cls,
        x: xr.DataArray,
        dim: str,
        period: Period | None,
        deseasonalize: Deseasonalize,
        *,
        fitting: "Fitting",
        era: Era,
    ) -> Self:
        """Cut ``x`` to the years of its era that the fitting uses, which must be enough."""
        axis = TimeAxis.of(x, dim)
        first, last = axis.span if period is None else as_period(period, "period")
        fitted = max(first, axis.span[0], era.start), min(last, axis.span[1])
        window, least = axis.window(fitted), fitting.least_steps(axis)
        if window.stop - window.start < least:
            raise TooShortError(
                f"a fit takes at least {least} {axis.step} steps from {era.start} on, but the "
                f"record runs from {axis.span[0]} to {axis.span[1]}"
                + (f" and the period from {first} to {last}." if period else ".")
                + (
                    _EARLIER
                    if axis.span[1] < era.start
                    else "\nUse a longer record, or another period."
                )
            )
        states_level = not era.idealised and baseline_of(x) == era.baseline
        stated = not_recentred(x, axis) if states_level else None
        x = select_years(x, (era.start, axis.span[1]) if fitting.at_rest else fitted, dim)
        return cls(x, TimeAxis.of(x, dim), fitted, deseasonalize, era, stated)

    @property
    def reader(self) -> Reader:
        """Reads a forcing for these series, on the grid of their era."""
        axis, period = self.axis, self.period
        grid = self.era.grid(axis, max(axis.span[1], self.era.least_end))
        used = min(grid.window(period).stop, axis.first - grid.first + axis.size)
        needed = max(used, grid.window(self.era.baseline).stop)
        return Reader(self.x, grid, needed, "the fit", lambda y: option("period", (period[0], y)))

    @property
    def outputs(self) -> dict[str, Output]:
        """The variables that every fit has, besides its kernel's parameters."""
        x, time = self.x, (self.axis.dim,)

        def sensitivity(of: str = "") -> Output:
            return Output(sensitivity_attrs(x, self.axis.step.name, of), (COMPONENT,))

        return {
            "q_error": Output(describe("standard error of q")),
            "sensitivity": sensitivity(),
            "sensitivity_error": sensitivity("standard error, at fixed q, of the "),
            "sensitivity_lower": sensitivity("lower end of the 95% interval of the "),
            "sensitivity_upper": sensitivity("upper end of the 95% interval of the "),
            "offset": Output(difference("offset of the direct response", x)),
            "direct_response": Output(difference("direct response", x), time),
            "residual": Output(difference("unforced part of the direct response", x), time),
            "warming": Output(self.era.above("record", x), time),
        } | ({} if self.stated is None else STATED_OUTPUT)


class Fitting(Protocol):
    """A way from a record and its forcing to a response's parameters, with their joint error."""

    @property
    def kind(self) -> type[Response]:
        """The kernel."""

    @property
    def at_rest(self) -> bool:
        """Whether the whole record is seen, as an anomaly that starts from rest."""

    def least_steps(self, axis: TimeAxis) -> int:
        """The fewest values that it fits."""

    def settings(self, forcing: Forcing) -> Mapping[str, object]:
        """What the model records of it. ``fitting`` is its name."""

    def __call__(self, record: Record, forcing: Forcing, components: xr.DataArray) -> xr.Dataset:
        """`Record.outputs`, the kernel's parameters, and whatever else its projections need."""

    def widened(self, model: xr.Dataset, members: xr.Dataset, dim: str) -> xr.Dataset:
        """A fit, with the spread of the fits of ``members`` along ``dim`` added to its errors."""

    def holding(self, model: xr.Dataset) -> "Fitting":
        """The same fitting, with the kernel's parameters held at a model's."""
