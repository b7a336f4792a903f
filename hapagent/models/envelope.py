"""The gas and the envelope of an airship or balloon: lift, ceiling, pressure, mass and leakage."""

from functools import cache

import numpy as np

from hapagent.models.air import GEOMETRIC
from hapagent.models.relation import relation, rule, stated
from hapagent.models.vehicle import VEHICLE, flight, is_buoyant, of_airship, of_balloon
from hapagent.parameters.options import Option
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.atmosphere import CEILING, GRAVITY, SEA_LEVEL_DENSITY, standard_air
from hapagent.solvers.physics import GASES
from hapagent.validators.limit import Limit

GAS = Option("gas", "The lifting gas.", "text", "helium", tuple(GASES))
FABRIC = ("envelope_areal_density", "structure_factor")
BARRIER = 0.05  # kg/m² of gas barrier, weather coat and adhesive
FIN_SHARE, GONDOLA_SHARE = 0.061, 0.15  # of the hull's surface, and of the payload's mass
_WEIGHED = Limit(
    "it has a ceiling",
    lambda: False,
    "A ceiling is that of an airship or balloon with a --total-mass. For the highest altitude at which a "
    "solar vehicle lasts the night, use: solve energy --find altitude --where feasible",
)
_HAS_MASS = Limit(
    "it has a mass",
    lambda: False,
    "Free lift needs a --total-mass. For what a solar airship can carry, use: solve energy --lift",
)
_FLOATS = Limit(
    "it has a ceiling",
    lambda ceiling: np.isfinite(ceiling),
    "With {total_mass} it floats at no altitude from sea level to 84 km. Check the mass and the volume.",
)


@flight(
    "Ω = π d³ / 6",
    gives="gas_volume",
    when=lambda table, options: (
        options["vehicle"] == "balloon"
        and table.from_user("hull_diameter")
        and not table.from_user("hull_volume")
    ),
)
def _sphere(hull_diameter: Floats) -> Floats:
    return np.pi / 6 * hull_diameter**3


@flight("")
def gas_volume(hull_volume: Floats) -> Floats:
    return hull_volume


@flight("r = d / 2")
def hull_radius(hull_diameter: Floats) -> Floats:
    return hull_diameter / 2


@relation(
    "ρ_gas = ρ (1 − purity × (1 − M_gas / M_air)), at the air's pressure and temperature",
    options=(GAS, VEHICLE),
    estimate=True,
)
def gas_density(air_density: Floats, gas_purity: Floats, gas: str) -> Floats:
    return air_density * (1 - gas_purity * (1 - GASES[gas]))


@of_airship("m_lift = (ρ − ρ_gas) Ω, for a full hull")
def lift(air_density: Floats, gas_density: Floats, gas_volume: Floats) -> Floats:
    return (air_density - gas_density) * gas_volume


@flight("m_gas = ρ_gas Ω")
def gas_mass(gas_density: Floats, gas_volume: Floats) -> Floats:
    return gas_density * gas_volume


@flight("m_air = ρ Ω")
def displaced_mass(air_density: Floats, gas_volume: Floats) -> Floats:
    return air_density * gas_volume


@flight("F = ρ Ω g")
def buoyant_force(displaced_mass: Floats) -> Floats:
    return GRAVITY * displaced_mass


@flight("F = m_lift g")
def lift_force(lift: Floats) -> Floats:
    return GRAVITY * lift


@flight("m_useful = m_lift − m_structure")
def useful_lift(lift: Floats, structure_mass: Floats) -> Floats:
    return lift - structure_mass


@flight("m_free = m_lift − m", when=stated("total_mass"))
def free_lift(lift: Floats, total_mass: Floats) -> Floats:
    return lift - total_mass


@relation("", gives="free_lift", limits=(_HAS_MASS,), estimate=True)
def _no_free_lift(lift: Floats) -> float:
    """The total mass defaults to the lift, so the difference would always be nil."""
    return np.nan


@of_airship("", note="all that the gas carries at this altitude", origin="assumed", estimate=True)
def total_mass(lift: Floats) -> Floats:
    return lift


@relation(
    "ρ(ceiling) = m / (Ω × purity × (1 − M_gas / M_air))",
    options=(GAS, GEOMETRIC, VEHICLE),
    when=lambda table, options: is_buoyant(table, options) and "total_mass" in table,
    limits=(_FLOATS,),
)
def ceiling(total_mass: Floats, gas_volume: Floats, gas_purity: Floats, gas: str, geometric: bool) -> Floats:
    density = total_mass / (gas_volume * gas_purity * (1 - GASES[gas]))
    return np.interp(np.log(density), *_by_density(geometric), left=np.nan, right=np.nan)


@relation("", gives="ceiling", options=(GAS, VEHICLE), limits=(_WEIGHED,), estimate=True)
def _no_ceiling(gas_volume: Floats) -> float:
    return np.nan


@cache
def _by_density(geometric: bool) -> tuple[FloatArray, FloatArray]:
    altitudes = np.linspace(CEILING, 0, 8000)
    return np.log(standard_air(altitudes, geometric=geometric).density), altitudes


@flight("f = ρ / ρ_0")
def fill_fraction(air_density: Floats) -> Floats:
    return air_density / SEA_LEVEL_DENSITY


