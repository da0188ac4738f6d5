"""How unusual is a pause, or a surge? Trends of a forced signal plus noise.

An L-year trend is the least-squares slope through L + 1 annual means, as in Brown et al. (2015):
2002–2013 is an 11-year trend.
"""

from collections.abc import Sequence
from functools import partial
from numbers import Real
from typing import Literal

import numpy as np
import xarray as xr

from xclimmem.core.lazy.apply import SAMPLE, Output, apply
from xclimmem.core.metadata import PER_DECADE, describe, difference, settings
from xclimmem.core.options import as_probabilities
from xclimmem.core.references import cited
from xclimmem.core.time.axis import Period, TimeAxis
from xclimmem.noise.envelope import (
    CONFIDENCES,
    Signal,
    confidence_coordinate,
    matched,
    overlay,
)
from xclimmem.numerics.noise import running_trends
from xclimmem.prepare.alignment import annual, annual_axis, on_grid

Direction = Literal["below", "above"]

_LONGEST_DEFAULT = 50


def trend_distribution(
    noise: xr.DataArray,
    forced: Signal = None,
    *,
    period: Period | None = None,
    lengths: int | Sequence[int] | None = None,
    confidence: float | Sequence[float] = CONFIDENCES,
    bins: Sequence[float] | np.ndarray | None = None,
    observed: xr.DataArray | xr.Dataset | None = None,
    dim: str = "time",
) -> xr.Dataset:
    """The distribution of trends over all samples and all windows within a period.

    An L-year trend is the least-squares slope through L + 1 annual means (Brown et al. 2015).

    Parameters
    ----------
    noise, forced, confidence
        As in `envelope`. A sample that lacks a year of the period is left out.
    period
        A first and a last year. By default, all whole years in which a series has both noise
        and signal.
    lengths
        In years. By default all that the period holds, up to 50.
    bins
        Edges of a histogram of trends, per decade.
    observed
        A series whose trends are ranked. They all end in its last whole year.

    Returns
    -------
    Dataset
        Per decade: ``central`` (…, length), the median; ``lower`` and ``upper`` (…, confidence,
        length). ``n_valid`` counts the samples. With bins, ``probability`` (…, length, trend).
        With observations, ``observed`` and ``observed_rank`` (…, length), the share of trends
        below it.

    Examples
    --------
    >>> values = np.random.default_rng(0).normal(0, 0.1, (2000, 51))
    >>> noise = xr.DataArray(values, {"time": np.arange(2000, 2051)}, ("sample", "time"))
    >>> forced = 0.02 * (noise.time - 2000)
    >>> trends = noise.memory.trend_distribution(forced, lengths=10, confidence=0.9)
    >>> round(trends.lower.item(), 2), round(trends.upper.item(), 2)
    (0.04, 0.36)
    """
    levels = as_probabilities(confidence, "confidence")
    noise, signal, axis = _annual_inputs(noise, forced, period, dim)
    length = _length_coordinate(lengths, axis)
    rate = partial(difference, like=noise, per=PER_DECADE)
    coords = {"length": length, "confidence": confidence_coordinate(levels)}
    outputs = {
        "central": Output(rate("median trend"), ("length",)),
        "lower": Output(rate("lower edge of the range of trends"), ("confidence", "length")),
        "upper": Output(rate("upper edge of the range of trends"), ("confidence", "length")),
        "n_valid": Output(describe("number of samples"), dtype=np.int32),
    }
    inputs, edges = [noise, signal], None
    if bins is not None:
        edges = np.asarray(bins, float)
        if edges.ndim != 1 or len(edges) < 2 or not (np.diff(edges) > 0).all():
            raise ValueError("bins must be rising edges, as in bins=np.linspace(-1, 1, 41).")
        coords["trend"] = xr.Variable("trend", (edges[1:] + edges[:-1]) / 2, rate("trend"))
        outputs["probability"] = Output(describe("share of trends in the bin"), ("length", "trend"))
    if observed is not None:
        observed = annual(matched(observed, "observed", dim, noise, signal), dim)
        own = TimeAxis.of(observed, dim)
        inputs.append(own.align(observed, "observed").rename({own.grid_dim: "observed_year"}))
        outputs["observed"] = Output(rate("observed trend"), ("length",))
        outputs["observed_rank"] = Output(
            describe("share of trends below the observed one"), ("length",)
        )
    shapes = {name: [coords[d].size for d in output.dims] for name, output in outputs.items()}
    result = apply(
        partial(
            running_trends.distribution,
            trim=period is None,
            lengths=length.values,
            levels=levels,
            edges=edges,
            shapes=shapes,
        ),
        *inputs,
        core=(axis.grid_dim, SAMPLE, "observed_year"),
        outputs=outputs,
        coords=coords,
    )
    return result.assign_attrs(settings(cite=["brown2015"], period=axis.span))


