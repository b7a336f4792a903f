"""The climate of a place, from the ITU-R maps that ITU-Rpy carries. It needs the extra `itu`.

Latitudes and longitudes are in degrees. `exceeded` is a share of an average year.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from importlib import import_module
from typing import Any

import numpy as np

from hapagent.solvers.arrays import Floats
from hapagent.solvers.radio.distinct import distinct
from hapagent.solvers.radio.gas import VAPOUR_SCALE_HEIGHT


def _mapped(latitude: float) -> float:
    """Some maps have gaps about the poles."""
    return min(max(latitude, -89), 86)


def _recommendation(number: int) -> Any:
    with np.errstate():  # importing ITU-Rpy turns off NumPy's warnings for everyone
        return import_module(f"itur.models.itu{number}")


def _pointwise(lookup: Callable[..., Any]) -> Callable[..., Floats]:
    """ITU-Rpy crosses some of its array arguments and pairs others, so it is given one point at a time."""
    remembered = lru_cache(maxsize=4096)(lookup)

    @wraps(lookup)
    def broadcast(*inputs: Floats) -> Floats:
        cases, case = distinct(*inputs)
        with np.errstate(all="ignore"):
            found = [remembered(*row) if np.isfinite(row).all() else np.nan for row in cases]
        return np.array(found, dtype=float).ravel()[case]

    return broadcast


@_pointwise
def ground_height(latitude: float, longitude: float) -> float:
    """Height of the ground above sea level [m], by P.1511."""
    return 1000 * _recommendation(1511).topographic_altitude(latitude, longitude).value


@_pointwise
def rain_rate(latitude: float, longitude: float) -> float:
    """Rain rate [mm/h] that is exceeded for 0.01% of the year, by P.837-7."""
    return _recommendation(837).rainfall_rate(latitude, longitude, 0.01).value


@_pointwise
def rain_height(latitude: float, longitude: float) -> float:
    """Height of the rain's top above sea level [m], by P.839-4."""
    return 1000 * _recommendation(839).rain_height(latitude, longitude).value


@_pointwise
def wet_refractivity(latitude: float, longitude: float) -> float:
    """Median wet term of the refractivity at the ground [N-units], by P.453-13."""
    return _recommendation(453).map_wet_term_radio_refractivity(_mapped(latitude), longitude, 50).value


@_pointwise
def vapour_density(latitude: float, longitude: float, exceeded: float, ground: float) -> float:
    """Vapour [kg/m³] at a ground height [m] that gives the standard profile the whole column of P.836-6."""
    column = _recommendation(836).total_water_vapour_content(
        _mapped(latitude), longitude, 100 * exceeded, ground / 1000
    )
    return column.value / VAPOUR_SCALE_HEIGHT


@_pointwise
def cloud_water(latitude: float, longitude: float, exceeded: float) -> float:
    """Liquid water in the clouds overhead [kg/m²], reduced to 0 °C, by P.840-7."""
    return (
        _recommendation(840)
        .columnar_content_reduced_liquid(_mapped(latitude), longitude, 100 * exceeded)
        .value
    )


@_pointwise
def cloud_coefficient(frequency: float) -> float:
    """Loss [dB] in 1 kg/m² of cloud water at a frequency [Hz], by P.840-7, which ends at 1 THz."""
    if frequency > 1e12:
        return np.nan
    return float(_recommendation(840).specific_attenuation_coefficients(frequency / 1e9, 0))
