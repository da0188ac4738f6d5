"""Yuan et al. (2022): long-term memory, and the response of global temperature to forcing.

Yuan, Franzke, Xiong, Fu and Dong, "The impact of long-term memory on the climate response to
greenhouse gas emissions", doi:10.1038/s41612-022-00298-8.
"""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from xclimmem.io.catalog.entries import open_data
from xclimmem.papers import yuan2022_figures as figures
from xclimmem.papers import yuan2022_models as models
from xclimmem.papers.yuan2022_models import HISTORICAL, PRESET, Q, period_mean
from xclimmem.printing import save, table
from xclimmem.response.model import response_model

PUBLISHED: dict[str, Any] = {"q": Q, "sensitivity": 0.037, "offset": -0.0043}
# The paper gives no scales. These are 20, evenly spaced in their logarithm, up to a quarter.
SCALES = np.unique(np.geomspace(10, 513, 20).round().astype(int))
Row = tuple[str, str, str, str]


def reproduce(folder: Path) -> None:
    """Print the paper's numbers beside ours, and draw its four figures into ``folder``."""
    record, forcing = open_data("hadcrut5_yuan2022"), open_data("erf_yuan2022")
    erf, runs = open_data("erf_ar6"), first_members(open_data("cmip6_global_monthly"))

    scaling = record.memory.dfa(scales=SCALES, deseasonalize=False)
    parts = record.fism.detrend(Q, deseasonalize="fixed")
    fit = record.fism.fit(forcing, q=Q, preset=PRESET)
    eemd = record.fism.fit(forcing, q=Q, preset=PRESET, trend="eemd")
    # The published a and b, with our residuals as the noise.
    published = fit.assign({name: fit[name] * 0 + value for name, value in PUBLISHED.items()})
    future = published.fism.project(forcing, n_samples=1000)
    band = future.fism.quantiles([0.025, 0.975])
    compared = runs.memory.compare(record, period=HISTORICAL, preset=PRESET)

    rows = [
        *memory_rows(record, scaling, parts),
        *calibration_rows(fit, eemd, runs, forcing),
        *projection_rows(future, band, fit, eemd, forcing),
        *model_rows(runs, compared),
    ]
    table("Yuan et al. (2022)", ["Quantity", "Paper", "Ours", "Why they differ"], rows)
    eemd_spread(record, forcing)
    dependence_of_tcr()
    historical = open_data("erf_ar5")
    models.single_forcings(runs.sel(model="CESM2", drop=True), historical)
    models.default_projections(record, erf)
    models.memory_lengths(record, erf)
    models.model_sensitivities(record, runs, erf)

    save(figures.decomposition(scaling, parts), folder, "figure1")
    save(figures.calibration(parts, historical), folder, "figure2")
    save(figures.projection(future, band, fit.warming), folder, "figure3")
    save(figures.models(runs, future, compared), folder, "figure4")


def first_members(cube: xr.DataArray) -> xr.DataArray:
    """The first SSP2-4.5 run of each model that has one."""
    runs = cube.sel(scenario="ssp245", drop=True).dropna("model", how="all")
    return runs.isel(member=runs.notnull().any("time").argmax("member"))


def memory_rows(record: xr.DataArray, scaling: xr.Dataset, parts: xr.Dataset) -> list[Row]:
    """Figure 1."""
    third = record.memory.dfa(order=3, scales=SCALES, deseasonalize=False).alpha
    default = record.memory.dfa()
    warming = period_mean(parts.anomaly, 2011, 2020)
    share = period_mean(parts.memory_response, 2011, 2020) / warming
    return [
        ("α, DFA2", "0.90", f"{scaling.alpha:.3f}", "20 scales, seasonal cycle left in"),
        ("α, DFA3", "nearly the same", f"{third:.3f}", "within the sampling error of α"),
        (
            "α with our defaults",
            "",
            f"{default.alpha:.3f} ({default.alpha_lower:.2f}–{default.alpha_upper:.2f})",
            "other scales, and a changing seasonal cycle removed",
        ),
        (
            "α of the direct response",
            "about 0.5",
            f"{parts.direct_response.memory.dfa().alpha:.2f}",
            "F(s) is steeper below 10 years than q = 0.4 allows for",
        ),
        (
            "Warming to 2016–2020 (K)",
            "about 1.2",
            f"{period_mean(parts.anomaly, 2016, 2020):.2f}",
            "",
        ),
        ("Memory's share, 2011–2020", "over 90%", f"{share:.1%}", ""),
        (
            "2011–2020 without the trend of ε (K)",
            "no trend",
            f"{period_mean(parts.detrended, 2011, 2020):.2f} of {warming:.2f}",
            "an EEMD trend lags a rise at the record's end",
        ),
    ]


