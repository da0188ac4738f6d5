"""Traced arithmetic and the lanes built on it, against NumPy."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import WIDTH, load_at, load_part, store_at, store_part
from xclimmem.numerics.tracing import either, traced, where


@traced
def mixed(table, i, j, x):
    table[1, 2] = (i - 3) / j + x * table[0, 1] - (i < j)
    return i % j, either(x > 0, lambda: (i * 2, 1 / x), lambda: (j, -x)), where(i >= j, i, x)


@numba.njit
def run_mixed(table, i, j, x):
    return mixed(table, i, j, x)


@given(st.integers(-50, 50), st.integers(1, 9), st.floats(-5, 5, allow_subnormal=False))
def test_arithmetic_is_pythons(i, j, x):
    table = np.arange(6.0).reshape(2, 3) + 1
    expected = i % j, (i * 2, 1 / x) if x > 0 else (j, -x), i if i >= j else x
    assert run_mixed(table, i, j, x) == expected
    assert table[1, 2] == pytest.approx((i - 3) / j + 2 * x - (i < j))


@traced
def branching(x):
    return 1.0 if x > 0 else 0.0


def test_a_branch_on_the_data_is_refused():
    with pytest.raises(Exception, match="cannot branch"):
        numba.njit(lambda x: branching(x))(1.0)


@numba.njit
def run_parts(values, n, seen):
    part = load_part(values, 1, n)
    store_at(seen, 0, part)
    store_part(values, 1, n, 2 * load_at(values, 1) - 1.0)
    known = lanes.or_else(part, 0.0)
    return lanes.total(known), lanes.total(lanes.counted(part)), lanes.greatest(known)


@pytest.mark.parametrize("n", range(1, WIDTH + 3))
def test_a_part_leaves_what_lies_beyond_it_alone(n):
    given, seen, own = np.arange(3.0, 15), np.empty(WIDTH), slice(1, 1 + min(n, WIDTH))
    values, expected = given.copy(), given.copy()
    expected[own] = 2 * given[own] - 1
    assert run_parts(values, n, seen) == (given[own].sum(), min(n, WIDTH), given[own].max())
    np.testing.assert_array_equal(values, expected)
    np.testing.assert_array_equal(seen, np.r_[given[own], np.full(WIDTH, np.nan)][:WIDTH])


@given(st.integers(WIDTH, 30), st.integers(WIDTH, 30), st.sampled_from([np.float32, np.float64]))
def test_columns_are_copied_to_rows(n_rows, n_steps, dtype):
    raw = np.arange(n_steps * 31, dtype=dtype).reshape(n_steps, 31)[:, :n_rows].T
    lanes.copy_columns(raw, out := np.empty(raw.shape))
    np.testing.assert_array_equal(out, raw)
