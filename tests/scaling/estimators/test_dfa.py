import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import xclimmem as xm
from tests.references import plain_fluctuation
from tests.support import no_compute
from validation.synthetic import annual, arfima, daily, monthly, runs
from xclimmem import Flag
from xclimmem.scaling.calibration.sampling import sampling

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

VALUES = 0.2 * arfima(0.8, 720)
MONTHS = np.arange(720)
CYCLE = 5 * np.cos(2 * np.pi * MONTHS / 12)


def alpha_of(x, **options):
    return float(x.memory.dfa(**options).alpha)


def flags_of(result):
    return Flag(int(result.status))


@pytest.fixture(scope="module")
def expected():
    return monthly(VALUES).memory.dfa()


@pytest.fixture(scope="module")
def cube():
    values = 288 + CYCLE + arfima(0.9, (3, 9, 720))
    values[0, 1, :100] = values[1, 2, 500:] = values[2, 3] = values[2, 4, 200:260] = np.nan
    values[1, 5, 7::9] = values[1, 6, 7::9] = np.nan
    return monthly(values, ["model", "cell"])


@pytest.mark.parametrize("order", [1, 2, 3])
def test_alpha_is_the_slope_of_the_plain_fluctuation_function(order):
    result = monthly(VALUES).memory.dfa(order=order, deseasonalize=False)
    scales = result.scale.values
    logs = np.log(plain_fluctuation(VALUES, scales, order))
    np.testing.assert_allclose(result.fluctuation, np.exp(logs), rtol=1e-9)
    assert float(result.alpha) == pytest.approx(np.polyfit(np.log(scales), logs, 1)[0], abs=1e-9)
    assert result.q == result.alpha - 0.5
    octave = (scales >= 20) & (scales <= 80)
    local = np.polyfit(np.log(scales[octave]), logs[octave], 1)[0]
    assert float(result.local_alpha.sel(scale=40)) == pytest.approx(local, abs=1e-9)


@pytest.mark.parametrize(
    ("label", "length", "ends"),
    [(monthly, 2052, [10, 453]), (annual, 171, [6, 40]), (daily, 3653, [135, 905])],
)
def test_the_default_scales_run_to_a_quarter_of_the_length(label, length, ends):
    assert label(arfima(0.7, length)).memory.dfa().scale.values[[0, -1]].tolist() == ends


@pytest.mark.parametrize(
    ("freq", "first"), [("12h", 320), ("5D", 28), ("7D", 20), ("QS-DEC", 6), ("10YS", 6)]
)
def test_the_default_scales_follow_from_the_length_of_the_step(freq, first):
    time = xr.date_range("1900-12-01", periods=2400, freq=freq, use_cftime=True)
    result = xr.DataArray(arfima(0.7, 2400), {"time": time}).chunk().memory.dfa()
    assert result.scale[0] == first


def test_bare_numbers_are_steps_however_close_they_are():
    x = xr.DataArray(VALUES, {"time": np.linspace(0, 1, 720)})
    assert alpha_of(x) == alpha_of(annual(VALUES))


def test_weighted_alpha_is_the_slope_with_weights_of_one_over_the_scale(expected):
    result, scales = monthly(VALUES).memory.dfa(weighted=True), expected.scale.values
    slope = np.polyfit(np.log(scales), np.log(expected.fluctuation), 1, w=scales**-0.5)[0]
    assert float(result.alpha) == pytest.approx(slope, abs=1e-9)


def test_results_describe_themselves_and_survive_netcdf(expected, tmp_path):
    assert (expected.alpha.units, expected.fluctuation.units) == ("1", "K")
    assert expected.fluctuation.units_metadata == "temperature: difference"
    expected.to_netcdf(tmp_path / "dfa.nc")
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "dfa.nc"), expected)


