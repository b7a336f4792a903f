"""The power-control experiment: train on each seed, then run every policy on the same draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hapagent.models.learning.device import build_device
from hapagent.models.learning.experiment import LEARNER, schedule_of, seeds_of
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.device import EFFICIENCY, Device
from hapagent.solvers.learning.evaluation import (
    RANDOM,
    Actions,
    constant,
    evaluate,
    over_seeds,
    round_robin,
    stream,
)
from hapagent.solvers.learning.optimum import (
    Process,
    as_process,
    expected_reward,
    lyapunov_policy,
    optimal_policy,
)
from hapagent.solvers.learning.qlearning import Training, train


@dataclass(frozen=True)
class Record:
    """How one policy did. The last axis of each mean is the device's measures.

    policies, exact: its table and its exact expected reward per slot, on each seed
    by_episode: means over slots, shape (seeds, episodes, measures)
    by_slot: means over episodes, shape (seeds, slots, measures)
    slot_efficiency: eq. 15 in every slot that was run
    """

    policies: Sequence[Actions]
    exact: FloatArray
    by_episode: FloatArray
    by_slot: FloatArray
    slot_efficiency: FloatArray


@dataclass(frozen=True)
class Trial:
    table: Table
    device: Device
    process: Process
    trainings: Sequence[Training]
    records: dict[str, Record]


def run_trial(table: Table, options: Options, dqn_steps: int = 0) -> Trial:
    device, seeds, schedule = (
        build_device(table, options),
        seeds_of(table, options),
        schedule_of(table.values()),
    )
    process, learner = as_process(device), device._replace(random_start=not device.published)
    trainings = over_seeds(lambda seed: train(learner, schedule, stream(seed, "training")), seeds)
    policies = {
        "optimal": [optimal_policy(process)],
        LEARNER: [np.ascontiguousarray(training.policy[:, process.coarse]) for training in trainings],
        **({"dqn": _dqn_policies(process, schedule.discount, dqn_steps, seeds)} if dqn_steps else {}),
        "lyapunov": [lyapunov_policy(process)],
        "lowest-power": [constant(1)],
        "fixed": [constant(2)],
        "max-snr": [constant(3)],
        "round-robin": [round_robin(device.num_actions)],
        "random": [constant(RANDOM)],
    }
    episodes = int(table["test_episodes"])
    records = {name: _record(process, tables, episodes, seeds) for name, tables in policies.items()}
    return Trial(table, device, process, trainings, records)


def _dqn_policies(process: Process, discount: float, steps: int, seeds: range) -> list[Actions]:
    from hapagent.solvers.learning.dqn import dqn_policy

    return [dqn_policy(process, discount, steps, seed) for seed in seeds]


def _record(process: Process, policies: list[Actions], episodes: int, seeds: range) -> Record:
    """`policies` holds one for each seed, or one for all."""
    exact = np.resize([expected_reward(process, policy) for policy in policies], len(seeds))
    policies = policies * (len(seeds) // len(policies))
    traces = np.array(
        over_seeds(lambda seed: evaluate(process.device, policies[seed - seeds.start], episodes, seed), seeds)
    )
    return Record(
        policies, exact, traces.mean(axis=2), traces.mean(axis=1), traces[..., EFFICIENCY].flatten()
    )
