import numpy as np
from scipy import stats

from xclimmem.scaling.calibration.surrogates import _is_gaussian


def test_a_series_is_gaussian_if_its_ar1_residuals_pass_jarque_and_bera():
    rng = np.random.default_rng(0)
    rows = np.vstack([rng.standard_t(9, (40, 600)), rng.gamma(25, size=(40, 600))])
    rows -= rows.mean(axis=1, keepdims=True)
    residuals = [row[1:] - np.polyval(np.polyfit(row[:-1], row[1:], 1), row[:-1]) for row in rows]
    statistic = stats.jarque_bera(residuals, axis=1).statistic
    clear = abs(statistic - 20) > 2
    assert 15 < (statistic[clear] < 20).sum() < 55
    assert [_is_gaussian(row) for row in rows[clear]] == list(statistic[clear] < 20)
