"""A result's key ends in its unit. That is all that is needed to label and format it."""

import re

import numpy as np

from hapagent.parameters import units
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.numbers import format_number
from hapagent.parameters.units import Kind

_SUFFIXES = {
    "_bit_per_j": Kind(
        "energy efficiency",
        "bit/J",
        {"bit/J": 1, "kbit/J": 1e3, "Mbit/J": 1e6},
        ("bit/J", "kbit/J", "Mbit/J"),
    ),
    "_j_per_m2": Kind("energy per area", "J/m²", {"J/m²": 1, "kWh/m²": 3.6e6}, ("kWh/m²",)),
    "_w_per_hz": units.POWER_DENSITY,
    "_j_per_kg": units.SPECIFIC_ENERGY,
    "_w_per_kg": units.SPECIFIC_POWER,
    "_kg_m3": units.DENSITY,
    "_kg_m2": units.AREAL_DENSITY,
    "_w_m2": units.IRRADIANCE,
    "_pa_s": units.VISCOSITY,
    "_rev_s": units.ROTATION,
    "_n_m": Kind("torque", "N m", {"N m": 1}),
    "_m_s": units.SPEED,
    "_bps": units.DATA_RATE,
    "_bit": units.DATA,
    "_deg": units.ANGLE,
    "_hz": units.FREQUENCY,
    "_db": units.GAIN,
    "_kg": units.MASS,
    "_m2": units.AREA,
    "_m3": units.VOLUME,
    "_m": units.LENGTH,
    "_w": units.POWER,
    "_n": units.FORCE,
    "_j": units.ENERGY,
    "_s": units.TIME,
    "_k": units.TEMPERATURE,
}


def parameter_key(name: str) -> str:
    """The column that holds a parameter: `airspeed_m_s`."""
    unit = CATALOGUE[name].kind.unit
    return name + next((suffix for suffix, kind in _SUFFIXES.items() if kind.unit == unit), "")


def split_key(key: str) -> tuple[str, Kind]:
    """A key's label and kind: `drag_n` is "drag", a force."""
    for suffix, kind in _SUFFIXES.items():
        if key.endswith(suffix):
            return key.removesuffix(suffix).replace("_", " "), kind
    if re.search("availability|share|uncertainty|efficiency$|delivery", key):
        return key.replace("_", " "), units.FRACTION
    return key.replace("_", " "), CATALOGUE[key].kind if key in CATALOGUE else units.RATIO


def format_result(key: str, value: float) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value != value:
        return "none"
    kind = split_key(key)[1]
    return format_number(value) if kind is units.RATIO else kind.format(value)
