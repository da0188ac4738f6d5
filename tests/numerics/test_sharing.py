import numpy as np

from xclimmem.numerics.sharing import cached, distinct


def test_rows_are_grouped_only_if_every_array_agrees():
    a, b = np.array([[1, np.nan], [2, 0], [1, np.nan], [1, np.nan]]), np.array([5, 5, 5, 6])
    groups = distinct(a, b, np.broadcast_to(1.0, (4, 3)))
    assert [rows.tolist() for rows in groups.rows()] == [[0, 2], [1], [3]]
    np.testing.assert_array_equal(groups.expand(a[groups.first]), a)


def test_rows_with_one_checksum_stay_apart():
    rows = np.array([[1.0, 2], [-1, -2], [1, 2]])  # the two sign bits cancel
    assert distinct(rows).group.tolist() == [0, 1, 0]


def test_a_result_is_kept_for_equal_values_and_not_for_changed_ones():
    calls = []
    total = cached(2)(lambda values: calls.append(1) or values.sum())
    values = np.arange(3.0)
    assert total(values) == total(values.copy()) == 3
    values[0] = 4
    assert (total(values), len(calls)) == (7, 2)
