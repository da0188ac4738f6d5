import numpy as np
import pytest

import xclimmem as xm
from tests.support import no_compute

LATE = (2081, 2100)
REFUSAL = "no longer add up"


@pytest.fixture(scope="module")
def erf(data_dir):
    return xm.open_data("erf_ar6").sel(scenario="ssp245", drop=True)


@pytest.fixture(scope="module")
def tas(data_dir):
    return xm.open_data("hadcrut5")


@pytest.fixture(scope="module")
def fit(tas, erf):
    return tas.fism.fit(erf)


def lowered(erf, names, over=1):
    change = -2.0 * ((erf.time - 2029) / over).clip(0, 1)
    return erf.assign({name: erf[name] + change for name in names.split()})


@pytest.mark.parametrize("over", [1, 50])
@pytest.mark.parametrize(
    "names", ["aerosol", "co2", "o3", "volcanic", "aerosol_cloud_interactions", "aerosol total"]
)
def test_a_part_changed_without_its_component_is_refused(fit, erf, names, over):
    with pytest.raises(ValueError, match=REFUSAL):
        fit.fism.project(lowered(erf, names, over), period=LATE)


@pytest.mark.parametrize("part", ["volcanic", "aerosol_cloud_interactions"])
def test_a_part_that_is_switched_off_is_refused(tas, erf, part):
    with pytest.raises(ValueError, match=REFUSAL):
        tas.fism.fit(erf.assign({part: 0 * erf[part]}))


def test_every_call_refuses_it(fit, erf):
    changed, sums = lowered(erf, "aerosol"), erf[["anthropogenic", "natural"]].sel(time=slice(2020))
    calls = [fit.fism.attribute, fit.fism.forecast, fit.fism.uncertainty]
    for call in (*calls, lambda future: xm.extend_forcing(sums, future)):
        with pytest.raises(ValueError, match=REFUSAL):
            call(changed)
    with pytest.raises(ValueError, match=REFUSAL):
        fit.fism.project(xm.extend_forcing(erf.sel(time=slice(2020)), changed))
    with pytest.raises(ValueError, match=REFUSAL):
        fit.fism.project(changed.to_dataarray("component"))


def test_it_is_refused_among_few_parts_too(tas, erf):
    few = erf[["anthropogenic", "natural", "aerosol"]]
    fit = tas.fism.fit(few)
    with pytest.raises(ValueError, match=REFUSAL):
        fit.fism.project(lowered(few, "aerosol"), period=LATE)
    assert fit.fism.project(lowered(few, "aerosol anthropogenic"), period=LATE).forced < 2.1


def test_a_lazy_forcing_is_refused_when_it_is_computed(fit, erf):
    with no_compute():
        good, bad = (fit.fism.project(f.chunk(), period=LATE) for f in (erf, lowered(erf, "co2")))
    np.testing.assert_allclose(good.forced, fit.fism.project(erf, period=LATE).forced)
    with pytest.raises(ValueError, match=REFUSAL):
        bad.forced.compute()


@pytest.mark.parametrize("names", ["aerosol anthropogenic", "aerosol anthropogenic total"])
def test_more_aerosol_in_the_sum_cools(fit, erf, names):
    found = fit.fism.project(lowered(erf, names), period=LATE).forced
    assert found == pytest.approx(1.96, abs=0.02)


@pytest.mark.parametrize("over", [1, 50])
def test_a_change_that_passes_a_sum_by_is_attributed_to_it(fit, erf, over):
    found, expected = (
        fit.fism.attribute(lowered(erf, names, over), period=LATE).warming
        for names in ("co2 anthropogenic", "co2 wmghg anthropogenic total")
    )
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("name", ["erf_igcc", "erf_ar5", "erf_ar6_historical"])
def test_published_forcings_add_up_also_when_extended(tas, erf, name):
    forcing = xm.extend_forcing(xm.open_data(name), erf, end=2100)
    assert 2.3 < tas.fism.fit(forcing).fism.project(forcing, period=LATE).forced < 3.3
