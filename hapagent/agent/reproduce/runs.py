"""Runs of the studies that several claims share."""

from functools import cache
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.direct import solve_study
from hapagent.studies import load_study
from hapagent.studies.outcome import Series


@cache
def run(study: str, **inputs: float | str) -> Answer:
    """What `hapagent solve` answers."""
    return solve_study(load_study(study), inputs, jobs=1)


def policy(answer: Answer, name: str) -> dict[str, Any]:
    """A learning study's results for one policy."""
    return next(found for found in answer.results["policies"] if found["name"] == name)


def curve(answer: Answer, plot: str, label: str) -> Series:
    lines = next(getattr(found, "series", ()) for found in answer.outcome.plots if found.name == plot)
    return next(line for line in lines if line.label == label)


def gain(ours: Any, other: Any) -> Any:
    """How far the first is above the second [%]."""
    return 100 * (ours / other - 1)
