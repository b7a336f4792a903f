"""Propulsion: the power for an airspeed, the airspeed for a power, or the whole curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hapagent.engine.solve import Result, plain
from hapagent.models.air import GEOMETRIC
from hapagent.models.airship import FLOWN_DRAG, PAPERS_DRAG, REPLACING, SHIP_PARAMETERS, sets_airspeed
from hapagent.models.relation import Model
from hapagent.models.vehicle import VEHICLE, is_aircraft
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.numbers import format_number
from hapagent.parameters.options import Options
from hapagent.parameters.parameter import PAPER
from hapagent.parameters.table import Table
from hapagent.parameters.units import FORCE, POWER, SPEED, watts
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.propulsion import BOUND_MIN_AIRSPEED
from hapagent.studies.outcome import Deferred, Grid, Outcome, Plot, Series
from hapagent.studies.study import Study
from hapagent.studies.words import altitude_text, sentence

CURVE_TOP = 25.0  # m/s, where no efficiency map sets the end of the curve
#: The isolated-propeller efficiency that the paper's 8,367.3 W gap to the older model implies at 25 m/s.
ISOLATED_EFFICIENCY = 0.81
_RESULTS = ("airspeed", "propulsion_power", "drag", "propeller_efficiency")

Point = dict[str, Any]


def wants(table: Table, options: Options) -> list[str]:
    names = (*_RESULTS, "relative_uncertainty")
    return (
        list(names)
        if sets_airspeed(table) or is_aircraft(table, options)
        else [f"{name}(airspeed)" for name in names[1:]]
    )


def curve_speeds(model: Model, at_least: float = 0.0) -> FloatArray:
    top, least = float(model.at("map_end")), float(model.at("least_airspeed"))
    if least:
        return np.linspace(least, max(2 * least, at_least), 25)
    top = max(top if np.isfinite(top) else CURVE_TOP, at_least)
    return np.linspace(top / 25, top, 25)


def five_speeds(model: Model) -> dict[str, FloatArray]:
    return {"airspeed": curve_speeds(model)[4::5]}


def along(model: Model, names: Sequence[str], speeds: FloatArray) -> list[Point]:
    """These quantities by key, at each airspeed."""
    columns = np.broadcast(*(model.at(name, airspeed=speeds) for name in names))
    return [
        {CATALOGUE[name].key: plain(value) for name, value in zip(names, row, strict=True)} for row in columns
    ]


def present(result: Result) -> Outcome:
    model, point = result.model, result.numbers
    speeds = curve_speeds(model, point.get("airspeed_m_s", 0))
    where = f" at {altitude_text(result.table['altitude'])}" if "altitude" in result.table else ""
    results: Point
    if "airspeed_m_s" in point:
        constant = model.at("propulsion_power", propeller_efficiency=ISOLATED_EFFICIENCY)
        results, rows, named = {"constant_efficiency_power_w": float(constant)}, [point], [point]
        bound = point["relative_uncertainty"]
    else:
        curve = along(model, _RESULTS, speeds)
        bound = plain(model.at("relative_uncertainty", airspeed=speeds[14]))
        results, rows, named = (
            {"curve": curve, "relative_uncertainty": bound},
            curve[4::5],
            [curve[14], curve[-1]],
        )
    pairs = [(POWER.format(each["propulsion_power_w"]), SPEED.format(each["airspeed_m_s"])) for each in named]
    needs = " and ".join(f"{power} at {speed}" for power, speed in pairs)
    headline = f"Propulsion{where} needs {needs}."
    if any(found.search.given and found.search.unknowns == ("airspeed",) for found in result.found):
        headline = sentence(f"{where}, {pairs[0][0]} of propulsion holds {pairs[0][1]}".strip(", "))
    if PAPERS_DRAG in result.table.rows:
        speed = named[-1]["airspeed_m_s"]
        flown = float(model.at("propulsion_power", airspeed=speed, tail_factor=FLOWN_DRAG.value))
        results["flown_drag_power_w"] = flown
        headline += f" With the drag of flown airships, {pairs[-1][1]} would take {watts(flown)}."
    return Outcome(
        headline,
        results,
        (_grid(rows),),
        (*drag_caution(model.table), *efficiency_caution(model)),
        Deferred(lambda: _plots(model, speeds)),
    )


def drag_caution(table: Table) -> tuple[str, ...]:
    if PAPERS_DRAG not in table.rows:
        return ()
    return (
        f"The paper takes drag as {PAPERS_DRAG.value} times the bare hull's. Flown airships have about "
        f"{FLOWN_DRAG.value} (1.4 to 2.6); set --tail-factor.",
    )


def efficiency_caution(model: Model, **place: float) -> tuple[str, ...]:
    """Where an airship's propeller efficiency comes from, and how far to trust it."""
    table = model.table
    if is_aircraft(table, model.options):
        return ()
    given = [row.parameter.label for row in table if row.origin != "derived" and row.name in REPLACING]
    if given:
        return (f"The {given[0]} is held constant, so no error bound applies.",)
    whose = "your fitted map" if "map_c" in table else f"the CFD fit of {PAPER}"
    bound = float(model.at("map_bound", **place))
    if np.isnan(bound):
        doubt = "has no known error for this ship" if "map_c" in table else "was made for their ship at 20 km"
        return (f"Propeller efficiency is assumed: {whose} {doubt}, so no error bound applies.",)
    slowest = max(BOUND_MIN_AIRSPEED, table.get("map_min_airspeed") or 0)
    return (
        f"Propellers follow {whose}. From {slowest:g} to {float(model.at('map_end')):g} m/s, power is within "
        f"±{bound:.1%} of computed flow, not of flight.",
    )


