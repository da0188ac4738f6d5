import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pmean

from xclimmem.numerics.scaling.moments import Windows

EDGES = np.array([0, 12, 20])


def squares(count, seed):
    values = np.random.default_rng(seed).lognormal(0, 2, (count, 20))
    values[:, [3, 19]] = np.nan
    return values


@given(st.sets(st.integers(-80, 80), min_size=1, max_size=9))
def test_fluctuations_are_power_means_without_absent_or_flat_windows(quarters):
    moments, values = np.array(sorted(quarters)) / 4, squares(1, 0)
    values[0, 5] = 0
    sizes = [np.sqrt(part[part > 0]) for part in np.split(values[0], [12])]
    expected = np.log([[pmean(part, float(q)) for part in sizes] for q in moments])
    found = Windows(values, EDGES).log_fluctuations(moments)[0]
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_each_series_is_averaged_with_its_own_partner():
    ours, theirs, partner = squares(3, 0), squares(2, 1), np.array([1, 0, 1])
    found = Windows(ours, EDGES).with_partners(Windows(theirs, EDGES), partner)
    for means, values in zip(found, (ours, theirs[partner], ours * theirs[partner]), strict=True):
        expected = [np.nanmean(part, axis=1) for part in np.split(values, [12], axis=1)]
        np.testing.assert_allclose(means.T, expected)
