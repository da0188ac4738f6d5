import numpy as np
import pytest

from tests.references import fism_weights
from xclimmem.response.annual import years_to
from xclimmem.response.kernels.fism import Fism, Truncated


@pytest.mark.parametrize("q", [-0.4, 0.0, 0.3, 1.0, 1.4])
@pytest.mark.parametrize("length", [3.0, 100.5, 2000.0])
def test_the_gain_is_the_sum_of_the_weights(q, length):
    values, grid = np.array([[q, length]]), years_to(1900)
    tempered, cut = fism_weights(q, 80_000, length), fism_weights(q, int(length) + 1)
    assert Fism(values, grid).gain() == pytest.approx(tempered.sum(), rel=1e-5)
    assert Truncated(values, grid).gain() == pytest.approx(cut.sum(), rel=1e-5)
