"""The `cfd` commands. Each takes parameter files and inputs by name, as `solve` does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.designs import REFERENCE
from hapagent.agent.direct import from_design
from hapagent.agent.run import run_request
from hapagent.agent.sources import Params
from hapagent.engine.request import Request
from hapagent.errors import Refusal, UsageError
from hapagent.models.air import AIR_PARAMETERS
from hapagent.models.hull import DIMENSIONS
from hapagent.outputs import as_output
from hapagent.parameters.paths import relative
from hapagent.studies.cfd import read as read_study
from hapagent.studies.cfd import write as write_study
from hapagent.studies.cfd.folder import Case, case_files, open_case
from hapagent.studies.cfd.openfoam import (
    Progress,
    iteration_limit,
    request_stop,
    run_solver,
    set_iteration_limit,
)
from hapagent.studies.cfd.plan import this_machine
from hapagent.studies.study import Study

JUDGE_EVERY = 20  # iterations
CELLS_PER_CORE = 20_000  # with fewer, MPI's messages cost more than a further core gains


def write(
    case: Path,
    design: str | None = None,
    params: Sequence[Path] = (),
    table: int | None = None,
    **inputs: Any,
) -> Answer:
    return solve_once(write_study.STUDY, {**inputs, "case": case}, params, table, design)


def read(
    cases: Sequence[Path],
    params: Sequence[Path] = (),
    table: int | None = None,
    force: bool = False,
    **inputs: Any,
) -> Answer:
    for name in inputs.keys() & {"altitude", *DIMENSIONS, *AIR_PARAMETERS}:
        raise UsageError(f"A case has its own {name}. Leave that flag out.")
    if inputs.get("inflow"):
        read = [file for case in cases for file in case_files(case)]
        inputs["inflow"] = as_output(inputs["inflow"], force, read)
    return solve_once(
        read_study.STUDY, {**inputs, "cases": [relative(case) for case in cases]}, params, table
    )


def run(
    folder: Path,
    cores: int | None = None,
    max_iterations: int | None = None,
    progress: Progress = lambda *_: None,
) -> Case:
    """Run or resume a case, and give it as it then stands. By default a large case uses MPI."""
    case, available = open_case(folder), this_machine().cores
    if cores and cores > available:
        raise UsageError(f"This machine has {available} cores, not {cores}. Lower --cores.")
    if max_iterations:
        set_iteration_limit(folder, max_iterations)

    def watch(iteration: int, residual: float) -> None:
        """The solver runs on a little while it is being stopped, hence the margin."""
        progress(iteration, residual)
        if iteration % JUDGE_EVERY == 0 and replace(case, iteration=iteration - 1).converged(margin=1.5):
            request_stop(folder)

    if not case.converged() and case.iteration < iteration_limit(folder):
        run_solver(folder, cores or min(max(case.grid().size // CELLS_PER_CORE, 1), available), watch)
    return open_case(folder)


def solve_once(
    study: Study,
    inputs: Mapping[str, Any],
    params: Sequence[Params],
    table: int | None,
    design: str | None = REFERENCE,
    *,
    strict: bool = True,
) -> Answer:
    """A study that reads or writes files, and so takes no sweep. strict: refuse if its own checks fail."""
    try:
        request, citations = from_design(Request(study).with_inputs(inputs), design, table, params)
        for name in (name for name, given in request.values.items() if not isinstance(given, int | float)):
            raise UsageError(f"'{study.name}' takes one value of {name}, not a range or bounds.")
        answer = run_request(request, citations, strict=strict)
    except Refusal as refusal:
        refusal.study = study.name
        raise
    return replace(answer, request=request, citations=citations).with_cautions(*citations.cautions())
