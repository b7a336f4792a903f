"""The 95th percentile of wind speed around each circle of latitude, by altitude and month."""

from functools import cache
from pathlib import Path

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats

WINDS = Path(__file__).parents[2] / "data" / "winds.npz"
SHARE = 0.95
ALTITUDES = (9_126.0, 47_229.0)  # m


def monthly_winds(latitude: Floats, altitude: Floats) -> FloatArray:
    """The wind speed [m/s] that is passed 5% of the time, with January to December on a new last axis.

    From ERA5, as reduced by AeroSandbox. All longitudes are pooled.

    latitude: north [deg]; altitude: within `ALTITUDES` [m]. They broadcast.
    """
    altitudes, latitudes, speeds = _table()
    (level, up), (row, north) = _cell(altitude, altitudes), _cell(latitude, latitudes)
    below, above = ((1 - north) * speeds[at, row] + north * speeds[at, row + 1] for at in (level, level + 1))
    return (1 - up) * below + up * above


def _cell(value: Floats, axis: FloatArray) -> tuple[np.ndarray, FloatArray]:
    """The interval of a rising axis that holds each value, and how far along it the value lies."""
    position = np.interp(value, axis, np.arange(len(axis)))
    index = np.minimum(np.nan_to_num(position).astype(int), len(axis) - 2)
    return index, np.asarray(position - index)[..., None]


@cache
def _table() -> tuple[FloatArray, ...]:
    with np.load(WINDS) as table:
        return tuple(table[name].astype(float) for name in ("altitudes", "latitudes", "speeds"))
