import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import xclimmem as xm
from tests.archives import LAT, LON, cmip_run
from tests.support import no_compute

FROM_KELVIN = {"K": (1, 0), "degC": (1, -273.15), "degF": (1.8, -459.67)}


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("grid", [None, (LAT, LON)], ids=["series", "maps"])
@pytest.mark.parametrize("anomalies", [False, True])
def test_absolute_temperatures_gain_the_offset_and_unlabelled_anomalies_none(anomalies, grid, lazy):
    kelvin = [cmip_run(m, years=(2000, 2002), grid=grid).astype(float) for m in "ABC"]
    kelvin = [run - 288 * anomalies for run in kelvin]
    runs = []
    for run, (units, (factor, offset)) in zip(kelvin, FROM_KELVIN.items(), strict=True):
        tas = (factor * run.tas + offset * (not anomalies)).assign_attrs(units=units)
        runs.append(run.assign(tas=tas.chunk(time=10) if lazy else tas))
    with no_compute():
        cube = xm.ensemble(runs[::-1])
    assert cube.tas.units == "K"
    assert_allclose(cube.tas.squeeze(), [run.tas for run in kelvin], atol=1e-10)


@pytest.mark.parametrize(("labels", "expected"), [({}, 10), ({"baseline": [1961, 1990]}, 250 / 9)])
def test_fahrenheit_beside_celsius_becomes_celsius(labels, expected):
    runs = [cmip_run(model, years=(2000, 2001)) for model in "AB"]
    runs[0].tas.attrs.update(units="degC", **labels)
    runs[1]["tas"] = runs[1].tas.copy(data=np.full(24, 50.0)).assign_attrs(units="°F")
    cube = xm.ensemble(runs)
    assert cube.tas.units == "degC"
    assert_allclose(cube.tas.sel(model="B"), expected)


def test_what_a_run_declares_missing_is_missing_in_the_cube():
    runs = [cmip_run(model, years=(2000, 2001)) for model in "AB"]
    runs[0].tas[3], runs[1].tas[5] = 0, 400
    runs[0].tas.attrs["missing_value"], runs[1].tas.attrs["valid_range"] = 0.0, [200.0, 350.0]
    assert np.argwhere(xm.ensemble(runs).tas.squeeze().isnull().values).tolist() == [[0, 3], [1, 5]]


def test_a_baseline_is_kept_only_if_every_run_has_it():
    runs = [cmip_run(model, years=(2000, 2001)) for model in "AB"]
    runs[0].tas.attrs["baseline"] = [1961, 1990]
    assert "baseline" not in xm.ensemble(runs).tas.attrs
    runs[1].tas.attrs["baseline"] = np.array([1961, 1990])
    assert xm.ensemble(runs).tas.baseline == [1961, 1990]


@pytest.mark.parametrize(
    ("member", "attrs", "authors"),
    [
        ("r1i1p1", {}, "Taylor"),
        ("r1i1p1f1", {}, "Eyring"),
        ("a", {"project_id": "CMIP5"}, "Taylor"),
        ("r1i1p1", {"project_id": "CORDEX"}, ""),
    ],
)
def test_runs_cite_the_paper_of_their_own_project(member, attrs, authors):
    labels = {"model": "A", "member": member, "scenario": "historical", "time": [2000, 2001]}
    cube = xm.ensemble([xr.DataArray([1.0, 2.0], labels, "time", "tas", attrs)])
    assert cube.attrs.get("references", "").partition(" ")[0] == authors
