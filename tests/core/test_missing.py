"""Markers are missing wherever they stand, and true extremes stay."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import xclimmem as xm
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly
from xclimmem.core.missing import screened, without_markers
from xclimmem.core.units.conversion import convert_temperature, without_fahrenheit

N = 1200
MARKERS = [99.99, 99.9, 999.9, 9999, -99, -999, -99999, 32767, -32767, -32768, 1e19, -1e30, 1e20]
MARKERS += [-9.99e33, 9.96921e36, -327.68, 65535, -9.99e8, np.inf, -888, -6999, -998, -777.7]
ANOMALY = 0.2 * arfima(0.9, N)
CYCLE = np.cos(2 * np.pi * np.arange(N) / 12)


def rng():
    return np.random.default_rng(0)


def kept(x):
    return x.memory.anomalies(baseline=None, deseasonalize=False)


@pytest.mark.parametrize("base", [ANOMALY, 288 + ANOMALY, 5 + 15 * CYCLE + ANOMALY])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_marker_of_any_size_is_missing(base, dtype):
    values = np.tile(base, (len(MARKERS), 1)).astype(dtype)
    values[:, 300] = MARKERS
    report = monthly(values, ["kind"]).memory.check()
    assert_array_equal(report.n_fill_values, 1)
    assert_array_equal(report.status, xm.Flag.GAPS | xm.Flag.FILL_VALUES)


@given(st.dictionaries(st.integers(0, N - 1), st.sampled_from([*MARKERS, -9.999]), min_size=1))
def test_any_mixture_of_markers_gives_the_result_of_gaps(marks):
    marked, gappy = ANOMALY.copy(), ANOMALY.copy()
    marked[list(marks)], gappy[list(marks)] = list(marks.values()), np.nan
    assert_array_equal(kept(monthly(marked)), gappy)
    assert_array_equal(without_markers(marked), gappy)


def rain(heaviest):
    values = rng().gamma(0.3, 1, N) * (rng().random(N) < 0.4)
    return (values * heaviest / values.max()).round(1)


def volcanoes():
    return 0.2 - rng().exponential(0.5, N) * (rng().random(N) < 0.05)


@pytest.mark.parametrize(
    ("base", "extreme"),
    [
        (1013 + 2 * rng().standard_normal(N), 999.9),
        (985 + rng().standard_normal(N), 999.0),
        (rain(12), 99.9),
        (rain(40), 99.99),
        (rain(600), 999.0),
        (np.zeros(N), 99.9),
        (volcanoes(), -9.99),
        (volcanoes(), -25.0),
        (1e22 * (1 + ANOMALY / 9), 1e22),
        (np.full(N, 1e5), 1e5),
        (70 + 15 * CYCLE, 99.9),
        (rain(60), 255),
        (np.zeros(N), 128),
    ],
)
def test_a_true_extreme_stays(base, extreme):
    values = base.copy()
    values[300] = extreme
    assert_array_equal(without_markers(values), values)


@pytest.mark.parametrize(
    ("base", "marker", "times"),
    [
        (1013 + 2 * rng().standard_normal(N), -999.9, 1),
        (1013 + 2 * rng().standard_normal(N), 9999.9, 1),
        (rain(150), 999.9, 1),
        (rain(150), -99, 1),
        (rain(4), 99.99, 1),
        (rain(40), 99.9, 3),
        (volcanoes(), -99, 1),
        (-15 + 40 * CYCLE, -99, 1),
        (-25 + 40 * CYCLE, -99, 3),
        (np.zeros(N), -999, N),
    ],
)
def test_a_marker_among_wide_or_skewed_values_is_missing(base, marker, times):
    values = base.copy()
    values[:times] = marker
    assert_array_equal(np.isnan(without_markers(values)), np.arange(N) < times)


@pytest.mark.parametrize(
    ("attrs", "encoding"),
    [
        ({"valid_range": [200.0, 330.0]}, {}),
        ({"valid_min": 200.0, "valid_max": 330.0}, {}),
        ({"valid_range": np.int16([-7000, 6000])}, {"scale_factor": 0.01, "add_offset": 270.0}),
        ({"missing_value": [150.0, 345.0]}, {}),
    ],
)
def test_what_the_attributes_rule_out_is_missing(attrs, encoding):
    x = monthly(288 + ANOMALY).assign_attrs(attrs)
    x.encoding = encoding
    x[[5, 9]] = [150, 345]
    assert x.memory.check().n_fill_values == 2
    with no_compute():
        lazy = screened(x.chunk(time=100), "time")
    assert_array_equal(np.flatnonzero(lazy.isnull()), [5, 9])
    assert_array_equal(np.flatnonzero(kept(convert_temperature(x, "degF")).isnull()), [5, 9])


def test_a_range_left_over_from_before_a_subtraction_is_not_applied():
    x = monthly(ANOMALY).assign_attrs(valid_range=[0.0, 100.0])
    assert_array_equal(kept(x), ANOMALY)


@pytest.mark.parametrize("units", ["mm", None])
@pytest.mark.parametrize("wet_months", [4, 7])
def test_a_monsoon_is_no_change_of_unit(units, wet_months):
    wet = np.arange(N) % 12 < wet_months
    x = monthly(5 + 280 * wet + 4 * rng().standard_normal(N)).drop_attrs()
    x.attrs = {"units": units} if units else {}
    assert not x.memory.dfa().status & xm.Flag.UNIT_JUMP
    assert x.memory.annual_mean().notnull().all()


@pytest.mark.parametrize("celsius", [slice(600, None), slice(7, 8), slice(None, None, 17)])
@pytest.mark.parametrize("make", [monthly, annual])
def test_celsius_among_kelvin_is_a_change_of_unit(celsius, make):
    values = 288 + 10 * CYCLE + ANOMALY
    values[celsius] -= 273.15
    assert make(values).memory.dfa().status & xm.Flag.UNIT_JUMP


@pytest.mark.parametrize("lazy", [False, True])
def test_fahrenheit_is_converted_and_its_markers_survive(lazy):
    x = annual(np.array([32.0, 212, 99.9, -999])).assign_attrs(units="°F")
    with no_compute():
        celsius = without_fahrenheit(x.chunk() if lazy else x)
    assert_allclose(celsius, [0, 100, 37.72222222, -999], atol=1e-8)
    assert celsius.units == "degC"
    assert_allclose(convert_temperature(x[:2], "K"), [273.15, 373.15])
    assert_allclose(convert_temperature(x[:2].rename("anomaly"), "K"), x[:2] / 1.8)
    xr.testing.assert_identical(without_fahrenheit(celsius), celsius)


@pytest.mark.parametrize("lazy", [False, True])
def test_a_marker_in_a_second_input_flags_its_own_series(lazy):
    x = annual(arfima(0.7, (3, 200)), ["cell"])
    forced = 0.1 * x.cumsum("time").isel(cell=[2, 0, 1])
    forced[0, 50] = -999
    with no_compute():
        status = x.memory.dfa(forced=forced.chunk() if lazy else forced).status
    assert_array_equal(status & xm.Flag.FILL_VALUES > 0, [False, False, True])
    assert "flag_masks" in status.attrs


@pytest.mark.parametrize("marker", [-88.8, 255, -128])
def test_a_rare_marker_is_missing_far_from_all_else(marker):
    assert np.isnan(without_markers(np.r_[ANOMALY, marker])[-1])
    assert without_markers(np.r_[15 * CYCLE, [marker] * 3])[-1] == marker


def test_a_percentage_of_99_is_no_marker():
    x = monthly(np.r_[40 + 20 * CYCLE, 99, 99, 99.9, -99, 999]).assign_attrs(units="%")
    assert x.memory.check().n_fill_values == 2
    assert screened(x, "time").isnull().sum() == 2


@pytest.mark.parametrize(
    ("units", "given", "celsius"),
    [
        ("F", [32, 128, -999], [0, 160 / 3, -999]),
        ("℉", [32, 99, 99.99], [0, 335 / 9, 99.99]),
        ("0.1 degC", [99, 255, -9999], [9.9, 25.5, -9999]),
        ("0.1 degF", [320, 999, -9999], [0, 679 / 18, -9999]),
    ],
)
def test_other_spellings_and_tenths_become_degrees_celsius(units, given, celsius):
    found = without_fahrenheit(annual(np.array(given)).assign_attrs(units=units))
    assert_allclose(found, celsius, atol=1e-12)
    assert found.units == "degC"


@pytest.mark.parametrize("marker", [-9, -9.9, 9.99, -4321.5, 612])
def test_a_repeated_value_far_outside_is_a_marker(marker):
    values = np.r_[ANOMALY, [marker] * 3]
    assert_array_equal(np.isnan(without_markers(values)), values == marker)


@pytest.mark.parametrize(
    ("base", "extreme"),
    [
        ((5 + 9 * CYCLE).round(), -9),
        (volcanoes(), -9),
        (np.zeros(N), -9),
        (0.01 * CYCLE, -3),
        (rain(1), 9),
        (rain(30), 180),
    ],
)
def test_winters_volcanoes_and_storms_may_repeat(base, extreme):
    values = np.r_[base, [extreme] * 3]
    assert_array_equal(without_markers(values), values)


@pytest.mark.parametrize("full", [99.0, 99.9, 100.0])
@pytest.mark.parametrize("partly", [0, 3, 60])
def test_a_full_cover_of_ice_needs_no_units(full, partly, tmp_path):
    values = np.r_[partly * rng().random(20), [full] * 20, np.zeros(N - 42), -99.9, 999.9]
    x, expected = monthly(values).drop_attrs(), np.r_[values[:-2], np.nan, np.nan]
    assert_array_equal(kept(x), expected)
    rows = (f"{year},{value}" for year, value in enumerate(values, 801))
    (tmp_path / "ice.csv").write_text("\n".join(["year,ice", *rows]))
    assert_allclose(xm.read(tmp_path / "ice.csv"), expected)
