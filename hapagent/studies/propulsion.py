"""Propulsion: the power for an airspeed, the airspeed for a power, or the whole curve."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hapagent.parameters.numbers import format_number
from hapagent.parameters.table import Table
from hapagent.parameters.units import FORCE, POWER, SPEED
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.propulsion import EfficiencyMap, airspeed_for_power, propulsion
from hapagent.studies.air import GEOMETRIC, air_values
from hapagent.studies.asked import HOW_FAST, with_results
from hapagent.studies.hull import DIMENSIONS, third_dimension
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.ship import (
    SHIP_PARAMETERS,
    build_ship,
    check_airspeed,
    efficiency_caution,
    power_bound,
    ship_envelope,
    with_ship,
)
from hapagent.studies.study import Options, Study, Values
from hapagent.studies.words import altitude_text
from hapagent.validators.check import Check, require
from hapagent.validators.consistency import check_consistency
from hapagent.validators.gate import Admitted

CURVE_TOP = 25.0  # m/s, where no efficiency map sets the end of the curve
#: The isolated-propeller efficiency that the paper's 8,367.3 W gap to the older model implies at 25 m/s.
ISOLATED_EFFICIENCY = 0.81


def envelope(table: Table, options: Options) -> Iterator[Check]:
    yield from ship_envelope(table)
    if "airspeed" in table and "propulsion_power" in table:
        yield Check("one unknown", "fail", "Airspeed and propulsion power fix each other. Give one of them.")


def evaluate(values: Values) -> dict[str, Floats]:
    """The operating point that the airspeed, or else the power, sets."""
    ship, air = build_ship(values), (values["air_density"], values["air_viscosity"])
    speed = (
        values["airspeed"]
        if "airspeed" in values
        else airspeed_for_power(ship, values["propulsion_power"], *air)
    )
    flight = propulsion(ship, speed, *air)
    return {
        "airspeed_m_s": speed,
        "propulsion_power_w": flight.power,
        "drag_n": flight.drag,
        "propeller_efficiency": flight.propeller_efficiency,
    }


def run(admitted: Admitted, options: Options) -> Outcome:
    table, values = admitted.table, admitted.table.values()
    ship = build_ship(values)
    point = (
        {k: float(v) for k, v in evaluate(values).items()}
        if values.keys() & {"airspeed", "propulsion_power"}
        else {}
    )
    speeds = _speeds(table, point.get("airspeed_m_s", 0))
    air = values["air_density"], values["air_viscosity"]
    power = propulsion(ship, speeds, *air).power
    isolated = replace(ship, propeller=EfficiencyMap(ISOLATED_EFFICIENCY))
    outcome = _at_point(table, point) if point else _along_curve(table, speeds)
    if point:
        constant = propulsion(isolated, point["airspeed_m_s"], *air).power
        outcome.results["constant_efficiency_power_w"] = float(constant)
    rising = require(
        "power rises faster than airspeed",
        bool(np.all(np.isfinite(power)) and np.all(np.diff(power / speeds) > 0)),
        "The power curve is not superlinear, so the efficiency map is not credible. Fit it again.",
    )
    return replace(
        outcome,
        checks=(*outcome.checks, rising),
        cautions=(efficiency_caution(table),),
        plots=_plots(table, speeds, power, propulsion(isolated, speeds, *air).power),
    )


def _at_point(table: Table, point: dict[str, float]) -> Outcome:
    speed, bound = point["airspeed_m_s"], power_bound(table, point["airspeed_m_s"])
    where, power = altitude_text(table["altitude"]), POWER.format(point["propulsion_power_w"])
    checks: tuple[Check, ...] = ()
    if "airspeed" in table:
        headline = f"Propulsion at {where} needs {power} at {SPEED.format(speed)}{_plus_minus(bound)}."
    else:
        headline = f"At {where}, {power} of propulsion holds {SPEED.format(speed)}."
        flown = Table(
            (table.row("altitude"), replace(table.row("altitude"), name="airspeed", value=speed, source=None))
        )
        checks = (*check_airspeed(table, speed), *check_consistency(flown))
    return Outcome(headline, {**point, "relative_uncertainty": bound}, (_grid([point]),), checks)


def _along_curve(table: Table, speeds: FloatArray) -> Outcome:
    columns = evaluate({**table.values(), "airspeed": speeds})
    curve = [dict(zip(columns, map(float, row), strict=True)) for row in np.broadcast(*columns.values())]
    cruise, top = curve[14], curve[-1]
    bound = power_bound(table, cruise["airspeed_m_s"])
    needs = " and ".join(
        f"{POWER.format(point['propulsion_power_w'])} at {SPEED.format(point['airspeed_m_s'])}"
        for point in (cruise, top)
    )
    headline = f"Propulsion at {altitude_text(table['altitude'])} needs {needs}{_plus_minus(bound)}."
    return Outcome(headline, {"curve": curve, "relative_uncertainty": bound}, (_grid(curve[4::5]),))


def _plus_minus(bound: float | None) -> str:
    return "" if bound is None else f" (±{bound:.1%})"


def _grid(points: list[dict[str, float]]) -> Grid:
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


def _plots(table: Table, speeds: FloatArray, power: FloatArray, isolated: FloatArray) -> tuple[Plot, ...]:
    bounds = np.array([power_bound(table, speed) or np.nan for speed in speeds])
    band = None if np.isnan(bounds).all() else (power * (1 - bounds) / 1e3, power * (1 + bounds) / 1e3)
    installed, alone = "Installed propellers", f"Constant {ISOLATED_EFFICIENCY:.0%} efficiency"
    efficiency = build_ship(table.values()).propeller(speeds)
    return (
        Plot(
            "power",
            "Propulsion power",
            "Airspeed (m/s)",
            "Power (kW)",
            (
                Series(installed, speeds, power / 1e3, band),
                Series(alone, speeds, isolated / 1e3, style="dashed"),
            ),
        ),
        Plot(
            "efficiency",
            "Propeller efficiency",
            "Airspeed (m/s)",
            "Efficiency (%)",
            (
                Series(installed, speeds, 100 * efficiency),
                Series(alone, speeds, np.full_like(speeds, 100 * ISOLATED_EFFICIENCY), style="dashed"),
            ),
        ),
        Plot(
            "deviation",
            "Error of a constant efficiency",
            "Airspeed (m/s)",
            "Deviation in power (%)",
            (Series(alone, speeds, 100 * (isolated / power - 1)),),
        ),
    )


def curve_speeds(table: Table) -> dict[str, FloatArray]:
    if "airspeed" in table or "propulsion_power" in table:
        return {}
    return {"airspeed": _speeds(table)[4::5]}


def _speeds(table: Table, at_least: float = 0.0) -> FloatArray:
    top = float(build_ship(table.values()).propeller.max_airspeed)
    top = top if np.isfinite(top) else max(CURVE_TOP, at_least)
    return np.linspace(top / 25, top, 25)


def vectorised(table: Table, swept: Values, options: Options) -> dict[str, Floats]:
    values: dict[str, Floats] = {**table.values(), **swept}
    if swept.keys() & set(DIMENSIONS):
        filled = [name for name in DIMENSIONS if table.row(name).origin in ("derived", "assumed")]
        values |= {name: third_dimension(name, values, table.values()) for name in filled}
    if "altitude" in swept:
        derived = air_values(swept["altitude"], options)
        values |= {name: value for name, value in derived.items() if not table.from_user(name)}
    return evaluate(values)


_STUDY = Study(
    name="propulsion",
    summary="Drag and power against airspeed, or the airspeed that a power holds.",
    parameters=("altitude", "airspeed", "propulsion_power", *SHIP_PARAMETERS[1:]),
    complete=with_ship,
    envelope=envelope,
    run=run,
    main_result="propulsion_power_w",
    options=(GEOMETRIC,),
    examples=(
        "hapagent solve propulsion --altitude 20km --airspeed 25",
        "hapagent solve propulsion --propulsion-power 20kW",
        "hapagent solve propulsion --hull-length 160 --propeller-efficiency 78%",
    ),
    equations=(
        "C_DV = (0.18 ε^0.3 + 0.27 ε^-1.2 + 1.08 ε^-2.7) / Re^(1/6),  ε = l/d,  Re = ρ V l / µ",
        "T = ½ ρ V² C_DV Ω^(2/3) K_F",
        "η_p = c − α V^-β, or a constant",
        "P = T V / (η_p η_m)",
    ),
    cues={
        r"\bpropulsi|\bdrag\b": 2,
        r"hold(ing)? (its )?(station|position)|station.?keep|stay (on station|put)": 1,
        r"\bhow fast\b|\bfastest\b": 2,
        r"how (much power|many (k?w|kilowatts|watts))\b|power (need|requir|curve)": 1,
        r"(top|max(imum)?) (air)?speed": 1,
    },
    unnamed=("altitude", "airspeed", "propulsion_power", "hull_volume", "air_density", "air_viscosity"),
    groups=("hull",),
    vectorised=vectorised,
    curve=curve_speeds,
)
STUDY = with_results(
    _STUDY,
    {
        "propulsion_power_w": r"power|how many (?:kW|(?:kilo)?watts)",
        "drag_n": r"drag|thrust",
        "airspeed_m_s": HOW_FAST,
        "propeller_efficiency": r"(?:propeller|propulsive) efficiency|how efficient \w+ (?:the )?prop\w*",
    },
    needs="the propulsion power",
)
