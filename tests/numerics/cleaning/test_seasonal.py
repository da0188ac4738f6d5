import numpy as np
import pytest
from numpy.polynomial.polynomial import polyvander

from xclimmem.numerics.cleaning.seasonal import remove_cycle


def by_definition(x, season, may_change):
    """The manual's equations, season by season."""
    valid = np.flatnonzero(~np.isnan(x))
    if not len(valid):
        return x, 1
    u = (np.arange(len(x)) - (valid[0] + valid[-1]) / 2) / ((valid[-1] + 1 - valid[0]) / 2)
    steps = {k: valid[season[valid] == k] for k in np.unique(season[valid])}

    def determined(own):
        solver = np.linalg.pinv(polyvander(u[own], 2))
        start, middle, end = ((polyvander([-1, 0, 1], 2) @ solver) ** 2).sum(axis=1)
        return len(own) >= 3 and max(middle, (start + end) / 2) < 0.8

    degree = 2 if may_change and all(map(determined, steps.values())) else 0
    fits = {k: np.polyval(np.polyfit(u[own], x[own], degree), u) for k, own in steps.items()}
    rest = x + np.mean([*fits.values()], axis=0)
    for k, own in steps.items():
        rest[own] -= fits[k][own]
    return rest, degree + 1


def awkward_rows(size, season):
    rng = np.random.default_rng(size)
    rows = rng.normal(288, 1, (12, size)) + np.sin(season) * np.linspace(3, 5, size)
    rows[2:4, : size // 7] = np.nan
    rows[4, -size // 7 :] = np.nan
    rows[6, 1:-1][rng.random(size - 2) < 0.1] = np.nan
    rows[8, season == 1] = np.nan
    rows[9] = np.nan
    rows[10, size // 16 : -size // 16] = np.nan
    rows[11, size // 6 : -size // 6] = np.nan
    return rows


@pytest.mark.parametrize("may_change", [True, False])
@pytest.mark.parametrize(
    "season",
    [
        *((5 + np.arange(size)) % 12 for size in (30, 155, 156, 167, 170, 180, 500)),
        np.arange(90) % 4,
        np.arange(2000) % 100,
        np.delete(np.arange(400) % 12, [50, 203]),
    ],
    ids=len,
)
def test_each_season_loses_its_polynomial_less_the_mean_of_all(season, may_change):
    rows = awkward_rows(len(season), season)
    found = rows.copy()
    n_terms = remove_cycle(found, season, season.max() + 1, may_change)
    expected, expected_terms = zip(
        *(by_definition(x, season, may_change) for x in rows), strict=True
    )
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)
    assert np.delete(n_terms, 9).tolist() == np.delete(expected_terms, 9).tolist()
    for row, among_others in zip(rows, found, strict=True):
        remove_cycle(row[None], season, season.max() + 1, may_change)
        np.testing.assert_array_equal(row, among_others)


def test_a_drift_is_regressed_out_and_the_level_stays():
    season = np.arange(200) % 12
    rows, drift = awkward_rows(200, season)[:9], np.random.default_rng(0).normal(1, 1, (1, 200))
    found = rows.copy()
    remove_cycle(found, season, 12, False, drift)
    for x, rest in zip(rows, found, strict=True):
        x, valid = by_definition(x, season, False)[0], ~np.isnan(x)
        slope = np.polyfit(drift[0, valid], x[valid], 1)[0]
        np.testing.assert_allclose(rest, x - slope * (drift[0] - drift[0, valid].mean()))
