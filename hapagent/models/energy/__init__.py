"""The energy balance of one repeating day: whether a solar vehicle gets through it, and what that takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from hapagent.errors import UsageError
from hapagent.models.air import GEOMETRIC
from hapagent.models.energy import storage  # noqa: F401
from hapagent.models.energy.day import Day, build_day
from hapagent.models.energy.platform import (
    PLATFORM_LIMITS,
    STEP,
    STEPS_PER_HOUR,
    build_platform,
    check_latitude,
    number_or_none,
    platform_defaults,
    platform_inputs,
)
from hapagent.models.energy.service import (
    SERVICE_OPTIONS,
    Hours,
    check_service,
    has_radio,
    hour_rows,
    radio_need,
    serve,
)
from hapagent.models.energy.sky import DATE, MONTH, date_text
from hapagent.models.envelope import GAS
from hapagent.models.relation import Model, Run, Simulation
from hapagent.models.users import counted_users
from hapagent.models.vehicle import DESIGN_OPTIONS, is_aircraft
from hapagent.parameters.dates import day_of_year, read_date
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row, Table, assumed_rows
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.battery import Flows
from hapagent.solvers.energy.platform import Design
from hapagent.solvers.energy.sun import DAY
from hapagent.validators.check import Check, require

USUAL_WIND = 10.0  # m/s


@dataclass(frozen=True)
class Balance:
    """The day as it is flown. load: with the radio's level draw [W]"""

    day: Day
    design: Design
    load: float
    flows: Flows
    hours: Hours


def _inputs(table: Table, options: Options) -> list[str]:
    """An airship's drag coefficient and propeller efficiency bring their limits at the wind speed."""
    limited = () if is_aircraft(table, options) else ("drag_coefficient", "propeller_efficiency")
    return ["day_of_year", "airspeed", *limited, *platform_inputs(table, options)]


def _defaults(table: Table, options: Options) -> tuple[Row, ...]:
    wind = min(USUAL_WIND, *(table.get(name) or USUAL_WIND for name in ("top_airspeed", "map_max_airspeed")))
    return (*platform_defaults(table, options), *assumed_rows("no wind was given", airspeed=wind))


def _check(model: Model) -> Iterator[Check]:
    table = model.table
    if date_text(model.options) and not table.row("day_of_year").note:
        raise UsageError("--date and --day-of-year say the same thing. Give one of them.")
    yield from check_service(table, model.options)
    if table.row("day_of_year").origin != "assumed":
        yield check_latitude(table)


def _run(model: Model) -> Run:
    table, options = model.table, model.options
    day = build_day(table, build_platform(model), _date(table, options))
    need = radio_need(model, table) if has_radio(table) else 0.0
    design, load = day.strongest if has_radio(table) else day.fitted, day.load + min(day.spare_power, need)
    flows = day.flows(design, load)
    hours, results = _hours(day, design, flows), _results(model, day, design)
    if has_radio(table):
        spilled = _by_hour(flows.spilled).min(axis=1)
        hours |= serve(model, table, day.spare_power, need, spilled, hours["on_station"])
        results = {
            "satisfied_users": int(hours["satisfied_users"].min()),
            "mean_satisfied_users": float(hours["satisfied_users"].mean()),
            "left_for_radio_w": float(hours["left_for_radio_w"].min()),
        } | results
    balance = Balance(day, design, load, flows, hours)
    return Run(results | {"hours": list(hour_rows(hours))}, balance, tuple(_checks(day, design, load, flows)))


def _date(table: Table, options: Options) -> date:
    if not date_text(options):
        return day_of_year(int(table["day_of_year"]))
    return read_date(date_text(options), southern=table["latitude"] < 0)


def _heaviest_payload(model: Model, day: Day) -> float | None:
    """An estimated structure grows with the payload."""
    platform = day.platform
    if day.heaviest_structure is None or not day.feasible:
        return None
    growth = (
        float(model.at("structure_mass", payload_mass=platform.payload_mass + 1)) - platform.structure_mass
    )
    return platform.payload_mass + (day.heaviest_structure - platform.structure_mass) / (1 + growth)


