import numpy as np
import pytest
import xarray as xr
from PyEMD import EMD

import xclimmem  # noqa: F401
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly
from xclimmem.core.draws import series_keys
from xclimmem.core.status import Flag
from xclimmem.io.catalog import synthetic
from xclimmem.modes.emd import eemd_trend

STEP = np.arange(600)
WARMING = 1.2 * (STEP / 600) ** 2
CALLS = pytest.mark.parametrize(
    ("name", "options"),
    [
        ("emd", {}),
        ("eemd", {"trials": 6}),
        ("ceemdan", {"trials": 4}),
        ("eemd", {"trials": 2, "engine": "pyemd"}),
    ],
)


def tone(period):
    return np.sin(2 * np.pi * STEP / period + 0.3)


def raw(seed=0):
    return monthly(288 + 8 * tone(12) + WARMING + 0.3 * arfima(0.7, 600, seed))


@CALLS
def test_modes_and_trend_sum_to_raw_input(name, options):
    x = raw().astype("float32")
    result = getattr(x.memory, name)(**options)
    assert result.modes.dims == ("imf", "time") and result.sizes["imf"] == 8
    np.testing.assert_allclose(result.modes.sum("imf") + result.trend, x, rtol=1e-12)
    assert result.status == 0


@CALLS
def test_units_and_offset_do_not_matter(name, options):
    x = annual(arfima(0.8, 200))
    plain = getattr(x.memory, name)(**options)
    scaled = getattr((1e-6 * (x + 288)).memory, name)(**options)
    np.testing.assert_allclose(1e6 * scaled.modes, plain.modes, atol=1e-8)
    np.testing.assert_allclose(1e6 * scaled.trend - 288, plain.trend, atol=1e-8)


def test_rounding_does_not_decide_the_period_of_a_mode_that_ends_at_zero():
    x = annual(arfima(0.8, (200, 150)), ["cell"])
    result = x.memory.emd()
    assert ((abs(result.modes.isel(time=0)) < 1e-12) & result.period.notnull()).any()
    np.testing.assert_array_equal((0.3 * x + 288).memory.emd().period, result.period)


def test_known_tones_come_apart_as_in_pyemd():
    x = annual(tone(9.3) + 2 * tone(61) + STEP / 200)
    result = x.memory.emd()
    peer = EMD(FIXE=10).emd(x.values)
    inner = slice(200, -200)
    np.testing.assert_allclose(result.modes[:2, inner], peer[:2, inner], atol=0.1)
    np.testing.assert_allclose(result.modes[1, inner], 2 * tone(61)[inner], atol=0.12)
    np.testing.assert_allclose(result.period[:2], [9.3, 61], rtol=0.1)


def test_a_known_trend_is_recovered_as_well_as_by_pyemd():
    x = annual(WARMING + 0.15 * arfima(0.7, (12, 600)), ["cell"])
    ours = x.memory.eemd(trials=4, modes=False).trend
    peer = x.memory.eemd(trials=4, modes=False, engine="pyemd", FIXE=10).trend
    assert (ours - WARMING).std("time").mean() < min((peer - WARMING).std("time").mean(), 0.05)


def test_a_seasonal_cycle_lands_in_the_annual_mode_and_spares_the_trend():
    cycle = 8 * np.roll(tone(12), -3) + 1.5 * tone(6)
    x = monthly(cycle + WARMING + 0.3 * arfima(0.7, (6, 600)), ["cell"])
    result, sifted = x.memory.eemd(), x.memory.eemd(deseasonalize=False)
    annual_mode = result.isel(imf=abs(result.period - 1).argmin("imf"))
    np.testing.assert_allclose(annual_mode.period, 1, atol=0.02)
    assert (annual_mode.modes - cycle).std() < 0.2
    assert (result.trend - WARMING).std() < 0.1 < (sifted.trend - WARMING).std()


def test_a_seasonal_cycle_is_not_mixed_into_a_slower_tone():
    result = monthly(3 * tone(12) + tone(100)).memory.emd()
    np.testing.assert_allclose(result.period[:2], [1, 100 / 12], rtol=0.1)
    np.testing.assert_allclose(result.modes[0], 3 * tone(12), atol=0.01)


