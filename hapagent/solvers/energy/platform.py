"""A solar vehicle at one altitude: its load, its mass against its lift, and the wind that it can hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.energy.battery import Cells
from hapagent.solvers.energy.frontier import Frontier


@dataclass(frozen=True)
class Design:
    """area: of the array [m²]; battery: nameplate energy [J]"""

    area: float
    battery: float


@dataclass(frozen=True)
class Platform:
    """All in SI. `area` and `battery` are None where they are free to be sized.

    power_at, airspeed_on: propulsion power against airspeed, and its inverse
    other_load: every load but propulsion
    lift: the mass that the gas or the wing carries
    max_area: the room for cells
    height_store: the battery that an aircraft's climb by day stands in for
    """

    power_at: Callable[[Floats], FloatArray]
    airspeed_on: Callable[[Floats], FloatArray]
    top_airspeed: float
    other_load: float
    cells: Cells
    lift: float
    structure_mass: float
    payload_mass: float
    drive_specific_power: float
    array_areal_density: float
    battery_specific_energy: float
    max_area: float
    area: float | None = None
    battery: float | None = None
    height_store: float = 0.0

    def capacity(self, battery: float) -> float:
        """The usable energy [J] of a battery, and of the height that is climbed."""
        return (battery + self.height_store) * self.cells.depth

    def propulsion_power(self, wind: Floats) -> FloatArray:
        """In a wind above its top airspeed the ship flies flat out, and loses ground."""
        return self.power_at(np.minimum(wind, self.top_airspeed))

    @cached_property
    def full_power(self) -> float:
        return float(self.propulsion_power(self.top_airspeed))

    @property
    def drive_mass(self) -> float:
        return self.full_power / self.drive_specific_power

    def mass(self, area: Floats, battery: Floats) -> Floats:
        storage = area * self.array_areal_density + battery / self.battery_specific_energy
        return self.structure_mass + self.payload_mass + self.drive_mass + storage

    def masses(self, design: Design) -> dict[str, float]:
        return {
            "structure": self.structure_mass,
            "payload": self.payload_mass,
            "drive": self.drive_mass,
            "array": design.area * self.array_areal_density,
            "battery": design.battery / self.battery_specific_energy,
        }

    @property
    def floats(self) -> bool:
        """Whether the lift carries what is fixed, before anything is sized."""
        return bool(self.mass(self.area or 0, self.battery or 0) <= self.lift)

    def top_wind(self, sustained: Floats) -> FloatArray:
        """The wind [m/s] that a power [W] holds around the clock; NaN if it fails even in still air."""
        left = sustained - self.other_load
        speed = self.airspeed_on(np.maximum(left, 0))
        return np.where((left > 0) & self.floats, np.minimum(speed, self.top_airspeed), np.nan)


def smallest_design(platform: Platform, day: Frontier, load: float) -> Design:
    """The lightest array and battery that carry a load [W], on a day that is not dark.

    A given array or battery is kept if it can do the job. The result may exceed the hull or the lift.
    """
    least = day.least_area(load)
    if platform.area is not None:
        area = max(platform.area, least)
    elif platform.battery is not None and (enough := day.area(platform.battery, load)) <= platform.max_area:
        area = enough
    else:
        most = max(platform.max_area, least)
        area = _peak(lambda area: -platform.mass(area, day.battery(area, load)), least, most)
    return Design(area, float(day.battery(area, load)))


def strongest_design(platform: Platform, days: Sequence[Frontier]) -> Design:
    """The array and battery, within the lift, that hold the highest mean wind over some days."""
    room = max(platform.lift - float(platform.mass(platform.area or 0, platform.battery or 0)), 0)
    most = min(platform.max_area, room / platform.array_areal_density)
    if platform.battery is not None:
        return Design(most if platform.area is None else platform.area, platform.battery)
    if platform.area is not None:
        return Design(platform.area, room * platform.battery_specific_energy)

    def battery(area: Floats) -> Floats:
        return np.maximum(room - area * platform.array_areal_density, 0) * platform.battery_specific_energy

    def merit(area: FloatArray) -> FloatArray:
        """Speed goes as the cube root of power. Power that cannot become speed only breaks ties."""
        power = np.array([day.sustained(area, battery(area)) for day in days]) - platform.other_load
        share = power / platform.full_power
        return (np.cbrt(np.clip(share, 0, 1)) + 1e-4 * share).mean(axis=0)

    area = _peak(merit, 0.0, most)
    return Design(area, float(battery(area)))


def binding_limit(platform: Platform, day: Frontier, strongest: Design) -> str:
    """What stops the strongest design from holding more wind."""
    if not platform.floats:
        return "lift"
    if day.dark:
        return "sunlight"
    sustained = float(day.sustained(strongest.area, strongest.battery))
    if sustained >= platform.other_load + platform.full_power:
        return "top airspeed"
    if day.least_area(sustained) < strongest.area * (1 - 1e-6):  # sunlight to spare
        return "lift" if platform.battery is None else "battery"
    can_grow = platform.area is None and strongest.area < platform.max_area * (1 - 1e-6)
    return "lift" if can_grow else "array area"


def _peak(merit: Callable[[FloatArray], Floats], low: float, high: float) -> float:
    """Where a function with one peak is highest, by a grid that narrows five times."""
    for _ in range(5):
        grid = np.linspace(low, high, 65)
        best = int(np.argmax(merit(grid)))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    return float(grid[best])
