import math

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import xclimmem as xm
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly
from xclimmem.noise.esrun import choose


def tones(n, **amplitudes):
    periods = {"fast": 5.3, "slow": 47}
    return annual(
        sum(a * np.sin(2 * np.pi * np.arange(n) / periods[k]) for k, a in amplitudes.items())
    )


INSTRUMENTAL, PAST = tones(140, fast=1, slow=3), tones(850, fast=5, slow=2)


def test_fast_modes_are_instrumental_and_slow_ones_reconstructed():
    noise = xm.esrun(INSTRUMENTAL, PAST, n_samples=2000)
    assert noise.dims == ("sample", "time") and noise.units == "K"
    assert noise.time.values.tolist() == list(range(1900, 2051))
    assert noise.var() == pytest.approx((1 + 2**2) / 2, rel=0.1)
    fast = xm.esrun(INSTRUMENTAL, PAST, n_samples=2000, scaling=0)
    assert fast.var() == pytest.approx(1 / 2, rel=0.1)
    halved = xm.esrun(INSTRUMENTAL, PAST, n_samples=2000, scaling=0.5)
    np.testing.assert_allclose(halved - fast, (noise - fast) / 2, atol=1e-12)


def test_the_split_moves_modes_between_the_two_sources():
    noise = xm.esrun(INSTRUMENTAL, PAST, n_samples=2000, split=3)
    assert noise.var() == pytest.approx((5**2 + 2**2) / 2, rel=0.1)


def test_global_reconstructions_are_not_scaled():
    past = xr.concat([PAST, PAST], "reconstruction")
    past = past.assign_coords(coverage=("reconstruction", ["hemisphere", "globe"]))
    fast = xm.esrun(INSTRUMENTAL, PAST, n_samples=10, scaling=0)
    slow = xm.esrun(INSTRUMENTAL, PAST, n_samples=10) - fast
    mixed = xm.esrun(INSTRUMENTAL, past, n_samples=10, scaling=0.5) - fast
    factors = (mixed.std("time") / slow.std("time")).round(9)
    assert sorted(factors.values) == [0.5] * 5 + [1] * 5


def test_each_sample_takes_one_reconstruction_and_one_scaling_in_equal_shares():
    past = xr.concat([PAST, 10 * PAST], "reconstruction")
    fast = xm.esrun(INSTRUMENTAL, PAST, n_samples=12, scaling=0)
    slow = xm.esrun(INSTRUMENTAL, PAST, n_samples=12) - fast
    mixed = xm.esrun(INSTRUMENTAL, past, n_samples=12, scaling=[1, 2, 3]) - fast
    factors = (mixed.std("time") / slow.std("time")).round(4)
    assert sorted(factors.values) == sorted([1, 2, 3, 10, 20, 30] * 2)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=4), st.integers(1, 3000))
def test_alternatives_are_balanced_for_any_number_of_samples(sizes, n_samples):
    flat = choose(np.arange(n_samples), sizes, np.uint64(7))
    assert np.ptp(np.bincount(flat, minlength=math.prod(sizes))) <= 1
    for entries, size in zip(np.unravel_index(flat, sizes), sizes, strict=True):
        assert np.ptp(np.bincount(entries, minlength=size)) <= 1


def test_samples_do_not_depend_on_their_number_the_chunks_or_the_dimension_order():
    recent, past = annual(arfima(0.7, 130)), annual(arfima(0.9, (3, 2, 300)), ["proxy", "solar"])
    noise = xm.esrun(recent, past, n_samples=100, scaling=[0.8, 1])
    with no_compute():
        lazy = xm.esrun(
            recent.chunk(), past.T.chunk(proxy=1, time=70), n_samples=9, scaling=[0.8, 1]
        )
    xr.testing.assert_identical(lazy.compute(), noise[:9])
    assert not np.allclose(xm.esrun(recent, past, n_samples=100, scaling=[0.8, 1], seed=1), noise)


def test_a_monthly_record_is_averaged_to_years():
    recent = monthly(arfima(0.7, 1200))
    expected = xm.esrun(recent.memory.annual_mean(), PAST, n_samples=5)
    xr.testing.assert_identical(xm.esrun(recent, PAST, n_samples=5), expected)


def test_a_reconstruction_that_cannot_be_fitted_is_named():
    past = xr.concat([PAST, PAST * np.nan], "proxy").assign_coords(proxy=["trees", "corals"])
    with pytest.raises(ValueError, match=r"'corals'.*all_missing"):
        xm.esrun(INSTRUMENTAL, past, n_samples=5)


@pytest.mark.parametrize(
    "options", [{"scaling": -1}, {"scaling": [1, np.nan]}, {"split": "15"}, {"years": (2050, 1900)}]
)
def test_bad_options_raise(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        xm.esrun(INSTRUMENTAL, PAST, n_samples=5, **options)


def test_the_hemispheric_ratio_ignores_drift_and_unshared_years():
    north, south = arfima(0.6, (2, 2, 4000))
    drift = np.linspace(288, 300, 4000)
    hemisphere, globe = (
        annual(north + drift, ["model"]),
        annual((north + south) / 2 - drift, ["model"]),
    )
    globe[1, 10:] = np.nan
    ratio = hemisphere.memory.hemispheric_scaling(globe.isel(model=[1, 0], time=slice(3000)))
    assert ratio[0] == pytest.approx(0.5**0.5, abs=0.03) and ratio[1].isnull()
