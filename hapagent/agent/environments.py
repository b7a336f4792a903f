"""The learning studies' models as Gymnasium environments, built from inputs that pass the gate."""

from dataclasses import replace
from typing import Any

from hapagent.agent.run import run_request
from hapagent.engine.request import Request
from hapagent.errors import UsageError
from hapagent.models.learning.band import build_band
from hapagent.models.learning.device import build_device
from hapagent.models.relation import Run
from hapagent.solvers.learning.gym import GymEnvironment
from hapagent.studies import load_study
from hapagent.studies.outcome import Outcome


def make_environment(study: str, **inputs: Any) -> GymEnvironment:
    """The environment that `hapagent.solve(study, **inputs)` would train in. Each input has one value."""
    if study not in ("power-control", "spectrum"):
        raise UsageError(f"Only power-control and spectrum have an environment, not '{study}'.")
    request = Request(load_study(study)).with_inputs(inputs)
    if varied := [name for name, value in request.values.items() if not isinstance(value, int | float)]:
        raise UsageError(f"An environment takes one value of {varied[0]}, not a sweep or bounds.")
    simulation = request.study.simulation
    assert simulation
    untrained = replace(request.study, simulation=replace(simulation, run=lambda model: Run({})))
    answer = run_request(replace(request, study=replace(untrained, present=lambda result: Outcome("", {}))))
    return GymEnvironment(
        (build_band if study == "spectrum" else build_device)(answer.values, answer.options)
    )
