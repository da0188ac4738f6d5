import numpy as np
import pytest
import xarray as xr

from tests.support import no_compute
from tests.worlds import world

LATE = (2081, 2100)


@pytest.fixture(scope="module")
def members(middle):
    """One record, seen with errors of its level and of its trend."""
    rng, x = np.random.default_rng(0), world(middle)
    level, trend = (xr.DataArray(rng.normal(0, s, 30), dims="realization") for s in (1, 0.15))
    return x + level + trend * x.copy(data=np.linspace(0, 1, x.size) ** 3)


@pytest.mark.parametrize(("options", "student"), [({}, 1), ({"q": 0.45}, 2.228 / 1.96)])
def test_the_variance_among_members_is_added_to_that_of_their_mean(
    members, middle, options, student
):
    with no_compute():
        pooled = members.chunk(realization=7).fism.fit(middle, pool="realization", **options)
    assert "realization" not in pooled.dims
    fits = pooled, *(x.fism.fit(middle, **options) for x in (members.mean("realization"), members))
    found, mean, each = (f.fism.project(middle, period=LATE, confidence=0.682689) for f in fits)
    assert found.forced == pytest.approx(float(mean.forced), abs=1e-3)
    added = (found.forced_upper - found.forced) ** 2 - (mean.forced_upper - mean.forced) ** 2
    assert added == pytest.approx(student**2 * each.forced.values.var(ddof=1), rel=0.02)
    errors = fits[0].sensitivity_error ** 2 - fits[1].sensitivity_error ** 2
    np.testing.assert_allclose(errors, fits[2].sensitivity.values.var(axis=0, ddof=1), atol=2e-7)
    pooled_reach, own_reach = (f.sensitivity_upper - f.sensitivity for f in fits[:2])
    np.testing.assert_allclose(
        pooled_reach**2 - own_reach**2, (1.96 * student) ** 2 * errors, rtol=0.01
    )


@pytest.mark.parametrize("prior", ["auto", None])
def test_records_may_differ_in_baseline_and_years_and_one_may_be_empty(middle, prior):
    x = world(middle, noise=0.05)
    records = xr.concat([x, x.where(x.time.dt.year > 1879) - 5, x * np.nan], "record")
    pooled, one = (
        records.fism.fit(middle, pool="record", prior=prior),
        x.fism.fit(middle, prior=prior),
    )
    assert abs(pooled.warming - one.warming).max() < 0.1
    ends = [fit.fism.tcr(quantiles=[0.05, 0.95]) for fit in (pooled, one)]
    np.testing.assert_allclose(*ends, atol=0.06)


def test_each_scenario_is_pooled_on_its_own(members, forcing):
    pooled = members.fism.fit(forcing, pool="realization")
    high = members.fism.fit(forcing.sel(scenario="high"), pool="realization")
    xr.testing.assert_allclose(pooled.sel(scenario="high"), high)


@pytest.mark.parametrize("dim", ["member", "time"])
def test_the_pool_is_a_dimension_of_members(members, middle, dim):
    with pytest.raises(ValueError, match="realization"):
        members.fism.fit(middle, pool=dim)


def test_the_members_of_a_global_record_are_pooled_too(members, middle):
    cells = members.expand_dims(lat=[0.0])
    found = cells.fism.fit(middle, pool="realization", global_record=members)
    assert "realization" not in found.dims
    assert found.coefficient.notnull().all()


@pytest.fixture(scope="module")
def apart(middle):
    """One record, and two that lie 0.1 K below and above it from 1950 on."""
    x = world(middle)
    gap = x.copy(data=np.interp(x.time.dt.year, [1901, 1950], [0, 0.1]))
    return x, xr.concat([x - gap, x + gap], "record").assign_attrs(x.attrs)


@pytest.mark.parametrize("prior", ["auto", None])
def test_the_records_disagreement_widens_all_that_follows_the_record(apart, middle, prior):
    fits = [
        x.fism.fit(middle, prior=prior, pool=p)
        for x, p in zip(apart, (None, "record"), strict=True)
    ]
    spread, last = np.std([-0.1, 0.1], ddof=1), apart[0].time.dt.year.max().item()
    one, both = (fit.fism.forecast(middle, n_samples=600) for fit in fits)
    widths = [(f.expected_upper - f.expected)[0].item() / 1.645 for f in (one, both)]
    assert widths[1] == pytest.approx(np.hypot(widths[0], spread), rel=0.01)
    assert both.realization[:, 0].std() == pytest.approx(widths[1], rel=0.1)
    high = one.fism.quantiles(0.95, period=(last + 1, last + 1)).item()
    assert both.fism.exceedance(high, period=(last + 1, last + 1)) > 0.1

    one, both = (fit.fism.project(middle, end=last + 20, n_samples=300) for fit in fits)
    own, wider = (f.realization.groupby("time.year").mean().var("sample") for f in (one, both))
    assert wider.sel(year=last) ** 0.5 == pytest.approx(spread, rel=0.12)
    assert (wider - own).sel(year=slice(last, None)).min() > 0.6 * spread**2
    own, wider = (f.fism.crossing(0.5) for f in (one, both))
    assert own.year_lower == own.year_upper
    assert wider.year_lower < own.year < wider.year_upper


def test_the_mean_does_not_jump_where_one_record_ends(apart, middle):
    x, records = apart
    records = records.copy()
    records[0, -30:] = np.nan
    fit = records.fism.fit(middle, pool="record")
    assert abs(fit.warming - x.fism.fit(middle).warming).max() < 0.01
    assert fit.warming_error[-1] == pytest.approx(np.std([-0.1, 0.1], ddof=1), abs=0.005)