def _results(model: Model, day: Day, design: Design) -> dict[str, Any]:
    platform, required = day.platform, day.required
    mass = float(platform.mass(design.area, design.battery))
    return {
        "top_wind_m_s": number_or_none(day.top_wind),
        "feasible": day.feasible,
        "required_battery_energy_j": required and required.battery,
        "required_array_area_m2": required and required.area,
        "required_mass_kg": required and float(platform.mass(required.area, required.battery)),
        "max_structure_mass_kg": day.heaviest_structure,
        "required_battery_mass_kg": required and required.battery / platform.battery_specific_energy,
        "max_payload_mass_kg": _heaviest_payload(model, day),
        "least_array_area_m2": required and day.frontier.least_area(day.load),
        "binding_limit": day.limit,
        "date": day.date.isoformat(),
        "night_duration_s": day.night,
        "ground_night_duration_s": day.ground_night,
        "array_yield_j_per_m2": float(day.output.mean() * DAY),
        "propulsion_power_w": day.propulsion_power,
        "load_power_w": day.load,
        "sustained_power_w": day.sustained,
        "spare_power_w": day.spare_power,
        "array_area_m2": design.area,
        "battery_energy_j": design.battery,
        "max_array_area_m2": platform.max_area,
        "lift_kg": platform.lift,
        "total_mass_kg": mass,
        "masses_kg": platform.masses(design),
    }


def _by_hour(values: FloatArray) -> FloatArray:
    return values.reshape(24, STEPS_PER_HOUR)


def _hours(day: Day, design: Design, flows: Flows) -> Hours:
    flying = day.platform.floats and day.wind <= day.platform.top_airspeed
    floor = design.battery * (1 - day.platform.cells.depth)
    return {
        "hour": np.arange(24),
        "array_power_w": _by_hour(design.area * day.output).mean(axis=1),
        "battery_energy_j": floor + _by_hour(flows.stored)[:, -1],
        "spilled_power_w": _by_hour(flows.spilled).mean(axis=1),
        "unmet_power_w": _by_hour(flows.unmet).mean(axis=1),
        "on_station": flying & (_by_hour(flows.unmet) == 0).all(axis=1),
    }


def _checks(day: Day, design: Design, load: float, flows: Flows) -> Iterator[Check]:
    """The sizing comes from a curve; these step through the day and must agree with it."""
    supplied = design.area * day.output.sum()
    used = (load - flows.unmet + flows.spilled + flows.lost).sum()
    fault = "This is a fault in hapagent; please report it with your inputs."
    yield require(
        "energy is conserved",
        abs(supplied - used) <= 1e-6 * (supplied + load * len(day.output) + design.battery / STEP),
        f"The day's energy does not add up. {fault}",
    )
    yield require(
        "the battery lasts as sized",
        not day.feasible or flows.unmet.mean() <= 1e-3 * load,
        f"The battery that was sized runs out. {fault}",
    )


ENERGY = Simulation(
    name="energy",
    gives=(
        "top_wind",
        "feasible",
        "required_battery_energy",
        "required_battery_mass",
        "required_array_area",
        "required_mass",
        "least_array_area",
        "max_structure_mass",
        "max_payload_mass",
        "night_duration",
        "ground_night_duration",
        "array_yield",
        "load_power",
        "sustained_power",
        "spare_power",
        "array_area",
        "battery_energy",
        "total_mass",
        "satisfied_users",
        "mean_satisfied_users",
        "left_for_radio",
    ),
    inputs=_inputs,
    run=_run,
    options=(DATE, MONTH, *DESIGN_OPTIONS, GAS, GEOMETRIC, *SERVICE_OPTIONS),
    defaults=_defaults,
    prepare=counted_users,
    check=_check,
    limits=PLATFORM_LIMITS,
    equations=(
        "I = S₀ (1 au / r)² 0.7^(m^0.678),  m = air along the ray / a sea-level column",
        "P_array = η A I ⟨max(0, 1.05 cos θ − 0.05)⟩ over the band of cells",
        "dE/dt = η_c (P_array − P_load)⁺ − (P_load − P_array)⁺ / η_d,  (1 − DoD) E_max ≤ E ≤ E_max",
        "P_load = P_prop(V) + P_payload + P_standby + P_com",
        "m_structure + m_payload + m_drive + σ A + E_max / e ≤ the lift",
    ),
)
