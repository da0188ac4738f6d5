import numpy as np
import pytest
import xarray as xr
from scipy.stats import t

import xclimmem as xm
from tests.references import fism_integrate, fism_invert
from tests.worlds import SENSITIVITY, TAU, by_month, response, world
from validation.synthetic import monthly
from xclimmem import Flag

TRUE = list(SENSITIVITY.values())


@pytest.mark.parametrize("first", ["1850", "1880", "1950", "1979-12"])
def test_a_record_without_noise_gives_its_sensitivities_whenever_it_starts(middle, first):
    x = monthly(14 + response(middle, 1980)).sel(time=slice(first, None))
    fit = x.fism.fit(middle, q=0.45, deseasonalize=False)
    np.testing.assert_allclose(fit.sensitivity, TRUE, rtol=1e-7)
    np.testing.assert_allclose(fit.fism.project(middle).forced, response(middle, 3012), atol=1e-6)
    np.testing.assert_allclose(fit.warming, x - 14, atol=0.05 if first == "1880" else 1e-6)


def test_the_fit_is_least_squares_on_the_direct_response(middle):
    x = world(middle).memory.anomalies()
    columns = [by_month(middle[name], 1980) for name in SENSITIVITY]
    design = np.array([*columns, fism_invert(np.ones(1980), 0.4, TAU), np.ones(1980)]).T
    direct = fism_invert(x.values, 0.4, TAU)
    levels = [fism_integrate(c, 0.4, TAU)[:612].sum() for c in (*columns, np.ones(1980))]
    design[:, :2] -= np.divide(levels[:2], levels[2])
    # The constant is the noise's earlier mean, as if seen to be 0 for one memory length.
    expected = np.linalg.lstsq([*design, [0, 0, 0, TAU**0.5]], [*direct, 0])[0]
    fit = x.fism.fit(middle, q=0.4, deseasonalize=False)
    np.testing.assert_allclose(fit.sensitivity, expected[:2], rtol=1e-9)
    np.testing.assert_allclose(fit.residual, direct - design[:, :3] @ expected[:3], atol=1e-9)


def test_the_preset_regresses_the_papers_direct_response_over_the_20th_century(middle):
    x = world(middle)
    direct = fism_invert(x.memory.anomalies(deseasonalize="fixed").values, 0.4)
    century = slice(612, 1812)
    slope, offset = np.polyfit(by_month(middle.anthropogenic, 1980)[century], direct[century], 1)
    fit = x.fism.fit(middle, q=0.4, preset="yuan2022")
    np.testing.assert_allclose([fit.sensitivity.item(), fit.offset], [slope, offset], rtol=1e-8)
    assert x.fism.fit(middle, preset="yuan2022", memory_length=50).memory_length == 50


@pytest.mark.parametrize("first", ["1850", "1950"])
def test_the_interval_holds_the_true_sensitivity(middle, first):
    x = world(middle, members=300).sel(time=slice(first, None))
    for q, most in ((0.45, 0.99), (None, 1.0)):
        fit = x.fism.fit(middle, q=q, prior=None).sel(component="anthropogenic")
        held = (fit.sensitivity_lower < TRUE[0]) & (fit.sensitivity_upper > TRUE[0])
        assert 0.9 < held.mean() <= most


def test_the_interval_allows_for_the_memory_that_eruptions_seem_to_add(middle):
    x = world(middle, members=100, q=0.25, sensitivity={"anthropogenic": 0.13, "natural": 0.1})
    fit = x.fism.fit(middle, prior=None).sel(component="anthropogenic")
    assert fit.q.mean() > 0.32
    assert ((fit.sensitivity_lower < 0.13) & (fit.sensitivity_upper > 0.13)).mean() > 0.9


def test_forcing_every_ten_years_may_have_dates_or_years(middle):
    sparse = middle.anthropogenic.sel(time=slice(None, None, 10))
    dated = sparse.assign_coords(time=xr.date_range("1750", "2100", freq="10YS"))
    xr.testing.assert_identical(world(middle).fism.fit(dated), world(middle).fism.fit(sparse))


