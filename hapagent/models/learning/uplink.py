"""The device's uplink in the physical model: its threshold, its checks and its budget."""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from hapagent.models.learning.battery import powers
from hapagent.models.propagation import DEFAULT_ENVIRONMENT, TABULATED_BAND
from hapagent.models.radio import MAX_LOSS
from hapagent.models.relation import relation
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import from_decibels
from hapagent.solvers.radio.outage import outage_probability
from hapagent.solvers.radio.tr38811 import Fading, fading_at
from hapagent.validators.check import Check, require
from hapagent.validators.limit import check_limits

CODING_GAP_DB = 3.0  # from Shannon's limit to a practical code
#: The link's losses but for clutter and shadowing, which are drawn in each slot.
LOSSES = ("free_space_loss", "total_attenuation", "entry_loss")


@relation("γ_th = Shannon's limit + 3 dB", note=f"Shannon's limit plus {CODING_GAP_DB:g} dB", estimate=True)
def snr_threshold(packet_size: Floats, bandwidth: Floats, airtime: Floats) -> Floats:
    nats = packet_size / (bandwidth * airtime) * math.log(2)
    return 10 * (nats / math.log(10) + np.log10(-np.expm1(-nats))) + CODING_GAP_DB  # 2^η − 1 would overflow


def _tabulated(table: Table, options: Options) -> Fading:
    return fading_at(
        options["environment"] or DEFAULT_ENVIRONMENT, table["carrier_frequency"], table["elevation_angle"]
    )


def check_uplink(table: Table) -> Iterator[Check]:
    yield require(
        "packet fits its slot",
        table["airtime"] <= table["slot_duration"],
        f"{table.row('airtime')} is longer than {table.row('slot_duration')}. Change one of them.",
    )
    limit = snr_threshold(table["packet_size"], table["bandwidth"], table["airtime"]) - CODING_GAP_DB
    yield require(
        "threshold obeys Shannon",
        bool(table["snr_threshold"] >= limit - 1e-9),
        f"{table.row('snr_threshold')} is below the {limit:.1f} dB that {table.row('packet_size')} needs in "
        f"{table.row('airtime')} and {table.row('bandwidth')}. Raise --snr-threshold or --airtime.",
    )
    yield from check_limits([TABULATED_BAND], table)


def link_budget(table: Table, options: Options) -> dict[str, Any]:
    """The physical link, with its SNR before fading and its outage at each power above zero."""
    losses = {name: table[name] for name in LOSSES if name in table}
    loss = sum(losses.values())
    gain = from_decibels(
        table["device_gain"] + table["platform_gain"] - table["other_losses"] - min(loss, MAX_LOSS)
    )
    power = powers(table)[1:]
    snr = power * gain / table["noise_power"]
    fading = replace(_tabulated(table, options), los_probability=table["los_probability"])
    if "rician_k" in table:
        fading = replace(fading, k_mean=table["rician_k"], k_spread=0.0)
    return {
        "slant_range_m": table["slant_range"],
        **{f"{name}_db": value for name, value in losses.items()},
        "path_loss_db": loss,
        **{key if key == "los_probability" else f"{key}_db": value for key, value in asdict(fading).items()},
        "power_w": power.tolist(),
        "snr_db": (10 * np.log10(snr)).tolist(),
        "outage": [
            outage_probability(margin, fading) for margin in snr / from_decibels(table["snr_threshold"])
        ],
    }
