import csv
import tempfile
from pathlib import Path
from types import SimpleNamespace

import fsspec
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import xclimmem as xm
from validation.synthetic import annual, arfima
from xclimmem.cli.outputs import Destination

SUFFIXES = [".zarr", ".nc", ".csv"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["new/out.zarr", "new/out.nc"])
def test_stores_hold_the_whole_result(command, tas, name):
    assert f"Saved {name}" in command(f"dfa tas.nc -o {name}").out
    xr.testing.assert_allclose(xr.load_dataset(name), tas.memory.dfa())


def test_a_table_has_a_row_for_each_series_and_says_what_it_lacks(command, tas):
    assert "fluctuation" in command("dfa tas.nc -o out.csv").out
    table = pd.read_csv("out.csv", index_col="model")
    np.testing.assert_allclose(table.alpha, tas.memory.dfa().alpha.to_series())


def test_a_table_along_time_names_its_months_and_reads_back(command, tas):
    command("decompose tas.nc -o out.csv")
    assert pd.read_csv("out.csv").time[[0, 1, 1979]].tolist() == ["1850-01", "1850-02", "2014-12"]
    expected = tas.fism.decompose().direct_response
    np.testing.assert_allclose(xm.read("out.csv").direct_response, expected, atol=1e-12)


def test_labels_stay_text_in_a_spreadsheet_and_read_back(command):
    risky = ["=1+1", "+47", "-5", "@home", "001", "1E5", "3-4", "MAR-1", "TRUE", "NA", "'s-H"]
    plain = ["ACCESS-ESM1-5", "r1i1p1f1", 'a, "b"', "Zürich"]
    data = annual(arfima(0.7, (15, 100)), ["station"]).assign_coords(station=risky + plain)
    data.to_netcdf("stations.nc")
    command("decompose stations.nc -o out.csv")
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        written = list(dict.fromkeys(row["station"] for row in csv.DictReader(file)))
    assert written == [f"'{label}" for label in risky] + plain
    back = xm.read("out.csv").anomaly.sel(station=risky + plain)
    np.testing.assert_allclose(back, data.memory.anomalies(), atol=1e-12)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_output_is_replaced_only_when_asked(command, tas, tmp_path, suffix):
    command(f"dfa tas.nc -o out{suffix}")
    before = contents(tmp_path)
    assert "--overwrite" in command(f"dfa tas.nc --order 1 -o out{suffix}", status=1).err
    assert contents(tmp_path) == before
    command(f"dfa tas.nc --order 1 -o out{suffix} --overwrite")
    assert contents(tmp_path) != before


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_folder_of_other_things_is_never_replaced(command, tas, suffix):
    notes = Path(f"out{suffix}/notes.txt")
    notes.parent.mkdir()
    notes.write_text("mine")
    command(f"dfa tas.nc -o out{suffix} --overwrite", status=1)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "writer"),
    [("out.nc", (xr.Dataset, "to_netcdf")), ("out.csv", (pd.DataFrame, "to_csv"))],
)
def test_a_write_that_fails_half_way_leaves_the_old_result(
    command, tas, tmp_path, monkeypatch, name, writer
):
    def fill_the_disk(self, path, **options):
        Path(path).write_text("half")
        raise OSError("No space left on device")

    command(f"dfa tas.nc -o {name}")
    before = contents(tmp_path)
    monkeypatch.setattr(*writer, fill_the_disk)
    done = command(f"dfa tas.nc -o {name} --overwrite", status=1)
    assert done.err.strip() == "error: No space left on device"
    assert contents(tmp_path) == before


def test_a_result_too_large_to_gather_is_sent_to_zarr(command, tas, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**5))
    assert "Write to .zarr" in command("decompose tas.nc -o out.nc", status=1).err
    command("decompose tas.nc -o out.zarr")


@pytest.mark.parametrize("suffix", [".nc", ".csv"])
def test_an_fsspec_address_takes_a_file(command, tas, tmp_path, suffix):
    address = f"memory://{tmp_path.name}/out{suffix}"
    command(f"decompose tas.nc -o {address}")
    np.testing.assert_allclose(xm.read(address).anomaly, tas.memory.anomalies(), atol=1e-12)
    command(f"decompose tas.nc -o {address}", status=1)
    fsspec.filesystem("memory").rm(address, recursive=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_run_without_any_result_replaces_nothing(command, tas, tmp_path, suffix):
    annual(np.ones(200)).to_netcdf("flat.nc")
    command(f"dfa tas.nc -o out{suffix}")
    before = contents(tmp_path)
    assert "constant" in command(f"dfa flat.nc -o out{suffix} --overwrite", status=1).err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("room", [0, 4000])
@pytest.mark.parametrize("name", ["out.nc", "out.csv"])
def test_a_disk_without_room_is_named_and_the_old_output_stays(tmp_path, name, room):
    resource = pytest.importorskip("resource")
    (tmp_path / name).write_text("old")
    result = xr.Dataset({"x": ("cell", np.arange(1e4)), "status": ("cell", np.zeros(10_000, int))})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    target = Destination(str(tmp_path / name), overwrite=True)
    tempfile.gettempdir()  # which writes a file, the first time
    with pytest.raises(OSError, match="File too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            target.write_file(result)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == {tmp_path / name: b"old"}
