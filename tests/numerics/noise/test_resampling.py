from functools import partial

import numpy as np
import pytest
from scipy import stats

from xclimmem.numerics.noise import resampling, streams


def keys(n):
    return streams.derive(np.uint64(7), np.arange(n))


def test_blocks_keep_each_month_in_its_place():
    residual = np.tile(np.arange(1200.0) % 12, (20, 1))
    residual[:, :17] = np.nan
    drawn = resampling.blocks(resampling.centred(residual), np.arange(20), keys(20), 3000, 12)
    np.testing.assert_allclose(drawn - drawn[:, :1], np.tile(np.arange(3000) % 12, (20, 1)))


def test_shuffling_draws_evenly_from_the_valid_residuals():
    residual = np.array([[np.nan, -1, 0, 1, np.nan]])
    values, counts = np.unique(
        resampling.shuffle(resampling.centred(residual), np.arange(1), keys(1), 3000),
        return_counts=True,
    )
    assert values.tolist() == [-1, 0, 1]
    assert stats.chisquare(counts).pvalue > 0.01


@pytest.mark.parametrize(("years", "length"), [(165, 30), (45, 15), (6, 3)])
def test_a_block_is_thirty_years_or_a_third_of_the_record(years, length):
    residual = np.tile(np.arange(float(years)), (50, 1))
    drawn = resampling.blocks(resampling.centred(residual), np.arange(50), keys(50), 400, 1)
    joins = [np.flatnonzero(np.diff(row).round() % years != 1) for row in drawn]
    assert min(np.diff(row).min() for row in joins) == length


@pytest.mark.parametrize("draw", [resampling.shuffle, partial(resampling.blocks, per_year=12)])
def test_weights_give_the_sums_of_the_same_draws(draw):
    rng = np.random.default_rng(0)
    residual, weights = rng.normal(size=(2, 700)), rng.normal(size=3001)
    residual[1, :500] = np.nan
    given = resampling.centred(residual), np.arange(100) % 2, keys(100), 3001
    np.testing.assert_allclose(draw(*given, weights=weights), draw(*given) @ weights)


def test_the_pool_has_no_mean_and_the_variance_of_the_valid_residuals():
    residual = np.random.default_rng(0).normal(3, 2, (1, 100))
    residual[0, :10] = residual[0, 40:60] = np.nan
    pool = resampling.centred(residual).values[0, 10:]
    assert pool.mean() == pytest.approx(0, abs=1e-12)
    assert pool.var() == pytest.approx(np.nanvar(residual))


def test_samples_have_their_joins_at_any_step():
    pool = resampling.centred(np.arange(90.0)[None])
    drawn = resampling.blocks(pool, np.zeros(400, int), keys(400), 31, 1)
    joins = (np.diff(drawn).round() % 90 != 1).sum(axis=0)
    assert stats.chisquare(joins).pvalue > 0.01
