import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.support import no_compute
from validation.synthetic import annual, monthly


def parts(per_year, last):
    """Human forcing that rises by 0.02 W m-2 a year, and eruptions that fade within a few."""
    years = 1850 + np.arange(per_year * (last - 1849)) / per_year
    eruptions = (1883, 1912, 1963, 1982, 1991)
    natural = sum(-3 * np.exp(-abs(years - year)) * (years >= year) for year in eruptions)
    series = annual if per_year == 1 else monthly
    both = {"anthropogenic": series(0.02 * (years - 1850)), "natural": series(natural)}
    return xr.Dataset(both).drop_attrs()


@pytest.mark.parametrize("per_year", [1, 12])
@pytest.mark.parametrize("last", [1963, 1966, 1973, 1991, 1992, 1994, 2001])
def test_a_total_goes_on_as_the_sum_of_its_parts_does(per_year, last):
    history = parts(per_year, last)
    apart = xm.extend_forcing(history, "trend", end=last + 10)
    total = xm.extend_forcing(history.anthropogenic + history.natural, "trend", end=last + 10)
    np.testing.assert_allclose(total, apart.anthropogenic + apart.natural, atol=0.15)


def test_an_eruption_at_the_join_of_a_total_does_not_stay_in_the_scenario():
    history, future = parts(1, 1991), parts(1, 2050)
    total = (history.anthropogenic + history.natural).rename("total")
    calm = (future.anthropogenic + history.natural.mean()).rename("total")
    assert xm.extend_forcing(total, calm)[-1] == pytest.approx(calm[-1].item(), abs=0.05)
    same = (future.anthropogenic + future.natural).rename("total")
    np.testing.assert_allclose(xm.extend_forcing(total, same), same)


def test_each_total_goes_on_from_its_own_end_lazily():
    whole = parts(1, 2001).to_dataarray().sum("variable")
    ends = (142, 117, 152)
    several = xr.concat([whole.where(np.arange(152) < end) for end in (*ends, 0)], "run")
    with no_compute():
        together = xm.extend_forcing(several.chunk(run=3), "trend", end=2010)
    for run, end in enumerate(ends):
        alone = xm.extend_forcing(whole[:end], "trend", end=2010)
        np.testing.assert_allclose(together.isel(run=run), alone)
    assert together.isel(run=-1).isnull().all()


@pytest.mark.parametrize(("last", "lag"), [(1964, 0), (1992, 0), (1994, 2), (2002, 0)])
def test_a_forecast_on_a_total_is_that_on_its_parts(data_dir, last, lag):
    erf = xm.open_data("erf_ar6").sel(scenario="ssp245", drop=True).sel(time=slice(last - lag))
    tas = xm.open_data("hadcrut5").sel(time=slice(None, str(last)))
    apart, total = (
        tas.fism.fit(f).fism.forecast(f).expected[-12:].mean().item()
        for f in (erf, erf.total.rename("erf"))
    )
    assert total == pytest.approx(apart, abs=0.1)


def test_a_quiet_ending_keeps_its_last_ten_years_change(data_dir):
    total = xm.open_data("erf_ar6").total.sel(scenario="ssp245", time=slice(2019))
    expected = 2 * total.sel(time=2019).item() - total.sel(time=2009).item()
    assert xm.extend_forcing(total, "trend", end=2029)[-1] == pytest.approx(expected)


@pytest.mark.parametrize("last", [2034, 2035, 2040, 2045])
def test_a_step_that_has_lasted_stays(data_dir, last):
    total = xm.open_data("erf_ar6").total.sel(scenario="ssp245", time=slice(2060))
    stepped = (total - 2 * (total.time >= 2030)).rename("total")
    np.testing.assert_allclose(xm.extend_forcing(stepped.sel(time=slice(last)), total), stepped)
