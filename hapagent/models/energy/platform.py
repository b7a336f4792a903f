"""The solar airship that the day's and the year's energy balance fly."""

import math
from collections.abc import Iterator

import numpy as np

from hapagent.models.airship import SHIP_PARAMETERS
from hapagent.models.energy.service import has_radio, service_inputs
from hapagent.models.hull import DIMENSIONS
from hapagent.models.relation import Model, optional, relation, rule, stated
from hapagent.parameters.catalogue.energy import MAX_TOP_AIRSPEED
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table, assumed_rows
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.energy.array import array_band, band_area, capture
from hapagent.solvers.energy.battery import Cells
from hapagent.solvers.energy.platform import Platform
from hapagent.solvers.energy.sun import DAY, Sun, Times, orbit, sun_by_solar_time
from hapagent.solvers.propulsion import PAPER_MAP
from hapagent.validators.check import Check, require
from hapagent.validators.limit import Limit

STEPS_PER_HOUR = 6
STEP = DAY / (24 * STEPS_PER_HOUR)
SOLAR_TIMES = np.arange(STEP / 2, DAY, STEP)
USUAL_ARC = 120.0  # degrees
PAYLOAD_SPECIFIC_POWER = 20.0  # W/kg, where no payload mass is stated

FABRIC = ("envelope_areal_density", "structure_factor")
PLATFORM_PARAMETERS = (
    "payload_power",
    "standby_power",
    "comm_power",
    "payload_mass",
    "array_area",
    "battery_energy",
    "altitude",
    *SHIP_PARAMETERS,
    "top_airspeed",
    "heading",
    "array_arc",
    "cell_efficiency",
    "array_areal_density",
    "battery_specific_energy",
    "charge_efficiency",
    "discharge_efficiency",
    "depth_of_discharge",
    "drive_specific_power",
    *FABRIC,
    "structure_mass",
    "gas_purity",
)


#: A solar platform is sized around its payload, so it is never taken to have none.
PLATFORM_DEFAULTS = (
    *assumed_rows("a small payload", payload_power=1000),
    *assumed_rows("avionics and heaters", standby_power=500),
)
PLATFORM_LIMITS = (
    Limit(
        "top airspeed is on the efficiency map",
        lambda top_airspeed, map_end: top_airspeed <= map_end * (1 + 1e-9),
        "{top_airspeed} is beyond the efficiency map, which ends at {map_end:value}. "
        "Give your own --propeller-efficiency, or a map from 'hapagent fit'.",
    ),
    Limit(
        "array fits the hull",
        lambda array_area, max_array_area: array_area <= max_array_area * (1 + 1e-9),
        "{array_area} is more than the {max_array_area:3} that an arc of {array_arc:3} has on this hull. "
        "Lower --array-area or widen --array-arc.",
    ),
)


@relation("m_structure = S σ_fabric × the structure factor", estimate=True)
def structure_mass(hull_surface: Floats, envelope_areal_density: Floats, structure_factor: Floats) -> Floats:
    return hull_surface * envelope_areal_density * structure_factor


@relation("", note=f"{PAYLOAD_SPECIFIC_POWER:g} W of payload a kilogram", origin="assumed", estimate=True)
def payload_mass(payload_power: Floats) -> Floats:
    return payload_power / PAYLOAD_SPECIFIC_POWER


@relation(
    "",
    when=stated("array_area"),
    note="the top third of the hull, or what the array needs",
    origin="assumed",
    estimate=True,
)
def array_arc(array_area: Floats, hull_length: Floats, hull_diameter: Floats, hull_volume: Floats) -> Floats:
    return np.clip(array_area / band_area(hull_length, hull_diameter, hull_volume, 1), USUAL_ARC, 360)


@relation("A_max: a band on top, 80% of the hull long and as wide as its arc")
def max_array_area(
    hull_length: Floats, hull_diameter: Floats, hull_volume: Floats, array_arc: Floats
) -> Floats:
    return band_area(hull_length, hull_diameter, hull_volume, array_arc)


