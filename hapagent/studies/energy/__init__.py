"""Energy: whether a solar airship gets through a day and its night, and what it takes."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from hapagent.errors import UsageError
from hapagent.parameters.dates import DATE_IN_TEXT, MONTHS, day_of_year, read_date
from hapagent.parameters.reference import assumed_rows
from hapagent.parameters.table import Origin, Row, Table
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.battery import Flows
from hapagent.solvers.energy.platform import Design
from hapagent.solvers.energy.sun import DAY
from hapagent.studies.air import GEOMETRIC
from hapagent.studies.asked import HOW_FAST, with_results
from hapagent.studies.energy import report
from hapagent.studies.energy.day import Day, build_day
from hapagent.studies.energy.radio import (
    CHAIN_OPTIONS,
    Hours,
    chain_envelope,
    has_radio,
    hour_rows,
    radio_need,
    serve,
    with_chain,
    write_hours,
)
from hapagent.studies.energy.ship import (
    GAS,
    LATITUDE_IN_TEXT,
    PLATFORM_PARAMETERS,
    STEP,
    STEPS_PER_HOUR,
    UNNAMED,
    check_latitude,
    number_or_none,
    platform_envelope,
    structure_mass,
    with_platform,
)
from hapagent.studies.outcome import Outcome
from hapagent.studies.radio import RADIO_PARAMETERS
from hapagent.studies.ship import efficiency_caution
from hapagent.studies.study import Option, Options, Study
from hapagent.validators.check import Check, require
from hapagent.validators.gate import Admitted

USUAL_WIND = 10.0  # m/s
DATE = Option(
    "date",
    "The day: 21 December, 2027-12-21 or winter solstice, which is the default.",
    "text",
    cue=DATE_IN_TEXT,
)
_LIFT = (
    r"\bbuoyan\w+|\blifts?\b|\bpayload capacity|\bhow heavy\b.*\bpayload"
    r"|\b(?:how much|max(?:imum)?|heaviest) payload\b(?! power)"
)
LIFT = Option("lift", "Lead with the lift, and the payload that it allows.", cue=rf"^(?=.*(?:{_LIFT}))")


def complete(table: Table, options: Options) -> Table:
    table = with_chain(with_platform(table, options), options)
    wind = assumed_rows("no wind was given", airspeed=min(USUAL_WIND, table["top_airspeed"]))
    if options["date"] is not None:
        if table.from_user("day_of_year") and not table.row("day_of_year").note:
            raise UsageError("--date and --day-of-year say the same thing. Give one of them.")
        table = table.without("day_of_year")
    when = _date(table, options)
    origin: Origin = "assumed" if options["date"] is None else "derived"
    day = Row("day_of_year", when.timetuple().tm_yday, origin, note=f"{when.day} {MONTHS[when.month - 1]}")
    return table.with_defaults((*wind, day))


def envelope(table: Table, options: Options) -> Iterator[Check]:
    yield from platform_envelope(table)
    yield from chain_envelope(table, options)
    if table.row("day_of_year").origin != "assumed":
        yield check_latitude(table)


def run(admitted: Admitted, options: Options) -> Outcome:
    table = admitted.table
    day = build_day(table, options, _date(table, options))
    outcome, hours = _with_users(table, options, day) if has_radio(table) else _alone(table, day)
    if options["hourly"]:
        write_hours(options["hourly"], hours)
    outcome.results["hours"] = list(hour_rows(hours))
    cautions = [report.night_text(day), *outcome.cautions, *report.structure_caution(table)]
    if "longitude" in table:
        cautions.append("The longitude plays no part: hours are in local solar time.")
    if table.row("airspeed").origin == "assumed":
        cautions.append("Real winds are often stronger: 'hapagent solve wind' gives the time on station.")
    if table.row("heading").origin == "assumed":
        facing_north = table.overridden_by(Table(assumed_rows("", heading=0)))
        cautions += report.heading_text(day, build_day(facing_north, options, day.date))
    if options["lift"]:
        outcome = replace(
            outcome, headline=f"{report.lift_text(table, day, options['gas'])} {outcome.headline}"
        )
    return replace(outcome, cautions=(*cautions, efficiency_caution(table)))


def _alone(table: Table, day: Day) -> tuple[Outcome, Hours]:
    design = day.fitted
    flows = day.flows(design, day.load)
    outcome = Outcome(
        report.headline(table, day),
        _results(table, day, design),
        report.sizing_grid(day),
        tuple(_checks(day, design, day.load, flows)),
        plots=report.plots(day, design, day.load, flows),
    )
    return outcome, _hours(day, design, flows)


def _with_users(table: Table, options: Options, day: Day) -> tuple[Outcome, Hours]:
    design, level, need = day.strongest, day.spare_power, radio_need(table, options)
    load = day.load + min(level, need)
    flows = day.flows(design, load)
    hours = _hours(day, design, flows)
    hours |= serve(table, options, level, need, _by_hour(flows.spilled).min(axis=1), hours["on_station"])
    served = {
        "satisfied_users": int(hours["satisfied_users"].min()),
        "mean_satisfied_users": float(hours["satisfied_users"].mean()),
        "left_for_radio_w": float(hours["left_for_radio_w"].min()),
    }
    outcome = Outcome(
        report.users_headline(table, day, hours),
        served | _results(table, day, design),
        (report.hours_grid(hours),),
        tuple(_checks(day, design, load, flows)),
        (*report.fit_caution(day.platform, design), *report.users_caution(options)),
        (*report.users_plots(hours), *report.plots(day, design, load, flows)),
    )
    return outcome, hours


def _date(table: Table, options: Options) -> date:
    if options["date"] is None and "day_of_year" in table:
        return day_of_year(int(table["day_of_year"]))
    text = "winter solstice" if options["date"] is None else str(options["date"])
    return read_date(text, southern=table["latitude"] < 0)


def _results(table: Table, day: Day, design: Design) -> dict[str, Any]:
    platform, required = day.platform, day.required
    mass = float(platform.mass(design.area, design.battery))
    return {
        "top_wind_m_s": number_or_none(day.top_wind),
        "feasible": day.feasible,
        "required_battery_energy_j": required and required.battery,
        "required_array_area_m2": required and required.area,
        "required_mass_kg": required and float(platform.mass(required.area, required.battery)),
        "max_structure_mass_kg": day.heaviest_structure(structure_mass(table)),
        "required_battery_mass_kg": required and required.battery / platform.battery_specific_energy,
        "max_payload_mass_kg": report.heaviest_payload(table, day),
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
        "masses_kg": {
            "structure": structure_mass(table),
            "payload": table["payload_mass"],
            "drive": platform.drive_mass,
            "array": design.area * platform.array_areal_density,
            "battery": design.battery / platform.battery_specific_energy,
        },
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


_STUDY = Study(
    name="energy",
    summary="Whether a solar airship lasts the night: array, battery, lift and the top wind.",
    parameters=("latitude", "day_of_year", "airspeed", *PLATFORM_PARAMETERS, *RADIO_PARAMETERS, "longitude"),
    complete=complete,
    envelope=envelope,
    run=run,
    main_result="top_wind_m_s",
    options=(DATE, LIFT, GAS, GEOMETRIC, *CHAIN_OPTIONS),
    examples=(
        "hapagent solve energy --latitude 38N --date '21 December' --payload-power 2kW",
        "hapagent solve energy --airspeed 18 --array-area 900 --battery-energy 500kWh",
        "hapagent solve energy --latitude 0:60:10 --date 'winter solstice'",
        "hapagent solve energy --airspeed 18 --radio --num-users 40",
    ),
    equations=(
        "I = S₀ (1 au / r)² 0.7^(m^0.678),  m = air along the ray / a sea-level column",
        "P_array = η A I ⟨max(0, 1.05 cos θ − 0.05)⟩ over the band of cells",
        "dE/dt = η_c (P_array − P_load)⁺ − (P_load − P_array)⁺ / η_d,  (1 − DoD) E_max ≤ E ≤ E_max",
        "P_load = P_prop(V) + P_payload + P_standby + P_com",
        "m_structure + m_payload + m_drive + σ A + E_max / e ≤ ρ Ω purity (1 − M_gas / M_air)",
    ),
    cues={
        r"\b(over)?nights?\b|\bnight-?time\b|\bafter (dark|sunset)\b|\ba?round the clock\b": 3,
        r"\b(gets?|makes? it|lasts?) through\b|\bsurviv\w+": 3,
        r"\benergy.(balance|closure|budget|positive|neutral)|\boverwinter": 3,
        r"\b(solar|pv)\b|\bsun(light|rise|set)?\b|\bdaylight\b|\bsolstice\b|\bequinox\b": 2,
        r"\bbatter(y|ies)\b": 1,
        r"\b(how (big|large|much|heavy)|what size|size of|smallest)\b.*\b(batter(y|ies)|panels?|lift)\b": 2,
        r"\b(top|strongest|highest|max(imum)?|how (much|strong an?)) (head)?winds?\b": 2,
        rf"{_LIFT}|\bfloats?\b": 2,
        r"^(?=.*\b(users|radio)\b)(?=.*(night|\bdark|\bhour|\bsolar))": 5,
        LATITUDE_IN_TEXT: 1,
        DATE_IN_TEXT: 1,
    },
    unnamed=UNNAMED,
    groups=("hull", "radio"),
)
STUDY = with_results(
    _STUDY,
    {
        "top_wind_m_s": HOW_FAST,
        "required_battery_energy_j": r"battery (?:size|capacity|energy(?! density))"
        r"|(?:how (?:big|large|much)|(?:what|which)(?: size)?|size of|smallest) (?:\w+ ){0,2}?batter(?:y|ies)"
        r"(?! (?:mass|weight|specific|energy density))|^batter(?:y|ies) (?:for|needed|at)",
        "required_battery_mass_kg": r"battery (?:mass|weight)"
        r"|(?:how heavy|(?:mass|weight) of) (?:\w+ ){0,2}battery",
        "required_array_area_m2": r"(?:solar |pv )?(?:array|panel|solar|pv|cell) (?:area|size)"
        r"|(?:how (?:big|large|much)|what size|size of) (?:\w+ ){0,3}(?:array|panels?)",
        "required_mass_kg": r"total (?:mass|weight)",
        "max_structure_mass_kg": r"structur\w+ (?:mass|weight)",
        "night_duration_s": r"night (?:length|duration)|(?:how long is|length of) the night",
        "propulsion_power_w": r"propulsion power",
        "spare_power_w": r"spare power|(?:how much|what|max(?:imum)?) payload power",
        "max_payload_mass_kg": r"payload capacity|(?:how much|max(?:imum)?|heaviest) payload(?! power)",
        "lift_kg": r"lift",
    },
)