def test_nothing_outside_the_period_is_used(middle):
    x = world(middle)
    spoilt = x.where(x.time.dt.year <= 1990, 0.0)
    expected = x.sel(time=slice("1990")).fism.fit(middle)
    xr.testing.assert_identical(spoilt.fism.fit(middle, period=(1850, 1990)), expected)


def test_gaps_do_not_bias_the_fit(middle):
    x = monthly(response(middle, 1980))
    x = x.where(np.random.default_rng(0).random(1980) > 0.2)
    fit = x.fism.fit(middle, q=0.45, deseasonalize=False)
    np.testing.assert_allclose(fit.sensitivity, TRUE, rtol=1e-7)
    assert fit.status == Flag.GAPS


def test_single_forcing_runs_give_one_sensitivity(middle):
    """Runs that each feel one forcing, as in the paper's Hist-GHG and Hist-AA."""
    years = middle.time
    agents = {
        "ghg": 1.3 * middle.anthropogenic,
        "aerosol": -1.2 / (1 + np.exp((1965 - years) / 15)),
    }
    runs = [
        world(xr.Dataset({name: series}), noise=0.02, seed=k, sensitivity={name: 0.04})
        for k, (name, series) in enumerate(agents.items())
    ]
    label = xr.Variable("experiment", list(agents))
    forcing = xr.concat(list(agents.values()), label).isel(experiment=[1, 0])
    fit = xr.concat(runs, label).fism.fit(forcing, q=0.45)
    np.testing.assert_allclose(fit.sensitivity, 0.04, rtol=0.1)


def test_components_that_cannot_be_told_apart_are_flagged(middle):
    twins = middle.assign(natural=2 * middle.anthropogenic)
    x = world(middle)
    fit, single = (x.fism.fit(f, prior=None) for f in (twins, middle.anthropogenic))
    assert fit.status & Flag.COLLINEAR
    assert not single.status & Flag.COLLINEAR
    np.testing.assert_allclose(fit.residual, single.residual, atol=1e-8)


def test_annual_and_daily_records_project_like_monthly_ones(middle):
    x = world(middle, noise=0.03)
    late = slice("2081", "2100")
    expected = response(middle, 3012)[-240:].mean()
    days = x.memory.anomalies().resample(time="D").interpolate("linear")
    for record, q in ((x.memory.annual_mean(), 0.45), (days, 0.45)):
        fit = record.fism.fit(middle, q=q)
        found = fit.fism.project(middle).forced.sel(time=late).mean()
        assert found == pytest.approx(expected, rel=0.1)


def test_eemd_trends_give_the_sensitivity_and_flag_a_trend_that_swings(middle):
    direct = 0.04 * by_month(middle.anthropogenic, 1980)
    swing = 0.04 * np.cos(np.linspace(0, 2 * np.pi, 1980))
    shocks = np.random.default_rng(0).normal(0, 0.01, 1980)
    values = [fism_integrate(v + shocks, 0.4) for v in (direct, 0.1 * direct + swing)]
    x = monthly(np.array(values), ("model",))
    fit = x.fism.fit(middle, q=0.4, preset="yuan2022", trend="eemd", trials=20)
    assert fit.sensitivity[0] == pytest.approx(0.04, rel=0.25)
    assert fit.status.values.tolist() == [0, Flag.TREND_OSCILLATES | Flag.POOR_FIT]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda f: f.sel(time=slice(2000)), {}, "ends in 2000, but the fit runs to 2014"),
        (lambda f: f.sel(time=slice(1880, None)), {}, "starts in 1880"),
        (lambda f: f.drop_sel(time=range(1900, 1930)), {}, "between 1899 and 1930"),
        (lambda f: f.drop_vars("natural"), {}, "lacks some of the components"),
        (lambda f: f.anthropogenic.assign_attrs(units="mW m-2"), {}, "'mW m-2'"),
        (lambda f: f.rename(time="t"), {}, "the forcing has no dimension"),
        (lambda f: f.anthropogenic.values, {}, "DataArray or a Dataset"),
        (lambda f: f, {"period": (2010, 2014)}, "at least 120 monthly steps"),
        (lambda f: f, {"preset": "yuan"}, "yuan2022"),
        (lambda f: f, {"trend": "linear"}, "regression"),
    ],
)
def test_a_faulty_call_says_why(middle, change, options, message):
    with pytest.raises(ValueError, match=message):
        world(middle).fism.fit(change(middle), **options)


