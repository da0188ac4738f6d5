"""Figures 1 to 3 of Brown et al. (2015)."""

from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from xclimmem.plot.canvas import (
    BLACK,
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    PURPLE,
    VERMILION,
    despine,
    legend,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_EXAMPLES = (GREEN, PURPLE, GREY)
_SCENARIOS = ((BLUE, "o"), (GREEN, "s"), (VERMILION, "^"))
_PAUSE_YEARS = 11


def construction(
    forcing: xr.Dataset,
    reconstructions: xr.DataArray,
    unforced: xr.DataArray,
    scaling: xr.DataArray,
    noise: xr.DataArray,
) -> "Figure":
    """Figure 1: from forcings and reconstructions to the ensemble of noise."""
    figure, axes = _panels("a;b;c;d;e", (8, 11))
    for (name, estimates), colour in zip(forcing.items(), COLOURS, strict=False):
        lines = axes["a"].plot(forcing.time, estimates.T, color=colour, linewidth=0.6)
        lines[0].set_label(f"{str(name).replace('_', ' ').capitalize()} ({len(lines)})")
    axes["a"].set_yscale("symlog", linthresh=1, linscale=1.5)
    axes["a"].set_yticks([-10, -1, 0, 1], ["−10", "−1", "0", "1"])
    axes["a"].set(ylabel="W m⁻² (log beyond ±1)", ylim=(-30, 3))
    legend(axes["a"], ncols=4, loc="upper center")
    _title(axes, "a", "Forcings, and the number of estimates of each")

    split = unforced.memory.emd()
    slow = split.modes.where((split.period > noise.split) & (split.period <= unforced.time.size))
    slow = slow.sum("imf") * xr.where(unforced.coverage == "globe", 1, scaling)
    stages = {
        "b": (reconstructions, "Reconstructed temperature"),
        "c": (unforced, "Less the response to each combination of forcings"),
        "d": (slow, f"Modes slower than {noise.split:g} years, scaled to the globe"),
    }
    for letter, (series, text) in stages.items():
        _reconstructions(axes[letter], series)
        _title(axes, letter, text)
    legend(axes["b"], ncols=4, loc="upper center")
    for letter in "abcd":
        axes[letter].set_xlim(*forcing.time.values[[0, -1]])

    noise.memory.envelope().memory.plot_envelope(ax=axes["e"])
    _examples(axes["e"], noise)
    axes["e"].set(ylabel="Anomaly (K)", ylim=(-0.6, 1.15))
    legend(axes["e"], ncols=4, loc="upper center")
    _title(axes, "e", f"{noise.sizes['sample']:,} simulations, with fast instrumental modes added")
    return figure


def envelopes(
    envelope: xr.Dataset, about_line: xr.Dataset, own: xr.Dataset, noise: xr.DataArray
) -> "Figure":
    """Figure 2: the envelope about five forced signals, beside the CMIP5 models' own."""
    figure, axes = _panels("aaabbb;ccddee", (11, 7.5))
    history = {"scenario": "RCP6.0", "time": about_line.time}
    panels = {
        "a": (envelope.sel(history), own.sel(history), "CMIP5 historical, then RCP6.0"),
        "b": (about_line, None, "A straight line through the observations"),
    }
    for letter, name in zip("cde", envelope.scenario.values, strict=True):
        future = {"scenario": name, "time": slice(1980, None)}
        panels[letter] = envelope.sel(future), own.sel(future), name
    for letter, (ranges, models, text) in panels.items():
        ax = axes[letter]
        ranges.memory.plot_envelope(ax=ax)
        _examples(ax, noise + ranges.forced)
        if models is not None:
            edges = models[["lower", "upper"]].sel(confidence=0.95).to_dataarray().T
            lines = ax.plot(models.time, edges, "--", color=BLACK, linewidth=0.7)
            lines[0].set_label("CMIP5 models, 2.5–97.5%")
        ax.set_ylabel("Anomaly from 1961–1990 (K)" if letter in "ac" else "")
        _title(axes, letter, text)
    _share_y(axes, "ab")
    _share_y(axes, "cde")
    _one_legend(figure, axes["a"])
    return figure


def pauses(trends: xr.Dataset, timescale: xr.DataArray, chance: xr.DataArray) -> "Figure":
    """Figure 3: the distribution of trends, cancellation timescales, and the chance of a pause."""
    figure, axes = _panels("aabbcc;dddeee", (11, 7.5))
    places = np.arange(timescale.sizes["probability"])
    for number, name in enumerate(trends.scenario.values):
        letter, (colour, marker) = "abc"[number], _SCENARIOS[number]
        trends.sel(scenario=name).memory.plot_trend_distribution(ax=axes[letter])
        axes[letter].set_ylim(-0.7, 1.1)
        _title(axes, letter, f"{name}: all trends within 1993–2050")
        years = timescale.sel(scenario=name)
        bars = axes["d"].bar(places + 0.27 * (number - 1), years, 0.25, color=colour, label=name)
        axes["d"].bar_label(bars, fmt="%.0f", label_type="center", color="white")
        shares = chance.sel(scenario=name)
        axes["e"].plot(chance.length, shares, color=colour, marker=marker, ms=4, label=name)
    _share_y(axes, "abc")
    for letter in "bc":
        axes[letter].set_ylabel("")
        axes[letter].legend().remove()
    axes["d"].set_xticks(places, [f"{100 * p:g}%" for p in timescale.probability.values])
    axes["d"].set(
        xlabel="Chance that noise cancels the trend", ylabel="Length of the trend (years)"
    )
    axes["e"].set(xlabel="Length of the trend (years)", ylabel="Probability")
    for letter, mark in (("d", axes["d"].axhline), ("e", axes["e"].axvline)):
        mark(_PAUSE_YEARS, color=BLACK, linestyle="--", linewidth=1, label="2002–2013")
        legend(axes[letter])
    _title(axes, "d", "Cancellation timescale")
    _title(axes, "e", "At least one negative trend within 1993–2050")
    return figure


def _panels(mosaic: str, size: tuple[float, float]) -> tuple["Figure", dict[str, "Axes"]]:
    import matplotlib.pyplot as plt

    return plt.subplot_mosaic(mosaic, figsize=size, layout="constrained")


def _title(axes: dict[str, "Axes"], letter: str, text: str) -> None:
    axes[letter].set_title(f"({letter}) {text}", loc="left", fontsize="medium")
    despine(axes[letter])


def _share_y(axes: dict[str, "Axes"], letters: str) -> None:
    limits = [axes[letter].get_ylim() for letter in letters]
    for letter in letters:
        axes[letter].set_ylim(np.min(limits), np.max(limits))


def _one_legend(figure: "Figure", source: "Axes") -> None:
    for ax in figure.axes:
        ax.legend().remove()
    entries = source.get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=5, frameon=False)


def _examples(ax: "Axes", samples: xr.DataArray) -> None:
    for number, colour in enumerate(_EXAMPLES):
        series, text = samples.isel(sample=number), f"Realization {number + 1}"
        ax.plot(series.time, series, color=colour, linewidth=0.6, label=text, zorder=1.5)


def _reconstructions(ax: "Axes", series: xr.DataArray) -> None:
    """All series in grey, and the first estimate from three reconstructions in colour."""
    rows = series.transpose("time", "reconstruction", ...).values
    rows = rows.reshape(*rows.shape[:2], -1)
    width = 0.4 if rows.shape[2] == 1 else 0.1
    lines = ax.plot(series.time, rows.reshape(len(rows), -1), color=GREY, linewidth=width)
    lines[0].set_label("Others")
    for number, colour in zip((0, 3, -1), (BLUE, VERMILION, BLACK), strict=True):
        name = series.reconstruction.values[number]
        ax.plot(series.time, rows[:, number, 0], color=colour, linewidth=0.7, label=name)
    ax.set_ylabel("Anomaly (K)")
    ax.margins(y=0.15)
