import fsspec
import numpy as np
import pytest

import xclimmem as xm
from validation.synthetic import annual


def run(model, value):
    labels = {"source_id": model, "experiment_id": "historical", "variant_label": "r1i1p1f1"}
    return annual(np.full(30, value)).to_dataset(name="tas").assign_attrs(labels)


@pytest.mark.parametrize("remote", [False, True])
def test_a_folder_gives_its_runs_at_any_depth(tmp_path, remote):
    (tmp_path / "deep").mkdir()
    run("A", 1.0).to_netcdf(tmp_path / "a.nc")
    run("B", 2.0).to_netcdf(tmp_path / "deep/b.nc")
    xm.to_zarr(run("C", 3.0), tmp_path / "deep/c")
    run("D", 4.0).to_netcdf(tmp_path / ".unfinished-0123abcd.d.nc")
    (tmp_path / "README.txt").write_text("Three runs")
    folder = f"memory://{tmp_path.name}" if remote else str(tmp_path)
    if remote:
        fsspec.filesystem("memory").put(str(tmp_path), folder, recursive=True)
    for given, means in ((folder, [1, 2, 3]), (f"{folder}/", [1, 2, 3]), (f"{folder}/deep/c", [3])):
        assert xm.ensemble(given).tas.mean("time").values.ravel().tolist() == means


def test_a_folder_without_runs_says_so(tmp_path):
    with pytest.raises(FileNotFoundError, match="holds no netCDF file or Zarr store"):
        xm.ensemble(tmp_path)
