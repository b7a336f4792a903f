"""A terminal and a platform or satellite above a round Earth, joined by a straight line.

Lengths are in metres and angles in degrees. `altitude` is the platform's height above sea level, and `ground`
the terminal's. A ground distance runs along the surface from the point below the platform.
"""

import numpy as np

from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import MEAN_EARTH_RADIUS, SPEED_OF_LIGHT


def slant_range(altitude: Floats, elevation: Floats, ground: Floats = 0.0) -> Floats:
    """Distance to a platform that is seen at this elevation (3GPP TR 38.811, eq. 6.6-3)."""
    rise = (MEAN_EARTH_RADIUS + ground) * np.sin(np.radians(elevation))
    return np.sqrt(rise**2 + (altitude - ground) * (altitude + ground + 2 * MEAN_EARTH_RADIUS)) - rise


def nadir_angle(altitude: Floats, elevation: Floats, ground: Floats = 0.0) -> Floats:
    """Angle at the platform between straight down and a terminal that sees it at this elevation."""
    ratio = (MEAN_EARTH_RADIUS + ground) / (MEAN_EARTH_RADIUS + altitude)
    return np.degrees(np.arcsin(ratio * np.sin(np.radians(90 - elevation))))


def ground_distance(altitude: Floats, elevation: Floats, ground: Floats = 0.0) -> Floats:
    """Ground distance at which the platform is seen at this elevation. At 0° it is the horizon's."""
    return MEAN_EARTH_RADIUS * np.radians(90 - elevation - nadir_angle(altitude, elevation, ground))


def elevation_at(altitude: Floats, distance: Floats, ground: Floats = 0.0) -> Floats:
    """Elevation of the platform at a ground distance. It is negative beyond the horizon."""
    angle = np.minimum(distance / MEAN_EARTH_RADIUS, np.pi)
    ratio = (MEAN_EARTH_RADIUS + ground) / (MEAN_EARTH_RADIUS + altitude)
    return np.degrees(np.arctan2(np.cos(angle) - ratio, np.sin(angle)))


def elevation_at_range(altitude: Floats, distance: Floats, ground: Floats = 0.0) -> Floats:
    """Elevation of the platform at a slant range. It is 90° at any range below the platform's height."""
    chord = (altitude - ground) * (altitude + ground + 2 * MEAN_EARTH_RADIUS)
    sine = (chord - distance**2) / (2 * distance * (MEAN_EARTH_RADIUS + ground))
    return np.degrees(np.arcsin(np.clip(sine, -1, 1)))


def elevation_at_nadir_angle(altitude: Floats, angle: Floats, ground: Floats = 0.0) -> Floats:
    """Elevation where a ray at this angle from straight down lands. It is 0° if the ray misses the Earth."""
    ratio = (MEAN_EARTH_RADIUS + altitude) / (MEAN_EARTH_RADIUS + ground)
    return np.degrees(np.arccos(np.minimum(ratio * np.sin(np.radians(np.minimum(angle, 90))), 1)))


def cap_area(radius: Floats) -> Floats:
    """Area [m²] of the ground within this ground distance."""
    return np.pi * (2 * MEAN_EARTH_RADIUS * np.sin(radius / (2 * MEAN_EARTH_RADIUS))) ** 2


def free_space_loss(distance: Floats, frequency: Floats) -> Floats:
    """20 log₁₀(4π d f / c) [dB], for a frequency in Hz (ITU-R P.525)."""
    return 20 * np.log10(4 * np.pi / SPEED_OF_LIGHT * frequency * distance)
