import numpy as np
import pytest

import xclimmem as xm
from xclimmem.forcing.parts import called, is_published, standard, terms_of

FINER = ["aerosol_cloud_interactions", "aerosol_radiation_interactions"]


@pytest.fixture(scope="module")
def erf(data_dir):
    return xm.open_data("erf_ar6").sel(scenario="ssp245", drop=True).drop_vars(FINER)


@pytest.fixture(scope="module")
def tas(data_dir):
    return xm.open_data("hadcrut5").memory.annual_mean()


def table(tas, forcing):
    return tas.fism.fit(forcing).fism.attribute(forcing, period=(2010, 2019))


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("aerosol", ["aerosols", "AER", "ERF_aer", "hist-aer", "Total aerosol ERF"]),
        ("co2", ["CO2", "Carbon dioxide", "RF_CO2"]),
        ("anthropogenic", ["total_anthropogenic", "ANT", "Human forcing"]),
        ("volcanic", ["Volcanoes", "stratospheric_aerosols"]),
        ("o3_stratospheric", ["Stratospheric Ozone"]),
        ("total", ["Total", "ERF_total", "all forcings"]),
    ],
)
def test_the_fields_names_are_known(name, spellings):
    assert {standard(spelling) for spelling in spellings} == {name}


@pytest.mark.parametrize("name", ["forcing", "erf", "co2_p05", "co2_emissions", "non_co2", ""])
def test_a_name_that_only_resembles_one_is_the_users_own(name):
    assert standard(name) == name and not is_published(name)


def test_a_sum_is_found_under_any_names_but_not_under_two():
    assert terms_of("natural", ["CO2", "Sun", "VOLC"]) == ["Sun", "VOLC"]
    with pytest.raises(ValueError, match="all stand for 'aerosol'"):
        called("aerosol", ["AER", "aerosols"])


@pytest.mark.parametrize(
    "names",
    [{"aerosol": "aerosols"}, {"aerosol": "AER", "natural": "NAT", "anthropogenic": "Human"}],
)
def test_a_spelling_changes_no_attribution(tas, erf, names):
    found, expected = table(tas, erf.rename(names)), table(tas, erf)
    assert found.own_errors == "aerosol other"
    for name in ("warming", "warming_lower", "warming_upper"):
        np.testing.assert_allclose(found[name], expected[name])


def test_an_unknown_part_is_asked_about_and_typical_shapes_are_declared(tas, erf):
    hazy = erf.rename(aerosol="haze")
    with pytest.raises(ValueError, match=r"rename\({'haze': 'aerosol'}\)"):
        tas.fism.fit(hazy)
    assert table(tas, hazy.drop_vars("haze")).own_errors == "other"


def test_no_spelling_lets_a_forcing_count_twice(tas, erf):
    with pytest.raises(ValueError, match="overlap"):
        tas.fism.fit(erf.rename(co2="CO2"), components=["CO2", "anthropogenic"])
