"""Continue observed forcing beyond its end."""

from functools import partial
from itertools import product
from numbers import Real
from typing import Literal

import numpy as np
import xarray as xr

from xclimmem.core.containers import dated
from xclimmem.core.labels import match
from xclimmem.core.lazy.apply import Output, apply
from xclimmem.core.metadata import settings
from xclimmem.core.names import time_dim
from xclimmem.core.options import option
from xclimmem.core.time.axis import TimeAxis, along
from xclimmem.core.units.conversion import FORCING
from xclimmem.core.units.quantities import taking_quantities
from xclimmem.forcing.components import COMPONENT, Forcing, components_of, series_names
from xclimmem.forcing.eruptions import background
from xclimmem.forcing.parts import (
    ENDS,
    agents,
    is_natural,
    is_published,
    parts_of,
    standard,
    terms_of,
)
from xclimmem.forcing.steps import LAST_YEAR, LONGEST_GAP_YEARS, STEP, interpolated, positions
from xclimmem.forcing.sums import checked

Rule = Literal["constant", "trend"]
# Each component's values, as (series, step).
Columns = dict[str, np.ndarray]

_TREND_YEARS = 10
# An eruption's cooling is gone within a few years. Other passing departures last about this long.
_ERUPTION_YEARS, _FADING_YEARS = 1.0, 5.0
# By default "constant" runs to this year, and "trend" for so many years.
_CONSTANT_END, _TREND_REACH = 2500, 30


@taking_quantities
def extend_forcing(history: Forcing, future: Forcing | Rule, *, end: int | None = None) -> Forcing:
    """Continue observed forcing, without a step, by a scenario or by a rule.

    Every value of the history stays. Human forcing then changes as the future does, so it keeps
    its distance from the scenario at the join. That distance fades for natural forcing, and for
    the width of the ``_p05`` to ``_p95`` range. Sums stay the sums of their parts. A total that
    comes without its natural part has its eruptions told from its trend by their shape: a dip
    of over 0.75 W m-2 in the last 13 years that has lasted less than five.

    Parameters
    ----------
    history
        In W m-2. Each series is continued from its own last value.
    future
        Scenarios, or a rule. ``"constant"`` holds the last values, for committed warming.
        ``"trend"`` carries on the last ten years' change of human forcing, and lets natural
        forcing return to its mean.
    end
        The last year: by default the scenarios' own, 2500 for ``"constant"``, and 30 years on
        for ``"trend"``.

    Returns
    -------
    DataArray or Dataset
        As ``history``, on its steps, with the components that both have and the future's other
        dimensions, such as ``scenario``.

    Examples
    --------
    >>> history = xr.DataArray([2.0, 2.1, 2.2], {"time": [2022, 2023, 2024]}, name="co2")
    >>> future = xr.DataArray([2.0, 2.5], {"time": [2020, 2030]}, name="co2")
    >>> xm.extend_forcing(history, future, end=2026).round(2).values.tolist()
    [2.0, 2.1, 2.2, 2.25, 2.3]
    """
    if isinstance(future, str) and future not in ("constant", "trend"):
        raise ValueError(
            f'future must be a forcing, "constant" or "trend", not {future!r}.\n'
            'For a scenario, pass xm.open_data("erf_ar6").sel(scenario="ssp245").'
        )
    history, future = dated(history), dated(future)
    past = _as_dataset(history, "forcing")
    dim = time_dim(past) or "time"
    axis, names = TimeAxis.of(past, dim), series_names(past, dim)
    if isinstance(future, str):
        rule: str = future
        ahead, last = None, axis.span[1] + _TREND_REACH
        if rule == "constant":
            last = max(last, _CONSTANT_END)
    else:
        rule = "scenario"
        ahead, last = _scenario(along(future, dim), past, names, axis)
        names = [name for name in names if name in ahead]
    end = last if end is None else end
    if not isinstance(end, Real) or end % 1 or not axis.span[1] <= end <= LAST_YEAR:
        raise ValueError(f"end must be a year from {axis.span[1]} to {LAST_YEAR}, not {end!r}.")
    if ahead is not None and end > last:
        raise ValueError(f"the future ends in {last}, before {end}.\nUse {option('end', last)}.")
    ranged = [name for name in names if all(name + tail in past for tail in ENDS)]
    columns = names + [name + tail for name in ranged for tail in ENDS]
    grid = axis.spanning((axis.span[0], int(end)))
    given = components_of(past, columns)
    inputs = [grid.align(given, "the history").rename({grid.grid_dim: STEP})]
    if ahead is not None:
        # A future without a range keeps the history's width.
        lacking = {n + tail: ahead[n] * np.nan for n in ranged for tail in ENDS}
        stacked = components_of(ahead.assign(lacking | dict(ahead.data_vars)), columns)
        # The future's finer parts go no further, so no later call can check them.
        finest = [name for name in names if not parts_of(name, names)]
        stacked = checked(stacked, along(future, dim), finest)
        # A scalar label of the history, such as its scenario, must not select among the futures.
        own = [name for name, c in given.coords.items() if not c.ndim and name in stacked.coords]
        inputs[0] = inputs[0].drop_vars(own)
        stacked = match(stacked, inputs[0], "the future", skip=(dim, COMPONENT))
        inputs.append(interpolated(stacked, grid, run_on=True))
    joined = apply(
        partial(_extend, columns=columns, years=grid.decimal, rule=rule),
        *inputs,
        core=(COMPONENT, STEP),
        outputs={"forcing": Output(dims=(COMPONENT, dim))},
        coords=grid.coords_like(past),
    ).forcing.to_dataset(COMPONENT)
    for name in columns:
        joined[name].attrs = {"units": FORCING} | past[name].attrs
    joined.attrs = past.attrs | settings(future=rule, history_end=axis.span[1])
    if isinstance(history, xr.Dataset):
        return joined
    one = joined.to_dataarray(COMPONENT) if COMPONENT in history.dims else joined[names[0]]
    return one.rename(history.name).assign_attrs({"units": FORCING} | history.attrs)


