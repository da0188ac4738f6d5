"""The methods' definitions in plain NumPy, to check the fast code against."""

import numpy as np
from scipy.signal import lfilter
from scipy.special import rgamma


def plain_fluctuation(series, scales, order=2):
    """F(s) of one series, by a polynomial fit in each window from either end."""
    profile, result = np.cumsum(series - series.mean()), []
    for scale in scales:
        used = len(profile) // scale * scale
        windows = np.concatenate([profile[:used], profile[-used:]]).reshape(-1, scale).T
        design = np.vander(np.linspace(-1, 1, scale), order + 1)
        rest = windows - design @ np.linalg.lstsq(design, windows, rcond=None)[0]
        result.append(np.sqrt(np.mean(rest**2)))
    return np.array(result)


def fism_weights(q, n, tau=np.inf):
    j = np.arange(1.0, n)
    return np.concatenate([[1], j ** (q - 1) * rgamma(q) * np.exp(-j / tau)])


def fism_integrate(eps, q, tau=np.inf):
    return np.convolve(eps, fism_weights(q, len(eps), tau))[: len(eps)]


def fism_invert(x, q, tau=np.inf):
    return lfilter([1], fism_weights(q, len(x), tau), x)
