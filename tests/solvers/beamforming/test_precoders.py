import numpy as np
import pytest

from hapagent.solvers.beamforming.downlink import array_gram, steering_vectors
from hapagent.solvers.beamforming.precoders import maximum_ratio, mmse, precoded


def test_steering_vectors_have_the_arrays_gram_matrix():
    directions = np.random.default_rng(0).uniform(-0.7, 0.7, (5, 2))
    vectors = steering_vectors(directions, (4, 3), 0.6)
    assert vectors.conj().T @ vectors == pytest.approx(array_gram(directions, (4, 3), 0.6), abs=1e-12)


@pytest.mark.parametrize(("users", "side", "budget"), [(9, 12, 1.0), (30, 4, 1e-3), (30, 4, 1e7)])
def test_mmse_and_maximum_ratio_are_the_textbooks_beams(layout, users, side, budget):
    made = layout(users, 1, side=side)
    steering, noise = made.steering, made.link.noise
    covariance = np.eye(side**2) + (steering * budget / users / noise) @ steering.conj().T
    for method, beams in ((mmse, np.linalg.solve(covariance, steering)), (maximum_ratio, steering)):
        beams = beams * np.sqrt(budget / users) / np.linalg.norm(beams, axis=0)
        reach = abs(steering.conj().T @ beams) ** 2
        expected = -np.log1p(-reach.diagonal() / (noise + reach.sum(axis=1)))
        assert method(made.link, budget).rate == pytest.approx(expected, rel=1e-5)
        assert precoded(made.link, steering, beams).rate == pytest.approx(expected)
