import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.support import no_compute
from tests.worlds import by_month, response, world
from validation.synthetic import monthly

PUBLISHED = {"q": 0.4, "sensitivity": 0.037, "offset": -0.0043, "preset": "yuan2022"}


def test_tcr_has_its_closed_forms():
    """With no memory it is a F at year 70; with q = 1 the sum of a ramp."""
    q = xr.DataArray([0.0, 1.0], {"q": [0.0, 1.0]})
    a = xr.DataArray([0.02, 0.04], {"sensitivity": [0.02, 0.04]})
    found = xm.response_model(**PUBLISHED | {"q": q, "sensitivity": a}).fism.tcr()
    rate = 3.93 * np.log2(1.01)
    np.testing.assert_allclose(found.sel(q=0), a * rate * 70)
    np.testing.assert_allclose(
        found.sel(q=1), a * rate / 12 * np.mean(np.arange(721, 961) ** 2) / 2
    )


def test_the_published_parameters_give_a_tcr_near_the_assessed_one():
    assert 1.65 < xm.response_model(**PUBLISHED).fism.tcr() < 1.85


def test_tcr_takes_the_sensitivity_of_the_named_component(middle):
    fit = world(middle).fism.fit(middle, prior=None)
    ratio = fit.fism.tcr(component="natural") / fit.fism.tcr()
    assert ratio == pytest.approx(fit.sensitivity.values[1] / fit.sensitivity.values[0])
    assert fit.isel(component=[1, 0]).fism.tcr() == fit.fism.tcr()
    with pytest.raises(ValueError, match="component="):
        fit.assign_coords(component=["ch4", "solar"]).fism.tcr()


def test_the_forcing_of_a_noiseless_series_is_recovered(middle):
    x = monthly(15 + response(middle, 1980, sensitivity={"anthropogenic": 0.05}))
    fit = x.fism.fit(middle.anthropogenic, q=0.45, deseasonalize=False)
    with no_compute():
        found = fit.fism.infer_forcing(x.chunk(time=500))
    np.testing.assert_allclose(found, by_month(middle.anthropogenic, 1980), atol=1e-7)
    with pytest.raises(ValueError, match="model is monthly and the series is annual"):
        fit.fism.infer_forcing(x.memory.annual_mean())
    with pytest.raises(ValueError, match="1850–1900 is unknown"):
        fit.fism.infer_forcing(x.sel(time=slice("1950", None)))


def test_each_component_gets_its_own_response(middle):
    forcing = middle.assign(co2=0.75 * middle.anthropogenic)
    fit = monthly(response(middle, 1980)).fism.fit(forcing, q=0.45, deseasonalize=False)
    found = fit.fism.attribute(forcing, parts={"anthropogenic": ["co2"]}).forced
    human, natural = (
        response(middle, 3012, sensitivity=one)
        for one in ({"anthropogenic": 0.05}, {"natural": 0.03})
    )
    assert found.component.values.tolist() == ["co2", "other anthropogenic", "natural"]
    np.testing.assert_allclose(found, [0.75 * human, 0.25 * human, natural], atol=1e-6)


@pytest.mark.parametrize("options", [{}, {"preset": "yuan2022"}, {"trend": "eemd", "trials": 2}])
def test_the_components_sum_to_the_projection(forcing, middle, options):
    fit = world(middle, members=2).fism.fit(forcing, **options)
    with no_compute():
        parts = fit.chunk(member=1).fism.attribute(forcing)
    expected = fit.fism.project(forcing)[["forced", "direct_response", "memory_response"]]
    xr.testing.assert_allclose(
        parts[list(expected)].sum("component"), expected, atol=1e-9, check_dim_order=False
    )


def test_the_test_of_sensitivities_holds_its_level_and_finds_a_weak_model(middle):
    fits = world(middle, members=400).fism.fit(middle, q=0.45).sel(component="anthropogenic")
    one, other = (fits.isel(member=slice(k, None, 2)).drop_vars("member") for k in (0, 1))
    assert 0.01 < (one.fism.compare(other).p_value < 0.05).mean() < 0.08
    weak = world(middle, sensitivity={"anthropogenic": 0.02}).fism.fit(middle, q=0.45)
    found = weak.fism.compare(xm.response_model(q=0.45, sensitivity=0.05, offset=0))
    assert found.p_value[0] < 0.01
    assert found.ratio[0] == pytest.approx(0.4, abs=0.2)
    with pytest.raises(ValueError, match="15 and 3 years"):
        weak.fism.compare(weak.assign(memory_length=3.0))
    with pytest.raises(ValueError, match="truncated"):
        weak.fism.compare(xm.response_model(**PUBLISHED))
