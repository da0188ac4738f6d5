"""Learn the priors that come with the package, one for each kernel, and write them into it.

Usage: python -m validation.learn_prior
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
import xarray as xr

import xclimmem as xm
from validation.families import FAMILY_OF

KERNELS = ("fism", "febe", "boxes")
SOURCE = "the catalogue's cmip6_annual, cmip6_atlas and cmip6_tcr, under the forcing of erf_ar6"

opened = cache(xm.open_data)


@cache
def regions() -> xr.DataArray:
    return opened("cmip6_atlas").memory.annual_mean()


def others(x: xr.DataArray, family: str | None) -> xr.DataArray:
    """The models of all other families."""
    x = x.assign_coords(family=("model", [FAMILY_OF[model] for model in x.model.values]))
    return x.isel(model=x.family.values != family)


@cache
def learned(kernel: str = "fism", *, without: str | None = None, local: bool = True) -> xr.Dataset:
    """The shipped prior, or the same ``without`` one family. Only a ``local`` one knows regions."""
    prior = others(opened("cmip6_annual").tas, without).fism.fit_prior(
        opened("erf_ar6"),
        kernel=kernel,
        regions=others(regions(), without) if local else None,
        tcr=opened("cmip6_tcr"),
    )
    return prior.assign_attrs(source=SOURCE)


def as_text(prior: xr.Dataset) -> str:
    """JSON for ``Dataset.from_dict``, to seven digits, with a line for each variable."""
    rounded = np.vectorize(lambda value: float(f"{value:.7g}"))
    short = {n: v.copy(data=rounded(v)) for n, v in prior.items() if v.dtype.kind == "f"}
    groups = [
        f'"{group}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for group, entries in prior.assign(short).to_dict().items()
    ]
    return "{" + "\n},\n".join(groups) + "\n}}\n"


if __name__ == "__main__":
    for name in KERNELS:
        path = Path(xm.__file__).parent / "response" / "prior" / f"{name}.json"
        path.write_text(as_text(learned(name)))
        print(f"wrote {path.name}")
