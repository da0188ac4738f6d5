import numpy as np
import pytest
import xarray as xr

import xclimmem as xm
from validation.synthetic import annual, arfima

X = annual(arfima(0.8, 120))


def test_a_dataset_stands_for_its_one_series():
    ds = xr.Dataset({"tas": X, "area": 5.0, "count": X.astype(int)})
    ds["time_bnds"] = ("time", "bnds"), X.time.values[:, None] + [0.0, 1.0]
    xr.testing.assert_identical(ds.memory.anomalies(), X.memory.anomalies())


def test_of_several_series_one_has_to_be_named():
    ds = xr.Dataset({"tas": X, "pr": -X})
    with pytest.raises(ValueError, match=r"(?s)\['tas', 'pr'\].*variable="):
        ds.memory.anomalies()
    for named in (
        ds.memory.anomalies(variable="pr"),
        ds.assign_attrs(variable_id="pr").memory.anomalies(),
    ):
        np.testing.assert_allclose(named, -X.memory.anomalies())


def test_a_tree_is_mapped_and_its_errors_name_the_node():
    nodes = {"a/one": X.to_dataset(), "b": X[:80].to_dataset(), "fixed": xr.Dataset({"area": 5.0})}
    found = xr.DataTree.from_dict(nodes).memory.anomalies()
    assert {node.path for node in found.leaves} == {"/a/one", "/b"}
    xr.testing.assert_equal(found["b"].tas, X[:80].memory.anomalies())
    nodes["b"] = xr.Dataset({"tas": X, "pr": X})
    with pytest.raises(ValueError, match="in node '/b'"):
        xr.DataTree.from_dict(nodes).memory.anomalies()


def test_an_argument_that_is_a_tree_is_matched_by_node():
    tree = xr.DataTree.from_dict({"a": X.to_dataset(), "b": X.cumsum().to_dataset()})
    found = tree.fism.decompose(tree.memory.dfa())
    for name in "ab":
        assert found[name].q == tree[name].tas.memory.dfa().q


def test_a_status_is_explained_from_a_result_a_variable_or_a_number():
    result = (0 * X).memory.dfa()
    assert {xm.explain(s).item() for s in (result, result.status, 2)} == {"constant"}
    assert xm.explain(768).item() == "gaps, fill_values"


@pytest.mark.parametrize(
    ("name", "stamps", "attrs"),
    [
        ("valid_time", xr.date_range("1850", periods=120, freq="YS"), {}),
        ("T", xr.date_range("1850", periods=120, freq="YS", calendar="360_day"), {}),
        ("t", X.time.values, {"axis": "T"}),
        ("when", X.time.values, {"standard_name": "time"}),
        ("Year", X.time.values, {}),
    ],
)
def test_time_is_found_under_any_name(name, stamps, attrs):
    x = X.rename(time=name).assign_coords({name: (name, stamps, attrs)}).expand_dims(number=2)
    tree = xr.DataTree.from_dict({"a": x.to_dataset(), "fixed": xr.Dataset({"area": 5.0})})
    for found in (x.memory.dfa(), x.to_dataset().memory.dfa(), tree.memory.dfa()["a"]):
        np.testing.assert_array_equal(found.alpha, X.memory.dfa().alpha)


def test_bounds_and_flags_are_never_suggested():
    ds = xr.Dataset({"qc_flag": 0 * X, "tas_lower": X, "used": X, "tas": X})
    ds.used.attrs = {"flag_meanings": "good bad"}
    with pytest.raises(ValueError, match=r"(?s)\['tas_lower', 'tas'\].*variable=\"tas\""):
        ds.memory.anomalies()
    assert ds.drop_vars("tas_lower").memory.anomalies().name == "tas"


def with_bounds(first, stamped):
    edges = xr.date_range(first, periods=121, freq="MS", calendar="noleap")
    ds = X.assign_coords(time=("time", edges[stamped], {"bounds": "time_bnds"})).to_dataset()
    return ds.assign(time_bnds=(("time", "nv"), np.stack([edges[:-1], edges[1:]], axis=1)))


def test_means_stamped_at_their_end_are_refused_without_their_bounds():
    ends, starts = with_bounds("1850", slice(1, None)), with_bounds("1850", slice(-1))
    xr.testing.assert_allclose(ends.memory.annual_mean(), starts.tas.memory.annual_mean())
    cut = ends.tas[11:]
    cut.time.encoding["original_shape"] = (120,)
    for lost in (ends.tas, ends[["tas"]], cut):
        with pytest.raises(ValueError, match=r"(?s)'time_bnds'.*Dataset"):
            lost.memory.annual_mean()
    late = with_bounds("1850-03", slice(-1))
    own = late.tas.assign_coords(time=late.time.values)
    xr.testing.assert_equal(own.memory.annual_mean(), late.memory.annual_mean())
