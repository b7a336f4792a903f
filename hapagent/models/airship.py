"""An airship in steady flight: its drag, and the propulsion power of any vehicle."""

import math
from typing import Any

import numpy as np

from hapagent.models.hull import DIMENSIONS, MEASURES, REFERENCE_HULL
from hapagent.models.relation import relation, rule, stated
from hapagent.models.vehicle import flight, is_aircraft, of_aircraft, of_airship, of_balloon
from hapagent.parameters.parameter import PAPER
from hapagent.parameters.table import Row, Table
from hapagent.parameters.units import MASS
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import GASES
from hapagent.solvers.propulsion import (
    BOUND_MIN_AIRSPEED,
    PAPER_MAP,
    EfficiencyMap,
    hull_drag_coefficient,
    power_uncertainty,
)
from hapagent.validators.limit import Limit
from hapagent.validators.ranges import HAP_ALTITUDE

MAP_PARAMETERS = ("map_c", "map_alpha", "map_beta", "map_min_airspeed", "map_max_airspeed")
SHIP_PARAMETERS = (
    *DIMENSIONS,
    "tail_factor",
    "motor_efficiency",
    "propeller_efficiency",
    *MAP_PARAMETERS,
    "map_error",
    "air_density",
    "air_viscosity",
)
FITTED_FOR = ("altitude", *DIMENSIONS, "tail_factor")  # what an efficiency map belongs to
TURBULENT_REYNOLDS = 5e5
PAPERS_DRAG = Row("tail_factor", 1.12, "reference", note=PAPER)
FLOWN_DRAG = Row("tail_factor", 1.8, "assumed", note="a whole ship's, as flown airships have")
LIGHTEST_SKIN = 0.15  # kg/m², a light laminate

TURBULENT = Limit(
    "hull flow is turbulent",
    lambda reynolds_number: (reynolds_number >= TURBULENT_REYNOLDS) | (reynolds_number == 0),
    "The hull's Reynolds number is {reynolds_number:2}; the drag model assumes turbulent flow.",
    "warn",
)
_STREAMLINED = Limit(
    "hull is streamlined",
    lambda slenderness: (slenderness >= 2) & (slenderness <= 12),
    "The hull is {slenderness:2} times as long as it is wide; the drag model covers 2 to 12. "
    "Set both --hull-length and --hull-diameter.",
)
_DRIFTS = Limit(
    "the vehicle has a drive",
    lambda: False,
    "A balloon drifts with the wind. Its lift, ceiling, pressure, fabric and leakage are modelled; its path, "
    "ascent, altitude control and energy are not. Ask for one of those, as in 'solve ceiling'.",
)
_ON_THE_MAP = "airspeed is on the efficiency map"
_MAP_RANGE = (
    Limit(
        _ON_THE_MAP,
        lambda airspeed, map_max_airspeed=PAPER_MAP.max_airspeed: airspeed <= map_max_airspeed * (1 + 1e-9),
        lambda table: (
            f"The efficiency map ends at {table.get('map_max_airspeed') or PAPER_MAP.max_airspeed:g} m/s. "
            "Beyond it the propellers are taken to stay as efficient, which is an extrapolation."
        ),
        "warn",
    ),
    Limit(
        _ON_THE_MAP,
        lambda airspeed, map_min_airspeed=PAPER_MAP.min_airspeed: airspeed >= map_min_airspeed,
        lambda table: (
            f"Below {table.get('map_min_airspeed') or PAPER_MAP.min_airspeed:g} m/s the efficiency "
            "map is held at its end value."
        ),
        "warn",
    ),
)


def _is_physical(
    map_c: Floats, map_alpha: Floats, map_beta: Floats, map_min_airspeed: Floats, map_max_airspeed: Floats
) -> Any:
    """Between 0 and 1, and nowhere so steep that more speed would take less force."""
    holds = map_min_airspeed < map_max_airspeed
    for end in (map_min_airspeed, map_max_airspeed):
        efficiency = map_c - (fall := map_alpha * end**-map_beta)
        holds = holds & (efficiency > 0) & (efficiency <= 1) & (map_beta * fall < 11 / 6 * efficiency)
    return holds


