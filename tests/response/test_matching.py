import numpy as np
import pytest
import xarray as xr

from tests.references import fism_integrate
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly
from xclimmem import Flag

SHOCKS = np.random.default_rng(0).normal(size=600)
PROXY = annual(10 + fism_integrate(SHOCKS, 0.5), start=1000)


def test_the_result_has_the_references_memory_and_the_series_own_shocks():
    result = PROXY.fism.match_memory(0.1)
    assert float(result.corrected.memory.dfa().q) == pytest.approx(0.1, abs=0.002)
    assert float(result.q_corrected) == pytest.approx(float(result.corrected.memory.dfa().q))
    assert np.corrcoef(result.corrected, fism_integrate(SHOCKS, 0.1))[0, 1] > 0.98
    assert float(result.corrected.mean()) == pytest.approx(float(PROXY.mean()))
    assert float(result.corrected.std()) == pytest.approx(float(PROXY.std()))


def test_a_series_is_its_own_match():
    np.testing.assert_allclose(PROXY.fism.match_memory(PROXY).corrected, PROXY, atol=1e-7)


def test_the_reference_may_be_a_series_a_result_or_a_q():
    observed = monthly(arfima(0.7, 600)).rename(time="date")
    measured = observed.memory.dfa(dim="date")
    expected = PROXY.fism.match_memory(float(measured.q))
    for reference in (observed, observed.to_dataset(), measured, measured.q):
        xr.testing.assert_identical(PROXY.fism.match_memory(reference), expected)


def test_it_is_lazy_and_faults_stay_with_their_series():
    x = annual(np.tile(PROXY.values, (4, 1)), ["site"])
    x[1, 50], x[2, 400:420] = np.nan, np.nan
    q = xr.DataArray([np.nan, 0.2, 0.2, 0.2], {"site": [3, 2, 1, 0]})
    with no_compute():
        lazy = x.chunk(site=3).fism.match_memory(q.chunk())
    result = lazy.compute()
    assert result.corrected.count("time").values.tolist() == [600, 599, 400, 0]
    assert Flag.LONG_GAP in Flag(int(result.status[2]))
    assert Flag.INVALID_PARAMETER in Flag(int(result.status[3]))
