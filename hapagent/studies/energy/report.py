"""The words, tables and figures of the energy study."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from hapagent.engine.solve import Result, solve
from hapagent.models.airship import FLOWN_DRAG, PAPERS_DRAG
from hapagent.models.energy.day import Day, build_day
from hapagent.models.energy.platform import (
    SOLAR_TIMES,
    structure_is_guessed,
)
from hapagent.models.energy.service import Hours, has_radio, write_hours
from hapagent.parameters.dates import MONTHS
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table, assumed_rows
from hapagent.parameters.units import AREA, ENERGY, MASS, POWER, SPEED, TIME, watts
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.battery import Flows
from hapagent.solvers.energy.platform import Design, Platform
from hapagent.solvers.energy.sun import DAY, HOUR
from hapagent.studies.energy.assumptions import with_range
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.propulsion import drag_caution, efficiency_caution
from hapagent.studies.words import altitude_text, craft, latitude_text

KILOWATT_HOUR = 3.6e6
SOLAR_TIME = "Local solar time (h)"
CLIMATOLOGY_CAUTION = (
    "Winds are ERA5's 95th percentiles, pooled around the circle of latitude. At three northern radiosonde "
    "sites, the share of time under 25 m/s was right in summer and 24 points too low in winter."
)
LIMITS = {
    "lift": "lift",
    "array area": "the array's area",
    "battery": "the battery",
    "top airspeed": "its top airspeed",
    "sunlight": "sunlight",
}


def present(result: Result) -> Outcome:
    assert result.model.run
    table, options, balance = result.model.table, result.model.options, result.model.run.detail
    day, hours = balance.day, balance.hours
    lead, grids, cautions = headline(table, day), sizing_grid(day), [night_text(day)]
    figures = plots(day, balance.design, balance.load, balance.flows)
    if has_radio(table):
        lead, grids, figures = (
            users_headline(table, day, hours),
            (hours_grid(hours),),
            (*users_plots(hours), *figures),
        )
        cautions += [*fit_caution(day.platform, balance.design), *users_caution(options)]
    cautions += structure_caution(table, day.platform)
    if options["hourly"]:
        write_hours(options["hourly"], hours)
    if "longitude" in table and not table.row("longitude").note:  # a place brings one
        cautions.append("The longitude plays no part: hours are in local solar time.")
    if table.row("airspeed").origin == "assumed":
        cautions.append("Real winds are often stronger: 'hapagent solve wind' gives the time on station.")
    if "heading" in table and table.row("heading").origin == "assumed":
        facing_north = table.with_rows(assumed_rows("", heading=0))
        cautions += heading_text(day, build_day(facing_north, day.platform, day.date))
    if options.get("lift"):
        lead = (
            f"{lift_text(table, day, options['gas'], result.model.run.results['max_payload_mass_kg'])} {lead}"
        )
    return Outcome(
        lead,
        result.model.run.results,
        grids,
        (*cautions, *drag_caution(table), *efficiency_caution(result.model)),
        figures,
    )


def assumptions(result: Result, outcome: Outcome) -> Outcome:
    def merit(numbers: Any) -> float:
        """Where no wind is held, the lighter design is the better."""
        return math.log(
            numbers["top_wind_m_s"] or 1e-3 * numbers["lift_kg"] / (numbers["required_mass_kg"] or 1)
        )

    if PAPERS_DRAG in result.table.rows and result.numbers["top_wind_m_s"] and not has_radio(result.table):
        flown = solve(result.problem.giving({"tail_factor": FLOWN_DRAG.value})).numbers["top_wind_m_s"]
        held = SPEED.format(flown) if flown else "no wind"
        outcome = replace(
            outcome, headline=f"{outcome.headline} With the drag of flown airships it holds {held}."
        )
    return with_range(outcome, result, {}, "top_wind_m_s", merit, "no wind is held")


def occasion(table: Table, day: Day) -> str:
    """`21 December at 38° N and 20 km`"""
    assumed = " (assumed)" if table.row("day_of_year").origin == "assumed" else ""
    where = f"{latitude_text(table)} and {altitude_text(table['altitude'])}"
    return f"{day.date.day} {MONTHS[day.date.month - 1]}{assumed} at {where}"


def wind_text(table: Table) -> str:
    speed = SPEED.format(table["airspeed"])
    return (
        f"an assumed wind of {speed}" if table.row("airspeed").origin == "assumed" else f"a wind of {speed}"
    )


def headline(table: Table, day: Day) -> str:
    """The night and what it takes, which no guess of mass affects; then the verdict."""
    needs = f" {_needs(table, day, day.required)}" if day.required else ""
    return f"On {occasion(table, day)} {_night(day)}.{needs} {verdict(table, day)}"


def lift_text(table: Table, day: Day, gas: str, payload: float | None) -> str:
    """The lift, and what of it the payload may take."""
    lifter = gas if "hull_volume" in table else "wing"
    lifts = f"At {altitude_text(table['altitude'])} the {lifter} lifts {MASS.format(day.platform.lift)}"
    if payload is None:
        return f"{lifts}."
    guess = " if the structure's mass is as estimated" * structure_is_guessed(table)
    return f"{lifts}, which allows {MASS.format(payload)} of payload on the day below{guess}."


def _night(day: Day) -> str:
    if day.night in (0, DAY):
        return f"the sun never {'rises' if day.night else 'sets'}"
    return f"the night lasts {TIME.format(day.night)}"


def _needs(table: Table, day: Day, required: Design) -> str:
    given, array = day.platform, f"{AREA.format(required.area)} of array"
    mass = MASS.format(required.battery / given.battery_specific_energy)
    battery = f"{ENERGY.format(required.battery)} ({mass}) of battery"
    if required.area == given.area:
        needs = f"{battery} with your {array}"
    elif given.area is None and given.battery and math.isclose(required.battery, given.battery, rel_tol=1e-3):
        needs = f"{array} with your {ENERGY.format(given.battery)} of battery"
    else:
        needs = f"{battery} and {array}"
    return f"In {wind_text(table)} the {craft(table)} needs {needs}."


def verdict(table: Table, day: Day) -> str:
    """Yes or no, and where the structure's mass is an estimate, how far that is from deciding it."""
    text = f"{'It gets' if day.feasible else 'It does not get'} through"
    if structure_is_guessed(table) and day.heaviest_structure is None:
        text += ", however light its structure"
    elif structure_is_guessed(table):
        estimate, most = MASS.format(day.platform.structure_mass), MASS.format(day.heaviest_structure or 0)
        text += f": its structure may weigh {most}, and is estimated at {estimate}"
    return f"{text}. {reach(day)}"


