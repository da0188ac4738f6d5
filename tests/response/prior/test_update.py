import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.references import fism_invert
from tests.support import no_compute
from tests.worlds import TAU, from_the_prior, response, world
from validation.synthetic import annual, monthly
from xclimmem import Flag
from xclimmem.response.prior.priors import shipped

LATE = (2081, 2100)


def late(x, forcing, **options):
    return x.fism.fit(forcing, **options).fism.project(forcing, period=LATE)


def holds(found, truth):
    return ((found.forced_lower < truth) & (truth < found.forced_upper)).mean()


@pytest.fixture(scope="module")
def worlds(middle):
    return from_the_prior(middle, 1500)


@pytest.mark.parametrize("period", [(1850, 2024), (1979, 2024), (1940, 1975)])
@pytest.mark.parametrize("confidence", [0.5, 0.9])
def test_the_range_holds_worlds_from_the_prior_as_often_as_it_says(
    worlds, middle, period, confidence
):
    x, forced, _ = worlds
    fit = x.fism.fit(middle, period=period)
    found = fit.fism.project(middle, period=LATE, confidence=confidence)
    assert holds(found, forced[:, -20:].mean("time")) == pytest.approx(confidence, abs=0.04)


def test_the_quantiles_of_tcr_and_ecs_hold_those_worlds(worlds, middle):
    x, _, true = worlds
    fit = x.fism.fit(middle, period=(1850, 2024))
    for name in ("tcr", "ecs"):
        ends = getattr(fit.fism, name)(quantiles=[0.05, 0.5, 0.95])
        below = (getattr(true.fism, name)() < ends).mean("member")
        np.testing.assert_allclose(below, [0.05, 0.5, 0.95], atol=0.035)


def test_narrowing_is_the_share_of_the_spread_of_tcr_that_went(worlds, middle):
    x, _, true = worlds
    for period in [(1850, 2024), (1850, 1900)]:
        fit = x.fism.fit(middle, period=period)
        left = (fit.fism.tcr() - true.fism.tcr()).values.std() / true.fism.tcr().values.std()
        assert np.median(fit.narrowing) == pytest.approx(1 - left, abs=0.05)


@pytest.mark.parametrize("factor", [3, -0.5, 20])
def test_a_record_unlike_any_model_is_followed(middle, factor):
    x = world(middle, last=2024)
    ratio = late(factor * (x - 287), middle).forced / late(x, middle).forced
    assert ratio == pytest.approx(factor, rel=0.2)


def test_the_noise_is_scaled_to_the_series(middle):
    sizes = xr.DataArray([0.1, 0.5, 2.0], dims="cell")
    x = annual(np.random.default_rng(0).normal(size=165)) * sizes
    found = x.fism.fit(middle).noise_variance.sum("noise_term") ** 0.5 / sizes
    assert ((found > 1) & (found < 1.7)).all()
    assert found[2] == pytest.approx(float(found[1]), rel=0.15)


@pytest.mark.parametrize("freq", ["YS", "QS-DEC", "5YS", "7D", "D"])
def test_any_even_step_projects_what_months_do(middle, freq):
    x = world(middle, last=2024).memory.anomalies()
    days = x.resample(time="D").ffill()
    other = (days if freq.endswith("D") else x).resample(time=freq).mean()
    found, expected = late(other, middle), late(x, middle)
    np.testing.assert_allclose(
        found.to_dataarray(), expected.to_dataarray(), atol=0.15 if freq == "5YS" else 0.02
    )
    drawn = other.fism.fit(middle).fism.project(middle, n_samples=2, end=2050)
    assert drawn.to_dataarray().notnull().all()


def test_a_long_gap_is_left_out_and_a_late_record_finds_its_level(middle):
    x = world(middle, noise=0.03)
    whole, year = x.fism.fit(middle), x.time.dt.year
    for part in (x.where((year < 1910) | (year > 1945)), x.where(year > 1949)):
        fit = part.fism.fit(middle)
        assert abs(fit.warming - whole.warming).max() < 0.1
        lower, upper = fit.fism.tcr(quantiles=[0.1, 0.9])
        assert lower < whole.fism.tcr() < upper
        xr.testing.assert_equal(fit.residual.isnull(), part.isnull().rename("residual"))