def hiatus_probability(
    noise: xr.DataArray,
    forced: Signal = None,
    *,
    period: Period | None = None,
    lengths: int | Sequence[int] | None = None,
    threshold: float = 0.0,
    direction: Direction = "below",
    dim: str = "time",
) -> xr.DataArray:
    """The chance of at least one trend beyond a threshold within a period (Brown et al. 2015).

    Unlike a rank, it allows for having picked the most striking window after the fact.

    Parameters
    ----------
    noise, forced, period, lengths
        As in `trend_distribution`.
    threshold, direction
        A trend per decade, and the side that counts: ``"below"`` for a pause, ``"above"`` for
        a surge.

    Returns
    -------
    DataArray
        (…, length), the share of samples with such a trend.

    Examples
    --------
    >>> values = np.random.default_rng(0).normal(0, 0.1, (2000, 51))
    >>> noise = xr.DataArray(values, {"time": np.arange(2000, 2051)}, ("sample", "time"))
    >>> forced = 0.02 * (noise.time - 2000)
    >>> round(noise.memory.hiatus_probability(forced, lengths=10).item(), 1)
    0.4
    """
    sign = _sign(threshold, direction)
    noise, signal, axis = _annual_inputs(noise, forced, period, dim)
    length = _length_coordinate(lengths, axis)
    attrs = describe(f"chance of at least one trend {direction} {threshold:g} per decade")
    chance = apply(
        partial(
            running_trends.chance,
            trim=period is None,
            lengths=length.values,
            threshold=threshold,
            sign=sign,
        ),
        noise,
        signal,
        core=(axis.grid_dim, SAMPLE),
        outputs={"hiatus_probability": Output(attrs, ("length",))},
        coords={"length": length},
    ).hiatus_probability
    return chance.assign_attrs(_options(axis, threshold, direction))


def cancellation_timescale(
    noise: xr.DataArray,
    forced: Signal = None,
    *,
    period: Period | None = None,
    probabilities: float | Sequence[float] = (0.05, 0.025, 0.005),
    threshold: float = 0.0,
    direction: Direction = "below",
    dim: str = "time",
) -> xr.DataArray:
    """The longest trend that noise has a given chance to cancel (Brown et al. 2015).

    It is the greatest length at which that quantile of `trend_distribution` crosses the
    threshold, interpolated between whole years. The options are those of `hiatus_probability`.

    Returns
    -------
    DataArray
        (…, probability), in years: 0 if no length reaches the threshold with that chance, and
        infinite if even a trend over the whole period does.

    Examples
    --------
    >>> values = np.random.default_rng(0).normal(0, 0.1, (2000, 51))
    >>> noise = xr.DataArray(values, {"time": np.arange(2000, 2051)}, ("sample", "time"))
    >>> forced = 0.02 * (noise.time - 2000)
    >>> round(noise.memory.cancellation_timescale(forced, probabilities=0.05).item())
    8
    """
    shares = as_probabilities(probabilities, "probabilities", 0.05)
    sign = _sign(threshold, direction)
    noise, signal, axis = _annual_inputs(noise, forced, period, dim)
    output = Output(describe("cancellation timescale", "year"), ("probability",))
    timescale = apply(
        partial(
            running_trends.timescales,
            trim=period is None,
            shares=shares,
            threshold=threshold,
            sign=sign,
        ),
        noise,
        signal,
        core=(axis.grid_dim, SAMPLE),
        outputs={"cancellation_timescale": output},
        coords={"probability": xr.Variable("probability", shares, describe("probability"))},
    ).cancellation_timescale
    return timescale.assign_attrs(_options(axis, threshold, direction))


def _options(axis: TimeAxis, threshold: float, direction: Direction) -> dict[str, object]:
    return {
        "period": list(axis.span),
        "threshold": threshold,
        "direction": direction,
        "references": cited(["brown2015"]),
    }


def _annual_inputs(
    noise: xr.DataArray, forced: Signal, period: Period | None, dim: str
) -> tuple[xr.DataArray, xr.DataArray, TimeAxis]:
    """Noise and signal as annual means on the grid of the period."""
    noise, signal, years = overlay(noise, forced, period, dim)
    spans = [TimeAxis.of(x, dim).whole_years for x in (noise, signal) if dim in x.dims]
    first, last = max(years[0], *(s[0] for s in spans)), min(years[1], *(s[1] for s in spans))
    if first >= last or (period is not None and (first, last) != years):
        raise ValueError(
            f"trends need two or more whole years, but of {years[0]}–{years[1]} only "
            f"{first}–{last} are whole.\nChoose another period."
        )
    axis = annual_axis((first, last), dim)
    if dim in signal.dims:
        signal = on_grid(signal, axis, "the forced signal")
    else:
        signal = signal.expand_dims({axis.grid_dim: axis.size})
    return on_grid(noise, axis, "the noise"), signal, axis


def _length_coordinate(lengths: int | Sequence[int] | None, axis: TimeAxis) -> xr.Variable:
    longest = axis.size - 1
    default = np.arange(1, min(longest, _LONGEST_DEFAULT) + 1)
    years = default if lengths is None else np.atleast_1d(lengths)
    if years.ndim != 1 or not years.size or not np.isin(years, np.arange(1, longest + 1)).all():
        raise ValueError(
            f"lengths must be whole years from 1 to {longest}, the trend over "
            f"{axis.span[0]}–{axis.span[1]}; got {lengths!r}."
        )
    return xr.Variable("length", years.astype(int), describe("length of the trend", "year"))


def _sign(threshold: float, direction: Direction) -> int:
    """The factor that turns the wanted side of the threshold into the lower one."""
    if not isinstance(threshold, Real) or not np.isfinite(threshold):
        raise ValueError(f"threshold must be a trend per decade, not {threshold!r}.")
    if direction not in ("below", "above"):
        raise ValueError(f'direction must be "below" or "above", not {direction!r}.')
    return 1 if direction == "below" else -1
