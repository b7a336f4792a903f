"""The radio that serves users: its array, its noise, and its downlink to them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from hapagent.models.budget import CIRCUIT_PARAMETERS
from hapagent.models.relation import Model, relation, stated
from hapagent.models.users import LAYOUT_PARAMETERS, SEED, USERS, Users, check_users, load_users, user_inputs
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.beamforming.downlink import Downlink, Indices, array_gram
from hapagent.solvers.beamforming.fading import STEADY, rician
from hapagent.solvers.beamforming.policy import Policy
from hapagent.solvers.physics import SPEED_OF_LIGHT, THERMAL_NOISE_PSD, from_decibels
from hapagent.solvers.radio import geometry
from hapagent.solvers.radio.antennas import element_loss
from hapagent.validators.check import Check, expect

ROUNDED_LIGHT_SPEED = 3e8  # m/s, as the paper has it
MAX_ARRAY_SIDE = 4_096
USUAL_ASPECT = 4  # of an array whose shape was not given
MAX_DEMAND = 200.0  # nats/s/Hz; far beyond any power, and it keeps e^rate finite
MAX_LOSS = 400.0  # dB; no power crosses it, and it keeps the gains within floating point

_ARRAY = (*CIRCUIT_PARAMETERS, "array_rows", "carrier_frequency", "bandwidth", "element_spacing")
_LINK = ("transmit_gain", "receive_gain", "rician_k", "noise_power")
#: What the paper leaves out.
_REAL = ("element_beamwidth", "max_spectral_efficiency", "other_losses")
_PATH = ("path_loss(elevation_angle, altitude)", "terminal_height", "transmit_loss?")
#: Without the altitude, and without a budget, which each study finds in its own way.
RADIO_PARAMETERS = (
    "num_users",
    *LAYOUT_PARAMETERS,
    *_ARRAY,
    *_LINK,
    "noise_psd",
    "noise_figure",
    *_REAL,
    "gas_loss",
    "rain_rate",
)
RADIO_OPTIONS = (USERS, SEED)


@relation("", note="as near to square as the antennas allow", estimate=True)
def array_rows(num_antennas: Floats) -> Floats:
    def rows(antennas: float) -> float:
        sides = np.arange(1, math.sqrt(antennas) + 0.001 if antennas >= 1 else 2)
        return float(sides[antennas % sides == 0].max(initial=1))

    return np.vectorize(rows)(num_antennas)


@relation(
    "θ_3 = 65° at 8 dBi, as 1 / √G, from 65° to 120°",
    "3GPP TR 38.901, table 7.3-1",
    note="suits the element's gain",
    estimate=True,
)
def element_beamwidth(transmit_gain: Floats) -> Floats:
    return np.clip(65 * 10 ** ((8 - transmit_gain) / 20), 65, 120)


@relation(
    "N = N_0 B F", gives="noise_power", when=stated("noise_psd"), note="from its density", estimate=True
)
def _noise_of_density(noise_psd: Floats, bandwidth: Floats, noise_figure: Floats | None = None) -> Floats:
    """A stated density takes only a stated noise figure."""
    return noise_psd * bandwidth * from_decibels(0 if noise_figure is None else noise_figure)


@relation("N = k T_0 B F,  T_0 = 290 K", note="thermal noise plus the noise figure", estimate=True)
def noise_power(bandwidth: Floats, noise_figure: Floats) -> Floats:
    return _noise_of_density(THERMAL_NOISE_PSD, bandwidth, noise_figure)


def radio_inputs(table: Table, options: Options, *, as_published: bool = False) -> tuple[str, ...]:
    """What a simulation that serves users needs, but for the altitude and a budget."""
    return (
        *user_inputs(table, options),
        *_ARRAY,
        *_LINK,
        "static_power",
        *(() if as_published else _REAL + _PATH),
    )


def check_radio(table: Table, options: Options) -> Iterator[Check]:
    yield from check_users(table, options)
    yield _array_shape(table)
    if options["uplink"]:
        yield Check(
            "the array transmits", "fail", "Users are counted on the downlink only. Leave out --uplink."
        )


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


@dataclass(frozen=True, eq=False)
class Cell:
    """The array and the users under it, who each have an entry in the arrays.

    elevation [deg]
    directions: the direction cosines at the array, shape (K, 2)
    antenna_gain: the whole array's gain toward the user, with a beam of its own [-]
    gain: γ, the mean power that the user receives of each watt in such a beam [-]
    """

    table: Table
    users: Users
    as_published: bool
    elevation: FloatArray
    directions: FloatArray
    antenna_gain: FloatArray
    gain: FloatArray

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.table["num_antennas"] // self.table["array_rows"]), int(self.table["array_rows"])

    @cached_property
    def policy(self) -> Policy:
        """Runs that differ only in their budget, as in a sweep, share one policy and its work."""
        table = self.table
        demand = np.minimum(self.users.demand / table["bandwidth"] * math.log(2), MAX_DEMAND)
        return _policy(
            np.c_[self.directions, table["noise_power"] / self.gain, demand].tobytes(),
            self.shape,
            table["element_spacing"],
            table["static_power"] * table["pa_efficiency"],
            None if self.as_published else table["rician_k"],
            math.inf if self.as_published else table["max_spectral_efficiency"],
        )


@lru_cache(maxsize=2)
def _policy(
    users: bytes, shape: tuple[int, int], spacing: float, overhead: float, factor: float | None, top: float
) -> Policy:
    columns = np.frombuffer(users).reshape(-1, 4)
    gram, (noise, demand) = array_gram(columns[:, :2], shape, spacing), columns[:, 2:].T
    fading = STEADY if factor is None else rician(from_decibels(factor))
    return Policy(Downlink(gram, noise, demand, overhead, fading, top * math.log(2), math.prod(shape)))


def build_cell(model: Model, table: Table, users: Users) -> Cell:
    """Each user's path is the model's link at its place. table: the model's, or that at another altitude"""
    altitude, ground = table["altitude"], table["terminal_height"]
    elevation = np.maximum(geometry.elevation_at(altitude, users.distance, ground), 0)
    distance, off_nadir = (
        each(altitude, elevation, ground) for each in (geometry.slant_range, geometry.nadir_angle)
    )
    loss = model.at("path_loss", altitude=altitude, elevation_angle=elevation, slant_range=distance)
    below_peak = element_loss(off_nadir, table["element_beamwidth"]) + (table.get("transmit_loss") or 0)
    return _cell(table, users, False, elevation, off_nadir, below_peak, loss + table["other_losses"])


