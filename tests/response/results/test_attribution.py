import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.references import fism_weights
from tests.support import no_compute
from tests.worlds import response, world
from validation.synthetic import annual, monthly

DECADE = (2005, 2014)
CAUSES = ["total", "anthropogenic", "wmghg", "aerosol", "other anthropogenic", "natural"]


@pytest.fixture(scope="module")
def detailed(middle):
    human = middle.anthropogenic
    haze = -0.9 * np.exp(-(((human.time - 2000) / 60) ** 2))
    gases = 0.9 * (human - haze)
    parts = {"wmghg": gases, "co2": 0.7 * gases, "total": human + middle.natural}
    parts |= {
        "aerosol_cloud_interactions": 0.8 * haze,
        "aerosol_radiation_interactions": 0.2 * haze,
    }
    return middle.assign({name: v.assign_attrs(units="W m-2") for name, v in parts.items()})


@pytest.fixture(scope="module")
def fit(detailed):
    return world(detailed).fism.fit(detailed)


def test_each_cause_gets_the_response_to_its_own_forcing_and_its_trend(detailed):
    x = monthly(response(detailed, 1980))
    exact = x.fism.fit(detailed, q=0.45, deseasonalize=False)
    found = exact.fism.attribute(detailed, period=(1995, 2014))
    assert found.cause.values.tolist() == CAUSES
    gases = response(detailed, 1980, sensitivity={"wmghg": 0.05})[-240:]
    assert found.warming.sel(cause="wmghg") == pytest.approx(gases.mean(), abs=1e-6)
    slope = np.polyfit(np.arange(240) / 120, gases, 1)[0]
    assert found.rate.sel(cause="wmghg") == pytest.approx(slope, abs=1e-6)
    assert found.rate.units == "K dekayear-1"
    year = exact.fism.attribute(detailed, period=(2014, 2014)).sel(cause="wmghg")
    assert year.warming == pytest.approx(gases[-12:].mean(), abs=1e-6)
    assert year.rate == pytest.approx(np.polyfit(np.arange(120) / 120, gases[-120:], 1)[0])


@pytest.mark.parametrize("period", [None, DECADE])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"prior": None},
        {"preset": "yuan2022"},
        {"kernel": "febe", "prior": None},
        {"kernel": "boxes", "prior": None},
        {"components": ["total"]},
        {"components": ["total"], "preset": "yuan2022"},
        {"components": ["natural", "wmghg", "aerosol_cloud_interactions"]},
    ],
    ids=str,
)
def test_the_parts_add_up_to_the_projection_and_the_total_has_its_range(detailed, options, period):
    model = world(detailed, members=2).fism.fit(detailed, **options)
    with no_compute():
        found = model.chunk(member=1).fism.attribute(detailed, period=period, confidence=0.8)
    found, whole = found.compute(), model.fism.project(detailed, period=period, confidence=0.8)
    assert whole.forced.notnull().all()
    np.testing.assert_allclose(found.forced.sum("component"), whole.forced, atol=1e-9)
    for end in ("", "_lower", "_upper"):
        total = found[f"warming{end}"].sel(cause="total")
        np.testing.assert_allclose(total, whole[f"forced{end}"], atol=1e-9)


def test_human_parts_add_up_and_the_record_knows_their_sum_best(fit, detailed):
    found = fit.fism.attribute(detailed, period=DECADE)
    for values in (found.warming, found.rate):
        assert values[2:5].sum() == pytest.approx(values[1].item())
    width = found.warming_upper - found.warming_lower
    assert width.sel(cause="anthropogenic") < width.sel(cause=["wmghg", "aerosol"]).min()
    assert found.warming.sel(cause="aerosol") < 0


def test_finer_parts_carry_their_share_of_the_error_of_aerosol(fit, detailed):
    names = ["aerosol_cloud_interactions", "aerosol_radiation_interactions"]
    fine = fit.fism.attribute(detailed, period=DECADE, parts={"anthropogenic": names})
    whole = fit.fism.attribute(detailed, period=DECADE).sel(cause="aerosol")
    assert fine.component.values.tolist() == [*names, "other anthropogenic", "natural"]
    for end in ("", "_upper"):
        expected = np.multiply([0.8, 0.2], whole[f"warming{end}"].item())
        np.testing.assert_allclose(fine[f"forced{end}"][:2], expected)


