"""The spectrum experiment: train on each seed, then run every policy on the same draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hapagent.models.learning.experiment import LEARNER, schedule_of, seeds_of, standing, summarise
from hapagent.models.relation import Run
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.band import (
    AVERAGES,
    CHANNEL,
    FAIRNESS,
    INTERFERENCE,
    NTN_LOAD,
    REWARD,
    THROUGHPUT,
    TN_LOAD,
    Band,
    heuristics,
)
from hapagent.solvers.learning.evaluation import Actions, evaluate, over_seeds, stream
from hapagent.solvers.learning.qlearning import Schedule, Training, train
from hapagent.validators.check import require

PUBLISHED_LEARNER = "q-learning-published"
_HEADLINE_KEYS = ("mean_reward", "throughput_bps", "fairness", "interference_percent")


@dataclass(frozen=True)
class Record:
    """How one policy did.

    by_episode: the band's measures as means over slots, shape (seeds, episodes, measures)
    channel_use: the share of slots on each channel, shape (seeds, episodes, channels)
    trainings: a learner's, with the Q-table kept for the first seed only
    """

    by_episode: FloatArray
    channel_use: FloatArray
    trainings: Sequence[Training] = ()


def run_trial(band: Band, table: Table, published: Table, options: Options) -> dict[str, Record]:
    """Unless the learner is the paper's own, the paper's runs beside it: on its `published` schedule, but
    for no more episodes than the user asks."""
    seeds, episodes = seeds_of(table, options), int(table["test_episodes"])
    learners = {LEARNER: (band, schedule_of(table.values()))}
    if band.sees != AVERAGES:
        schedule = {**published.values(), "episodes": min(table["episodes"], published["episodes"])}
        learners[PUBLISHED_LEARNER] = band._replace(sees=AVERAGES), schedule_of(schedule)
    records = {name: _learned(*learner, episodes, seeds) for name, learner in learners.items()}
    return records | {
        name: _fixed(*heuristic, episodes, seeds) for name, heuristic in heuristics(band).items()
    }


def _learned(band: Band, schedule: Schedule, episodes: int, seeds: range) -> Record:
    def job(seed: int) -> tuple[FloatArray, FloatArray, Training]:
        training = train(band, schedule, stream(seed, "training"))
        kept = training if seed == seeds.start else replace(training, q=np.empty(0), visits=np.empty(0))
        return *_tested(band, training.policy, episodes, seed), kept

    means, use, trainings = zip(*over_seeds(job, seeds), strict=True)
    return Record(np.array(means), np.array(use), trainings)


def _fixed(band: Band, policy: Actions, episodes: int, seeds: range) -> Record:
    means, use = zip(*over_seeds(lambda seed: _tested(band, policy, episodes, seed), seeds), strict=True)
    return Record(np.array(means), np.array(use))


def _tested(band: Band, policy: Actions, episodes: int, seed: int) -> tuple[FloatArray, FloatArray]:
    trace = evaluate(band, policy, episodes, seed)
    return trace.mean(axis=1), (trace[..., CHANNEL, np.newaxis] == np.arange(band.channels)).mean(axis=1)


def band_run(records: Mapping[str, Record]) -> Run:
    policies = {name: _policy(records, name) for name in records}
    listing, learned = list(policies.values()), policies[LEARNER]
    results = {key: learned[key] for key in _HEADLINE_KEYS}
    if PUBLISHED_LEARNER in policies:
        results["gain_over_published"] = policies[PUBLISHED_LEARNER]["learner_lead"]
    sane = require(
        "loads and fairness are in range",
        all(0 <= p["fairness"] <= 1 + 1e-9 and 0 <= p["interference_percent"] <= 100 for p in listing),
        "A load left the range of 0 to 100%. This is a fault in hapagent; please report it.",
    )
    return Run({**results, "policies": listing}, records, (sane,))


def _policy(records: Mapping[str, Record], name: str) -> dict[str, Any]:
    record = records[name]
    means, use = record.by_episode.mean(axis=1).T, record.channel_use.mean(axis=1)
    samples = {
        "mean_reward": means[REWARD],
        "throughput_bps": 1e6 * means[THROUGHPUT],
        "fairness": means[FAIRNESS],
        "interference_percent": means[INTERFERENCE],
        "median_interference_percent": np.median(record.by_episode[..., INTERFERENCE], axis=1),
        "tn_load_percent": means[TN_LOAD],
        "ntn_load_percent": means[NTN_LOAD],
        "busiest_channel_share": use.max(axis=1),
    }
    policy = {"name": name, **summarise(samples), "channel_use": use.mean(axis=0).tolist()}
    if name != LEARNER:
        policy |= standing(records[LEARNER].by_episode[..., REWARD].mean(axis=1), means[REWARD])
    return policy
