import numpy as np
import pytest
from scipy.optimize import isotonic_regression
from scipy.signal import detrend

from xclimmem.numerics.noise.mode_variances import shares


@pytest.mark.parametrize("swing", [0.0, 0.25, 2.0])
def test_the_shares_are_those_of_plain_numpy(swing):
    t = np.linspace(-1, 1, 203)
    modes = np.random.default_rng(0).normal(size=(3, 203)) * [[1], [0.5], [0.2]]
    modes[2] += np.exp(2 * t) + swing * np.cos(7 * t)
    values, kept = 5 + modes.sum(axis=0), np.array([True, True, False])
    variances, rest = shares(values[None], modes[None], kept[None])

    slow, design = 5 + modes[2], np.column_stack([t**0, t, modes[2]])
    total = modes[:2].sum(axis=0)
    total -= design @ np.linalg.lstsq(design, total)[0]
    fast = modes[:2] @ total / (modes[:2] @ total).sum() * total.var()
    beyond_drift = (slow - isotonic_regression(slow).x).var() / detrend(slow).var()
    own = min(beyond_drift / 0.25, 1) * (detrend(values).var() - total.var())
    np.testing.assert_allclose(variances[0], [own, *fast, 0])
    np.testing.assert_allclose(rest[0], detrend(slow), atol=1e-12)