def test_a_series_ends_with_a_forcing_that_ends_today(fit, detailed):
    assert fit.fism.attribute(detailed.sel(time=slice(2020))).time.dt.year[-1] == 2020


def test_a_series_without_a_fit_has_its_reason(detailed):
    x = annual(np.full((1, 160), np.nan), ["cell"])
    found = x.fism.fit(detailed).fism.attribute(detailed, period=DECADE)
    assert found.warming.isnull().all() and found.status == xm.Flag.ALL_MISSING


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"anthropogenic": ["co2", "total"]}, "'total' is not a part"),
        ({"anthropogenic": ["natural"]}, "'natural' is not a part"),
        ({"anthropogenic": ["anthropogenic_p95"]}, "is not a part"),
        ({"natural": ["co2"]}, "'co2' is not a part"),
        ({"anthropogenic": ["co2", "wmghg"]}, "count twice"),
        ({"anthropogenic": ["co2", "co2"]}, "count twice"),
        ({"anthropogenic": ["ch4"]}, "lacks"),
        ({"human": ["co2"]}, "the fit's components"),
        (["co2"], "must be a dict"),
    ],
)
def test_no_warming_is_counted_twice(fit, detailed, parts, message):
    with pytest.raises(ValueError, match=message):
        fit.fism.attribute(detailed, parts=parts)


def test_observed_warming_is_attributed_within_the_assessed_ranges(data_dir):
    erf = xm.open_data("erf_igcc")
    found = xm.open_data("hadcrut5").fism.fit(erf).fism.attribute(erf, period=(2015, 2024))
    assessed = xm.open_data("igcc_attribution").warming.sel(study="assessed", period="2015-2024")
    for ours, theirs in {"anthropogenic": "anthropogenic", "wmghg": "ghg"}.items():
        lower, upper = assessed.sel(part=theirs, quantile=[0.05, 0.95])
        assert lower < found.warming.sel(cause=ours) < upper
    xr.testing.assert_equal(found.cause, xr.DataArray(CAUSES, {"cause": CAUSES}))


def test_natural_and_human_warming_share_the_error_of_natural_forcing(middle):
    exact = monthly(response(middle, 1980)).fism.fit(middle, q=0.45, deseasonalize=False)
    found = exact.fism.attribute(middle, period=DECADE, confidence=0.6826895)
    error = 0.11 * 0.03 * fism_weights(0.45, 1300, 180).sum()
    np.testing.assert_allclose(found.warming_upper - found.warming, [0, error, error], atol=2e-4)


def test_the_order_of_the_components_changes_nothing(detailed):
    names = ["aerosol_cloud_interactions", "natural", "wmghg"]
    fits = (world(detailed).fism.fit(detailed, components=n) for n in (names, names[::-1]))
    one, other = (f.fism.attribute(detailed, period=DECADE).sel(cause=names) for f in fits)
    for name in ("warming", "warming_upper"):
        np.testing.assert_allclose(one[name], other[name], atol=1e-9)


@pytest.mark.parametrize(
    ("components", "parts", "sharers"),
    [
        (None, None, {"anthropogenic", "wmghg", "natural"}),
        (
            None,
            {"anthropogenic": ["aerosol"], "natural": ["solar"]},
            {"anthropogenic", "other anthropogenic", "natural", "other natural"},
        ),
        (["solar", "volcanic", "anthropogenic"], None, {"anthropogenic", "wmghg", "volcanic"}),
    ],
)
def test_the_error_of_natural_forcing_reaches_one_part_of_each_sum(
    detailed, components, parts, sharers
):
    sun = (0.05 * np.sin(detailed.time / 1.75)).assign_attrs(units="W m-2")
    forcing = detailed.assign(solar=sun, volcanic=detailed.natural - sun)
    x = monthly(response(forcing, 1980))
    exact = x.fism.fit(forcing, q=0.45, components=components, deseasonalize=False)
    found = exact.fism.attribute(forcing, period=DECADE, parts=parts)
    reach = (found.warming_upper - found.warming).to_series()
    assert set(reach.index[reach > 1e-3]) == sharers
    assert np.ptp(reach[list(sharers)]) < 1e-6
