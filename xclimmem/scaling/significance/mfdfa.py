"""Multifractal DFA: do a series' large and small fluctuations scale alike?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import length_hint

import numpy as np
import xarray as xr

from xclimmem.core.lazy.apply import Output
from xclimmem.core.metadata import describe, difference, settings
from xclimmem.core.options import option
from xclimmem.core.series import Batch, Deseasonalize, along_time
from xclimmem.core.status import Flag
from xclimmem.core.time.axis import TimeAxis
from xclimmem.numerics.spans import Spans
from xclimmem.scaling.calibration.sampling import Setting
from xclimmem.scaling.calibration.surrogates import shuffled
from xclimmem.scaling.estimators.dfa import estimator
from xclimmem.scaling.estimators.estimation import Estimator, Group
from xclimmem.scaling.estimators.exponent import SCALE, scale_coordinate
from xclimmem.scaling.forced import forced_on_grid, grid_of, without
from xclimmem.scaling.seasonal_variance import seasonal_swing
from xclimmem.scaling.significance.fdr import Field, with_fdr

MOMENT = "moment"

_MOMENTS = tuple(range(-5, 6))
# Beyond this, one window decides a moment, and its power may not fit in a float.
_LARGEST_MOMENT = 20
_MOST_MOMENTS = 201


def mfdfa(
    x: xr.DataArray,
    *,
    moments: Sequence[float] | np.ndarray = _MOMENTS,
    scales: Sequence[int] | np.ndarray | None = None,
    order: int = 2,
    forced: xr.DataArray | xr.Dataset | None = None,
    fdr: Field = False,
    deseasonalize: Deseasonalize = True,
    dim: str = "time",
) -> xr.Dataset:
    """Measure an exponent for each moment of the fluctuations, and test whether they differ.

    ``F_q(s)`` is the power mean, of order ``q``, of the fluctuations in the windows of `dfa`, and
    ``h(q)`` is its slope on ``s``, in logarithms. Positive moments stress the wildest windows, and
    negative ones the calmest. ``h(2)`` is DFA's α.

    Parameters
    ----------
    moments
        Between 2 and 201 numbers from −20 to 20; by default the whole numbers from −5 to 5.
    scales, order, forced, deseasonalize
        As in `dfa`.
    fdr
        As in `trend_test`.

    Returns
    -------
    Dataset
        Along ``moment``: ``hurst``; ``monofractal_hurst``, its mean for monofractals with the
        same length, ``F_2(s)``, seasonal cycle of variance, and skew or tails of the shocks; and
        the spectrum of singularities, ``singularity`` and ``singularity_dimension``. ``width`` is
        ``hurst`` of the lowest moment less that of the highest, and ``p_value`` the chance that
        such a monofractal is as wide. ``p_value_gaussian`` is that chance for Gaussian shocks, so
        heavy tails alone make it small. ``fluctuation`` (…, moment, scale); ``n_valid``;
        ``status``; and with ``fdr``, ``p_adjusted``.

    References
    ----------
    Kantelhardt et al. (2002).

    Examples
    --------
    >>> cascade = 3.0 ** np.bitwise_count(np.arange(1024))
    >>> x = xr.DataArray(cascade, {"time": np.arange(1000, 2024)})
    >>> bool(x.memory.mfdfa().p_value < 0.01)
    True
    """
    axis, chosen = TimeAxis.of(x, dim), _as_moments(moments)
    dfa = estimator(axis, deseasonalize, order, scales)

    def by_moment(long_name: str) -> Output:
        return Output(describe(long_name), (MOMENT,))

    result = along_time(
        partial(_mfdfa, dfa=dfa, moments=chosen, grid=grid_of(axis)),
        x,
        *([] if forced is None else [forced_on_grid(forced, x, axis)]),
        axis=axis,
        outputs={
            "hurst": by_moment("generalised Hurst exponent"),
            "monofractal_hurst": by_moment("mean generalised Hurst exponent of a monofractal"),
            "singularity": by_moment("strength of singularities"),
            "singularity_dimension": by_moment("dimension of the singularities of this strength"),
            "width": Output(describe("range of the generalised Hurst exponent")),
            "p_value": Output(describe("chance of as large a width for a monofractal")),
            "p_value_gaussian": Output(describe("chance of as large a width for Gaussian noise")),
            "fluctuation": Output(difference("fluctuation function", like=x), (MOMENT, SCALE)),
            "n_valid": Output(describe("number of valid values"), dtype=np.int32),
        },
        deseasonalize=deseasonalize,
        keep_given=True,
        coords={
            MOMENT: xr.Variable(MOMENT, np.array(chosen), describe("order of the moment")),
            SCALE: scale_coordinate(dfa, axis),
        },
    )
    return with_fdr(result, fdr).assign_attrs(
        settings(
            order=order,
            deseasonalize=deseasonalize,
            forced_removed=forced is not None,
            step=axis.step,
            cite=["kantelhardt2002", *(["benjamini1995"] if fdr else [])],
        )
    )


def _as_moments(moments: Sequence[float] | np.ndarray) -> tuple[float, ...]:
    if length_hint(moments if np.iterable(moments) else ()) > _MOST_MOMENTS:
        raise ValueError(f"there are {len(moments):,} moments, and the limit is {_MOST_MOMENTS}.")
    given = np.asarray(moments)
    numbers = given.ndim == 1 and given.dtype.kind in "iuf"
    if not numbers or not (abs(given) <= _LARGEST_MOMENT).all() or len(set(given)) < 2:
        raise ValueError(
            f"moments must be two or more numbers from -{_LARGEST_MOMENT} to {_LARGEST_MOMENT}; "
            f"got {moments!r}.\nList them, as in {option('moments', [-4, -2, 0, 2, 4])}."
        )
    return tuple(np.unique(given.astype(float).round(9) + 0.0).tolist())


def _mfdfa(
    batch: Batch,
    forced: np.ndarray | None = None,
    *,
    dfa: Estimator,
    moments: tuple[float, ...],
    grid: TimeAxis,
) -> dict[str, np.ndarray]:
    from xclimmem.scaling.calibration.monofractals import Exponents, monofractals, width_of

    if forced is not None:
        batch = without(batch, forced, grid, dfa.deseasonalize)
    groups, flags = dfa.measure(batch)
    hurst, usual = np.full((2, len(flags), len(moments)), np.nan)
    logs, p_value = np.full((*hurst.shape, len(dfa.scales)), np.nan), np.full(len(flags), np.nan)
    gaussian = p_value.copy()
    swings = seasonal_swing(batch, grid) if dfa.deseasonalize else np.zeros(len(flags))
    for group in (group for group in groups if len(group.rows)):
        rows, setting = group.rows, _closed(group)
        values = batch.values[rows]
        values /= batch.spread[rows, None]
        found = Exponents.of(
            Spans.of(values, batch.start[rows], batch.stop[rows]), setting, moments
        )
        hurst[rows], logs[rows, :, group.columns(dfa.scales)] = found.hurst, found.logs
        for swing in np.unique(swings[rows]).tolist():
            alike = swings[rows] == swing
            null = monofractals(setting, moments, swing)
            usual[rows[alike]], p_value[rows[alike]] = null.test(found.take(alike))
        gaussian[rows] = p_value[rows]
        drawn = shuffled(batch, group, p_value[rows], grid, dfa.deseasonalize, keep_spells=True)
        for i, others in drawn:
            row, null = rows[i], monofractals(setting, moments, swings[rows[i]])
            spans = Spans.of(others.values / others.spread[:, None], others.start, others.stop)
            their_hurst, chance = null.test_among(
                found.take([i]), Exponents.of(spans, setting, moments)
            )
            if chance > p_value[row]:
                usual[row], p_value[row] = their_hurst, chance
        if group.share < 1:
            # Breaks hide some of the memory from every moment alike, and DFA allows for them.
            hidden = (group.alpha - found.alpha)[:, None]
            hurst[rows] += hidden
            usual[rows] += hidden
    # Every window of some scale lies across a hole, or is flat.
    holed = np.isnan(p_value) & np.isfinite(logs).any(axis=(1, 2))
    flags[holed], logs[holed] = Flag.LONG_GAP, np.nan
    orders = np.array(moments)
    singularity = np.gradient(orders * hurst, orders, axis=1)
    return {
        "hurst": hurst,
        "monofractal_hurst": usual,
        "singularity": singularity,
        "singularity_dimension": 1 + orders * (singularity - hurst),
        "width": width_of(hurst),
        "p_value": p_value,
        "p_value_gaussian": gaussian,
        "fluctuation": np.exp(logs) * batch.spread[:, None, None],
        "n_valid": batch.n_valid,
        "status": flags | batch.status,
    }


def _closed(group: Group) -> Setting:
    """The setting in valid values, which are all that a window holds, and not in steps."""
    setting = group.setting
    sizes = [setting.shortest, setting.longest, setting.seasons, *setting.scales]
    shortest, longest, seasons, *scales = (max(1, round(group.share * size)) for size in sizes)
    return replace(
        setting, shortest=shortest, longest=longest, seasons=seasons, scales=tuple(scales)
    )
