import numpy as np
import pytest

from xclimmem.numerics.noise.detrending import detrended


@pytest.mark.parametrize("n", [9, 16, 203])
def test_lines_are_polyfits(n):
    rng, steps = np.random.default_rng(n), np.arange(n)
    values = 288 + rng.normal(size=(5, n)) + 0.1 * steps
    values[1:][rng.random((4, n)) < 0.2], values[2, :3] = np.nan, np.nan
    for row, rest in zip(values, detrended(values), strict=True):
        line = np.polyfit(steps[np.isfinite(row)], row[np.isfinite(row)], 1)
        np.testing.assert_allclose(rest, row - np.polyval(line, steps), atol=1e-10)


def test_fewer_than_two_values_have_no_line():
    assert np.isnan(detrended(np.array([[np.nan, 1, np.nan], [np.nan] * 3]))).all()
