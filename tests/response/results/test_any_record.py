"""What follows from a fit suits the record: its end, its variable and its dimensions' names."""

import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from tests.worlds import world
from xclimmem.response.results import hindcast_rivals

SPLIT = {"train": (1850, 1990), "test": (2000, 2030)}


@pytest.fixture(scope="module")
def record(middle):
    return world(middle)


@pytest.mark.parametrize("prior", ["auto", None])
def test_padding_after_the_record_changes_nothing(record, middle, prior):
    trimmed = record.sel(time=slice("2008-06"))
    results = []
    for x in (trimmed, trimmed.reindex_like(record)):
        fit = x.fism.fit(middle, prior=prior)
        results.append(
            (
                fit.fism.forecast(middle, n_samples=3),
                fit.fism.project(middle, end=2030, n_samples=3)[["expected", "realization"]],
                x.fism.hindcast(middle, prior=prior, n_samples=3, **SPLIT),
            )
        )
    assert results[1][0].time.dt.year[0] == 2008
    for expected, found in zip(*results, strict=True):
        xr.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("sample", lambda x, f: x.fism.fit(f).fism.project(f, end=2030, n_samples=2)),
        ("sample", lambda x, f: x.fism.fit(f).fism.forecast(f, n_samples=2)),
        ("source", lambda x, f: x.fism.fit(f).fism.uncertainty(f, n_samples=5)),
        ("quantile", lambda x, f: x.fism.fit(f).fism.tcr(quantiles=[0.1, 0.9])),
        ("cause", lambda x, f: x.fism.fit(f).fism.attribute(f, period=(2001, 2010))),
        ("predictor", lambda x, f: x.fism.hindcast(f, **SPLIT)),
    ],
)
def test_a_dimension_may_have_a_name_that_the_result_adds(record, middle, name, call):
    two = xr.concat([record, record[::-1].data * 0.1 + record], xr.Variable(name, ["a", "b"]))
    renamed = two.rename({name: f"input_{name}"})
    xr.testing.assert_identical(call(two, middle), call(renamed, middle))


def test_other_calls_say_which_dimension_to_rename(record):
    with pytest.raises(ValueError, match=r"x.rename\(scale="):
        record.expand_dims(scale=2).memory.dfa()


def test_only_a_refusal_to_fit_makes_a_rival_nan(record, middle, monkeypatch):
    yearly = record.memory.annual_mean()
    short = yearly.fism.hindcast(middle, train=(1981, 2000), test=(2001, 2010)).predicted
    assert short.sel(predictor="record_alone").isnull() and short.sel(predictor="fism").notnull()
    monkeypatch.setattr(hindcast_rivals, "line_mean", lambda *_: int("a fault"))
    with pytest.raises(ValueError, match="a fault"):
        record.fism.hindcast(middle, **SPLIT)


@pytest.mark.parametrize("name", ["61.rlrdata", "PIOMAS.vol.daily.dat"])
def test_sea_level_and_ice_are_fitted_only_on_request_and_are_no_warming(data_dir, name):
    x, erf = xm.read(data_dir / "published" / name), xm.open_data("erf_ar6").sel(scenario="ssp245")
    x = x.resample(time="MS").mean(keep_attrs=True)
    with pytest.raises(ValueError, match="prior=None"):
        x.fism.fit(erf)
    fit = x.fism.fit(erf, prior=None)
    future, ahead = fit.fism.project(erf, n_samples=5), fit.fism.forecast(erf, n_samples=5)
    causes = fit.fism.attribute(erf, period=(2001, 2010))
    results = [fit, future, ahead, causes, fit.fism.attribute(erf), future.fism.crossing(10)]
    results += [fit.fism.uncertainty(erf, n_samples=5)]
    results += [x.fism.hindcast(erf, prior=None, train=(1900, 2010), test=(2011, 2015))]
    results += [r.to_dataset() for r in (ahead.fism.exceedance(10), ahead.fism.quantiles())]
    labels = [v.attrs.get("long_name", "") for r in results for v in r.variables.values()]
    axes = [future.fism.plot_projection(), *(r.fism.plot_attribution() for r in results[3:5])]
    labels += [ax.get_xlabel() + ax.get_ylabel() for ax in axes]
    assert not [label for label in labels if "warming" in label.lower()]
    assert axes[0].get_ylabel().startswith("Change from 1850–1900")
    assert np.isfinite(future.forced).all()
