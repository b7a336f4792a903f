"""What Chakma and Choi (arXiv:2607.17561) claim of their spectrum allocation."""

from functools import partial
from typing import Any

import numpy as np

from hapagent.agent.reproduce.claim import Claim, Figure, above, below, between, printed
from hapagent.agent.reproduce.runs import curve, gain, policy, run
from hapagent.models.learning.experiment import LEARNER
from hapagent.solvers.arrays import FloatArray

REWARD, THROUGHPUT, FAIRNESS = 37.5, 28.5, 0.75
LEARNED_INTERFERENCE, RANDOM_INTERFERENCE = 34.2, 46.4
MEDIAN = "median_interference_percent"

band = partial(run, "spectrum", as_published=True)


def result(key: str, name: str = LEARNER) -> Any:
    return policy(band(), name)[key]


def states() -> float:
    from hapagent.agent.environments import make_environment

    environment: Any = make_environment("spectrum", as_published=True)
    return environment.observation_space.n


def reward_bound(interference: float) -> float:
    """Eq. 1 at the paper's averages, with no load imbalance."""
    return THROUGHPUT - 0.2 * interference + 10 * FAIRNESS


def other_channels() -> FloatArray:
    return 100 * np.sort(result("channel_use"))[:-1]


def tested_interference() -> FloatArray:
    return np.asarray(curve(band(), "interference-tests", LEARNER).y)


calibrated = partial(
    Claim,
    missing="The paper does not say how loads evolve. We calibrated our network to these figures under "
    "random choice, so a match proves nothing.",
)
rebuilt = partial(
    Claim,
    missing="The paper defines neither throughput nor load imbalance, and does not give the load dynamics, "
    "the traffic's period and noise, how channels differ, or a test of convergence. Ours are for our "
    "reconstruction.",
)

CLAIMS = (
    Claim("§III-B", "States", printed("2,000"), states, arithmetic=True),
    Claim(
        "§IV-B",
        "Cut from its own 46.4 to its own 34.2, %",
        printed("26.3"),
        lambda: -gain(LEARNED_INTERFERENCE, RANDOM_INTERFERENCE),
        arithmetic=True,
    ),
    Claim(
        "Fig. 2",
        "Mean reward, and the most its eq. 1 gives",
        Figure(f"{REWARD}", low=REWARD),
        lambda: reward_bound(LEARNED_INTERFERENCE),
        lambda: (
            "The paper's mean throughput, fairness and interference cannot add up to its reward. With "
            f"no interference and no imbalance they would give {reward_bound(0):.1f}."
        ),
        arithmetic=True,
    ),
    calibrated(
        "Fig. 5",
        "Random choice's median interference",
        printed(f"{RANDOM_INTERFERENCE}"),
        lambda: result(MEDIAN, "random"),
    ),
    calibrated("Fig. 5", "TN load, %", printed("70"), lambda: result("tn_load_percent", "random")),
    calibrated("Fig. 5", "NTN load, %", printed("40"), lambda: result("ntn_load_percent", "random")),
    rebuilt("Fig. 2", "Mean reward", printed(f"{REWARD}"), lambda: result("mean_reward")),
    rebuilt("Fig. 2", "Throughput, Mbit/s", printed(f"{THROUGHPUT}"), lambda: result("throughput_bps") / 1e6),
    rebuilt(
        "Fig. 2", "Jain's fairness", between(FAIRNESS - 0.08, FAIRNESS + 0.08), lambda: result("fairness")
    ),
    rebuilt("Fig. 2", "Episodes to converge", printed("2,000")),
    rebuilt(
        "Fig. 3", "Busiest channel's share, %", printed("39"), lambda: 100 * result("busiest_channel_share")
    ),
    rebuilt("Fig. 3", "Least share of another channel, %", printed("4"), lambda: min(other_channels())),
    rebuilt("Fig. 3", "Greatest share of another channel, %", printed("12"), lambda: max(other_channels())),
    rebuilt(
        "Fig. 5",
        "TN load as training starts, %",
        above(80),
        lambda: curve(band(), "training-load", "TN").y[0],
    ),
    rebuilt(
        "Fig. 5",
        "Q-learning's median interference",
        printed(f"{LEARNED_INTERFERENCE}"),
        lambda: result(MEDIAN),
    ),
    rebuilt(
        "Fig. 5",
        "Its cut on random choice, %",
        printed("26.3"),
        lambda: -gain(result(MEDIAN), result(MEDIAN, "random")),
    ),
    rebuilt(
        "Fig. 5",
        "Tests with interference of 25 to 45, %",
        above(50),
        lambda: 100 * np.mean((tested_interference() >= 25) & (tested_interference() <= 45)),
    ),
    rebuilt("Fig. 5", "Least interference in a test", below(20), lambda: min(tested_interference())),
)
