"""The smallest vehicle whose array and battery carry it through some days, at each of some altitudes.

Arrays of trial vehicles have the shape (altitudes, sizes, wing loadings).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.frontier import Frontier

SIZES, LOADINGS, AREAS = 17, 13, 9  # points of the grids, which narrow with each pass
#: A sized vehicle keeps this much in hand, so that it still closes once its figures are rounded.
MARGIN = 1e-3


@dataclass(frozen=True)
class Trials:
    """lift: the mass that is carried [kg]; fixed_mass: all but the array and battery [kg]
    room: for cells [m²]; height_store: the battery that climbing stands in for [J]
    loads: on each day [W], with the days on a first axis
    haste: the highest airspeed that is needed, over the top airspeed
    """

    lift: FloatArray
    fixed_mass: FloatArray
    room: FloatArray
    height_store: FloatArray
    loads: FloatArray
    haste: FloatArray


@dataclass(frozen=True)
class Sized:
    """One entry for each altitude. Where none closes, it is the vehicle that comes nearest.

    area: of the array [m²]; battery: nameplate [J]; day: the place of the day that sets them
    weight: mass over lift; crowding: the least array over the room for it
    haste: as for `Trials`. A vehicle closes if none of the three passes 1.
    """

    size: FloatArray
    loading: FloatArray
    area: FloatArray
    battery: FloatArray
    day: np.ndarray
    weight: FloatArray
    crowding: FloatArray
    haste: FloatArray

    @property
    def need(self) -> FloatArray:
        return _need(self.weight, self.crowding, self.haste)


def _need(weight: FloatArray, crowding: FloatArray, haste: FloatArray) -> FloatArray:
    return np.maximum(np.maximum(weight, crowding), haste * (haste > 1))


def smallest_vehicle(
    build: Callable[[FloatArray, FloatArray], Trials],
    sizes: tuple[float, float],
    loadings: tuple[float, float],
    days: Sequence[Sequence[Frontier]],
    areal_density: float,
    specific_energy: float,
) -> Sized:
    """build: the trial vehicles of some sizes and wing loadings, which lie in these two ranges
    days: by altitude, then by day
    areal_density: of the array [kg/m²]; specific_energy: of the battery [J/kg]
    """
    levels, count = np.arange(len(days)), 1 if loadings[0] == loadings[1] else LOADINGS
    size_ends, loading_ends = (np.tile(np.array(ends, float), (len(days), 1)).T for ends in (sizes, loadings))
    for _ in range(5):
        size = np.geomspace(size_ends[0], size_ends[1], SIZES, axis=1)
        loading = np.geomspace(loading_ends[0], loading_ends[1], count, axis=1)
        fitted = _fit(build(size[:, :, None], loading[:, None, :]), days, areal_density, specific_energy)
        need = _need(*fitted[-3:])
        least, closes = need.min(axis=2), need.min(axis=2) <= 1 - MARGIN
        row = np.where(closes.any(axis=1), closes.argmax(axis=1), least.argmin(axis=1))
        column = need[levels, row].argmin(axis=1)
        size_ends = size[levels, np.clip([row - 2, row + ~closes.any(axis=1)], 0, SIZES - 1)]
        loading_ends = loading[levels, np.clip([column - 2, column + 2], 0, count - 1)]
    return Sized(size[levels, row], loading[levels, column], *(each[levels, row, column] for each in fitted))


def _fit(
    trials: Trials, days: Sequence[Sequence[Frontier]], areal_density: float, specific_energy: float
) -> tuple[np.ndarray, ...]:
    """The lightest array and battery of each trial, then the rest of `Sized`."""
    yields = np.array([[day.loads[-1] for day in level] for level in days]).T[:, :, None, None]
    by_day = trials.loads / np.maximum(yields, 1e-9)  # a dark day needs an array without end
    least = by_day.max(axis=0)
    low, high = least, np.maximum(trials.room * (1 - MARGIN), least)
    for _ in range(3):
        areas = np.linspace(low, high, AREAS)
        needs = np.array(
            [
                [day.battery(areas[:, at], load[at]) for day, load in zip(level, trials.loads, strict=True)]
                for at, level in enumerate(days)
            ]
        ).transpose(1, 2, 0, 3, 4)
        batteries = np.maximum(needs.max(axis=0) - trials.height_store, 0)
        masses = areas * areal_density + batteries / specific_energy
        best = masses.argmin(axis=0)[None]
        low, high = np.take_along_axis(areas, np.clip([best[0] - 1, best[0] + 1], 0, AREAS - 1), 0)
    area, battery, day, mass = (
        np.take_along_axis(each, best, 0)[0] for each in (areas, batteries, needs.argmax(axis=0), masses)
    )
    day = np.where(least > trials.room, by_day.argmax(axis=0), day)
    weight = (trials.fixed_mass + mass) / trials.lift
    return tuple(np.broadcast_arrays(area, battery, day, weight, least / trials.room, trials.haste))
