import matplotlib.pyplot as plt
import numpy as np
import pytest

import xclimmem  # noqa: F401
from validation.synthetic import annual, arfima, monthly

NOISE = annual(0.1 * arfima(0.7, (200, 40)), ["sample"], 2000)
SIGNAL = annual(np.outer([0.01, 0.03], np.arange(40)), ["scenario"], 2000)
OBSERVED = annual(0.1 * arfima(0.7, 30), start=1990)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def drawn(ax):
    return {line.get_label(): line for line in ax.lines}


def test_modes_are_stacked_on_one_scale_without_overlap():
    result = monthly(arfima(0.8, 300), calendar="360_day").memory.emd()
    ax = result.memory.plot_modes()
    ax.figure.canvas.draw()
    curves = np.array([line.get_ydata() for line in ax.lines[: result.sizes["imf"] + 1]])
    np.testing.assert_allclose(np.diff(curves), np.diff([*result.modes, result.trend]), atol=1e-12)
    assert (curves.min(axis=1)[:-1] > curves.max(axis=1)[1:]).all()
    assert ax.get_xlim() == pytest.approx((1850, 1875), abs=0.1)
    texts = [text.get_text() for text in ax.texts]
    assert texts[0] == f"{result.period[0].item():.2g} yr" and texts[-1].endswith(" K")


def test_modes_make_panels_even_where_a_series_is_missing():
    x = annual(arfima(0.8, (3, 100)), ["cell"])
    x[1] = np.nan
    axes = x.chunk().memory.emd().memory.plot_modes(col="cell")
    assert [ax.get_title() for ax in axes] == ["cell 0", "cell 1", "cell 2"]


def test_the_envelope_shows_its_ranges_signal_and_observations():
    result = NOISE.memory.envelope(SIGNAL[0], observed=OBSERVED)
    given = plt.subplots()[1]
    assert result.memory.plot_envelope(ax=given) is given
    legend = [text.get_text() for text in given.get_legend().get_texts()]
    assert legend == ["0.5–99.5%", "2.5–97.5%", "5–95%", "Forced signal", "Observed"]
    edge = given.collections[0].get_paths()[0].vertices[:, 1]
    assert (edge.min(), edge.max()) == (result.lower.min(), result.upper.max())
    np.testing.assert_array_equal(drawn(given)["Observed"].get_ydata(), result.observed)
    assert given.get_ylabel().endswith("(K)")


def test_one_selected_range_can_be_drawn():
    ax = NOISE.memory.envelope().sel(confidence=0.9).memory.plot_envelope()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["5–95%", "Median"]


def test_trend_distributions_make_a_panel_for_each_scenario():
    result = NOISE.memory.trend_distribution(SIGNAL, observed=OBSERVED, bins=[-1, 0, 1])
    axes = result.memory.plot_trend_distribution(col="scenario")
    np.testing.assert_array_equal(drawn(axes[1])["Median"].get_ydata(), result.central[1])
    assert axes[0].get_ylabel() == "Trend (K per decade)"


@pytest.mark.parametrize("name", ["plot_modes", "plot_envelope", "plot_trend_distribution"])
def test_another_object_is_told_which_call_comes_first(name):
    with pytest.raises(ValueError, match="Call it on the result of"):
        getattr(NOISE.memory, name)()
