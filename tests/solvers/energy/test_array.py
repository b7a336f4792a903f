import numpy as np
import pvlib
import pytest

from hapagent.models.hull import hull_surface
from hapagent.solvers.energy.array import array_band, capture

SPHEROID = 140, 34, np.pi / 6 * 140 * 34**2
CYLINDER = 100, 20, np.pi / 4 * 100 * 20**2


def toward(azimuth, elevation):
    round_, up = np.radians(azimuth), np.radians(elevation)
    return np.array([np.cos(up) * np.sin(round_), np.cos(up) * np.cos(round_), np.sin(up)])


def test_a_spheroids_surface_matches_its_closed_form():
    eccentricity = np.sqrt(1 - (34 / 140) ** 2)
    expected = 2 * np.pi * 17**2 * (1 + 70 / (17 * eccentricity) * np.arcsin(eccentricity))
    assert hull_surface(*SPHEROID) == pytest.approx(expected, rel=1e-4)


def test_a_band_on_a_cylinder_has_the_area_of_its_sector():
    assert array_band(*CYLINDER, 90).area == pytest.approx(0.8 * 100 * np.pi * 20 / 4)


def test_a_narrow_band_is_a_level_panel_with_pvlibs_reflection_loss():
    elevations = np.array([2.0, 10, 30, 90])
    expected = np.sin(np.radians(elevations)) * pvlib.iam.ashrae(90 - elevations)
    assert capture(array_band(*CYLINDER, 0.001), 70, toward(200, elevations)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "heading, azimuth, elevation", [(270, 180, 25), (0, 180, 25), (40, 100, 8), (90, 0, 70)]
)
def test_the_curved_band_matches_pvlib_summed_over_a_fine_spheroid(heading, azimuth, elevation):
    x, roll = np.meshgrid(np.linspace(-55.72, 55.72, 200), np.radians(np.linspace(-59.7, 59.7, 200)))
    radius = 17 * np.sqrt(1 - (x / 70) ** 2)
    forward, side, up = x / 70**2, radius * np.sin(roll) / 17**2, radius * np.cos(roll) / 17**2
    size = np.sqrt(forward**2 + side**2 + up**2)
    tilt, facing = np.degrees(np.arccos(up / size)), heading + np.degrees(np.arctan2(side, forward))
    angle = pvlib.irradiance.aoi(tilt, facing, 90 - elevation, azimuth)
    expected = np.average(np.cos(np.radians(angle)) * pvlib.iam.ashrae(angle), weights=size)
    share = capture(array_band(*SPHEROID, 120), heading, toward(azimuth, np.array([elevation])))
    assert share == pytest.approx(expected, rel=6e-3)
