"""The air that a platform flies in."""

from dataclasses import replace

import numpy as np

from hapagent.models.relation import relation, rule, stated
from hapagent.parameters.options import Option
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.atmosphere import CEILING, GAS_CONSTANT, SEA_LEVEL_DENSITY, standard_air
from hapagent.validators.limit import Limit

AIR_PARAMETERS = ("air_density", "air_viscosity")
GEOMETRIC = Option("geometric", "Read the altitude as geometric height, not geopotential.")
IN_THE_ATMOSPHERE = Limit(
    "altitude is in the atmosphere",
    lambda altitude: altitude <= CEILING,
    "{altitude} is above the standard atmosphere, which ends at 84.85 km. Lower --altitude.",
)


@relation("ρ = p / (R T)", when=stated("air_temperature"), note="at that temperature", estimate=True)
def air_density(air_pressure: Floats, air_temperature: Floats) -> Floats:
    return air_pressure / (GAS_CONSTANT * air_temperature)


@relation(
    "µ = 1.458e-6 T^1.5 / (T + 110.4),  a = √(1.4 R T)",
    "U.S. Standard Atmosphere 1976",
    gives="air_viscosity speed_of_sound",
    when=stated("air_temperature"),
    note="at that temperature",
    estimate=True,
)
def _air_at_temperature(air_temperature: Floats) -> tuple[Floats, Floats]:
    viscosity = 1.458e-6 * air_temperature**1.5 / (air_temperature + 110.4)
    return viscosity, (1.4 * GAS_CONSTANT * air_temperature) ** 0.5


@relation(
    "T and p by layer,  ρ = p / (R T),  µ by Sutherland's law,  a = √(1.4 R T)",
    "U.S. Standard Atmosphere 1976",
    gives="air_temperature air_pressure air_density air_viscosity speed_of_sound",
    options=(GEOMETRIC,),
    limits=(IN_THE_ATMOSPHERE,),
    note=lambda table, options: f"1976 atmosphere, {'geometric' if options['geometric'] else 'geopotential'}",
    estimate=True,
)
def standard_atmosphere(altitude: Floats, geometric: bool) -> tuple[Floats, ...]:
    return tuple(vars(standard_air(np.clip(altitude, 0, CEILING), geometric=geometric)).values())


@relation("q = ½ ρ V²")
def dynamic_pressure(air_density: Floats, airspeed: Floats) -> Floats:
    return 0.5 * air_density * airspeed**2


@relation("M = V / a")
def mach_number(airspeed: Floats, speed_of_sound: Floats) -> Floats:
    return airspeed / speed_of_sound


@relation("ν = µ / ρ")
def kinematic_viscosity(air_viscosity: Floats, air_density: Floats) -> Floats:
    return air_viscosity / air_density


@relation("σ = ρ / ρ_0")
def density_ratio(air_density: Floats) -> Floats:
    return air_density / SEA_LEVEL_DENSITY


@relation("V_E = V √σ")
def equivalent_airspeed(airspeed: Floats, density_ratio: Floats) -> Floats:
    return airspeed * density_ratio**0.5


@rule
def air_follows_altitude(table: Table, layers: list[Table]) -> Table:
    """A document's figures for the air feed nothing. They are kept only to cross-check."""
    cited = tuple(row for row in table if row.name in AIR_PARAMETERS and row.origin == "document")
    return replace(table.without(*(row.name for row in cited)), displaced=table.displaced + cited)
