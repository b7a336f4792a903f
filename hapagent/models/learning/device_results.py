"""What a power-control trial found: each policy's measures, the learned table, and the checks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hapagent.models.learning.battery import in_quanta
from hapagent.models.learning.device_trial import Record, Trial
from hapagent.models.learning.experiment import LEARNER, TIE, standing, summarise
from hapagent.models.learning.measures import Measure, measures_of
from hapagent.models.learning.uplink import link_budget
from hapagent.models.relation import Run
from hapagent.parameters.options import Options
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.device import ALIVE, REWARD, Device, level_used
from hapagent.solvers.learning.evaluation import Actions
from hapagent.validators.check import Check, expect, require

STANDARD_ERRORS = 6  # that a simulated mean may lie from its exact value


def device_run(trial: Trial, options: Options) -> Run:
    measures = measures_of(trial.table, published=trial.device.published)
    policies = [_policy(trial, name, measures) for name in trial.records]
    learner, learned = trial.records[LEARNER], policies[list(trial.records).index(LEARNER)]
    best = int(learner.exact.argmax())
    results = {
        **{key: learned[key] for key in ("mean_reward", "gap_closed", *(m.key for m in measures))},
        "gap_closed_by_seed": _gap_closed(trial, learner).tolist(),
        "last_update_by_seed": [float(training.largest_update[-1]) for training in trial.trainings],
        "policies": policies,
        "learned_policy": {
            "seed": options["seed"] + best,
            "untrained_states": _untrained_states(trial, best),
            **lookup_table(trial.device, learner.policies[best], in_quanta(trial.table)[0]),
        },
        **({} if trial.device.published else {"link": link_budget(trial.table, options)}),
    }
    return Run(results, trial, tuple(_checks(trial)))


def levels_used(device: Device, actions: Actions) -> Actions:
    """The level that goes out, by (battery quantum, queue length), for an action in each exact state."""
    battery, queue = np.indices((device.capacity + 1, device.queue_size + 1))
    return np.asarray(level_used(device, battery, queue, actions.reshape(battery.shape)))


def lookup_table(device: Device, actions: Actions, quantum: float) -> dict[str, Any]:
    """levels[band][queue] indexes power_w. A band spans the battery energies that share their decisions."""
    levels = levels_used(device, actions)
    changes = 1 + np.flatnonzero(np.diff(levels, axis=0).any(axis=1))
    return {
        "power_w": list(device.power),
        "battery_from_j": [0.0, *(float(f"{edge:.9g}") for edge in changes * quantum)],
        "levels": levels[[0, *changes]].tolist(),
    }


def _gap_closed(trial: Trial, record: Record) -> FloatArray:
    """The share of the way from random choice to the optimum, from exact rewards. NaN if there is no gap."""
    floor, top = trial.records["random"].exact[0], trial.records["optimal"].exact[0]
    return (record.exact - floor) / (top - floor if top - floor > TIE else np.nan)


def _untrained_states(trial: Trial, seed_index: int) -> int:
    """States that the device can be in, and in which training left an action untried."""
    visits = trial.trainings[seed_index].visits[np.unique(trial.process.coarse)]
    return int((visits == 0).any(axis=1).sum())


def _policy(trial: Trial, name: str, measures: Sequence[Measure]) -> dict[str, Any]:
    record = trial.records[name]
    means = record.by_episode.mean(axis=1)
    samples = {
        "mean_reward": means[:, REWARD],
        "expected_reward": record.exact,
        "gap_closed": _gap_closed(trial, record),
        **{measure.key: measure.of(means) for measure in measures},
        "flat_battery_share": 1 - means[:, ALIVE],
    }
    policy = {"name": name, **summarise(samples)}
    if trial.device.published:
        policy["median_slot_efficiency_bps_per_hz_per_watt"] = float(np.median(record.slot_efficiency))
    if name not in (LEARNER, "optimal"):
        policy |= standing(trial.records[LEARNER].exact, record.exact)
    return policy


def _checks(trial: Trial) -> Iterator[Check]:
    top = trial.records["optimal"].exact[0]
    yield require(
        "no policy beats the optimum",
        all(record.exact.max() <= top + TIE * (1 + abs(top)) for record in trial.records.values()),
        "A policy's exact reward is above the optimum's. This is a fault in hapagent; please report it.",
    )
    errors = {
        name: (r.by_episode[..., REWARD] - r.exact[:, np.newaxis]).ravel()
        for name, r in trial.records.items()
    }
    off = [
        name
        for name, e in errors.items()
        if abs(e.mean()) > STANDARD_ERRORS * e.std() / np.sqrt(e.size) + TIE
    ]
    yield expect(
        "simulation agrees with the exact rewards",
        not off,
        f"The simulated reward of {', '.join(off)} is far from its exact value. Raise --test-episodes.",
    )
