"""The forms that knowledge of the wind takes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.climatology import SHARE, monthly_winds
from hapagent.solvers.energy.percentiles import Percentiles
from hapagent.solvers.energy.sun import Times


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


def climatology(latitude: float, altitude: float) -> MonthlyPercentiles:
    """Each month's 95th percentile of wind speed around a circle of latitude, at an altitude [m]."""
    winds = monthly_winds(latitude, altitude)
    return {month: Percentiles(np.array([SHARE]), winds[[month]]) for month in range(12)}
