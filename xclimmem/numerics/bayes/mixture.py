"""Bayesian regression under a mixture of Gaussian priors, with noise of unknown size."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xclimmem.numerics.sharing import cached, distinct

# A share of the noise that is lost in rounding.
_LEAST_SIGNAL = 1e-9


class Mixture(NamedTuple):
    """Along its members: the prior of the coefficients, and that of the noise's variance.

    That variance is ``noise_factor`` times the noise's covariance, known to ``noise_dof`` degrees
    of freedom.
    """

    weight: np.ndarray
    mean: np.ndarray
    covariance: np.ndarray
    noise_factor: np.ndarray
    noise_dof: np.ndarray


class Updated(NamedTuple):
    """For each series: the posterior's moments, the noise's factor, and the members' weights.

    ``doubt`` is the log of the Bayes factor of the rival columns against the whole mixture.
    """

    mean: np.ndarray
    covariance: np.ndarray
    noise_factor: np.ndarray
    weight: np.ndarray
    doubt: np.ndarray


def square_root(covariance: np.ndarray) -> np.ndarray:
    """Cholesky's factor of matrices that may be singular. It is zero where they are NaN."""
    size = np.sqrt(np.nan_to_num(covariance.diagonal(0, -2, -1)).clip(0))
    scale = np.divide(1, size, out=np.zeros_like(size), where=size > 0)
    correlation = np.nan_to_num(covariance) * scale[..., None] * scale[..., None, :]
    return size[..., None] * np.linalg.cholesky(correlation + 1e-9 * np.eye(size.shape[-1]))


@dataclass(frozen=True, eq=False)
class Updater:
    """Regresses series on ``columns`` (term, step) and a free level.

    ``noise`` (step, step) is the covariance of their noise, up to each one's own factor. ``rivals``
    are other columns, with standard normal coefficients, which only compete to explain a series.
    """

    columns: np.ndarray
    noise: np.ndarray
    prior: Mixture
    rivals: np.ndarray

    @cached_property
    def whole(self) -> "Whole":
        """What all patterns of gaps start from."""
        prior, n_terms = _with_rival(self.prior, len(self.rivals)), len(self.columns)
        (whitening, precision), roots = _whitened(self.noise), _roots(prior.covariance)
        columns = np.vstack([self.columns, self.rivals]) @ whitening.T
        gram = columns @ columns.T
        signal, turns = np.linalg.eigh(roots.mT @ gram @ roots)
        # No record informs some axes, such as those of future terms, so they keep their prior.
        is_blind = signal < _LEAST_SIGNAL * prior.noise_factor[:, None]
        n_blind = min(is_blind.sum(axis=1).min(), len(columns) - 1)
        blind, axes = np.split((roots @ turns).mT, [n_blind], axis=1)
        blind, dof = blind[:-1, :, :n_terms], prior.noise_dof
        density = dof / 2 * np.log(dof / 2) - [math.lgamma(d / 2) for d in dof]
        members = np.log(prior.weight) + density, prior.mean, prior.noise_factor, dof
        sums = precision, whitening.T @ columns.T, gram
        arrays = *members, axes, blind.mT @ blind, *sums
        return Whole(*(np.require(array, float, ["C", "W"]) for array in arrays))

    def __call__(self, values: np.ndarray) -> Updated:
        """The posterior of each row of ``values``. NaN is left out."""
        from xclimmem.numerics.bayes.conditioning import update

        return update(self.whole, values)


class Whole(NamedTuple):
    """The members, of which the last is the rival, and a record without gaps.

    Attributes
    ----------
    log_weight
        With the constant of the density of the noise's variance.
    axes
        As (member, axis, term). Along each the prior has unit variance, independent of the others.
    unseen
        The part of each member's covariance that lies outside its ``axes``.
    precision, weighted, gram
        The precision of the noise with a free level, and that times the columns, once and twice.
    """

    log_weight: np.ndarray
    mean: np.ndarray
    noise_factor: np.ndarray
    noise_dof: np.ndarray
    axes: np.ndarray
    unseen: np.ndarray
    precision: np.ndarray
    weighted: np.ndarray
    gram: np.ndarray


def times_precision(rows: np.ndarray, known: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Each row times the precision of the noise, with a free level, on its own ``known`` steps."""
    out, used = np.zeros(rows.shape), known.any(axis=0)
    if not used.any():
        return out
    known, precision = known[:, used], _whitened(noise[used][:, used])[1]
    weighted, groups = rows[:, used] @ precision, distinct(np.packbits(known, axis=1))
    # Leaving a step out is giving it a free term of its own.
    for first, some in zip(groups.first, groups.rows(), strict=True):
        if 0 < len(gaps := np.flatnonzero(~known[first])) < len(precision):
            free, own = precision[gaps], weighted[some]
            weighted[some] = own - np.linalg.solve(free[:, gaps], own[:, gaps].T).T @ free
    out[:, used] = np.where(known, weighted, 0)
    return out


# Series that each have their own forcing still share these.
_roots = cached(8)(square_root)


@cached(4)
def _whitened(noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A map that makes this noise white and takes any constant to zero, and the precision."""
    from scipy.linalg import lapack

    white = lapack.dtrtri(np.linalg.cholesky(noise), lower=True)[0]
    level = white.sum(axis=1)
    whitening = white - np.outer(level, level @ white) / (level @ level)
    return whitening, whitening.T @ whitening


def _with_rival(prior: Mixture, n: int) -> Mixture:
    """Add ``n`` terms, and a member that has only those, with the noise of the vaguest member."""
    covariance, vaguest = (
        np.pad(prior.covariance, [(0, 1), (0, n), (0, n)]),
        prior.noise_dof.argmin(),
    )
    covariance[-1, prior.mean.shape[1] :, prior.mean.shape[1] :] = np.eye(n)
    weight, mean = (
        np.append(prior.weight / prior.weight.sum(), 1),
        np.pad(prior.mean, [(0, 1), (0, n)]),
    )
    noise = (np.append(v, v[vaguest]) for v in (prior.noise_factor, prior.noise_dof))
    return Mixture(weight, mean, covariance, *noise)
