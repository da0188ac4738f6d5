import numpy as np
import pytest
import xarray as xr
from scipy.signal import lfilter

import xclimmem as xm
from tests.support import no_compute
from tests.worlds import by_month, response, world
from validation.synthetic import monthly
from xclimmem.numerics.noise.processes import ArSum
from xclimmem.response.prior.priors import shipped

PERIODS = {"train": (1850, 2014), "test": (2081, 2099)}
YEARS = np.arange(1850, 2101)


def late(x):
    return x.sel(time=slice("2081", "2099")).mean("time")


@pytest.fixture(scope="module")
def drawn(middle):
    """Annual worlds drawn from the shipped prior: their forced paths, and those with noise."""
    prior, rng = shipped("fism"), np.random.default_rng(0)
    fit = xr.DataArray(rng.normal(size=251), {"time": YEARS}, name="tas").fism.fit(middle)
    weights = rng.multivariate_normal(prior.coefficient, prior.covariance, 1500)
    fits = fit.assign(coefficient=(("member", "term"), weights))
    forced = fits.fism.project(middle).forced.transpose("member", "time")
    noise = ArSum(prior.noise_timescale.values[None], prior.noise_variance.values[None])
    worlds = forced + rng.multivariate_normal(0 * YEARS, noise.covariance(YEARS)[0], 1500)
    return worlds.assign_attrs(units="K")


def test_a_hindcast_is_a_fit_and_a_projection_beside_the_plain_truth(middle):
    x = world(middle, last=2100, members=3)
    with no_compute():
        found = x.chunk(time=700, member=2).fism.hindcast(middle, **PERIODS)
    found, past = found.compute(), x.sel(time=slice("2014"))
    np.testing.assert_allclose(found.true, late(x) - x[:, :612].mean("time"), atol=2e-3)
    for name, options in {
        "fism": {},
        "record_alone": {"prior": None},
        "yuan2022": {"preset": "yuan2022"},
        "linear": {"q": 0},
    }.items():
        expected = late(past.fism.fit(middle, **options).fism.project(middle).forced)
        np.testing.assert_allclose(found.predicted.sel(predictor=name), expected, atol=2e-3)
    xr.testing.assert_allclose(found.error, found.predicted - found.true)


def test_samples_are_those_of_the_projection(middle, drawn):
    x, draws = drawn[:2], {"n_samples": 20, "seed": 3}
    fit = x.fism.fit(middle, period=PERIODS["train"])
    expected = fit.fism.project(middle, period=PERIODS["test"], **draws).realization
    found = x.fism.hindcast(middle, **PERIODS, **draws).realization
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_the_samples_of_a_late_record_fill_its_range(middle, drawn):
    found = drawn[0, 100:].fism.hindcast(middle, n_samples=1000, **PERIODS)
    ends = found.realization.quantile([0.05, 0.95])
    np.testing.assert_allclose(ends, [found.lower, found.upper], atol=0.12)


def test_the_baselines_are_the_mean_and_the_regression_across_the_priors_worlds(middle, drawn):
    found = drawn.fism.hindcast(middle, **PERIODS)
    trend = np.polyfit(YEARS[131:165], drawn.values[:, 131:165].T, 1)[0]
    line = np.polyval(np.polyfit(trend, found.true, 1), trend)
    np.testing.assert_allclose(
        found.predicted.sel(predictor="no_record"), found.true.mean(), atol=0.05
    )
    assert (found.predicted.sel(predictor="trend") - line).std() < 0.1 * line.std()
    errors = found.error.sel(predictor=["fism", "trend", "no_record"])
    assert (np.diff((errors**2).mean("member")) > 0).all()


@pytest.mark.parametrize(
    ("first", "test"), [(1850, (2081, 2099)), (1850, (2015, 2024)), (1960, (2040, 2042))]
)
def test_the_range_holds_its_share_of_the_priors_worlds(middle, drawn, first, test):
    x = drawn.sel(time=slice(first, None))
    found = x.fism.hindcast(middle, train=(1850, 2014), test=test, confidence=0.8)
    assert 0.77 < ((found.lower < found.true) & (found.true < found.upper)).mean() < 0.83


def test_a_series_that_cannot_be_scored_is_nan_with_a_reason_beside_the_others(middle, drawn):
    x = drawn[:4].copy()
    x[1], x[2, 200:], x[3, 60:70] = np.nan, np.nan, np.nan
    found = x.fism.hindcast(middle, **PERIODS)
    assert xm.explain(found.status).values.tolist() == ["", "all_missing", "too_short", "gaps"]
    assert found.drop_vars("status").isel(member=[1, 2]).to_dataarray().isnull().all()
    for k in (0, 3):
        xr.testing.assert_allclose(found.isel(member=k), x[k].fism.hindcast(middle, **PERIODS))


