"""The learning studies' models as Gymnasium environments, built from inputs that pass the gate."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hapagent.agent.run import run_request
from hapagent.agent.sweeps import swept_options
from hapagent.engine.request import Request
from hapagent.errors import UsageError
from hapagent.models.learning.band import build_band
from hapagent.models.learning.device import build_device
from hapagent.models.relation import Model, Run
from hapagent.studies import load_study
from hapagent.studies.outcome import Outcome

if TYPE_CHECKING:
    from hapagent.solvers.learning.gym import GymEnvironment


def make_environment(study: str, **inputs: Any) -> "GymEnvironment":
    """The environment that `hapagent.solve(study, **inputs)` would train in. Each input has one value."""
    if study not in ("power-control", "spectrum"):
        raise UsageError(f"Only power-control and spectrum have an environment, not '{study}'.")
    from hapagent.solvers.learning.gym import GymEnvironment

    model = admitted_model(study, inputs)
    return GymEnvironment((build_band if study == "spectrum" else build_device)(model.table, model.options))


def admitted_model(study: str, inputs: Mapping[str, Any], **changes: Any) -> Model:
    """The model that a study's simulation would run on, without running it. changes: to the simulation"""
    request = Request(load_study(study)).with_inputs(inputs)
    swept = [name for name, value in request.values.items() if not isinstance(value, int | float)]
    if swept := [*swept, *swept_options(request)]:
        raise UsageError(f"This takes one value of {swept[0]}, not a sweep or bounds.")
    models = []

    def keep(model: Model) -> Run:
        models.append(model)
        return Run({})

    assert request.study.simulation
    simulation = replace(request.study.simulation, run=keep, **changes)
    idle = replace(request.study, simulation=simulation, present=lambda result: Outcome("", {}))
    run_request(replace(request, study=idle))
    return models[-1]