@relation(
    "",
    when=stated("propeller_efficiency"),
    note="the reference ship's, or your wind if higher",
    origin="assumed",
    estimate=True,
)
def top_airspeed(airspeed: Floats | None = None) -> Floats:
    return np.clip(0 if airspeed is None else airspeed, PAPER_MAP.max_airspeed, MAX_TOP_AIRSPEED)


@relation(
    "",
    gives="top_airspeed",
    when=stated("map_max_airspeed"),
    note="where the efficiency map ends",
    origin="assumed",
    estimate=True,
)
def _top_of_the_map(map_max_airspeed: Floats) -> Floats:
    return np.minimum(map_max_airspeed, MAX_TOP_AIRSPEED)


@rule
def one_structure(table: Table, layers: list[Table]) -> Table:
    """A fabric of the user's replaces a document's mass for the structure."""
    replaced = any(map(table.from_user, FABRIC)) and not table.from_user("structure_mass")
    return table.without("structure_mass") if replaced else table


def platform_inputs(table: Table, options: Options, *, any_altitude: bool = False) -> Iterator[str]:
    """any_altitude: the simulation tries several, and so reads the air as a curve"""
    if any_altitude:
        yield from ("propulsion_power(airspeed,altitude)", "lift(altitude)", "map_bound(altitude)")
    else:
        yield from ("altitude", "propulsion_power(airspeed)", "lift", "map_bound")
    yield from (
        *DIMENSIONS,
        "latitude",
        "heading",
        "top_airspeed",
        "map_end",
        "payload_power",
        "standby_power",
    )
    yield from (
        "payload_mass",
        "structure_mass",
        "drive_specific_power",
        "cell_efficiency",
        "array_areal_density",
    )
    yield from ("max_array_area", "array_arc", "battery_specific_energy", "charge_efficiency")
    yield from (
        "discharge_efficiency",
        "depth_of_discharge",
        *optional("array_area", "battery_energy", "longitude"),
    )
    yield from service_inputs(table, options)


def check_latitude(table: Table) -> Check:
    """For a question about a date, on which the hemisphere alone turns summer into winter."""
    message = "The sun on a given date depends on the latitude. Give it, as in '35 N' or --latitude 34S."
    return require("the date has a latitude", table.row("latitude").origin != "assumed", message)


def structure_is_guessed(table: Table) -> bool:
    return any(row.name in FABRIC and row.origin == "assumed" for row in table)


def build_platform(model: Model, **place: float) -> Platform:
    """A modelled radio takes what is left, up to `comm_power`. Otherwise that power is a load.

    place: the altitude, if the model has none of its own
    """
    table = model.table
    values = table.values()
    radio = 0.0 if has_radio(table) else values.get("comm_power", 0.0)
    return Platform(
        power_at=lambda airspeed: model.at("propulsion_power", airspeed=airspeed, **place),
        airspeed_on=lambda power: model.where(
            "propulsion_power", power, "airspeed", values["top_airspeed"], **place
        ),
        top_airspeed=values["top_airspeed"],
        other_load=values["payload_power"] + values["standby_power"] + radio,
        cells=Cells(
            values["charge_efficiency"], values["discharge_efficiency"], values["depth_of_discharge"]
        ),
        lift=float(model.at("lift", **place)),
        fixed_mass=values["structure_mass"] + values["payload_mass"],
        drive_specific_power=values["drive_specific_power"],
        array_areal_density=values["array_areal_density"],
        battery_specific_energy=values["battery_specific_energy"],
        max_area=values["max_array_area"],
        area=values.get("array_area"),
        battery=values.get("battery_energy"),
    )


def sun_through_days(latitude: float, dates: Times) -> Sun:
    """The sun at `SOLAR_TIMES` on each date, with the declination of its noon: shape (3, dates, steps)."""
    return sun_by_solar_time(latitude, orbit(dates[:, None] + np.timedelta64(12, "h")), SOLAR_TIMES)


def conversion(table: Table, sun: Sun) -> FloatArray:
    """The array's electrical power per m² over the beam's irradiance. It is the same at any altitude."""
    band = array_band(*(table[name] for name in (*DIMENSIONS, "array_arc")))
    return table["cell_efficiency"] * capture(band, table["heading"], sun.direction)


def number_or_none(value: float | FloatArray) -> float | None:
    return float(value) if math.isfinite(value) else None
