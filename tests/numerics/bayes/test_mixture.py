import numpy as np
import pytest
from scipy import optimize, special, stats
from scipy.linalg import null_space, toeplitz

from xclimmem.numerics.bayes.mixture import Mixture, Updater, square_root

N, RNG = 60, np.random.default_rng(0)
COLUMNS = RNG.normal(size=(3, N)).cumsum(axis=1) / 8
NOISE = toeplitz(0.6 ** np.arange(N))
RIVALS = np.linspace(0, 5, N)[None]
SPREAD = np.array([[0.5, 0.2, 0], [0.2, 0.3, 0.1], [0, 0.1, 0.2]])


def two_populations(dof):
    means, covariances = np.array([[1.0, 0, 0.5], [0, 1, -1]]), np.array([SPREAD, 4 * SPREAD])
    return Mixture(np.array([0.7, 0.3]), means, covariances, np.array([0.5, 0.8]), np.full(2, dof))


def by_contrasts(y, prior, scales):
    """The moments by Gaussian conditioning on differences, summed over populations and scales."""
    known = ~np.isnan(y)
    contrasts = null_space(np.ones((1, known.sum()))).T
    design, seen = contrasts @ COLUMNS[:, known].T, contrasts @ y[known]
    noise = contrasts @ NOISE[known][:, known] @ contrasts.T
    found = []
    for weight, mean, covariance, factor, dof in zip(*prior, strict=True):
        for scale in scales:
            total = design @ covariance @ design.T + scale * factor * noise
            gain = covariance @ design.T @ np.linalg.inv(total)
            evidence = weight * stats.multivariate_normal(design @ mean, total).pdf(seen)
            evidence *= scale * stats.invgamma(dof / 2, scale=dof / 2).pdf(scale)
            moved, left = (
                mean + gain @ (seen - design @ mean),
                covariance - gain @ design @ covariance,
            )
            found.append((evidence, moved, left + np.outer(moved, moved), scale * factor))
    weights, *moments = map(np.array, zip(*found, strict=True))
    mean, square, factor = (np.tensordot(weights / weights.sum(), m, 1) for m in moments)
    return mean, square - np.outer(mean, mean), factor


def records(count, size):
    rng = np.random.default_rng(1)
    noise = rng.multivariate_normal(np.zeros(N), NOISE, count)
    return 280 + rng.normal(0.5, 0.7, (count, 3)) @ COLUMNS + size * noise


def test_with_known_noise_it_is_gaussian_conditioning_whatever_the_gaps():
    values, prior = records(6, 0.8), two_populations(1e8)
    values[2, :25] = values[3, ::3] = values[4, ::3] = np.nan
    found = Updater(COLUMNS, NOISE, prior, RIVALS)(values)
    assert ((found.weight > 0.05) & (found.weight < 0.95)).any()
    for row, y in enumerate(values):
        mean, covariance, _ = by_contrasts(y, prior, [1.0])
        np.testing.assert_allclose(found.mean[row], mean, atol=1e-5)
        np.testing.assert_allclose(found.covariance[row], covariance, atol=1e-5)


def test_the_rivals_get_their_bayes_factor_and_unseen_terms_keep_their_prior():
    y, prior = records(1, 0.8)[0], two_populations(1e8)
    y[10:14] = np.nan
    columns, known = COLUMNS * [[1], [1], [0]], ~np.isnan(y)
    contrasts = null_space(np.ones((1, known.sum()))).T @ np.eye(N)[known]
    seen, noise = contrasts @ np.nan_to_num(y), contrasts @ NOISE @ contrasts.T

    def density(columns, mean, covariance, factor):
        design = contrasts @ columns.T
        total = design @ covariance @ design.T + factor * noise
        return stats.multivariate_normal(design @ mean, total).pdf(seen)

    own = prior.weight @ [
        density(columns, *population) for population in zip(*prior[1:4], strict=True)
    ]
    found = Updater(columns, NOISE, prior, RIVALS)(y[None])
    rival = density(RIVALS, np.zeros(1), np.eye(1), 0.5)
    assert found.log_bayes_factor[0] == pytest.approx(np.log(rival / own), abs=1e-4)
    blind = Updater(0 * COLUMNS, NOISE, Mixture(*(v[:1] for v in prior)), RIVALS)(y[None])
    np.testing.assert_allclose(blind.covariance[0], SPREAD, atol=1e-8)


@pytest.mark.parametrize("size", [0.3, 0.8, 3.0])
def test_noise_of_unknown_size_is_integrated_out(size):
    values, prior = records(1, size), two_populations(4.0)
    found = Updater(COLUMNS, NOISE, prior, RIVALS)(values)
    mean, covariance, factor = by_contrasts(values[0], prior, np.geomspace(0.03, 60, 50))
    error = np.sqrt(covariance.diagonal())
    assert (abs(found.mean[0] - mean) < 0.04 * error).all()
    np.testing.assert_allclose(np.sqrt(found.covariance[0].diagonal()), error, rtol=0.03)
    assert found.noise_factor[0] == pytest.approx(factor, rel=0.05)


