"""Yuan et al. (2022) on climate models, and beside the other ways of fitting."""

import numpy as np
import xarray as xr

from xclimmem.io.catalog.entries import open_data
from xclimmem.printing import table

Q, PRESET = 0.4, "yuan2022"
LATE, HISTORICAL = (2081, 2100), (1850, 2014)
# Each experiment's forcing, and the paper's sensitivity of CESM2 to it.
EXPERIMENTS = {
    "historical": ("anthropogenic", "0.018"),
    "hist-GHG": ("wmghg", "0.019"),
    "hist-aer": ("aerosol", "0.026"),
    "hist-nat": ("natural", ""),
}


def period_mean(x: xr.DataArray, first: int, last: int) -> xr.DataArray:
    """The mean of whole years."""
    return x.sel(time=slice(str(first), str(last))).mean("time")


def single_forcings(monthly: xr.DataArray, forcing: xr.Dataset) -> None:
    """Supplementary Fig. 2: CESM2's sensitivity to each forcing, from annual means of its runs."""
    monthly = monthly.sel(time=slice(str(HISTORICAL[1])))
    by_month = monthly.fism.fit(forcing.anthropogenic, preset=PRESET)
    q = by_month.q.item()
    # The weights count steps, so the same response takes an annual a that is 12^q times as great.
    to_monthly, options = 12**-q, {"q": q, "preset": PRESET}
    by_year = monthly.memory.annual_mean().fism.fit(forcing.anthropogenic, **options)
    both = [f"{by_month.sensitivity:.4f}", f"{by_year.sensitivity * to_monthly:.4f}"]
    table("One run of CESM2", ["q", "a from months", "a from years / 12^q"], [[f"{q:.2f}", *both]])

    runs = open_data("cmip6_single_forcing").tas.sel(model="CESM2", time=slice(*HISTORICAL))
    rows = []
    for experiment, (name, published) in EXPERIMENTS.items():
        members = runs.sel(experiment=experiment, drop=True).dropna("member", how="all")
        row = [experiment, str(members.sizes["member"]), published]
        for trend in ("regression", "eemd"):
            a = members.fism.fit(forcing[name], trend=trend, **options).sensitivity * to_monthly
            row.append(f"{a.mean():.3f} ({a.min():.3f} to {a.max():.3f})")
        parts = members.mean("member").fism.decompose(q).sel(time=slice(1951, 2000))
        whole, memory = np.polyfit(parts.time, np.c_[parts.anomaly, parts.memory_response], 1)[0]
        rows.append([*row, f"{10 * whole:+.3f}", f"{memory / whole:.0%}"])
    columns = ["Experiment", "Runs", "Paper's a", "a by regression", "a from EEMD trends"]
    columns += ["Trend in 1951–2000 (K a decade)", "Memory's share"]
    table("CESM2 under single forcings, as monthly sensitivities", columns, rows)


def default_projections(record: xr.DataArray, erf: xr.Dataset) -> None:
    """What the tempering and the prior change, all on AR6 forcing."""
    erf = erf.sel(scenario=["ssp119", "ssp126", "ssp245", "ssp370", "ssp585"])
    ways: dict[str, dict[str, object]] = {
        "The paper's method": {"q": Q, "preset": PRESET},
        "Tempered, the record alone": {"prior": None},
        "Our defaults": {},
    }
    late = [record.fism.fit(erf, **w).fism.project(erf, period=LATE).forced for w in ways.values()]
    names = erf.scenario.values
    rows = [[name, *(f"{way[k]:.2f}" for way in late)] for k, name in enumerate(names)]
    columns = ["Scenario", *ways]
    table("Warming in 2081–2100 from HadCRUT and AR6 forcing, in K", columns, rows)


def memory_lengths(record: xr.DataArray, erf: xr.Dataset) -> None:
    """The observed record fits every memory length about equally; the future does not."""
    erf, lengths = erf.sel(scenario="ssp245"), [5, 10, 15, 30, 100, np.inf]
    fit = record.fism.fit(erf, prior=None, memory_length=xr.DataArray(lengths, dims="length"))
    forced = fit.fism.project(erf).forced
    found = {
        "Error in 1850–2020 (K)": (forced - fit.warming).std("time"),
        "SSP2-4.5 in 2081–2100 (K)": period_mean(forced, *LATE),
        "TCR (K)": fit.fism.tcr(),
    }
    rows = [[name, *(f"{v:.3f}" for v in values.values)] for name, values in found.items()]
    table("The effect of the memory length", ["Years", *(f"{n:g}" for n in lengths)], rows)


def model_sensitivities(record: xr.DataArray, runs: xr.DataArray, erf: xr.Dataset) -> None:
    """Each model's sensitivity against the observed one, and its TCR against the published one."""
    erf = erf.sel(scenario="ssp245", drop=True)
    observed, fits = (x.fism.fit(erf, prior=None, period=HISTORICAL) for x in (record, runs))
    tested = fits.fism.compare(observed).sel(component="anthropogenic")
    tcr = [fits.fism.tcr(), runs.fism.fit(erf, prior=None).fism.tcr()]
    tcr.append(open_data("cmip6_tcr").reindex(model=runs.model))
    columns = [fits.q, tested.ratio, tested.p_value, *tcr]
    rows = [
        [str(name), *("" if np.isnan(c[k]) else f"{c[k]:.2f}" for c in columns)]
        for k, name in enumerate(runs.model.values)
    ]
    rows.append(["HadCRUT", f"{observed.q:.2f}", "1", "", f"{observed.fism.tcr():.2f}", "", ""])
    errors = [fitted - tcr[-1] for fitted in tcr[:2]]
    scores = [f"{e.mean():+.2f} / {(e**2).mean() ** 0.5:.2f}" for e in errors]
    rows.append(["Bias / RMSE", "", "", "", *scores, ""])
    names = ["Model", "q", "a / observed", "p", "TCR, fit to 2014", "to 2100", "Published"]
    table("CMIP6 models, each fitted to its own run alone", names, rows)
