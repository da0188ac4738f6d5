import numpy as np
import pytest
from scipy.linalg import null_space, toeplitz

from xclimmem.numerics.bayes.precision import times_precision

N = 60
NOISE = toeplitz(0.6 ** np.arange(N))


@pytest.mark.parametrize("seed", range(3))
def test_the_precision_on_each_rows_own_steps_is_that_of_their_contrasts(seed):
    rng = np.random.default_rng(seed)
    rows, known = rng.normal(size=(12, N)), rng.random((12, N)) < np.linspace(1, 0, 12)[:, None]
    known[:, -7:], known[5], known[10] = False, known[4], np.arange(N) == 3
    expected = np.zeros(rows.shape)
    for row, own in enumerate(known[:10]):
        contrasts = null_space(np.ones((1, own.sum())))
        inverse = np.linalg.inv(contrasts.T @ NOISE[own][:, own] @ contrasts)
        expected[row, own] = rows[row, own] @ contrasts @ inverse @ contrasts.T
    np.testing.assert_allclose(times_precision(rows, known, NOISE), expected, atol=1e-10)
    assert not times_precision(rows[11:], known[11:], NOISE).any()
