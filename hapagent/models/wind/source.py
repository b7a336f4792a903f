"""The forms that knowledge of the wind takes, and the climatology that the 'wind' extra brings."""

import importlib.util
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.percentiles import Percentiles
from hapagent.solvers.energy.sun import Times

CLIMATOLOGY = "AeroSandbox's ERA5 climatology"
CLIMATOLOGY_SHARE = 0.95


@dataclass(frozen=True)
class WindSeries:
    """Wind by the hour.

    hours: when each begins, on the record's clock, which is `utc_offset` [s] ahead of universal time
    speeds: [m/s] at equal steps within each hour, shape (hours, steps)
    known: False in a gap of the record, where the last wind is held
    spacing: the usual time between the record's samples [s]
    """

    hours: Times
    speeds: FloatArray
    known: NDArray[np.bool_]
    spacing: float
    utc_offset: float = 0.0


#: By month, from 0 for January. A month may be missing.
MonthlyPercentiles = dict[int, Percentiles]
Wind = WindSeries | MonthlyPercentiles


def has_climatology() -> bool:
    return importlib.util.find_spec("aerosandbox") is not None


def climatology(latitude: float, altitude: float) -> MonthlyPercentiles:
    """Each month's 95th percentile of wind speed around a circle of latitude, at an altitude [m]."""
    altitudes, latitudes, speeds = _climatology_table()
    months = np.einsum("a,l,alm->m", _weights(altitude, altitudes), _weights(latitude, latitudes), speeds)
    return {month: Percentiles(np.array([CLIMATOLOGY_SHARE]), months[[month]]) for month in range(12)}


@cache
def _climatology_table() -> tuple[FloatArray, FloatArray, FloatArray]:
    """The arrays behind `aerosandbox.library.winds.wind_speed_world_95`, which takes seconds to import."""
    spec = importlib.util.find_spec("aerosandbox")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "library" / "datasets" / "winds_and_tropopause_global"
    altitudes, latitudes, speeds = (
        np.load(folder / f"{name}.npy").astype(float)
        for name in ("altitudes", "latitudes", "winds_95_vs_altitude_latitude_day")
    )
    return np.sort(altitudes), np.sort(latitudes), speeds  # the axes are stored falling, the speeds rising


def _weights(value: float, axis: FloatArray) -> FloatArray:
    """The weights of linear interpolation along a rising axis."""
    indices = np.arange(len(axis))
    return np.maximum(1 - np.abs(indices - np.interp(value, axis, indices)), 0)