def _as_dataset(forcing: Forcing, name: str) -> xr.Dataset:
    if isinstance(forcing, xr.Dataset):
        return forcing
    stacked = components_of(forcing, None)
    if COMPONENT in stacked.indexes:
        return stacked.to_dataset(COMPONENT)
    return forcing.drop_vars(COMPONENT, errors="ignore").to_dataset(name=forcing.name or name)


def _scenario(
    future: Forcing, past: xr.Dataset, names: list[str], axis: TimeAxis
) -> tuple[xr.Dataset, int]:
    """The future under the history's names, and its last year."""
    ahead = _as_dataset(future, names[0] if len(names) == 1 else "forcing")
    if list(past.data_vars) == ["forcing"] and isinstance(future, xr.DataArray):
        ahead = ahead.rename({next(iter(ahead)): "forcing"})
    terms = {name: terms_of(name, ahead) for name in names}
    if not any(terms.values()):
        raise ValueError(
            f"the history has {names}, and the future none of them, only "
            f"{series_names(ahead, axis.dim)}.\nGive the same forcing the same name in both."
        )
    for name, summed in terms.items():
        if summed and name not in ahead:
            ahead = ahead.assign({name: components_of(ahead, summed).sum(COMPONENT, skipna=False)})
    times = positions(ahead, axis.dim)[0]
    if times.min() > axis.decimal[-1] + LONGEST_GAP_YEARS or times.max() < axis.decimal[-1]:
        raise ValueError(
            f"the history ends in {axis.span[1]}, but the future runs from {int(times.min())} to "
            f"{int(times.max())}.\nPass the history first, then a scenario that goes on from it."
        )
    return ahead, int(times.max())


def _extend(
    history: np.ndarray,
    future: np.ndarray | None = None,
    *,
    columns: list[str],
    years: np.ndarray,
    rule: str,
) -> dict[str, np.ndarray]:
    """Continue each of the ``columns`` of the history, which is (series, component, step)."""
    past = dict(zip(columns, history.swapaxes(0, 1), strict=True))
    ahead = {} if future is None else dict(zip(columns, future.swapaxes(0, 1), strict=True))
    extended = _best_estimates(past, ahead, years, rule)
    extended |= _range_ends(past, ahead, years, extended)
    return {"forcing": np.stack([extended[name] for name in columns], axis=1)}


def _best_estimates(past: Columns, ahead: Columns, years: np.ndarray, rule: str) -> Columns:
    """Each component, continued at its distance from the guide. A natural one's distance fades."""
    extended: Columns = {}
    faded: Columns = {}  # how much of that distance has gone
    names = [name for name in past if not name.endswith(ENDS)]
    # Parts come before their sums, which fade as the parts do and so stay their sums.
    for name in sorted(names, key=lambda name: len(agents(name))):
        guide = ahead[name] if ahead else _by_rule(name, past, years, rule)
        joined, distance, elapsed = _joined(past[name], guide, years)
        parts = terms_of("natural", faded) if agents(name) >= agents("natural") else []
        if parts:
            faded[name] = np.sum([faded[part] for part in parts], axis=0) * (elapsed > 0)
        elif rule != "constant" and (is_natural(name) or _may_hide_eruptions(name, past)):
            if not is_natural(name):
                last = _last(~np.isnan(past[name]))
                distance = _passing(past[name], last, years)
                distance -= _passing(guide, last, years) if ahead else 0
            is_eruption = (distance < 0) & (standard(name) != "solar")
            timescale = np.where(is_eruption, _ERUPTION_YEARS, _FADING_YEARS)
            faded[name] = distance * np.expm1(-elapsed / timescale)
        extended[name] = joined + faded.get(name, 0)
    return extended


