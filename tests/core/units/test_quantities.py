"""A pint quantity gives the result of its values with a ``units`` attribute."""

import numpy as np
import pint
import pint_xarray  # noqa: F401
import pytest
import xarray as xr

import xclimmem as xm
from tests.support import no_compute
from validation.synthetic import annual, arfima

unit_registry = pint.UnitRegistry(force_ndarray_like=True)
YEARS = np.arange(1850, 2101)
ERF = xr.DataArray(5 * np.linspace(0, 1, 251) ** 2, {"time": YEARS}, attrs={"units": "W m-2"})
TAS = (0.6 * ERF[:170] + 0.1 * arfima(0.6, 170)).assign_attrs(units="K").rename("tas")


def quantified(x, units):
    return x.drop_attrs().pint.quantify(units, unit_registry=unit_registry)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(("units", "zero"), [("degF", 57), ("delta_degF", 0)])
def test_fahrenheit_and_a_forcing_as_quantities_project_as_kelvin_does(units, zero, lazy):
    x = 1.8 * TAS + zero
    x, erf = quantified(x.chunk() if lazy else x, units), quantified(ERF, "W/m^2")
    with no_compute():
        found = x.fism.fit(erf).fism.project(erf)
    expected = TAS.fism.fit(ERF).fism.project(ERF)
    xr.testing.assert_allclose(found.forced, expected.forced, atol=1e-8)
    assert str(x.pint.units).endswith("Fahrenheit")


def test_a_forcing_in_other_units_is_refused():
    with pytest.raises(ValueError, match="radiative forcing is in W m-2"):
        TAS.fism.fit(quantified(ERF, "mm"))


def test_a_level_may_be_a_quantity():
    projection = TAS.fism.fit(ERF).fism.project(ERF)
    found = projection.fism.crossing(unit_registry.Quantity(2.7, "delta_degF"))
    xr.testing.assert_allclose(found, projection.fism.crossing(1.5))
    labelled = quantified(xr.DataArray([2.7]), "degF")
    xr.testing.assert_allclose(projection.fism.crossing(labelled), found)
    with pytest.raises(ValueError, match="plain number"):
        projection.fism.crossing(unit_registry.Quantity(2, "m"))


@pytest.mark.parametrize(
    "contain", [lambda x: x, xr.DataArray.to_dataset, lambda x: xr.DataTree(x.to_dataset())]
)
def test_coordinates_may_be_quantities_in_any_container(contain):
    x = annual(arfima(0.7, (3, 80)), ["lat"]).assign_coords(lat=[0.0, 30, 60]).rename("pr")
    x.attrs["units"], x.lat.attrs["units"] = "mm/day", "degree"
    found = contain(x.pint.quantify(unit_registry=unit_registry)).memory.global_mean()
    found = found if isinstance(found, xr.DataArray) else found["pr"]
    np.testing.assert_allclose(found, x.memory.global_mean())
    assert found.units == "millimeter day-1"


def test_functions_take_quantities_too(tmp_path):
    labels = {"member": "r1i1p1f1", "scenario": "historical"}
    runs = [
        TAS.assign_coords(**labels, model="A") + 288,
        quantified(TAS + 14.85, "degC").assign_coords(**labels, model="B"),
    ]
    cube = xm.ensemble(runs).tas.squeeze()
    np.testing.assert_allclose(cube[0], cube[1])
    extended = xm.extend_forcing(quantified(ERF[:100], "W/m^2"), quantified(ERF, "W/m^2"))
    xr.testing.assert_identical(extended, xm.extend_forcing(ERF[:100], ERF))
    xm.to_zarr(quantified(TAS, "K").to_dataset(), tmp_path / "x.zarr")
    assert xm.read(tmp_path / "x.zarr").units == "K"
