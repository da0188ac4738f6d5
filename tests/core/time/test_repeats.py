import numpy as np
import pytest
import xarray as xr

from xclimmem.core.time.axis import TimeAxis
from xclimmem.core.time.repeats import merge

NAN = np.nan


def test_a_step_keeps_its_first_valid_value_and_tells_of_conflicts():
    slots = np.array([3, 0, 0, -1, 0, 4, 1])
    given = np.array([[1, 2, 2, 9, NAN, 9, 3], [1, NAN, 5, 9, 6, 9, 3], [1, 4, 5, 9, 4, 9, 3]])
    values, n_repeated, conflicts = merge(given, slots, 4)
    np.testing.assert_array_equal(values, [[2, 3, NAN, 1], [5, 3, NAN, 1], [4, 3, NAN, 1]])
    assert n_repeated.tolist() == [1, 1, 2]
    assert np.argwhere(conflicts).tolist() == [[1, 0], [2, 0]]


def test_a_conflict_in_a_second_input_is_an_error_in_memory_and_a_gap_on_dask():
    years = [1999, 1999, 2000, 2001, 2001, 2002, 2002]
    other = xr.DataArray([7, 8, 1, NAN, 2, 3, 4], {"time": years})
    axis = TimeAxis.of(xr.DataArray(np.ones(4), {"time": np.arange(2000, 2004)}))
    np.testing.assert_array_equal(axis.align(other.chunk(), "forced"), [1, 2, NAN, NAN])
    np.testing.assert_array_equal(axis.align(other[:-1], "forced"), [1, 2, 3, NAN])
    with pytest.raises(ValueError, match="at 2002, the annual step of forced comes twice"):
        axis.align(other, "forced")