def _range_ends(past: Columns, ahead: Columns, years: np.ndarray, best: Columns) -> Columns:
    """The ends of each range. Its width fades to the future's, or stays if that has none."""
    extended: Columns = {}
    for centre, (tail, side) in product(best, zip(ENDS, (-1, 1), strict=True)):
        if (name := centre + tail) not in past:
            continue
        guide = ahead[name] - ahead[centre] if ahead else past[name] * np.nan
        stays = np.isnan(guide).all(axis=1, keepdims=True)
        guide = np.where(stays, 0, guide)
        width, distance, elapsed = _joined(past[name] - past[centre], guide, years)
        width += np.where(stays, 0, distance * np.expm1(-elapsed / _FADING_YEARS))
        width = side * (side * width).clip(0)  # an end never crosses the best estimate
        extended[name] = np.where(elapsed > 0, best[centre] + width, past[name])
    return extended


def _joined(
    past: np.ndarray, guide: np.ndarray, years: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The past, then the guide moved to meet it; how far it moved; and the years since the join."""
    known, given = ~np.isnan(past), ~np.isnan(guide)
    joins = (known.any(axis=1) & (given.sum(axis=1) > 1))[:, None]
    last, first = _last(known), _first(given)
    # A guide that starts some years after the join is drawn back to it, along its first slope.
    lead = years[first] - years[last]
    before_start = (lead > 0) & (lead <= LONGEST_GAP_YEARS) & (years < years[first])
    if before_start.any():
        second = _first(given & (years > years[first]))
        guide = np.where(before_start, _on_line(guide, first, second, years, years), guide)
    distance = np.where(joins, _at(past, last) - _at(guide, last), 0)
    elapsed = (years - years[last]).clip(0) * joins
    return np.where(elapsed > 0, guide + distance, past), distance, elapsed


def _by_rule(name: str, past: Columns, years: np.ndarray, rule: str) -> np.ndarray:
    """The course that a rule sets: level, or along the recent change."""
    values = past[name]
    if rule == "constant":
        return np.zeros(values.shape)
    if standard(name) == "total" and (natural := terms_of("natural", past)):
        values = values - np.sum([past[part] for part in natural], axis=0)  # only the rest trends
    known = ~np.isnan(values)
    if is_natural(name):
        course = np.nansum(values, axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)
    else:
        last = _last(known)
        before = np.maximum(years[_first(known)], years[last] - _TREND_YEARS)
        around = _last(known & (years <= before)), _first(known & (years > before))
        rise = _at(values, last) - _on_line(values, *around, years, before)
        course = years * rise / (years[last] - before)
        if _may_hide_eruptions(name, past):
            quiet, erupts = background(values, last, years)
            course = np.where(erupts, quiet, course)
    return np.where(known.sum(axis=1, keepdims=True) > 1, course, np.zeros(values.shape))


def _may_hide_eruptions(name: str, past: Columns) -> bool:
    """Whether this may be a total, with no natural forcing beside it to say what is volcanic."""
    may_be_total = standard(name) == "total" or not is_published(name)
    return may_be_total and not terms_of("natural", past)


def _passing(values: np.ndarray, last: np.ndarray, years: np.ndarray) -> np.ndarray:
    """How far the sun and volcanoes hold a total from its course, at its ``last`` step."""
    course, erupts = background(values, last, years)
    return np.where(erupts, np.nan_to_num(_at(values - course, last)), 0)


def _first(truths: np.ndarray) -> np.ndarray:
    return truths.argmax(axis=1, keepdims=True)


def _last(truths: np.ndarray) -> np.ndarray:
    return truths.shape[1] - 1 - _first(truths[:, ::-1])


def _at(values: np.ndarray, steps: np.ndarray) -> np.ndarray:
    return np.take_along_axis(values, steps, axis=1)


def _on_line(
    values: np.ndarray, first: np.ndarray, second: np.ndarray, years: np.ndarray, when: np.ndarray
) -> np.ndarray:
    """The line through each row's values at two steps."""
    slope = (_at(values, second) - _at(values, first)) / (years[second] - years[first])
    return _at(values, first) + slope * (when - years[first])
