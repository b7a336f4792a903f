"""Spectrum: channel choice between a terrestrial and a non-terrestrial network, by Q-learning."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hapagent.parameters.reference import assumed_rows, reference_rows
from hapagent.parameters.table import Table
from hapagent.solvers.physics import from_decibels
from hapagent.studies.asked import with_results
from hapagent.studies.learning import (
    EXPERIMENT_PARAMETERS,
    POLICY_WORDS,
    PUBLISHED_CUE,
    SEED,
    experiment_envelope,
)
from hapagent.studies.outcome import Outcome
from hapagent.studies.study import Option, Options, Study
from hapagent.validators.check import Check, require
from hapagent.validators.gate import Admitted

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


def complete(table: Table, options: Options) -> Table:
    if not options["as_published"]:
        table = table.with_defaults(assumed_rows("the state foretells only a few slots", discount_factor=0.5))
    return table.with_defaults((*_BAND, *_EXPERIMENT, *PUBLISHED_SCHEDULE))


def envelope(table: Table, options: Options) -> Iterator[Check]:
    yield require(
        "channels are within their limit",
        table["num_channels"] <= MAX_CHANNELS,
        f"{table.row('num_channels')} is above the limit of {MAX_CHANNELS}. Lower --num-channels.",
    )
    yield from experiment_envelope(table)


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


def run(admitted: Admitted, options: Options) -> Outcome:
    from hapagent.studies.spectrum.report import report
    from hapagent.studies.spectrum.trial import run_trial

    table = admitted.table
    return report(run_trial(build_band(table, options), table, PUBLISHED_SCHEDULE, options))


_STUDY = Study(
    name="spectrum",
    summary="Channel allocation between terrestrial and satellite networks by Q-learning.",
    parameters=(*(row.name for row in _BAND), *EXPERIMENT_PARAMETERS),
    complete=complete,
    envelope=envelope,
    run=run,
    main_result="mean_reward",
    options=(
        Option(
            "as_published",
            "Learn from the paper's state and discount, which see no single channel.",
            cue=PUBLISHED_CUE,
        ),
        SEED,
    ),
    examples=(
        "hapagent solve spectrum",
        "hapagent solve spectrum --as-published",
        "hapagent solve spectrum --num-channels 6 --bandwidth 60MHz --ntn-demand 20Mbps",
    ),
    equations=(
        "D_i = µ_i (1 + 0.5 sin(2π t/T)) + N(0, σ_i²),  i ∈ {TN, NTN}",
        "throughput = Σ_i min(D_i, W (1 − L_i) log2(1 + SNR_i / (1 + INR L_other))) on the chosen channel",
        "L_i ← min(1, L_i + D_i / (W log2(1 + SNR_i))) on the chosen channel; then L ← L exp(−drain) on all",
        "R = throughput − 0.3 |mean L_TN − mean L_NTN| − 0.2 I + 10 F",
        "I = mean |L_TN − L_NTN|,  F = Jain's index",
        "q(s, a) ← q(s, a) + α [R + γ max q(s', ·) − q(s, a)]",
    ),
    cues={
        r"\b(spectrum|channels?|frequency) (allocat|assign|select|choice|shar|manage)\w*": 3,
        r"\b(allocat|assign|select|choos|pick|shar)\w* (the |a |an? \w+ |\d+ )?(spectrum|channels?)\b": 3,
        r"\btn.?ntn\b|\bleast.loaded|\bco.?channel": 3,
        r"\bspectrum\b|\bchannels\b|\b(non.)?terrestrial|\bn?tn\b|\binterference\b|\bfairness\b|\bjain": 1,
        POLICY_WORDS: 0,
        r"\bq.?learning|\breinforcement learning|\brl\b": 1,
    },
    unnamed=("bandwidth",),
    named_groups=("learning",),
)
STUDY = with_results(
    _STUDY,
    {
        "mean_reward": r"reward|(?:which|what|best) channels?",
        "throughput_bps": r"throughput",
        "fairness": r"fairness",
    },
)
