"""The radio that serves users: its array, its noise, and its downlink to them."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from hapagent.models.budget import CIRCUIT_PARAMETERS
from hapagent.models.relation import relation, stated
from hapagent.models.users import LAYOUT_PARAMETERS, SEED, USERS, Users, check_users, load_users, user_inputs
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.beamforming.downlink import Downlink, Indices, array_gram, channel_gain
from hapagent.solvers.beamforming.fading import STEADY, rician
from hapagent.solvers.beamforming.policy import Policy
from hapagent.solvers.physics import SPEED_OF_LIGHT, THERMAL_NOISE_PSD, from_decibels
from hapagent.validators.check import Check, expect

ROUNDED_LIGHT_SPEED = 3e8  # m/s, as the paper has it
MAX_ARRAY_SIDE = 4_096
USUAL_ASPECT = 4  # of an array whose shape was not given
MAX_DEMAND = 200.0  # nats/s/Hz; far beyond any power, and it keeps e^rate finite

_ARRAY = (*CIRCUIT_PARAMETERS, "array_rows", "carrier_frequency", "bandwidth", "element_spacing")
_LINK = ("transmit_gain", "receive_gain", "rician_k", "noise_power")
#: Without the altitude, and without a budget, which each study finds in its own way.
RADIO_PARAMETERS = ("num_users", *LAYOUT_PARAMETERS, *_ARRAY, *_LINK, "noise_psd", "noise_figure")
RADIO_OPTIONS = (USERS, SEED)


@relation("", note="as near to square as the antennas allow", estimate=True)
def array_rows(num_antennas: Floats) -> Floats:
    def rows(antennas: float) -> float:
        sides = np.arange(1, math.sqrt(antennas) + 0.001 if antennas >= 1 else 2)
        return float(sides[antennas % sides == 0].max(initial=1))

    return np.vectorize(rows)(num_antennas)


@relation(
    "N = N_0 B F", gives="noise_power", when=stated("noise_psd"), note="from its density", estimate=True
)
def _noise_of_density(noise_psd: Floats, bandwidth: Floats, noise_figure: Floats | None = None) -> Floats:
    """A stated density takes only a stated noise figure."""
    return noise_psd * bandwidth * from_decibels(0 if noise_figure is None else noise_figure)


@relation("N = k T_0 B F,  T_0 = 290 K", note="thermal noise plus the noise figure", estimate=True)
def noise_power(bandwidth: Floats, noise_figure: Floats) -> Floats:
    return _noise_of_density(THERMAL_NOISE_PSD, bandwidth, noise_figure)


def radio_inputs(table: Table, options: Options) -> tuple[str, ...]:
    """What a simulation that serves users needs, but for the altitude and a budget."""
    return (*user_inputs(table, options), *_ARRAY, *_LINK, "static_power")


def check_radio(table: Table, options: Options) -> Iterator[Check]:
    yield from check_users(table, options)
    yield _array_shape(table)


def _array_shape(table: Table) -> Check:
    antennas, rows, name = table.row("num_antennas"), table.row("array_rows"), "antennas form a rectangle"
    if antennas.value % rows.value:
        return Check(name, "fail", f"{antennas} cannot be split evenly into {rows}. Change one of them.")
    columns = antennas.value / rows.value
    shape = f"{antennas} forms an array of {columns:.0f} × {rows.value:.0f}"
    if max(columns, rows.value) > MAX_ARRAY_SIDE:
        return Check(name, "fail", f"{shape}; the limit is {MAX_ARRAY_SIDE:,} a side. Change --num-antennas.")
    return expect(
        name,
        rows.origin == "user" or columns <= USUAL_ASPECT * rows.value,
        f"{shape} at best, which tells users apart poorly along y. A count with even factors does better.",
    )


def build_link(table: Table, users: Users, *, as_published: bool = False) -> Downlink:
    """As published, every user is one altitude away and fading costs no rate."""
    altitude, rows = table["altitude"], int(table["array_rows"])
    distance = users.distance(altitude)
    gain = channel_gain(
        np.full_like(distance, altitude) if as_published else distance,
        (ROUNDED_LIGHT_SPEED if as_published else SPEED_OF_LIGHT) / table["carrier_frequency"],
        table["num_antennas"],
        from_decibels(table["transmit_gain"] + table["receive_gain"]),
    )
    shape = int(table["num_antennas"]) // rows, rows
    return Downlink(
        gram=array_gram(users.position / distance[:, None], shape, table["element_spacing"]),
        noise=table["noise_power"] / gain,
        demand=np.minimum(users.demand / table["bandwidth"] * math.log(2), MAX_DEMAND),
        overhead=table["static_power"] * table["pa_efficiency"],
        fading=STEADY if as_published else rician(from_decibels(table["rician_k"])),
    )


def policy_for(table: Table, users: Users, *, as_published: bool = False) -> Policy:
    """Runs that differ only in their budget, as in a sweep, share one policy and the work that it keeps."""
    radio = Table(tuple(row for row in table if row.name in ("altitude", "static_power", *RADIO_PARAMETERS)))
    return _policy(radio, users, as_published)


@lru_cache(maxsize=2)
def _policy(radio: Table, users: Users, as_published: bool) -> Policy:
    return Policy(build_link(radio, users, as_published=as_published))


def satisfied_users(table: Table, options: Options, comm_powers: FloatArray) -> Indices:
    """How many users the default policy satisfies on each electrical power for the radio [W]."""
    policy = policy_for(table, load_users(table, options))
    return policy.admitted((comm_powers - table["static_power"]) * table["pa_efficiency"])
