import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hapagent.solvers.atmosphere import standard_air


# ICAO Standard Atmosphere (1993), which is the 1976 standard at these heights.
@pytest.mark.parametrize(
    ("altitude", "geometric", "temperature", "pressure", "density", "viscosity", "sound"),
    [
        (0, False, 288.15, 101_325, 1.225, 1.7894e-5, 340.294),
        (11_000, False, 216.65, 22_632.0, 0.363918, 1.4216e-5, 295.069),
        (20_000, False, 216.65, 5474.87, 0.0880345, 1.4216e-5, 295.069),
        (20_000, True, 216.65, 5529.29, 0.0889097, 1.4216e-5, 295.069),
        (25_000, True, 221.552, 2549.21, 0.0400837, 1.4484e-5, 298.389),
        (32_000, False, 228.65, 868.014, 0.0132249, 1.4868e-5, 303.131),
    ],
)
def test_air_matches_the_published_standard(
    altitude, geometric, temperature, pressure, density, viscosity, sound
):
    air = standard_air(altitude, geometric=geometric)
    computed = [air.temperature, air.pressure, air.density, air.viscosity, air.speed_of_sound]
    assert computed == pytest.approx([temperature, pressure, density, viscosity, sound], rel=5e-5)


@given(st.floats(1, 84_000))
def test_air_is_in_hydrostatic_balance(altitude):
    air = standard_air(altitude + np.array([-0.5, 0, 0.5]))
    assert air.pressure[0] - air.pressure[2] == pytest.approx(air.density[1] * 9.80665, rel=1e-4)


@pytest.mark.parametrize("altitude", [-1, 90_000, np.nan])
def test_the_standard_is_not_extended_silently(altitude):
    with pytest.raises(ValueError, match="covers"):
        standard_air(altitude)
