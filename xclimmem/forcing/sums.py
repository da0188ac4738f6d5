"""Refuse a forcing whose parts were changed without the components that drive a response."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import xarray as xr

from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.names import time_dim
from xclimmem.forcing.components import COMPONENT, Forcing, components_of, series_names
from xclimmem.forcing.parts import agents, called, is_published, make_up, parts_of, standard
from xclimmem.forcing.steps import positions

# In W m-2: more than the rounding of published tables adds up to.
_TOLERANCE = 0.03
# In W m-2 within a year. Only an eruption or an edit moves a forcing so fast.
_JUMP = 0.3


class _Sum(NamedTuple):
    """A variable of a forcing, and the largest of the others that lie within it."""

    name: str
    parts: list[str]


def checked(components: xr.DataArray, forcing: Forcing, names: Sequence[str]) -> xr.DataArray:
    """The ``components`` of a forcing, unless a change to a part of these ``names`` is not in them.

    On Dask, the check runs when a result that takes them does.
    """
    if (
        isinstance(forcing, xr.DataArray)
        and any(map(is_published, names))
        and COMPONENT in forcing.indexes
    ):
        forcing = forcing.to_dataset(COMPONENT)
    if not isinstance(forcing, xr.Dataset) or (dim := time_dim(forcing)) not in forcing.dims:
        return components
    held = series_names(forcing, str(dim))
    sums = [_Sum(name, parts) for name in held if (parts := parts_of(name, held))]
    sums.sort(key=lambda one: len(agents(one.name)))  # the smallest lies nearest to a change
    if not any(agents(one.name) <= agents(name) for one in sums for name in names):
        return components
    columns = list(dict.fromkeys(name for one in sums for name in (one.name, *one.parts)))
    years = positions(forcing, str(dim))[0]
    rows = [forcing.variables[name] for name in columns]
    sizes = {d: n for row in rows for d, n in row.sizes.items()}
    stacked = np.stack([row.set_dims(sizes).data for row in rows])
    zeros = apply(
        partial(_check, columns=columns, sums=sums, names=names, years=years),
        xr.DataArray(stacked, dims=(COMPONENT, *sizes)),
        core=(COMPONENT, str(dim)),
        outputs={"checked": Output(dtype=np.int8)},
    ).checked
    return components if zeros.chunks is None else components + zeros.variable.sum(dtype=np.int8)


def part_of(forcing: xr.Dataset, name: str, component: str) -> xr.DataArray:
    """A part of a component, as one row. It takes in a change that has passed it by.

    That is one which was made to its own parts and to the component, as to CO₂ and human forcing
    but not to the greenhouse gases between them.
    """
    own, finer = components_of(forcing, [name]), parts_of(name, forcing)
    whole, beside = called(component, forcing), parts_of(component, forcing)
    if not (whole and make_up(finer, name) and make_up(beside, component)):
        return own
    lacking, excess = -_excess(forcing, name, finer), _excess(forcing, whole, beside)
    passed_by = (abs(lacking) > _TOLERANCE) & (abs(lacking - excess) <= _TOLERANCE)
    return own + lacking.where(passed_by, 0)


def _excess(forcing: xr.Dataset, name: str, parts: list[str]) -> xr.Variable:
    return forcing.variables[name] - sum(forcing.variables[part] for part in parts)


def _check(
    values: np.ndarray,
    *,
    columns: list[str],
    sums: list[_Sum],
    names: Sequence[str],
    years: np.ndarray,
) -> dict[str, np.ndarray]:
    order = np.argsort(years)
    series, years = dict(zip(columns, values.swapaxes(0, 1)[..., order], strict=True)), years[order]
    excess = {name: series[name] - sum(series[part] for part in parts) for name, parts in sums}
    # As published in the SSP database, the Kyoto gases miss their sum by up to 0.16 W m-2.
    complete = [n for n, parts in sums if make_up(parts, n) and standard(n) != "kyoto_gases"]
    for component in filter(None, (called(name, excess) for name in names)):
        for name, parts in (one for one in sums if agents(one.name) <= agents(component)):
            if name in complete:
                faulty = abs(excess[name]) > _TOLERANCE
            elif "volcanic" in agents(name) - frozenset().union(*map(agents, parts)):
                continue
            else:  # the excess is the parts that the forcing leaves out, which can only be smooth
                faulty = abs(_yearly_change(excess[name], years)) > _JUMP
            if not faulty.any():
                continue
            # A change that is in the component counts. Sums alone cannot show which side was
            # changed, so the component must bend where the excess does, while a larger sum misses
            # just as much. Or it must jump with the excess, which only eruptions can mimic.
            bends = _bend_together(excess[name], series[component])
            for larger in (other for other in complete if agents(other) > agents(component)):
                faulty &= ~(bends & (abs(abs(excess[larger]) - abs(excess[name])) <= _TOLERANCE))
            if "volcanic" not in agents(component):
                faulty &= ~_jump_together(excess[name], series[component], years)
            if faulty.any():
                step = faulty.any(axis=0).argmax()
                raise ValueError(_mismatch(_Sum(name, parts), sums, component, int(years[step])))
    return {"checked": np.zeros(len(values))}


def _yearly_change(values: np.ndarray, years: np.ndarray) -> np.ndarray:
    return np.diff(values, prepend=values[:, :1]) / np.diff(years, prepend=years[0]).clip(1)


def _bend_together(excess: np.ndarray, component: np.ndarray) -> np.ndarray:
    """Whether the component bends at least half as much as each row's excess at its sharpest."""
    both = np.array([excess, component])
    bend, own = np.nan_to_num(abs(np.diff(both, 2, prepend=both[..., [0, 0]])))
    return np.take_along_axis(own >= bend / 2, bend.argmax(axis=1, keepdims=True), axis=1)


def _jump_together(excess: np.ndarray, component: np.ndarray, years: np.ndarray) -> np.ndarray:
    """Whether each row's excess jumps, and the component by about as much whenever it does."""
    jump, own = abs(_yearly_change(excess, years)), abs(_yearly_change(component, years))
    jumps, alone = jump > _JUMP, abs(own - jump) > jump / 2
    return np.c_[jumps.any(axis=1) & ~(jumps & alone).any(axis=1)]


def _mismatch(faulty: _Sum, sums: list[_Sum], component: str, year: int) -> str:
    name, parts = faulty
    part = min(parts, key=dict(sums).__contains__)  # for the example, one without parts of its own
    holders = [one.name for one in sums if agents(one.name) > agents(part)]
    return (
        f"the forcing's parts no longer add up: from {year}, {name!r} departs from the sum of "
        f"{parts}. The response follows {component!r}, so a change to a part alone would be lost."
        f"\nMake the change to the part and to each sum that holds it, as in forcing.assign({{n: "
        f"forcing[n] + change for n in {[part, *holders]}}}). If {name!r} is right as it is, "
        f"leave out the variables within it, as in forcing.drop_vars({parts})."
    )
