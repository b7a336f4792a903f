import numpy as np
import pytest

from hapagent.solvers.radio import antennas, geometry

EARTH = 6371e3


@pytest.mark.parametrize(
    ("altitude", "elevation", "frequency", "loss"),
    [(600e3, 30, 2e9, 159.1), (1200e3, 30, 20e9, 184.5), (35_786e3, 12.5, 30e9, 214.1)],
)
def test_path_loss_matches_tr_38_821(altitude, elevation, frequency, loss):
    distance = geometry.slant_range(altitude, elevation)
    assert geometry.free_space_loss(distance, frequency) == pytest.approx(loss, abs=0.06)


def test_every_measure_agrees_with_two_points_in_a_plane():
    rng = np.random.default_rng(0)
    altitude, ground = 10 ** rng.uniform(3.7, 7.6, 500), rng.uniform(0, 4000, 500)
    turn = rng.random(500) * np.arccos((EARTH + ground) / (EARTH + altitude))
    platform, terminal = EARTH + altitude + 0j, (EARTH + ground) * np.exp(1j * turn)
    ray = platform - terminal
    elevation, nadir = 90 - np.abs(np.angle(ray / terminal, deg=True)), np.abs(np.angle(ray, deg=True))
    assert geometry.slant_range(altitude, elevation, ground) == pytest.approx(np.abs(ray))
    assert geometry.ground_distance(altitude, elevation, ground) == pytest.approx(EARTH * turn)
    assert geometry.nadir_angle(altitude, elevation, ground) == pytest.approx(nadir)
    assert geometry.elevation_at(altitude, EARTH * turn, ground) == pytest.approx(elevation)
    assert geometry.elevation_at_range(altitude, np.abs(ray), ground) == pytest.approx(elevation)
    assert geometry.elevation_at_nadir_angle(altitude, nadir, ground) == pytest.approx(elevation)


def test_overhead_is_exact_and_beyond_the_horizon_is_negative():
    assert geometry.ground_distance(20e3, 90) == 0
    assert geometry.elevation_at(20e3, 504e3) > 0 > geometry.elevation_at(20e3, 505e3)


def test_the_largest_cap_is_the_whole_earth():
    assert geometry.cap_area(np.pi * EARTH) == pytest.approx(510.06e12, rel=1e-4)


@pytest.mark.parametrize(("elements", "spacing"), [(2, 0.5), (3, 0.7), (12, 0.5), (500, 0.4)])
def test_an_array_gives_half_its_power_at_half_its_beamwidth(elements, spacing):
    sine = np.sin(np.radians(antennas.array_beamwidth(elements, spacing) / 2))
    assert abs(np.exp(2j * np.pi * spacing * sine * np.arange(elements)).mean()) ** 2 == pytest.approx(0.5)


def test_patterns_pass_through_their_defining_points():
    assert antennas.element_loss(np.array([0, 32.5, 180])) == pytest.approx([0, 3, 30])
    half = (7442 / 1000) ** 0.5
    assert antennas.beam_loss(half * np.array([1, 3.5, 7.49, 60]), 30) == pytest.approx(
        [3, 25, 43.06, 73], 1e-3
    )
