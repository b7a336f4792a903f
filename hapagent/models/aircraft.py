"""A solar aircraft in steady flight: its wing, its polar, its speeds, its glide and its structure."""

import numpy as np

from hapagent.models.relation import When, stated
from hapagent.models.vehicle import flight, of_aircraft
from hapagent.parameters.catalogue.aircraft import USUAL_MAX_LIFT
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.airframe import skin_mass, spar_mass
from hapagent.solvers.arrays import Floats
from hapagent.solvers.atmosphere import GRAVITY
from hapagent.validators.limit import Limit

STALL_MARGIN = 1.15  # of airspeed
SCALE_HEIGHT = 6342.0  # m, of the lower stratosphere
TAIL_SHARE, FUSELAGE_SHARE = 0.3, 0.05  # of the wing's mass, and of the total mass
_SHAPE = "from the wing's shape"
_FLIES = "the wing is not stalled"
_STALL = (
    Limit(
        _FLIES,
        lambda lift_coefficient, max_lift_coefficient=3: (
            lift_coefficient <= max_lift_coefficient * (1 + 1e-9)
        ),
        "The wing stalls: level flight needs a lift coefficient of {lift_coefficient:3}, "
        "which is above --max-lift-coefficient. Fly faster or lower.",
    ),
    Limit(
        _FLIES,
        lambda lift_coefficient, max_lift_coefficient=USUAL_MAX_LIFT: (
            lift_coefficient <= max_lift_coefficient * (1 + 1e-9)
        ),
        "Level flight needs a lift coefficient of {lift_coefficient:3}, at which most wings stall.",
        "warn",
    ),
)
_FITTED_SPANS = Limit(
    "the spar's mass is fitted for this span",
    lambda wing_span: (wing_span >= 3) & (wing_span <= 120),
    "{wing_span} is outside the 3 to 120 m for which the spar's mass was fitted.",
    "warn",
)


def _all(*names: str) -> When:
    return lambda table, options: all(name in table for name in names)


def _speed(wing_loading: Floats, air_density: Floats, lift_coefficient: Floats) -> Floats:
    return np.sqrt(2 * GRAVITY * wing_loading / (air_density * lift_coefficient))


@flight("S = b c", gives="wing_area", when=_all("wing_span", "wing_chord"), note=_SHAPE)
def _area_of_chord(wing_span: Floats, wing_chord: Floats) -> Floats:
    return wing_span * wing_chord


@flight("S = m / (m/S)", gives="wing_area", when=_all("total_mass", "wing_loading"), note=_SHAPE)
def _area_of_loading(total_mass: Floats, wing_loading: Floats) -> Floats:
    return total_mass / wing_loading


@flight("S = b² / AR", note=_SHAPE)
def wing_area(wing_span: Floats, aspect_ratio: Floats) -> Floats:
    return wing_span**2 / aspect_ratio


def _has_area(table: Table, options: Options) -> bool:
    return "wing_area" in table or _all("total_mass", "wing_loading")(table, options)


@flight("b = S / c", gives="wing_span", when=_all("wing_area", "wing_chord"), note=_SHAPE)
def _span_of_area(wing_area: Floats, wing_chord: Floats) -> Floats:
    return wing_area / wing_chord


@flight("b = √(AR S)", when=_has_area, note=_SHAPE)
def wing_span(wing_area: Floats, aspect_ratio: Floats) -> Floats:
    return np.sqrt(wing_area * aspect_ratio)


@flight("b = AR c", gives="wing_span", when=stated("wing_chord"), note=_SHAPE)
def _span_of_chord(wing_chord: Floats, aspect_ratio: Floats) -> Floats:
    return wing_chord * aspect_ratio


@flight(
    "AR = b² / S",
    when=lambda table, options: (
        ("wing_span" in table) + ("wing_chord" in table) + _has_area(table, options) > 1
    ),
    note=_SHAPE,
)
def aspect_ratio(wing_span: Floats, wing_area: Floats) -> Floats:
    return wing_span**2 / wing_area


@flight("c = S / b")
def wing_chord(wing_area: Floats, wing_span: Floats) -> Floats:
    return wing_area / wing_span


@flight("m/S", when=stated("total_mass"))
def wing_loading(total_mass: Floats, wing_area: Floats) -> Floats:
    return total_mass / wing_area


@of_aircraft("m = S (m/S)", note="from the wing loading")
def total_mass(wing_loading: Floats, wing_area: Floats) -> Floats:
    return wing_loading * wing_area


