import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from hapagent.solvers.beamforming.downlink import array_gram, uniform_disc
from hapagent.solvers.beamforming.fading import STEADY, rician, sample_rician


def test_gram_is_that_of_the_papers_steering_vectors(layout):
    made = layout(20, seed=1)
    assert made.link.gram == pytest.approx(made.steering.conj().T @ made.steering, abs=1e-12)


def test_a_line_array_has_its_first_null_one_beamwidth_out_and_is_blind_across():
    gram = array_gram(np.array([[0, 0], [2 / 8, 0], [0, 0.6]]), (8, 1), 0.5)
    assert gram[0] == pytest.approx([1, 0, 1], abs=1e-12)


def test_a_quarter_of_seeded_users_lie_within_half_the_radius():
    radii = np.hypot(*uniform_disc(20_000, 10.0, seed=3).T)
    assert radii.max() <= 10
    assert (radii < 5).mean() == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("factor_db", [-40, -3, 3, 12, 25, 40, 60])
@pytest.mark.parametrize("snr", [1e-3, 7.0, 1e6])
def test_mean_rate_agrees_with_scipys_rice_distribution(factor_db, snr):
    factor = 10 ** (factor_db / 10)
    scale = np.sqrt(0.5 / (factor + 1))
    amplitude = np.linspace(max(0, 1 - 12 * scale), 1 + 12 * scale, 40_001)
    density = stats.rice.pdf(amplitude, np.sqrt(2 * factor), scale=scale)
    expected = np.trapezoid(density * np.log1p(snr * amplitude**2), amplitude)
    assert rician(factor).capacity(np.array([snr])) == pytest.approx([expected], rel=1e-7)


def test_rayleigh_rate_has_its_closed_form():
    snr = np.array([0.1, 1, 100])
    assert rician(0).capacity(snr) == pytest.approx(np.exp(1 / snr) * special.exp1(1 / snr), rel=1e-9)


def test_random_gains_have_the_rician_mean_and_variance():
    gains = sample_rician(4.0, 200_000, np.random.default_rng(0))
    assert (gains.mean(), gains.var()) == pytest.approx((1, 9 / 25), rel=0.02)


def test_the_papers_bound_overstates_the_rate_at_12_db():
    rates = rician(10**1.2).capacity(2.0 ** np.array([3, 6, 9]) - 1) / np.log(2)
    assert rates == pytest.approx([2.935, 5.915, 8.912], abs=1e-3)


@given(st.floats(-8, 1.5), st.floats(0, 1e3), st.floats(-40, 60))
def test_the_signal_for_a_rate_gives_that_rate(log_rate, interference, factor_db):
    fading, rate, others = rician(10 ** (factor_db / 10)), np.array([10**log_rate]), np.array([interference])
    signal = fading.signal_for(rate, others)
    assert fading.rate(signal, others) == pytest.approx(rate, rel=1e-11)
    slope = (fading.signal_for(rate, others + 1e-4) - signal) / 1e-4
    assert fading.target(signal, others) == pytest.approx(slope, rel=1e-3)


def test_without_fading_the_signal_is_shannons():
    assert STEADY.signal_for(np.log([8.0]), np.array([2.0])) == pytest.approx([21])
