"""The entries of published figures, to put results beside."""

import json
from pathlib import Path

import pandas as pd
import xarray as xr

from xclimmem.core.metadata import PER_DECADE, describe
from xclimmem.io.catalog.assembly.parts import along
from xclimmem.io.ensemble.labels import natural
from xclimmem.io.layouts.temperature import anomaly

_QUANTILES = [0.05, 0.5, 0.95]
_PARTS = ["anthropogenic", "ghg", "other_human_forcing", "natural"]


def tcr(paths: list[Path]) -> xr.DataArray:
    sheet = pd.read_excel(paths[0])
    attrs = describe("transient climate response", "K")
    models = sheet["dataset"].to_numpy(str)
    return xr.DataArray(sheet["TCR"].to_numpy(float), {"model": models}, "model", "tcr", attrs)


def ecs(paths: list[Path]) -> xr.DataArray:
    models = json.loads(paths[0].read_bytes())["CMIP6"]
    first = [variants[min(variants, key=natural)]["ECS"] for variants in models.values()]
    attrs = describe("effective climate sensitivity", "K")
    return xr.DataArray(first, {"model": list(models)}, "model", "ecs", attrs)


def warming(paths: list[Path]) -> xr.DataArray:
    tables = {path.stem.rpartition("_")[2]: xr.load_dataset(path) for path in paths}
    data = along("scenario", tables)[["Q05", "Q50", "Q95"]].to_dataarray("quantile")
    data = data.assign_coords(quantile=_QUANTILES, time=data["time"].dt.year.values)
    long_name = "assessed warming above 1995-2014, in the 20 years that start at time"
    return anomaly(data.transpose("scenario", ...), long_name)


def attribution(paths: list[Path]) -> xr.Dataset:
    """Each file is one method's warming or rates, over the periods of the warming.

    The dimension is ``study``, since xarray takes ``sel(method=...)`` for its own option.
    """
    found: dict[str, dict[str, xr.DataArray]] = {"headlines": {}, "rates": {}}
    for path in paths:
        method, _, kind = path.stem.split("_")
        found[kind]["assessed" if method.startswith("Assessment") else method] = _periods(path)
    attributed, rate = (along("study", methods) for methods in found.values())
    return xr.Dataset(
        {
            "warming": anomaly(attributed, "attributed warming above 1850-1900"),
            "rate": (10 * rate.reindex_like(attributed)).assign_attrs(
                describe("rate of attributed warming", f"K {PER_DECADE}")
            ),
        }
    )


def _periods(path: Path) -> xr.DataArray:
    table = pd.read_csv(path, encoding="utf-8-sig")
    # Single years come twice, the second time under another definition of a year's warming.
    table = table[table.iloc[:, -1] != "SR15 definition"]
    spans = zip(table["timebound_lower"], table["timebound_upper"] - 1, strict=True)
    periods = ["-".join(dict.fromkeys(map(str, span))) for span in spans]
    columns = [f"{part}_p{round(100 * q):02}" for part in _PARTS for q in _QUANTILES]
    values = table.reindex(columns=columns).to_numpy(float).reshape(len(table), len(_PARTS), -1)
    coords = {"period": periods, "part": _PARTS, "quantile": _QUANTILES}
    return xr.DataArray(values, coords, list(coords)).transpose("part", ...)
