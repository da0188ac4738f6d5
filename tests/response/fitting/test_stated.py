import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.worlds import from_the_prior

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
def test_a_statement_far_from_the_fits_level_is_ignored(worlds, middle, prior):
    x = (worlds[0][:2] + xr.DataArray([0, 14], dims="member")).assign_attrs(units="K")
    fit, free = (y.fism.fit(middle, prior=prior) for y in (x.assign_attrs(STATES), x))
    assert fit.stated_level.values.tolist() == [1, 0]
    np.testing.assert_allclose(fit.warming, [x[0], free.warming[1]], atol=1e-9)
    np.testing.assert_allclose(fit.sensitivity[1], free.sensitivity[1])


@pytest.mark.parametrize("prior", ["auto", None])
def test_a_recentred_record_is_fitted_as_if_it_stated_nothing(erf, prior):
    x = xm.open_data("global_records").sel(record="ERA5").dropna("time")
    normal, forcing = x.sel(time=slice("1961", "1990")), erf.sel(scenario="ssp245")
    others = [x.sel(time=slice(a, b)) for a, b in [("1991", "2020"), ("1953", "1967")]]
    moved = [x - part.mean() for part in (normal, x, *others)]
    by_month = x.groupby("time.month") - normal.groupby("time.month").mean()
    moved += [by_month.drop_vars("month"), moved[0].round(2)]
    moved = xr.concat(moved, "way").assign_attrs(x.attrs)
    free = moved.drop_attrs(deep=False).assign_attrs(units="K")
    for period in (None, (1970, 2024)):
        found, expected = (
            y.fism.fit(forcing, prior=prior, period=period) for y in (moved.chunk(way=3), free)
        )
        np.testing.assert_allclose(found.warming, expected.warming, atol=1e-9)
    pooled = moved.fism.fit(forcing, prior=prior, pool="way")
    assert pooled.stated_level == 0


def test_true_statements_are_believed_even_if_rounded(worlds, middle):
    for x in (worlds[0], worlds[0].round(2)):
        assert x.assign_attrs(STATES).fism.fit(middle).stated_level.mean() > 0.97


def test_an_offset_between_records_that_hold_the_baseline_is_no_disagreement(middle):
    x = from_the_prior(middle, 1)[0][0, :171].drop_vars("member", errors="ignore")
    both = xr.concat([x, x + 0.2], "record").assign_attrs(STATES).fism.fit(middle, pool="record")
    np.testing.assert_allclose(both.warming, x - x[:51].mean(), atol=1e-9)
    assert both.warming_error.max() < 1e-9


def test_pooling_states_no_level_for_records_that_state_none(worlds, middle):
    x = worlds[0][[0, 0]].assign_coords(member=[0, 1])
    free, stated = (y.fism.fit(middle, pool="member") for y in (x, x.assign_attrs(STATES)))
    assert free.fism.forecast(middle).baseline_spread > 0.05
    assert stated.fism.forecast(middle).baseline_spread < 1e-9
    xr.testing.assert_allclose(
        free.coefficient, x[0].drop_vars("member").fism.fit(middle).coefficient
    )
    np.testing.assert_allclose(stated.warming, x.mean("member"), atol=1e-9)
