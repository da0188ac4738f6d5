"""EEMD and CEEMDAN against their definitions, written out over plain EMD."""

import numpy as np
import pytest
from PyEMD import CEEMDAN

import xclimmem  # noqa: F401
from validation.synthetic import annual, arfima
from xclimmem.core.draws import series_keys
from xclimmem.numerics.noise import streams

X = annual(arfima(0.9, 150))
STEP = np.arange(400)


def draws(pairs):
    return streams.normal(streams.derive(series_keys(X, 0).values[()], np.arange(pairs)), 150)


def modes_of(values):
    return annual(values, ["run"]).memory.emd().modes.values


def test_eemd_is_the_mean_emd_of_copies_with_a_fifth_of_noise():
    noise = 0.2 * X.values.std() * draws(50)
    expected = modes_of(X.values + np.vstack([noise, -noise])).mean(axis=0)
    np.testing.assert_allclose(X.memory.eemd().modes, expected, atol=1e-9)


def test_ceemdan_follows_the_recursion_of_colominas():
    noise, rest, expected = modes_of(draws(50)), X.values, []
    noise[:, 0] /= noise[:, 0].std(axis=1, keepdims=True)
    for stage in range(4):
        added = 0.2 * rest.std() * noise[:, stage]
        trials = rest + np.vstack([added, -added])
        local_mean = (trials - modes_of(trials)[:, 0]).mean(axis=0)
        expected.append(rest - local_mean)
        rest = local_mean
    np.testing.assert_allclose(X.memory.ceemdan().modes[:4], expected, atol=1e-9)


@pytest.mark.parametrize("name", ["eemd", "ceemdan"])
def test_without_noise_an_ensemble_is_plain_emd(name):
    result = getattr(X.memory, name)(trials=2, noise=0)
    np.testing.assert_allclose(result.modes, X.memory.emd().modes, atol=1e-9)


def test_ceemdan_leaves_a_series_that_does_not_oscillate_as_its_trend():
    result = annual(STEP**2.0).memory.ceemdan(trials=4)
    assert not result.modes.any()
    np.testing.assert_allclose(result.trend, STEP**2.0, atol=1e-9)


def test_ceemdan_keeps_a_burst_out_of_the_slow_tone_that_emd_mixes_it_with():
    slow = np.sin(2 * np.pi * STEP / 40)
    x = annual(slow + 0.3 * np.sin(2 * np.pi * STEP / 4.3) * (abs(STEP - 200) < 50))

    def error(result):
        return float((result.modes - slow).std("time").min())

    assert error(x.memory.ceemdan()) < 0.15 < 0.3 < error(x.memory.emd())


def test_ceemdan_finds_the_modes_that_pyemd_does():
    peer = CEEMDAN(trials=20, epsilon=0.2, parallel=False, seed=0, FIXE=10)(X.values, max_imf=2)
    for ours, theirs in zip(X.memory.ceemdan().modes.values[:2], peer, strict=False):
        assert np.corrcoef(ours, theirs)[0, 1] > 0.9