def test_decades_are_scored_as_their_years_are(middle, drawn):
    years = drawn[:20, :250]
    decades = years.coarsen(time=10).mean().assign_coords(time=YEARS[5::10])
    coarse, fine = (
        x.fism.hindcast(middle, train=(1850, 2019), test=(2080, 2099)) for x in (decades, years)
    )
    np.testing.assert_allclose(coarse.true, fine.true, atol=0.02)
    assert abs(coarse.error - fine.error).sel(predictor="fism").mean() < 0.15
    np.testing.assert_allclose(coarse.upper - coarse.lower, fine.upper - fine.lower, rtol=0.35)


def test_the_range_of_the_record_alone_holds_its_own_noise(middle):
    x = world(middle, last=2020, members=150, q=0.3).rename("rain").assign_attrs(units="mm")
    found = x.fism.hindcast(middle, train=(1850, 2000), test=(2018, 2019), q=0.3)
    assert 0.8 < ((found.lower < found.true) & (found.true < found.upper)).mean() < 0.97
    assert found.predicted.sel(predictor=["no_record", "trend"]).isnull().all()


def test_each_predictor_wins_in_its_own_world(middle):
    total = by_month(middle.anthropogenic + middle.natural, 3012)
    total -= total[:612].mean()
    kept = np.exp(-1 / (12 * np.array([4, 250])))
    boxes = sum(w * lfilter([1 - k], [1, -k], total) for w, k in zip((0.6, 0.4), kept, strict=True))
    worlds = {"fism": response(middle, 3012), "linear": 0.5 * total, "two_box": 0.8 * boxes}
    x = monthly(np.array(list(worlds.values())), ("world",))
    error = x.fism.hindcast(middle, q=0.45, **PERIODS).error
    # Two rivals measure q, for which these worlds have no noise.
    assert error.drop_sel(predictor=["record_alone", "yuan2022"]).notnull().all()
    assert abs(error.sel(predictor=[*worlds])).idxmin("predictor").values.tolist() == [*worlds]
    assert abs(error).min("predictor").max() < 0.02


def test_nothing_of_the_test_period_reaches_the_prediction(middle):
    x = world(middle, last=2100)
    spoilt = x.where(x.time.dt.year <= 2014, x + 1 + np.sin(np.arange(3012) * np.pi / 6))
    plain, moved = (
        v.fism.hindcast(middle, global_record=v, **PERIODS).drop_vars("status") for v in (x, spoilt)
    )
    xr.testing.assert_allclose(plain[["predicted", "lower"]], moved[["predicted", "lower"]])
    assert moved.true - plain.true == pytest.approx(1)


def test_a_part_year_and_a_late_start_do_not_bias_the_score(middle):
    x = monthly(288 + response(middle, 3012) + 10 * np.cos(np.arange(3012) * np.pi / 6))
    x = x.sel(time=slice("1950", "2081-03"))
    found = x.fism.hindcast(middle, q=0.45, **PERIODS)
    assert found.true == pytest.approx(response(middle, 3012)[2772:2775].mean(), abs=0.05)
    assert abs(found.error.sel(predictor="fism")) < 0.05


def test_the_truth_does_not_depend_on_the_training_years(middle):
    x = world(middle, last=2100)
    early, late = (
        x.fism.hindcast(middle, train=(y, 2014), test=(2081, 2099)) for y in (1850, 1979)
    )
    assert late.true == pytest.approx(early.true.item(), abs=1e-9)


def test_a_rival_that_needs_more_years_does_not_stop_the_others(middle, drawn):
    error = drawn[0].fism.hindcast(middle, train=(1990, 2014), test=(2081, 2099)).error
    assert error.predictor[error.isnull()].values.tolist() == ["record_alone", "yuan2022"]


def test_a_record_is_scored_under_each_scenario_and_a_run_under_its_own(forcing, middle):
    x = world(middle, last=2100)
    both, own = (x.fism.hindcast(f, **PERIODS) for f in (forcing, middle))
    xr.testing.assert_allclose(both.sel(scenario="middle", drop=True), own)
    with pytest.raises(ValueError, match=r"'middle'.*'high'"):
        x.assign_coords(scenario="middle").fism.hindcast(forcing.sel(scenario="high"), **PERIODS)


def test_one_series_of_forcing_serves_every_predictor(middle):
    found = world(middle, last=2100).fism.hindcast(middle.anthropogenic, **PERIODS)
    assert abs(found.error.sel(predictor="record_alone")) < 0.5
    assert found.error.notnull().all()


@pytest.mark.parametrize(
    ("test", "message"), [((2000, 2014), "overlap"), ((2081, 2099), "outside")]
)
def test_periods_that_cannot_be_scored_are_refused(middle, test, message):
    with pytest.raises(ValueError, match=message):
        world(middle).fism.hindcast(middle, train=(1850, 2005), test=test)
