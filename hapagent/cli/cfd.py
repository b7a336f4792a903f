"""`hapagent cfd`: audit, write, run and read CFD cases."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.cli.answers import Delivery
from hapagent.cli.flags import for_study
from hapagent.cli.output import note, show, show_json
from hapagent.errors import HapagentError, Refusal
from hapagent.operations import OPERATIONS, computing

if TYPE_CHECKING:
    from hapagent.studies.cfd.openfoam import Progress


@for_study("cfd.audit")
def audit(case: Path | None = None, *, delivery: Delivery, **inputs: Any) -> None:
    """Check a plan against Table II and your machine, and a finished run's convergence.

    With no CASE, the plan is what the flags say, and Table II of Xing et al. for the rest. The exit status is
    3 if a check fails.
    """
    delivery.deliver(answer := computing.audit_cfd(case=case, **inputs))
    if OPERATIONS["audit_cfd"].failed(answer):
        sys.exit(Refusal.exit_status)


@for_study("cfd.write")
def write(
    case: Path,
    *,
    design: str | None = None,
    params: Any = (),
    table: int | None = None,
    delivery: Delivery,
    **inputs: Any,
) -> None:
    """Write a bare hull as an axisymmetric OpenFOAM case.

    It is a reduced-order model, not a 3-D run with rotating propellers.
    """
    from hapagent.agent import cfd

    delivery.deliver(cfd.write(case, design, params, table, force=delivery.force, **inputs))


def run(
    case: Path, *, cores: int | None = None, max_iterations: int | None = None, as_json: bool = False
) -> None:
    """Run a case in OpenFOAM, or resume it. Ctrl-C saves and stops it.

    The exit status is 1 if it ends without converging.

    cores: MPI ranks. By default, one for each 20,000 cells.
    max_iterations: A new limit, counted from the case's start.
    """
    from hapagent.agent import cfd

    with _progress() as progress:
        finished = cfd.run(case, cores, max_iterations, progress)
    failures = [check.message for check in finished.check_run() if check.status == "fail"]
    if as_json:
        show_json({"case": case, "iterations": finished.iteration, "converged": not failures})
    if failures:
        raise HapagentError("\n".join(failures))
    if not as_json:
        show(f"Converged in {finished.iteration} iterations. Read it with: hapagent cfd read {case}")


def stop(case: Path) -> None:
    """Ask a running case to save and stop."""
    from hapagent.studies.cfd.folder import open_case
    from hapagent.studies.cfd.openfoam import request_stop

    running = request_stop(open_case(case).folder)
    show(f"{case} will stop after this iteration." if running else f"{case} is not running.")


@for_study("cfd.read")
def read(
    cases: list[Path], *, params: Any = (), table: int | None = None, delivery: Delivery, **inputs: Any
) -> None:
    """Read finished cases: the drag, and the flow where the propellers sit.

    Three grids at one airspeed give a grid study. Cases at several airspeeds give an inflow for each.
    """
    from hapagent.agent import cfd

    delivery.deliver(cfd.read(cases, params, table, delivery.force, **inputs))


@contextmanager
def _progress() -> Iterator["Progress"]:
    """A live line on a terminal; in a log, a line every 50 iterations."""
    from rich.console import Console

    console = Console(stderr=True)
    with console.status("Starting OpenFOAM") as status:

        def tell(iteration: int, residual: float) -> None:
            line = f"Iteration {iteration}, pressure residual {residual:.1e}"
            status.update(f"{line} (Ctrl-C saves and stops)")
            if not console.is_terminal and iteration % 50 == 0:
                note(line)

        yield tell
