"""Forcing and temperature with a known response, made with plain NumPy."""

import numpy as np
import xarray as xr

from tests.references import fism_integrate
from validation.synthetic import annual, monthly
from xclimmem.response.prior.priors import shipped

SENSITIVITY = {"anthropogenic": 0.05, "natural": 0.03}
TAU = 15 * 12


def scenarios():
    years = np.arange(1750, 2101)
    past = 2.4 * ((years - 1750) / 265) ** 5
    ahead = (years - 2015) / 85
    human = np.array([np.where(years <= 2015, past, 2.4 + rise * ahead) for rise in (2.5, 6.0)])
    natural = 0.2 - sum(2.0 * (years == year) for year in (1815, 1883, 1912, 1963, 1991))
    haze = 0.5 * np.exp(-(((years - 1990) / 45) ** 2))
    values = {
        "anthropogenic": human,
        "anthropogenic_p05": 0.9 * human - haze,
        "anthropogenic_p95": 1.1 * human + 0.8 * haze,
        "natural": natural + 0 * human,
    }
    return xr.Dataset(
        {name: (("scenario", "time"), v, {"units": "W m-2"}) for name, v in values.items()},
        {"scenario": ["middle", "high"], "time": years},
    )


def by_month(forcing, n_months):
    """Annual values sit at mid-year."""
    return np.interp(1850 + (np.arange(n_months) + 0.5) / 12, forcing.time + 0.5, forcing)


def response(forcing, n_months, q=0.45, tau=TAU, sensitivity=SENSITIVITY):
    """Forced warming above 1850-1900, from rest in 1850."""
    direct = sum(a * by_month(forcing[name], n_months) for name, a in sensitivity.items())
    total, unit = (fism_integrate(v, q, tau) for v in (direct, np.ones(n_months)))
    return total - unit * total[:612].mean() / unit[:612].mean()


def world(forcing, *, last=2014, noise=0.1, members=None, seed=0, calendar="standard", **kernel):
    """Raw monthly temperature: a level, a seasonal cycle, the response, and FISM noise."""
    n = 12 * (last - 1849)
    shocks = np.random.default_rng(seed).normal(0, noise, (members or 1, n))
    q, tau = kernel.get("q", 0.45), kernel.get("tau", TAU)
    values = np.array([fism_integrate(row, q, tau) for row in shocks])
    values += 287 + 2 * np.cos(np.arange(n) * np.pi / 6) + response(forcing, n, **kernel)
    x = monthly(values, ("member",), calendar=calendar)
    return x if members else x.squeeze("member", drop=True)


def from_the_prior(forcing, count, seed=0):
    """Annual worlds to 2100 whose response and noise come from the shipped prior's global part.

    Returns the records, their forced warming, and models that hold their true coefficients.
    """
    prior, rng = shipped("fism"), np.random.default_rng(seed)
    drawn = rng.multivariate_normal(prior.coefficient, prior.covariance, count, method="eigh")
    like = annual(rng.normal(size=(count, 165)), ("member",)).fism.fit(forcing)
    like["coefficient"] = like.coefficient.copy(data=drawn)
    forced = like.fism.project(forcing, from_record=False).forced
    lag = abs(np.subtract.outer(np.arange(251), np.arange(251)))[..., None]
    covariance = np.exp(-lag / prior.noise_timescale.values) @ prior.noise_variance.values
    noise = rng.multivariate_normal(np.zeros(251), covariance, count, method="cholesky")
    return annual(287 + forced.values + noise, ("member",)), forced, like