def _grid(points: list[Point]) -> Grid:
    rows = tuple(
        (
            SPEED.format(point["airspeed_m_s"]),
            FORCE.format(point["drag_n"], 2),
            f"{point['propeller_efficiency']:.1%}",
            f"{format_number(point['propulsion_power_w'] / 1e3, keep_zeros=True)} kW",
        )
        for point in points
    )
    return Grid(("airspeed", "drag", "propeller", "power"), rows)


def _plots(model: Model, speeds: FloatArray) -> tuple[Plot, ...]:
    power, efficiency, bound = (
        model.at(name, airspeed=speeds) + 0 * speeds
        for name in ("propulsion_power", "propeller_efficiency", "relative_uncertainty")
    )
    power, ratio = power / 1e3, efficiency / ISOLATED_EFFICIENCY
    band = None if np.isnan(bound).all() else (power * (1 - bound), power * (1 + bound))
    installed, alone = "Installed propellers", f"Constant {ISOLATED_EFFICIENCY:.0%} efficiency"
    powers = Series(installed, speeds, power, band), Series(alone, speeds, power * ratio, style="dashed")
    constant = Series(alone, speeds, np.full_like(speeds, 100 * ISOLATED_EFFICIENCY), style="dashed")
    deviation, axis = Series(alone, speeds, 100 * (ratio - 1)), "Airspeed (m/s)"
    return (
        Plot("power", "Propulsion power", axis, "Power (kW)", powers),
        Plot(
            "efficiency",
            "Propeller efficiency",
            axis,
            "Efficiency (%)",
            (Series(installed, speeds, 100 * efficiency), constant),
        ),
        Plot("deviation", "Error of a constant efficiency", axis, "Deviation in power (%)", (deviation,)),
    )


STUDY = Study(
    name="propulsion",
    summary="Drag and power against airspeed, or the airspeed that a power holds.",
    parameters=(
        "altitude",
        "airspeed",
        "propulsion_power",
        *SHIP_PARAMETERS,
        "drag_coefficient",
        "wing_span",
        "wing_area",
        "total_mass",
    ),
    wants=wants,
    present=present,
    main_result="propulsion_power_w",
    own_options=(VEHICLE, GEOMETRIC),
    examples=(
        "hapagent solve propulsion --altitude 20km --airspeed 25",
        "hapagent solve propulsion --propulsion-power 20kW",
        "hapagent solve propulsion --hull-length 160 --propeller-efficiency 78%",
    ),
    groups=("hull",),
    curve=five_speeds,
    results=(
        "propulsion_power_w",
        "drag_n",
        "airspeed_m_s",
        "propeller_efficiency",
    ),
    needs="the propulsion power",
)
