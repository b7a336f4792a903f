"""The power budget: from the wind, through propulsion, to what the radio may radiate."""

import numpy as np

from hapagent.engine.solve import Result
from hapagent.models.air import GEOMETRIC
from hapagent.models.airship import SHIP_PARAMETERS, sets_airspeed
from hapagent.models.budget import CIRCUIT_PARAMETERS, LOADS, SUPPLIES
from hapagent.models.relation import Model
from hapagent.models.vehicle import VEHICLE
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.parameters.units import SPEED, watts
from hapagent.solvers.arrays import FloatArray
from hapagent.studies.outcome import Deferred, Grid, Outcome, Plot, Series
from hapagent.studies.propulsion import Point, along, drag_caution, efficiency_caution, five_speeds
from hapagent.studies.study import Study

_FLIGHT = ("airspeed", "propulsion_power", "propulsion_margin", "radio_power", "static_power", "radio_on")
_RF_KEYS = ("rf_budget_w", "rf_budget_low_w", "rf_budget_high_w")


def _at_one_wind(supplied: bool) -> tuple[str, ...]:
    if supplied:
        return (*_FLIGHT, "rf_budget", "rf_budget_low", "rf_budget_high", "spare_power")
    return ("platform_power", *_FLIGHT, "transmit_power")


def wants(table: Table, options: Options) -> list[str]:
    """A propulsion power that is given is a plain load, with no wind behind it."""
    names, is_load = _at_one_wind("platform_power" in table), "propulsion_power" in table
    winds = ("radio_cutoff_wind", "top_wind") * (
        "platform_power" in table and not is_load and "drag" not in table
    )
    if sets_airspeed(table):
        return [*(name for name in names if name != "airspeed" or not is_load or name in table), *winds]
    return [*(f"{name}(airspeed)" for name in names if name != "airspeed"), *winds]


def present(result: Result) -> Outcome:
    model, point = result.model, result.numbers
    supplied, speeds = "platform_power" in result.table, five_speeds(model)["airspeed"]
    if "propulsion_power_w" in point:
        headline, results, grid = _at_point(model, point), {}, _ledger(model.table, point)
    else:
        curve = along(model, _at_one_wind(supplied), speeds)
        headline = (
            f"{watts(model.table['platform_power'])} {_reach(model)}"
            if supplied
            else _at_point(model, curve[2])
        )
        results, grid = {"curve": curve}, _curve_grid(curve)
    winds = np.linspace(float(model.at("least_airspeed")), max(speeds[-1], point.get("airspeed_m_s", 0)), 51)
    plots = Deferred(lambda: (_plot(model, winds, supplied),))
    return Outcome(headline, results, (grid,), platform_cautions(model), plots)