class TestValues:
    @pytest.mark.parametrize(
        ("change", "tolerance"),
        [
            (lambda v: v + 288.15, 1e-9),
            (lambda v: v * 1e-6, 1e-9),
            (lambda v: v * 1e22, 1e-9),
            (lambda v: (v + 288).astype("f4"), 1e-4),
            (lambda v: (v * 1e4).round().astype("i2"), 1e-4),
            (lambda v: v.astype(">f8"), 0),
            (lambda v: np.repeat(v, 2)[::2], 0),
            (lambda v: v + 288 + CYCLE, 1e-9),
            (lambda v: v + CYCLE * (1 - MONTHS / 1000 + (MONTHS / 900) ** 2), 1e-9),
        ],
    )
    def test_units_types_and_cycles_leave_alpha_alone(self, expected, change, tolerance):
        values = change(VALUES)
        values.flags.writeable = False
        assert alpha_of(monthly(values)) == pytest.approx(float(expected.alpha), abs=tolerance)

    def test_the_input_is_untouched(self, cube):
        x = cube.copy()
        x[0, 0, 5] = 1e20
        before = x.copy()
        x.memory.dfa()
        xr.testing.assert_identical(x, before)

    @pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day"])
    def test_raw_daily_data_give_the_alpha_of_their_anomalies(self, calendar):
        x = daily(arfima(0.65, 7305), calendar=calendar)
        year = {"standard": 365.2425, "noleap": 365, "360_day": 360}[calendar]
        cycle = 15 * np.cos(2 * np.pi * np.arange(7305) / year)
        assert alpha_of(x + 280 + cycle) == pytest.approx(alpha_of(x), abs=0.002)

    def test_a_cycle_left_in_is_flagged(self):
        assert Flag.NOT_POWER_LAW in flags_of(
            monthly(VALUES + CYCLE).memory.dfa(deseasonalize=False)
        )

    @given(st.integers(0, 700), st.integers(0, 700))
    def test_padding_changes_nothing(self, expected, before, after):
        padded = np.pad(VALUES, (before, after), constant_values=np.nan)
        result = monthly(padded).memory.dfa()
        xr.testing.assert_equal(result.sel(scale=expected.scale), expected)
        assert result.fluctuation.count() == expected.sizes["scale"]

    @pytest.mark.parametrize(
        ("values", "flag"),
        [
            (np.full(720, np.nan), Flag.ALL_MISSING),
            (np.full(720, -1.8), Flag.CONSTANT),
            (np.zeros(720), Flag.CONSTANT),
            (271.35 + CYCLE, Flag.CONSTANT),
            (0.01 * MONTHS, Flag.CONSTANT),
            (np.where(MONTHS < 60, VALUES, np.nan), Flag.TOO_SHORT),
            (np.where(MONTHS == 60, VALUES, np.nan), Flag.TOO_SHORT),
            (VALUES + 273.15 * (MONTHS > 300), Flag.UNIT_JUMP),
        ],
    )
    @pytest.mark.parametrize("dtype", ["f4", "f8"])
    def test_a_faulty_series_is_nan_with_a_reason_and_others_go_on(self, values, flag, dtype):
        x = runs(np.stack([values, VALUES]).astype(dtype))
        result = x.memory.dfa()
        assert flags_of(result.sel(run=0)) == flag
        assert not result.sel(run=0).drop_vars(["status", "n_valid"]).to_dataarray().count()
        xr.testing.assert_identical(result.sel(run=1), x.sel(run=1).memory.dfa())

    @pytest.mark.parametrize("fill", [1e20, 9.97e36, np.inf, -np.inf])
    def test_fill_values_are_missing_and_flagged(self, fill):
        filled = monthly(np.where(MONTHS % 50 == 7, fill, VALUES)).memory.dfa()
        assert filled.alpha == alpha_of(monthly(np.where(MONTHS % 50 == 7, np.nan, VALUES)))
        assert Flag.FILL_VALUES | Flag.GAPS in flags_of(filled)
        assert filled.n_valid == 705

    @pytest.mark.parametrize("alpha", [0.2, 1.5])
    def test_alpha_is_never_clipped(self, alpha):
        result = runs(arfima(alpha, (20, 2052))).memory.dfa()
        assert float(result.alpha.mean()) == pytest.approx(alpha, abs=0.08)
        assert ((result.status & Flag.NON_STATIONARY > 0) == (alpha > 1)).all()

    def test_a_series_that_is_constant_within_every_window_has_no_alpha(self):
        result = monthly(np.repeat(VALUES[:60], 12)).memory.dfa(deseasonalize=False)
        assert np.isnan(result.alpha)
        assert flags_of(result) == Flag.CONSTANT

    @pytest.mark.parametrize(("missing", "last"), [(200, 160), (330, 135)])
    def test_only_a_large_share_of_gaps_takes_scales_away(self, missing, last):
        x = monthly(VALUES).where((MONTHS < 200) | (200 + missing <= MONTHS))
        assert x.memory.dfa().fluctuation.dropna("scale").scale[-1] == last

    def test_one_month_of_each_year_takes_68_years(self):
        result = monthly(np.where(MONTHS % 12 == 0, VALUES, np.nan)).memory.dfa()
        assert np.isnan(result.alpha)
        assert Flag.TOO_SHORT in flags_of(result)


