"""Find what is wrong with which series, before any number is computed from it."""

from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.metadata import describe, difference, settings
from xclimmem.core.missing import require_numbers
from xclimmem.core.series import Source, remove_cycle, screen, to_grid
from xclimmem.core.status import STATUS, Flag, explain, flag_where
from xclimmem.core.time.axis import TimeAxis

_LONGEST_WINDOW_YEARS = 5
# The shortest stretch that counts as a copy of an earlier one is a year, within these limits.
_COPIED_STEPS = (6, 30)

_COUNTS = {
    "n_valid": "number of valid values",
    "n_missing": "number of steps without a value between the first and the last",
    "longest_gap": "most consecutive steps without a value",
    "n_fill_values": "number of unmasked fill values and infinities",
    "n_repeated": "number of steps that come again, or that copy an earlier stretch",
}


def check(x: xr.DataArray, *, dim: str = "time") -> xr.Dataset:
    """Report each series' span, gaps, fill values, repeats and jumps.

    A jump is a spike or a shift of level: a change between neighbouring steps, years or five-year
    means of the deseasonalised series that stands far above all but the largest of its other
    such changes. A repeat is a step that comes twice, or a stretch of values that is an exact copy
    of an earlier one (a year, but at least 6 steps and at most 30).

    Returns
    -------
    Dataset
        For each series ``first_year``, ``last_year``, ``n_valid``, ``n_missing``, ``longest_gap``
        (in steps), ``n_fill_values``, ``n_repeated``, ``jump`` (the largest, in the units of
        ``x``; NaN if there is none), ``jump_year`` and ``status``. ``faults`` gives a table.

    Examples
    --------
    >>> x = xr.DataArray([0.1, 0.3, -999, 0.2], {"time": [1850, 1851, 1852, 1853]})
    >>> xm.explain(x.memory.check()).item()
    'gaps, fill_values'
    """
    require_numbers(x)
    axis = TimeAxis.of(x, dim)
    outputs = {
        "first_year": Output(describe("year of the first valid value", None)),
        "last_year": Output(describe("year of the last valid value", None)),
        **{name: Output(describe(text), dtype=np.int32) for name, text in _COUNTS.items()},
        "jump": Output(difference("largest jump", like=x)),
        "jump_year": Output(describe("year of the first value after the largest jump", None)),
        "status": STATUS,
    }
    result = apply(partial(_check, axis=axis, source=Source.of(x)), x, core=(dim,), outputs=outputs)
    return result.assign_attrs(settings(step=axis.step))


def faults(report: xr.Dataset) -> pd.DataFrame:
    """The series of a `check` that have values and something to report, as a table."""
    report = report.assign(faults=explain(report.status)).reset_coords(drop=True)
    table = (report if report.dims else report.expand_dims("series")).to_dataframe()
    table = table[~table["status"].isin([0, Flag.ALL_MISSING])]
    years = dict.fromkeys(("first_year", "last_year", "jump_year"), "Int64")
    return table[["faults", *table.columns.drop(["faults", "status"])]].astype(years)


def _check(raw: np.ndarray, *, axis: TimeAxis, source: Source) -> dict[str, np.ndarray]:
    from xclimmem.numerics.cleaning.faults import copied_steps, largest_jumps, longest_gaps

    values, again, conflicts = to_grid(raw, axis)
    batch, n_marked = screen(values, axis, source)
    found = {
        "first_year": np.where(batch.usable, axis.years[batch.start], np.nan),
        "last_year": np.where(batch.usable, axis.years[batch.stop - 1], np.nan),
        "n_valid": batch.n_valid,
        "n_missing": batch.stop - batch.start - batch.n_valid,
        "longest_gap": longest_gaps(values),
        "n_fill_values": n_marked,
        "n_repeated": again + copied_steps(values, int(np.clip(axis.per_year, *_COPIED_STEPS))),
    }
    # A series may be constant as it is given, or only once its cycle is gone.
    constant = remove_cycle(batch, axis, False, raw.dtype)
    # A change of unit would leak into the seasonal cycle, and is plain to see without it.
    unit_jump = batch.status & int(Flag.UNIT_JUMP) > 0
    as_given = values[unit_jump]
    constant |= remove_cycle(batch, axis, axis.size >= 2 * axis.n_seasons, raw.dtype)
    values[unit_jump] = as_given
    # The shortest window that shows a jump dates it best.
    year = max(1, int(axis.per_year))
    jump, after = largest_jumps(values, sorted({1, year, _LONGEST_WINDOW_YEARS * year}))
    jump[constant] = np.nan
    return found | {
        "jump": jump,
        "jump_year": np.where(np.isnan(jump), np.nan, axis.years[after]),
        "status": batch.status
        | flag_where(constant, Flag.CONSTANT)
        | flag_where(conflicts, Flag.CONFLICTING_REPEAT)
        | flag_where((found["n_repeated"] > 0) & ~constant, Flag.REPEATED_VALUES)
        | flag_where(~np.isnan(jump) & ~unit_jump, Flag.LEVEL_SHIFT),
    }
