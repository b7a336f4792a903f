"""One-step tabular Q-learning with ε-greedy exploration."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.compiled import compiled, inlined
from hapagent.solvers.learning.environment import Environment, observe, reset, step
from hapagent.solvers.learning.evaluation import Actions, stop_if_cancelled

CURVE_POINTS = 250
SLOTS_PER_CALL = 1_000_000  # compiled code cannot be interrupted, so it returns this often


class Schedule(NamedTuple):
    """How to train.

    ε falls geometrically from `exploration_start` to `exploration_end` over the episodes.
    The n-th update of an entry has the step α / (1 + step_decay α n), so a step_decay of 0 holds it at α.
    """

    episodes: int
    learning_rate: float
    discount: float
    exploration_start: float
    exploration_end: float
    step_decay: float = 0.0


@dataclass(frozen=True)
class Training:
    """q, visits: shape (observations, actions)
    episodes: the last episode of each block of the learning curve
    curve: the mean of each measure per slot, shape (blocks, measures)
    largest_update: the largest change of a Q-value in each block
    """

    q: FloatArray
    visits: FloatArray
    episodes: FloatArray
    curve: FloatArray
    largest_update: FloatArray

    @property
    def policy(self) -> Actions:
        """The greedy policy. A tie, as in a state never seen, goes to the first action."""
        return self.q.argmax(axis=1).astype(np.int8)[np.newaxis]


def train(model: Environment, schedule: Schedule, rng: Generator) -> Training:
    """Q(s, a) ← Q(s, a) + α [r + γ max Q(s', ·) − Q(s, a)]. An episode is cut off; no state is terminal."""
    q, visits = np.zeros((2, model.num_observations, model.num_actions))
    blocks = min(CURVE_POINTS, schedule.episodes)
    totals, largest = np.zeros((blocks, model.num_measures)), np.zeros(blocks)
    state, stride = np.zeros(model.state_size), max(1, SLOTS_PER_CALL // model.slots)
    for first in range(0, schedule.episodes, stride):
        stop_if_cancelled()
        _train(model, schedule, first, first + stride, rng, state, q, visits, totals, largest)
    sizes = np.bincount(np.arange(schedule.episodes) * blocks // schedule.episodes)
    return Training(
        q, visits, sizes.cumsum(dtype=float), totals / (sizes[:, np.newaxis] * model.slots), largest
    )


@compiled
def _train(
    model: Environment,
    schedule: Schedule,
    first: int,
    stop: int,
    rng: Generator,
    state: FloatArray,
    q: FloatArray,
    visits: FloatArray,
    totals: FloatArray,
    largest: FloatArray,
) -> None:
    episodes, rate, discount, start, end, step_decay = schedule
    for episode in range(first, min(stop, episodes)):
        epsilon = start * (end / start) ** (episode / max(1, episodes - 1))
        block = episode * len(totals) // episodes
        reset(model, state, rng)
        seen = observe(model, state)
        for _ in range(model.slots):
            draw = rng.random()  # given that it is below ε, it is uniform again and so picks the action too
            action = int(draw / epsilon * q.shape[1]) if draw < epsilon else _best(q, seen)
            step(model, state, action, rng)
            following = observe(model, state)
            error = state[0] + discount * q[following, _best(q, following)] - q[seen, action]
            update = rate / (1 + step_decay * rate * visits[seen, action]) * error
            q[seen, action] += update
            visits[seen, action] += 1
            seen = following
            largest[block] = max(largest[block], abs(update))
            for measure in range(totals.shape[1]):
                totals[block, measure] += state[measure]


@inlined
def _best(q: FloatArray, row: int) -> int:
    best = 0
    for action in range(1, q.shape[1]):
        if q[row, action] > q[row, best]:
            best = action
    return best
