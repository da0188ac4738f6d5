"""Killed and racing writers, outages and failed deletes, on a folder and on S3 on loopback."""

import json
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import dask
import fsspec
import numpy as np
import pytest
import xarray as xr
from botocore.exceptions import EndpointConnectionError
from s3fs import S3FileSystem

from tests.archives import s3_on_loopback
from xclimmem.io.store import claims, to_zarr


@pytest.fixture(scope="module")
def s3():
    with s3_on_loopback() as options:
        yield options


class Place:
    """A store's address in a folder of its own. Each store holds one number, in three chunks."""

    def __init__(self, folder, options, name="x.zarr"):
        self.folder, self.options, self.address = folder, options, f"{folder}/{name}"

    def write(self, value, on_chunk=lambda: None, overwrite=True):
        def chunk(block):
            on_chunk()
            return block

        values = dask.array.full(3, value, chunks=1).map_blocks(chunk, meta=np.empty(0, int))
        x = xr.DataArray(values, dims="cell", name="x")
        to_zarr(x, self.address, overwrite=overwrite, storage_options=self.options)

    def read(self):
        opened = xr.open_zarr(self.address, chunks=None, storage_options=self.options or None)
        return opened.x.values.tolist()

    def files(self):
        fs, path = fsspec.url_to_fs(self.folder, use_listings_cache=False, **self.options)
        return {key.removeprefix(f"{path}/") for key in fs.find(path, withdirs=not self.options)}

    def is_tidy(self):
        return not any("unfinished" in key for key in self.files())


@pytest.fixture(params=["folder", "s3"])
def place(request, tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "_RENEWAL", 0.2)
    if request.param == "folder":
        return Place(str(tmp_path), {})
    return Place(f"s3://climate/{uuid.uuid4()}", request.getfixturevalue("s3"))


KILLED = """
import json, os, pathlib, signal, sys
import dask.array, fsspec, xarray as xr
from xclimmem.io.store import drafts, to_zarr

address, options, moment = sys.argv[1], json.loads(sys.argv[2]), sys.argv[3]

def die_at_second_call(owner, name):
    calls, original = [], getattr(owner, name)
    def fatal(*args, **kwargs):
        calls.append(1)
        if len(calls) == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*args, **kwargs)
    async def fatal_request(*args, **kwargs):
        return await fatal(*args, **kwargs)
    setattr(owner, name, fatal_request if name == "_cp_file" else fatal)

if moment == "chunks":
    die_at_second_call(drafts._Target, "__setitem__")
else:
    die_at_second_call(*((fsspec.get_filesystem_class("s3"), "_cp_file") if options
        else (pathlib.Path, "rename")))
x = xr.DataArray(dask.array.full(3, 2, chunks=1), dims="cell", name="x")
with dask.config.set(scheduler="synchronous"):
    to_zarr(x, address, overwrite=True, storage_options=options)
"""


def kill_a_writer(place, moment):
    command = [sys.executable, "-c", KILLED, place.address, json.dumps(place.options), moment]
    assert subprocess.run(command, check=False).returncode == -9
    assert not place.is_tidy()


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_writer_killed_among_its_chunks_leaves_the_old_store_and_the_next_clears_up(place):
    place.write(1)
    before = place.files()
    kill_a_writer(place, "chunks")
    assert place.read() == [1, 1, 1]
    place.write(3)
    assert (place.read(), place.files()) == ([3, 3, 3], before)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_writer_killed_while_it_replaces_leaves_no_mix_and_the_next_mends_it(place):
    place.write(1)
    kill_a_writer(place, "replacing")
    with pytest.raises(FileNotFoundError):
        place.read()
    with pytest.raises(FileExistsError, match="overwrite=True"):
        place.write(3, overwrite=False)
    assert place.read() == ([2, 2, 2] if place.options else [1, 1, 1])
    assert place.is_tidy()


def test_a_new_store_cannot_be_opened_while_it_is_written(place):
    seen = []
    place.write(1, on_chunk=lambda: seen.extend(place.files()))
    assert seen
    assert not [key for key in seen if key.endswith("zarr.json")]
    assert place.read() == [1, 1, 1]


@pytest.mark.parametrize("overwrite", [False, True])
def test_of_racing_writers_one_is_left_whole(place, overwrite):
    start = threading.Barrier(3)

    def race(value):
        start.wait()
        try:
            place.write(value, overwrite=overwrite)
        except FileExistsError:
            return None
        return [value] * 3

    with ThreadPoolExecutor(3) as pool:
        written = list(filter(None, pool.map(race, [1, 2, 3])))
    assert place.read() in written
    assert overwrite or len(written) == 1
    assert place.is_tidy()