def _lift_and_skin(air_density: Any, hull_length: Any, hull_diameter: Any, hull_volume: Any) -> Any:
    skin = LIGHTEST_SKIN * math.pi**2 / 4 * hull_length * hull_diameter
    return air_density * hull_volume * (1 - GASES["helium"]), skin


def _sinks(table: Table) -> str:
    lifted, skin = map(MASS.format, _lift_and_skin(*(table[name] for name in ("air_density", *DIMENSIONS))))
    return f"This hull cannot float here: it lifts {lifted}, and a skin of 150 g/m² alone weighs {skin}."


_FLOATS = Limit(
    "hull can float",
    lambda air_density, hull_length, hull_diameter, hull_volume: np.greater_equal(
        *_lift_and_skin(air_density, hull_length, hull_diameter, hull_volume)
    ),
    _sinks,
    "warn",
)


@of_balloon("", gives="drag_coefficient drag propulsion_power", limits=(_DRIFTS,), estimate=True)
def _no_drive(airspeed: Floats | None = None) -> tuple[float, ...]:
    """It takes the airspeed, so that a request that gives one hears the true cause."""
    return (math.nan,) * 3


@of_airship("Re = ρ V l / µ")
def reynolds_number(
    air_density: Floats, airspeed: Floats, hull_length: Floats, air_viscosity: Floats
) -> Floats:
    return air_density * hull_length / air_viscosity * airspeed


@flight("C_DV = C_D A / Ω^(2/3)", gives="drag_coefficient", when=stated("frontal_drag_coefficient"))
def _volumetric(frontal_drag_coefficient: Floats, frontal_area: Floats, hull_volume: Floats) -> Floats:
    return frontal_drag_coefficient * frontal_area / hull_volume ** (2 / 3)


@of_airship(
    "C_DV = K_F (0.18 ε^0.3 + 0.27 ε^-1.2 + 1.08 ε^-2.7) / Re^(1/6)",
    f"{PAPER}, eq. 5",
    limits=(_STREAMLINED, TURBULENT),
    estimate=True,
)
def drag_coefficient(slenderness: Floats, reynolds_number: Floats, tail_factor: Floats) -> Floats:
    """It stays finite at rest, where the drag is then zero."""
    return tail_factor * hull_drag_coefficient(slenderness, reynolds_number + 1e-30)


@of_airship("D = q C_DV Ω^(2/3)", f"{PAPER}, eq. 4")
def drag(dynamic_pressure: Floats, drag_coefficient: Floats, hull_volume: Floats) -> Floats:
    return hull_volume ** (2 / 3) * dynamic_pressure * drag_coefficient


@relation(
    "η_p = c − α V^-β",
    "your fitted map",
    gives="propeller_efficiency",
    when=stated(*MAP_PARAMETERS),
    limits=(
        *_MAP_RANGE,
        Limit(
            "efficiency map is physical",
            _is_physical,
            "The efficiency map must stay between 0 and 1, and rise gently. Fit it again.",
        ),
    ),
    estimate=True,
)
def _fitted_efficiency(
    airspeed: Floats,
    map_c: Floats,
    map_alpha: Floats,
    map_beta: Floats,
    map_min_airspeed: Floats,
    map_max_airspeed: Floats,
) -> Floats:
    return EfficiencyMap(map_c, map_alpha, map_beta, map_min_airspeed, map_max_airspeed)(airspeed)


@relation(
    "η_p = 0.73 − 0.2 V^-0.45",
    f"{PAPER}, eq. 11",
    when=lambda table, options: not stated(*MAP_PARAMETERS)(table, options),
    limits=_MAP_RANGE,
    estimate=True,
)
def propeller_efficiency(airspeed: Floats) -> Floats:
    return PAPER_MAP(airspeed)


@relation("")
def map_end(propeller_efficiency: Floats | None = None, map_max_airspeed: Floats | None = None) -> Floats:
    if propeller_efficiency is not None:
        return math.inf
    return PAPER_MAP.max_airspeed if map_max_airspeed is None else map_max_airspeed


@of_airship("")
def least_airspeed() -> float:
    return 0.0


@relation("P_D = D V")
def drag_power(drag: Floats, airspeed: Floats) -> Floats:
    return drag * airspeed


@relation("P_shaft = D V / η_p")
def total_shaft_power(drag_power: Floats, propeller_efficiency: Floats) -> Floats:
    return drag_power / propeller_efficiency


