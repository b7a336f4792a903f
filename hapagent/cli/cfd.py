"""`hapagent cfd`: audit, write, run and read CFD cases."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hapagent.cli.answers import Delivery, delivery_options, params_option, table_option
from hapagent.cli.output import json_option, note, show, show_json
from hapagent.errors import HapagentError, Refusal

if TYPE_CHECKING:
    from hapagent.studies.cfd.openfoam import Progress

_CASE = click.Path(file_okay=False, path_type=Path)


class StudyCommand(click.Command):
    """A command that takes a study's flags too. The study is imported only when they are needed."""

    def __init__(self, *args: Any, module: str, without: tuple[str, ...], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._module: str | None = module
        self._without = without

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if self._module:
            from hapagent.cli.study_flags import study_flags

            flags = study_flags(import_module(f"hapagent.studies.{self._module}").STUDY)
            self.params[:0] = [flag for flag in flags if flag.name not in self._without]
            self._module = None
        return super().get_params(ctx)


@click.group("cfd")
def command() -> None:
    """Audit, write, run and read CFD cases.

    A case is the bare hull as an axisymmetric wedge in OpenFOAM: a reduced-order model, not a 3-D run with
    rotating propellers. Only `run` needs OpenFOAM.

    \b
    Examples:
      hapagent cfd audit --cell-count 8e6 --y-plus 2
      hapagent cfd write hull --hull-length 120 --hull-diameter 30
      hapagent cfd run hull
      hapagent cfd read hull --propeller-diameter 8 --inflow inflow.csv
    """


@command.command(cls=StudyCommand, module="cfd.audit", without=("case",))
@click.argument("case", type=_CASE, required=False)
@params_option
@table_option
@delivery_options
def audit(delivery: Delivery, **inputs: Any) -> None:
    """Check a plan against Table II and your machine, and a finished run's convergence.

    With no CASE, the plan is what the flags say, and Table II of Xing et al. for the rest. The exit status is
    3 if a check fails.

    \b
    Examples:
      hapagent cfd audit --cell-count 8e6 --first-cell-height 2mm --prism-layers 20
      hapagent cfd audit --history monitors.csv --cores 64 --memory-gb 256
      hapagent cfd audit hull
    """
    from hapagent.agent import cfd

    answer = cfd.audit(**inputs)
    delivery.deliver(answer)
    if any(check.status == "fail" for check in answer.checks):
        sys.exit(Refusal.exit_status)


@command.command(cls=StudyCommand, module="cfd.write", without=("case", "force"))
@click.argument("case", type=_CASE)
@params_option
@table_option
@delivery_options
def write(delivery: Delivery, **inputs: Any) -> None:
    """Write a hull as an axisymmetric OpenFOAM case.

    \b
    Examples:
      hapagent cfd write hull --hull-length 120 --hull-diameter 30 --airspeed 15
      hapagent cfd write fine --profile hull.csv --grid-refinement 1.4
    """
    from hapagent.agent import cfd

    delivery.deliver(cfd.write(**inputs, force=delivery.force))


@command.command()
@click.argument("case", type=_CASE)
@click.option("--cores", type=click.IntRange(1), help="MPI ranks. By default, one for each 20,000 cells.")
@click.option("--max-iterations", type=click.IntRange(1), help="A new limit, counted from the case's start.")
@json_option
def run(case: Path, cores: int | None, max_iterations: int | None, as_json: bool) -> None:
    """Run a case in OpenFOAM, or resume it. Ctrl-C saves and stops it.

    The exit status is 1 if it ends without converging.

    \b
    Examples:
      hapagent cfd run hull
      hapagent cfd run fine --cores 8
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


@command.command()
@click.argument("case", type=_CASE)
def stop(case: Path) -> None:
    """Ask a running case to save and stop.

    \b
    Example:
      hapagent cfd stop hull
    """
    from hapagent.studies.cfd.folder import open_case
    from hapagent.studies.cfd.openfoam import request_stop

    running = request_stop(open_case(case).folder)
    show(f"{case} will stop after this iteration." if running else f"{case} is not running.")


@command.command(
    cls=StudyCommand,
    module="cfd.read",
    without=(
        "cases",
        "altitude",
        "hull_length",
        "hull_diameter",
        "hull_volume",
        "air_density",
        "air_viscosity",
    ),
)
@click.argument("cases", type=_CASE, nargs=-1, required=True)
@params_option
@table_option
@delivery_options
def read(delivery: Delivery, **inputs: Any) -> None:
    """Read finished cases: the drag, and the flow where the propellers sit.

    Three grids at one airspeed give a grid study. Cases at several airspeeds give an inflow for each.

    \b
    Examples:
      hapagent cfd read coarse medium fine
      hapagent cfd read slow fast --propeller-diameter 8 --inflow inflow.csv
    """
    from hapagent.agent import cfd

    delivery.deliver(cfd.read(**inputs, force=delivery.force))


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
