import matplotlib.pyplot as plt
import numpy as np
import pytest

from tests.worlds import scenarios, world

FORCING = scenarios().isel(scenario=0, drop=True)
FORCING = FORCING.assign({"$own": 0.5 * FORCING.anthropogenic})
PARTS = {"anthropogenic": ["$own"]}


@pytest.fixture(scope="module")
def fit():
    yield world(FORCING, members=2).fism.fit(FORCING.drop_vars("$own"))
    plt.close("all")


def test_a_period_has_a_bar_and_a_range_for_each_cause(fit):
    one = fit.isel(member=0)
    found = one.fism.attribute(FORCING, period=(2005, 2014), parts=PARTS)
    ax = found.fism.plot_attribution(one)
    labels = [text.get_text() for text in ax.get_yticklabels()]
    assert labels == ["All forcing", "Human", r"\$own", "Other human", "Natural"]
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], found.warming)
    whiskers = np.array(ax.collections[0].get_segments())[..., 0].T
    np.testing.assert_allclose(whiskers, [found.warming_lower, found.warming_upper])
    record = next(line for line in ax.lines if line.get_label() == "Record")
    assert record.get_xdata()[0] == pytest.approx(one.warming[-120:].mean().item(), abs=1e-3)


def test_series_have_a_line_for_each_cause_and_a_panel_each(fit):
    found = fit.chunk().fism.attribute(FORCING, end=2020)
    axes = found.fism.plot_attribution(fit, col="member")
    human = next(line for line in axes[1].lines if line.get_label() == "Human")
    last = found.warming.sel(member=1, cause="anthropogenic")[-12:].mean()
    assert human.get_ydata()[-1] == pytest.approx(last.values, abs=1e-3)
    with pytest.raises(ValueError, match=r"fism\.attribute"):
        fit.fism.plot_attribution()