def test_runs_are_not_fitted_on_another_scenarios_future(forcing):
    x = world(forcing.sel(scenario="high"), last=2060).assign_coords(scenario="high")
    other = forcing.sel(scenario="middle")
    with pytest.raises(ValueError, match=r"'high'.*'middle'"):
        x.fism.fit(other)
    xr.testing.assert_allclose(
        x.fism.fit(other, period=(1850, 2014)), x.fism.fit(forcing, period=(1850, 2014))
    )


def test_a_cmip_file_is_fitted_on_the_scenario_that_its_attributes_name(forcing):
    high = forcing.sel(scenario="high")
    run = world(high, last=2060).to_dataset()
    fit = run.assign_attrs(experiment_id="high").fism.fit(forcing)
    xr.testing.assert_allclose(fit, run.fism.fit(high))
    with pytest.raises(ValueError, match="'high' after 2014"):
        run.assign_attrs(experiment_id="high").fism.fit(forcing.sel(scenario="middle"))
    with pytest.raises(ValueError, match="no scenario 'rcp85'"):
        run.assign_attrs(experiment_id="rcp85").fism.fit(forcing)


def test_the_papers_inputs_give_its_sensitivity(hadcrut):
    options = {"q": 0.4, "preset": "yuan2022"}
    forcing = xm.open_data("erf_yuan2022")
    assert 0.036 < hadcrut.fism.fit(forcing, **options).sensitivity < 0.040
    assert 0.028 < hadcrut.fism.fit(forcing, trend="eemd", **options).sensitivity < 0.040


@pytest.mark.parametrize(
    "units", ["W/m2", "W m^-2", "W m**-2", "Wm-2", "W/m²", "watt / meter ** 2"]
)
def test_watts_a_square_metre_may_be_spelled_in_any_way(middle, units):
    fit = world(middle).fism.fit(middle.anthropogenic.assign_attrs(units=units))
    assert fit.sensitivity == pytest.approx(0.05, rel=0.4)


def test_the_error_comes_from_the_twelve_slowest_cosines_with_students_t(middle):
    x, human = world(middle), middle.anthropogenic
    fit = x.fism.fit(human, q=0.4, preset="yuan2022")
    design = np.column_stack([by_month(human, 1980), np.ones(1980)])[612:1812]
    cosines = np.cos(np.outer(np.arange(1200) + 0.5, np.arange(1, 13)) * np.pi / 1200)
    left = cosines - design @ np.linalg.lstsq(design, cosines)[0]
    power = ((fit.residual.values[612:1812] @ cosines) ** 2).sum() / (left**2).sum()
    error = np.sqrt(power * np.linalg.inv(design.T @ design)[0, 0])
    assert fit.sensitivity_error == pytest.approx(error, rel=1e-6)
    assert fit.sensitivity_upper - fit.sensitivity == pytest.approx(
        t.ppf(0.975, 10) * error, rel=1e-3
    )


@pytest.mark.parametrize(("inflation", "flagged"), [(80, False), (125, True)])
def test_collinear_means_a_variance_a_hundred_times_as_large(middle, inflation, flagged):
    turn = 2 * np.pi * middle.time / 10
    pair = {"a": np.sin(turn), "b": np.sin(turn) + np.cos(turn) / np.sqrt(inflation - 1)}
    fit = world(middle).fism.fit(xr.Dataset(pair), components=["a", "b"], q=0.0)
    assert bool(fit.status & Flag.COLLINEAR) == flagged


def test_components_need_no_labels(middle):
    x, bare = world(middle), middle[["anthropogenic", "natural"]].to_dataarray("component")
    bare = bare.drop_vars("component")
    found = x.fism.fit(bare, q=0.45).fism.project(bare).forced_upper
    xr.testing.assert_allclose(found, x.fism.fit(middle, q=0.45).fism.project(middle).forced_upper)
    assert x.fism.fit(bare).fism.project(bare).forced.notnull().all()
