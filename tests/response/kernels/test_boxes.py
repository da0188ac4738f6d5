import numpy as np
from scipy.linalg import expm

from validation.synthetic import annual
from xclimmem.core.time.axis import TimeAxis
from xclimmem.response.kernels.boxes import Boxes

YEARS = TimeAxis.of(annual(np.zeros(300)))


def test_the_response_solves_the_two_layer_energy_balance():
    feedback, exchange, upper, deep = 1.1, 0.7, 7.5, 100.0
    system = np.array([[-feedback - exchange, exchange], [exchange, -exchange]]) / [[upper], [deep]]
    rates, modes = map(np.real, np.linalg.eig(system))
    shares = modes[0] * np.linalg.solve(modes, np.ones(2))
    fast, slow = np.argsort(rates)
    kernel = Boxes(np.array([[-1 / rates[fast], -1 / rates[slow], shares[slow]]]), YEARS)

    forcing = np.random.default_rng(0).normal(2, 1, 300)
    state, expected = np.zeros(2), []
    for level in forcing / feedback:
        state = level + expm(system) @ (state - level)
        expected.append(state[0])
    direct = forcing[None] / feedback / kernel.gain()
    np.testing.assert_allclose(kernel.respond(direct)[0], expected, rtol=1e-10)
    np.testing.assert_allclose(kernel.filter.invert(np.array([expected])), direct, rtol=1e-9)


def test_a_parameter_without_meaning_gives_nan():
    kernel = Boxes(np.array([[0, 250, 0.4], [4, np.inf, 0.4], [4, 250, 1.5]]), YEARS)
    assert np.isnan(kernel.respond(np.ones((3, 300)))).all()


def test_a_fit_has_the_ratio_of_tcr_to_ecs_of_its_default_boxes(middle):
    fit = annual(0.5 * middle.anthropogenic.values[100:265]).fism.fit(
        middle, kernel="boxes", prior=None
    )
    t = np.arange(61, 81)
    ramp = t - sum(share * tau * -np.expm1(-t / tau) for share, tau in [(0.6, 4), (0.4, 250)])
    expected = ramp.mean() * np.log2(1.01)
    np.testing.assert_allclose(fit.fism.tcr() / fit.fism.ecs(), expected, rtol=3e-3)
