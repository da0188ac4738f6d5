import numpy as np

from tests.references import fism_invert
from xclimmem.io.catalog import synthetic


def test_the_true_warming_inverts_to_the_sensitivity_times_the_forcing():
    truth = synthetic.truth().sel(model="SYN-C", scenario="high")
    # The forcing starts at 0, so the first month holds the level of no response.
    direct = fism_invert(truth.warming.values - truth.warming.values[0], truth.q.item(), tau=180)
    midyear = direct.reshape(-1, 12)[:, 5:7].mean(axis=1)
    forcing = synthetic.forcing().sel(scenario="high")
    np.testing.assert_allclose(midyear, truth.sensitivity.item() * forcing, atol=1e-4)


def test_members_scatter_about_their_models_truth():
    runs = synthetic.archive().tas
    annual = runs.astype(float).coarsen(time=12).mean().mean("member") - 287
    true = synthetic.truth().warming.isel(scenario=0, time=slice(runs.sizes["time"]))
    assert abs(annual - true.coarsen(time=12).mean()).mean() < 0.03
    assert (runs.dtype, runs.time.dt.calendar) == (np.float32, "noleap")