def test_the_variables_of_a_fit_keep_their_meaning(middle):
    fit = world(middle).fism.fit(middle)
    forced = fit.fism.project(middle, end=2014)
    assert (fit.q, fit.q_error, fit.memory_length) == (0.5, 0, 15)
    np.testing.assert_allclose(fit.direct_response, fism_invert(fit.warming, 0.5, TAU), atol=1e-9)
    np.testing.assert_allclose(
        fit.direct_response - fit.residual, forced.direct_response, atol=1e-9
    )
    design = [*middle[list(fit.component.values)].to_dataarray()[:, 100:265].values, np.ones(165)]
    yearly = forced.direct_response.values.reshape(-1, 12).mean(axis=1)
    line = np.linalg.lstsq(np.transpose(design), yearly)[0]
    np.testing.assert_allclose([*fit.sensitivity, fit.offset], line, atol=0.002)
    np.testing.assert_allclose(
        fit.sensitivity_upper - fit.sensitivity, 1.96 * fit.sensitivity_error
    )


def test_fahrenheit_is_converted(middle):
    x = world(middle)
    converted = late((1.8 * x - 459.67).assign_attrs(units="degF"), middle)
    assert converted.record_mean == pytest.approx(float(x.mean()) - 273.15)
    converted = converted.drop_vars("record_mean")
    np.testing.assert_allclose(converted.to_dataarray(), late(x, middle).to_dataarray(), atol=1e-8)
    assert converted.forced.units == "degC"


def test_a_users_prior_is_the_one_that_is_updated(middle):
    prior, x = shipped("fism").isel(population=[0]), world(middle)
    sure = prior.assign(coefficient=0.9 * prior.coefficient, covariance=1e-12 * prior.covariance)
    np.testing.assert_allclose(
        x.fism.fit(middle, prior=sure).coefficient, sure.coefficient, atol=1e-6
    )
    faulty = [
        ({"prior": sure, "q": 0.4}, "cannot take q"),
        ({"prior": sure, "kernel": "febe"}, "its own kernel"),
        ({"prior": sure.expand_dims(fold=2)}, "several priors"),
        ({"prior": sure.assign(covariance=sure.covariance * np.nan)}, "not all numbers"),
        ({"prior": x.fism.fit(middle)}, "needs a response prior"),
        ({"prior": "flat"}, "prior must be"),
        ({"kernel": "gamma"}, "no kernel 'gamma'"),
        ({"kernel": "boxes", "q": 0.4}, "has no q"),
        ({"prior": None, "global_record": x}, "record alone"),
        ({"global_record": x.assign_attrs(units="Pa")}, "global_record is for temperature"),
    ]
    for options, message in faulty:
        with pytest.raises(ValueError, match=message):
            x.fism.fit(middle, **options)


def test_a_change_of_the_human_sum_alone_moves_the_projection_in_full(middle):
    none = 0 * middle.anthropogenic
    whole = middle.assign(wmghg=middle.anthropogenic, aerosol=none, o3=none, minor=none)
    more = whole.assign(anthropogenic=whole.anthropogenic + (whole.time > 2030))
    fit = world(middle).fism.fit(whole)
    low, high = (fit.fism.project(f, period=LATE).forced for f in (whole, more))
    assert high - low == pytest.approx(float(fit.fism.tcr() / 3.93), rel=0.25)


def test_a_region_takes_the_populations_of_its_place(middle):
    x = annual(np.random.default_rng(0).normal(0, 0.6, 12), start=2003)
    found = late(x.expand_dims(region=["RAR", "SPO", "my basin"]), middle)
    assert found.forced[0] > 1.8 * found.forced[1]
    xr.testing.assert_allclose(
        found.isel(region=2, drop=True), late(x.assign_coords(lat=0.0), middle).drop_vars("lat")
    )


def test_a_cell_that_says_nothing_is_its_pattern_times_its_own_global_record(middle):
    cell = {"pattern": 2.0, "pattern_spread": 0.1, "local_spread": 0.5, "place": ""}
    one = shipped("fism").isel(population=[0])
    prior = xr.concat(
        [one, one.assign({k: ("population", [v]) for k, v in cell.items()})],
        "population",
        data_vars="minimal",
    )
    globe = world(middle, members=3).memory.annual_mean()
    cells = globe + 1e4 * np.random.default_rng(1).normal(size=globe.shape)
    with no_compute():
        found = cells.chunk(member=2).fism.fit(middle, prior=prior, global_record=globe[::-1])
    alone = globe.fism.fit(middle, prior=prior)
    mean, covariance = alone.coefficient.values, alone.covariance.values
    expected = (
        0.01 * mean[..., None] * mean[:, None] + 4.01 * covariance + one.covariance.values / 4
    )
    np.testing.assert_allclose(found.coefficient, 2 * mean, atol=1e-3)
    np.testing.assert_allclose(found.covariance, expected, atol=1e-5)


def test_the_world_among_the_regions_does_not_count_twice(middle):
    x = world(middle)
    found = late(x.expand_dims(region=["RAR", "world"]), middle, global_record=x)
    xr.testing.assert_allclose(found.sel(region="world", drop=True), late(x, middle))


