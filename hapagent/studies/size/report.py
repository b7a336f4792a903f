"""The words, tables and figures of the size study."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hapagent.engine.solve import Result
from hapagent.models.energy.sky import date_text
from hapagent.models.hull import DIMENSIONS
from hapagent.models.relation import Model
from hapagent.models.size import SPANS, VOLUMES, Sizing, is_season
from hapagent.models.wind.source import climatology
from hapagent.models.wind.year import Sky, fly_year
from hapagent.parameters.dates import MONTHS
from hapagent.parameters.table import Table, assumed_rows
from hapagent.parameters.units import AREA, ENERGY, LENGTH, MASS, SPEED, VOLUME, watts
from hapagent.solvers.energy.array import BAND_LENGTH, hull_radius
from hapagent.studies.energy.assumptions import with_range
from hapagent.studies.energy.report import CLIMATOLOGY_CAUTION, day_plots, wind_text
from hapagent.studies.outcome import Deferred, Grid, Outcome, Plot, Series
from hapagent.studies.wind.headline import percent
from hapagent.studies.words import altitude_text, latitude_text

LARGEST_HULL, LARGEST_SPAN = 200_000, 75  # m³ of the Hindenburg, and m of Helios


def present(result: Result) -> Outcome:
    assert result.model.run
    model, results, sizing = result.model, result.model.run.results, result.model.run.detail
    cautions = tuple(_cautions(model, sizing, results["feasible"]))
    if not results["feasible"]:
        return Outcome(_none_closes(model, sizing, results), results, cautions=cautions)
    table, day, design = sizing.table.with_defaults(assumed_rows("", wind_shape=2)), sizing.day, sizing.design
    year = fly_year(table, day.platform, Sky(table), climatology(table["latitude"], table["altitude"]))
    masses, powers = _masses(model, sizing), _powers(sizing)
    more = {
        "powers_w": powers,
        "structure_masses_kg": {
            name: mass for name, mass in masses.items() if name not in results["masses_kg"]
        },
        "year_availability": year.overall(year.shares),
        "monthly_availability": year.shares.tolist(),
    }
    headline = (
        f"The smallest {_kind(table)} for {_mission(model, sizing)} {_size(table)}. It weighs "
        f"{MASS.format(results['total_mass_kg'])} and flies at {altitude_text(table['altitude'])}"
        f"{', its best altitude' * (len(sizing.altitudes) > 1)}."
    )
    if "airspeed" in model.table:
        share = percent(year.overall(year.shares))
        cautions = (f"By the climatology, which errs low, it holds station {share} of the year.", *cautions)

    def figures() -> tuple[Plot, ...]:
        shares = Series("On station", np.arange(1.0, 13), 100 * year.shares, style="bars")
        return (
            _drawing(sizing),
            _bars("masses", "Mass", "Mass (kg)", masses),
            _bars(
                "powers",
                "Load on the hardest day",
                "Power (kW)",
                {name: power / 1e3 for name, power in powers.items()},
            ),
            *day_plots(day, design, day.load, day.flows(design, day.load)),
            Plot("availability", "Time on station, by the climatology", "Month", "On station (%)", (shares,)),
            *_by_altitude(sizing),
        )

    return Outcome(headline, results | more, (_budget(sizing, masses, powers),), cautions, Deferred(figures))


def assumptions(result: Result, outcome: Outcome) -> Outcome:
    assert result.model.run
    table = result.model.run.detail.table
    key, largest = ("wing_span_m", SPANS[1]) if "wing_span" in table else ("hull_volume_m3", VOLUMES[1])

    def merit(numbers: Any) -> float:
        return -math.log(numbers[key] or largest * numbers["closure"] ** 3)

    return with_range(outcome, result, {"altitude": table["altitude"]}, key, merit, "nothing closes")


def _kind(table: Table) -> str:
    return "aircraft" if "wing_span" in table else "airship"


def _size(table: Table) -> str:
    if "wing_span" in table:
        return f"spans {LENGTH.format(table['wing_span'])}, with {AREA.format(table['wing_area'])} of wing"
    length, diameter = (LENGTH.format(table[name]) for name in DIMENSIONS[:2])
    return f"is {length} × {diameter} ({VOLUME.format(table['hull_volume'])})"


def _hardest_day(sizing: Sizing) -> str:
    return f"{sizing.day.date.day} {MONTHS[sizing.day.date.month - 1]}"


def _mission(model: Model, sizing: Sizing) -> str:
    """`250 kg and 5 kW at 35° N all year, in a wind of 20 m/s`"""
    table = model.table
    when = "all year" if "day_of_year" not in table else f"on {_hardest_day(sizing)}"
    if is_season(model.options):
        when = f"through the {date_text(model.options).lower().split()[-1]}"
    if "airspeed" in table:
        wind = f"in {wind_text(table)}"
    else:
        wind = f"on station {table.row('availability'):value} of the time"
    payload = f"{MASS.format(table['payload_mass'])} and {watts(table['payload_power'])}"
    return f"{payload} at {latitude_text(table)} {when}, {wind},"


def _none_closes(model: Model, sizing: Sizing, results: dict[str, Any]) -> str:
    table, day, over = sizing.table, sizing.day, results["closure"]
    where = altitude_text(table["altitude"])
    nearest = (
        f"The nearest, at {where}, {_size(table)}; in {SPEED.format(day.wind)} on {_hardest_day(sizing)}"
    )
    cause = {
        "sunlight": f"On {_hardest_day(sizing)} no sunlight reaches its array",
        "top airspeed": f"Its top airspeed of {SPEED.format(day.platform.top_airspeed)} is too low",
        "array area": f"{nearest} it needs {over - 1:.0%} more array than it has room for",
        "lift": f"{nearest} it is {over - 1:.1%} too heavy",
    }[results["binding_limit"]]
    return f"No {_kind(table)} closes for {_mission(model, sizing).rstrip(',')}. {cause}."


def _masses(model: Model, sizing: Sizing) -> dict[str, float]:
    """The structure is given by its parts where it was built up from them."""
    masses, table = sizing.day.platform.masses(sizing.design), model.table
    if "ultimate_load_factor" in table or "seam_factor" in table:
        names = ("wing",) if "wing_span" in sizing.table else ("envelope", "fin", "ballonet", "gondola")
        parts = {name: float(model.at(f"{name}_mass", **sizing.vehicle)) for name in names}
        rest = "tail, pod, margin" if "wing" in parts else "seams"
        return parts | {rest: masses.pop("structure") - sum(parts.values())} | masses
    return masses


def _powers(sizing: Sizing) -> dict[str, float]:
    loads = {name: sizing.table.get(f"{name}_power") for name in ("payload", "standby", "comm")}
    return {"propulsion": sizing.day.propulsion_power} | {
        name: power for name, power in loads.items() if power
    }


def _budget(sizing: Sizing, masses: dict[str, float], powers: dict[str, float]) -> Grid:
    sizes = {"array": AREA.format(sizing.design.area), "battery": ENERGY.format(sizing.design.battery)}
    sizes |= {
        "payload": watts(powers.get("payload", 0)),
        "drive": f"{watts(powers['propulsion'])} in {SPEED.format(sizing.day.wind)}",
    }
    total = sum(masses.values())
    rows = tuple(
        (name, MASS.format(mass), f"{mass / total:.0%}", sizes.get(name, ""))
        for name, mass in masses.items()
        if mass
    )
    return Grid(("", "mass", "share", ""), rows)


def _cautions(model: Model, sizing: Sizing, closes: bool) -> Iterator[str]:
    table, given = sizing.table, model.table
    if closes and ("day_of_year" not in given or is_season(model.options)):
        yield f"The hardest day is {_hardest_day(sizing)}."
    if "airspeed" not in given:
        yield f"{CLIMATOLOGY_CAUTION} Give a local wind with --airspeed."
    elif len(sizing.altitudes) > 1:
        yield "One wind from 17 to 25 km favours flying low. Set --altitude, or leave --airspeed out."
    if not closes:
        yield "Try a lighter payload, a season, less wind or availability, or --preset advanced."
        return
    if (table.get("hull_volume") or 0) > LARGEST_HULL or (table.get("wing_span") or 0) > LARGEST_SPAN:
        yield f"No {_kind(table)} of its kind this large has flown, so its structure is an extrapolation."
    if "hull_volume" in table and sizing.day.wind > model.at("map_end"):
        yield "The wind is beyond the propellers' efficiency map, so their efficiency is an extrapolation."
    yield "The structure is an estimate. Nothing is kept in hand for ageing."


def _bars(name: str, title: str, label: str, values: dict[str, float]) -> Plot:
    return Plot(name, title, "", label, (Series(title, list(values), list(values.values()), style="bars"),))


def _drawing(sizing: Sizing) -> Plot:
    """An airship from the side, or a wing from above."""
    table, filled = sizing.table, sizing.design.area / sizing.day.platform.max_area
    if "wing_span" in table:
        half, chord = table["wing_span"] / 2, table["wing_area"] / table["wing_span"]
        x, y = np.repeat([[-1, 1, 1, -1, -1], [0, 0, 1, 1, 0]], 3, axis=1)  # few points would be marked
        cells = half * sizing.design.area / table["wing_area"]
        body = Series("Wing", half * x, chord * y), Series("Array", cells * x, chord * y, style="dashed")
        return Plot(
            "drawing", "The wing from above, to scale", "Span (m)", "Chord (m)", body, equal_axes=True
        )
    length, diameter, volume = (table[name] for name in DIMENSIONS)
    turn = np.linspace(0, 2 * np.pi, 241)
    side = np.sign(np.sin(turn)) * hull_radius(length, diameter, volume, np.cos(turn))
    along = BAND_LENGTH * np.concatenate([np.linspace(-1, 1, 41), np.linspace(1, -1, 41), [-1]])
    lower = np.cos(np.radians(min(table["array_arc"], 180) / 2))
    band = hull_radius(length, diameter, volume, along) * np.repeat([1, lower, 1], [41, 41, 1])
    body = (
        Series("Hull", length / 2 * (1 + np.cos(turn)), side),
        Series(f"Band of cells, {filled:.0%} covered", length / 2 * (1 + along), band),
    )
    return Plot(
        "drawing", "The hull from the side, to scale", "Length (m)", "Height (m)", body, equal_axes=True
    )


def _by_altitude(sizing: Sizing) -> Iterator[Plot]:
    closes = sizing.tried.need <= 1
    if closes.sum() > 1:
        label = "Span (m)" if "wing_span" in sizing.table else "Volume (m³)"
        series = Series("Smallest", sizing.altitudes[closes] / 1e3, sizing.tried.size[closes])
        yield Plot("altitudes", "Size against altitude", "Altitude (km)", label, (series,))
