"""The kinds of vehicle, and the defaults that follow from the kind, the storage or a preset."""

from functools import partial

import numpy as np

from hapagent.models.relation import Model, When, relation
from hapagent.parameters.catalogue import aircraft
from hapagent.parameters.catalogue.energy import WATT_HOUR
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.roots import find_roots

VEHICLE = Option(
    "vehicle",
    "The kind of vehicle: an airship, unless a wing is described.",
    "text",
    choices=("airship", "aircraft", "balloon"),
)
PRESET = Option(
    "preset",
    "The hardware to assume: what has flown, or the best that designs project.",
    "text",
    "flown",
    ("flown", "advanced"),
)
STORAGE = Option("storage", "What stores the day's energy.", "text", "battery", ("battery", "fuel-cell"))
NO_BALLONETS = Option("no_ballonets", "A single-use airship, launched limp.")
DESIGN_OPTIONS = (VEHICLE, PRESET, STORAGE, NO_BALLONETS)
_WING = frozenset(each.name for each in aircraft.PARAMETERS)


def vehicle_of(table: Table, options: Options) -> str:
    return options["vehicle"] or ("aircraft" if any(row.name in _WING for row in table) else "airship")


def is_aircraft(table: Table, options: Options) -> bool:
    return vehicle_of(table, options) == "aircraft"


def is_buoyant(table: Table, options: Options) -> bool:
    return not is_aircraft(table, options)


#: `relation`, for physics that belongs to a kind of vehicle.
flight = partial(relation, options=(VEHICLE,))
of_airship, of_aircraft = partial(flight, when=is_buoyant), partial(flight, when=is_aircraft)
of_balloon = partial(flight, when=lambda table, options: options["vehicle"] == "balloon")


def wind_held(model: Model, power: Floats, least: Floats, most: Floats, **changes: Floats) -> FloatArray:
    """The airspeed [m/s] that a propulsion power [W] holds; inf above `most`, and NaN below `least`."""
    if not np.any(least):
        return model.where("propulsion_power", power, "airspeed", most, **changes)

    def excess(airspeed: Floats) -> FloatArray:
        return model.at("propulsion_power", airspeed=airspeed, **changes) / np.maximum(power, 1e-9) - 1

    low, high, _ = np.broadcast_arrays(least, most, power)
    with np.errstate(all="ignore"):
        speed = find_roots(excess, high, low, 1e-12)[0]
    return np.where(excess(least) > 0, np.nan, np.where(excess(most) < 0, np.inf, speed))


def assume(note: str, option: Option, when: When, **values: float) -> None:
    """Defaults that hold in place of the catalogue's. Of several for one quantity, the first counts."""
    for name, value in values.items():
        declare = relation(
            "", gives=name, options=(option,), when=when, note=note, origin="assumed", estimate=True
        )
        declare(partial(lambda number: np.float64(number), value))


# No regenerative fuel cell has flown. Its round trip is that of a ground test (NASA/TM-20205000357).
assume(
    "a regenerative fuel cell's",
    STORAGE,
    lambda table, options: options["storage"] == "fuel-cell",
    charge_efficiency=0.474**0.5,
    discharge_efficiency=0.474**0.5,
    depth_of_discharge=0.95,
)


@relation(
    "e = e_delivered / (DoD η_d)",
    gives="battery_specific_energy",
    options=(STORAGE,),
    when=lambda table, options: options["storage"] == "fuel-cell",
    note="of the fuel cell, as stored",
    estimate=True,
)
def _stored_in_fuel_cell(
    fuel_cell_specific_energy: Floats, depth_of_discharge: Floats, discharge_efficiency: Floats
) -> Floats:
    return fuel_cell_specific_energy / (depth_of_discharge * discharge_efficiency)


assume("there are none", NO_BALLONETS, lambda table, options: options["no_ballonets"], ballonet_factor=0)
# The power system is the baseline of Sharpe, Dewald and Hansman's study of solar aircraft.
assume(
    "the advanced preset",
    PRESET,
    lambda table, options: options["preset"] == "advanced",
    cell_efficiency=0.25,
    array_areal_density=0.28,
    battery_specific_energy=400 * WATT_HOUR,
    depth_of_discharge=0.85,
    envelope_areal_density=0.15,
    structure_factor=2,
)
assume("Zephyr S's cells, packed at 80%", VEHICLE, is_aircraft, battery_specific_energy=350 * WATT_HOUR)
assume(
    "thin-film cells, by the maker's data",
    VEHICLE,
    is_aircraft,
    cell_efficiency=0.25,
    array_areal_density=0.28,
)
assume("a slow propeller in clean air", VEHICLE, is_aircraft, propeller_efficiency=0.8)
