import numpy as np
import pytest
import xarray as xr
from scipy import ndimage, signal

import xclimmem as xm
from tests.support import no_compute
from tests.worlds import from_the_prior, world
from validation.synthetic import annual
from xclimmem import Flag
from xclimmem.response.fitting.smoothing import Smoothing

LATE = (2081, 2100)


def running(x, width, **options):
    return x.rolling(time=width, center=True, **options).mean().assign_attrs(x.attrs)


def decades(x, method):
    return x.coarsen(time=10, boundary="trim").mean().interp(time=x.time, method=method)


FILTERS = {
    "5 years": lambda x: running(x, 5),
    "20 years": lambda x: running(x, 20),
    "11 years, to the ends": lambda x: running(x, 11, min_periods=1),
    "11 years, rounded": lambda x: running(x, 11).round(2),
    "Gaussian": lambda x: x.copy(data=ndimage.gaussian_filter1d(x, 3)),
    "local parabolas": lambda x: x.copy(data=signal.savgol_filter(x, 21, 2)),
    "Butterworth": lambda x: x.copy(data=signal.filtfilt(*signal.butter(4, 0.1), x)),
    "decades joined by lines": lambda x: decades(x, "linear"),
    "decades held": lambda x: decades(x, "nearest"),
}


def has(result, flag):
    return result.status & int(flag) > 0


def late(x, forcing, **options):
    return x.fism.fit(forcing, **options).fism.project(forcing, period=LATE)


def rms(error):
    return float(np.sqrt((error**2).mean()))


@pytest.fixture(scope="module")
def places(middle):
    """Records to 2019 with the noise of a region, and their forced warming late in the century."""
    x, forced, _ = from_the_prior(middle, 200)
    noisy = x.copy(data=forced.values + 4 * (x.values - 287 - forced.values))[:, :170]
    return noisy.assign_coords(time=np.arange(1850, 2020)), forced[:, -20:].mean("time")


@pytest.mark.parametrize("name", FILTERS)
def test_a_smoothed_record_projects_about_as_well_as_the_raw_one(places, middle, name):
    x, truth = places
    raw, found = late(x, middle), late(FILTERS[name](x).assign_attrs(units="K"), middle)
    assert not has(raw, Flag.SMOOTHED).any()
    assert has(found, Flag.SMOOTHED).mean() > 0.95
    assert found.forced.notnull().mean() > 0.98
    assert rms(found.forced - truth) < 1.4 * rms(raw.forced - truth)
    assert ((found.forced_lower < truth) & (truth < found.forced_upper)).mean() > 0.85


def test_greenlands_twenty_year_means_warm_as_its_months_do(data_dir, erf):
    path = data_dir / "records/berkeley_countries/greenland.txt"
    months, forcing = xm.read(path), erf.sel(scenario="ssp245")
    smooth = months.copy(data=np.loadtxt(path, comments="%", encoding="latin-1")[:, 10])
    raw, found = late(months, forcing), late(smooth, forcing)
    assert has(found, Flag.SMOOTHED)
    assert not has(raw, Flag.SMOOTHED)
    assert float(found.forced) == pytest.approx(float(raw.forced), abs=1)


@pytest.mark.parametrize("years", [40, 170])
@pytest.mark.parametrize("memory", [0, 0.6, 0.9, 0.99])
def test_raw_noise_is_not_taken_for_smoothed_however_long_its_memory(middle, memory, years):
    shocks = np.random.default_rng(1).normal(0, 0.1, (400, 170))
    x = annual(signal.lfilter([1], [1, -memory], shocks), ("member",))[:, -years:]
    assert has(x.fism.fit(middle), Flag.SMOOTHED).mean() < 0.005


def test_what_rests_on_the_noise_is_nan_for_the_smoothed_series_alone(middle):
    raw = world(middle, last=2020)
    x = xr.concat([raw, running(raw, 12), running(raw, 120)], "kind")
    with no_compute():
        lazy = x.chunk(kind=1).fism.fit(middle)
    fit = x.fism.fit(middle)
    xr.testing.assert_allclose(lazy.coefficient, fit.coefficient)
    forced = fit.fism.project(middle, period=LATE).forced
    np.testing.assert_allclose(forced, float(forced[0]), rtol=0.1)
    results = {
        "expected": fit.fism.forecast(middle, n_samples=2),
        "realization": fit.fism.project(middle, period=LATE, n_samples=2),
        "sensitivity": x.fism.fit(middle, prior=None),
    }
    for name, result in results.items():
        assert has(result, Flag.NEEDS_RAW).values.tolist() == [False, True, True]
        assert result[name].isel(kind=0).notnull().all()
        assert result[name].isel(kind=[1, 2]).isnull().all()


def test_a_hindcast_of_a_smoothed_record_keeps_its_skill(middle):
    x = from_the_prior(middle, 100)[0]
    years = {"train": (1850, 2014), "test": (2071, 2090)}
    raw, found = (y.fism.hindcast(middle, **years) for y in (x, running(x, 11)))
    assert rms(found.error.sel(predictor="fism")) < 1.2 * rms(raw.error.sel(predictor="fism"))


def test_the_model_is_smoothed_by_the_running_mean_and_keeps_the_last_step():
    smoothing, steps = Smoothing(5, last=21), np.arange(30.0)
    assert steps[smoothing.kept].tolist() == [1, 5, 9, 13, 17, 21, 25, 29]
    np.testing.assert_allclose(smoothing(steps[None])[0], steps[smoothing.kept])
    # Means of five white values have a variance of 1/5, and four steps apart share one value.
    np.testing.assert_allclose(smoothing(smoothing(np.eye(30)).T)[2, 1:5], [0.04, 0.2, 0.04, 0])


def test_a_seasonal_cycle_that_is_left_in_is_no_smoothing(middle):
    assert world(middle).fism.fit(middle, deseasonalize=False).status == 0


def test_the_calm_mean_of_an_ensemble_is_raw(data_dir, erf):
    runs = xm.open_data("cmip6_annual")
    means = runs.mean("member", keep_attrs=True)
    for x in (means.sel(time=slice(2015, 2100)), means.mean("model", keep_attrs=True)):
        assert not has(x.fism.fit(erf), Flag.SMOOTHED).any()


def test_the_months_of_an_equatorial_ocean_are_raw(data_dir, erf):
    assert not has(xm.open_data("cmip6_regions").fism.fit(erf), Flag.SMOOTHED).any()


@pytest.mark.parametrize("name", ["5 years", "Gaussian", "decades joined by lines"])
def test_the_stretches_either_side_of_a_gap_both_show_the_filter(places, middle, name):
    x = FILTERS[name](places[0]).assign_attrs(units="K")
    holed = x.where((x.time < 1910) | (x.time > 1950))
    assert has(holed.fism.fit(middle), Flag.SMOOTHED).mean() > 0.8
