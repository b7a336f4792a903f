"""The end of the chain: from the power that is left each hour to the users who get their rate."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from hapagent.models.radio import RADIO_PARAMETERS, check_radio, radio_inputs, satisfied_users
from hapagent.models.relation import Model
from hapagent.models.users import SEED, USERS
from hapagent.outputs import Output
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.validators.check import Check

RADIO = Option(
    "radio",
    "Give the radio what power is left, and count the users served. --users or a radio value implies it.",
)
HOURLY = Option("hourly", "Write every hour's power, battery and users to this CSV file.", "output")
SERVICE_OPTIONS = (RADIO, USERS, SEED, HOURLY)

Hours = dict[str, np.ndarray]


def service_inputs(table: Table, options: Options) -> tuple[str, ...]:
    """The radio is modelled only if the user asks for it, whatever a document says of it."""
    if options["radio"] or options["users"] or any(map(table.from_user, RADIO_PARAMETERS)):
        return (*radio_inputs(table, options), "comm_power?")
    return ("comm_power",) * table.from_user("comm_power")


def has_radio(table: Table) -> bool:
    return "num_users" in table


def check_service(table: Table, options: Options) -> Iterator[Check]:
    if has_radio(table):
        yield from check_radio(table, options)


def radio_need(model: Model, table: Table) -> float:
    """The power [W] beyond which the radio serves no more users, or its cap if that is lower."""
    powers = np.geomspace(1e-3, 1e7, 5000).clip(max=table.values().get("comm_power", np.inf))
    return float(powers[satisfied_users(model, table, powers).argmax()])


def serve(
    model: Model, table: Table, level: Floats, need: float, spilled: FloatArray, on_station: np.ndarray
) -> Hours:
    """The radio may have the level power that the ship can spare, or what a full battery turns away.

    spilled: [W], once the radio has drawn its need or the level, whichever is less
    """
    left = np.where(on_station, np.maximum(level, np.minimum(level, need) + spilled), 0.0)
    served = satisfied_users(model, table, np.minimum(left, need))
    return {"left_for_radio_w": left, "satisfied_users": served}


def hour_rows(hours: Hours) -> Iterator[dict[str, Any]]:
    for row in zip(*(column.tolist() for column in hours.values()), strict=True):
        yield dict(zip(hours, row, strict=True))


def write_hours(output: Output, hours: Hours) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(hours), lineterminator="\n")
    writer.writeheader()
    writer.writerows(hour_rows(hours))
    output.write(text.getvalue())
