import numpy as np
import pytest
import xarray as xr
from scipy.stats import norm, t

import xclimmem as xm
from tests.support import no_compute
from tests.worlds import response, world
from xclimmem import Flag

LATE = (2081, 2100)
FORCED = ["parameters", "forcing", "method"]
FITS = pytest.mark.parametrize("options", [{}, {"prior": None}, {"preset": "yuan2022"}])


@FITS
def test_a_period_is_the_mean_of_its_steps(middle, options):
    fit = world(middle, members=2).fism.fit(middle, **options)
    with no_compute():
        found = fit.chunk(member=1).fism.project(middle, period=(2041, 2060), n_samples=3)
    series = fit.fism.project(middle, n_samples=3).sel(time=slice("2041", "2060")).mean("time")
    assert "time" not in found.dims
    assert found.forced.baseline == found.realization.baseline == [1850, 1900]
    for name in ("forced", "realization"):
        np.testing.assert_allclose(found[name], series[name], atol=1e-10)


@FITS
def test_the_range_is_that_of_the_forced_samples(middle, options):
    fit = world(middle).memory.annual_mean().fism.fit(middle, **options)
    for choice in ({"period": LATE}, {"end": 2050}):
        found = fit.fism.project(
            middle, n_samples=3000, sources=FORCED, from_record=False, **choice
        )
        reach = norm.ppf(0.95) * found.realization.std("sample")
        np.testing.assert_allclose(found.forced_upper - found.forced, reach, rtol=0.05)
        np.testing.assert_allclose(found.forced - found.forced_lower, reach, rtol=0.05)


def test_a_monthly_range_is_that_of_its_year(middle):
    fit = world(middle).fism.fit(middle)
    months, year = (
        fit.fism.project(middle).sel(time="2070"),
        fit.fism.project(middle, period=(2070, 2070)),
    )
    assert months.forced_upper.mean() == pytest.approx(year.forced_upper)


def test_the_range_of_one_sensitivity_is_students(middle):
    fit = world(middle).fism.fit(middle.anthropogenic, q=0.45)
    found = fit.fism.project(middle.anthropogenic, period=LATE, confidence=0.95)
    expected = 1 + t.ppf(0.975, 10) * fit.sensitivity_error / fit.sensitivity
    assert found.forced_upper / found.forced == pytest.approx(float(expected), rel=1e-4)
    for ends in (fit.fism.tcr(quantiles=[0.5, 0.975]), fit.fism.ecs(quantiles=[0.5, 0.975])):
        assert ends[1] / ends[0] == pytest.approx(float(expected), rel=1e-4)


def test_the_error_of_q_counts_as_new_fits_at_its_ends_do(middle):
    x = world(middle)
    fit = x.fism.fit(middle, prior=None)
    fit["sensitivity_error"] *= 0
    ends = x.fism.fit(middle, q=fit.q + fit.q_error * xr.DataArray([-1.96, 1.96], dims="end"))
    found = fit.fism.project(middle, period=LATE, confidence=0.95)
    width = abs(ends.fism.project(middle, period=LATE).forced.diff("end")).item()
    assert found.forced_upper - found.forced_lower == pytest.approx(width, rel=1e-3)
    tcr = fit.fism.tcr(quantiles=[0.025, 0.975]).diff("quantile").item()
    assert tcr == pytest.approx(float(abs(ends.fism.tcr().diff("end")).item()), rel=1e-3)


def test_correlated_sensitivities_give_the_range_of_their_sum(middle):
    early = 0.3 * np.tanh((middle.time - 1950) / 40)
    split = middle.assign(a=middle.anthropogenic / 2 + early, b=middle.anthropogenic / 2 - early)
    fit = world(middle, members=300).fism.fit(split, components=["a", "b", "natural"], q=0.45)
    for order in (fit, fit.isel(component=[2, 0, 1])):
        found = order.fism.project(split, period=(2005, 2014))
        truth = response(middle, 1980)[-120:].mean()
        assert 0.85 < ((found.forced_lower < truth) & (truth < found.forced_upper)).mean() < 0.96


def test_a_rise_of_forcing_under_a_watt_informs_no_fit_to_the_record_alone(middle):
    x, human = world(middle), middle.anthropogenic
    last = int(human.time[human - human.sel(time=1850) > 1][0])
    short, long = (x.fism.fit(middle, period=(1850, last + n), q=0.45) for n in (-2, 1))
    assert (short.status, long.status) == (Flag.UNINFORMED, 0)
    assert short.fism.tcr().isnull()
    assert x.fism.fit(middle.natural / 10, q=0.45).status == 0


def test_eruptions_are_no_rise_of_forcing(middle):
    x, total = world(middle), middle.anthropogenic + middle.natural
    early, whole = (x.fism.fit(total, period=(1900, last), q=0.45) for last in (1940, 2014))
    assert (early.status, whole.status) == (Flag.UNINFORMED, 0)


def test_a_projection_does_not_depend_on_where_it_ends(middle):
    fit = world(middle).fism.fit(middle)
    short, long = fit.fism.project(middle, end=2050), fit.fism.project(middle)
    xr.testing.assert_allclose(short, long.sel(time=short.time), rtol=1e-10, atol=1e-10)
    past = fit.fism.project(middle.sel(time=slice(1990)), end=1990, n_samples=1)
    np.testing.assert_allclose(past.realization[0], fit.warming.sel(time=past.time))


def test_ecs_is_where_a_doubling_settles():
    model = xm.response_model(q=0.5, sensitivity=0.04, offset=0)
    years = np.arange(1850, 2301)
    step = xr.DataArray(3.93 * (years > 1901), {"time": years})
    assert model.fism.ecs() == pytest.approx(
        float(model.fism.project(step, period=(2300, 2300)).forced)
    )
    assert model.assign(memory_length=np.inf).fism.ecs(quantiles=[0.05]) == np.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit, f: fit.project(f, confidence=90), "between 0 and 1"),
        (lambda fit, f: fit.project(f, period=(1800, 1900)), "within 1850"),
        (lambda fit, f: fit.project(f, period=(2100, 2081)), "first and a last"),
        (lambda fit, f: fit.project(f, period=(2100, 2120)), "ends in 2100"),
        (lambda fit, f: fit.uncertainty(f, n_samples=10**9), "limit of 100,000"),
        (lambda fit, f: fit.tcr(quantiles=[5, 95]), "between 0 and 1"),
    ],
)
def test_a_faulty_call_says_why(middle, call, message):
    with pytest.raises(ValueError, match=message):
        call(world(middle).fism.fit(middle).fism, middle)
