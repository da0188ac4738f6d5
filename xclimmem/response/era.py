"""Where a fit starts, and what its warming is measured from."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import xarray as xr

from xclimmem.core.metadata import change
from xclimmem.core.time.axis import Period, TimeAxis, along, as_period
from xclimmem.forcing.idealised import EXPERIMENTS, is_ramp_or_step, starts_with_step
from xclimmem.forcing.reading import COMPONENT, experiment_of
from xclimmem.forcing.steps import positions
from xclimmem.prepare.anomalies import PREINDUSTRIAL, valid_mean
from xclimmem.prepare.baselines import baseline_of

ORIGIN = PREINDUSTRIAL[0]
N_BASELINE = PREINDUSTRIAL[1] + 1 - ORIGIN
LEAST_YEARS = 10
# The ``baseline`` attribute of an anomaly from a control run.
CONTROL = "control"

# A forcing that starts after this year is one of the industrial era, which counts from 1750.
_INDUSTRIAL = 1700
# An idealised run shows its level best in its first years, before an error of shape can grow.
_FIRST_YEARS = 10


@dataclass(frozen=True)
class Era:
    """A fit runs from ``origin``, and the first `N_BASELINE` years are its baseline.

    In an ``idealised`` experiment, those years are the control run's, with a forcing of zero.
    """

    origin: int = ORIGIN
    idealised: bool = False

    @classmethod
    def chosen(
        cls, x: xr.DataArray, components: xr.DataArray, dim: str, period: Period | None
    ) -> Self:
        """The era of a fit of these years of ``x`` to this forcing."""
        forcing, span = along(components, dim), TimeAxis.of(x, dim).span
        if dim not in forcing.indexes:
            return cls()  # the reader of forcing says what is wrong with it
        if (run := _idealised(x, forcing, dim, span[0])) is not None:
            era = cls(_first_year(run, dim) - N_BASELINE, idealised=True)
            if not era.is_from_control(x) and starts_with_step(run, dim):
                raise ValueError(
                    "a run that starts with a step of forcing does not show the level that it "
                    "started from.\nSubtract its control run's mean, unless that is done, and say "
                    f'so: x.attrs["baseline"] = "{CONTROL}".'
                )
            return era
        start = _first_year(forcing, dim)
        first, last = span if period is None else as_period(period, "period")
        is_early = start <= _INDUSTRIAL or min(last, span[1]) < ORIGIN + LEAST_YEARS - 1
        reaches_back = max(first, span[0], start) < ORIGIN and start <= span[1]
        return cls(start) if reaches_back and is_early else cls()

    @classmethod
    def of(cls, source: xr.Dataset | xr.DataArray | TimeAxis) -> "Era":
        """The era of a model, its grid or its result. One that names none starts in 1850."""
        if isinstance(source, TimeAxis):
            return source.era if isinstance(source, _Grid) else cls()
        return cls(int(source.attrs.get("origin", ORIGIN)), source.attrs.get("idealised") == "true")

    @property
    def settings(self) -> dict[str, object]:
        """What a model and its results record of it."""
        return {} if self == INSTRUMENTAL else {"origin": self.origin, "idealised": self.idealised}

    @property
    def baseline(self) -> Period:
        """The years in which the forced warming averages zero."""
        return self.origin, self.origin + N_BASELINE - 1

    @property
    def start(self) -> int:
        """The first year that is read of the forcing and the record."""
        return self.origin + N_BASELINE * self.idealised

    @property
    def is_preindustrial(self) -> bool:
        """Whether the fit follows a real history from before 1850."""
        return self.origin < ORIGIN and not self.idealised

    @property
    def least_end(self) -> int:
        """The first year in which a grid may end."""
        return max(self.baseline[1], self.start)

    @property
    def words(self) -> str:
        """The baseline, for labels."""
        return "the control run" if self.idealised else "{}–{}".format(*self.baseline)

    def above(self, name: str, like: xr.DataArray) -> dict[str, object]:
        """The attributes of a warming above the baseline."""
        return change(f"{name} above {self.words}", like, baseline=self.baseline)

    def grid(self, axis: TimeAxis, last: int) -> TimeAxis:
        """The steps of ``axis`` from the origin to the end of the year ``last``."""
        whole = axis.spanning((self.origin, last))
        fields = whole.dim, whole.step, whole.calendar, whole.first, whole.size, whole.slots
        return _Grid(*fields, self)

    def is_from_control(self, x: xr.DataArray) -> bool:
        """Whether an idealised run states that it is measured from its control run."""
        return self.idealised and (
            baseline_of(x) == self.baseline or str(x.attrs.get("baseline")) == CONTROL
        )

    def level(self, misfit: np.ndarray, axis: TimeAxis) -> np.ndarray:
        """The level of records that miss the baseline, from what the forced warming leaves."""
        if not self.idealised:
            return valid_mean(misfit)
        early = np.isfinite(misfit).cumsum(axis=1) <= axis.steps_in(_FIRST_YEARS)
        return valid_mean(np.where(early, misfit, np.nan))


INSTRUMENTAL = Era()


@dataclass(frozen=True, eq=False)
class _Grid(TimeAxis):
    """A model's steps. They carry the era, since long steps need not begin in its first year."""

    era: Era

    @cached_property
    def _key(self) -> tuple[object, ...]:
        return self.dim, self.step, self.step.offset, self.calendar, self.first, self.size, self.era


def _first_year(forcing: xr.DataArray, dim: str) -> int:
    times, half_step = positions(forcing, dim)
    return math.ceil(times.min() - half_step - 1e-3)


def _idealised(x: xr.DataArray, forcing: xr.DataArray, dim: str, first: int) -> xr.DataArray | None:
    """The forcing from the start of its experiment, if it is one. ``x`` starts in ``first``."""
    experiment, start = experiment_of(x), _first_year(forcing, dim)
    labels = () if experiment is None else experiment.values.ravel()
    named = any(EXPERIMENTS.match(str(label)) for label in labels)
    # A lazy forcing that looks like a published one is not computed to find out.
    is_usual = "scenario" in forcing.coords or (forcing.chunks and _INDUSTRIAL < start < ORIGIN)
    if forcing.sizes[COMPONENT] > 1 or (is_usual and not named):
        return None
    # The run starts with its record if the forcing has only zeros, or a year 0, before that.
    before = positions(forcing, dim)[0] < first
    with_record = start == first - 1 or (start <= first and not forcing[{dim: before}].any())
    if with_record and before.any() and not before.all():
        forcing = forcing[{dim: ~before}]
    return forcing if (named and with_record) or is_ramp_or_step(forcing, dim) else None
