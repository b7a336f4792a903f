"""The power budget: from the wind, through propulsion, to what the radio may radiate."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hapagent.parameters.table import Table
from hapagent.parameters.units import SPEED
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.propulsion import airspeed_for_power
from hapagent.studies.air import GEOMETRIC
from hapagent.studies.asked import HOW_FAST, with_results
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.propulsion import curve_speeds
from hapagent.studies.radio.power import CIRCUIT_PARAMETERS, drawn_power, static_power, with_circuits
from hapagent.studies.radio.supply import (
    LOADS,
    SUPPLIES,
    balance,
    interval_text,
    platform_cautions,
    radiated_allowance,
    rf_interval,
    watts,
    with_platform,
    with_supply,
)
from hapagent.studies.ship import SHIP_PARAMETERS, build_ship, ship_envelope
from hapagent.studies.study import Options, Study
from hapagent.validators.check import Check
from hapagent.validators.gate import Admitted

Point = dict[str, Any]
_RF_KEYS = ("rf_budget_w", "rf_budget_low_w", "rf_budget_high_w")


def complete(table: Table, options: Options) -> Table:
    return with_circuits(with_platform(with_supply(table), options))


def envelope(table: Table, options: Options) -> Iterator[Check]:
    return ship_envelope(table)


def evaluate(table: Table, airspeed: float) -> Point:
    flight = balance(table, airspeed)
    budget = radiated_allowance(table, flight.committed)
    radio = float(drawn_power(table.values(), budget))
    point = {
        "airspeed_m_s": airspeed,
        "propulsion_power_w": flight.propulsion,
        "propulsion_margin_w": flight.margin,
        "comm_power_w": radio,
        "static_power_w": static_power(table.values()),
        "feasible": budget > 0,
    }
    if "platform_power" not in table:
        return {"platform_power_w": flight.committed + radio, **point, "transmit_power_w": budget}
    low, high = rf_interval(table, flight) or (None, None)
    spare = {"spare_power_w": table["platform_power"] - flight.committed - _radio_draw(table)}
    return point | dict(zip(_RF_KEYS, (budget, low, high), strict=True)) | spare


def strongest_wind(table: Table, radiated: float = 0.0) -> float | None:
    """The airspeed at which the radio, radiating so much, takes the last watt, if the map has it."""
    values = table.values()
    left = (
        values["platform_power"] - sum(values[name] for name in LOADS) - float(drawn_power(values, radiated))
    )
    if left <= 0 or radiated_allowance(table) <= 0:
        return None
    ship = build_ship(values)
    speed = float(airspeed_for_power(ship, left, values["air_density"], values["air_viscosity"]))
    return speed if speed <= ship.propeller.max_airspeed else None


def _own_power(table: Table) -> float:
    """What the radio radiates [W] where it has a power of its own beside the platform's; else nil."""
    own = radiated_allowance(table.without("platform_power"))
    return own if 0 < own < np.inf else 0.0


def _radio_draw(table: Table) -> float:
    own = _own_power(table)
    return float(drawn_power(table.values(), own)) if own else 0.0


def _limits(table: Table) -> Point:
    wind, own = strongest_wind(table), _own_power(table)
    return {"max_airspeed_m_s": wind, "top_wind_m_s": strongest_wind(table, own) if own else wind}


def run(admitted: Admitted, options: Options) -> Outcome:
    table = admitted.table
    shown = curve_speeds(table.without("airspeed"))["airspeed"]
    limit = _limits(table) if "platform_power" in table else {}
    if "airspeed" in table:
        point = evaluate(table, table["airspeed"])
        headline, results, grid = _at_point(table, point), point | limit, _ledger(table, point)
    else:
        curve = [evaluate(table, speed) for speed in shown.tolist()]
        headline, results, grid = _along_curve(table, curve), {"curve": curve} | limit, _curve_grid(curve)
    plot = _plot(table, np.linspace(0, max(shown[-1], table.get("airspeed") or 0), 51))
    return Outcome(headline, results, (grid,), cautions=platform_cautions(table), plots=(plot,))


def _at_point(table: Table, point: Point) -> str:
    at = f"At {SPEED.format(point['airspeed_m_s'])}"
    if radiated_allowance(table.without("platform_power")) <= 0:
        needs = watts(point["static_power_w"])
        return f"The radio cannot transmit on {watts(table['comm_power'])}: its circuits alone take {needs}."
    if "platform_power" not in table:
        margin = point["propulsion_margin_w"]
        needs = watts(point["platform_power_w"]) + (f" (±{watts(margin)})" if margin else "")
        return f"{at} the platform needs {needs} for its radio to radiate {watts(point['transmit_power_w'])}."
    supply, lacking = watts(table["platform_power"]), point["static_power_w"] - point["comm_power_w"]
    budget, low, high = (point[key] for key in _RF_KEYS)
    if budget <= 0:
        hope = " That is within propulsion's error bound." if high is not None and high > 0 else ""
        return f"{at}, {supply} is {watts(lacking)} short of running the radio.{hope} It {_reach(table)}"
    doubt = " Propulsion's error could take all of it." if low is not None and low <= 0 else ""
    return f"{at}, {supply} leaves an RF budget of {watts(budget)}{interval_text(low, high)}.{doubt}"


