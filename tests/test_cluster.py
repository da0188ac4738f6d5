"""The whole pipeline on worker processes, from and to an S3 server, all on loopback."""

import logging
import os
import signal
import sys

import dask
import numpy as np
import pytest
import xarray as xr
from distributed import Client

import xclimmem as xm
from tests.archives import LAT, LON, cmip_run, s3_on_loopback
from tests.support import no_compute
from tests.worlds import response, scenarios
from xclimmem.core.lazy import apply, joining

pytestmark = pytest.mark.filterwarnings("ignore:Port 8787 is already in use")

FORCING = scenarios().sel(scenario=["middle"])


@pytest.fixture(scope="module")
def s3():
    with s3_on_loopback() as options:
        yield options


@pytest.fixture(scope="module")
def runs(s3):
    """Two models' stores in the bucket, chunked along time, and the same runs in memory."""
    warming = response(FORCING.squeeze(), 1980)[:, None, None]
    runs = {}
    for model, calendar in {"A": "noleap", "B": "360_day"}.items():
        run = cmip_run(model, calendar=calendar, grid=(LAT, LON))
        run["tas"] = run.tas.copy(data=run.tas.values + 4 * warming.astype("f4"))
        run.tas[:, 0, 0] = np.nan
        runs[f"s3://climate/{model}.zarr"] = run
        xm.to_zarr(run.chunk(time=1000), f"s3://climate/{model}.zarr", storage_options=s3)
    return runs


def pipeline(tas):
    fit = tas.fism.fit(FORCING)
    return {
        "dfa": tas.memory.dfa(),
        "decompose": tas.fism.decompose(),
        "fit": fit,
        "project": fit.fism.project(FORCING, n_samples=2),
    }


@pytest.fixture(scope="module")
def expected(runs):
    return pipeline(xm.ensemble(runs).tas.squeeze(drop=True).compute(scheduler="synchronous"))


@pytest.fixture(scope="module")
def client(s3, expected, tmp_path_factory):
    """Starts after the local run, so that the workers find the kernels compiled."""
    with (
        # A worker calls a dead peer for this long before it looks elsewhere.
        dask.config.set({"distributed.comm.timeouts.connect": "4s"}),
        Client(
            host="127.0.0.1",
            dashboard_address=None,
            n_workers=2,
            threads_per_worker=1,
            memory_limit=0,
            local_directory=str(tmp_path_factory.mktemp("workers")),
            silence_logs=logging.CRITICAL,
        ) as client,
    ):
        yield client


@pytest.fixture
def tas(client, runs, s3, monkeypatch):
    """The cube as the workers see it, chunked along time and joined by P2P into several tasks."""
    monkeypatch.setattr(apply, "_TASK_BYTES", 600_000)
    cube = xm.ensemble([xm.read(address, storage_options=s3) for address in runs])
    tas = cube.tas.squeeze(drop=True).chunk(time=600)
    with dask.config.set({"array.rechunk.method": "p2p"}):
        yield tas


def assert_stored(address, s3, expected):
    stored = xr.open_zarr(address, storage_options=s3, chunks=None).load()
    xr.testing.assert_allclose(stored, expected, rtol=1e-12, atol=1e-12)
    assert stored.attrs == expected.attrs


def test_workers_give_the_local_result_from_s3(tas, client, s3, expected, tmp_path):
    with no_compute():
        results = pipeline(tas)
    assert expected["project"].realization.count() == 2 * 11 * 2 * 3012
    for name, result in results.items():
        xm.to_zarr(result, tmp_path / name)
        assert_stored(tmp_path / name, None, expected[name])
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_worker_killed_in_mid_run_changes_nothing(tas, client, s3, expected, tmp_path):
    def fatal_once(block):
        """Kill the worker that gets the third block, after time has been joined."""
        for turn in range(3):
            try:
                with (tmp_path / str(turn)).open("x") as file:
                    file.write(str(os.getpid()))
            except FileExistsError:
                continue
            if turn == 2:
                os.kill(os.getpid(), signal.SIGKILL)
            break
        return block

    before = set(client.run(os.getpid).values())
    # Few variables, since each chunk costs the stand-in for S3 three slow requests.
    results = {"dfa": tas.memory.dfa()[["alpha"]], "decompose": tas.fism.decompose()[["anomaly"]]}
    anomaly = results["decompose"].anomaly
    anomaly.data = anomaly.data.map_blocks(fatal_once, meta=anomaly.data._meta)
    xm.to_zarr(xr.DataTree.from_dict(results), "s3://climate/all.zarr", storage_options=s3)

    client.wait_for_workers(2, timeout=120)
    assert before - set(client.run(os.getpid).values()) == {int((tmp_path / "2").read_text())}
    for name in results:
        stored = xr.open_zarr("s3://climate/all.zarr", group=name, storage_options=s3, chunks=None)
        xr.testing.assert_allclose(
            stored.load(), expected[name][list(results[name])], rtol=1e-12, atol=1e-12
        )


def test_a_store_on_s3_is_replaced_only_when_asked(client, s3, expected):
    address, alpha = "s3://climate/replaced.zarr", expected["dfa"][["alpha", "status"]]
    xm.to_zarr(alpha.chunk(model=1), address, zarr_format=2, storage_options=s3)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        xm.to_zarr(alpha, address, storage_options=s3)
    part = xr.open_zarr(address, storage_options=s3)[["alpha"]]
    xm.to_zarr(part, address, overwrite=True, storage_options=s3)
    assert_stored(address, s3, alpha[["alpha"]])


def test_a_place_that_the_workers_do_not_share_keeps_its_store(client, expected):
    address, alpha = "memory://cluster/alpha.zarr", expected["dfa"]
    xm.to_zarr(alpha, address)
    with pytest.raises(OSError, match="a worker cannot see memory://cluster/alpha"):
        xm.to_zarr(alpha.chunk(model=1), address, overwrite=True)
    xr.testing.assert_equal(xr.open_zarr(address, chunks=None), alpha)


def test_threads_can_be_chosen_while_a_client_is_alive(client, runs, monkeypatch):
    monkeypatch.setattr(joining, "_WAITING_BYTES", 0)
    tas = next(iter(runs.values())).tas
    expected = tas.memory.dfa().alpha
    with dask.config.set(scheduler="threads"):
        xr.testing.assert_allclose(tas.chunk(time=600).memory.dfa().alpha.compute(), expected)
