import numpy as np
import pytest
from scipy import stats

from xclimmem.numerics.noise import streams

GOLDEN, BITS = 0x9E3779B97F4A7C15, 2**64


def mix(z):
    z %= BITS
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % BITS
    z = (z ^ z >> 27) * 0x94D049BB133111EB % BITS
    return z ^ z >> 31


@pytest.fixture(params=["compiled", "uncompiled"])
def either_way(request, monkeypatch):
    if request.param == "uncompiled":
        for name in ("_mix", "_derive", "_fill_uniform"):
            function = getattr(streams, name)
            monkeypatch.setattr(streams, name, getattr(function, "py_func", function))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("key", [0, 7, BITS - 1])
def test_keys_and_draws_are_splitmix64_in_whole_numbers(either_way, key):
    derived = streams.derive(np.uint64(key), np.array([0, 5, -1]))
    assert derived.tolist() == [mix(mix(key + GOLDEN) ^ mix(~n * GOLDEN)) for n in (0, 5, -1)]
    expected = [((mix(key + i * GOLDEN) >> 12) + 0.5) / 2**52 for i in range(1, 6)]
    assert streams.uniform(np.array([key], np.uint64), 5)[0].tolist() == expected


def test_streams_are_normal_and_independent():
    draws = streams.normal(streams.derive(np.uint64(7), np.arange(400)), 250)
    assert stats.kstest(draws.ravel(), "norm").pvalue > 0.01
    for a, b in ((draws[1:], draws[:-1]), (draws[:, 1:], draws[:, :-1])):
        assert abs(np.mean(a * b)) < 4 / np.sqrt(a.size)
