"""Options choose a fit's method, and data that do not suit it are refused."""

import numpy as np
import pytest
import xarray as xr

from tests.worlds import response
from xclimmem.response.prior.choice import is_temperature
from xclimmem.response.prior.priors import shipped

PERIODS = {"train": (1850, 1990), "test": (2000, 2014)}
BOTH_WAYS = r'(?s)x\.attrs\["units"\] = "degC".*prior=None'


@pytest.fixture(scope="module")
def bare(middle):
    """An annual record without a name or attributes."""
    forced = response(middle, 1980).reshape(165, 12).mean(axis=1)
    noise = np.random.default_rng(0).normal(0, 0.1, 165)
    return xr.DataArray(forced + noise, {"time": np.arange(1850, 2015)})


@pytest.mark.parametrize(
    ("name", "attrs"),
    [
        ("y", {"units": "degC"}),
        ("pr", {"units": "kelvin"}),
        (None, {"standard_name": "sea_surface_temperature"}),
        ("tas", {}),
        ("t2m", {}),
    ],
)
def test_a_temperature_gets_one_fit_however_it_is_identified(bare, middle, name, attrs):
    expected = bare.assign_attrs(units="K").fism.fit(middle)
    found = bare.rename(name).assign_attrs(attrs).fism.fit(middle)
    assert found.attrs["fitting"] == "prior"
    np.testing.assert_array_equal(found.coefficient, expected.coefficient)


@pytest.mark.parametrize(
    ("name", "attrs"),
    [
        *((name, {}) for name in (None, "x", "y", "value", "anomaly", "ts", "tas_error", "pr")),
        ("rain", {"long_name": "rain on days of high temperature"}),
        ("tas", {"units": "mm/day"}),
        ("tas", {"standard_name": "precipitation_flux"}),
        ("tas", {"units": "1", "standard_name": "air_temperature"}),
    ],
)
def test_anything_else_is_refused_with_a_way_on(bare, middle, name, attrs):
    x = bare.rename(name).assign_attrs(attrs)
    # Nothing invites relabelling a series that has units.
    advice = r"\nFor another variable, [^.]*prior=None\.$" if "units" in attrs else BOTH_WAYS
    with pytest.raises(ValueError, match=advice):
        x.fism.fit(middle)
    with pytest.raises(ValueError, match=advice):
        x.fism.hindcast(middle, **PERIODS)
    with pytest.raises(ValueError, match="global_record is for temperature"):
        bare.rename("tas").fism.fit(middle, global_record=x)


@pytest.mark.parametrize(
    "options",
    [
        {"prior": None},
        {"q": 0.0},
        {"memory_length": 30},
        {"trend": "eemd", "trials": 2},
        {"preset": "yuan2022"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_an_option_selects_the_record_alone_for_any_variable(bare, middle, options):
    warmth, rain = (bare.assign_attrs(units=u).fism.fit(middle, **options) for u in ("K", "mm"))
    assert warmth.attrs["fitting"] == options.get("trend", "regression")
    assert warmth.sensitivity.notnull().all()
    np.testing.assert_array_equal(rain.sensitivity, warmth.sensitivity)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"components": ["total", "natural"]}, "'total' and 'natural' overlap"),
        ({"components": ["natural"]}, "needs human forcing"),
        ({"kernel": "truncated"}, "no learned prior comes with the truncated kernel"),
    ],
)
def test_no_fit_falls_back_to_the_record_alone(bare, middle, options, cause):
    x, forcing = bare.rename("tas"), middle.assign(total=middle.anthropogenic + middle.natural)
    with pytest.raises(ValueError, match=f"(?s){cause}.*prior=None"):
        x.fism.fit(forcing, **options)
    alone = x.fism.hindcast(forcing, prior=None, **PERIODS, **options).predicted
    assert alone.sel(predictor="fism").notnull()
    assert alone.sel(predictor=["no_record", "trend"]).isnull().all()


def test_a_users_prior_takes_natural_forcing_alone_but_no_overlap(bare, middle):
    x, forcing = bare.rename("tas"), middle.assign(total=middle.anthropogenic + middle.natural)
    own = shipped("fism")
    assert x.fism.fit(forcing, components=["natural"], prior=own).attrs["fitting"] == "prior"
    with pytest.raises(ValueError, match="overlap"):
        x.fism.fit(forcing, components=["total", "natural"], prior=own)


def test_tenths_of_a_degree_are_a_temperature(bare):
    assert is_temperature(bare.assign_attrs(units="0.1 degC"))


def test_the_advice_works_on_a_dataset(bare, middle):
    ds = bare.to_dataset(name="y")
    with pytest.raises(ValueError, match=r"""ds\['y'\]\.attrs\["units"\] = "degC\""""):
        ds.fism.fit(middle)
    ds["y"].attrs["units"] = "degC"
    assert ds.fism.fit(middle).attrs["fitting"] == "prior"


def test_a_users_prior_fits_any_variable(bare, middle):
    own = shipped("fism")
    warmth, rain = (bare.assign_attrs(units=u).fism.fit(middle, prior=own) for u in ("K", "mm"))
    assert rain.attrs["fitting"] == "prior"
    np.testing.assert_array_equal(rain.coefficient, warmth.coefficient)


def test_a_hindcast_does_not_hide_a_failure_under_the_prior(bare, middle, monkeypatch):
    def fail(*arguments):
        raise ValueError("a fault")

    monkeypatch.setattr("xclimmem.response.calibration.Updating", fail)
    with pytest.raises(ValueError, match="a fault"):
        bare.rename("tas").fism.hindcast(middle, prior=None, **PERIODS)
