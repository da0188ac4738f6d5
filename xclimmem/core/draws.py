"""Random keys that follow a series' labels, so that no chunking or subset changes a draw."""

import hashlib
from collections.abc import Hashable, Mapping
from numbers import Integral

import numpy as np
import xarray as xr

from xclimmem.core.names import ALIASES, name_of, time_dim

# Coordinates that name a run.
_ROLES = ("model", "member", "realization")
# One run's places and scenarios share their draws, so that maps are smooth and differences exact.
_SHARED_ROLES = ("latitude", "longitude", "place", "level", "scenario")


def run_keys(x: xr.DataArray | xr.Dataset, seed: int) -> xr.DataArray:
    """One uint64 key for each run that ``x`` names, shared along every other dimension."""
    return _keys(x, seed, _run_names(x))


def series_keys(x: xr.DataArray | xr.Dataset, seed: int, dim: str | None = None) -> xr.DataArray:
    """One uint64 key for each run of ``x``, to be broadcast and handed to `numerics.noise.streams`.

    Any dimension but time, space and scenario holds runs. Those of a fitted model are its status's.
    """
    names = _run_names(x)
    series = x["status"] if isinstance(x, xr.Dataset) and "status" in x else x
    shared = {name for role in _SHARED_ROLES for name in ALIASES[role]}
    taken: set[Hashable] = {dim or time_dim(series)}
    for name, variable in x.coords.variables.items():
        if str(name).lower() in shared or name in names.values() or "axis" in variable.attrs:
            taken.update(variable.dims)
    others = [d for d in series.dims if d not in {*taken, *names.values()}]
    return _keys(x, seed, names | {str(d): d for d in others if str(d).lower() not in shared})


def _run_names(x: xr.DataArray | xr.Dataset) -> dict[str, Hashable]:
    known = {*x.coords, *x.dims}
    names: dict[str, Hashable] = {role: n for role in _ROLES if (n := name_of(role, known))}
    # A flat `run` only needs its own label where it does not say which member it is.
    if "run" in known and not ("model" in names and len(names) > 1):
        names["run"] = "run"
    return names


def _keys(x: xr.DataArray | xr.Dataset, seed: int, names: Mapping[str, Hashable]) -> xr.DataArray:
    if not isinstance(seed, Integral):
        raise ValueError(f"seed must be a whole number, not {seed!r}.")
    keys = xr.Variable((), _hash("seed", seed))
    for role, name in names.items():
        labels = x[name].variable
        hashes = np.array([_hash(role, label) for label in labels.values.ravel()], np.uint64)
        keys = keys ^ xr.Variable(labels.dims, hashes.reshape(labels.shape))
    return xr.DataArray(keys)


def _hash(role: str, label: object) -> np.uint64:
    text = label.decode() if isinstance(label, bytes) else str(label)
    digest = hashlib.blake2b(f"{role}={text}".encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little"))