def reach(day: Day) -> str:
    """The most that the ship can do, and what stops it."""
    platform = day.platform
    if not platform.floats:
        return cannot_float(platform)
    if day.frontier.dark:
        return "No sunlight reaches the array on that day."
    if math.isnan(day.top_wind):
        return (
            f"It sustains {watts(day.sustained)}, limited by {LIMITS[day.limit]}, and needs "
            f"{POWER.format(platform.other_load + float(platform.propulsion_power(0)))} even in still air."
        )
    return f"It can hold {SPEED.format(day.top_wind)} around the clock, limited by {LIMITS[day.limit]}."


def cannot_float(platform: Platform) -> str:
    mass = float(platform.mass(platform.area or 0, platform.battery or 0))
    sized = "" if platform.battery is not None else " with no battery"
    return f"It weighs {MASS.format(mass)}{sized}, and its lift is {MASS.format(platform.lift)}."


def users_headline(table: Table, day: Day, hours: Hours) -> str:
    """The hour with the least power stands for the night."""
    served, left = hours["satisfied_users"], hours["left_for_radio_w"]
    when = "at night" if day.night else "in the worst hour"
    count = f"{served.min():,} of {table['num_users']:,.0f} users get their rate {when}"
    by_day = f" ({served.max():,} in the best hour)" if served.max() > served.min() else ""
    if not day.feasible:
        task = f"{wind_text(table)} through {occasion(table, day)}"
        return f"{count}{by_day}: the {craft(table)} cannot hold {task}. {verdict(table, day)}"
    capped = table.get("comm_power") is not None and table["comm_power"] < left.min()
    cap = f", which is capped at {POWER.format(table['comm_power'])}" if capped else ""
    return (
        f"{count}{by_day}. On {occasion(table, day)}, {wind_text(table)} leaves "
        f"{POWER.format(left.min())} for the radio{cap}."
    )


def fit_caution(platform: Platform, design: Design) -> tuple[str, ...]:
    if not platform.floats or (platform.area is not None and platform.battery is not None):
        return ()
    fitted = f"{AREA.format(design.area)} of array and {ENERGY.format(design.battery)} of battery"
    if platform.mass(design.area, design.battery) < platform.lift * (1 - 1e-6):
        return (f"It has all the array that it has room for: {fitted}.",)
    return (f"It is filled to its lift, with {fitted}.",)


def structure_caution(table: Table, platform: Platform) -> tuple[str, ...]:
    if not structure_is_guessed(table):
        return ()
    return (f"The structure's {MASS.format(platform.structure_mass)} is an estimate; set --structure-mass.",)


def users_caution(options: Options) -> tuple[str, ...]:
    return () if options["users"] else ("The users are a random layout; give yours with --users FILE.",)


