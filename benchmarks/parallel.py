"""From Zarr stores to maps, on one core against two, in jobs of ten seconds or more."""

import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xarray as xr
from common import cluster, duration, late_warming, temperature

import xclimmem as xm
from xclimmem.printing import table

GRID = {"lat": 192, "lon": 288}
LEAST_SECONDS, TURNS = 12, 5
Job = Callable[[xr.DataArray], xr.DataArray | xr.Dataset]
JOBS: dict[str, Job] = {
    "Reading": lambda tas: tas.mean("time"),
    "α": lambda tas: tas.memory.dfa().alpha,
    "Late-century warming with its range": late_warming,
}


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        store = written(Path(folder) / "tas.zarr")
        corner = runs(store, 1).isel(lat=slice(8), lon=slice(8))
        for name, job in JOBS.items():
            xr.testing.assert_allclose(job(corner).compute(), job(corner.compute()))
            n = math.ceil(LEAST_SECONDS / timed(job, runs(store, 1), num_workers=1))
            # The machine's own speed drifts, so the two take turns.
            turns = [
                [timed(job, runs(store, n), num_workers=k) for k in (1, 2)] for _ in range(TURNS)
            ]
            one, two = np.median(turns, axis=0)
            alone, together = (on_workers(job, runs(store, n), corner, k) for k in (1, 2))
            gains = (f"{gain:.2f}×" for gain in (one / two, one / alone, one / together))
            rows.append([name, str(n), duration(one), duration(one / n), *gains])
    columns = ["Job", "Runs", "One thread", "A run", "Two threads", "One worker", "Two workers"]
    table("Float32 stores of {lat} × {lon} cells, chunked along time".format(**GRID), columns, rows)


def on_workers(job: Job, tas: xr.DataArray, corner: xr.DataArray, n_workers: int) -> float:
    with cluster(n_workers):
        job(corner.chunk(lat=1)).compute()  # for the workers' imports
        return timed(job, tas)


def written(store: Path) -> Path:
    series = temperature(GRID["lon"]).astype(np.float32)
    # Latitudes differ in every bit that matters, or the store would compress to nothing.
    size = np.linspace(0.6, 1.8, GRID["lat"], dtype=np.float32)[:, None]
    values = 287 + size * (series.values.T.copy()[:, None] - 287)
    tas = xr.DataArray(values, {"time": series.time}, ("time", *GRID), "tas", series.attrs)
    xm.to_zarr(tas.chunk(time=300), store)
    return store


def runs(store: Path, n: int) -> xr.DataArray:
    """One store under ``n`` names, so that each is read anew."""
    links = [store.with_name(f"run{k}.zarr") for k in range(n)]
    for link in links:
        if not link.exists():
            link.symlink_to(store)
    found = [xr.open_zarr(link).tas for link in links]
    assert len({run.data.name for run in found}) == n
    return xr.concat(found, "member")


def timed(job: Job, tas: xr.DataArray, **scheduling: int) -> float:
    start = time.perf_counter()
    job(tas).compute(**scheduling)
    return time.perf_counter() - start
