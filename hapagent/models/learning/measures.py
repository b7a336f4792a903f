"""The six measures of a power-control policy, from the device's mean measures per slot."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hapagent.parameters.numbers import format_number
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.device import (
    ALIVE,
    ARRIVED,
    DELIVERED,
    DROPPED,
    EFFICIENCY,
    ENERGY,
    POWER,
    RATE,
    WAITING,
)

_DURATIONS = (("s", 1.0), ("min", 60.0), ("h", 3600.0), ("days", 86_400.0), ("years", 365.25 * 86_400))
_POWERS = (("µW", 1e-6), ("mW", 1e-3), ("W", 1.0))
_EFFICIENCIES = (("bit/J", 1.0), ("kbit/J", 1e3), ("Mbit/J", 1e6))
_RATES = (("bit/s", 1.0), ("kbit/s", 1e3), ("Mbit/s", 1e6))
_PERCENT, _SLOTS = (("%", 0.01),), (("slots", 1.0),)


@dataclass(frozen=True)
class Measure:
    """key: its name in the results
    units: for display, each with its size, smallest first
    formula: takes an array whose first axis is the device's measures
    running: it has no meaning in one slot, so it is plotted over time as the value so far
    """

    key: str
    label: str
    units: tuple[tuple[str, float], ...]
    formula: Callable[[FloatArray], FloatArray]
    running: bool = False

    def of(self, means: FloatArray) -> FloatArray:
        """NaN where it is undefined, as the delay of no packets is."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(np.moveaxis(means, -1, 0))

    def unit_for(self, value: float) -> tuple[str, float]:
        return max(self.units, key=lambda unit: unit[1] * (unit[1] <= value))

    def format(self, value: float) -> str:
        if not np.isfinite(value):
            return "unlimited" if value > 0 else "none"
        unit, size = self.unit_for(value)
        return f"{format_number(value / size, keep_zeros=True)} {unit}".replace(" %", "%")


def _delay(means: FloatArray) -> FloatArray:
    """Little's law, eq. 14 [slots]."""
    return means[WAITING] / (means[ARRIVED] - means[DROPPED])


def _spending(means: FloatArray) -> FloatArray:
    """Energy for transmissions in a slot in which the battery could still pay for one."""
    return means[ENERGY] / means[ALIVE]


def measures_of(table: Table, *, published: bool) -> tuple[Measure, ...]:
    """Efficiency, throughput, power, delivery ratio, delay and battery life."""
    battery = table["device_battery"]
    delivery = Measure(
        "delivery_ratio", "Delivery ratio", _PERCENT, lambda m: m[DELIVERED] / m[ARRIVED], True
    )
    if published:
        return (
            Measure(
                "efficiency_bps_per_hz_per_watt",
                "Efficiency",
                (("bit/s/Hz/W", 1.0),),
                lambda m: m[EFFICIENCY],
            ),
            Measure("throughput_bps_per_hertz", "Throughput", (("bit/s/Hz", 1.0),), lambda m: m[RATE]),
            Measure("transmit_power_w", "Transmit power", (("W", 1.0),), lambda m: m[POWER]),
            delivery,
            Measure("delay_slots", "Delay", _SLOTS, _delay, True),
            Measure("battery_life_slots", "Battery life", _SLOTS, lambda m: battery / _spending(m), True),
        )
    bits, slot, sleep = table["packet_size"], table["slot_duration"], table["sleep_power"]

    def life(means: FloatArray) -> FloatArray:
        return battery / np.maximum(0, _spending(means) / slot + sleep - table["harvest_power"])

    return (
        Measure(
            "efficiency_bit_per_j",
            "Efficiency",
            _EFFICIENCIES,
            lambda m: bits * m[DELIVERED] / (m[ENERGY] + sleep * slot),
        ),
        Measure("throughput_bps", "Throughput", _RATES, lambda m: bits * m[DELIVERED] / slot),
        Measure("drawn_power_w", "Power drawn", _POWERS, lambda m: m[ENERGY] / slot + sleep),
        delivery,
        Measure("delay_s", "Delay", (("ms", 1e-3), *_DURATIONS), lambda m: slot * _delay(m), True),
        Measure("battery_life_s", "Battery life", _DURATIONS, life, True),
    )
