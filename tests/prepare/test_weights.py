"""Weights count the cells' areas once, whatever they are called."""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

from tests.support import no_compute

GRID = {"lat": np.arange(-85.0, 90, 10), "lon": np.arange(5.0, 360, 10)}
LAND = xr.DataArray(np.random.default_rng(0).normal(0.3, 0.8, (18, 36)).clip(0, 1), GRID)
COSINE = np.cos(np.deg2rad(LAND.lat))
FIELD = (45 * COSINE - 20 + LAND).expand_dims(time=[2000, 2001])
SFTLF = (100 * LAND).rename("sftlf").assign_attrs(units="%", standard_name="land_area_fraction")


def over(share):
    return FIELD.weighted(share * COSINE).mean(["lat", "lon"])


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(
    "weights",
    [
        LAND.rename("lsm").assign_attrs(units="(0 - 1)"),
        LAND.rename("land_fraction").astype("f4"),
        SFTLF,
        (SFTLF * COSINE).rename("sftlf").assign_attrs(SFTLF.attrs),
        (LAND * COSINE).astype("f4"),
        (1e12 * LAND * COSINE).rename("sftlf").assign_attrs(SFTLF.attrs),
    ],
)
def test_a_land_mean_counts_each_area_once(weights, lazy):
    with no_compute():
        found = FIELD.memory.global_mean(weights=weights.chunk() if lazy else weights)
    assert_allclose(found, over(LAND), rtol=1e-6)


def test_regions_take_the_same_weights():
    import regionmask

    north = regionmask.Regions([[(0, 0), (360, 0), (360, 90), (0, 90)]])
    for given in ({"weights": LAND}, {"weights": SFTLF * COSINE}, {"fraction": SFTLF}):
        found = FIELD.memory.regional_mean(regions=north, **given).squeeze()
        assert_allclose(found, over(LAND * (LAND.lat > 0)))


def test_weights_that_could_be_either_are_asked_about():
    share = LAND.copy(data=np.random.default_rng(1).random(LAND.shape)).rename("sftlf")
    for weights in (share, share * COSINE):
        with pytest.raises(ValueError, match="fraction="):
            FIELD.memory.global_mean(weights=weights)
    areas = (share * COSINE).assign_attrs(units="m2")
    for given in (
        {"fraction": share},
        {"weights": areas},
        {"weights": COSINE, "fraction": share},
        {"weights": share * COSINE / (share * COSINE).sum()},
    ):
        assert_allclose(FIELD.memory.global_mean(**given), over(share))


def test_a_fraction_is_refused_where_there_are_no_areas():
    with pytest.raises(ValueError, match="are a mask"):
        FIELD.drop_vars("lat").memory.global_mean(weights=LAND.drop_vars("lat"))


def test_cell_methods_name_no_dimension_that_is_gone():
    x = FIELD.expand_dims(model=["A", "B"]).assign_attrs(cell_methods="lat: lon: mean time: max")
    methods = x.memory.global_mean().memory.model_mean().cell_methods
    assert methods == "area: mean time: max area: mean realization: mean"


@pytest.mark.parametrize("decimals", [1, 2, 3, 4])
@pytest.mark.parametrize("step", [1, 5])
def test_a_rounded_cosine_is_used_as_it_is(step, decimals):
    field = FIELD.interp(lat=np.arange(-84.5, 85, step))
    cosine = np.cos(np.deg2rad(field.lat)).round(decimals)
    for weights in (cosine, cosine * LAND.reindex(lat=field.lat, method="nearest")):
        expected = field.weighted(weights).mean(["lat", "lon"])
        assert_allclose(field.memory.global_mean(weights=weights), expected)


def test_fractions_over_100_do_not_lose_their_areas():
    overshooting = SFTLF * np.random.default_rng(2).uniform(1, 1.05, LAND.shape)
    for share in (overshooting, 1000 * LAND):
        with pytest.raises(ValueError, match="fraction="):
            FIELD.memory.global_mean(weights=share)
        assert_allclose(FIELD.memory.global_mean(fraction=share), over(share))
    people = LAND.copy(data=np.random.default_rng(3).lognormal(5, 2, LAND.shape))
    assert_allclose(FIELD.memory.global_mean(weights=people), over(people / COSINE))
