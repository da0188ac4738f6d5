import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.support import no_compute
from validation.synthetic import annual, monthly

YEARS = np.arange(1750, 2101)


def forcing(years, **parts):
    data = {name: ("time", v + 0.0 * years, {"units": "W m-2"}) for name, v in parts.items()}
    return xr.Dataset(data, {"time": years})


def with_sums(f):
    f = f.assign(natural=f.solar + f.volcanic)
    return f.assign(total=f.natural + f.anthropogenic)


@pytest.fixture
def history():
    years = YEARS[YEARS <= 2020]
    human = 0.01 * (years - 1750)
    parts = {"anthropogenic": human, "solar": 0.1 * (years == 2020), "volcanic": 0.2}
    parts["volcanic"] -= 3.0 * (years == 2020)
    ends = {"anthropogenic_p05": human - 0.8, "anthropogenic_p95": human + 0.6}
    return with_sums(forcing(years, **parts, **ends))


@pytest.fixture
def scenarios():
    def one(rise):
        human = 2.4 + rise * (YEARS - 2020)
        ends = {"anthropogenic_p05": human - 0.3, "anthropogenic_p95": human + 0.3}
        return with_sums(forcing(YEARS, anthropogenic=human, solar=0, volcanic=0, **ends))

    return xr.concat([one(0.02), one(0.06)], "scenario").assign_coords(scenario=["low", "high"])


def test_the_history_stays_and_human_forcing_changes_as_the_scenario_does(history, scenarios):
    joined = xm.extend_forcing(history, scenarios)
    for name in ("low", "high"):
        past = joined.sel(scenario=name, time=history.time).drop_vars("scenario")
        xr.testing.assert_equal(past, history)
    later = {"time": slice(2020, None)}
    expected = scenarios.anthropogenic.sel(later) + 0.3
    xr.testing.assert_allclose(joined.anthropogenic.sel(later), expected)
    assert joined.anthropogenic.units == "W m-2"


@pytest.mark.parametrize("future", ["scenarios", "trend", "constant"])
def test_sums_stay_sums_within_their_range(history, scenarios, future):
    f = xm.extend_forcing(history, scenarios if future == "scenarios" else future)
    xr.testing.assert_allclose(f.natural, f.solar + f.volcanic)
    xr.testing.assert_allclose(f.total, f.natural + f.anthropogenic)
    assert ((f.anthropogenic_p05 < f.anthropogenic) & (f.anthropogenic < f.anthropogenic_p95)).all()


def test_an_eruption_at_the_join_passes_and_the_range_becomes_the_scenarios(history, scenarios):
    f = xm.extend_forcing(history, scenarios.sel(scenario="low"))
    assert f.volcanic.sel(time=2022) == pytest.approx(-2.8 * np.exp(-2))
    assert f.solar.sel(time=2025) == pytest.approx(0.1 / np.e)
    width = (f.anthropogenic - f.anthropogenic_p05).sel(time=[2025, 2100])
    np.testing.assert_allclose(width, [0.3 + 0.5 / np.e, 0.3], atol=1e-6)


def test_rules_hold_the_level_or_the_last_decades_change(history):
    held = xm.extend_forcing(history, "constant", end=2300)
    xr.testing.assert_allclose(held.isel(time=-1, drop=True), history.isel(time=-1, drop=True))
    history["anthropogenic"] = history.anthropogenic + 0.5 * (history.time > 2010)
    ahead = xm.extend_forcing(history, "trend").sel(time=2050)
    assert ahead.anthropogenic == pytest.approx(3.2 + 30 * 0.06)
    assert ahead.volcanic == pytest.approx(history.volcanic.mean().item())


def test_a_scenario_by_decades_that_starts_later_continues_a_monthly_history():
    history = monthly(np.full(30, 2.0), start="2012-01", calendar="360_day").rename("co2")
    future = xr.DataArray([3.0, 3.6, 4.2], {"year": [2015, 2025, 2035]})
    joined = xm.extend_forcing(history.assign_attrs(units="W/m2"), future, end=2030)
    assert joined.name == "co2" and joined.time.dt.calendar == "360_day"
    np.testing.assert_allclose(joined[29:].diff("time"), 0.06 / 12)


