import numpy as np
import pytest
import xarray as xr

from tests.references import fism_weights
from xclimmem.core.time.axis import TimeAxis
from xclimmem.response.annual import annual_means, to_steps
from xclimmem.response.kernels.fism import Fism
from xclimmem.response.prior.terms import Basis, Term

TERMS = (
    Term("anthropogenic"),
    Term("anthropogenic", timescale=200),
    Term("anthropogenic", power=2),
    Term("natural"),
    Term("aerosol", year=1900),
    Term("aerosol", year=1950),
    Term("anthropogenic", year=2000),
    Term("anthropogenic", year=2100),
)
BASIS, SHAPE = Basis(TERMS, Fism, ("co2", "volcanic", "ch4")), np.array([0.5, 15.0])


def through_months(annual):
    """Hold each year's forcing for twelve months, apply FISM's weights, and average."""
    weights = fism_weights(0.5, 9000, 180)
    months = np.convolve(annual.repeat(12), weights / weights.sum())[: 12 * len(annual)]
    return months.reshape(-1, 12).mean(axis=1)


def test_each_term_is_its_part_of_the_forcing_through_its_kernel():
    forcing = np.random.default_rng(0).normal(0, 1, (5, 130)).cumsum(axis=1)
    co2, volcanic, ch4, aerosol, _ = forcing - forcing[:, :51].mean(axis=1, keepdims=True)
    human, late = co2 + ch4, ((np.arange(130) - 50) / 50).clip(0, 1)
    slow = np.convolve(human, np.diff(1 - np.exp(-np.arange(131) / 200)))[:130]
    fast = [human, human * abs(human) / 8, volcanic, aerosol * (1 - late), aerosol * late, human]
    expected = np.insert([*map(through_months, fast), 0 * human], 1, slow, axis=0)
    expected -= expected[:, :51].mean(axis=1, keepdims=True)
    np.testing.assert_allclose(BASIS.columns(forcing, SHAPE), expected, atol=1e-4)
    shares = [BASIS.columns(forcing, SHAPE, forcing * (np.c_[:5] == k)) for k in range(5)]
    np.testing.assert_allclose(sum(shares), expected, atol=1e-4)


def test_a_doubling_is_3_93_watts_and_comes_after_the_dated_terms():
    np.testing.assert_allclose(BASIS.equilibrium(), [3.93, 3.93, 3.93**2 / 8, 0, 0, 0, 0, 3.93])
    ramp = through_months(3.93 * np.log2(1.01 ** (np.arange(80) + 0.5)))[60:].mean()
    np.testing.assert_allclose(BASIS.transient(SHAPE)[[0, 3, 6, 7]], [ramp, 0, 0, ramp], rtol=1e-5)


def test_a_label_names_its_term():
    assert tuple(Term.parse(term.label) for term in TERMS) == TERMS
    with pytest.raises(ValueError, match="no term"):
        Term.parse("clouds")


@pytest.mark.parametrize("freq", ["D", "7D", "MS", "QS-DEC", "YS"])
def test_shorter_steps_keep_each_years_mean_and_follow_a_line(freq):
    stamps = xr.Dataset(coords={"time": xr.date_range("1851", "1860", freq=freq)})
    grid = TimeAxis.of(stamps).spanning((1850, 1869))
    years = np.random.default_rng(0).normal(size=to_steps(grid).shape[1])
    np.testing.assert_allclose(annual_means((to_steps(grid) @ years)[None], grid)[0], years[:20])
    line = to_steps(grid) @ (1850.5 + np.arange(len(years)))
    np.testing.assert_allclose(line[grid.years > 1850], grid.decimal[grid.years > 1850], atol=0.13)


def test_a_year_with_under_half_of_the_usual_values_is_a_gap():
    stamps = xr.Dataset(coords={"time": xr.date_range("1850", periods=12 * 40, freq="MS")})
    values = np.tile(np.arange(12.0), (2, 40))
    values[0, :6] = values[0, 12:19] = np.nan
    values[1, values[1] > 2] = np.nan
    found = annual_means(values, TimeAxis.of(stamps))
    np.testing.assert_array_equal(found[:, :3], [[8.5, np.nan, 5.5], [1, 1, 1]])