@of_aircraft("")
def lift(total_mass: Floats) -> Floats:
    return total_mass


@flight("V_s = √(2 m g / (ρ S C_Lmax))")
def stall_speed(wing_loading: Floats, air_density: Floats, max_lift_coefficient: Floats) -> Floats:
    return _speed(wing_loading, air_density, max_lift_coefficient)


@flight(f"V_loiter = {STALL_MARGIN} V_s", estimate=True)
def loiter_speed(stall_speed: Floats) -> Floats:
    return STALL_MARGIN * stall_speed


@of_aircraft("")
def least_airspeed(loiter_speed: Floats) -> Floats:
    return loiter_speed


@flight(
    "V = √(2 m g / (ρ S C_L))", gives="airspeed", when=stated("lift_coefficient"), note="for level flight"
)
def _level_speed(wing_loading: Floats, air_density: Floats, lift_coefficient: Floats) -> Floats:
    return _speed(wing_loading, air_density, lift_coefficient)


@of_aircraft("", gives="airspeed", note="15% above the stall", origin="assumed", estimate=True)
def _usual_speed(loiter_speed: Floats) -> Floats:
    return loiter_speed


@flight("C_L = m g / (q S)", limits=_STALL)
def lift_coefficient(
    wing_loading: Floats, dynamic_pressure: Floats, max_lift_coefficient: Floats | None = None
) -> Floats:
    return GRAVITY * wing_loading / dynamic_pressure


@of_aircraft("Re = ρ V c / µ")
def reynolds_number(
    air_density: Floats, airspeed: Floats, wing_chord: Floats, air_viscosity: Floats
) -> Floats:
    return air_density * wing_chord / air_viscosity * airspeed


@flight("C_D0 = C_D0,ref (Re / 400,000)^-0.2, at the loiter speed", estimate=True)
def zero_lift_drag_coefficient(
    reference_drag_coefficient: Floats,
    air_density: Floats,
    loiter_speed: Floats,
    wing_chord: Floats,
    air_viscosity: Floats,
) -> Floats:
    reynolds = reynolds_number(air_density, loiter_speed, wing_chord, air_viscosity)
    return reference_drag_coefficient * (reynolds / 4e5) ** -0.2


@flight("C_Di = C_L² / (π e AR)")
def induced_drag_coefficient(
    lift_coefficient: Floats, oswald_efficiency: Floats, aspect_ratio: Floats
) -> Floats:
    return lift_coefficient**2 / (np.pi * oswald_efficiency * aspect_ratio)


@flight("", gives="polar_drag_coefficient", when=stated("drag_coefficient"))
def _own_polar(drag_coefficient: Floats) -> Floats:
    return drag_coefficient


@flight("C_D = C_D0 + C_Di")
def polar_drag_coefficient(zero_lift_drag_coefficient: Floats, induced_drag_coefficient: Floats) -> Floats:
    return zero_lift_drag_coefficient + induced_drag_coefficient


@of_aircraft("", estimate=True)
def drag_coefficient(polar_drag_coefficient: Floats) -> Floats:
    return polar_drag_coefficient


@flight("", gives="lift_to_drag", when=stated("max_lift_to_drag"), estimate=True)
def _best_glide(max_lift_to_drag: Floats) -> Floats:
    return max_lift_to_drag


@flight("L/D = C_L / C_D")
def lift_to_drag(lift_coefficient: Floats, polar_drag_coefficient: Floats) -> Floats:
    return lift_coefficient / polar_drag_coefficient


@flight("D = m g / (L/D)", gives="drag", when=stated("lift_to_drag", "max_lift_to_drag"))
def _drag_of_ratio(total_mass: Floats, lift_to_drag: Floats) -> Floats:
    return GRAVITY * total_mass / lift_to_drag


@of_aircraft("D = q S C_D")
def drag(dynamic_pressure: Floats, wing_area: Floats, drag_coefficient: Floats) -> Floats:
    return dynamic_pressure * wing_area * drag_coefficient


@flight("D_i = q S C_Di")
def induced_drag(dynamic_pressure: Floats, wing_area: Floats, induced_drag_coefficient: Floats) -> Floats:
    return dynamic_pressure * wing_area * induced_drag_coefficient


