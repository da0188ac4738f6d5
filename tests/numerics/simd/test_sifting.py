import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline
from scipy.signal import find_peaks

from xclimmem.numerics.simd.sifting import sift


def upper_envelope(values):
    peaks, last = find_peaks(values)[0], len(values) - 1
    ends = values[[0, last]]
    if len(peaks) > 1:
        for side, (near, end) in enumerate([(peaks[:2], 0), (peaks[-2:], last)]):
            ends[side] = max(ends[side], CubicSpline(near, values[near])(end))
    spline = CubicSpline([0, *peaks, last], [ends[0], *values[peaks], ends[1]])
    return spline(np.arange(len(values)))


def oscillates(values):
    return len(find_peaks(values)[0]) + len(find_peaks(-values)[0]) > 1


def scipy_emd(values, n_modes):
    modes, rest = np.zeros((n_modes, len(values))), values
    for number in range(n_modes):
        if not oscillates(rest):
            break
        mode = rest
        for _ in range(10):
            if oscillates(mode):
                mode = mode - (upper_envelope(mode) - upper_envelope(-mode)) / 2
        modes[number], rest = mode, rest - mode
    return modes, rest


def assert_equals_scipy(values):
    n_modes = int(np.log2(len(values))) - 1
    modes, trend = np.zeros((n_modes, len(values))), np.zeros(len(values))
    sift(values[None, None].copy(), n_modes, modes[None], trend[None])
    expected_modes, expected_trend = scipy_emd(values, n_modes)
    np.testing.assert_allclose(modes, expected_modes, rtol=0, atol=1e-8)
    np.testing.assert_allclose(trend, expected_trend, rtol=0, atol=1e-8)


@pytest.mark.parametrize("n", [8, 9, 63, 64, 65, 66, 128, 129, 130, 2052])
def test_equals_scipy_splines_at_every_word_boundary(n):
    assert_equals_scipy(np.random.default_rng(n).standard_normal(n) + np.linspace(0, 2, n) ** 2)


@given(n=st.integers(8, 300), seed=st.integers(0, 1000))
def test_equals_scipy_splines_on_random_walks(n, seed):
    assert_equals_scipy(np.random.default_rng(seed).standard_normal(n).cumsum())


def test_a_flat_top_counts_once_and_a_step_not_at_all():
    rounded = np.random.default_rng(0).standard_normal(400).cumsum().round()
    assert (np.diff(rounded) == 0).sum() > 100
    assert_equals_scipy(rounded)


@pytest.mark.parametrize("values", [np.zeros(50), np.arange(50.0), (np.arange(50.0) - 20) ** 2])
def test_a_series_with_one_extremum_at_most_is_its_own_trend(values):
    modes, trend = np.zeros((4, 50)), np.zeros(50)
    sift(values[None, None].copy(), 4, modes[None], trend[None])
    assert not modes.any()
    np.testing.assert_array_equal(trend, values)
