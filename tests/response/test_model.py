"""A fit knows how it was made and on what, and refuses to be used otherwise."""

from pathlib import Path

import pytest
import xarray as xr

import xclimmem as xm
from tests.support import no_compute
from tests.worlds import world

SAVED = Path(__file__).parents[1] / "saved" / "0.1.0"
LATE = (2081, 2100)


@pytest.mark.parametrize(
    "other", [{"preset": "yuan2022"}, {"prior": None}, {"kernel": "febe"}, "annual"]
)
def test_fits_that_were_made_in_different_ways_are_not_joined_in_silence(middle, other):
    x = world(middle)
    second = (
        x.memory.annual_mean().fism.fit(middle)
        if other == "annual"
        else x.fism.fit(middle, **other)
    )
    joined = xr.concat([x.fism.fit(middle), second], "fit", join="outer").chunk()
    for call in (lambda: joined.fism.project(middle), joined.isel(fit=1).fism.tcr):
        with no_compute(), pytest.raises(ValueError, match="different ways"):
            call()


@pytest.mark.parametrize("prior", ["auto", None])
def test_fits_of_one_kind_may_be_joined(middle, prior):
    x = world(middle)
    fits = [x.fism.fit(middle, period=p, prior=prior) for p in [(1850, 2000), (1950, 2014)]]
    joined = xr.concat(fits, "fit", join="outer").fism.project(middle)
    for k, fit in enumerate(fits):
        xr.testing.assert_allclose(joined.isel(fit=k), fit.fism.project(middle))


def test_an_unknown_or_changed_kernel_is_refused(middle):
    fit = world(middle).fism.fit(middle)
    with pytest.raises(ValueError, match="no kernel 'gamma'"):
        fit.assign_attrs(kernel="gamma").fism.tcr()
    with pytest.raises(ValueError, match="different ways"):
        fit.assign_attrs(kernel="truncated").fism.tcr()


@pytest.mark.parametrize("options", [{}, {"prior": None}, {"preset": "yuan2022"}])
def test_another_history_of_forcing_is_refused(middle, options):
    human = middle.anthropogenic
    fit = world(middle).fism.fit(human, **options)
    other = human + 0.04 * ((human.time >= 1960) & (human.time < 1970))
    with pytest.raises(ValueError, match=r"another history.*0\.04 W m-2 around 1965"):
        fit.fism.project(other)
    with no_compute():
        lazy = fit.chunk().fism.project(other)
    with pytest.raises(ValueError, match="another history"):
        lazy.forced.compute()
    same = fit.fism.project(human, period=LATE).forced
    assert fit.fism.project(human.round(2), period=LATE).forced == pytest.approx(
        float(same), abs=0.01
    )
    assert fit.fism.project(human + (human.time > 2014), period=LATE).forced > same + 0.3
    assert (
        fit.drop_vars("forcing_history").fism.project(0.5 * human, period=LATE).forced < 0.6 * same
    )


def test_one_published_history_is_not_taken_for_another(hadcrut, erf):
    with pytest.raises(ValueError, match="another history"):
        hadcrut.fism.fit(xm.open_data("erf_igcc")).fism.project(erf)
    with pytest.raises(ValueError, match="another history"):
        hadcrut.fism.fit(erf.co2).fism.project(erf.anthropogenic)


def test_a_model_of_the_first_format_gets_the_range_of_a_new_fit(middle):
    new = world(middle).fism.fit(middle.anthropogenic, prior=None)
    saved = xr.load_dataset(SAVED / "response-single.nc")
    old = new[list(saved)].drop_attrs(deep=False).assign_attrs(saved.attrs, period=new.period)
    found, expected = (fit.fism.project(middle.anthropogenic, n_samples=2) for fit in (old, new))
    xr.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_marker_among_published_numbers_flags_its_model_alone():
    sensitivity = xr.DataArray([0.04, -999.0], dims="study")
    model = xm.response_model(q=0.4, sensitivity=sensitivity, offset=0)
    assert model.status.values.tolist() == [0, xm.Flag.INVALID_PARAMETER]


@pytest.mark.parametrize(
    ("units", "size"),
    [
        ("K m2 W-1", 1),
        ("K/(W/m2)", 1),
        ("K (W m-2)-1", 1),
        ("°C/(W m-2)", 1),
        ("degF m2 W-1", 5 / 9),
        ("mK m2 W-1", 1e-3),
        ("0.1 K m2 W-1", 0.1),
    ],
)
def test_published_numbers_are_converted_from_their_units(units, size):
    model = xm.response_model(
        q=0.4,
        sensitivity=xr.DataArray(0.04 / size, attrs={"units": units}),
        offset=xr.DataArray(0.009, attrs={"units": "degF"}),
    )
    assert (model.sensitivity.item(), model.offset.item()) == pytest.approx((0.04, 0.005))


@pytest.mark.parametrize("units", ["W m-2 K-1", "K", "mm m2 W-1", "per doubling"])
def test_a_sensitivity_in_unlike_units_is_refused(units):
    with pytest.raises(ValueError, match="cannot be converted to K m2 W-1"):
        xm.response_model(q=0.4, sensitivity=xr.DataArray(1.2, attrs={"units": units}), offset=0)
