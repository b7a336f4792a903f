"""The solar vehicle that the day's and the year's energy balance fly."""

import math
from collections.abc import Iterator

import numpy as np

from hapagent.models.airship import SHIP_PARAMETERS
from hapagent.models.energy.service import has_radio, service_inputs
from hapagent.models.envelope import FABRIC
from hapagent.models.hull import DIMENSIONS
from hapagent.models.relation import Model, optional, relation, stated
from hapagent.models.vehicle import is_aircraft, is_buoyant, of_aircraft, of_airship, wind_held
from hapagent.parameters.catalogue.energy import MAX_TOP_AIRSPEED
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row, Table, assumed_rows
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.energy.array import LEVEL, array_band, band_area, capture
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
    "superheat",
    "wing_span",
    "wing_area",
    "total_mass",
    "climb_height",
)


PLATFORM_LIMITS = (
    Limit(
        "array fits the hull",
        lambda array_area, max_array_area: array_area <= max_array_area * (1 + 1e-9),
        lambda table: (
            f"{table.row('array_area')} is more than the {table.row('max_array_area'):3} that "
            + (
                f"an arc of {table.row('array_arc'):3} has on this hull. "
                "Lower --array-area or widen --array-arc."
                if "array_arc" in table
                else "this wing has room for. Lower --array-area or raise --array-coverage."
            )
        ),
    ),
    Limit(
        "the drive reaches the slowest flight",
        lambda top_airspeed, least_airspeed: top_airspeed >= least_airspeed,
        "{top_airspeed} is below the {least_airspeed:3} at which this wing loiters. Raise --top-airspeed.",
    ),
)


def platform_defaults(table: Table, options: Options) -> tuple[Row, ...]:
    """A solar platform is sized around its payload, so it is never taken to have none."""
    payload, standby = (50, 50) if is_aircraft(table, options) else (1000, 500)
    return (
        *assumed_rows("a small payload", payload_power=payload),
        *assumed_rows("avionics and heaters", standby_power=standby),
    )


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


@of_airship("A_max: a band on top, 80% of the hull long and as wide as its arc")
def max_array_area(
    hull_length: Floats, hull_diameter: Floats, hull_volume: Floats, array_arc: Floats
) -> Floats:
    return band_area(hull_length, hull_diameter, hull_volume, array_arc)


@of_airship(
    "",
    when=lambda table, options: (
        is_buoyant(table, options) and stated("airspeed", "map_max_airspeed")(table, options)
    ),
    note="where the efficiency map ends, or your wind if higher",
    origin="assumed",
    estimate=True,
)
def top_airspeed(airspeed: Floats | None = None, map_max_airspeed: Floats | None = None) -> Floats:
    end = PAPER_MAP.max_airspeed if map_max_airspeed is None else map_max_airspeed
    return np.minimum(np.maximum(end, 0 if airspeed is None else airspeed), MAX_TOP_AIRSPEED)


@of_airship("", gives="height_store")
def _no_height_store() -> float:
    return 0.0


@of_aircraft("")
def height_store(climb_energy: Floats, depth_of_discharge: Floats, discharge_efficiency: Floats) -> Floats:
    return climb_energy / (depth_of_discharge * discharge_efficiency)


#: What a platform has at each altitude, beside its propulsion power.
BY_ALTITUDE = ("lift", "structure_mass", "top_airspeed", "least_airspeed", "height_store", "max_array_area")
POWER_SYSTEM = (
    "latitude",
    "payload_power",
    "standby_power",
    "payload_mass",
    "drive_specific_power",
    "cell_efficiency",
    "array_areal_density",
    "battery_specific_energy",
    "charge_efficiency",
    "discharge_efficiency",
    "depth_of_discharge",
)


def platform_inputs(table: Table, options: Options, *, any_altitude: bool = False) -> Iterator[str]:
    """any_altitude: the simulation tries several, and so reads the air as a curve"""
    if any_altitude:
        yield from (
            "propulsion_power(airspeed,altitude)",
            *(f"{name}(altitude)" for name in (*BY_ALTITUDE, "map_bound")),
        )
    else:
        yield from ("altitude", "propulsion_power(airspeed)", *BY_ALTITUDE, "map_bound")
    yield from () if is_aircraft(table, options) else (*DIMENSIONS, "heading", "array_arc")
    yield from (*POWER_SYSTEM, *optional("array_area", "longitude"), *service_inputs(table, options))
    yield "battery_energy" if "battery_mass" in table else "battery_energy?"


def check_latitude(table: Table) -> Check:
    """For a question about a date, on which the hemisphere alone turns summer into winter."""
    message = "The sun on a given date depends on the latitude. Give it, as in '35 N' or --latitude 34S."
    return require("the date has a latitude", table.row("latitude").origin != "assumed", message)


def structure_is_guessed(table: Table) -> bool:
    own = {row.name for row in table if row.origin in ("user", "document")}
    return "structure_mass" not in own and not own.issuperset(FABRIC)


def build_platform(model: Model, **place: float) -> Platform:
    """A modelled radio takes what is left, up to `comm_power`. Otherwise that power is a load.

    place: the altitude, if the model has none of its own
    """
    table = model.table
    values = table.values()
    radio = 0.0 if has_radio(table) else values.get("comm_power", 0.0)
    lift, structure, top, least, height, room = (float(model.at(name, **place)) for name in BY_ALTITUDE)
    return Platform(
        power_at=lambda wind: model.at("propulsion_power", airspeed=np.maximum(wind, least), **place),
        airspeed_on=lambda power: wind_held(model, power, least, top, **place),
        top_airspeed=top,
        other_load=values["payload_power"] + values["standby_power"] + radio,
        cells=Cells(
            values["charge_efficiency"], values["discharge_efficiency"], values["depth_of_discharge"]
        ),
        lift=lift,
        structure_mass=structure,
        payload_mass=values["payload_mass"],
        drive_specific_power=values["drive_specific_power"],
        array_areal_density=values["array_areal_density"],
        battery_specific_energy=values["battery_specific_energy"],
        max_area=room,
        height_store=height,
        area=values.get("array_area"),
        battery=values.get("battery_energy"),
    )


def sun_through_days(latitude: float, dates: Times) -> Sun:
    """The sun at `SOLAR_TIMES` on each date, with the declination of its noon: shape (3, dates, steps)."""
    return sun_by_solar_time(latitude, orbit(dates[:, None] + np.timedelta64(12, "h")), SOLAR_TIMES)


def conversion(table: Table, sun: Sun) -> FloatArray:
    """The array's electrical power per m² over the beam's irradiance. It is the same at any altitude."""
    band = (
        array_band(*(table[name] for name in (*DIMENSIONS, "array_arc"))) if "array_arc" in table else LEVEL
    )
    return table["cell_efficiency"] * capture(band, table.get("heading") or 0, sun.direction)


def number_or_none(value: float | FloatArray) -> float | None:
    return float(value) if math.isfinite(value) else None
