import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import xclimmem as xm
from tests.support import no_compute
from validation.synthetic import annual, arfima, monthly

N = 1200


def sound(n_series, alpha=0.9, seed=0):
    cycle = 2 * np.cos(2 * np.pi * np.arange(N) / 12)
    return 288 + cycle + np.arange(N) / N + 0.1 * arfima(alpha, (n_series, N), seed)


@pytest.fixture(scope="module")
def heap():
    names = ["sound", "late", "holes", "fill", "celsius", "shift", "spike", "copy", "ice", "land"]
    values = dict(zip(names, sound(len(names)), strict=True))
    values["late"][:360] = values["late"][-12:] = np.nan
    values["holes"][100:130] = values["holes"][500] = np.nan
    values["fill"][[7, 300, 301]] = 1e20, 9.97e36, -np.inf
    values["celsius"][600:] -= 273.15
    values["shift"][720:] += 1.5
    values["spike"][243] -= 3
    values["copy"][480:504] = values["copy"][456:480]
    values["ice"][:], values["land"][:] = -1.8, np.nan
    return monthly(np.array(list(values.values())), ["run"]).assign_coords(run=names)


@pytest.mark.parametrize(
    ("run", "flags", "expected"),
    [
        ("sound", "", {"first_year": 1850, "last_year": 1949, "n_valid": N, "jump": np.nan}),
        ("late", "", {"first_year": 1880, "last_year": 1948, "n_missing": 0, "longest_gap": 0}),
        ("holes", "gaps", {"n_missing": 31, "longest_gap": 30, "n_fill_values": 0}),
        ("fill", "gaps, fill_values", {"n_fill_values": 3, "longest_gap": 2, "n_valid": N - 3}),
        ("celsius", "unit_jump", {"jump": pytest.approx(-273.15, abs=1), "jump_year": 1900}),
        ("shift", "level_shift", {"jump": pytest.approx(1.5, abs=0.4), "jump_year": 1910}),
        ("spike", "level_shift", {"jump_year": 1870}),
        ("copy", "repeated_values", {"n_repeated": 24}),
        ("ice", "constant", {"n_repeated": 0, "jump": np.nan}),
        ("land", "all_missing", {"n_valid": 0, "first_year": np.nan}),
    ],
)
def test_each_fault_is_found_and_measured(heap, run, flags, expected):
    report = heap.memory.check().sel(run=run)
    assert xm.explain(report.status) == flags
    for name, value in expected.items():
        assert report[name].item() == value or (value is np.nan and report[name].isnull()), name


@given(time=st.integers(100, N), run=st.integers(1, 10), rows=st.permutations(range(10)))
def test_chunks_and_order_change_nothing(heap, time, run, rows):
    with no_compute():
        report = heap.isel(run=rows[:6]).T.chunk(time=time, run=run).memory.check()
    xr.testing.assert_identical(report.compute(), heap.memory.check().isel(run=rows[:6]))


def test_the_table_lists_only_series_with_values_and_faults(heap):
    table = heap.chunk().memory.faults()
    assert list(table.index) == ["holes", "fill", "celsius", "shift", "spike", "copy", "ice"]
    assert table.loc["shift", ["faults", "jump_year"]].tolist() == ["level_shift", 1910]
    tree = xr.DataTree.from_dict({"a": heap[:3].to_dataset(), "b": heap[3].to_dataset()})
    assert tree.memory.faults()["faults"].to_dict() == {
        ("/a", "holes"): "gaps",
        ("/b", 0): "gaps, fill_values",
    }


def test_absent_rows_are_a_gap_and_repeated_rows_are_counted():
    x = monthly(sound(2), ["run"])
    assert (x.drop_isel(time=range(24, 60)).memory.check().longest_gap == 36).all()
    twice = x.isel(time=[*range(N), 50, 51])
    twice[1, -1] += 0.01
    report = twice.memory.check()
    assert report.n_repeated.values.tolist() == [2, 2]
    assert xm.explain(report.status).values.tolist() == [
        "repeated_values",
        "conflicting_repeat, repeated_values",
    ]


def test_a_shift_hidden_in_monthly_noise_shows_in_the_means_of_years():
    values = np.random.default_rng(0).standard_normal(3000) + 4 * (np.arange(3000) >= 1800)
    assert monthly(values).memory.check().jump_year == pytest.approx(2000, abs=1)


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: monthly(sound(500, alpha=0.5), ["run"]),
        lambda rng: monthly(sound(500, alpha=1.2).round(2), ["run"]),
        lambda rng: annual(arfima(0.9, (500, 165)), ["run"]),
        lambda rng: monthly(rng.gamma(2, size=(500, N)).round(1), ["run"]),
        lambda rng: monthly(rng.standard_normal((500, N)).clip(0).round(1), ["run"]),
    ],
    ids=["white", "rounded red", "annual", "rainfall", "half dry"],
)
def test_sound_series_are_rarely_flagged(make):
    assert (make(np.random.default_rng(0)).memory.check().status != 0).mean() <= 0.01


def test_text_is_refused():
    with pytest.raises(ValueError, match="real numbers"):
        annual(np.array(list("abc"))).memory.check()
