import numpy as np
import pytest
import xarray as xr

from tests.worlds import scenarios
from validation.synthetic import annual, arfima
from xclimmem.core.time.axis import TimeAxis
from xclimmem.forcing.components import components_of
from xclimmem.forcing.parts import agents, terms_of
from xclimmem.forcing.reading import check_scenario, matched
from xclimmem.forcing.steps import interpolated

FORCING = scenarios()
MIDDLE = FORCING.sel(scenario="middle", drop=True)
RUN = annual(0.1 * arfima(0.6, 251)) + 0.5 * FORCING.anthropogenic.sel(scenario="high", drop=True)
RUN.attrs = {"units": "K"}
CALLS = {
    "fit": lambda x, f: x.fism.fit(f).sensitivity,
    "unforced": lambda x, f: x.memory.unforced(f).coefficient,
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_call
@pytest.mark.parametrize("marker", [-999, -99.9, 99.99, 9999, 1e20, np.inf])
def test_a_marker_in_a_forcing_is_a_gap(call, marker):
    def with_hole(value):
        return MIDDLE.assign(natural=MIDDLE.natural.where(MIDDLE.time != 1950, value))

    expected = call(RUN, with_hole(np.nan))
    assert expected.notnull().all()
    xr.testing.assert_allclose(call(RUN, with_hole(marker)), expected)
    xr.testing.assert_allclose(call(RUN, with_hole(marker).chunk()).compute(), expected)


def test_the_greatest_eruptions_stay():
    volcanic = annual(np.where(np.arange(1000) == 407, -32.8, 0.0), start=850)
    kept = components_of(volcanic.assign_attrs(units="W m-2"), None)
    np.testing.assert_array_equal(kept[0], volcanic)


def test_co2_in_ppm_is_no_forcing():
    ppm = (278 * np.exp(MIDDLE.anthropogenic / 5.35)).drop_attrs()
    for given in (ppm, ppm - 278):
        with pytest.raises(ValueError, match="CO₂ in ppm"):
            RUN.fism.fit(given)
    assert RUN.fism.fit(ppm.chunk()).sensitivity.isnull()
    assert RUN.memory.unforced(ppm).coefficient > 0


def test_the_ends_of_a_range_are_no_components():
    ranged = MIDDLE.drop_vars("natural")
    for given in (ranged, ranged.to_dataarray("component")):
        assert RUN.memory.unforced(given).component.values.tolist() == ["anthropogenic"]


@each_call
@pytest.mark.parametrize(
    "label",
    [
        lambda x, name: x.assign_attrs(experiment_id=name),
        lambda x, name: x.assign_coords(scenario=name),
        lambda x, name: x.assign_coords(experiment_id=name),
    ],
)
def test_a_run_gets_its_own_scenario_and_no_other(call, label):
    expected = call(RUN, FORCING.sel(scenario="high", drop=True))
    np.testing.assert_allclose(call(label(RUN, "high"), FORCING), expected)
    with pytest.raises(ValueError, match="'high' after 2014"):
        call(label(RUN, "high"), FORCING.sel(scenario="middle"))
    for forcing in (FORCING, FORCING.sel(scenario="middle"), MIDDLE):
        with pytest.raises(ValueError, match="1pctCO2"):
            call(label(RUN[:150], "1pctCO2"), forcing)


def test_scenarios_part_after_2014_and_a_single_forcing_run_takes_its_own_series():
    high, middle = RUN.assign_coords(scenario="high"), FORCING.sel(scenario="middle")
    assert high.sel(time=slice(2014)).memory.unforced(middle).status == 0
    with pytest.raises(ValueError, match="after 2014"):
        high.sel(time=slice(2015)).memory.unforced(middle)
    assert RUN.assign_coords(scenario="hist-GHG").memory.unforced(MIDDLE.anthropogenic).status == 0


def test_ten_years_are_bridged_and_eleven_are_not():
    grid = TimeAxis.of(annual(np.zeros(22), start=2000))
    sparse = xr.DataArray([0.0, 1.0, 5.0], {"time": [2000, 2010, 2021]})
    expected = np.r_[np.arange(11) / 10, np.full(10, np.nan), 5]
    np.testing.assert_allclose(interpolated(sparse, grid), expected)


def test_a_sum_is_made_of_each_agent_once_or_not_at_all():
    have = ["co2", "ch4", "n2o", "other_wmghg", "nonco2_wmghg", "aerosol_cloud_interactions"]
    assert terms_of("wmghg", have) == ["co2", "nonco2_wmghg"]
    assert terms_of("wmghg", have[:4]) == have[:4]
    assert terms_of("wmghg", have[:3]) == terms_of("aerosol", have) == []
    assert agents("co2") < agents("wmghg") < agents("anthropogenic") < agents("total")


@pytest.mark.parametrize(
    "time", [20 + 10 * np.arange(60), 0.37 * np.arange(60)], ids=["10", "0.37"]
)
def test_a_forcing_on_the_datas_own_long_steps_is_taken_as_it_is(time):
    forcing = xr.DataArray(arfima(0.8, 60), {"time": time})
    found = (3 * forcing + 1)[5:].memory.unforced(forcing)
    np.testing.assert_allclose([found.coefficient.item(), found.intercept], [3, 1])


def test_a_natural_run_may_take_the_real_worlds_forcing_and_a_greenhouse_run_may_not():
    eruptions = components_of(MIDDLE, ["natural"])
    check_scenario(eruptions, RUN.assign_coords(scenario="hist-nat"), 2014)
    with pytest.raises(ValueError, match="'hist-GHG', but the forcing is the real world's"):
        check_scenario(eruptions, RUN.assign_coords(scenario="hist-GHG"), 2014)


def test_a_historical_run_gets_only_the_years_that_scenarios_share():
    found = matched(FORCING.anthropogenic, RUN.assign_coords(scenario="historical"), "time")
    np.testing.assert_array_equal(found.dropna("time"), MIDDLE.anthropogenic.sel(time=slice(2014)))
