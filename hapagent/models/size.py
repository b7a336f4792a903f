"""The smallest solar airship or aircraft for a mission, and the altitude at which it is smallest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np

from hapagent.errors import UsageError
from hapagent.models.air import GEOMETRIC
from hapagent.models.airship import FLOWN_DRAG
from hapagent.models.energy import USUAL_WIND
from hapagent.models.energy.day import Day, build_day
from hapagent.models.energy.platform import (
    BY_ALTITUDE,
    PAYLOAD_SPECIFIC_POWER,
    POWER_SYSTEM,
    build_platform,
    check_latitude,
    conversion,
    platform_defaults,
    sun_through_days,
)
from hapagent.models.energy.sky import DATE, MONTH, date_text, is_dated
from hapagent.models.envelope import GAS
from hapagent.models.hull import DIMENSIONS, FULLNESS, SLENDERNESS
from hapagent.models.relation import Model, Run, Simulation, optional
from hapagent.models.vehicle import DESIGN_OPTIONS, is_aircraft
from hapagent.models.wind import SEARCHED_ALTITUDES
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.dates import USUAL_YEAR, day_of_year
from hapagent.parameters.options import Options
from hapagent.parameters.table import SOLVED, Row, Table, assumed_rows
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.energy.battery import Cells
from hapagent.solvers.energy.climatology import SHARE
from hapagent.solvers.energy.frontier import frontiers
from hapagent.solvers.energy.platform import Design
from hapagent.solvers.energy.sizing import Sized, Trials, smallest_vehicle
from hapagent.solvers.energy.sun import direct_irradiance
from hapagent.validators.check import Check
from hapagent.validators.ranges import HAP_ALTITUDE

VOLUMES, SPANS, LOADINGS = (100.0, 2e6), (3.0, 120.0), (1.0, 12.0)  # m³, m and kg/m² that are searched
WING = ("wing_span", "wing_area", "total_mass")
#: The middle of each month, and the solstices.
YEAR = sorted(
    [
        *(date(USUAL_YEAR, month, 15) for month in range(1, 13)),
        date(USUAL_YEAR, 6, 21),
        date(USUAL_YEAR, 12, 21),
    ]
)
_SEASON = re.compile(r"(?i)\s*(the )?(winter|spring|summer|autumn)\s*")


@dataclass(frozen=True)
class Sizing:
    """The best vehicle, or the one that comes nearest to closing, on the day that sizes it.

    table: the model's, with that vehicle, its altitude and its wind
    vehicle: the same, as changes to the model
    tried: the vehicle at each of `altitudes`
    """

    table: Table
    vehicle: dict[str, float]
    day: Day
    design: Design
    altitudes: FloatArray
    tried: Sized


def _has_climate(table: Table) -> bool:
    """With no place named, the winds of an assumed one would decide the answer."""
    return "latitude" in table or "availability" in table


def _inputs(table: Table, options: Options) -> Iterator[str]:
    winged = is_aircraft(table, options)
    along = ",".join((*(WING if winged else DIMENSIONS), "airspeed", "altitude"))
    yield from (f"{name}({along})" for name in ("propulsion_power", *BY_ALTITUDE))
    yield from (*POWER_SYSTEM, *optional("longitude"), *filter(table.from_user, ("altitude", "comm_power")))
    yield from (
        ("aspect_ratio", "wing_loading?")
        if winged
        else ("heading", "array_arc", *filter(table.from_user, (SLENDERNESS, FULLNESS)))
    )
    yield from (
        ["airspeed"]
        if "airspeed" in table or not _has_climate(table)
        else ["availability", "climate_wind(altitude,day_of_year)"]
    )
    yield from ["day_of_year"] * is_dated(table, options)


def _defaults(table: Table, options: Options) -> Iterator[Row]:
    yield from platform_defaults(table, options)
    yield from assumed_rows("the climatology's percentile", availability=SHARE)
    yield from () if _has_climate(table) else assumed_rows("no wind or place was given", airspeed=USUAL_WIND)
    if "payload_mass" in table:
        note = f"{PAYLOAD_SPECIFIC_POWER:g} W a kilogram of payload"
        yield from assumed_rows(note, payload_power=PAYLOAD_SPECIFIC_POWER * table["payload_mass"])


def _check(model: Model) -> Iterator[Check]:
    table = model.table
    if date_text(model.options) and not table.row("day_of_year").note:
        raise UsageError("--date and --day-of-year say the same thing. Give one of them.")
    if "day_of_year" in table:
        yield check_latitude(table)


def is_season(options: Options) -> bool:
    return bool(_SEASON.fullmatch(date_text(options)))


def _dates(table: Table, options: Options) -> list[date]:
    """A season is the three months about its solstice or equinox, from the month of that day."""
    if "day_of_year" not in table:
        return YEAR
    day = day_of_year(int(table["day_of_year"]))
    return [each for each in YEAR if (each.month - day.month) % 12 < 3] if is_season(options) else [day]


def _run(model: Model) -> Run:
    table, winged = model.table, is_aircraft(model.table, model.options)
    values, dates = table.values(), _dates(table, model.options)
    altitudes = np.array([values["altitude"]] if "altitude" in table else SEARCHED_ALTITUDES)
    shape = {name: float(model.at(name)) for name in (() if winged else (SLENDERNESS, FULLNESS))}

    def vehicle(size: Any, loading: Any) -> dict[str, Any]:
        if winged:
            area = size**2 / values["aspect_ratio"]
            return dict(zip(WING, (size, area, loading * area), strict=True))
        diameter = np.cbrt(size / (np.pi / 4 * shape[SLENDERNESS] * shape[FULLNESS]))
        return dict(zip(DIMENSIONS, (diameter * shape[SLENDERNESS], diameter, size), strict=True))

    def with_vehicle(measures: dict[str, Floats], note: str = "") -> Table:
        return table.with_rows(
            Row(name, float(value), "derived", note=note) for name, value in measures.items()
        )

    numbers = np.array([each.timetuple().tm_yday for each in dates])[:, None]
    winds = (
        values["airspeed"]
        if "airspeed" in table
        else model.at("climate_wind", altitude=altitudes, day_of_year=numbers)
    )
    winds = np.broadcast_to(winds, (len(dates), len(altitudes)))
    other_load = values["payload_power"] + values["standby_power"] + values.get("comm_power", 0)

    def trials(size: FloatArray, loading: FloatArray) -> Trials:
        at, wind = vehicle(size, loading) | {"altitude": altitudes[:, None, None]}, winds[..., None, None]
        lift, structure, top, least, height, room = (
            model.at(name, **at, airspeed=wind.max(axis=0)) for name in BY_ALTITUDE
        )
        speeds = np.maximum(wind, least)
        drive = model.at("propulsion_power", **at, airspeed=top) / values["drive_specific_power"]
        loads = (
            other_load
            + model.at("propulsion_power", **at, airspeed=speeds)
            + np.zeros_like(size * loading * wind)
        )
        return Trials(
            lift, structure + drive + values["payload_mass"], room, height, loads, speeds.max(axis=0) / top
        )

    sun = sun_through_days(values["latitude"], np.array(dates, "datetime64[D]"))
    share = conversion(with_vehicle(vehicle(1.0, 1.0)), sun)  # it depends on the shape, not the size
    outputs = np.concatenate([share * direct_irradiance(sun, float(altitude)) for altitude in altitudes])
    days = frontiers(outputs, Cells(*(values[name] for name in POWER_SYSTEM[-3:])))
    loadings = (
        (values["wing_loading"],) * 2 if "wing_loading" in table else LOADINGS if winged else (1.0, 1.0)
    )
    tried = smallest_vehicle(
        trials,
        SPANS if winged else VOLUMES,
        loadings,
        [days[first : first + len(dates)] for first in range(0, len(days), len(dates))],
        values["array_areal_density"],
        values["battery_specific_energy"],
    )
    closes = tried.need <= 1
    best = int(np.where(closes, tried.size, np.inf).argmin() if closes.any() else tried.need.argmin())
    found = vehicle(tried.size[best], tried.loading[best]) | {"altitude": altitudes[best]}
    found["top_airspeed"] = model.at("top_airspeed", **found, airspeed=winds[:, best].max())
    found = {name: float(value) for name, value in found.items()}
    when = tried.day[best]
    mission = {"airspeed": winds[when, best], "day_of_year": numbers[when, 0]}
    whole = with_vehicle(found | mission, f"{SOLVED} the least size")
    design = Design(float(tried.area[best]), float(tried.battery[best]))
    day = build_day(whole, replace(build_platform(model, **found), **vars(design)), dates[when])
    sizing = Sizing(whole, found, day, design, altitudes, tried)
    rows = [row for row in whole if row.name not in table and row.name != "wing_area"] * bool(closes.any())
    rows += [
        Row(name, value, "derived", note="the starting hull's")
        for name, value in shape.items()
        if name not in table
    ]
    return Run(_results(sizing, best), sizing, rows=tuple(rows))


def _results(sizing: Sizing, best: int) -> dict[str, Any]:
    tried, day, design = sizing.tried, sizing.day, sizing.design
    masses, need = day.platform.masses(design), float(tried.need[best])
    causes = {
        "sunlight": day.frontier.dark,
        "top airspeed": tried.haste[best] > 1,
        "array area": tried.crowding[best] > tried.weight[best],
    }
    vehicle = {CATALOGUE[name].key: value for name, value in sizing.vehicle.items()}
    key = "wing_span_m" if "wing_span_m" in vehicle else "hull_volume_m3"
    sized = {
        "total_mass_kg": sum(masses.values()),
        "length_or_span_m": vehicle.get("hull_length_m", vehicle[key]),
        "altitude_m": vehicle["altitude_m"],
        **vehicle,
        "array_area_m2": design.area,
        "battery_energy_j": design.battery,
        "load_power_w": day.load,
        "propulsion_power_w": day.propulsion_power,
        "masses_kg": masses,
    }
    return {
        **(sized if need <= 1 else dict.fromkeys(sized)),
        "feasible": need <= 1,
        "closure": min(need, 1000.0),
        "binding_limit": next((cause for cause, holds in causes.items() if holds), "lift"),
        "airspeed_m_s": day.wind,
        "date": day.date.isoformat(),
        "altitudes": [
            {"altitude_m": float(altitude), key: float(size) if each <= 1 else None}
            for altitude, size, each in zip(sizing.altitudes, tried.size, tried.need, strict=True)
        ],
    }


SIZE = Simulation(
    name="size",
    gives=("feasible", "total_mass", "array_area", "battery_energy", "load_power", "closure"),
    finds=(*DIMENSIONS, *WING, "altitude", "airspeed", "top_airspeed", "day_of_year"),
    inputs=_inputs,
    run=_run,
    options=(*DESIGN_OPTIONS, DATE, MONTH, GAS, GEOMETRIC),
    defaults=_defaults,
    prepare=lambda table, options: [FLOWN_DRAG] * ("tail_factor" not in table),
    check=_check,
    limits=HAP_ALTITUDE,
    when=lambda table, options: False,
    equations=(
        "The least size with m_structure + m_payload + m_drive + σ A + E_max / e ≤ the lift, each day",
    ),
)
