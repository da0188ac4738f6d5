import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.worlds import from_the_prior
from xclimmem import Flag

STATES = {"baseline": [1850, 1900]}


@pytest.fixture(scope="module")
def worlds(middle):
    """Records from 1950 that are measured from their own 1850-1900, and their forced warming."""
    x, forced, _ = from_the_prior(middle, 500)
    above = x.copy(data=x.values - x.values[:, :51].mean(axis=1, keepdims=True))
    return above[:, 100:171], forced[:, -20:].mean("time")


@pytest.mark.parametrize("prior", ["auto", None])
@pytest.mark.parametrize("first", [1880, 1979])
def test_records_that_state_their_baseline_keep_their_level(erf, prior, first):
    x = xm.open_data("global_records").sel(record=["GISTEMP", "ERA5"], time=slice(str(first), None))
    fit = x.fism.fit(erf.sel(scenario="ssp245"), prior=prior)
    found, given = (y.sel(time="2024").mean("time") for y in (fit.warming, x))
    np.testing.assert_allclose(found, given, atol=0.002)


def test_era5_passes_one_and_a_half_degrees_from_its_stated_level(data_dir):
    x, forcing = xm.open_data("global_records").sel(record="ERA5"), xm.open_data("erf_igcc")
    # The months as published. With their changing cycle removed, those of early 2026 are warmer.
    fit = x.fism.fit(forcing, deseasonalize=False)
    ahead = fit.fism.forecast(forcing, end=2026, n_samples=1000)
    chance = ahead.fism.exceedance(1.5, period=(2026, 2026))
    assert ahead.baseline_spread == 0
    assert chance.item() == pytest.approx(0.23, abs=0.07)


def test_samples_follow_a_stated_record_and_not_one_that_states_nothing(worlds, middle):
    x = worlds[0][:3]
    fits = [y.fism.fit(middle) for y in (x.assign_attrs(STATES), x)]
    both = xr.concat(fits, "states", data_vars="all", coords="minimal", compat="override")
    drawn = both.fism.project(middle, n_samples=4).realization.isel(time=slice(100, 171))
    apart = abs(drawn - x.variable).max(["member", "sample", "time"])
    assert apart[0] < 1e-9 < 0.02 < apart[1]


def test_a_stated_level_narrows_a_range_that_still_holds(worlds, middle):
    x, truth = worlds
    stated, free = (
        y.fism.fit(middle).fism.project(middle, period=(2081, 2100))
        for y in (x.assign_attrs(STATES), x)
    )
    holds = (stated.forced_lower < truth) & (truth < stated.forced_upper)
    assert holds.mean() == pytest.approx(0.9, abs=0.05)
    assert (stated.forced - truth).std() < (free.forced - truth).std()


@pytest.mark.parametrize("prior", ["auto", None])
def test_a_statement_that_arithmetic_left_behind_is_refused(worlds, middle, prior):
    x = worlds[0][:2] + xr.DataArray([0, 14], dims="member")
    fit = x.assign_attrs(STATES, units="K").fism.fit(middle, prior=prior)
    assert (fit.status & int(Flag.NO_BASELINE) > 0).values.tolist() == [False, True]
    assert fit.offset.isnull().values.tolist() == [False, True]


def test_pooling_states_no_level_for_records_that_state_none(worlds, middle):
    x = worlds[0][[0, 0]].assign_coords(member=[0, 1])
    free, stated = (y.fism.fit(middle, pool="member") for y in (x, x.assign_attrs(STATES)))
    assert free.fism.forecast(middle).baseline_spread > 0.05
    assert stated.fism.forecast(middle).baseline_spread < 1e-9
    xr.testing.assert_allclose(
        free.coefficient, x[0].drop_vars("member").fism.fit(middle).coefficient
    )
    np.testing.assert_allclose(stated.warming, x.mean("member"), atol=1e-9)
