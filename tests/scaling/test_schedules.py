"""Records of summers or of weekdays all get a result, and it is that of the whole record."""

import numpy as np
import pytest
import xarray as xr

from validation.synthetic import arfima, daily, runs
from xclimmem import Flag

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def summers(alpha, count=150, seed=3):
    x = runs(arfima(alpha, (count, 1440), seed))
    return x.where(x.time.dt.month.isin([6, 7, 8]))


def weekdays(alpha, count=150):
    x = daily(arfima(alpha, (count, 3650), 3), ["run"])
    return x.where(np.arange(3650) % 7 < 5 * xr.ones_like(x.time, int))


@pytest.mark.parametrize("alpha", [0.5, 0.8])
@pytest.mark.parametrize("method", ["dfa", "whittle"])
@pytest.mark.parametrize("schedule", [summers, weekdays])
def test_every_series_has_an_unbiased_exponent(schedule, method, alpha):
    result = getattr(schedule(alpha).memory, method)()
    assert result.alpha.notnull().all()
    assert abs(result.alpha.mean() - alpha) < 0.04
    assert ((result.alpha_lower < alpha) & (alpha < result.alpha_upper)).mean() > 0.88


@pytest.mark.parametrize("method", ["dfa", "haar"])
def test_white_summers_are_white_on_average(method):
    assert abs(getattr(summers(0.5, 600).memory, method)().alpha.mean() - 0.5) < 0.025


@pytest.mark.parametrize("method", ["dfa", "haar", "whittle"])
@pytest.mark.parametrize(("months", "years"), [([1, 7], 50), ([7, 8], 50), ([7], 150)])
def test_no_series_on_a_sparse_schedule_has_an_exponent(months, years, method):
    x = runs(arfima(0.5, (20, 12 * years)))
    result = getattr(x.where(x.time.dt.month.isin(months)).memory, method)()
    assert result.alpha.isnull().all() and (result.status & Flag.LONG_GAP).all()


@pytest.mark.parametrize("method", ["dfa", "haar", "crossover", "mfdfa", "trend_test"])
def test_absent_steps_and_nan_give_the_same(method):
    x = summers(0.7, 6)
    x[0, 300:340] = np.nan
    padded, absent = (getattr(y.memory, method)() for y in (x, x.dropna("time", how="all")))
    assert not any(Flag(int(status)).fatal for status in padded.status)
    xr.testing.assert_allclose(padded, absent)


def test_the_shortest_window_holds_as_many_values_as_in_a_whole_record():
    whole = runs(arfima(0.7, (1, 1440)))
    mixed = xr.concat([whole, summers(0.7, 1)], "run").memory.dfa()
    assert mixed.fluctuation.notnull().idxmax("scale").values.tolist() == [10, 40]
    xr.testing.assert_allclose(mixed.isel(run=[0]), whole.memory.dfa())
    assert summers(0.7, 1).memory.dfa(scales=[6, 12, 24]).status & Flag.LONG_GAP


@pytest.mark.parametrize("test", ["trend_test", "crossover", "mfdfa", "correlate", "compare"])
def test_the_tests_keep_their_level_on_summers(test):
    others = [summers(0.7, seed=4)] if test in ("correlate", "compare") else []
    p_value = getattr(summers(0.7).memory, test)(*others).p_value
    assert p_value.notnull().all()
    assert (p_value < 0.05).mean() < 0.1 and 0.35 < p_value.mean() < 0.65


def test_fifteen_summers_have_a_trend():
    x = summers(0.5, 1)[0, :180] + np.arange(180) / 12
    assert x.memory.trend_test().slope == pytest.approx(10, abs=1)


@pytest.mark.parametrize(("baseline", "years"), [("auto", 51), ((1850, 1879), 30)])
def test_summers_fill_a_baseline(baseline, years):
    x = summers(0.7, 20) + np.arange(1440) / 500
    parts = x.fism.decompose(baseline=baseline, deseasonalize=False)
    xr.testing.assert_allclose(parts.anomaly, x - x[:, : 12 * years].mean("time"))
    assert (parts.direct_response.notnull() == x.notnull()).all()
