import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xclimmem.numerics.noise.processes import Arfima
from xclimmem.numerics.scaling.gaps import GAP_LENGTHS, fill, variogram_change
from xclimmem.numerics.spans import Spans


def filled(values):
    return fill(Spans.of(np.atleast_2d(values))).spans.rows()


@given(st.sets(st.integers(1, 58)))
def test_a_line_is_filled_exactly_and_every_gap_is_counted(gaps):
    line = 3 - 0.2 * np.arange(60)
    cut = np.where(np.isin(np.arange(60), list(gaps)), np.nan, line)
    np.testing.assert_allclose(filled(cut)[0], line, atol=1e-12)
    assert fill(Spans.of(cut[None])).shares.sum() == pytest.approx(len(gaps) / 60)


def test_a_fill_reaches_as_far_out_as_it_lies_in():
    values = np.array([100, 2, 4, np.nan, np.nan, 10, 20, 100])
    # Step 3 lies between (2, 4) and a mean, (5.5, 15); step 4 between (1.5, 3) and (5, 10).
    np.testing.assert_allclose(filled(values)[0, 3:5], [4 + 11 / 3.5, 3 + 7 * 2.5 / 3.5])


def test_gaps_are_shared_between_the_nearest_lengths():
    values = np.where((np.arange(100) >= 40) & (np.arange(100) < 45), np.nan, 1.0)
    shares = fill(Spans.of(values[None])).shares[0]
    assert dict(zip(GAP_LENGTHS[shares > 0], shares[shares > 0], strict=True)) == {
        4: 0.025,
        6: 0.025,
    }


@pytest.mark.parametrize("gap", [1, 2, 7])
def test_the_change_of_the_variogram_is_that_of_the_full_covariance(gap):
    noise, impulses = Arfima(np.array([0.8])), np.eye(120)
    impulses[:, 55 : 55 + gap] = np.nan
    weights, before = filled(impulses).T, noise.covariance(np.arange(120))[0]
    change = weights @ before @ weights.T - before
    expected = [2 * (change.trace() - change.trace(lag)) for lag in range(1, 30)]
    found = variogram_change(noise.variogram(30 + 4 * gap), gap)[0]
    np.testing.assert_allclose(found, expected, atol=1e-10)


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [
        ([20, 21, 40, 41, 42], 0),
        ([20, 21, 26, 27, 28], 2 * 3 / (2 * 4)),
        ([1, 2, 3], 3 * 3 / (2 * 1)),
        ([55, 56, 57], 3 * 3 / (2 * 2)),
    ],
)
def test_gaps_crowd_where_their_fills_share_values_or_reach_an_end(gaps, expected):
    values = np.where(np.isin(np.arange(60), gaps), np.nan, 1.0)
    assert fill(Spans.of(values[None])).crowding[0] == pytest.approx(expected / 60)