@CALLS
def test_the_trend_alone_is_the_same_trend(name, options):
    call = getattr(raw().memory, name)
    alone = call(modes=False, **options)
    assert set(alone.data_vars) == {"trend", "status"} and "imf" not in alone.dims
    xr.testing.assert_identical(alone.trend, call(**options).trend)


def test_the_array_level_trend_is_that_of_eemd():
    x = monthly(WARMING + arfima(0.6, 600)).assign_coords(model="A")
    trend = eemd_trend(x.values, series_keys(x, 3).values[()], trials=10)
    np.testing.assert_array_equal(trend, x.memory.eemd(trials=10, seed=3).trend)
    assert not np.allclose(trend, x.memory.eemd(trials=10, seed=4).trend)


def test_lazy_results_match_whatever_the_chunks_order_or_subset():
    x = monthly(arfima(0.8, (3, 2, 120)), ["model", "cell"])
    eager = x.memory.eemd(trials=4)
    with no_compute():
        lazy = x.transpose("time", "cell", "model").chunk(time=50, model=1).memory.eemd(trials=4)
    xr.testing.assert_identical(lazy.compute().transpose(*eager.modes.dims), eager)
    xr.testing.assert_identical(x.sel(model=[2]).memory.eemd(trials=4), eager.sel(model=[2]))


def test_padding_changes_nothing_and_spare_modes_are_zero():
    x = raw()
    alone = x[100:300].memory.eemd(trials=4)
    padded = x.where((STEP >= 100) & (STEP < 300)).memory.eemd(trials=4)
    np.testing.assert_allclose(padded.modes[:6, 100:300], alone.modes, atol=1e-9)
    np.testing.assert_allclose(padded.period[:6], alone.period)
    assert (padded.modes[6:, 100:300] == 0).all() and padded.period[6:].isnull().all()
    assert padded.modes[:, :100].isnull().all() and padded.trend[300:].isnull().all()


def test_faulty_series_get_a_reason_and_the_others_go_on():
    values = np.tile(raw().values, (6, 1))
    values[1], values[2], values[3, 200:260], values[4, 5:] = np.nan, -1.8, np.nan, np.nan
    values[5, [50, 51, 300]] = np.nan, np.nan, 1e20
    result = monthly(values, ["cell"]).memory.eemd(trials=20)
    assert result.status.values.tolist() == [
        0,
        Flag.ALL_MISSING,
        Flag.CONSTANT,
        Flag.LONG_GAP | Flag.GAPS,
        Flag.TOO_SHORT,
        Flag.GAPS | Flag.FILL_VALUES,
    ]
    assert result.trend[1:5].isnull().all() and result.modes[1:5].isnull().all()
    assert np.flatnonzero(result.trend[5].isnull()).tolist() == [50, 51, 300]
    assert abs(result.trend[5] - result.trend[0]).max() < 0.1


def test_a_jump_of_units_is_refused_and_infinity_is_a_gap():
    values = np.tile(raw().values, (2, 1))
    values[0, 300:] -= 273.15
    values[1, 77] = -np.inf
    result = monthly(values, ["cell"]).memory.emd()
    assert result.status.values.tolist() == [Flag.UNIT_JUMP, Flag.GAPS | Flag.FILL_VALUES]
    assert result.trend.isnull().sum("time").values.tolist() == [600, 1]


def test_read_only_strided_integers_give_the_modes_of_their_floats():
    whole = np.rint(100 * arfima(0.8, 400)).astype("int16")[::2]
    whole.flags.writeable = False
    result = annual(whole).memory.eemd(trials=4)
    xr.testing.assert_identical(result, annual(whole.astype(float)).memory.eemd(trials=4))
    assert result.modes.units_metadata == "temperature: difference"


def test_absent_rows_are_a_gap():
    x = raw()
    absent = x.drop_isel(time=[7, 8]).memory.emd()
    masked = x.where(~np.isin(STEP, [7, 8])).memory.emd()
    xr.testing.assert_allclose(absent, masked.drop_isel(time=[7, 8]))


