import numpy as np
import pytest
import xarray as xr

from validation.synthetic import annual
from xclimmem.core.draws import run_keys, series_keys


@pytest.mark.parametrize("name", ["member", "ensemble_member", "number", "anything"])
@pytest.mark.parametrize("labelled", [True, False])
def test_members_along_any_dimension_get_their_own_keys(name, labelled):
    x = annual(np.zeros((3, 2, 2, 5)), [name, "lat", "scenario"])
    keys = series_keys(x if labelled else x.drop_vars(name), 0)
    assert keys.dims == (name,)
    assert len(set(keys.values)) == 3
    np.testing.assert_array_equal(series_keys(x.isel({name: [2]}), 0), keys[2:])


def test_only_a_models_series_get_keys():
    model = xr.Dataset({"status": ("seed", [0, 0]), "weights": (("seed", "lag"), np.ones((2, 3)))})
    assert series_keys(model, 0).dims == ("seed",)
    assert run_keys(model, 0).dims == ()