def published_cell(table: Table, users: Users) -> Cell:
    """The paper's: the ground is flat, and the only loss is that of free space over the altitude."""
    off_nadir = np.degrees(np.arctan2(users.distance, table["altitude"]))
    loss = geometry.free_space_loss(
        table["altitude"], table["carrier_frequency"] * SPEED_OF_LIGHT / ROUNDED_LIGHT_SPEED
    )
    return _cell(table, users, True, 90 - off_nadir, off_nadir, 0 * off_nadir, loss)


def _cell(
    table: Table,
    users: Users,
    as_published: bool,
    elevation: FloatArray,
    off_nadir: Floats,
    below_peak: Floats,
    loss: Floats,
) -> Cell:
    bearing = np.arctan2(users.position[:, 1], users.position[:, 0])
    directions = (np.sin(np.radians(off_nadir)) * np.array([np.cos(bearing), np.sin(bearing)])).T
    antenna_gain = table["num_antennas"] * np.power(10, (table["transmit_gain"] - below_peak) / 10)
    gain = antenna_gain * 10 ** ((table["receive_gain"] - np.minimum(loss, MAX_LOSS)) / 10)
    return Cell(table, users, as_published, elevation, directions, antenna_gain, gain)


def satisfied_users(model: Model, table: Table, comm_powers: FloatArray) -> Indices:
    """How many users the default policy satisfies on each electrical power for the radio [W]."""
    policy = build_cell(model, table, load_users(table, model.options)).policy
    return policy.admitted((comm_powers - table["static_power"]) * table["pa_efficiency"])
