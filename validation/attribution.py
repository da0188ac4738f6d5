"""Score attributions against single-forcing runs, for docs/validation/attribution.md.

Usage: python -m validation.attribution
"""

from unittest.mock import patch

import numpy as np
import xarray as xr

import xclimmem as xm
from validation.families import FAMILY_OF
from validation.hindcasts_folds import ssp_forcing, warming
from validation.learn_prior import learned
from xclimmem.printing import table

DECADE, RECENT = (2005, 2014), (2015, 2024)
EXPERIMENTS = {"wmghg": "hist-GHG", "aerosol": "hist-aer", "natural": "hist-nat"}
ENDS = ("", "_lower", "_upper")


def against_models() -> None:
    """Attribute single historical runs, and compare with the mean of the single-forcing runs."""
    runs = xm.open_data("cmip6_single_forcing").tas.reset_coords(drop=True)
    runs = runs.sel(time=slice(1850, DECADE[1]))
    runs = runs.where(runs.notnull().all("time"))
    each = warming(runs, DECADE).sel(experiment=list(EXPERIMENTS.values()))
    each = each.rename(experiment="cause").assign_coords(cause=list(EXPERIMENTS))
    truth = each.mean("member").dropna("model")
    forcing = ssp_forcing().sel(scenario="ssp245", drop=True)
    history = runs.sel(experiment="historical", drop=True).isel(member=slice(5))

    def attributed(model: str, prior: xr.Dataset | None) -> xr.Dataset:
        fit = history.sel(model=model).fism.fit(forcing, prior=prior)
        found = fit.fism.attribute(forcing, period=DECADE).sel(cause=list(EXPERIMENTS))
        return found[[f"warming{end}" for end in ENDS]]

    models = truth.model.values
    family = xr.DataArray([FAMILY_OF[model] for model in models], {"model": models})
    priors = {m: learned(without=FAMILY_OF[m], local=False) for m in models}
    ways = {
        "Default": xr.concat([attributed(m, priors[m]) for m in models], "model"),
        "The record alone": xr.concat([attributed(m, None) for m in models], "model"),
    }
    with patch("xclimmem.response.results.causes.NATURAL_ERROR", 0.0):
        ways["Default, with natural forcing as exact"] = xr.concat(
            [attributed(m, priors[m]) for m in models], "model"
        )

    def mean(x: xr.DataArray) -> np.ndarray:
        return x.mean([d for d in x.dims if d == "member"]).mean("model").values

    noise = (each.var("member", ddof=1) / each.count("member")).sel(model=models)
    rows = []
    for name, found in ways.items():
        error = found.warming - truth
        inside = ((found.warming_lower < truth) & (truth < found.warming_upper)).where(
            error.notnull()
        )
        width = found.warming_upper - found.warming_lower
        scores = zip(mean(error), mean(error**2) ** 0.5, mean(inside), mean(width), strict=True)
        rows.append([name, *(f"{b:+.2f} / {r:.2f}; {i:.0%} in {w:.2f}" for b, r, i, w in scores)])
    others = xr.concat(
        [truth.where(family != own).mean("model") for own in family.values], family.model
    )
    rows.append(
        ["The other families' mean", *(f"{r:.2f}" for r in mean((others - truth) ** 2) ** 0.5)]
    )
    rows.append(["Noise in the truth itself", *(f"{r:.2f}" for r in mean(noise) ** 0.5)])
    default = ways["Default"]
    reach = np.hypot(default.warming_upper - default.warming, 1.645 * noise**0.5)
    error = default.warming - truth
    inside = mean((abs(error) < reach).where(error.notnull()))
    rows.append(["Default inside, allowing for that", *(f"{share:.0%}" for share in inside)])
    table("Bias / RMSE in K; share inside the range, and its width", ["", *EXPERIMENTS], rows)

    best = ways["Default"].warming.mean("member")
    rows = [
        [
            m,
            *(
                f"{a:.2f}; {b:.2f}"
                for a, b in zip(best.sel(model=m), truth.sel(model=m), strict=True)
            ),
        ]
        for m in models
    ]
    table("Attributed; simulated", ["Model", *EXPERIMENTS], rows)


def natural_forcings() -> None:
    """How far the published histories of natural forcing lie apart, decade by decade."""
    decades = []
    for name in ("erf_ar5", "erf_ar6_historical", "erf_igcc"):
        natural = xm.open_data(name).natural
        natural = natural - natural.sel(time=slice(1850, 1900)).mean()
        decades.append(natural.sel(time=slice(1901, 2010)).coarsen(time=10).mean().values)
    spread = np.var(decades, axis=0, ddof=1).mean() ** 0.5
    print(f"\nStandard deviation of natural forcing among AR5, AR6 and IGCC: {spread:.2f} W m-2")


def beside_igcc() -> None:
    """The observed record, split as the Indicators of Global Climate Change split it."""
    erf, published = xm.open_data("erf_igcc"), xm.open_data("igcc_attribution")
    record = xm.open_data("global_records").sel(record="HadCRUT", drop=True)
    fit = record.fism.fit(erf, period=(1850, RECENT[1]))
    ours = fit.fism.attribute(erf, period=RECENT)
    rest = fit.fism.attribute(erf, period=RECENT, parts={"anthropogenic": ["anthro_nonwmghg"]})
    columns = {
        "Human": ("warming", "anthropogenic", ours.sel(cause="anthropogenic")),
        "Greenhouse gases": ("warming", "ghg", ours.sel(cause="wmghg")),
        "All other human": ("warming", "other_human_forcing", rest.sel(cause="anthro_nonwmghg")),
        "Natural": ("warming", "natural", ours.sel(cause="natural")),
        "Human, K a decade": ("rate", "anthropogenic", ours.sel(cause="anthropogenic")),
    }

    def cell(best: float, lower: float, upper: float) -> str:
        return "" if np.isnan(best) else f"{best:.2f} ({lower:.2f} to {upper:.2f})"

    rows = [
        [
            "Ours",
            *(cell(*(one[name + e].item() for e in ENDS)) for name, _, one in columns.values()),
        ]
    ]
    published = published.sel(period="2015-2024", quantile=[0.5, 0.05, 0.95])
    for study in published.study.values:
        cells = (
            published[name].sel(study=study, part=part).values for name, part, _ in columns.values()
        )
        rows.append([study, *(cell(*values) for values in cells)])
    table("Warming in 2015–2024, in K", ["", *columns], rows)


if __name__ == "__main__":
    against_models()
    natural_forcings()
    beside_igcc()
