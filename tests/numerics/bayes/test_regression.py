import numpy as np

from xclimmem.numerics.bayes import cross_products
from xclimmem.numerics.bayes.regression import Regression


def test_residual_and_standard_error_are_those_of_least_squares_on_slow_cosines():
    rng, n = np.random.default_rng(0), 120
    design = np.column_stack([np.linspace(0, 1, n) ** 2, np.ones(n)])
    direct = design @ [2, 1] + rng.normal(size=n)
    coefficients, inverse = np.linalg.lstsq(design, direct)[0], np.linalg.inv(design.T @ design)
    columns = np.vstack([design.T, direct])[:, None].copy()
    gram = cross_products.with_each_other(columns, slice(None))[:, :-1, :-1]
    slope, offset = coefficients[None, :1], coefficients[1:]
    fit = Regression(slope, offset, columns, slice(None), coefficients[None], gram, inverse[None])

    annihilator = np.eye(n) - design @ inverse @ design.T
    cosines = np.cos(np.pi * np.outer(np.arange(1, 13), np.arange(n) + 0.5) / n)
    power = ((cosines @ annihilator @ direct) ** 2).sum()
    variance = power / np.trace(cosines @ annihilator @ cosines.T)
    np.testing.assert_allclose(fit.residual[0], annihilator @ direct, atol=1e-12)
    np.testing.assert_allclose(fit.standard_error()[0], np.sqrt(variance * inverse[0, 0]))
