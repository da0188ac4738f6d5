"""Each operation on lanes gives, compiled, what its NumPy function gives."""

import operator

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from xclimmem.numerics.simd import lanes
from xclimmem.numerics.simd.lanes import WIDTH, load, load_pair, splat, store

NUMBERS = arrays(float, 2 * WIDTH, elements=st.sampled_from([-2.5, 0, 1, 3, np.nan, np.inf]))


def assert_compiles_to_itself(function, *arguments):
    """The function takes an array to write to, last."""
    found, expected = np.zeros((2, WIDTH * WIDTH))
    with np.errstate(all="ignore"):
        assert function(*arguments, found) == function.py_func(*arguments, expected)
    np.testing.assert_array_equal(found, expected)


@numba.njit
def arithmetic(values, out):
    a, b = load(values, 0), load(values, WIDTH)
    for i, result in enumerate((a + b, a - b, a * b, a / b, 2 - a, a / 4.0, splat(3) * b)):
        store(out, i * WIDTH, result)
    store(out, 7 * WIDTH + 1, load_pair(values, 3) - load_pair(values, 9))


@given(NUMBERS, st.sampled_from(["f8", "f4"]))
def test_arithmetic(values, dtype):
    assert_compiles_to_itself(arithmetic, values.astype(dtype))


def test_integers_are_loaded_as_floats():
    assert_compiles_to_itself(arithmetic, np.arange(-3, 13, dtype=np.int32))


@pytest.mark.parametrize("name", ["lt", "le", "gt", "ge", "eq", "ne"])
def test_comparisons(name):
    compare = getattr(operator, name)

    @numba.njit
    def choose(values, out):
        a, b = load(values, 0), load(values, WIDTH)
        store(out, 0, lanes.where(compare(a, b), a, splat(7.0)))
        return lanes.bits(compare(a, b)), lanes.bits(compare(a, 1))

    nan = np.nan
    assert_compiles_to_itself(
        choose, np.r_[0, 1, 2, nan, 1, nan, -1, 5, 1, 1, 1, 1, nan, nan, -1, 4]
    )


@numba.njit
def count(word, out):
    return lanes.count_bits(word), lanes.lowest_bit(word)


@given(st.integers(0, 2**63 - 1))
def test_bits_are_counted(word):
    assert_compiles_to_itself(count, word)


@numba.njit
def move(values, offsets, out):
    lanes.transpose(values, 2, offsets, out, 0, WIDTH)
    store(out, WIDTH, lanes.gather(values, 3, offsets))


@given(arrays(np.int64, WIDTH, elements=st.integers(0, 80)))
def test_lanes_come_from_any_positions(offsets):
    assert_compiles_to_itself(move, np.arange(100.0), offsets)


def test_adding_in_place_is_refused_since_numpy_would_change_an_alias():
    def add():
        a = splat(0.0)
        a += splat(1.0)

    with pytest.raises(numba.TypingError):
        numba.njit(add)()
