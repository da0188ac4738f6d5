"""Gaps leave F(s) as it was, on average, whichever way their effect is worked out."""

import numpy as np
import pytest

from validation.scores import share
from validation.synthetic import arfima, runs
from xclimmem import Flag
from xclimmem.scaling.estimators.dfa import DFA
from xclimmem.scaling.estimators.gap_correction import _effect, _exact_effect

STEPS = np.arange(600)
RANDOM = np.random.default_rng(0).random((300, 600))
PATTERNS = {
    "scattered": RANDOM < 0.15,
    "stretches": (STEPS + (300 * RANDOM[:, :1]).astype(int)) % 300 < 50,
    "sparse at first": (STEPS < 200) & (STEPS % 5 > 0),
    "every other": STEPS % 2 == 1,
    "hole": (STEPS > 200) & (STEPS < 380),
}


@pytest.mark.parametrize("alpha", [0.6, 1.1])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_mean_square_fluctuation_is_unbiased(pattern, alpha):
    x = runs(arfima(alpha, (300, 600)))
    missing = np.broadcast_to(PATTERNS[pattern] & (STEPS > 60) & (STEPS < 540), x.shape)
    whole, cut = (y.memory.dfa(deseasonalize=False) for y in (x, x.where(~missing)))
    ratio = (cut.fluctuation**2).mean("run") / (whole.fluctuation**2).mean("run")
    np.testing.assert_allclose(ratio, 1, atol=0.11)
    assert abs((cut.alpha - whole.alpha).mean()) < 0.02


def test_a_long_gap_is_corrected_alike_on_few_scales_and_on_many():
    x = runs(arfima(0.7, (1, 600))).where((STEPS < 300) | (STEPS > 350))
    many = x.memory.dfa().fluctuation.sel(scale=[10, 135])
    np.testing.assert_allclose(x.memory.dfa(scales=[10, 135]).fluctuation, many, rtol=0.01)


@pytest.mark.parametrize(("every", "refused"), [(2, 0), (6, 1), (7, 1)])
def test_a_result_that_would_be_mostly_correction_is_refused(every, refused):
    x = runs(arfima(0.6, (20, 600))).where(STEPS % every == 0)
    assert share(x.memory.dfa(deseasonalize=False), Flag.LONG_GAP) == refused


def test_a_long_gap_acts_as_a_shorter_one_does_on_shorter_scales():
    method, scales = DFA(), (10, 40, 80, 160, 320)
    stretched, exact = _effect(method, scales, 64), _exact_effect(method, scales, 64)
    np.testing.assert_allclose(stretched[2:7], exact[2:7], rtol=0.1, atol=0.1)
