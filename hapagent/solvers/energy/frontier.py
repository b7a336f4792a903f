"""The trade between array and battery on a day that repeats, for a constant load.

Doubling the array, the battery and the load changes nothing, so one curve for a square metre holds it all.
"""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.energy.battery import Cells
from hapagent.solvers.energy.sun import DAY

#: Fractions of the largest load, closer together toward zero, where the curve bends most.
_LOADS = np.linspace(0, 1, 65) ** 1.5
_NO_AREA = 1e-12  # m²


@dataclass(frozen=True)
class Frontier:
    """For each m² of array: rising loads [W], and the nameplate battery [J] that each needs.

    The last load is the most that the day's sunlight can carry. The curve is convex, so reading between
    its points errs toward too much battery.

    height_store: the battery [J] that an aircraft's climb by day stands in for
    """

    loads: FloatArray
    batteries: FloatArray
    height_store: float = 0.0

    @property
    def dark(self) -> bool:
        return bool(self.loads[-1] == 0)

    def least_area(self, load: float) -> float:
        """The array [m²] that just replaces what a day takes, whatever the battery."""
        return float(load / self.loads[-1])

    def battery(self, area: Floats, load: float) -> FloatArray:
        """The battery [J] that a load [W] needs with an array [m²] of at least `least_area`."""
        store = area * np.interp(load / np.maximum(area, _NO_AREA), self.loads, self.batteries)
        return np.maximum(store - self.height_store, 0)

    def area(self, battery: float, load: float) -> float:
        """The array [m²] that a load [W] needs with a battery [J]; infinite if that is too small."""
        if not load:
            return 0.0
        shortfall = self.batteries - self.loads * (battery + self.height_store) / load
        last = np.flatnonzero(shortfall <= 0)[-1]
        per_area = np.interp(0, shortfall[last : last + 2], self.loads[last : last + 2])
        return float(load / per_area) if per_area else np.inf

    def sustained(self, area: Floats, battery: Floats) -> FloatArray:
        """The constant load [W] that an array [m²] and a battery [J] carry around the clock."""
        store = battery + self.height_store
        return area * np.interp(store / np.maximum(area, _NO_AREA), self.batteries, self.loads)


def frontiers(outputs: FloatArray, cells: Cells, height_store: float = 0.0) -> list[Frontier]:
    """outputs: the array's power [W/m²] at equal steps through each of some days, shape (days, steps)"""
    loads = _balanced_load(outputs, cells.charge * cells.discharge)[:, None] * _LOADS
    path, peak, trough, fall = np.zeros((4, *loads.shape))
    for output in outputs.T[:, :, None]:
        path += cells.gain(output - loads)
        np.maximum(peak, path, out=peak)
        np.minimum(trough, path, out=trough)
        np.maximum(fall, peak - path, out=fall)
    overnight = peak - (path + trough)  # from today's peak to tomorrow's trough
    batteries = np.maximum(fall, overnight) * DAY / outputs.shape[1] / cells.depth
    return [Frontier(*day, height_store) for day in zip(loads, batteries, strict=True)]


def _balanced_load(outputs: FloatArray, round_trip: float) -> FloatArray:
    """Each day's load L at which round_trip Σ(y - L)⁺ = Σ(L - y)⁺.

    Counting any k brightest steps as those that charge gives a load at or above it; the right k gives it.
    """
    brightest, count = np.sort(outputs)[:, ::-1].cumsum(axis=1), np.arange(1, outputs.shape[1] + 1)
    loss = 1 - round_trip
    return np.min((brightest[:, -1:] - loss * brightest) / (count[-1] - loss * count), axis=1)
