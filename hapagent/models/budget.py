"""The power budget: what propulsion and the other loads leave for the radio."""

import math
from typing import Any

import numpy as np

from hapagent.models.airship import sets_airspeed
from hapagent.models.relation import Model, relation, rule, stated
from hapagent.models.vehicle import wind_held
from hapagent.parameters.catalogue.energy import MAX_TOP_AIRSPEED
from hapagent.parameters.options import Options
from hapagent.parameters.parameter import PAPER
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats

SUPPLIES = ("platform_power", "comm_power", "transmit_power")
LOADS = ("payload_power", "standby_power")
CIRCUIT_PARAMETERS = ("num_antennas", "pa_efficiency", "rf_chain_power", "oscillator_power", "baseband_power")
_CURVE = ("propulsion_power(airspeed)",)


def _shares_supply(table: Table, options: Options) -> bool:
    """Whether the radio gets what flight leaves. With no wind given, a cap of its own stands alone."""
    return "platform_power" in table and (sets_airspeed(table) or not stated(*SUPPLIES[1:])(table, options))


@relation("P_t = N_t P_RFC + P_LO + P_BB", f"{PAPER}, eq. 2")
def static_power(
    num_antennas: Floats, rf_chain_power: Floats, oscillator_power: Floats, baseband_power: Floats
) -> Floats:
    return num_antennas * rf_chain_power + oscillator_power + baseband_power


@relation("P_flight = P_prop + P_payload + P_standby", f"{PAPER}, eq. 1")
def committed_power(propulsion_power: Floats, payload_power: Floats, standby_power: Floats) -> Floats:
    return propulsion_power + (payload_power + standby_power)


@relation("")
def propulsion_margin(propulsion_power: Floats, relative_uncertainty: Floats) -> Floats:
    return propulsion_power * relative_uncertainty


@relation("", when=stated("platform_power", "comm_power"))
def radio_limit(
    static_power: Floats,
    pa_efficiency: Floats,
    comm_power: Floats | None = None,
    transmit_power: Floats | None = None,
) -> Floats:
    drawn = math.inf if comm_power is None else (comm_power - static_power) * pa_efficiency
    return np.minimum(drawn, math.inf if transmit_power is None else transmit_power)


@relation("", gives="radio_limit")
def _radiated_limit(transmit_power: Floats) -> Floats:
    return transmit_power


@relation(
    "P_RF = η_PA (P_HAP − P_flight − P_t), within the radio's own caps",
    f"{PAPER}, eq. 20",
    when=_shares_supply,
)
def rf_budget(
    platform_power: Floats,
    committed_power: Floats,
    static_power: Floats,
    pa_efficiency: Floats,
    radio_limit: Floats,
) -> Floats:
    return np.minimum((platform_power - static_power - committed_power) * pa_efficiency, radio_limit)


@relation("", gives="rf_budget", when=lambda table, options: not _shares_supply(table, options))
def _own_budget(radio_limit: Floats) -> Floats:
    return radio_limit


@relation("", gives="rf_budget_low rf_budget_high")
def _rf_interval(
    platform_power: Floats,
    committed_power: Floats,
    static_power: Floats,
    pa_efficiency: Floats,
    radio_limit: Floats,
    propulsion_margin: Floats,
) -> tuple[Floats, ...]:
    left, margin = (
        (platform_power - static_power - committed_power) * pa_efficiency,
        propulsion_margin * pa_efficiency,
    )
    return np.minimum(left - margin, radio_limit), np.minimum(left + margin, radio_limit)


@relation("P_com = P_RF / η_PA + P_t", f"{PAPER}, eq. 2")
def radio_power(rf_budget: Floats, static_power: Floats, pa_efficiency: Floats) -> Floats:
    return rf_budget / pa_efficiency + static_power


@relation("", estimate=True)
def comm_power(radio_power: Floats) -> Floats:
    return radio_power


def _platform_transmits(table: Table, options: Options) -> bool:
    return stated("platform_power", "comm_power", "rf_budget")(table, options) and not options["uplink"]


@relation("", when=_platform_transmits, estimate=True)
def transmit_power(rf_budget: Floats) -> Floats:
    return rf_budget


@relation("P_HAP = P_flight + P_com", f"{PAPER}, eq. 1", estimate=True)
def platform_power(committed_power: Floats, radio_power: Floats) -> Floats:
    return committed_power + radio_power


@relation("")
def radio_on(rf_budget: Floats) -> Any:
    return rf_budget > 0


@relation("", when=stated("platform_power"))
def feasible(radio_on: Floats) -> Floats:
    return radio_on


def _own_draw(radio_limit: Floats, static_power: Floats, pa_efficiency: Floats, otherwise: Floats) -> Floats:
    """What the radio draws at its own cap, if it has one that lets it radiate."""
    capped = (radio_limit > 0) & (radio_limit < math.inf)
    return np.where(capped, radio_power(radio_limit, static_power, pa_efficiency), otherwise)


@relation("P_spare = P_HAP − P_flight − the power that is set for the radio", when=stated("platform_power"))
def spare_power(
    platform_power: Floats,
    committed_power: Floats,
    radio_limit: Floats,
    static_power: Floats,
    pa_efficiency: Floats,
) -> Floats:
    return platform_power - _own_draw(radio_limit, static_power, pa_efficiency, 0) - committed_power


@relation("", gives="radio_cutoff_wind top_wind", curves=_CURVE, when=stated("platform_power"))
def _winds_held(
    model: Model,
    platform_power: Floats,
    payload_power: Floats,
    standby_power: Floats,
    radio_limit: Floats,
    static_power: Floats,
    pa_efficiency: Floats,
    least_airspeed: Floats,
) -> tuple[Floats, Floats]:
    """The winds at which the radio gets just its circuits' power, and all that it is set for. NaN if none."""

    def wind(radio: Floats) -> Floats:
        left = platform_power - payload_power - standby_power - radio
        speed = wind_held(model, left, least_airspeed, MAX_TOP_AIRSPEED)
        return np.where((left > 0) & (radio_limit > 0) & (speed < math.inf), speed, math.nan)

    cutoff, full = wind(static_power), _own_draw(radio_limit, static_power, pa_efficiency, static_power)
    return cutoff, cutoff if np.all(full == static_power) else wind(full)


@rule
def one_supply(table: Table, layers: list[Table]) -> Table:
    return table.preferring_user(*SUPPLIES)