def interval_text(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None or low == high else f" ({watts(low)} to {watts(high)})"


def platform_cautions(model: Model) -> tuple[str, ...]:
    unstated = [row.parameter.flag for row in model.table if row.name in LOADS and row.origin == "assumed"]
    loads = [f"A real platform has other loads, taken as nil here: set {' and '.join(unstated)}."]
    return (*drag_caution(model.table), *efficiency_caution(model), *(loads if unstated else []))


def _at_point(model: Model, point: Point) -> str:
    table, speed = model.table, point.get("airspeed_m_s")
    at = (
        f"With {watts(point['propulsion_power_w'])} of propulsion"
        if speed is None
        else f"At {SPEED.format(speed)}"
    )
    if "comm_power" in table and model.at("radio_limit") <= 0:
        needs = watts(point["static_power_w"])
        return f"The radio cannot transmit on {watts(table['comm_power'])}: its circuits alone take {needs}."
    if "platform_power_w" in point:
        margin = point["propulsion_margin_w"]
        needs = watts(point["platform_power_w"]) + (f" (±{watts(margin)})" if margin else "")
        return f"{at} the platform needs {needs} for its radio to radiate {watts(point['transmit_power_w'])}."
    supply, lacking = watts(table["platform_power"]), point["static_power_w"] - point["radio_power_w"]
    budget, low, high = (point[key] for key in _RF_KEYS)
    if budget <= 0:
        hope = " That is within propulsion's error bound." if high is not None and high > 0 else ""
        reach = f" It {_reach(model)}" if "top_wind" in table else ""
        return f"{at}, {supply} is {watts(lacking)} short of running the radio.{hope}{reach}"
    doubt = " Propulsion's error could take all of it." if low is not None and low <= 0 else ""
    return f"{at}, {supply} leaves an RF budget of {watts(budget)}{interval_text(low, high)}.{doubt}"


def _reach(model: Model) -> str:
    """What the platform's power does, as a sentence without its subject."""
    wind, full, own = (model.table[name] for name in ("radio_cutoff_wind", "top_wind", "radio_limit"))
    if wind > 0:
        held = f"up to {SPEED.format(full)}" if full > 0 else "in none"
        radiating = f", and radiating {watts(own)} {held}" if own < np.inf else ""
        beyond = " That extrapolates the efficiency map." * bool(
            wind > model.at("map_end") and "hull_volume" in model.table
        )
        return f"keeps the radio on in winds up to {SPEED.format(wind)}{radiating}.{beyond}"
    if model.at("radio_on", airspeed=model.at("least_airspeed")):
        return "keeps the radio on in any wind that the model covers."
    return "does not run the radio even in still air."


def _ledger(table: Table, point: Point) -> Grid:
    supply, margin = table["platform_power"], point["propulsion_margin_w"]
    spare = supply - table["committed_power"] - point["radio_power_w"]
    lines = {
        "platform": supply,
        "propulsion" + (f" (±{watts(margin)})" if margin else ""): point["propulsion_power_w"],
        "payload and standby": table["committed_power"] - point["propulsion_power_w"],
        **({"spare, above the radio's cap": spare} if spare > 1e-9 * supply else {}),
        "left for the radio": point["radio_power_w"],
        "its circuits": point["static_power_w"],
        "RF budget": max(table["rf_budget"], 0),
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


def _plot(model: Model, speeds: FloatArray, supplied: bool) -> Plot:
    def kilowatts(name: str) -> FloatArray:
        return model.at(name, airspeed=speeds) / 1e3 + 0 * speeds

    if supplied:
        title, (power, low, high) = "RF budget", (np.maximum(kilowatts(key[:-2]), 0) for key in _RF_KEYS)
    else:
        title, power, margin = "Platform power", kilowatts("platform_power"), kilowatts("propulsion_margin")
        low, high = power - margin, power + margin
    series = Series(title, speeds, power, None if np.isnan(low).all() else (low, high))
    return Plot("budget", f"{title} against the wind", "Airspeed (m/s)", "Power (kW)", (series,))


STUDY = Study(
    name="budget",
    summary="What propulsion leaves for the radio, or the platform power that a radio needs.",
    parameters=("altitude", "airspeed", *SUPPLIES, *LOADS, *CIRCUIT_PARAMETERS, *SHIP_PARAMETERS),
    wants=wants,
    present=present,
    renamed={"radio_power": "comm_power", "radio_on": "feasible", "radio_cutoff_wind": "max_airspeed"},
    main_result="rf_budget_w",
    own_options=(VEHICLE, GEOMETRIC),
    examples=(
        "hapagent solve budget --platform-power 25kW --airspeed 18",
        "hapagent solve budget --platform-power 25kW --payload-power 1kW --standby-power 500W",
        "hapagent solve budget --transmit-power 200W --airspeed 20",
    ),
    groups=("hull", "radio"),
    curve=five_speeds,
    results=(
        "rf_budget_w",
        "platform_power_w",
        "propulsion_power_w",
        "comm_power_w",
        "spare_power_w",
        "top_wind_m_s",
    ),
    needs="the platform's power",
)
