"""What the two learning studies share: their verdict, cells and curves."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from hapagent.models.learning.experiment import TIE
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.intervals import mean_interval
from hapagent.studies.outcome import Numbers, Plot, Series
from hapagent.studies.words import listed

if TYPE_CHECKING:
    from hapagent.solvers.learning.qlearning import Training


def verdict_sentence(policies: Sequence[dict[str, Any]]) -> str:
    """Losses come first, so that a heuristic's win is never buried."""
    clauses = []
    for verdict, verb in (("loses", "loses to"), ("ties", "ties with"), ("wins", "beats")):
        if names := [policy["name"] for policy in policies if policy.get("learner_verdict") == verdict]:
            clauses.append(f"{verb} {listed(names)}")
    return f"Q-learning {'; it '.join(clauses)}."


def reward_cell(policy: dict[str, Any], decimals: int) -> str:
    half = policy["ci95"]["mean_reward"][1] - policy["mean_reward"]
    return f"{policy['mean_reward']:.{decimals}f} ±{half:.{decimals}f}"


def ranked(policies: Sequence[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    return sorted(policies, key=lambda policy: -round(policy[key] / TIE))


def reward_decimals(policies: Sequence[dict[str, Any]]) -> int:
    """Enough for three digits of the best reward."""
    best = abs(max(policy["mean_reward"] for policy in policies))
    return min(6, max(1, 2 - math.floor(math.log10(best or 1))))


def banded(
    label: str, x: Numbers | Sequence[str], samples: FloatArray, style: Literal["line", "bars"] = "line"
) -> Series:
    """The mean over seeds, the first axis of `samples`, with its 95% interval."""
    mean, half = mean_interval(samples)
    return Series(label, x, mean, (mean - half, mean + half), style)


def distribution(label: str, samples: FloatArray) -> Series:
    """The empirical distribution of the samples that are defined, at up to 201 points."""
    ordered = np.sort(samples[~np.isnan(samples)])
    ranks = np.unique(np.linspace(0, ordered.size - 1, min(ordered.size, 201)).astype(int))
    return Series(label, ordered[ranks], (ranks + 1) / max(1, ordered.size), style="step")


def training_series(label: str, runs: Sequence["Training"], measure: int) -> Series:
    return banded(label, runs[0].episodes, np.array([run.curve[:, measure] for run in runs]))


def policy_plot(name: str, title: str, y_label: str, samples: Mapping[str, FloatArray]) -> Plot:
    """A bar for each policy, from its value on each seed."""
    bars = banded("Mean and 95% interval", list(samples), np.array(list(samples.values())).T, "bars")
    return Plot(name, title, "Policy", y_label, (bars,))
