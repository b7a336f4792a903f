"""A steady load over a time, with no sun: energy, battery, fuel cell, endurance and range."""

import numpy as np

from hapagent.models.relation import relation, stated
from hapagent.solvers.arrays import Floats

#: With one of these given, the battery is sized for it, and not for a day in the sun.
_FOR_A_LOAD = stated("duration", "load_power", "energy_used", "usable_energy")


@relation("P_load = P_prop + P_payload + P_standby + P_com", estimate=True)
def load_power(committed_power: Floats, comm_power: Floats | None = None) -> Floats:
    return committed_power + (0 if comm_power is None else comm_power)


@relation(
    "P_load = P_payload + P_standby",
    gives="load_power",
    when=stated("payload_power"),
    note="with no propulsion, since no airspeed is given",
    estimate=True,
)
def _load_at_rest(payload_power: Floats, standby_power: Floats) -> Floats:
    return payload_power + standby_power


@relation("t = s / V", gives="duration", when=stated("flight_range"))
def _time_to_fly(flight_range: Floats, airspeed: Floats) -> Floats:
    return flight_range / airspeed


@relation("", note="one night", origin="assumed", estimate=True)
def duration(night_duration: Floats) -> Floats:
    return night_duration


@relation("E = P_load t")
def energy_used(load_power: Floats, duration: Floats) -> Floats:
    return load_power * duration


@relation("E_prop = P_prop t")
def propulsion_energy(propulsion_power: Floats, duration: Floats) -> Floats:
    return propulsion_power * duration


@relation("E_max = m e", gives="battery_energy", when=stated("battery_mass"), note="from its mass")
def _energy_of_mass(battery_mass: Floats, battery_specific_energy: Floats) -> Floats:
    return battery_mass * battery_specific_energy


@relation("E_max = E / (DoD η_d)", when=_FOR_A_LOAD, estimate=True)
def battery_energy(energy_used: Floats, depth_of_discharge: Floats, discharge_efficiency: Floats) -> Floats:
    return energy_used / (depth_of_discharge * discharge_efficiency)


@relation("m = E_max / e")
def battery_mass(battery_energy: Floats, battery_specific_energy: Floats) -> Floats:
    return battery_energy / battery_specific_energy


@relation("m = E / e_delivered")
def fuel_cell_mass(energy_used: Floats, fuel_cell_specific_energy: Floats) -> Floats:
    return energy_used / fuel_cell_specific_energy


@relation("E_usable = E_max DoD η_d")
def usable_energy(battery_energy: Floats, depth_of_discharge: Floats, discharge_efficiency: Floats) -> Floats:
    return battery_energy * depth_of_discharge * discharge_efficiency


@relation("t = E_usable / P_load, with no sun")
def endurance(usable_energy: Floats, load_power: Floats) -> Floats:
    return usable_energy / load_power


@relation("x = V t, through the air")
def flight_range(endurance: Floats, airspeed: Floats) -> Floats:
    return endurance * airspeed


@relation("x = (V_wind − V_top) t")
def drift_distance(airspeed: Floats, top_airspeed: Floats, duration: Floats) -> Floats:
    return np.maximum(airspeed - top_airspeed, 0) * duration


@relation("P = η A S, facing the sun")
def peak_array_power(array_area: Floats, cell_efficiency: Floats, solar_irradiance: Floats) -> Floats:
    return array_area * cell_efficiency * solar_irradiance


@relation("m = σ A")
def array_mass(array_area: Floats, array_areal_density: Floats) -> Floats:
    return array_area * array_areal_density
