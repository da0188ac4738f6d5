import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from tests.support import no_compute
from xclimmem.prepare import regridding
from xclimmem.prepare.regridding import regrid


def on_edges(north, east, seed=0):
    """Noise with bounds, and the cells' areas."""
    lat, lon = (np.c_[e[:-1], e[1:]] for e in (north, east))
    values = np.random.default_rng(seed).normal(280, 10, (3, len(lat), len(lon)))
    data = xr.Dataset(
        {"tas": (("time", "lat", "lon"), values, {"units": "K"})},
        {"time": [2000, 2001, 2002], "lat": lat.mean(axis=1), "lon": lon.mean(axis=1)},
    ).assign(lat_bnds=(("lat", "bnds"), lat), lon_bnds=(("lon", "bnds"), lon))
    return data, np.outer(np.diff(np.sin(np.deg2rad(north))), np.diff(east))


@given(
    n=st.integers(3, 30),
    start=st.floats(-200, 100),
    grid=st.sampled_from([2.5, 10, 45]),
    seed=st.integers(0, 99),
)
def test_the_global_mean_is_kept_on_any_uneven_grid(n, start, grid, seed):
    steps = np.random.default_rng(seed).uniform(1, 1.5, (2, n)).cumsum(axis=1)
    north, east = np.c_[[0, 0], steps / steps[:, -1:]] * [[180], [360]] + [[-90], [start]]
    data, areas = on_edges(north, east, seed)
    moved = regrid(data.isel(lat=slice(None, None, -1)), grid).tas
    expected = (data.tas.values * areas).sum(axis=(1, 2)) / areas.sum()
    np.testing.assert_allclose(moved.memory.global_mean(), expected, rtol=1e-7)


def test_a_coarser_grid_holds_the_means_of_its_blocks_without_markers():
    data, areas = on_edges(np.arange(-90, 91, 15), np.arange(0, 361, 15))
    data.tas[0, 0, :2] = -999
    data.tas[:, 2:4, 2:4] = np.nan
    weights = data.tas.copy(data=areas * (data.tas.values > 0))
    sums = [v.coarsen(lat=2, lon=2).sum() for v in (data.tas * weights, weights)]
    np.testing.assert_allclose(regrid(data, 30).tas, sums[0] / sums[1].where(sums[1] > 0))


def test_it_is_lazy_and_keeps_what_is_off_the_grid():
    data = on_edges(np.linspace(-90, 90, 8), np.linspace(-180, 180, 12))[0]
    data = data.assign(tas=data.tas.astype("f4"), co2=("time", [1.0, 2, 3])).rename(
        lat="latitude", lat_bnds="latitude_bnds"
    )
    with no_compute():
        lazy = regrid(data.chunk(time=1, lon=4), 20)
    assert set(lazy) == {"tas", "co2"}
    assert (lazy.tas.dims, lazy.tas.dtype, lazy.tas.units) == (("time", "lat", "lon"), "f4", "K")
    xr.testing.assert_allclose(lazy.compute(), regrid(data, 20))


def test_files_on_one_grid_share_their_weights_and_others_do_not(monkeypatch):
    made, overlap = [], regridding._overlap
    monkeypatch.setattr(regridding, "_overlap", lambda *cells: made.append(1) or overlap(*cells))
    north = np.linspace(-90, 90, 6)
    files = [on_edges(north, np.linspace(0, 360, 8) + turn)[0].chunk() for turn in (0, 0, 9)]
    results = [regrid(data, 30) for data in files]
    assert len(made) == 2
    assert not np.allclose(results[0].tas, results[2].tas)


def test_a_part_of_the_globe_across_greenwich_stays_that_part():
    field = xr.DataArray(np.ones((4, 4)), {"lat": [35, 45, 55, 65], "lon": [5, 15, 345, 355]})
    moved = regrid(field, 10)
    assert moved.count() == 16
    np.testing.assert_allclose(moved.sel(field.coords), 1)


@pytest.mark.parametrize("shape", [(4000,), (40, 100)])
def test_cells_known_by_their_centres_keep_a_smooth_field(shape):
    def smooth(lat, lon):
        return np.sin(np.deg2rad(lat)) ** 2 + np.cos(np.deg2rad(lat)) * np.sin(np.deg2rad(lon))

    lat = np.rad2deg(np.arcsin(np.linspace(-1, 1, 4002)[1:-1])).reshape(shape)
    lon = (np.arange(4000) * 137.50776 % 360).reshape(shape)
    dims = ("j", "i")[: len(shape)]
    field = xr.DataArray(smooth(lat, lon), {"lat": (dims, lat), "lon": (dims, lon)}, dims)
    moved = regrid(field, 10)
    # The field changes by up to 0.06 from one centre to the next.
    assert abs(moved - smooth(moved.lat, moved.lon)).max(skipna=False) < 0.06
    assert moved.memory.global_mean() == pytest.approx(1 / 3, abs=1e-3)
    north = regrid(field.isel(j=slice(shape[0] // 2, None)), 10)
    assert north.sel(lat=slice(-10)).isnull().all()
    assert north.sel(lat=slice(0, None)).notnull().all()


@pytest.mark.parametrize("grid", [7, 0, 1e-4, np.nan, "2.5", True])
def test_a_spacing_that_makes_no_grid_is_refused(grid):
    with pytest.raises(ValueError, match=r"divide 180.*\n.*grid=2.5"):
        regrid(on_edges(np.array([-90, 0, 90]), np.array([0, 180, 360]))[0], grid)


def test_what_is_no_map_is_refused():
    with pytest.raises(ValueError, match="no latitude and longitude"):
        regrid(xr.DataArray([1.0, 2], {"lat": [0, 10]}), 5)
    with pytest.raises(ValueError, match="beyond 90 degrees"):
        regrid(xr.DataArray(np.ones((2, 2)), {"lat": [45, 135], "lon": [0, 180]}), 5)