def calibration_rows(
    fit: xr.Dataset, eemd: xr.Dataset, runs: xr.DataArray, forcing: xr.DataArray
) -> list[Row]:
    """Figure 2 and Eq. 2."""
    cesm = runs.sel(model="CESM2", time=slice("2014"))
    own = [cesm.fism.fit(forcing, preset=PRESET, trend=trend) for trend in ("eemd", "regression")]

    def pair(model: xr.Dataset) -> str:
        return f"{model.sensitivity:.4f}, {model.offset:.4f}"

    return [
        ("a, b from EEMD trends", "0.037, −0.0043", pair(eemd), "the paper gives no EEMD settings"),
        ("a, b by regression", "", pair(fit), "needs no settings, so the preset uses it"),
        (
            "a, b of CESM2: EEMD; regression",
            "0.018, −0.001",
            "; ".join(map(pair, own)),
            f"one member, with q = {own[0].q:.2f}; the paper gives neither",
        ),
    ]


def projection_rows(
    future: xr.Dataset, band: xr.DataArray, fit: xr.Dataset, eemd: xr.Dataset, forcing: xr.DataArray
) -> list[Row]:
    """Figure 3 and the Discussion."""
    others = [period_mean(model.fism.project(forcing).forced, 2100, 2100) for model in (fit, eemd)]
    in_2100 = period_mean(future.forced, 2100, 2100)
    whole = response_model(**PUBLISHED, preset=PRESET, memory_length=np.inf).fism.project(forcing)
    endless = fit.assign(memory_length=np.inf).fism.project(forcing)
    added = period_mean(endless.forced, 2100, 2100) - others[0]
    since_1900 = whole.direct_response.sel(time=slice("1900", None)).fism.integrate(Q)
    lower, upper = (end.sel(time=slice("1951", "2014")) for end in band.transpose("quantile", ...))
    inside = (lower < fit.warming) & (fit.warming < upper)
    crossed = future.forced.fism.crossing([1.5, 2.0], window=1).year.values
    guessed = "likely the future forcing, which we had to infer"
    return [
        ("2100 from the published a, b (K)", "about 2.6", f"{in_2100:.2f}", guessed),
        ("2100 from our regression; EEMD", "", "; ".join(f"{v:.2f}" for v in others), ""),
        ("First year above 1.5 K", "late 2030s", f"{crossed[0]:.0f}", guessed),
        ("First year above 2.0 K", "early 2060s", f"{crossed[1]:.0f}", guessed),
        ("Months of 1951–2014 in the 95% band", "nearly all", f"{inside.mean():.0%}", ""),
        (
            "Added by all memory since 1850 (K)",
            "0.15",
            f"{period_mean(whole.forced, 2100, 2100) - in_2100:.2f}",
            f"it depends on b: our regression's a, b give {added:.2f}",
        ),
        (
            "The same since 1900",
            "nearly the same",
            f"{period_mean(since_1900, 2100, 2100) - in_2100:.2f}",
            "",
        ),
        ("TCR from the published a, q (K)", "", f"{fit.assign(PUBLISHED).fism.tcr():.2f}", ""),
    ]


def model_rows(runs: xr.DataArray, compared: xr.Dataset) -> list[Row]:
    """Figure 4."""
    warming = period_mean(runs.memory.anomalies(), 2090, 2099).mean()
    above, n_models = compared.p_value < 0.05, runs.sizes["model"]
    mri = compared.sel(model="MRI-ESM2-0")
    return [
        ("CMIP6 mean, 2090s (K)", "about 3", f"{warming:.2f}", f"{n_models} models, not its 16"),
        (
            "Models with α significantly above HadCRUT's",
            "15 of 16",
            f"{above.sum():d} of {n_models}",
            "other models and members",
        ),
        (
            "The same, allowing for the error of HadCRUT's α",
            "",
            f"{(compared.p_value_two_sample < 0.05).sum():d} of {n_models}",
            "the paper's test takes that α as exact",
        ),
        (
            "α of MRI-ESM2-0; of HadCRUT",
            "the same",
            f"{mri.alpha:.2f}; {mri.reference_alpha:.2f} (p = {mri.p_value:.2f})",
            "",
        ),
    ]


def eemd_spread(record: xr.DataArray, forcing: xr.DataArray) -> None:
    """How much the paper's calibration depends on settings that it does not give."""
    rows = []
    for noise in (0.1, 0.2, 0.4):
        options = {"q": Q, "preset": PRESET, "trend": "eemd", "noise": noise}
        a = [record.fism.fit(forcing, seed=seed, **options).sensitivity for seed in range(10)]
        rows.append([str(noise), *(f"{f(a):.4f}" for f in (np.mean, np.min, np.max))])
    table("a from EEMD trends, over ten seeds", ["Noise", "Mean", "Least", "Greatest"], rows)


def dependence_of_tcr() -> None:
    """Supplementary Fig. 5: TCR is proportional to a, and grows with q."""
    q, a = xr.DataArray([0.3, 0.4, 0.5], dims="order"), xr.DataArray([0.018, 0.037], dims="slope")
    tcr = response_model(q=q, sensitivity=a, offset=0, preset=PRESET).fism.tcr()
    table(
        "TCR in K with the paper's kernel",
        ["a", *(f"q = {value}" for value in q.values)],
        [[f"{a[k]:g}", *(f"{value:.2f}" for value in tcr.isel(slope=k).values)] for k in range(2)],
    )