def test_pyemd_gets_its_options():
    x = annual(arfima(0.7, 200))
    result = x.memory.emd(engine="pyemd", spline_kind="akima", FIXE=3)
    peer = EMD(spline_kind="akima", FIXE=3).emd(((x - x.mean()) / x.std()).values, max_imf=6)
    np.testing.assert_allclose(result.modes[:3], peer[:3] * float(x.std()), atol=1e-10)
    assert result.attrs["spline_kind"] == "akima"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 0}, "trials must be"),
        ({"trials": 10**9}, "limit of 10,000"),
        ({"engine": "pyemd", "FIXE": 10**9}, "limit is 10,000"),
        ({"noise": -1}, "share of the standard deviation"),
        ({"engine": "c"}, "engine must be"),
        ({"FIXE": 10}, 'add engine="pyemd"'),
        ({"engine": "pyemd", "fixe": 10}, "no options"),
        ({"engine": "pyemd", "spline_kind": "wiggly"}, "refuses"),
        ({"deseasonalize": "yes"}, "deseasonalize must be"),
    ],
)
def test_bad_options_raise_at_once(options, message):
    with pytest.raises(ValueError, match=message):
        raw().chunk().memory.eemd(**options)


def test_too_short_an_axis_names_the_least_length():
    with pytest.raises(ValueError, match="at least 8 steps"):
        annual(np.arange(7.0)).memory.emd()


@pytest.mark.parametrize(
    "call",
    [
        lambda x, trials: x.memory.ceemdan(trials=trials),
        lambda x, trials: x.fism.detrend(0.4, trials=trials),
        lambda x, trials: x.fism.fit(synthetic.forcing(), trend="eemd", trials=trials),
    ],
)
def test_every_call_that_takes_trials_refuses_too_many(call):
    with no_compute(), pytest.raises(ValueError, match="limit of 10,000"):
        call(raw().chunk(), 10_001)


def test_a_series_is_split_alike_alone_and_among_others():
    values = np.stack([raw(seed).values for seed in range(4)])
    values[1, :70], values[2, [30, 31, 400]], values[3] = np.nan, np.nan, arfima(0.6, 600)
    x = monthly(values, ["lat"])
    for name, options in ("emd", {}), ("ceemdan", {"trials": 4}):
        together = getattr(x.memory, name)(**options)
        for lat in range(4):
            xr.testing.assert_identical(
                getattr(x[lat].memory, name)(**options), together.sel(lat=lat)
            )


@pytest.mark.parametrize(("label", "longest"), [(annual, 3), (monthly, 12)])
def test_the_longest_bridge_is_a_year_or_three_steps_and_is_a_line(label, longest):
    values = np.tile(arfima(0.7, 200), (3, 1))
    values[0, 50 : 50 + longest] = values[1, 50 : 51 + longest] = np.nan
    values[2, 49 : 51 + longest] = np.linspace(*values[2, [49, 50 + longest]], longest + 2)
    result = label(values, ["lat"]).memory.emd(deseasonalize=False)
    assert result.status.values.tolist() == [Flag.GAPS, Flag.GAPS | Flag.LONG_GAP, 0]
    np.testing.assert_allclose(result.trend[0, :50], result.trend[2, :50], atol=1e-9)


@pytest.mark.parametrize(("share", "set_aside"), [(0.08, False), (0.13, True)])
def test_a_cycle_is_set_aside_from_a_tenth_of_the_variance(share, set_aside):
    x = monthly(np.sqrt(share) * tone(12) + np.sqrt(1 - share) * tone(100))
    same = np.array_equal(x.memory.emd().trend, x.memory.emd(deseasonalize=False).trend)
    assert same != set_aside


@pytest.mark.parametrize(("period", "joins"), [(16.5, True), (20, False)])
def test_the_cycle_joins_a_mode_within_half_of_a_year(period, joins):
    first = monthly(3 * tone(12) + tone(period)).memory.emd(deseasonalize="fixed").modes[0]
    assert (float((first - 3 * tone(12)).std()) > 0.5) == joins