def while_writing(place, meanwhile):
    """Write ones, and call ``meanwhile`` when the first chunk is under way."""
    begun, go_on = threading.Event(), threading.Event()
    with dask.config.set(scheduler="synchronous"), ThreadPoolExecutor(1) as pool:
        first = pool.submit(place.write, 1, lambda: (begun.set(), go_on.wait(60)))
        assert begun.wait(60)
        try:
            meanwhile()
        finally:
            go_on.set()
        first.result()


def test_a_second_writer_is_refused_while_the_first_is_at_work(place):
    def second():
        with pytest.raises(FileExistsError, match="another call is writing"):
            place.write(2)

    while_writing(place, second)
    assert place.read() == [1, 1, 1]


def test_a_silent_writer_is_taken_for_dead_and_spoils_nothing_if_it_wakes(place, monkeypatch):
    monkeypatch.setattr(claims, "_renew", lambda claim, done: None)
    monkeypatch.setattr(claims, "_LEASE", 0.5)
    with pytest.raises(OSError, match=r"took over|cannot see"):
        while_writing(place, lambda: place.write(2))
    assert place.read() == [2, 2, 2]
    assert place.is_tidy()


def test_a_name_is_no_pattern(place):
    plain, bracketed = (Place(place.folder, place.options, n) for n in ("run1.zarr", "run[1].zarr"))
    plain.write(1)
    bracketed.write(2)
    bracketed.write(3)
    assert (plain.read(), bracketed.read()) == ([1, 1, 1], [3, 3, 3])
    assert place.is_tidy()


@pytest.fixture
def bucket(s3):
    return Place(f"s3://climate/{uuid.uuid4()}", s3)


@pytest.fixture
def faults(monkeypatch):
    """Functions of each request to S3, which raise to have it fail."""
    faults, call = [], S3FileSystem._call_s3

    async def faulty(self, method, *args, **request):
        for fault in faults:
            fault(method, request.get("Key", ""))
        return await call(self, method, *args, **request)

    monkeypatch.setattr(S3FileSystem, "_call_s3", faulty)
    return faults


def refusing_deletes(ending=""):
    def fault(method, key):
        if method.startswith("delete") and key.endswith(ending):
            raise PermissionError("Access Denied")

    return fault


@pytest.mark.parametrize("replacing", [False, True])
@pytest.mark.parametrize(
    "moment", [("put", ".claim"), ("put", "c/1"), ("put", ".ready"), ("copy", "x/zarr.json")]
)
def test_the_same_call_succeeds_after_an_outage(bucket, faults, monkeypatch, replacing, moment):
    def outage(method, key):
        if down:
            raise EndpointConnectionError(endpoint_url="loopback")
        if method.startswith(moment[0]) and key.endswith(moment[1]):
            down.append(key)

    down = []
    monkeypatch.setattr(claims.time, "sleep", lambda _: pytest.fail("waited for its own claim"))
    if replacing:
        bucket.write(1)
    faults.append(outage)
    with pytest.raises(EndpointConnectionError):
        bucket.write(2, overwrite=replacing)
    faults.clear()
    assert not [thread for thread in threading.enumerate() if "_renew" in thread.name]
    if "x.zarr/zarr.json" in bucket.files():
        assert bucket.read() == [1, 1, 1]
    bucket.write(3, overwrite=replacing)
    assert bucket.read() == [3, 3, 3]
    assert bucket.is_tidy()


@pytest.mark.parametrize("key", ["x.zarr/zarr.json", "x.zarr/old/zarr.json", "x.zarr/old/c/0"])
def test_a_key_that_is_not_deleted_is_named_and_the_next_write_clears_it(bucket, faults, key):
    to_zarr(xr.Dataset({"old": ("cell", [1])}), bucket.address, storage_options=bucket.options)
    faults.append(refusing_deletes(key))
    with pytest.raises(PermissionError, match=f"could not delete s3://.*{key}"):
        bucket.write(2)
    faults.clear()
    bucket.write(3)
    assert bucket.read() == [3, 3, 3]
    assert bucket.is_tidy()
    assert not [key for key in bucket.files() if "old" in key]


def test_a_draft_that_cannot_be_deleted_stops_no_write(bucket, faults):
    faults.append(refusing_deletes(".ready"))
    for value in (1, 2):
        bucket.write(value)
        assert bucket.read() == [value] * 3
    faults.clear()
    bucket.write(3)
    assert bucket.is_tidy()