@of_aircraft("P = D V / (η_p η_m)")
@of_airship("P = D V / (η_p η_m)", f"{PAPER}, eq. 3", limits=(*HAP_ALTITUDE, _FLOATS))
def propulsion_power(
    drag: Floats, airspeed: Floats, propeller_efficiency: Floats, motor_efficiency: Floats
) -> Floats:
    return drag * airspeed / (propeller_efficiency * motor_efficiency)


#: With one of these given, the paper's error bound no longer describes the result.
REPLACING = (
    "propeller_efficiency",
    "drag_coefficient",
    "frontal_drag_coefficient",
    "drag",
    "propulsion_power",
)


@relation(
    "",
    gives="map_bound relative_uncertainty",
    when=lambda table, options: stated(*REPLACING)(table, options) or is_aircraft(table, options),
)
def _no_bound() -> tuple[float, float]:
    return math.nan, math.nan


@relation("", gives="map_bound", when=stated(*MAP_PARAMETERS))
def _fitted_bound(map_error: Floats | None = None) -> Floats:
    return math.nan if map_error is None else power_uncertainty(map_error)


@relation("")
def map_bound(
    air_density: Floats,
    hull_length: Floats,
    hull_diameter: Floats,
    hull_volume: Floats,
    tail_factor: Floats,
    map_error: Floats | None = None,
) -> Floats:
    """The paper's bound holds for its own ship at 20 km, geometric or geopotential."""
    ship: Any = zip((hull_length, hull_diameter, hull_volume, tail_factor), _PAPERS_SHIP, strict=True)
    same: Any = np.abs(air_density / 0.0885 - 1) <= 0.01
    for ours, theirs in ship:
        same = same & (abs(ours / theirs - 1) <= 1e-3)
    return np.where(same, power_uncertainty(PAPER_MAP.error if map_error is None else map_error), math.nan)


_PAPERS_SHIP = (*REFERENCE_HULL.values().values(), PAPERS_DRAG.value)


@relation("ΔP / P = 1% for drag + 2% for turbulence + the map's error, above 5 m/s", f"{PAPER}, eq. 13")
def relative_uncertainty(
    map_bound: Floats, airspeed: Floats, map_end: Floats, map_min_airspeed: Floats | None = None
) -> Floats:
    slowest: Any = np.maximum(
        np.nextafter(BOUND_MIN_AIRSPEED, 6), 0 if map_min_airspeed is None else map_min_airspeed
    )
    return np.where((airspeed >= slowest) & (airspeed <= map_end * (1 + 1e-9)), map_bound, math.nan)


@rule
def starting_drag(table: Table, layers: list[Table]) -> Table:
    """The paper's ship keeps its drag factor through any change. A new hull starts from flown ships'."""
    saved = [layer.row("tail_factor") for layer in layers if "tail_factor" in layer]
    if saved:
        usual = (row for row in (PAPERS_DRAG, FLOWN_DRAG) if row.value == saved[-1].value)
        return table.with_defaults(usual)
    first = next((layer for layer in layers if any(name in layer for name in MEASURES)), Table())
    cited = any(row.origin == "document" for row in first if row.name in MEASURES)
    new = cited or all(map(first.from_user, DIMENSIONS[:2]))
    return table.with_defaults([FLOWN_DRAG if new else PAPERS_DRAG])


@rule
def one_efficiency(table: Table, layers: list[Table]) -> Table:
    """The user's constant efficiency replaces a map. On another ship, a map's error is unknown."""
    if table.from_user("propeller_efficiency"):
        return table.without(*MAP_PARAMETERS, "map_error")
    if "map_c" not in table:
        return table
    fitted = Table()
    for layer in layers:
        fitted = layer if "map_c" in layer else fitted
        moved = [row for row in layer if row.name in (*FITTED_FOR, *MEASURES) and fitted is not layer]
        if "map_error" not in layers[-1] and any(
            not math.isclose(
                row.value, fitted.values().get(row.name, row.value if row.name in FITTED_FOR else 0)
            )
            for row in moved
            if fitted.rows
        ):
            table = table.without("map_error")
    return table.without("propeller_efficiency")


def sets_airspeed(table: Table) -> bool:
    return any("airspeed" in (row.name, row.parameter.fixes) for row in table)
