"""Two series, cut to the steps at which both have a value."""

from typing import NamedTuple, Self

import numpy as np
import xarray as xr

from xclimmem.core.series import Batch, Deseasonalize, Source, clean, remove_cycle, screen
from xclimmem.core.status import FATAL, Flag, flag_where
from xclimmem.core.time.axis import Period, TimeAxis, as_period
from xclimmem.numerics.sharing import distinct

# What a pair without a result reports: why it has none, and no cautions.
_REASONS = int(FATAL | Flag.FILL_VALUES)


def common_years(
    series: dict[str, xr.DataArray], period: Period | None, dim: str, advice: str
) -> Period:
    """The years that these named series share, within a period if there is one."""
    spans = {name: TimeAxis.of(x, dim).span for name, x in series.items()}
    if period is not None:
        spans["period"] = as_period(period, "period")
    first, last = max(span[0] for span in spans.values()), min(span[1] for span in spans.values())
    if first > last:
        listed = ", ".join(f"{name} ({span[0]}–{span[1]})" for name, span in spans.items())
        raise ValueError(f"no year is common to {listed}.\n{advice}")
    return first, last


class Cleaning(NamedTuple):
    """How to clean pairs. What counts as constant depends on the types in which they came."""

    grid: TimeAxis
    deseasonalize: Deseasonalize
    ours: np.dtype
    theirs: np.dtype
    their_source: Source

    @classmethod
    def of(
        cls, x: xr.DataArray, other: xr.DataArray, grid: TimeAxis, deseasonalize: Deseasonalize
    ) -> Self:
        """Note what the two inputs say of their values."""
        return cls(grid, deseasonalize, x.dtype, other.dtype, Source.of(other))


class Pairs(NamedTuple):
    """Row ``i`` of `ours` goes with row ``partner[i]`` of `theirs`, which is often one for all.

    `their_status` holds, for each pair, the flags that the second series had on its own.
    """

    ours: Batch
    theirs: Batch
    partner: np.ndarray
    their_status: np.ndarray

    @classmethod
    def of(cls, screened: np.ndarray, other: np.ndarray, cleaning: Cleaning) -> Self:
        """Clean both on their common steps. The first is screened already, and is overwritten."""

        def cleaned(values: np.ndarray, dtype: np.dtype) -> Batch:
            batch, _ = screen(values, cleaning.grid, Source(may_be_temperature=False))
            constant = remove_cycle(batch, cleaning.grid, cleaning.deseasonalize, dtype)
            batch.reject(batch.n_valid == 1, Flag.TOO_SHORT)
            batch.reject(constant, Flag.CONSTANT)
            return batch

        first, partner = distinct(other)
        alone = clean(other[first], cleaning.grid, source=cleaning.their_source)
        absent = np.isnan(screened) | np.isnan(alone.values)[partner]
        screened[absent] = np.nan
        first, index = distinct(absent, partner[:, None])
        theirs = np.where(absent[first], np.nan, alone.values[partner[first]])
        ours = cleaned(screened, cleaning.ours)
        return cls(ours, cleaned(theirs, cleaning.theirs), index, alone.status[partner])

    def status(self, usable: np.ndarray, flags: np.ndarray, their_flags: np.ndarray) -> np.ndarray:
        """Join a method's flags of both sides. ``usable`` marks our series before pairing."""
        theirs = (self.theirs.status | their_flags)[self.partner]
        found = (self.ours.status | flags | (theirs & int(FATAL))) & ~int(Flag.ALL_MISSING)
        found |= flag_where(self.ours.n_valid == 0, Flag.TOO_SHORT)
        both = usable & (self.their_status & int(FATAL) == 0)
        status = np.where(both, found, 0) | (self.their_status & _REASONS)
        return np.where(status & int(FATAL), status & _REASONS, status)
