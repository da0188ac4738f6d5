"""The runs that hindcasts are scored on, and the folds that leave out one family at a time."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

import numpy as np
import xarray as xr

from validation.families import FAMILY_OF
from validation.learn_prior import learned, opened
from xclimmem.core.time.axis import select_years

Result = TypeVar("Result", xr.DataArray, xr.Dataset)

SCENARIOS = ["ssp126", "ssp245", "ssp370", "ssp585"]
TRAIN, TEST = (1850, 2014), (2081, 2099)


@cache
def ssp_forcing() -> xr.Dataset:
    """AR6's forcing, in each scenario."""
    return opened("erf_ar6")


def as_runs(cube: xr.DataArray, last: int = TEST[1], start: int = 1851) -> xr.DataArray:
    """Along ``run``: each model's first five runs of each scenario from ``start`` to ``last``.

    Their ``weight`` gives each model one vote, which its scenarios share.
    """
    cube = select_years(cube, (1850, last)).reset_coords(drop=True)
    flat = cube.stack(run=[d for d in ("model", "scenario", "member") if d in cube.dims])
    flat = flat.reset_index("run").transpose("run", ...)
    ends = [select_years(flat, years).notnull() for years in ((1850, start), (last, last))]
    flat = flat.isel(run=np.all([end.any(flat.dims[1:]) for end in ends], axis=0))
    labels = flat.run.to_dataframe()
    kept = labels.groupby(["model", "scenario"]).cumcount().values < 5
    labels = labels[kept]
    members = labels.groupby(["model", "scenario"]).model.transform("size")
    scenarios = labels.groupby("model").scenario.transform("nunique")
    return flat.isel(run=kept).assign_coords(weight=("run", 1 / (members * scenarios).values))


@cache
def monthly() -> xr.DataArray:
    return as_runs(opened("cmip6_global_monthly"))


@cache
def runs() -> xr.DataArray:
    """The annual archive's, and the annual means of the models that only the monthly one has."""
    own = as_runs(opened("cmip6_annual").tas.sel(scenario=SCENARIOS))
    more = monthly().isel(run=~monthly().model.isin(own.model).values).memory.annual_mean()
    return xr.concat([own, more.assign_coords(time=own.time)], "run")


def left_out(
    x: xr.DataArray, call: Callable[[xr.DataArray, xr.Dataset], Result], kernel: str = "fism"
) -> Result:
    """``call(runs, prior)`` for each family's runs, with the prior learned from the others."""
    x = x.assign_coords(family=("run", [FAMILY_OF[model] for model in x.model.values]))
    folds = [call(some, learned(kernel, without=family)) for family, some in x.groupby("family")]
    return xr.concat(folds, "run")


def scored(
    x: xr.DataArray, train: tuple[int, int] = TRAIN, test: tuple[int, int] = TEST, **options: object
) -> xr.Dataset:
    """The hindcast of each run, with its family left out."""
    kernel, forcing = options.pop("kernel", "fism"), options.pop("forcing", ssp_forcing())
    settings = {"train": train, "test": test, **options}
    return left_out(x, lambda some, p: some.fism.hindcast(forcing, prior=p, **settings), kernel)


def mean(x: xr.DataArray) -> float:
    return x.weighted(x.weight).mean().item()


def rmse(error: xr.DataArray) -> str:
    return f"{mean(error**2) ** 0.5:.2f}"


def score(error: xr.DataArray) -> str:
    return f"{mean(error):+.2f} / {rmse(error)}"


def held(lower: xr.DataArray, true: xr.DataArray, upper: xr.DataArray) -> str:
    """The share of the truths inside their range, and its mean width."""
    inside = ((lower <= true) & (true <= upper)).where(true.notnull())
    return f"{mean(inside):.0%}, {mean(upper - lower):.2f} K"


def summary(result: xr.Dataset) -> list[str]:
    """The default's bias and RMSE, and how its range holds."""
    return [
        score(result.error.sel(predictor="fism")),
        held(result.lower, result.true, result.upper),
    ]


def warming(x: xr.DataArray, period: tuple[int, int]) -> xr.DataArray:
    return select_years(x, period).mean("time") - select_years(x, (1850, 1900)).mean("time")
