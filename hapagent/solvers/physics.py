"""Constants and conversions that more than one discipline uses."""

import math
from typing import Any

import numpy as np

from hapagent.solvers.arrays import Floats

BOLTZMANN = 1.380649e-23  # J/K
THERMAL_NOISE_PSD = BOLTZMANN * 290  # W/Hz, kT at the standard noise temperature
SPEED_OF_LIGHT = 299_792_458.0  # m/s
MEAN_EARTH_RADIUS = 6_371_000.0  # m

#: Molar mass over that of dry air.
GASES = {"helium": 4.0026 / 28.9644, "hydrogen": 2.01588 / 28.9644}


def decibels(ratio: Floats) -> Any:
    return 10 * np.log10(ratio)


def from_decibels(value: Floats) -> Any:
    return 10 ** (value / 10)


def cylinder_volume(length: Floats, diameter: Floats) -> Any:
    return math.pi / 4 * diameter**2 * length
