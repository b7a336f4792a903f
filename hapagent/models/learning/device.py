"""The IoT device: its defaults, its limits, and the process that a learner sees."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from hapagent.errors import UnusedInput
from hapagent.models.geometry import placed
from hapagent.models.learning.battery import (
    MAX_QUANTA,
    can_run_flat,
    check_battery,
    energies,
    in_quanta,
    income,
    powers,
)
from hapagent.models.learning.experiment import EXPERIMENT_PARAMETERS
from hapagent.models.learning.uplink import check_uplink, link_budget
from hapagent.models.relation import relation, stated
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row, Table, assumed_rows, reference_rows
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import from_decibels
from hapagent.validators.check import Check

if TYPE_CHECKING:
    from hapagent.solvers.learning.device import Device

PAPER = "the IoT paper's Table 2"

_SHARED = (
    *reference_rows(
        PAPER,
        arrival_probability=0.3,
        queue_size=10,
        queue_levels=10,
        battery_levels=10,
        efficiency_weight=1,
        queue_weight=0.1,
        drop_weight=5,
        slots=100,
        learning_rate=0.1,
        discount_factor=0.95,
        exploration_start=1,
        num_seeds=10,
    ),
    *assumed_rows("enough for narrow intervals", test_episodes=200),
)
_PUBLISHED = (
    *reference_rows(
        PAPER,
        transmit_power=1,
        noise_power=1e-9,
        device_battery=100,
        energy_scale=10,
        episodes=500,
        exploration_end=0.01,
        step_decay=0,
    ),
    *assumed_rows("not stated; the mean SNR is 77 to 87 dB, so it hardly matters", snr_threshold=10),
)
_PHYSICAL = (
    *assumed_rows("usual for a base station", noise_figure=5),
    *assumed_rows(
        "a narrowband sensor under a wide beam",
        elevation_angle=30,
        carrier_frequency=2e9,
        bandwidth=180e3,
        transmit_power=0.2,
        device_gain=0,
        platform_gain=10,
        other_losses=3,
        packet_size=1000,
        airtime=4e-3,
        slot_duration=10,
    ),
    *assumed_rows(
        "a low-power radio on a coin cell",
        pa_efficiency=0.4,
        circuit_power=0.05,
        sleep_power=3e-6,
        harvest_power=0,
        device_battery=0.6 * 3600,
    ),
    *assumed_rows("a packet pays for one full-power attempt", energy_price=1),
    *assumed_rows("training that settles", episodes=15_000, exploration_end=0.5, step_decay=0.1),
)
_PHYSICAL_ONLY = (
    "altitude",
    "elevation_angle",
    "ground_distance",
    "carrier_frequency",
    "bandwidth",
    "device_gain",
    "platform_gain",
    "other_losses",
    "gas_loss",
    "rain_rate",
    "los_probability",
    "rician_k",
    "noise_figure",
    "noise_psd",
    "packet_size",
    "device_traffic",
    "packet_interval",
    "airtime",
    "slot_duration",
    "pa_efficiency",
    "circuit_power",
    "sleep_power",
    "harvest_power",
    "energy_price",
)
PARAMETERS = (
    *_PHYSICAL_ONLY,
    "transmit_power",
    "noise_power",
    "snr_threshold",
    "device_battery",
    "energy_scale",
    "arrival_probability",
    "queue_size",
    "battery_levels",
    "queue_levels",
    "efficiency_weight",
    "queue_weight",
    "drop_weight",
    *EXPERIMENT_PARAMETERS,
)


_has_traffic = stated("device_traffic", "packet_interval")
_PACED = ("arrival_probability", "slot_duration")  # by the traffic, where it is stated


@relation("T = packet size / traffic", when=stated("device_traffic"), note="from the traffic")
def packet_interval(packet_size: Floats, device_traffic: Floats) -> Floats:
    return packet_size / device_traffic


@relation("", when=_has_traffic, note="10 s, or 2 to 500 slots a packet", origin="assumed", estimate=True)
def slot_duration(packet_interval: Floats) -> Floats:
    """A test of much rarer packets would see too few of them."""
    return np.clip(10, packet_interval / 500, packet_interval / 2)


@relation("p = slot / T", when=_has_traffic, note="the slot over the time between packets")
def arrival_probability(slot_duration: Floats, packet_interval: Floats) -> Floats:
    return slot_duration / packet_interval


def device_defaults(table: Table, options: Options) -> tuple[Row, ...]:
    if options["as_published"]:
        return _SHARED + _PUBLISHED
    lasting = not can_run_flat(table.with_defaults(_SHARED + _PHYSICAL))
    rows = (
        _SHARED
        + _PHYSICAL
        + lasting * assumed_rows("a lasting battery allows a longer view", discount_factor=0.98)
    )
    derived = _PACED * _has_traffic(table, options) + ("elevation_angle",) * placed(table, options)
    return tuple(row for row in rows if row.name not in derived)


def device_inputs(table: Table, options: Options) -> list[str]:
    if options["as_published"]:
        return [row.name for row in _SHARED + _PUBLISHED]
    own = (row.name for row in _SHARED + _PHYSICAL if row.name != "noise_figure")
    indoors = options["indoors"] or options["building"] or "indoor_probability" in table
    link = (
        "altitude",
        "slant_range",
        "free_space_loss",
        "total_attenuation",
        "entry_loss" + "?" * (not indoors),
    )
    return [*link, *own, "noise_power", "snr_threshold", "los_probability", "rician_k?"]


def check_device(table: Table, options: Options) -> Iterator[Check]:
    if not options["as_published"]:
        yield from check_uplink(table)
    elif unused := [name for name in ("environment", "indoors", "building") if options[name]]:
        raise UnusedInput(f"The printed model has no use for --{unused[0]}. Leave it out, or --as-published.")
    yield from check_battery(table)


def build_device(table: Table, options: Options) -> "Device":
    from hapagent.solvers.learning.device import Device

    power, energy, (quantum, capacity) = powers(table), energies(table), in_quanta(table)
    if options["as_published"]:
        snr = power / table["noise_power"]
        outage = np.minimum(1, from_decibels(table["snr_threshold"]) / snr[1:])  # h is uniform
    else:
        snr, outage = np.zeros_like(power), link_budget(table, options)["outage"]
    return Device(
        slots=int(table["slots"]),
        published=options["as_published"],
        outage=(1.0, *map(float, outage)),
        power=tuple(power.tolist()),
        energy=tuple(energy.tolist()),
        cost=tuple(round(cost) for cost in (energy / quantum).tolist()),
        income=float(np.clip(income(table) / quantum, -capacity, capacity + MAX_QUANTA)),
        capacity=capacity,
        snr=tuple(snr.tolist()),
        price=tuple(((table.get("energy_price") or 0) * energy / energy[-1]).tolist()),
        arrival=float(table["arrival_probability"]),
        queue_size=int(table["queue_size"]),
        battery_levels=int(table["battery_levels"]) if capacity else 1,
        queue_levels=int(table["queue_levels"]),
        gain_weight=float(table["efficiency_weight"]),
        queue_weight=float(table["queue_weight"]),
        drop_weight=float(table["drop_weight"]),
    )
