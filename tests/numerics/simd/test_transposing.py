import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xclimmem.numerics.simd.transposing import as_rows


@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from(["f4", "f8", "i2"]), st.booleans())
def test_series_stored_time_first_become_rows(n_series, n_steps, dtype, backwards):
    stored = (1000 * np.random.default_rng(0).random((n_steps, n_series + 3))).astype(dtype)
    raw = stored[:: -1 if backwards else 1, 2:-1].T
    rows = as_rows(raw)
    assert rows.flags.c_contiguous and rows.dtype == np.float64
    np.testing.assert_array_equal(rows, raw)