def test_a_series_gets_the_same_alone_as_among_many():
    values, updater = records(700, 1.0), Updater(COLUMNS, NOISE, two_populations(4.0), RIVALS)
    values[::3, :5] = values[1::7, 20] = np.nan
    values[5::20] = np.where(np.random.default_rng(2).random((35, N)) < 0.2, np.nan, values[5::20])
    together = updater(values)
    for row in (0, 1, 2, 25, 685, 698, 699):
        for among, alone in zip(together, updater(values[[row]]), strict=True):
            np.testing.assert_allclose(among[row], alone[0], atol=1e-12)


def test_a_singular_covariance_has_a_root():
    covariance = np.outer([1e3, 0, -1e-3], [1e3, 0, -1e-3])
    root = square_root(covariance)
    np.testing.assert_allclose(root @ root.T, covariance, rtol=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_many_terms_and_own_gaps_are_gaussian_conditioning_too(seed):
    rng, n = np.random.default_rng(seed), 5 + 9 * seed
    columns, roots = rng.normal(size=(n, N)).cumsum(axis=1) / 8, rng.normal(size=(n, n - 2))
    prior = Mixture(*(np.array([v]) for v in (1, rng.normal(size=n), roots @ roots.T, 0.5, 1e10)))
    values = np.where(rng.random((11, N)) < rng.random((11, 1)) * 0.8, np.nan, records(11, 0.7))
    found = Updater(columns, NOISE, prior, RIVALS)(values)
    for row, y in enumerate(values):
        contrasts = null_space(np.ones((1, np.isfinite(y).sum()))).T @ np.eye(N)[np.isfinite(y)]
        design, covariance = contrasts @ columns.T, prior.covariance[0]
        total = design @ covariance @ design.T + 0.5 * contrasts @ NOISE @ contrasts.T
        gain = covariance @ design.T @ np.linalg.inv(total)
        mean = prior.mean[0] + gain @ (contrasts @ np.nan_to_num(y) - design @ prior.mean[0])
        np.testing.assert_allclose(found.mean[row], mean, atol=1e-5)
        left = covariance - gain @ design @ covariance
        np.testing.assert_allclose(found.covariance[row], left, atol=1e-5)


def log_joint(y, columns, mean, covariance, factor, dof):
    """The log density of a record's contrasts and of the log of its noise's scale."""
    known = ~np.isnan(y)
    contrasts = null_space(np.ones((1, known.sum()))).T @ np.eye(N)[known]
    design, noise = contrasts @ columns.T, factor * contrasts @ NOISE @ contrasts.T

    def at(log_scale):
        scale = np.exp(log_scale)
        record = stats.multivariate_normal(
            design @ mean, design @ covariance @ design.T + scale * noise
        )
        prior = stats.invgamma.logpdf(scale, dof / 2, scale=dof / 2) + log_scale
        return record.logpdf(contrasts @ np.nan_to_num(y)) + prior

    return at


@pytest.mark.parametrize("n_known", [30, 60])
def test_the_weights_are_those_of_integrating_over_the_noise_numerically(n_known):
    y = np.where(np.arange(N) < N - n_known, np.nan, records(1, 0.8)[0])
    # Laplace's width differs between populations only if their degrees of freedom do.
    prior = two_populations(1.0)._replace(weight=np.array([7.0, 3]), noise_dof=np.array([300, 0.5]))
    populations = [
        log_joint(y, COLUMNS, *population) for population in zip(*prior[1:], strict=True)
    ]
    rival = log_joint(y, RIVALS, np.zeros(1), np.eye(1), 0.8, 0.5)
    grid = np.arange(-2, 3, 0.08)
    *own, other = (special.logsumexp([*map(density, grid)]) for density in (*populations, rival))
    own = np.log([0.7, 0.3]) + own
    found = Updater(COLUMNS, NOISE, prior, RIVALS)(y[None])
    np.testing.assert_allclose(np.diff(np.log(found.weight[0])), np.diff(own), atol=0.06)
    assert found.log_bayes_factor[0] == pytest.approx(other - special.logsumexp(own), abs=0.06)


@pytest.mark.parametrize("size", [0.3, 3.0])
def test_the_noise_factor_is_the_most_probable_one(size):
    y, prior = records(1, size)[0], Mixture(*(field[:1] for field in two_populations(4.0)))
    y[20:30] = np.nan
    density = log_joint(y, COLUMNS, *(field[0] for field in prior[1:]))
    peak = optimize.minimize_scalar(lambda log_scale: -density(log_scale), (-1, 1)).x
    found = Updater(COLUMNS, NOISE, prior, RIVALS)(y[None])
    assert found.noise_factor[0] == pytest.approx(0.5 * np.exp(peak), rel=1e-4)


def test_a_faint_term_is_still_updated():
    columns, y = COLUMNS * [[1], [1], [1e-3]], records(1, 0.8)[0]
    prior = Mixture(*(field[:1] for field in two_populations(1e12)))
    contrasts = null_space(np.ones((1, N))).T
    design = contrasts @ columns.T
    total = design @ SPREAD @ design.T + 0.5 * contrasts @ NOISE @ contrasts.T
    shift = SPREAD @ design.T @ np.linalg.solve(total, contrasts @ y - design @ prior.mean[0])
    found = Updater(columns, NOISE, prior, RIVALS)(y[None])
    np.testing.assert_allclose(found.mean[0], prior.mean[0] + shift, atol=1e-8)
