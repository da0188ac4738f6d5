import numpy as np
import pytest

from xclimmem.numerics.cleaning.screening import extents, moments
from xclimmem.numerics.weighting import weighted_means


def holed(size, level):
    rng = np.random.default_rng(size)
    values = np.where(rng.random((9, size)) < 0.4, np.nan, rng.normal(level, 1, (9, size)))
    values[0], values[1:, size // 2] = -np.nan, level
    return values


@pytest.mark.parametrize("level", [0, -50, 1e7])
@pytest.mark.parametrize("size", [1, 7, 100])
def test_extents_and_moments_are_numpys(size, level):
    values = holed(size, level)
    start, stop, n_valid, ends = extents(values)
    found = np.array([start, stop, n_valid, *ends, *moments(values, start, stop)]).T
    np.testing.assert_array_equal(found[0], [0, 0, 0, *[np.nan] * 4])
    for row, measured in zip(values[1:], found[1:], strict=True):
        valid = np.flatnonzero(~np.isnan(row))
        x = row[valid]
        assert measured[:5].tolist() == [valid[0], valid[-1] + 1, len(x), x.min(), x.max()]
        np.testing.assert_allclose(measured[5:], [x.mean(), x.std()], rtol=1e-9, atol=1e-14)


def test_infinities_are_ends():
    assert extents(np.array([[1, np.inf, np.nan, -np.inf]])).ends.tolist() == [[-np.inf], [np.inf]]


@pytest.mark.parametrize("n_weights", [1, 9])
def test_weighted_means_are_numpys_over_the_valid_values(n_weights):
    values, weights = holed(70, 5), np.random.default_rng(0).random((n_weights, 70))
    weights[:, 3] = np.nan
    masked = np.ma.masked_invalid(values + 0 * weights)
    expected = np.ma.average(masked, 1, np.broadcast_to(np.nan_to_num(weights), values.shape))
    np.testing.assert_allclose(weighted_means(values, weights)[0], expected.filled(np.nan))
    assert (weighted_means(np.ones((9, 70)), weights)[0] == 1).all()
