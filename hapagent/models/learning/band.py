"""A band that a terrestrial and a non-terrestrial network share: its defaults, limits and process."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hapagent.models.learning.experiment import EXPERIMENT_PARAMETERS, check_experiment
from hapagent.models.relation import Model, relation
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row, Table, assumed_rows, reference_rows
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import from_decibels
from hapagent.validators.check import Check, require

if TYPE_CHECKING:
    from hapagent.solvers.learning.band import Band

PAPER = "Chakma and Choi 2026"
MAX_CHANNELS = 64  # the per-channel state's table has the fourth power of this many entries

PUBLISHED_SCHEDULE = Table(
    reference_rows(
        PAPER,
        episodes=5000,
        learning_rate=0.1,
        discount_factor=0.95,
        exploration_start=1,
        exploration_end=0.01,
        step_decay=0,
    )
)
_BAND = (
    *reference_rows(PAPER, num_channels=10, bandwidth=100e6, tn_demand=50e6, ntn_demand=30e6),
    *assumed_rows(
        "the paper does not state it",
        traffic_period=50,
        traffic_noise=0.1,
        tn_snr=20,
        ntn_snr=10,
        snr_spread=6,
        cross_interference=10,
    ),
    *assumed_rows(
        "puts random choice at the paper's operating point",
        tn_drain=0.0266,
        ntn_drain=0.135,
        drain_spread=30.4,
    ),
)
_EXPERIMENT = (
    *reference_rows(PAPER, slots=100, test_episodes=50),
    *assumed_rows("the paper has one run", num_seeds=10),
)


BAND_PARAMETERS = (*(row.name for row in _BAND), *EXPERIMENT_PARAMETERS)


def _has_link(table: Table, options: Options) -> bool:
    return any(map(table.from_user, ("transmit_power", "eirp", "eirp_density")))


@relation("SNR_NTN = the link's SNR", when=_has_link, note="the link's, over the whole band", estimate=True)
def ntn_snr(snr: Floats) -> Floats:
    return snr


def band_defaults(table: Table, options: Options) -> tuple[Row, ...]:
    short = assumed_rows("the state foretells only a few slots", discount_factor=0.5)
    band = (row for row in _BAND if row.name != "ntn_snr" or not _has_link(table, options))
    return (*band, *_EXPERIMENT, *PUBLISHED_SCHEDULE, *(() if options["as_published"] else short))


def check_band(model: Model) -> Iterator[Check]:
    table = model.table
    yield require(
        "channels are within their limit",
        table["num_channels"] <= MAX_CHANNELS,
        f"{table.row('num_channels')} is above the limit of {MAX_CHANNELS}. Lower --num-channels.",
    )
    compared = 0 if model.options["as_published"] else min(table["episodes"], PUBLISHED_SCHEDULE["episodes"])
    yield from check_experiment(table, compared)


def build_band(table: Table, options: Options) -> "Band":
    """The band as the learner sees it: as published through averages, else channel by channel."""
    from hapagent.solvers.learning.band import AVERAGES, RANKING, shared_band

    band = shared_band(
        slots=int(table["slots"]),
        channels=int(table["num_channels"]),
        bandwidth=table["bandwidth"],
        demand=(table["tn_demand"], table["ntn_demand"]),
        period=float(table["traffic_period"]),
        demand_noise=table["traffic_noise"],
        snr=(from_decibels(table["tn_snr"]), from_decibels(table["ntn_snr"])),
        snr_spread=from_decibels(table["snr_spread"]),
        coupling=from_decibels(table["cross_interference"]),
        drain=(table["tn_drain"], table["ntn_drain"]),
        drain_spread=table["drain_spread"],
    )
    return band._replace(sees=AVERAGES if options["as_published"] else RANKING)
