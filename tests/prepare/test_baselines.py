import numpy as np
import pytest
from numpy.testing import assert_allclose

import xclimmem  # noqa: F401
from tests.support import no_compute
from validation.synthetic import annual
from xclimmem.prepare.baselines import baseline_of, on_baseline, same_baseline

RAW = annual(288 + np.linspace(0, 1, 171) ** 2)
OLD, NEW = (1850, 1900), (1961, 1990)


def above(period, since=1850):
    return RAW.sel(time=slice(since, None)).memory.anomalies(baseline=period)


def test_anomalies_carry_their_baseline():
    assert baseline_of(above(NEW)) == NEW
    assert baseline_of(above(NEW).memory.annual_mean()) == NEW
    assert baseline_of(above(NEW).memory.anomalies(baseline=None)) == NEW
    assert (baseline_of(above("auto")), baseline_of(above(None))) == ("auto", None)


@pytest.mark.parametrize("x", [RAW, above(NEW), above("auto"), above(OLD)])
def test_a_series_that_covers_a_period_is_measured_from_it(x):
    with no_compute():
        moved = on_baseline(x.chunk(), OLD)
    assert_allclose(moved, RAW - RAW.sel(time=slice(*OLD)).mean(), atol=1e-12)
    assert baseline_of(moved) == OLD


@pytest.mark.parametrize("own", [NEW, "auto"])
def test_a_short_series_is_placed_through_its_own_baseline(own):
    short = above(own, since=1950)
    assert_allclose(same_baseline(short, above(OLD)), above(OLD)[100:], atol=1e-12)
    with pytest.raises(ValueError, match=r"measured from 19.*does not cover 1850–1900"):
        on_baseline(short, OLD)


def test_series_that_share_no_baseline_are_refused_unless_one_is_unknown():
    early, late = above(OLD)[:100], above((1991, 2020), since=1940)
    with pytest.raises(ValueError, match="1991–2020 and the data from 1850–1900"):
        same_baseline(late, early)
    assert_allclose(same_baseline(late.drop_attrs(), early), late)
