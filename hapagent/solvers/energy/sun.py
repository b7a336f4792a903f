"""The sun as a platform at altitude sees it. Angles are in degrees; refraction is left out."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.atmosphere import CEILING, EARTH_RADIUS, GRAVITY, standard_air

SOLAR_CONSTANT = 1361.0  # W/m² at 1 au
HOUR, DAY = 3600.0, 86_400.0
SEA_LEVEL_COLUMN = 101_325 / GRAVITY  # kg/m² of air: one air mass

Times = NDArray[np.datetime64]


@dataclass(frozen=True)
class Orbit:
    """declination [deg]; equation_of_time: apparent less mean solar time [s]; irradiance in space [W/m²]"""

    declination: FloatArray
    equation_of_time: FloatArray
    irradiance: FloatArray


@dataclass(frozen=True)
class Sun:
    """direction: unit vectors (east, north, up) on the first axis; irradiance in space [W/m²]"""

    direction: FloatArray
    irradiance: FloatArray


def orbit(times: Times) -> Orbit:
    """The sun at universal times, from its mean longitude and two terms of the equation of centre."""
    days = (times - np.datetime64("2000-01-01T12:00")) / np.timedelta64(1, "D")
    mean_longitude, anomaly = 280.460 + 0.9856474 * days, np.radians(357.528 + 0.9856003 * days)
    longitude = np.radians(mean_longitude + 1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    obliquity = np.radians(23.439 - 4e-7 * days)
    ascension = np.degrees(np.arctan2(np.cos(obliquity) * np.sin(longitude), np.cos(longitude)))
    distance = 1.00014 - 0.01671 * np.cos(anomaly) - 0.00014 * np.cos(2 * anomaly)
    return Orbit(
        declination=np.degrees(np.arcsin(np.sin(obliquity) * np.sin(longitude))),
        equation_of_time=((mean_longitude - ascension + 180) % 360 - 180) * DAY / 360,
        irradiance=SOLAR_CONSTANT / distance**2,
    )


def sun_by_solar_time(latitude: float, place: Orbit, solar_time: FloatArray) -> Sun:
    """solar_time: since apparent local midnight [s]. It broadcasts against the orbit's arrays."""
    phi, delta = np.radians(latitude), np.radians(place.declination)
    hour_angle = 2 * np.pi * solar_time / DAY - np.pi
    toward_meridian = np.cos(delta) * np.cos(hour_angle)
    east = -np.cos(delta) * np.sin(hour_angle)
    north = np.cos(phi) * np.sin(delta) - np.sin(phi) * toward_meridian
    up = np.sin(phi) * np.sin(delta) + np.cos(phi) * toward_meridian
    return Sun(np.stack([east, north, up]), place.irradiance)


def sun_at(latitude: float, longitude: float, times: Times) -> Sun:
    """The sun at universal times, from a longitude east of Greenwich."""
    place = orbit(times)
    clock = (times - times.astype("datetime64[D]")) / np.timedelta64(1, "s")
    return sun_by_solar_time(latitude, place, clock + longitude * DAY / 360 + place.equation_of_time)


def horizon_dip(altitude: Floats) -> Floats:
    """How far the Earth's edge lies below the horizontal, from an altitude [m]."""
    return np.degrees(np.arccos(EARTH_RADIUS / (EARTH_RADIUS + altitude)))


def night_duration(latitude: Floats, declination: Floats, altitude: Floats) -> FloatArray:
    """The time in a day [s] for which the Earth hides the sun's centre from an altitude [m]."""
    phi, delta, dip = np.radians(latitude), np.radians(declination), np.radians(horizon_dip(altitude))
    at_sunset = (-np.sin(dip) - np.sin(phi) * np.sin(delta)) / (np.cos(phi) * np.cos(delta))
    return DAY * (1 - np.arccos(np.clip(at_sunset, -1, 1)) / np.pi)


def air_mass(altitude: float, sine_of_elevation: FloatArray) -> FloatArray:
    """The air along a straight ray through the standard atmosphere, over a vertical sea-level column.

    A ray just below the horizontal dips into dense air before it climbs out, so it is integrated whole.
    """
    radius, sine = EARTH_RADIUS + altitude, sine_of_elevation[:, None]
    length = np.sqrt((radius * sine) ** 2 + (EARTH_RADIUS + CEILING) ** 2 - radius**2) - radius * sine
    along = length * np.linspace(0, 1, 80) ** 1.5
    height = np.sqrt(radius**2 + along**2 + 2 * radius * along * sine) - EARTH_RADIUS
    column = np.trapezoid(standard_air(np.clip(height, 0, CEILING)).density, along)
    return np.asarray(column) / SEA_LEVEL_COLUMN


def direct_irradiance(sun: Sun, altitude: float) -> FloatArray:
    """The beam [W/m²] at an altitude [m], dimmed by 0.7^(m^0.678) for an air mass m.

    That is the clear-sky law of AeroSandbox's solar library. Sky light and albedo are left out.
    """
    return sun.irradiance * np.interp(sun.direction[2], *_transmission(altitude), left=0)


@lru_cache(maxsize=64)
def _transmission(altitude: float) -> tuple[FloatArray, FloatArray]:
    horizon = -np.sin(np.radians(horizon_dip(altitude)))
    sines = horizon + (1 - horizon) * np.linspace(0, 1, 60) ** 2
    return sines, 0.7 ** air_mass(altitude, sines) ** 0.678