class TestTime:
    @pytest.mark.parametrize(
        ("start", "calendar", "freq"),
        [
            ("1850-01-01", "noleap", "MS"),
            ("0001-01-01", "360_day", "MS"),
            ("1000-01-01", "julian", "ME"),
            ("2250-12-01", "noleap", "ME"),
            ("1979-07-01", "standard", "ME"),
        ],
    )
    @pytest.mark.parametrize("days", [0, 15])
    def test_calendars_and_stamps_do_not_matter(self, expected, start, calendar, freq, days):
        time = xr.date_range(start, periods=720, freq=freq, calendar=calendar)
        time = time.shift(days if freq == "MS" else -days, "D")
        xr.testing.assert_equal(monthly(VALUES).assign_coords(time=time).memory.dfa(), expected)

    def test_decimal_years_under_another_name(self, expected):
        x = xr.DataArray(VALUES, {"year": (1850 + (MONTHS + 0.5) / 12).round(3)})
        xr.testing.assert_equal(x.memory.dfa(dim="year"), expected)

    def test_absent_rows_are_a_gap(self):
        x, there = monthly(VALUES), (MONTHS < 200) | (MONTHS > 330)
        xr.testing.assert_identical(x[there].memory.dfa(), x.where(there).memory.dfa())
        assert Flag.GAPS in flags_of(x[there].memory.dfa())

    @pytest.mark.parametrize(
        "order", [MONTHS[::-1], np.random.default_rng(0).permutation(720), [*MONTHS, 300]]
    )
    def test_steps_are_sorted_and_equal_repeats_dropped(self, expected, order):
        xr.testing.assert_identical(monthly(VALUES)[order].memory.dfa(), expected)

    def test_a_conflicting_repeat_is_refused(self):
        x = monthly(VALUES)[[*MONTHS, 300]]
        x[-1] += 1
        with pytest.raises(ValueError, match=r"1875-01.*twice"):
            x.memory.dfa()
        result = x.chunk().memory.dfa().compute()
        assert np.isnan(result.alpha)
        assert flags_of(result) == Flag.CONFLICTING_REPEAT

    def test_uneven_steps_are_refused(self):
        years = 1850 + np.random.default_rng(0).uniform(0.1, 0.7, 720).cumsum()
        with pytest.raises(ValueError, match="even"):
            xr.DataArray(VALUES, {"time": years}).memory.dfa()

    @pytest.mark.parametrize(("label", "least"), [(monthly, 68), (annual, 40)])
    def test_a_short_axis_is_refused_with_the_least_length(self, label, least):
        assert np.isfinite(alpha_of(label(VALUES[:least])))
        with pytest.raises(ValueError, match=f"at least {least} "):
            label(VALUES[: least - 1]).memory.dfa()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 0}, "order must"),
        ({"order": 1.5}, "order must"),
        ({"weighted": "yes"}, "True or False"),
        ({"scales": [12]}, "two or more"),
        ({"scales": (12, 120)}, "no range"),
        ({"scales": [12.5, 24]}, "whole numbers"),
        ({"scales": [3, 24]}, "at least 4"),
        ({"scales": [12, 721]}, "there are 720"),
        ({"confidence": 95}, "between 0 and 1"),
        ({"deseasonalize": "yes"}, "deseasonalize must"),
        ({"forced": VALUES}, "DataArray"),
        ({"forced": annual(VALUES)}, "monthly.*annual"),
        ({"forced": monthly(VALUES[:600])}, "1850 to 1899.*does not cover"),
    ],
)
def test_a_bad_option_is_refused_at_once(options, message):
    with no_compute(), pytest.raises(ValueError, match=message):
        monthly(VALUES).chunk().memory.dfa(**options)


class TestLayout:
    @given(st.integers(1, 3), st.integers(2, 9), st.integers(90, 720), st.permutations(range(3)))
    def test_any_chunks_and_dimension_order_give_the_same(self, cube, models, cells, steps, order):
        x = cube.transpose(*(cube.dims[i] for i in order))
        x = x.copy(data=np.ascontiguousarray(x.values))
        with no_compute():
            lazy = x.chunk(model=models, cell=cells, time=steps).memory.dfa()
        for result in (lazy.compute(), x.memory.dfa()):
            xr.testing.assert_identical(result.transpose("model", "cell", ...), cube.memory.dfa())

    @given(st.lists(st.integers(0, 8), min_size=1, unique=True), st.integers(0, 2))
    def test_any_subset_gives_the_same(self, cube, cells, model):
        subset = {"cell": cells, "model": model}
        xr.testing.assert_identical(cube.isel(subset).memory.dfa(), cube.memory.dfa().isel(subset))

    def test_a_fresh_calibration_gives_the_same(self, expected):
        sampling.cache_clear()
        xr.testing.assert_identical(monthly(VALUES).memory.dfa(), expected)

    def test_hundreds_of_lengths_share_a_few_calibrations(self):
        x = runs(np.where(np.arange(420, 720)[:, None] > MONTHS, VALUES, np.nan))
        sampling.cache_clear()
        assert x.memory.dfa().alpha.notnull().all()
        assert sampling.cache_info().misses <= 4

    def test_datasets_and_trees(self, expected):
        ds = monthly(VALUES).to_dataset()
        xr.testing.assert_identical(ds.memory.dfa(), expected)
        xr.testing.assert_identical(ds.assign(pr=ds.tas**2).memory.dfa(variable="tas"), expected)
        tree = xr.DataTree.from_dict({"a": ds, "b/c": annual(VALUES).to_dataset()}).memory.dfa()
        xr.testing.assert_identical(tree["a"].to_dataset(), expected)
        assert tree["b/c"].alpha == alpha_of(annual(VALUES))


