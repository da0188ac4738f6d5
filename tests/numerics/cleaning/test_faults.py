import numpy as np
import pandas as pd
import pytest

from xclimmem.numerics.cleaning.faults import largest_jumps


def by_sorting(x, window):
    means = pd.Series(x).rolling(window, min_periods=int(np.ceil(0.8 * window))).mean()
    change = means[window - 1 :].diff(window).to_numpy()[window:]
    size = abs(change - np.nanmean(change))
    peak = np.nanargmax(size)
    n_others = np.isfinite(change).sum() - 2 * window - 1
    others = size[(abs(np.arange(len(size)) - peak) > window) & np.isfinite(size)]
    ratio, quantile = (3, 0.998) if window == 1 else (2.5, 0.99)
    rival = np.sort(others)[-max(5, int((1 - quantile) * n_others))]
    return (change[peak], peak + window) if size[peak] > ratio * rival else (np.nan, 0)


@pytest.mark.parametrize("window", [1, 12])
def test_a_jump_exceeds_a_multiple_of_a_quantile_of_the_other_changes(window):
    rng = np.random.default_rng(window)
    rows = np.where(rng.random((200, 800)) < 0.05, np.nan, rng.normal(size=(200, 800)))
    rows[:, 400:] += np.linspace(-20, 20, 200)[:, None] / np.sqrt(window)
    expected = np.array([by_sorting(x, window) for x in rows]).T
    assert 40 < np.isfinite(expected[0]).sum() < 160
    np.testing.assert_allclose(largest_jumps(rows, [window]), expected)
