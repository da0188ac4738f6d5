import numpy as np
import pytest

from xclimmem.numerics.bayes import cross_products


@pytest.mark.parametrize("window", [slice(None), slice(7, 71)])
def test_products_run_over_each_series_own_steps(window):
    rng = np.random.default_rng(0)
    columns = rng.normal(size=(3, 5, 90))
    columns[1:, 1, :20] = columns[1:, 2, 60:] = columns[1:, 3, 10:50:3] = columns[:, 4] = np.nan
    gram = cross_products.with_each_other(columns, window)
    products, squares = cross_products.with_cosines(columns, window, 6)
    for series in range(4):
        own = columns[:, series, window]
        steps = np.flatnonzero(np.isfinite(own[-1]))
        phase = np.pi * (steps - steps[0] + 0.5) / (np.ptp(steps) + 1)
        cosines = np.cos(np.outer(phase, np.arange(1, 7)))
        np.testing.assert_allclose(gram[series], own[:, steps] @ own[:, steps].T)
        np.testing.assert_allclose(products[series], own[:, steps] @ cosines)
        assert squares[series] == pytest.approx((cosines**2).sum())
    assert not gram[4].any()
    assert not products[4].any()