@pytest.mark.parametrize("kernel", ["fism", "febe", "boxes"])
@pytest.mark.parametrize("prior", ["auto", None])
def test_every_kernel_answers_every_call(middle, kernel, prior):
    x = world(middle, last=2024, noise=0.03)
    fit = x.fism.fit(middle, kernel=kernel, prior=prior)
    assert fit.attrs["fitting"] == ("prior" if prior else "regression")
    found = fit.fism.project(middle, n_samples=2)
    assert found.forced[-240:].mean() == pytest.approx(
        response(middle, 3012)[-240:].mean(), rel=0.25
    )
    assert found.realization.notnull().all()
    assert 1.3 < fit.fism.tcr() < fit.fism.ecs() < 6
    inferred = fit.fism.infer_forcing(x)[-120:].mean()
    assert inferred == pytest.approx(float(middle.anthropogenic.sel(time=2020)), abs=0.4)
    assert fit.fism.compare(fit).p_value.min() == 1


def test_a_faulty_series_has_its_reason_and_leaves_the_others_alone(middle):
    x = world(middle, members=4)
    x[0], x[1, :1900], x[2] = np.nan, np.nan, 280.0
    found = late(x, middle)
    assert found.status.values.tolist() == [Flag.ALL_MISSING, Flag.TOO_SHORT, Flag.CONSTANT, 0]
    assert found.forced_upper[:3].isnull().all()
    xr.testing.assert_allclose(found.isel(member=3), late(x[3], middle))
    assert late(x[0], middle).status == Flag.ALL_MISSING
    holed = middle.where((middle.time < 1900) | (middle.time > 1930)).chunk()
    assert late(x[3], holed).status == Flag.INVALID_PARAMETER


@pytest.mark.parametrize("period", [(1940, 1975), (1850, 1970), (1850, 1983)])
def test_early_observations_give_about_the_prior_and_nothing_alone(hadcrut, erf, period):
    forcing = erf.sel(scenario="ssp245")
    assert 2.3 < late(hadcrut, forcing, period=period).forced < 3.6
    alone = late(hadcrut, forcing, period=period, prior=None)
    assert alone.forced.isnull()
    assert "uninformed" in xm.explain(alone).item()


def test_the_observed_record_is_fitted_through_its_middle_decades(hadcrut, erf):
    forcing = erf.sel(scenario="ssp245")
    fit = hadcrut.fism.fit(forcing)
    misfit = fit.warming - fit.fism.project(forcing).forced
    assert abs(misfit.sel(time=slice("1940", "2000")).mean()) < 0.08
    single = [
        late(hadcrut, f).forced
        for f in (forcing, forcing[["anthropogenic", "natural"]], forcing.total)
    ]
    assert np.ptp(single) < 0.3


def test_idealised_runs_are_not_explained_by_a_scenario(middle):
    years, noise = np.arange(150) + 0.5, np.random.default_rng(0).normal(0, 0.1, 150)
    real = response(middle, 1800).reshape(150, 12).mean(axis=1)
    runs = np.array([0.027 * years, 0.8 * np.log(years), real, 3 * real, -real, 0 * real])
    x = annual(runs + noise, ("member",))
    with no_compute():
        found = late(x.chunk(member=4), middle)
    assert found.status.values.tolist() == [Flag.UNEXPLAINED] * 2 + [0] * 4
    assert found.forced.isnull().values.tolist() == [True] * 2 + [False] * 4
    assert x[0].fism.fit(0.056 * xr.DataArray(years, {"time": 1850 + np.arange(150)})).status == 0


def test_real_idealised_runs_are_all_unexplained_and_no_cell_is(erf):
    forcing, runs = erf.sel(scenario="ssp245"), xm.open_data("cmip6_idealised").tas
    runs = annual(runs.transpose(..., "time").values[..., :150], ("first", "second"))
    assert (runs.fism.fit(forcing).status & Flag.UNEXPLAINED.value).all()
    cells = xm.open_data("cmip6_ipsl_annual").fism.fit(erf, period=(1850, 2014))
    assert not (cells.status & Flag.UNEXPLAINED.value).any()


def test_a_forcing_that_never_changes_informs_nothing(middle):
    fit = world(middle).fism.fit(0 * middle.anthropogenic + 7.9)
    assert fit.status == Flag.UNINFORMED
    assert fit.fism.ecs().isnull()


def test_a_record_may_outlast_its_forcing_by_two_years(middle):
    x = monthly(response(middle, 1980))
    fit = x.fism.fit(middle.sel(time=slice(2012)))
    assert fit.fism.tcr() == pytest.approx(float(x.fism.fit(middle).fism.tcr()), abs=0.03)
    assert fit.warming.notnull().all()
    with pytest.raises(ValueError, match="ends in 2011"):
        x.fism.fit(middle.sel(time=slice(2011)))
