"""The range of a hindcast: the error of the forced response, and the record's noise."""

import numpy as np
import xarray as xr

from xclimmem import numerics
from xclimmem.core.lazy.apply import Output
from xclimmem.numerics.noise.processes import ArSum, lag_products
from xclimmem.numerics.sharing import distinct
from xclimmem.prepare.anomalies import valid_mean
from xclimmem.response.annual import annual_means
from xclimmem.response.model import has_prior
from xclimmem.response.posterior import Posterior, moments_of
from xclimmem.response.prior.priors import NOISE_TERM
from xclimmem.response.scenario import Scenario


def with_noise(
    scenario: Scenario, weights: xr.DataArray, noise_weights: xr.DataArray
) -> xr.Dataset:
    """The ``mean`` of a sum of the forced path, and its ``spread`` with a sum of the noise."""
    model, outputs = scenario.model, {"mean": Output(), "spread": Output()}
    given = weights, noise_weights
    if not has_prior(model):
        return scenario.apply(_record_alone, *given, scenario.record("residual"), outputs=outputs)
    noise, record = (model.noise_timescale, model.noise_variance), scenario.record("warming")
    return scenario.apply(_under_prior, *given, record, noise, outputs=outputs, core=[NOISE_TERM])


def variance_of(weights: np.ndarray, noise: ArSum) -> np.ndarray:
    """The variance of each row's noise, summed with weights that add up to zero."""
    return -np.vecdot(lag_products(weights), noise.variogram(weights.shape[1]))


def _under_prior(
    posterior: Posterior,
    weights: np.ndarray,
    noise_weights: np.ndarray,
    record: np.ndarray,
    noise: tuple[np.ndarray, np.ndarray],
) -> dict[str, np.ndarray]:
    """The fit took part of the noise for forced warming, so the two errors are correlated."""
    loadings, annual = posterior.loadings(weights), posterior.by_year(noise_weights)
    mean, forced = moments_of(loadings, posterior.mean, posterior.covariance)
    unforced = variance_of(annual, ArSum(*noise))
    seen = posterior.by_year(np.isfinite(record)) >= posterior.response.grid.per_year / 2
    shares = (noise[1] / noise[1].sum(axis=1, keepdims=True)).round(9)
    # The weights of the regression of the summed noise on the noise of the fitted years.
    regression, groups = np.zeros(annual.shape), distinct(noise[0], shares)
    for first, rows in zip(groups.first, groups.rows(), strict=True):
        if np.isfinite(shares[first]).all():
            process = ArSum(noise[0][[first]], shares[[first]])
            correlation = process.covariance(np.arange(seen.shape[1]))[0]
            regression[rows] = numerics.bayes.precision.times_precision(
                annual[rows] @ correlation, seen[rows], correlation
            )
    # The covariance of the summed noise with each coefficient, and then with the forced sum.
    with_coefficients = posterior.covariance @ (posterior.columns @ regression[..., None])
    # The posterior is a mixture, for which this is approximate, so the correlation is capped.
    covariance = np.minimum(
        np.vecdot(loadings, with_coefficients[..., 0]), 0.99 * np.sqrt(forced * unforced)
    )
    return {"mean": mean, "spread": np.sqrt(forced + unforced - 2 * covariance)}


def _record_alone(
    posterior: Posterior, weights: np.ndarray, noise_weights: np.ndarray, residual: np.ndarray
) -> dict[str, np.ndarray]:
    """The noise is residuals that pass through the kernel, and are independent between years."""
    response, (mean, forced) = posterior.response, posterior.moments(weights)
    annual = annual_means(residual, response.grid)
    variance = valid_mean((annual - valid_mean(annual)[:, None]) ** 2) * max(
        response.grid.per_year, 1
    )
    influence = response.respond(np.nan_to_num(noise_weights[:, ::-1]))
    return {"mean": mean, "spread": np.sqrt(forced + variance * np.vecdot(influence, influence))}