class TestForced:
    signal = 3 * np.sin(MONTHS / 40)

    def test_the_signal_is_matched_by_step_and_subtracted(self, expected):
        x = monthly(288 + CYCLE + VALUES + self.signal)
        longer = np.pad(self.signal, (24, 5), constant_values=7)
        forced = monthly(longer, start="1848-01", calendar="noleap").assign_coords(model="mean")
        assert alpha_of(x) > expected.alpha + 0.3
        xr.testing.assert_allclose(x.memory.dfa(forced=forced), expected, rtol=1e-9)
        fit = xr.Dataset({"forced": forced, "unforced": forced**2})
        assert alpha_of(x, forced=fit) == pytest.approx(float(expected.alpha))

    def test_the_signal_may_be_in_another_unit_of_temperature(self, expected):
        forced = monthly(1.8 * self.signal + 50).assign_attrs(units="degF")
        found = alpha_of(monthly(288 + VALUES + self.signal), forced=forced)
        assert found == pytest.approx(float(expected.alpha))

    def test_an_ensemble_mean_leaves_the_memory_of_the_noise(self):
        noise = monthly(0.2 * arfima(0.7, (2, 20, 720)), ["model", "member"])
        x = (noise + np.stack([self.signal, -self.signal])[:, None] + CYCLE).chunk(member=7)
        with no_compute():
            result = x.memory.dfa(forced=x.mean("member").sel(model=[1, 0]))
        truth = float(noise.memory.dfa().alpha.mean())
        assert float(result.alpha.mean()) == pytest.approx(truth, abs=0.02)

    def test_a_single_member_less_its_own_mean_has_no_alpha(self):
        x = monthly(288 + VALUES[None], ["member"])
        assert x.memory.dfa(forced=x.mean("member")).status == Flag.CONSTANT

    def test_a_model_without_a_signal_is_refused(self, cube):
        with pytest.raises(ValueError, match="forced has no model 2"):
            cube.memory.dfa(forced=cube.mean("cell").isel(model=[0, 1]))


class TestPublishedData:
    @pytest.fixture
    def hadcrut(self, data_dir):
        return xm.open_data("hadcrut5_yuan2022").sel(time=slice("1850", "2020"))

    def test_the_fluctuation_function_of_hadcrut(self, hadcrut):
        result = hadcrut.memory.dfa(scales=[12, 120, 480], deseasonalize=False)
        np.testing.assert_allclose(result.fluctuation, [0.087124, 0.858465, 2.279944], atol=1e-5)

    @pytest.mark.parametrize(
        ("options", "alpha"),
        [
            ({"deseasonalize": False, "scales": np.geomspace(10, 513, 20).round()}, 0.898),
            ({"deseasonalize": False}, 0.915),
            ({"deseasonalize": "fixed"}, 0.933),
            ({}, 0.958),
        ],
    )
    def test_the_exponent_of_hadcrut(self, hadcrut, options, alpha):
        assert alpha_of(hadcrut, **options) == pytest.approx(alpha, abs=1e-3)

    def test_hadcrut_bends_at_the_scale_of_el_nino(self, hadcrut):
        result = hadcrut.memory.dfa()
        assert result.local_alpha.sel(scale=34) > result.local_alpha.sel(scale=190) + 0.15
        assert Flag.NOT_POWER_LAW in flags_of(result)

    def test_a_file_that_lacks_49_years(self, data_dir):
        (path,) = (data_dir / "cmip6/regions").glob("*CESM2_historical*")
        table = pd.read_csv(path, comment="#", index_col="date", parse_dates=True)
        result = xr.DataArray(table.rename_axis(index="time", columns="region")).memory.dfa()
        assert result.alpha.notnull().all()
        assert (result.n_valid == 1980 - 49 * 12).all()
        assert (result.status & Flag.GAPS > 0).all()
