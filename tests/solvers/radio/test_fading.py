import math

import numpy as np
import pytest

from hapagent.solvers.radio.outage import outage_probability
from hapagent.solvers.radio.tr38811 import Fading, fading_at


def test_fading_figures_are_those_of_tr_38_811_at_the_nearest_elevation():
    assert fading_at("dense-urban", 2e9, 12) == Fading(0.282, 3.5, 15.5, 34.3, 4.4, 3.3)
    assert fading_at("suburban", 28e9, 86) == Fading(0.998, 0.4, 10.8, 16.8, 5.4, 0.3)
    assert fading_at("rural", 2e9, 35) == Fading(0.919, 1.14, 8.78, 18.42, 8.05, 5.46)


def test_a_blocked_link_with_no_shadowing_has_rayleigh_outage():
    assert outage_probability(40, Fading(0, 0, 0, 10, 0, 0)) == pytest.approx(1 - math.exp(-10 / 40))


@pytest.mark.parametrize("environment", ["rural", "suburban", "urban", "dense-urban"])
@pytest.mark.parametrize(("elevation", "margin"), [(10, 30), (30, 1.2), (90, 3)])
def test_outage_matches_a_simulation_of_the_rays(environment, elevation, margin):
    fading, rng, count = fading_at(environment, 2e9, elevation), np.random.default_rng(0), 100_000
    seen = rng.random(count) < fading.los_probability
    k = seen * 10 ** (rng.normal(fading.k_mean, fading.k_spread, count) / 10)
    scatter = (rng.normal(size=count) + 1j * rng.normal(size=count)) / math.sqrt(2)
    loss_db = rng.normal(
        ~seen * fading.clutter_loss, np.where(seen, fading.los_shadowing, fading.nlos_shadowing)
    )
    gain = np.abs(np.sqrt(k) + scatter) ** 2 / (k + 1) * 10 ** (-loss_db / 10)
    assert outage_probability(margin, fading) == pytest.approx(np.mean(margin * gain < 1), abs=0.005)