@pytest.mark.parametrize("marker", ["", "gone/", "gone/c/", "gone_$folder$", ".unfinished/a/"])
def test_a_folder_marker_is_not_in_the_way(bucket, marker):
    name, key = f"{bucket.address}/{marker}".removeprefix("s3://").split("/", 1)
    S3FileSystem(**bucket.options).call_s3("put_object", Bucket=name, Key=key, Body=b"")
    bucket.write(1, overwrite=False)
    bucket.write(2)
    assert bucket.read() == [2, 2, 2]


@pytest.mark.parametrize("key", ["", "/notes.txt", "/1850", "/raw/notes.txt"])
@pytest.mark.parametrize("beside_a_store", [False, True])
def test_other_keys_are_never_replaced(bucket, key, beside_a_store):
    if beside_a_store and key:
        bucket.write(1)
    fs = S3FileSystem(**bucket.options)
    fs.pipe_file(bucket.address + key, b"years of work")
    with pytest.raises(FileExistsError, match="other than a Zarr store"):
        bucket.write(2)
    assert fs.cat_file(bucket.address + key) == b"years of work"


def test_a_place_that_cannot_be_written_is_refused_before_any_work(bucket, faults):
    def work():
        pytest.fail("computed a chunk")

    with pytest.raises(ValueError, match=r"a cache.*\n.*as in 's3://climate"):
        Place(f"simplecache::{bucket.folder}", {"s3": bucket.options}).write(1, work)
    assert not bucket.files()
    faults.append(refusing_deletes())
    with pytest.raises(PermissionError, match="needs the right to delete"):
        bucket.write(1, work)
    assert bucket.files() == {"x.zarr/.unfinished/.trial"}


@pytest.mark.parametrize("rooted_above", [False, True])
def test_what_was_read_through_obstore_is_written_over_its_source_once(place, rooted_above):
    import obstore
    import zarr

    place.write(1)
    root, group = (place.folder, "x.zarr") if rooted_above else (place.address, None)
    if place.options:
        settings = {"endpoint": place.options["endpoint_url"], "region": "us-east-1"}
        settings |= {"access_key_id": "dummy", "secret_access_key": "dummy"}
        store = obstore.store.from_url(root, client_options={"allow_http": True}, **settings)
    else:
        store = obstore.store.LocalStore(root)
    opened = xr.open_zarr(zarr.storage.ObjectStore(store), group=group, consolidated=False)
    more = opened + 1
    to_zarr(more, f"{place.address}2", storage_options=place.options)
    to_zarr(more, place.address, overwrite=True, storage_options=place.options)
    with pytest.raises(ValueError, match="has been replaced"):
        to_zarr(more, place.address, overwrite=True, storage_options=place.options)
    assert place.read() == [2, 2, 2]


@pytest.mark.parametrize("key", ["years/1850", "backup/2024.01.05", "gone/c/0", "gone/.zattrs"])
def test_keys_with_the_names_of_chunks_are_never_replaced(bucket, key):
    bucket.write(1)
    S3FileSystem(**bucket.options).pipe_file(f"{bucket.address}/{key}", b"years of work")
    before = bucket.files()
    with pytest.raises(FileExistsError, match=f"other than a Zarr store, such as '{key}'"):
        bucket.write(2)
    assert bucket.files() == before


@pytest.mark.parametrize("replacing", [False, True])
@pytest.mark.parametrize("key", ["paper.pdf", "other.zarr/zarr.json", "x/notes.txt"])
def test_what_was_added_after_a_write_broke_off_is_kept(bucket, faults, replacing, key):
    def outage(method, key):
        if method.startswith("copy") and key.endswith("x/zarr.json"):
            raise EndpointConnectionError(endpoint_url="loopback")

    if replacing:
        bucket.write(1)
    faults.append(outage)
    with pytest.raises(EndpointConnectionError):
        bucket.write(2)
    faults.clear()
    fs = S3FileSystem(**bucket.options)
    fs.pipe_file(f"{bucket.address}/{key}", b"years of work")
    before = bucket.files()
    with pytest.raises(FileExistsError, match=f"such as '{key}'"):
        bucket.write(3, overwrite=replacing)
    assert bucket.files() == before
    fs.rm_file(f"{bucket.address}/{key}")
    bucket.write(3, overwrite=replacing)
    assert bucket.read() == [3, 3, 3]
    assert bucket.is_tidy()


def test_an_old_key_is_remembered_until_it_is_gone_or_in_use_again(bucket, faults):
    bucket.write(1)
    faults.append(refusing_deletes("x.zarr/x/c/0"))
    for _ in range(2):
        with pytest.raises(PermissionError, match="could not delete"):
            other = xr.Dataset({"y": ("cell", [2])})
            to_zarr(other, bucket.address, overwrite=True, storage_options=bucket.options)
    faults.clear()
    bucket.write(3)
    assert bucket.read() == [3, 3, 3]
    assert bucket.is_tidy()
