"""A prior: what climate models show of the response, before a record is seen."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import xarray as xr

from xclimmem.core import formats
from xclimmem.core.names import name_of
from xclimmem.numerics.bayes.mixture import Mixture
from xclimmem.response.kernels import kernel_named

KIND, FORMAT = "response prior", 1
TERM, OTHER_TERM, NOISE_TERM, POPULATION = "term", "other_term", "noise_term", "population"
WORLD = "world"


class Populations(NamedTuple):
    """Kinds of series, each a ``pattern`` times a global response, with a local departure."""

    weight: np.ndarray
    pattern: np.ndarray
    pattern_spread: np.ndarray
    local_spread: np.ndarray
    noise_factor: np.ndarray
    noise_dof: np.ndarray

    def around(self, mean: np.ndarray, covariance: np.ndarray, local: np.ndarray) -> Mixture:
        """Their priors, given the global response's moments and the covariance of departures."""
        weight, pattern, spread, departure, factor, dof = (v[self.weight > 0] for v in self)
        shares = np.column_stack([spread**2, pattern**2 + spread**2, departure**2])
        covariances = np.tensordot(shares, [np.outer(mean, mean), covariance, local], 1)
        return Mixture(weight, np.outer(pattern, mean), covariances, factor, dof)


def shipped(kernel: str) -> xr.Dataset:
    """The prior that comes with the package, for this kernel."""
    return _load(kernel).copy(deep=True)


def is_shipped(kernel: str) -> bool:
    """Whether a prior comes with the package for this kernel."""
    return (files(__package__) / f"{kernel}.json").is_file()


def require_prior(obj: object) -> xr.Dataset:
    """Check that this is one whole prior, and load it."""
    moments = ("coefficient", "covariance", "noise_timescale", "noise_variance", "typical_forcing")
    names = (*moments, "place", *Populations._fields)
    prior = formats.require(
        obj, KIND, FORMAT, made_by="runs.fism.fit_prior(forcing)", variables=names
    )
    prior = prior[[*names, *kernel_named(prior.attrs.get("kernel")).parameters]].compute()
    known = {TERM, OTHER_TERM, NOISE_TERM, POPULATION, "typical_part", "typical_year"}
    if others := sorted(map(str, set(prior.dims) - known)):
        raise ValueError(f"there are several priors, along {others}.\nSelect one.")
    if broken := [name for name in moments if not np.isfinite(prior[name]).all()]:
        raise ValueError(f"the prior's {broken} are not all numbers.\nLearn it again.")
    return prior


def populations_of(prior: xr.Dataset, x: xr.DataArray, local: bool) -> xr.DataArray:
    """The `Populations` that apply to each series, as (…, field, population).

    A series' place is its ``region``. Without one it is the world, unless it is known to be
    ``local`` or has a latitude.
    """
    local = local or name_of("latitude", x.coords) is not None
    place = x.region.variable if "region" in x.coords else xr.Variable((), "" if local else WORLD)
    table = np.stack([prior[name].values for name in Populations._fields])
    own = (prior.place.values == "") | (prior.place.values == place.values.astype(str)[..., None])
    # Places with fewer populations are padded with others, of no weight.
    chosen = np.argsort(~own, kind="stable")[..., : own.sum(axis=-1).max()]
    values = np.moveaxis(table[:, chosen], 0, -2)
    values[..., 0, :] *= np.take_along_axis(own, chosen, -1)
    return xr.DataArray(values, dims=(*place.dims, "field", POPULATION))


@cache
def _load(kernel: str) -> xr.Dataset:
    return xr.Dataset.from_dict(json.loads((files(__package__) / f"{kernel}.json").read_text()))
