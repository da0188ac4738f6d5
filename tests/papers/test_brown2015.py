import matplotlib.pyplot as plt
import numpy as np
import pytest
import xarray as xr

from validation.synthetic import annual, arfima
from xclimmem.papers import brown2015


def test_the_real_inputs_give_the_papers_trend_statistics(data_dir):
    inputs = brown2015.load()
    assert inputs.unforced_past.size == 13 * 28 * 851
    numbers = brown2015.headlines(inputs.noise(n_samples=4000), inputs)
    assert 0.23 < numbers.half_width < 0.32
    timescales = numbers.timescale.sel(scenario="RCP8.5", probability=[0.05, 0.025])
    np.testing.assert_allclose(timescales, [8, 11], atol=2)
    chances = numbers.chance.sel(scenario=["RCP6.0", "RCP8.5"], length=11)
    np.testing.assert_allclose(chances, [0.7, 0.3], atol=0.15)
    defaults = brown2015.headlines(inputs.noise(n_samples=4000, preset=None), inputs)
    assert 1 <= defaults.years_outside <= 7


def made_up_inputs():
    names = [*brown2015.COMPONENTS, "anthropogenic", "natural"]
    forcing = annual(arfima(1.2, (7, 132)), ["name"], 1880).assign_coords(name=names)
    past = annual(0.1 * arfima(0.9, (4, 200)), ["reconstruction"], 1000)
    past = past.assign_coords(reconstruction=["A", "B", "C", "ECS2002"])
    past = past.assign_coords(coverage=("reconstruction", ["globe", *["hemisphere"] * 3]))
    models = annual(
        0.1 * arfima(0.7, (5, 3, 151)) + np.arange(151) / 70, ["model", "scenario"], 1900
    )
    return brown2015.Inputs(
        observed=annual(0.1 * arfima(0.7, 134) + np.arange(-20, 114) / 70, start=1880),
        instrumental_forcing=forcing.to_dataset("name"),
        reconstructions=past,
        past_forcing=annual(arfima(1, 200), start=1000).to_dataset(name="solar"),
        unforced_past=past,
        scaling=xr.DataArray([0.8, 0.9], dims="model"),
        models=models.assign_coords(scenario=list(brown2015.SCENARIOS.values())),
    )


def test_the_tables_and_figures_come_from_the_inputs(monkeypatch, capsys, tmp_path):
    inputs = made_up_inputs()
    monkeypatch.setattr(brown2015, "load", lambda: inputs)
    monkeypatch.setattr(brown2015, "MEMBERS", 300)
    brown2015.reproduce(tmp_path / "figures")
    cells = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()]
    rows = {name: values for name, *values in cells}
    lower, upper = inputs.noise().quantile([0.025, 0.975], "sample").sel(time=slice(2013))
    assert float(rows["95% half-width (K)"][1]) == pytest.approx(
        (upper - lower).mean().item() / 2, abs=6e-4
    )
    assert len({tuple(rows[name]) for name in ("AR(1)", "AR(7)", "Order by BIC")}) == 3
    for number in (1, 2, 3):
        assert plt.imread(tmp_path / "figures" / f"brown2015_figure{number}.png").std() > 0.05
