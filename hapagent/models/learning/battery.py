"""The device's energy: what a transmission takes, and the battery in whole quanta."""

import math
from collections.abc import Iterator

import numpy as np

from hapagent.parameters.table import Table
from hapagent.parameters.units import ENERGY
from hapagent.solvers.arrays import FloatArray
from hapagent.validators.check import Check, expect, require

POWER_STEPS = np.array([0.0, 0.1, 0.5, 1.0])  # eq. 5, as shares of the highest power
MAX_QUANTA, QUANTUM_ERROR = 100, 0.005  # in a full-power transmission; the rounding that is good enough
MAX_STATES, MAX_STATE_SLOTS = 300_000, 1e8  # of the dynamic programme


def powers(table: Table) -> FloatArray:
    return POWER_STEPS * table["transmit_power"]


def energies(table: Table) -> FloatArray:
    """What a slot takes at each power level: eq. 8, or the amplifier and circuits over the airtime [J]."""
    power = powers(table)
    if "energy_scale" in table:
        return table["energy_scale"] * power
    return (power / table["pa_efficiency"] + table["circuit_power"]) * table["airtime"] * (power > 0)


def income(table: Table) -> float:
    """Energy harvested in a slot, less that used asleep [J]."""
    if "slot_duration" not in table:
        return 0.0
    return (table["harvest_power"] - table["sleep_power"]) * table["slot_duration"]


def can_run_flat(table: Table) -> bool:
    most = table["slots"] * (energies(table)[-1] + max(0.0, -income(table)))
    return bool(table["device_battery"] < most)


def in_quanta(table: Table) -> tuple[float, int]:
    """The quantum [J] and the battery in quanta. It is the coarsest that rounds every transmission well.

    A battery that outlasts any episode bears on no decision, so it has no quanta.
    """
    if not can_run_flat(table):
        return math.inf, 0
    shares, counts = energies(table)[1:] / energies(table)[-1], np.arange(1, MAX_QUANTA + 1)
    costs = np.outer(counts, shares)
    errors = np.abs(costs.round() / costs - 1).max(axis=1)
    quantum = float(energies(table)[-1] / counts[np.maximum(errors, QUANTUM_ERROR).argmin()])
    return quantum, math.floor(table["device_battery"] / quantum + 1e-9)


def check_battery(table: Table) -> Iterator[Check]:
    cheapest = energies(table)[1]
    yield require(
        "battery can send a packet",
        table["device_battery"] >= cheapest,
        f"{table.row('device_battery')} cannot pay for one transmission, {ENERGY.format(cheapest)}. "
        "Raise --device-battery.",
    )
    states = (in_quanta(table)[1] + 1) * (table["queue_size"] + 1)
    yield require(
        "exact optimum is within its limit",
        states <= MAX_STATES and states * table["slots"] <= MAX_STATE_SLOTS,
        f"The battery and queue have {states:,.0f} states over {table['slots']:,.0f} slots; the limits are "
        f"{MAX_STATES:,} states and {MAX_STATE_SLOTS:,.0f} states × slots. "
        "Lower --slots, --queue-size or --device-battery.",
    )
    if table.from_user("battery_levels"):
        yield expect(
            "battery levels matter",
            can_run_flat(table),
            "The battery outlasts any episode, so --battery-levels changes nothing.",
        )
