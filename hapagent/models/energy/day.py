"""One repeating day of a solar vehicle in a steady wind: what it needs, and the most that it can do."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from hapagent.models.energy.platform import STEP, conversion, sun_through_days
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.battery import Flows, repeating_day
from hapagent.solvers.energy.frontier import Frontier, frontiers
from hapagent.solvers.energy.platform import (
    Design,
    Platform,
    binding_limit,
    smallest_design,
    strongest_design,
)
from hapagent.solvers.energy.sun import direct_irradiance, night_duration, orbit


@dataclass(frozen=True)
class Day:
    """output: of the array at `SOLAR_TIMES` [W/m²]; wind [m/s]; the nights [s] at altitude and below"""

    date: date
    platform: Platform
    output: FloatArray
    wind: float
    night: float
    ground_night: float

    @cached_property
    def frontier(self) -> Frontier:
        return frontiers(self.output[None], self.platform.cells, self.platform.height_store)[0]

    @cached_property
    def propulsion_power(self) -> float:
        return float(self.platform.propulsion_power(self.wind))

    @property
    def load(self) -> float:
        return self.propulsion_power + self.platform.other_load

    @cached_property
    def required(self) -> Design | None:
        """None if no array would do: the sun does not rise, or the drive is too weak for the wind."""
        if self.frontier.dark or self.wind > self.platform.top_airspeed:
            return None
        return smallest_design(self.platform, self.frontier, self.load)

    @cached_property
    def strongest(self) -> Design:
        return strongest_design(self.platform, [self.frontier])

    @cached_property
    def sustained(self) -> float:
        """The most power [W] that the ship can draw around the clock."""
        carried = self.frontier.sustained(self.strongest.area, self.strongest.battery)
        return float(carried) if self.platform.floats else 0.0

    @cached_property
    def top_wind(self) -> float:
        return float(self.platform.top_wind(self.sustained))

    @property
    def limit(self) -> str:
        return binding_limit(self.platform, self.frontier, self.strongest)

    @property
    def feasible(self) -> bool:
        return self.platform.floats and self.required is not None and self.load <= self.sustained

    @property
    def spare_power(self) -> float:
        """What the strongest design has left around the clock [W]."""
        return self.sustained - self.load if self.feasible else 0.0

    @property
    def fitted(self) -> Design:
        """What the user gave, with what is required for the rest; the strongest design if that fails."""
        if not self.feasible or self.required is None:
            return self.strongest
        area, battery = self.platform.area, self.platform.battery
        return Design(
            self.required.area if area is None else area,
            self.required.battery if battery is None else battery,
        )

    @cached_property
    def heaviest_structure(self) -> float | None:
        """The most [kg] that the structure may weigh. None if no mass would do."""
        platform = replace(self.platform, structure_mass=0)
        bare = replace(self, platform=platform)
        if not bare.feasible:
            return None
        return platform.lift - float(platform.mass(bare.fitted.area, bare.fitted.battery))

    def flows(self, design: Design, load: float) -> Flows:
        capacity = self.platform.capacity(design.battery)
        return repeating_day(design.area * self.output - load, STEP, self.platform.cells, capacity)


def build_day(table: Table, platform: Platform, when: date) -> Day:
    latitude, altitude = table["latitude"], table["altitude"]
    dates = np.array([when], dtype="datetime64[D]")
    sun, declination = sun_through_days(latitude, dates), orbit(dates + np.timedelta64(12, "h")).declination
    output = (conversion(table, sun) * direct_irradiance(sun, altitude))[0]
    night, ground_night = (
        float(night_duration(latitude, declination, height)[0]) for height in (altitude, 0)
    )
    return Day(when, platform, output, table["airspeed"], night, ground_night)