def test_each_series_goes_on_from_its_own_end_lazily():
    values = np.array([[1.0, 2, 3, 4], [1, 2, np.nan, np.nan], [np.nan] * 4])
    history = annual(values, ["estimate"], start=2000).assign_attrs(units="W m-2")
    with no_compute():
        joined = xm.extend_forcing(history.chunk(time=2), "constant", end=2010)
    np.testing.assert_array_equal(joined.sel(time=2010), [4, 2, np.nan])


def test_a_sum_that_the_scenario_lacks_is_made_of_its_terms():
    history = forcing(YEARS[:271], aerosol=-1.0, o3=0.4)
    rise = 0.001 * (YEARS - 2020)
    future = forcing(YEARS, aerosol_cloud_interactions=rise, aerosol_radiation_interactions=rise)
    joined = xm.extend_forcing(history, future)
    assert list(joined) == ["aerosol"] and joined.aerosol[-1] == pytest.approx(-1 + 0.16)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda h, s: xm.extend_forcing(h, "ssp245"), '"constant" or "trend"'),
        (lambda h, s: xm.extend_forcing(s, h), "Pass the history first"),
        (lambda h, s: xm.extend_forcing(h, s, end=2200), "ends in 2100"),
        (lambda h, s: xm.extend_forcing(h, "trend", end=10**9), "end must be a year"),
        (lambda h, s: xm.extend_forcing(h.solar, s.volcanic), "same name"),
        (lambda h, s: xm.extend_forcing(h.solar.assign_attrs(units="K"), s), "W m-2"),
        (lambda h, s: xm.extend_forcing(h, 3.0), "DataArray or a Dataset"),
    ],
)
def test_a_faulty_call_says_why(history, scenarios, call, message):
    with pytest.raises(ValueError, match=message):
        call(history, scenarios)


def test_igcc_meets_every_ssp_without_a_step(data_dir):
    history, ssps = xm.open_data("erf_igcc"), xm.open_data("erf_ar6")
    last = int(history.time[-1])
    joined = xm.extend_forcing(history, ssps).sel(time=[last, last + 1])
    assert abs(joined.total.diff("time")).max() < 0.1
    xr.testing.assert_allclose(joined.total, joined.anthropogenic + joined.natural, atol=1e-3)


def test_the_rules_have_their_own_ends(history):
    assert [xm.extend_forcing(history, rule).time[-1] for rule in ("trend", "constant")] == [
        2050,
        2500,
    ]


@pytest.mark.parametrize("future", ["trend", "constant", "scenario"])
def test_each_history_is_continued_from_its_own_end_as_if_alone(future):
    rng, years = np.random.default_rng(0), np.arange(1990, 2025)
    values = np.where(
        rng.random((2, 6, 35)) < 0.2, np.nan, rng.normal(0, 0.1, (2, 6, 35)).cumsum(2)
    )
    values[:, 1, -4:], values[:, 2, 1:], values[:, 3] = np.nan, np.nan, np.nan
    names = ("co2", "volcanic")
    history = xr.Dataset(
        {n: (("run", "time"), v) for n, v in zip(names, values, strict=True)}, {"time": years}
    )
    if future == "scenario":
        future = xr.Dataset(
            dict.fromkeys(names, ("time", np.linspace(1, 2, 18))), {"time": np.arange(2023, 2041)}
        )
    together = xm.extend_forcing(history, future, end=2040)
    assert together.isel(run=1, time=-1).notnull().all()
    for run in range(6):
        alone = xm.extend_forcing(history.isel(run=run), future, end=2040)
        xr.testing.assert_allclose(together.isel(run=run), alone)


def test_a_dim_sun_at_the_join_fades_as_slowly_as_a_bright_one(history, scenarios):
    joined = xm.extend_forcing(-history[["solar"]], scenarios.sel(scenario="low"))
    assert joined.solar.sel(time=2025) == pytest.approx(-0.1 / np.e)


def test_a_range_that_narrows_fast_closes_and_never_turns_over(history):
    width = np.where(YEARS <= 2020, 3.0, 0.1)
    future = forcing(YEARS, anthropogenic=0, anthropogenic_p05=-width, anthropogenic_p95=width)
    after = xm.extend_forcing(history, future).sel(time=2021)
    assert after.anthropogenic_p05 == after.anthropogenic == after.anthropogenic_p95