@flight("Ω_ballonets = (1 − ρ / ρ_0) Ω")
def ballonet_volume(fill_fraction: Floats, gas_volume: Floats) -> Floats:
    return (1 - fill_fraction) * gas_volume


@flight("T_gas = T + ΔT")
def gas_temperature(air_temperature: Floats, superheat: Floats) -> Floats:
    return air_temperature + superheat


@flight("Δp = (p + Δp_0) (T + ΔT) / T − p, in a sealed hull that does not stretch", estimate=True)
def superpressure(
    air_pressure: Floats, air_temperature: Floats, superheat: Floats, base_superpressure: Floats
) -> Floats:
    return (air_pressure + base_superpressure) * (1 + superheat / air_temperature) - air_pressure


@of_balloon("N = Δp r / 2, for a sphere", gives="hoop_tension axial_tension")
def _sphere_tension(superpressure: Floats, gas_volume: Floats) -> tuple[Floats, Floats]:
    tension = np.maximum(superpressure, 0) * np.cbrt(0.75 / np.pi * gas_volume) / 2
    return tension, tension


@flight("N_hoop = Δp r", when=lambda table, options: options["vehicle"] != "balloon")
def hoop_tension(superpressure: Floats, hull_radius: Floats) -> Floats:
    return np.maximum(superpressure, 0) * hull_radius


@flight("N_axial = N_hoop / 2", when=lambda table, options: options["vehicle"] != "balloon")
def axial_tension(hoop_tension: Floats) -> Floats:
    return hoop_tension / 2


@flight("σ = N_hoop / t")
def fabric_stress(hoop_tension: Floats, fabric_thickness: Floats) -> Floats:
    return hoop_tension / fabric_thickness


@flight("N_break = the safety factor × N_hoop")
def fabric_strength(hoop_tension: Floats, safety_factor: Floats) -> Floats:
    return safety_factor * hoop_tension


@flight(
    f"σ_fabric = {BARRIER} kg/m² + N_break / the specific strength",
    note="strong enough for the superheat",
    origin="assumed",
    estimate=True,
)
def envelope_areal_density(fabric_strength: Floats, fabric_specific_strength: Floats) -> Floats:
    return BARRIER + fabric_strength / fabric_specific_strength


@flight("m_envelope = S σ_fabric")
def envelope_mass(hull_surface: Floats, envelope_areal_density: Floats) -> Floats:
    return hull_surface * envelope_areal_density


@flight(f"S_fins = {FIN_SHARE} S", estimate=True)
def fin_area(hull_surface: Floats) -> Floats:
    return FIN_SHARE * hull_surface


@flight("σ_fins = 2 σ_fabric × the seam factor: inflated fins", estimate=True)
def fin_areal_density(envelope_areal_density: Floats, seam_factor: Floats) -> Floats:
    return 2 * envelope_areal_density * seam_factor


@flight("m_fins = S_fins σ_fins")
def fin_mass(fin_area: Floats, fin_areal_density: Floats) -> Floats:
    return fin_area * fin_areal_density


@flight("m_ballonets = the ballonet factor × m_envelope")
def ballonet_mass(envelope_mass: Floats, ballonet_factor: Floats) -> Floats:
    return ballonet_factor * envelope_mass


@flight(f"m_gondola = {GONDOLA_SHARE} m_payload", "Carichner and Nicolai", estimate=True)
def gondola_mass(payload_mass: Floats) -> Floats:
    return GONDOLA_SHARE * payload_mass


@flight(
    "the structure factor = the seam factor + (m_fins + m_ballonets + m_gondola) / m_envelope",
    note="seams, fins, ballonets and gondola",
    origin="assumed",
    estimate=True,
)
def structure_factor(
    envelope_mass: Floats, seam_factor: Floats, fin_mass: Floats, ballonet_mass: Floats, gondola_mass: Floats
) -> Floats:
    return seam_factor + (fin_mass + ballonet_mass + gondola_mass) / envelope_mass


@of_balloon("m_structure = m_envelope × the seam factor", gives="structure_mass", estimate=True)
def _balloon_structure(envelope_mass: Floats, seam_factor: Floats) -> Floats:
    return envelope_mass * seam_factor


@of_airship("m_structure = m_envelope × the structure factor", estimate=True)
def structure_mass(envelope_mass: Floats, structure_factor: Floats) -> Floats:
    return envelope_mass * structure_factor


@flight("k = the permeability × S (T / 273 K) / Ω", estimate=True)
def leak_rate(
    permeability: Floats, hull_surface: Floats, air_temperature: Floats, gas_volume: Floats
) -> Floats:
    """The low pressure drives less gas through, and that gas takes as much more room."""
    return permeability * hull_surface * air_temperature / 273.15 / gas_volume


@flight("t = the reserve / k")
def time_aloft(gas_reserve: Floats, leak_rate: Floats) -> Floats:
    return gas_reserve / leak_rate


@rule
def one_structure(table: Table, layers: list[Table]) -> Table:
    """A fabric of the user's replaces a document's mass for the structure."""
    replaced = any(map(table.from_user, FABRIC)) and not table.from_user("structure_mass")
    return table.without("structure_mass") if replaced else table
