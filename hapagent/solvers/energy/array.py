"""A solar array that follows the curve of a hull.

The hull is the body of revolution r² = R²(1 - |2x/l|^n), with n set by its volume; n = 2 is a spheroid.
The cells are spread evenly over a band on top, so each square metre yields the same at any array area.
"""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats

BAND_LENGTH = 0.8  # of the hull's length, about its middle
REFLECTION = 0.05  # b of the ASHRAE incidence-angle modifier 1 - b (1/cos θ - 1), as in pvlib
FACETS_ALONG, FACETS_ACROSS = 8, 16
_BAND_STATIONS = np.linspace(-BAND_LENGTH, BAND_LENGTH, FACETS_ALONG + 1)


@dataclass(frozen=True)
class Band:
    """normals: (forward, starboard, up), shape (along, across, 3); areas [m²]: shape (along, across)"""

    normals: FloatArray
    areas: FloatArray

    @property
    def area(self) -> float:
        return float(self.areas.sum())


#: A wing's cells, taken as level.
LEVEL = Band(np.array([[[0.0, 0.0, 1.0]]]), np.ones((1, 1)))


def hull_area(length: Floats, diameter: Floats, volume: Floats) -> FloatArray:
    """The area [m²] of a hull of this length, diameter [m] and volume [m³]."""
    return _rings(length, diameter, volume, np.sin(np.linspace(-np.pi / 2, np.pi / 2, 201)))[0].sum(axis=-1)


def band_area(length: Floats, diameter: Floats, volume: Floats, arc: Floats) -> FloatArray:
    """The area [m²] of `array_band`."""
    return _rings(length, diameter, volume, _BAND_STATIONS)[0].sum(axis=-1) * arc / 360


def array_band(length: float, diameter: float, volume: float, arc: float) -> Band:
    """The flat facets of a band that spans an arc [deg] across the top of the hull."""
    ring_areas, slopes = _rings(length, diameter, volume, _BAND_STATIONS)
    roll = np.radians(arc) * ((np.arange(FACETS_ACROSS) + 0.5) / FACETS_ACROSS - 0.5)
    slope, roll = np.meshgrid(slopes, roll, indexing="ij")
    normals = np.stack([-np.sin(slope), np.cos(slope) * np.sin(roll), np.cos(slope) * np.cos(roll)], axis=-1)
    return Band(normals, np.outer(ring_areas, np.full(FACETS_ACROSS, arc / 360 / FACETS_ACROSS)))


def capture(band: Band, heading: float, sun_direction: FloatArray) -> FloatArray:
    """The share of the beam that enters the average square metre of the band, after reflection.

    heading: of the nose, clockwise from north [deg]
    sun_direction: (east, north, up) on the first axis
    """
    sine, cosine = np.sin(np.radians(heading)), np.cos(np.radians(heading))
    to_ship = np.array([[sine, cosine, 0], [cosine, -sine, 0], [0, 0, 1]])
    sun = to_ship @ sun_direction.reshape(3, -1)
    grazing = REFLECTION / (1 + REFLECTION)  # cos θ times the modifier is (1 + b)(cos θ - grazing)
    total = np.zeros(sun.shape[1])
    for normals, areas in zip(band.normals, band.areas, strict=True):
        cosines = normals @ sun
        cosines -= grazing
        total += areas @ np.maximum(cosines, 0, out=cosines)
    return (1 + REFLECTION) * total.reshape(sun_direction.shape[1:]) / band.area


def hull_radius(length: Floats, diameter: Floats, volume: Floats, stations: FloatArray) -> FloatArray:
    """The radius [m] at stations that run from -1 (tail) to 1 (nose)."""
    fullness = np.minimum(volume / (np.pi / 4 * diameter**2 * length), 0.999)
    return diameter / 2 * np.sqrt(1 - np.abs(stations) ** (fullness / (1 - fullness)))


def _rings(
    length: Floats, diameter: Floats, volume: Floats, stations: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Area [m²] and slope [rad] of the cone frusta between stations, which run from -1 (tail) to 1 (nose)."""
    length, diameter, volume = (np.expand_dims(size, -1) for size in (length, diameter, volume))
    radius = hull_radius(length, diameter, volume, stations)
    rise, run = np.diff(radius), np.diff(stations) * length / 2
    return np.pi * (radius[..., 1:] + radius[..., :-1]) * np.hypot(rise, run), np.arctan2(rise, run)
