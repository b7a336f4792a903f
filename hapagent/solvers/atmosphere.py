"""The U.S. Standard Atmosphere 1976 (NOAA, NASA and USAF), from sea level to 84,852 m geopotential."""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats

SEA_LEVEL_DENSITY = 1.225  # kg/m³
GRAVITY = 9.80665  # m/s²
GAS_CONSTANT = 8314.32 / 28.9644  # J/(kg K), dry air
EARTH_RADIUS = 6_356_766.0  # m, the standard's value for geopotential
CEILING = 84_852.0  # m, geopotential

_BASES = np.array([0.0, 11_000, 20_000, 32_000, 47_000, 51_000, 71_000])
_LAPSES = np.array([-6.5, 0, 1, 2.8, 0, -2.8, -2]) / 1000
_BASE_TEMPERATURES = 288.15 + np.append(0, np.cumsum(_LAPSES[:-1] * np.diff(_BASES)))


@dataclass(frozen=True)
class Air:
    """temperature [K], pressure [Pa], density [kg/m³], dynamic viscosity [Pa s], speed of sound [m/s]"""

    temperature: FloatArray
    pressure: FloatArray
    density: FloatArray
    viscosity: FloatArray
    speed_of_sound: FloatArray


def _pressure_ratio(rise: FloatArray, base_temperature: FloatArray, lapse: FloatArray) -> FloatArray:
    """Hydrostatic pressure over that at the layer's base."""
    relative_rise = rise / base_temperature
    with np.errstate(invalid="ignore"):
        integral = np.where(lapse == 0, relative_rise, np.log1p(lapse * relative_rise) / lapse)
    return np.exp(-GRAVITY / GAS_CONSTANT * integral)


_BASE_PRESSURES = 101_325 * np.append(
    1, np.cumprod(_pressure_ratio(np.diff(_BASES), _BASE_TEMPERATURES[:-1], _LAPSES[:-1]))
)


def standard_air(altitude: Floats, *, geometric: bool = False) -> Air:
    """Still air at an altitude [m], geopotential unless `geometric`. Raises outside the standard's range."""
    height = np.asarray(altitude, dtype=float)
    if geometric:
        height = EARTH_RADIUS * height / (EARTH_RADIUS + height)
    if not np.all((height >= 0) & (height <= CEILING)):
        raise ValueError(f"the standard atmosphere covers 0 to {CEILING:,.0f} m geopotential")
    layer = np.searchsorted(_BASES, height, side="right") - 1
    rise, base_temperature, lapse = height - _BASES[layer], _BASE_TEMPERATURES[layer], _LAPSES[layer]
    temperature = base_temperature + lapse * rise
    pressure = _BASE_PRESSURES[layer] * _pressure_ratio(rise, base_temperature, lapse)
    root = np.sqrt(temperature)
    return Air(
        temperature=temperature,
        pressure=pressure,
        density=pressure / (GAS_CONSTANT * temperature),
        viscosity=1.458e-6 * temperature * root / (temperature + 110.4),
        speed_of_sound=(1.4 * GAS_CONSTANT) ** 0.5 * root,
    )
