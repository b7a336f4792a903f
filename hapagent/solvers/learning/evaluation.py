"""Policies run on shared random draws, seed by seed."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Literal, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.compiled import compiled
from hapagent.solvers.learning.environment import Environment, observe, reset, step

T = TypeVar("T")

#: A policy: the action by (slot, observation). Both axes wrap round, so either may have a length of 1.
Actions = NDArray[np.int8]
RANDOM = -1  # in place of an action: draw one uniformly

_PURPOSES = ("training", "evaluation", "choice")
_ENDED: ContextVar[threading.Event | None] = ContextVar("ended", default=None)


def constant(action: int) -> Actions:
    return np.full((1, 1), action, np.int8)


def round_robin(num_actions: int) -> Actions:
    """Action t mod n in slot t = 1, 2, ..."""
    return (np.arange(1, num_actions + 1) % num_actions).astype(np.int8).reshape(-1, 1)


def stream(seed: int, purpose: Literal["training", "evaluation", "choice"]) -> Generator:
    """A generator that is independent of those of every other seed and purpose."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(_PURPOSES.index(purpose),)))


def over_seeds(job: Callable[[int], T], seeds: range, threads: int | None = None) -> list[T]:
    """Run a job for each seed. Jobs share nothing, so the number of threads changes no result."""
    ended = threading.Event()
    pool = ThreadPoolExecutor(threads or os.cpu_count(), initializer=_ENDED.set, initargs=(ended,))
    try:
        return list(pool.map(job, seeds))
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)


def stop_if_cancelled() -> None:
    """Ctrl-C reaches the main thread only. A long job of `over_seeds` calls this now and then, to end too."""
    if (ended := _ENDED.get()) and ended.is_set():
        raise CancelledError


def evaluate(model: Environment, policy: Actions, episodes: int, seed: int) -> FloatArray:
    """Every slot's measures, shape (episodes, slots, measures). A seed gives each policy the same draws."""
    trace = np.empty((episodes, model.slots, model.num_measures))
    _evaluate(
        model,
        policy,
        stream(seed, "evaluation"),
        stream(seed, "choice"),
        np.zeros(model.state_size),
        trace,
        model.num_actions,
    )
    return trace


@compiled
def _evaluate(
    model: Environment,
    policy: Actions,
    rng: Generator,
    chooser: Generator,
    state: FloatArray,
    trace: FloatArray,
    num_actions: int,
) -> None:
    for episode in range(trace.shape[0]):
        reset(model, state, rng)
        for slot in range(trace.shape[1]):
            action = int(policy[slot % policy.shape[0], observe(model, state) % policy.shape[1]])
            step(model, state, int(chooser.random() * num_actions) if action == RANDOM else action, rng)
            for measure in range(trace.shape[2]):
                trace[episode, slot, measure] = state[measure]
