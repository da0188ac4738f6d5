import numpy as np
import pytest
import xarray as xr

from tests.support import no_compute
from validation.scores import coverage
from validation.synthetic import annual, arfima, broken, fgn, monthly, rain, runs
from xclimmem import Flag

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(("make", "alpha"), [(arfima, 0.5), (arfima, 1.1), (fgn, 0.8)])
def test_one_power_law_is_rejected_at_the_level(make, alpha):
    p_values = annual(make(alpha, (2000, 171)), ["run"]).memory.crossover().p_value
    assert 0.03 <= (p_values < 0.05).mean() <= 0.08
    assert float(p_values.mean()) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(("short", "long", "period"), [(1.4, 0.5, 20), (0.6, 1.1, 40)])
def test_a_break_is_found_with_its_two_exponents(short, long, period):
    result = runs(broken(short, long, period, (300, 2052))).memory.crossover()
    assert (result.p_value < 0.05).mean() > 0.95
    assert float(result.alpha_short.mean()) == pytest.approx(short, abs=0.06)
    assert float(result.alpha_long.mean()) == pytest.approx(long, abs=0.06)
    assert coverage(result, short, "alpha_short") > 0.85
    assert coverage(result, long, "alpha_long") > 0.85
    # A window of order 2 responds most to periods of about two thirds of its length.
    assert np.median(result.crossover_scale) == pytest.approx(1.6 * period, rel=0.15)
    assert 0.9 < coverage(result, 1.6 * period, "crossover_scale") < 0.995
    assert np.log(result.fitted / result.fluctuation).std() < 0.1


def test_rare_downpours_make_no_crossover():
    x = runs(rain("Desert rain", (400, 600)))
    result = x.memory.crossover()
    assert 0.02 < (result.p_value < 0.05).mean() < 0.085
    xr.testing.assert_identical(
        x[:40].chunk(run=7).memory.crossover().compute(), result.isel(run=slice(40))
    )


def test_the_range_is_all_that_was_tried_without_a_break():
    result = runs(arfima(0.8, (40, 2052))).memory.crossover()
    result = result.isel(run=result.p_value > 0.3)
    assert set(result.crossover_scale_lower.round().values) == {20}
    assert set(result.crossover_scale_upper.round().values) == {226}


def test_it_is_lazy_and_each_series_stands_alone():
    x = runs(broken(1.2, 0.6, 30, (5, 600)))
    x[1, 7::9], x[2, :500], x[3] = np.nan, np.nan, np.nan
    with no_compute():
        lazy = x.chunk(run=2, time=200).memory.crossover()
    result = x.memory.crossover()
    xr.testing.assert_identical(lazy.compute(), result)
    assert Flag.TOO_SHORT in Flag(int(result.status[2]))
    assert result.p_value.notnull().values.tolist() == [True, True, False, False, True]
    assert result.alpha[0] == x[0].memory.dfa().alpha


def test_too_few_scales_are_refused():
    with pytest.raises(ValueError, match="at least 136 steps"):
        monthly(arfima(0.8, 135)).memory.crossover()
    with pytest.raises(ValueError, match="List more"):
        monthly(arfima(0.8, 600)).memory.crossover(scales=[10, 20, 40])
