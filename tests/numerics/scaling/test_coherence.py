import numpy as np
import pytest
from scipy.linalg import toeplitz

from xclimmem.numerics.scaling import coherence
from xclimmem.numerics.spans import Spans


def detrending(length, scale):
    """The matrix of the bilinear form that gives the detrended covariance, up to a factor."""
    design = np.vander(np.linspace(-1, 1, scale), 3)
    left = (np.eye(scale) - design @ np.linalg.pinv(design)) @ np.tri(scale)
    form = np.zeros((length, length))
    for origin in 0, length % scale:
        for start in range(origin, length - scale + 1, scale):
            form[start : start + scale, start : start + scale] += left.T @ left
    return form


@pytest.mark.parametrize(("phi", "other"), [(0, 0), (0.9, 0.9), (0.9, -0.3)])
def test_the_variance_is_that_of_the_dense_form(phi, other):
    length, scales, lags = 410, np.array([6, 10, 20, 27]), np.arange(410)
    edges = coherence._edges(27)
    cosines = np.cos(np.pi * (edges[1:] + edges[:-1]))
    powers = [1 / (1 + p**2 - 2 * p * cosines[None]) for p in (phi, other)]
    found = coherence.unrelated(*powers, np.array([length]), scales, 2).variance[0]
    for scale, variance in zip(scales, found, strict=True):
        x, y = (detrending(length, scale) @ toeplitz(float(p) ** lags) for p in (phi, other))
        assert variance == pytest.approx(np.trace(x @ y) / np.trace(x) / np.trace(y), rel=0.05)


def test_band_powers_follow_a_random_walk_and_ignore_a_trend():
    walks = np.random.default_rng(0).normal(size=(2000, 500)).cumsum(axis=1) + 5 * np.arange(500)
    edges = coherence._edges(30)[:-1]
    powers = coherence.band_powers(Spans.of(walks), 30, 2).mean(axis=0)[:-1]
    expected = 2 * 500 / (2 * np.sin(np.pi * np.sqrt(edges[1:] * edges[:-1]))) ** 2
    np.testing.assert_allclose(powers, expected, rtol=0.1)


@pytest.mark.parametrize("correlation", [0.0, 0.7, 1.0])
def test_the_chance_of_a_maximum_is_that_of_a_gaussian_chain(correlation):
    covariance = toeplitz(correlation ** np.arange(12))
    scores = np.random.default_rng(0).multivariate_normal(np.zeros(12), covariance, 20_000)
    chances = coherence.chance_of_maximum(scores, np.full((1, 11), correlation))
    assert (chances < 0.05).mean() == pytest.approx(0.05, abs=0.006)