@flight("D_0 = q S C_D0")
def parasite_drag(dynamic_pressure: Floats, wing_area: Floats, zero_lift_drag_coefficient: Floats) -> Floats:
    return dynamic_pressure * wing_area * zero_lift_drag_coefficient


@flight("(L/D)_max = ½ √(π e AR / C_D0)")
def max_lift_to_drag(
    zero_lift_drag_coefficient: Floats, oswald_efficiency: Floats, aspect_ratio: Floats
) -> Floats:
    return 0.5 * np.sqrt(np.pi * oswald_efficiency * aspect_ratio / zero_lift_drag_coefficient)


@flight("V_md: at C_L = √(π e AR C_D0)")
def best_glide_speed(
    wing_loading: Floats, air_density: Floats, max_lift_to_drag: Floats, zero_lift_drag_coefficient: Floats
) -> Floats:
    return _speed(wing_loading, air_density, 2 * zero_lift_drag_coefficient * max_lift_to_drag)


@flight("V_mp = V_md / 3^(1/4)")
def min_power_speed(best_glide_speed: Floats) -> Floats:
    return best_glide_speed / 3**0.25


@flight("w = V / (L/D)")
def sink_rate(airspeed: Floats, lift_to_drag: Floats) -> Floats:
    return airspeed / lift_to_drag


@flight("tan γ = 1 / (L/D)")
def glide_angle(lift_to_drag: Floats) -> Floats:
    return np.degrees(np.arctan(1 / lift_to_drag))


@flight("x = Δh L/D")
def glide_distance(climb_height: Floats, lift_to_drag: Floats) -> Floats:
    return climb_height * lift_to_drag


@flight("t = Δh / w")
def glide_time(climb_height: Floats, sink_rate: Floats) -> Floats:
    return climb_height / sink_rate


@flight("E = m g Δh")
def potential_energy(total_mass: Floats, climb_height: Floats) -> Floats:
    return GRAVITY * total_mass * climb_height


@flight("E_climb = m g Δh √(ρ_top / ρ) / (η_p η_m)")
def climb_energy(
    potential_energy: Floats, climb_height: Floats, propeller_efficiency: Floats, motor_efficiency: Floats
) -> Floats:
    """The root pays for flying faster in the thinner air, on the way up and on the way down."""
    return (
        potential_energy
        * np.exp(-climb_height / (2 * SCALE_HEIGHT))
        / (propeller_efficiency * motor_efficiency)
    )


@flight("P = (D V + m g w_climb) / (η_p η_m)")
def climb_power(
    drag_power: Floats,
    total_mass: Floats,
    climb_rate: Floats,
    propeller_efficiency: Floats,
    motor_efficiency: Floats,
) -> Floats:
    return (drag_power + GRAVITY * total_mass * climb_rate) / (propeller_efficiency * motor_efficiency)


@flight("r = V² / (g tan φ)")
def turn_radius(airspeed: Floats, bank_angle: Floats) -> Floats:
    return airspeed**2 / (GRAVITY * np.tan(np.radians(bank_angle)))


@flight(
    "m_wing: a tube spar, ribs, edges and covering",
    "AeroSandbox, after Cruz",
    limits=(_FITTED_SPANS,),
    estimate=True,
)
def wing_mass(
    wing_span: Floats, wing_chord: Floats, total_mass: Floats, ultimate_load_factor: Floats
) -> Floats:
    return spar_mass(wing_span, total_mass, ultimate_load_factor) + skin_mass(wing_span, wing_chord)


@of_aircraft(f"m_structure = the margin × ({1 + TAIL_SHARE} m_wing + {FUSELAGE_SHARE} m)", estimate=True)
def structure_mass(wing_mass: Floats, total_mass: Floats, airframe_margin: Floats) -> Floats:
    """The tails and boom are a share of the wing; the pod and avionics, of the whole."""
    return airframe_margin * ((1 + TAIL_SHARE) * wing_mass + FUSELAGE_SHARE * total_mass)


@of_aircraft("A_max = the coverage × S")
def max_array_area(wing_area: Floats, array_coverage: Floats) -> Floats:
    return wing_area * array_coverage


@of_aircraft("", note="30% above the loiter speed, or your wind if higher", origin="assumed", estimate=True)
def top_airspeed(loiter_speed: Floats, airspeed: Floats | None = None) -> Floats:
    """The power that is left over climbs at about 0.5 m/s."""
    return np.maximum(1.3 * loiter_speed, 0 if airspeed is None else airspeed)
