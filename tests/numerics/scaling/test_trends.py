import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.linalg import null_space
from scipy.special import digamma, polygamma

from validation.synthetic import arfima
from xclimmem.numerics.noise.processes import Arfima
from xclimmem.numerics.scaling import trends


def fit(values, year=1):
    found = trends.fit(values[None], np.array([0]), np.array([len(values)]), year)
    return trends.Trends(*(part[0] for part in found))


def dense_posterior(values, size):
    """ARFIMA's mean α; each noise's chance and error of the slope, from whole matrices."""
    alphas, steps = np.linspace(0, 1.9, 101)[1::2], np.flatnonzero(np.isfinite(values))
    line = np.vander(steps, 2)
    means = (steps // size == np.unique(steps // size)[:, None]) / size
    contrasts = null_space((means @ line).T).T @ means
    variograms = np.pad(Arfima(np.r_[alphas, 1.1]).variogram(len(values)), [(0, 0), (1, 0)])
    covariance = -variograms[:, abs(steps[:, None] - steps)] / 2
    jump = np.repeat([1, -1], size) / size
    square = -jump @ variograms[-1, abs(np.subtract.outer(*[np.arange(2 * size)] * 2))] @ jump / 2
    white = np.geomspace(0.25, 64, 101)[1::2, None, None] * square * size / 2 * np.eye(len(steps))
    covariance = np.vstack([covariance[:-1], covariance[-1] + white])
    among, seen = contrasts @ covariance @ contrasts.T, contrasts @ values[steps]
    squares, weights = np.linalg.inv(among) @ seen @ seen, np.linalg.pinv(line)[0]
    logs = -np.linalg.slogdet(among)[1] / 2 - len(seen) / 2 * np.log(squares)
    chances = np.exp(logs - logs.max()) * np.repeat([0.85, 0.15], 50)
    errors = np.sqrt(squares / len(seen) * (weights @ covariance @ weights))
    return np.average(alphas, weights=chances[:50]), chances / chances.sum(), errors, len(seen)


@pytest.mark.parametrize(
    ("alpha", "length", "year", "size", "gaps"),
    [
        (0.1, 46, 1, 1, []),
        (0.9, 120, 1, 1, [3, 40, 41, 42, 99]),
        (1.3, 200, 1, 1, []),
        (1.8, 50, 1, 1, []),
        (0.7, 202, 1, 2, []),
        (0.7, 240, 4, 4, []),
        (0.7, 240, 12, 6, []),
        (0.7, 235, 12, 5, []),
    ],
)
def test_the_error_is_that_of_the_dense_restricted_likelihood(alpha, length, year, size, gaps):
    values = 288 + arfima(alpha, length) + 0.1 * np.arange(length)
    values[gaps] = np.nan
    found, (mean, chances, errors, freedom) = fit(values, year), dense_posterior(values, size)
    assert found.alpha == pytest.approx(mean, abs=0.005)
    margin = found.scale * stats.t.isf(0.025, found.freedom)
    assert 2 * chances @ stats.t.sf(margin / errors, freedom) == pytest.approx(0.05, abs=0.006)

    def log_error_moments(scale, freedom):
        """The mean and the variance of the log standard error of Student's t."""
        half = freedom / 2
        return np.log(scale) - (digamma(half) - np.log(half)) / 2, polygamma(1, half) / 4

    means, variance = log_error_moments(errors, freedom)
    variance += chances @ (means - chances @ means) ** 2
    matched = log_error_moments(found.scale, found.freedom)
    assert matched[0] == pytest.approx(chances @ means, abs=0.007)
    assert matched[1] == pytest.approx(variance, rel=0.08)


@given(st.integers(8, 900), st.floats(-5, 5), st.floats(1e-6, 1e6))
def test_a_line_and_a_factor_leave_the_error_as_it_is(length, slope, factor):
    values = np.where(np.arange(length) % 7 == 3, np.nan, arfima(0.8, length))
    values[-1] = 0
    plain, moved = fit(values, 12), fit(factor * (values + slope * np.arange(length)), 12)
    assert moved.slope / factor == pytest.approx(plain.slope + slope, abs=1e-9)
    assert moved.scale / factor == pytest.approx(plain.scale, rel=1e-6)


@pytest.mark.parametrize(("left", "counts"), [(5, False), (6, True)])
def test_a_block_counts_from_half_the_usual_number_of_values(left, counts):
    values = arfima(0.5, 600)
    values[120 + left : 132] = np.nan
    wild = np.where(np.arange(600) == 120, 30.0, values)
    assert (abs(fit(wild, 12).scale / fit(values, 12).scale - 1) > 1e-9) == counts


def test_one_noise_gives_students_t_with_the_records_own_freedom():
    errors, freedom = np.full((1, 16), np.log(0.3)), np.array([7])
    scale, matched, _ = trends._matched_student(np.zeros((1, 16)), errors, freedom)
    assert (scale[0], matched[0]) == pytest.approx((0.3, 7))


def test_a_row_without_values_gives_no_trend():
    found = trends.fit(arfima(0.5, (2, 50)), np.array([0, 0]), np.array([0, 50]), 1)
    assert np.isnan(found).all(axis=0).tolist() == [True, False]


def test_fewer_than_five_values_give_no_trend():
    assert np.isnan(fit(arfima(0.5, 4))).all() and np.isfinite(fit(arfima(0.5, 5))).all()
