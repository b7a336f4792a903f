"""A propeller as an actuator disc, which needs no blade: the least power for a thrust, and a diameter."""

import numpy as np

from hapagent.models.relation import relation, stated
from hapagent.solvers.arrays import Floats
from hapagent.validators.limit import Limit

_MOVING = Limit(
    "a diameter can be sized",
    lambda airspeed, ideal_efficiency: (airspeed > 0) & (ideal_efficiency < 1),
    "A diameter is sized only in forward flight, for an efficiency under 100%. Give --propeller-diameter.",
)


@relation("T = D / N", when=lambda table, options: "rotation_speed" not in table, estimate=True)
def thrust(drag: Floats, num_propellers: Floats) -> Floats:
    return drag / num_propellers


@relation("A = π D² / 4")
def disc_area(propeller_diameter: Floats) -> Floats:
    return np.pi / 4 * propeller_diameter**2


@relation("T / A")
def disc_loading(thrust: Floats, disc_area: Floats) -> Floats:
    return thrust / disc_area


@relation("v = (√(V² + 2 T / (ρ A)) − V) / 2", "momentum theory")
def induced_velocity(disc_loading: Floats, airspeed: Floats, air_density: Floats) -> Floats:
    return (np.sqrt(airspeed**2 + 2 * disc_loading / air_density) - airspeed) / 2


@relation("P_ideal = T (V + v)")
def ideal_power(thrust: Floats, airspeed: Floats, induced_velocity: Floats) -> Floats:
    return thrust * (airspeed + induced_velocity)


@relation("η_ideal = V / (V + v)", when=stated("propeller_diameter", "disc_area", "disc_loading"))
def ideal_efficiency(airspeed: Floats, induced_velocity: Floats) -> Floats:
    return airspeed / (airspeed + induced_velocity)


@relation(
    "D = η √(2 T / (π ρ V² (1 − η)))", "momentum theory", note="for the ideal efficiency", limits=(_MOVING,)
)
def propeller_diameter(
    thrust: Floats, airspeed: Floats, air_density: Floats, ideal_efficiency: Floats
) -> Floats:
    return ideal_efficiency / airspeed * np.sqrt(2 * thrust / (np.pi * air_density * (1 - ideal_efficiency)))


@relation("U = π n D")
def tip_speed(rotation_speed: Floats, propeller_diameter: Floats) -> Floats:
    return np.pi * rotation_speed * propeller_diameter


@relation("M_tip = √(U² + V²) / a")
def tip_mach_number(tip_speed: Floats, speed_of_sound: Floats, airspeed: Floats | None = None) -> Floats:
    return np.hypot(tip_speed, 0 if airspeed is None else airspeed) / speed_of_sound


@relation(
    "",
    when=lambda table, options: "rotation_speed" in table and "airspeed" in table,
    note="about 6° of attack at this speed",
    origin="assumed",
    estimate=True,
)
def pitch_ratio(airspeed: Floats, rotation_speed: Floats, propeller_diameter: Floats) -> Floats:
    return airspeed / (rotation_speed * propeller_diameter) + 0.3
