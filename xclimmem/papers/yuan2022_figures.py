"""The four figures of Yuan et al. (2022)."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from xclimmem.plot.canvas import BLACK, BLUE, GREY, ORANGE, VERMILION, despine, legend, years

_WARMING = "Warming above 1850–1900 (K)"


def decomposition(scaling: xr.Dataset, parts: xr.Dataset) -> Figure:
    """Figure 1: the record's memory, its direct response, and the record rebuilt."""
    figure, axes = plt.subplot_mosaic(
        "ab;ac", figsize=(11, 5.5), width_ratios=[2, 3], layout="constrained"
    )
    scaling.memory.plot_fluctuation(ax=axes["a"])
    time = years(parts)
    axes["b"].plot(time, parts.anomaly, color=BLACK, lw=0.4, label="HadCRUT5")
    axes["b"].plot(time, parts.direct_response, color=BLUE, lw=0.4, label="Direct response")
    axes["b"].plot(time, parts.direct_trend, color=ORANGE, lw=1.8, label="Its EEMD trend")
    rebuilt = parts.direct_response.fism.integrate(parts.q)
    axes["c"].plot(time, rebuilt, color=BLACK, lw=0.4, label="Rebuilt from the direct response")
    axes["c"].plot(time, parts.detrended, color=VERMILION, lw=0.4, label="Without its trend")
    for name in "bc":
        _finish(axes[name], "Anomaly (K)")
    return _lettered(figure, axes)


def calibration(parts: xr.Dataset, forcing: xr.Dataset) -> Figure:
    """Figure 2: the trend of the direct response beside the forcing."""
    figure, axes = plt.subplot_mosaic("ab", figsize=(11, 4), layout="constrained")
    forcing = forcing.sel(time=slice(1850, None))
    trend = forcing.anthropogenic.memory.eemd(modes=False).trend
    drawn = {
        "a": (forcing.total, "Total forcing"),
        "b": (trend, "EEMD trend of anthropogenic forcing"),
    }
    axes["b"].axvspan(1901, 2000, color=GREY, alpha=0.15, lw=0, label="Years of the fit")
    for name, (series, text) in drawn.items():
        ax, twin = axes[name], axes[name].twinx()
        ax.plot(years(series), series, color=BLACK, lw=1.2, label=text)
        ax.plot([], [], color=VERMILION, lw=1.8, label="EEMD trend of the direct response")
        ax.margins(y=0.1)
        _finish(ax, "Forcing (W m⁻²)")
        twin.plot(years(parts), parts.direct_trend, color=VERMILION, lw=1.8)
        # The two axes are tied by the published line, so equal heights mean agreement with it.
        twin.set_ylim(*(0.037 * end - 0.0043 for end in ax.get_ylim()))
        twin.set_ylabel("Direct response (K), 0.037 F − 0.0043", color=VERMILION)
        twin.spines["top"].set_visible(False)
    return _lettered(figure, axes)


def projection(future: xr.Dataset, band: xr.DataArray, record: xr.DataArray) -> Figure:
    """Figure 3: the simulation from 1951 and the projection from 2015."""
    figure, ax = plt.subplots(figsize=(7.5, 4.2), layout="constrained")
    stages = {
        "Simulation, with 95% of 1000 samples": (slice("1951", "2014"), BLUE),
        "Projection, SSP2-4.5": (slice("2015", None), ORANGE),
    }
    for text, (when, colour) in stages.items():
        ends = band.sel(time=when).transpose("quantile", ...)
        ax.fill_between(years(ends), *ends.values, color=colour, alpha=0.3, lw=0)
        ax.plot(years(ends), future.forced.sel(time=when), color=colour, lw=2, label=text, zorder=3)
    record = record.sel(time=slice("1951", None))
    ax.plot(years(record), record, color=BLACK, lw=0.5, label="HadCRUT5")
    for level in (1.5, 2.0):
        ax.axhline(level, color=GREY, lw=0.7, ls=":")
    _finish(ax, _WARMING)
    return figure


def models(runs: xr.DataArray, future: xr.Dataset, compared: xr.Dataset) -> Figure:
    """Figure 4: CMIP6 models warm more than the projection, and most have stronger memory."""
    figure, axes = plt.subplot_mosaic("ab", figsize=(11, 5.5), layout="constrained")
    annual = runs.memory.anomalies().memory.annual_mean()
    stages = {
        f"{runs.sizes['model']} CMIP6 models: mean and range": (slice("1951", "2014"), BLUE),
        "The same under SSP2-4.5": (slice("2014", "2099"), ORANGE),
    }
    for text, (when, colour) in stages.items():
        part = annual.sel(time=when)
        time, ends = years(part), (part.min("model"), part.max("model"))
        axes["a"].fill_between(time, *ends, color=colour, alpha=0.3, lw=0)
        axes["a"].plot(time, part.mean("model"), color=colour, lw=2, label=text)
    ours = future.forced.sel(time=slice("1951", "2099"))
    axes["a"].plot(years(ours), ours, color=BLACK, ls="--", label="The paper's response model")
    _finish(axes["a"], _WARMING)
    compared.memory.plot_comparison(ax=axes["b"])
    return _lettered(figure, axes)


def _finish(ax: Axes, quantity: str) -> None:
    ax.set(xlabel="Year", ylabel=quantity)
    ax.margins(x=0)
    despine(ax)
    for line in legend(ax, loc="upper left").get_lines():
        line.set_linewidth(1.8)


def _lettered(figure: Figure, axes: dict[str, Axes]) -> Figure:
    for letter, ax in axes.items():
        ax.set_title(letter, loc="left", fontweight="bold")
    return figure
