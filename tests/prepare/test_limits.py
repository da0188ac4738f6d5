"""Each threshold of the preparation lies where the manual says: a case on either side of it."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import xclimmem as xm
from validation.synthetic import annual, monthly
from xclimmem.core.missing import without_markers


def noise(n):
    return np.random.default_rng(0).standard_normal(n)


@pytest.mark.parametrize(("start", "last"), [(1881, 1900), (1882, 1911), (1800, 1900)])
def test_twenty_years_make_the_preindustrial_baseline_and_else_thirty_do(start, last):
    x = annual(noise(150), start=start)
    assert_allclose(x.memory.anomalies(), x - x.sel(time=slice(1850, last)).mean(), atol=1e-14)


@pytest.mark.parametrize(("years", "changes"), [(12, False), (13, True)])
def test_the_cycle_may_change_once_a_record_pins_it_down(years, changes):
    x = monthly(noise(12 * years))
    free, fixed = (x.memory.anomalies(deseasonalize=way) for way in (True, "fixed"))
    assert (abs(free - fixed).max() > 1e-9) == changes


def test_the_cycle_is_each_months_quadratic_less_their_mean_also_with_gaps():
    values, steps = noise(600), np.arange(600)
    values[noise(600) > 1.5] = np.nan
    valid = [steps[(steps % 12 == m) & ~np.isnan(values)] for m in range(12)]
    curves = np.array([np.polyval(np.polyfit(t, values[t], 2), steps) for t in valid])
    expected = values - curves[steps % 12, steps] + curves.mean(axis=0)
    assert_allclose(monthly(values).memory.anomalies(baseline=None), expected, atol=1e-12)


def test_the_leap_day_shares_the_season_of_the_day_before():
    time = pd.date_range("2001", "2008-12-31")
    x = xr.DataArray(1.0 * ((time.month == 2) & (time.day >= 28)), {"time": time})
    assert np.ptp(x.memory.anomalies(deseasonalize="fixed").values) < 1e-9


@pytest.mark.parametrize(("dtype", "rounding"), [("f4", 1.2e-7), ("f8", 1e-13)])
@pytest.mark.parametrize(("times", "constant"), [(0.7, True), (1.5, False)])
def test_a_series_is_constant_within_the_rounding_of_its_type(dtype, rounding, times, constant):
    x = annual((500 * (1 + times * rounding * noise(2000))).astype(dtype))
    assert bool(x.memory.check().status & xm.Flag.CONSTANT) == constant


@pytest.mark.parametrize(("size", "found"), [(2.9, False), (3.1, True)])
def test_a_jump_is_three_times_the_other_changes(size, found):
    changes = (-1.0) ** np.arange(801) * (1 + 1e-3 * noise(801))
    changes[400] = size
    assert annual(changes[351:450].cumsum()).memory.check().jump.notnull() == found


@pytest.mark.parametrize(
    ("size", "rivals", "found"), [(2.4, 0, False), (2.7, 16, True), (2.7, 22, False)]
)
def test_a_shift_of_means_is_two_and_a_half_times_all_but_a_hundredth(size, rivals, found):
    steps = np.arange(2000)
    # Single steps swing too widely to show it, and cancel in any five.
    swings = 9 * np.cos(2 * np.pi * steps / 5)
    shifts = (steps // 20 % 2) * (abs(steps - 1000) > 30) * np.where(steps < 20 * rivals, 1.2, 1)
    x = annual(swings + shifts + size * (steps >= 1000))
    assert x.memory.check().jump.notnull() == found


@pytest.mark.parametrize(("absent", "found"), [(2, True), (3, False)])
def test_a_year_has_a_mean_with_ten_months(absent, found):
    steps = np.arange(3000)
    values = np.where(steps % 12 < absent, np.nan, noise(3000) + 4 * (steps >= 1800))
    assert monthly(values).memory.check().jump.notnull() == found


@pytest.mark.parametrize(("n", "found"), [(19, False), (20, True)])
def test_a_jump_is_judged_among_twenty_values(n, found):
    assert annual(noise(n) + 50 * (np.arange(n) > 9)).memory.check().jump.notnull() == found


@pytest.mark.parametrize(("freq", "least"), [("YS", 6), ("MS", 12), ("D", 30)])
def test_a_copy_lasts_six_years_twelve_months_or_thirty_days(freq, least):
    for length, counted in [(least - 1, 0), (least, least)]:
        values = noise(400)
        values[200 : 200 + length] = values[:length]
        x = xr.DataArray(values, {"time": xr.date_range("1850", periods=400, freq=freq)})
        assert x.memory.check().n_repeated == counted


@pytest.mark.parametrize(("levels", "counted"), [(80, 0), (107, 6)])
def test_a_copy_of_common_values_may_be_chance(levels, counted):
    # Chance must give a match less than once in a million series: 315² f⁶ < 10⁻⁶, or f < 1/68.
    values = np.random.default_rng(0).permutation(np.arange(320.0) % levels)
    values[200:206] = values[:6]
    assert annual(values).memory.check().n_repeated == counted


@pytest.mark.parametrize(
    ("others", "suspects", "missing"),
    [
        ([-650, 0, 650], [999], True),
        ([-680, 0, 680], [999], False),
        ([-680, 0, 680], [999] * 2, False),
        ([-680, 0, 680], [999] * 3, True),
        ([780, 785, 790], [999], True),
        ([800, 805, 810], [999], False),
        ([0, 0, 0, 8, 40], [99.9], False),
        ([0, 0, 0, 20, 40], [99.9], True),
        ([0, 0, 0, 0, 5], [99.9], True),
        ([0, 0, 0, 0, 7], [99.9], False),
        ([-3, 0, 3], [-9.99], True),
        ([-3.5, 0, 3.5], [-9.99], False),
    ],
)
def test_a_marker_stands_well_apart_from_the_other_values(others, suspects, missing):
    assert np.isnan(without_markers(np.array(others + suspects, float))[-1]) == missing


@pytest.mark.parametrize(("step", "found"), [(220, False), (226, True), (320, True), (326, False)])
def test_a_change_of_unit_is_within_fifty_of_273(step, found):
    x = annual(0.1 * noise(100) + step * (np.arange(100) > 49))
    assert bool(x.memory.check().status & xm.Flag.UNIT_JUMP) == found


@pytest.mark.parametrize(("between", "found"), [(65, True), (68, False)])
def test_no_value_lies_between_two_units(between, found):
    values = 273.0 * (np.arange(100) > 49)
    values[10] = between
    assert bool(annual(values).memory.check().status & xm.Flag.UNIT_JUMP) == found


@pytest.mark.parametrize(("outside", "counted"), [(21, 21), (22, 0)])
def test_a_range_that_a_fifth_of_the_values_break_is_stale(outside, counted):
    x = annual(np.arange(100.0)).assign_attrs(valid_min=outside)
    assert x.memory.check().n_fill_values == counted