def _reach(table: Table) -> str:
    """What the platform's power does, as a sentence without its subject."""
    if wind := strongest_wind(table):
        radiating = ""
        if own := _own_power(table):
            full = strongest_wind(table, own)
            held = f"up to {SPEED.format(full)}" if full else "in none"
            radiating = f", and radiating {watts(own)} {held}"
        return f"keeps the radio on in winds up to {SPEED.format(wind)}{radiating}."
    if evaluate(table, 0.0)["feasible"]:
        return "keeps the radio on in any wind that the efficiency map covers."
    return "does not run the radio even in still air."


def _along_curve(table: Table, curve: list[Point]) -> str:
    if "platform_power" in table:
        return f"{watts(table['platform_power'])} {_reach(table)}"
    return _at_point(table, curve[len(curve) // 2])


def _ledger(table: Table, point: Point) -> Grid:
    supply = table.get("platform_power") or point["platform_power_w"]
    margin, loads = point["propulsion_margin_w"], sum(table[name] for name in LOADS)
    spare = supply - point["propulsion_power_w"] - loads - point["comm_power_w"]
    lines = {
        "platform": supply,
        "propulsion" + (f" (±{watts(margin)})" if margin else ""): point["propulsion_power_w"],
        "payload and standby": loads,
        **({"spare, above the radio's cap": spare} if spare > 1e-9 * supply else {}),
        "left for the radio": point["comm_power_w"],
        "its circuits": point["static_power_w"],
        "RF budget": max(point.get("rf_budget_w") or point.get("transmit_power_w", 0), 0),
    }
    return Grid(("", "power"), tuple((name, watts(power)) for name, power in lines.items()))


def _curve_grid(curve: list[Point]) -> Grid:
    columns = {"propulsion": "propulsion_power_w"} | (
        {"platform": "platform_power_w"}
        if "platform_power_w" in curve[0]
        else dict(zip(("RF budget", "at least", "at most"), _RF_KEYS, strict=True))
    )
    rows = tuple(
        (SPEED.format(p["airspeed_m_s"]), *("" if p[k] is None else watts(p[k]) for k in columns.values()))
        for p in curve
    )
    return Grid(("airspeed", *columns), rows)


def _plot(table: Table, speeds: FloatArray) -> Plot:
    curve = [evaluate(table, speed) for speed in speeds.tolist()]

    def kilowatts(key: str) -> FloatArray:
        return np.array([point[key] for point in curve], dtype=float) / 1e3

    if "platform_power" in table:
        title, (power, low, high) = "RF budget", (np.maximum(kilowatts(key), 0) for key in _RF_KEYS)
    else:
        title, power, margin = (
            "Platform power",
            kilowatts("platform_power_w"),
            kilowatts("propulsion_margin_w"),
        )
        low, high = power - margin, power + margin
    series = Series(title, speeds, power, None if np.isnan(low).all() else (low, high))
    return Plot("budget", f"{title} against the wind", "Airspeed (m/s)", "Power (kW)", (series,))


_STUDY = Study(
    name="budget",
    summary="What propulsion leaves for the radio, or the platform power that a radio needs.",
    parameters=("altitude", "airspeed", *SUPPLIES, *LOADS, *CIRCUIT_PARAMETERS, *SHIP_PARAMETERS[1:]),
    complete=complete,
    envelope=envelope,
    run=run,
    main_result="rf_budget_w",
    options=(GEOMETRIC,),
    examples=(
        "hapagent solve budget --platform-power 25kW --airspeed 18",
        "hapagent solve budget --platform-power 25kW --payload-power 1kW --standby-power 500W",
        "hapagent solve budget --transmit-power 200W --airspeed 20",
    ),
    equations=(
        "P_HAP = P_com + P_prop + P_payload + P_standby",
        "P_com = ξ Σ‖b_k‖² + P_t,  P_t = N_t P_RFC + P_LO + P_BB,  ξ = 1/η_PA",
        "P_tot = (P_HAP − P_prop − P_payload − P_standby − P_t) / ξ",
    ),
    cues={
        r"\b(rf|power|radio|comm\w*) budget\b": 3,
        r"\b(left|leaves?|remains?|remaining|spare|available)( over)? (for|to) (the |my )?"
        r"(radio|comm\w*|rf|transmi\w+)": 3,
        r"\b(rf|transmit|radiated) power\b|\bradiat(e|ing)\b": 2,
        r"\b(radio|comms?|communications?)\b": 1,
        r"\b(left|leftover|remain\w*|budget)\b": 1,
        rf"^(?=.*\b({HOW_FAST})\b)(?=.*\b(total|payload|avionics|standby)\b)(?=.*\d ?(k?W|hp)\b)": 1,
    },
    unnamed=("altitude", "airspeed", "platform_power", "hull_volume"),
    groups=("hull", "radio"),
    curve=curve_speeds,
)
STUDY = with_results(
    _STUDY,
    {
        "rf_budget_w": r"(?:rf|transmit|radiated) (?:budget|power)",
        "platform_power_w": r"(?:platform|total) power",
        "propulsion_power_w": r"propulsion power",
        "comm_power_w": r"comm\w* power",
        "spare_power_w": r"(?:left|leaves?|remains?|spare|available)(?: over)? for (?:the |my |a )?payload"
        r"|payload power",
        "top_wind_m_s": HOW_FAST,
    },
    needs="the platform's power",
)
