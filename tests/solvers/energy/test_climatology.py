import numpy as np
import pytest

from hapagent.solvers.energy.climatology import monthly_winds


def test_the_polar_night_jet_blows_in_each_hemispheres_winter():
    north, south = monthly_winds(np.array([60.0, -60.0]), 22_000)
    assert north[0] > 3 * north[6] and south[6] > 2 * south[0]


def test_latitudes_and_altitudes_broadcast_to_the_poles():
    grid = monthly_winds(np.array([[-90.0], [0.0], [90.0]]), np.array([17_000.0, 21_000.0]))
    assert grid.shape == (3, 2, 12) and grid[1, 1] == pytest.approx(monthly_winds(0, 21_000))


@pytest.mark.integration
def test_the_table_matches_aerosandboxs_own_function():
    from aerosandbox.library.winds import wind_speed_world_95

    for latitude, altitude, month in [(51, 20_340, 0), (-59, 18_264, 7), (1, 23_542, 3), (26, 19_300, 6)]:
        expected = wind_speed_world_95(altitude, latitude, (month + 0.5) * 365 / 12)
        assert monthly_winds(latitude, altitude)[month] == pytest.approx(expected, rel=0.03)
