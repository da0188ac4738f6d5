"""A file's valid range masks what netCDF4-python masks."""

import netCDF4
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import xclimmem as xm
from validation.synthetic import annual, arfima
from xclimmem.core.missing import screened
from xclimmem.core.units.conversion import convert_temperature

PACKED = {"scale_factor": np.float32(0.01), "add_offset": np.float32(-0.4)}
REVERSED = {"scale_factor": -0.01, "add_offset": 20.0}


@pytest.mark.parametrize(
    ("dtype", "attrs"),
    [
        ("f4", {"valid_range": [-60, 90]}),
        ("f4", {"valid_range": [-60, 90], "scale_factor": 0.5}),
        ("i2", {"valid_range": [40, 90]} | PACKED),
        ("i2", {"valid_range": [-60, 90]} | REVERSED),
        ("i2", {"valid_min": -60} | REVERSED),
        ("i2", {"valid_max": 90} | REVERSED),
        ("i1", {"valid_range": [10, -56], "_Unsigned": "true"}),
        ("i1", {"valid_max": -56, "_Unsigned": "true"} | PACKED),
    ],
)
def test_a_range_masks_as_netcdf4_does(tmp_path, dtype, attrs):
    path = tmp_path / "x.nc"
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("time", 240)
        file.createVariable("time", "i4", "time")[:] = np.arange(1780, 2020)
        x = file.createVariable("x", dtype, "time", fill_value=False)
        x[:] = np.random.default_rng(0).permutation(np.arange(-120, 120))
        x.setncatts({k: np.array(v, dtype) if "valid" in k else v for k, v in attrs.items()})
        x.units = "degC"
    with netCDF4.Dataset(path) as file:
        masked = file["x"][:].mask
    assert 0.1 < masked.mean() < 0.9
    assert_array_equal(xm.read(path).isnull(), masked)
    with xr.open_dataset(path) as opened:
        assert opened.memory.check().n_fill_values == masked.sum()
        assert_array_equal(screened(opened.x.chunk(time=50), "time").isnull(), masked)
        if "scale_factor" in attrs:  # the others are too hot for temperatures
            kelvin = convert_temperature(opened.x, "K")
            assert_array_equal(screened(kelvin, "time").isnull(), masked)


def test_bad_values_that_stand_apart_are_missing_however_many():
    bad = np.arange(200) % 4 == 0
    x = annual(288 + arfima(0.7, 200) + 90 * bad).assign_attrs(valid_range=[200.0, 330.0])
    assert_array_equal(screened(x, "time").isnull(), bad)
