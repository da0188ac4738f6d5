import numpy as np
import pytest

from xclimmem import Flag
from xclimmem.response.record.eemd_trends import TrendOnTrend

RAMP = np.linspace(0, 1, 1001)


class AsGiven(TrendOnTrend):
    """Takes each series for its own trend."""

    def _trend(self, values, key):
        return values


def flags(direct):
    zero = np.zeros((1, 1))
    keys = np.zeros(1, np.uint64)
    return AsGiven(2, 0.2)(zero, zero[0], direct[None], RAMP[None, None], slice(None), keys)[3][0]


@pytest.mark.parametrize(("back", "flagged"), [(0.09, False), (0.11, True)])
def test_a_trend_oscillates_if_it_turns_back_by_a_tenth(back, flagged):
    direct = np.interp(RAMP, [0, 0.9, 1], [0, 1, 1 - back])
    assert bool(flags(direct) & Flag.TREND_OSCILLATES) == flagged


@pytest.mark.parametrize(("explained", "flagged"), [(0.91, False), (0.89, True)])
def test_a_fit_is_poor_if_it_explains_under_nine_tenths(explained, flagged):
    bend = (RAMP - 0.5) ** 2
    direct = RAMP + bend * np.sqrt((1 / explained - 1) * RAMP.var() / bend.var())
    assert bool(flags(direct) & Flag.POOR_FIT) == flagged