def hours_grid(hours: Hours) -> Grid:
    rows = tuple(
        (
            f"{hour:02d}:00",
            POWER.format(hours["array_power_w"][hour]),
            ENERGY.format(hours["battery_energy_j"][hour]) if hours["battery_energy_j"][hour] else "0",
            POWER.format(hours["left_for_radio_w"][hour]),
            f"{hours['satisfied_users'][hour]:,}",
        )
        for hour in range(0, 24, 6)
    )
    return Grid(("hour from", "array", "battery", "left for radio", "users"), rows)


def users_plots(hours: Hours) -> tuple[Plot, ...]:
    def to_midnight(label: str, values: FloatArray) -> Series:
        return Series(label, np.append(hours["hour"], 24), np.append(values, values[-1]), style="step")

    left = to_midnight("Left for the radio", hours["left_for_radio_w"] / 1e3)
    users = to_midnight("Users served", hours["satisfied_users"].astype(float))
    return (
        Plot("radio", "Power left for the radio", SOLAR_TIME, "Power (kW)", (left,)),
        Plot("users", "Users who get their rate", SOLAR_TIME, "Users", (users,)),
    )


def sizing_grid(day: Day) -> tuple[Grid, ...]:
    """What this wind needs, beside the most that the ship carries."""
    platform, rows = day.platform, []

    def row(label: str, load: float, design: Design) -> tuple[str, ...]:
        mass = MASS.format(float(platform.mass(design.area, design.battery)))
        return label, POWER.format(load), AREA.format(design.area), ENERGY.format(design.battery), mass

    if day.required:
        rows.append(row(f"needed at {SPEED.format(day.wind)}", day.load, day.required))
    if platform.floats and not day.frontier.dark:
        given = platform.area is not None and platform.battery is not None
        rows.append(row("yours" if given else "the most that fits", day.sustained, day.strongest))
    limits = ("room and lift allow", "", AREA.format(platform.max_area), "", MASS.format(platform.lift))
    return (Grid(("", "power", "array", "battery", "total mass"), (*rows, limits)),) if rows else ()


def heading_text(day: Day, crosswise: Day) -> tuple[str, ...]:
    """The array's yield hangs on a heading that the wind sets, so say what the other axis would cost."""
    if not day.top_wind > 0 or crosswise.top_wind > 0.98 * day.top_wind:
        return ()
    held = SPEED.format(crosswise.top_wind) if crosswise.top_wind > 0 else "no wind"
    return (f"The hull is taken to lie east-west; facing north or south it holds {held}.",)


def night_text(day: Day) -> str:
    daylight = f"for {TIME.format(DAY - day.night)}" if day.night < DAY else "at no hour"
    below = f"lasts {TIME.format(day.ground_night)}" if day.ground_night else "never comes"
    return f"It sees the sun {daylight}; on the ground the night {below}."


def plots(day: Day, design: Design, load: float, flows: Flows) -> tuple[Plot, ...]:
    if day.frontier.dark or not day.platform.floats:
        return ()
    return (*day_plots(day, design, load, flows), *_trade(day))


def day_plots(day: Day, design: Design, load: float, flows: Flows) -> tuple[Plot, ...]:
    hours = SOLAR_TIMES / HOUR
    power = (
        Series("Array", hours, design.area * day.output / 1e3),
        Series("Load", hours, np.full(len(hours), load / 1e3), style="dashed"),
    )
    floor = np.full(len(hours), design.battery * (1 - day.platform.cells.depth))
    charge = (
        Series(
            "Stored" + ", height included" * bool(day.platform.height_store),
            hours,
            (floor + flows.stored) / KILOWATT_HOUR,
        ),
        Series("Lowest allowed", hours, floor / KILOWATT_HOUR, style="dashed"),
    )
    return (
        Plot("power", "Power through the day", SOLAR_TIME, "Power (kW)", power),
        Plot("battery", "Battery through the day", SOLAR_TIME, "Energy (kWh)", charge),
    )


def _trade(day: Day) -> tuple[Plot, ...]:
    """Every array and battery that just suffice, against those that the gas can lift."""
    platform = day.platform
    if not day.required or not day.load:
        return ()
    least = day.frontier.least_area(day.load)
    areas: FloatArray = np.geomspace(least, max(platform.max_area, 2 * least), 60)
    lifted = np.maximum(platform.lift - platform.mass(areas, 0), 0) * platform.battery_specific_energy
    series = (
        Series("Needed", areas, day.frontier.battery(areas, day.load) / KILOWATT_HOUR),
        Series("Can be lifted", areas, lifted / KILOWATT_HOUR, style="dashed"),
        Series("Chosen", [day.required.area], [day.required.battery / KILOWATT_HOUR], style="points"),
    )
    return (Plot("sizing", "Battery against array", "Array (m²)", "Battery (kWh)", series),)
