"""The device's uplink in the physical model: its threshold, its checks and its budget."""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from hapagent.models.learning.battery import powers
from hapagent.models.relation import relation
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.learning.link import free_space_loss, outage_probability, slant_range
from hapagent.solvers.learning.tr38811 import Fading, fading_at
from hapagent.solvers.physics import from_decibels
from hapagent.validators.check import Check, expect, require

DEFAULT_ENVIRONMENT = "rural"
CODING_GAP_DB = 3.0  # from Shannon's limit to a practical code
TABULATED_BANDS = ((1.5e9, 4e9), (17e9, 31e9))  # Hz, about TR 38.811's S and Ka bands
ENVIRONMENT = Option(
    "environment",
    f"The ground about the device, for TR 38.811's fading. [default: {DEFAULT_ENVIRONMENT}]",
    "text",
    choices=("rural", "suburban", "urban", "dense-urban"),
    cue=r"\b(rural|suburban|dense[ -]urban|urban)\b",
)


@relation("γ_th = Shannon's limit + 3 dB", note=f"Shannon's limit plus {CODING_GAP_DB:g} dB", estimate=True)
def snr_threshold(packet_size: Floats, bandwidth: Floats, airtime: Floats) -> Floats:
    nats = packet_size / (bandwidth * airtime) * math.log(2)
    return 10 * (nats / math.log(10) + np.log10(-np.expm1(-nats))) + CODING_GAP_DB  # 2^η − 1 would overflow


@relation(
    "",
    "3GPP TR 38.811",
    options=(ENVIRONMENT,),
    note=lambda table, options: f"3GPP TR 38.811, {_environment(options)}",
    estimate=True,
)
def los_probability(elevation_angle: Floats, environment: str | None) -> Floats:
    ground = environment or DEFAULT_ENVIRONMENT
    return np.vectorize(lambda angle: fading_at(ground, 0, angle).los_probability)(elevation_angle)


def _environment(options: Options) -> str:
    return str(options["environment"] or DEFAULT_ENVIRONMENT)


def _tabulated(table: Table, options: Options) -> Fading:
    return fading_at(_environment(options), table["carrier_frequency"], table["elevation_angle"])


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
    yield expect(
        "fading figures cover the band",
        any(low <= table["carrier_frequency"] <= high for low, high in TABULATED_BANDS),
        f"TR 38.811 tabulates the S and Ka bands only. {table.row('carrier_frequency')} takes the "
        "S-band figures below 6 GHz and the Ka-band ones above.",
    )


def link_budget(table: Table, options: Options) -> dict[str, Any]:
    """The physical link, with its SNR in free space and its outage at each power above zero."""
    distance = slant_range(table["altitude"], table["elevation_angle"])
    loss = free_space_loss(distance, table["carrier_frequency"])
    gain = from_decibels(table["device_gain"] + table["platform_gain"] - table["other_losses"]) / loss
    power = powers(table)[1:]
    snr = power * gain / table["noise_power"]
    fading = replace(_tabulated(table, options), los_probability=table["los_probability"])
    if "rician_k" in table:
        fading = replace(fading, k_mean=table["rician_k"], k_spread=0.0)
    return {
        "slant_range_m": distance,
        "path_loss_db": 10 * math.log10(loss),
        **{key if key == "los_probability" else f"{key}_db": value for key, value in asdict(fading).items()},
        "power_w": power.tolist(),
        "snr_db": (10 * np.log10(snr)).tolist(),
        "outage": [
            outage_probability(margin, fading) for margin in snr / from_decibels(table["snr_threshold"])
        ],
    }
