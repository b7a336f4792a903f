"""Absorption by oxygen and water vapour, line by line: ITU-R P.676, annex 1 (1 to 1000 GHz)."""

from functools import cache
from pathlib import Path

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.atmosphere import CEILING, standard_air
from hapagent.solvers.physics import MEAN_EARTH_RADIUS
from hapagent.solvers.radio.distinct import distinct

STANDARD_VAPOUR = 7.5e-3  # kg/m³ at the ground (ITU-R P.835)
VAPOUR_SCALE_HEIGHT = 2000.0  # m

#: Heights of the layers' edges above the terminal [m]. They thin toward the ground, where a low ray lingers.
_EDGES = CEILING * np.linspace(0, 1, 57) ** 2
_BLOCK = 256  # cases at a time, which bounds the memory


@cache
def _lines() -> list[FloatArray]:
    return np.split(np.loadtxt(Path(__file__).with_name("gas_lines.csv"), delimiter=",").T, [44], axis=1)


def specific_attenuation(frequency: Floats, pressure: Floats, temperature: Floats, vapour: Floats) -> Floats:
    """Attenuation [dB/m] by eqs. 1 to 9.

    frequency [Hz], pressure of the dry air [Pa], temperature [K], density of water vapour [kg/m³]
    """
    return _spectrum(np.expand_dims(frequency, -1), pressure, temperature, vapour)[..., 0]


def _spectrum(frequencies: FloatArray, pressure: Floats, temperature: Floats, vapour: Floats) -> FloatArray:
    """The same for many frequencies in each air. They lie along the last axis, which the air lacks."""
    f, p, theta, e = (  # in the recommendation's units, GHz and hPa
        frequencies / 1e9,
        *np.stack(np.broadcast_arrays(pressure / 100, 300 / temperature, vapour * temperature / 0.2167))[
            ..., None
        ],
    )
    (oxygen, a1, a2, a3, a4, a5, a6), (water, b1, b2, b3, b4, b5, b6) = _lines()

    strength = a1 * 1e-7 * p * theta**3 * np.exp(a2 * (1 - theta))
    width = np.sqrt((a3 * 1e-4 * (p * theta ** (0.8 - a4) + 1.1 * e * theta)) ** 2 + 2.25e-6)
    lines = _sum_lines(f, oxygen, strength, width, (a5 + a6 * theta) * 1e-4 * (p + e) * theta**0.8)

    strength = b1 * 0.1 * e * theta**3.5 * np.exp(b2 * (1 - theta))
    width = b3 * 1e-4 * (p * theta**b4 + b5 * e * theta**b6)
    width = 0.535 * width + np.sqrt(0.217 * width**2 + 2.1316e-12 * water**2 / theta)
    lines += _sum_lines(f, water, strength, width, 0.0)

    debye = 5.6e-4 * (p + e) * theta**0.8
    continuum = 6.14e-5 * debye / (debye**2 + f**2) + 1.4e-12 * p * theta**1.5 / (1 + 1.9e-5 * f**1.5)
    return 0.1820e-3 * f**2 * (lines + p * theta**2 * continuum)


def _sum_lines(
    f: FloatArray, line: FloatArray, strength: FloatArray, width: FloatArray, mix: Floats
) -> Floats:
    """Σ S F / f. Over one denominator the line shape F (eq. 5) is a ratio of polynomials in f²."""
    outer = line**2 + width**2
    below = np.stack([outer**2, 2 * (width**2 - line**2), np.ones_like(outer)], -2)
    above = np.stack([2 * strength * (width / line - mix) * outer, 2 * strength * (width / line + mix)], -1)
    denominator = np.stack([np.ones_like(f), f**2, f**4], -1) @ below
    sums = np.reciprocal(denominator, out=denominator) @ above
    return sums[..., 0] + f**2 * sums[..., 1]


def _column(heights: FloatArray, vapour: Floats, ground: Floats) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Dry pressure [Pa], temperature [K] and vapour [kg/m³] at heights above the terminal (ITU-R P.835)."""
    air = standard_air(np.clip(heights + ground, 0, CEILING), geometric=True)
    per_density = air.temperature / 2.167e-3
    vapour = np.maximum(vapour * np.exp(-heights / VAPOUR_SCALE_HEIGHT), 2e-6 * air.pressure / per_density)
    return air.pressure - vapour * per_density, air.temperature, vapour


def ground_attenuation(frequency: Floats, vapour: Floats, ground: Floats) -> Floats:
    """Attenuation [dB/m] in the standard atmosphere at a height [m], with this much vapour [kg/m³]."""
    cases, case = distinct(frequency, vapour, ground)
    return _in_blocks(np.zeros(1), cases)[0, case]


def _in_blocks(heights: FloatArray, cases: FloatArray) -> FloatArray:
    blocks = np.split(cases, range(_BLOCK, len(cases), _BLOCK))
    return np.concatenate([_by_layer(heights, *block.T) for block in blocks], axis=1)


def _by_layer(
    heights: FloatArray, frequency: FloatArray, vapour: FloatArray, ground: FloatArray
) -> FloatArray:
    """Attenuation [dB/m] at each height (rows) in each case (columns)."""
    if np.ptp(vapour) == np.ptp(ground) == 0:
        return _spectrum(frequency, *_column(heights, vapour[0], ground[0]))
    return np.asarray(specific_attenuation(frequency, *_column(heights[:, None], vapour, ground)))


@cache
def _bent_heights() -> FloatArray:
    """n r at the edges [m], with the standard atmosphere's refractive index n (ITU-R P.453)."""
    pressure, temperature, vapour = _column(_EDGES, STANDARD_VAPOUR, 0.0)
    refractivity = 0.776 * pressure / temperature + (72 + 3.75e5 / temperature) * vapour / 0.2167
    return (1 + 1e-6 * refractivity) * (MEAN_EARTH_RADIUS + _EDGES)


def gas_loss(
    frequency: Floats,
    elevation: Floats,
    altitude: Floats,
    vapour: Floats = STANDARD_VAPOUR,
    ground: Floats = 0.0,
) -> Floats:
    """Loss [dB] along the refracted ray from a terminal up to an altitude, in the standard atmosphere.

    frequency [Hz]
    elevation: of the ray at the terminal, from 0 to 90 [deg]
    altitude, ground: heights of the platform and the terminal above sea level [m]
    vapour: density of water vapour at the terminal [kg/m³]
    """
    rise, bent = np.clip(altitude - ground, 0, CEILING), _bent_heights()
    count = max(1, int(np.searchsorted(_EDGES, np.fmax.reduce(rise, axis=None))))
    cases, case = distinct(frequency, vapour, ground)
    middles = (_EDGES[:count] + _EDGES[1 : count + 1]) / 2
    attenuation = _in_blocks(middles, cases)

    # Snell's law keeps n r cos(elevation) constant, so the ray advances by the change in √((n r)² − that²).
    # Between edges n r is taken as linear in the height.
    per_advance = attenuation * (np.diff(_EDGES) / np.diff(bent))[:count, None]
    start = (bent[0] * np.sin(np.radians(elevation))) ** 2
    end, before, loss = np.interp(rise, _EDGES, bent) ** 2 - bent[0] ** 2, np.sqrt(start), 0.0
    for edge, layer in zip(bent[1:] ** 2 - bent[0] ** 2, per_advance, strict=False):
        after = np.sqrt(start + np.minimum(edge, end))
        loss, before = loss + layer[case] * (after - before), after
    return loss
