"""`cfd audit`: a plan against Table II and a machine, and a finished run against its convergence tests."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from hapagent.errors import Refusal, UsageError
from hapagent.models.air import AIR_PARAMETERS, GEOMETRIC
from hapagent.models.hull import DIMENSIONS
from hapagent.models.propeller.columns import check_design, read_columns
from hapagent.models.relation import Model, Run, Simulation, optional
from hapagent.parameters.options import Option, Options
from hapagent.parameters.sheets import Column
from hapagent.parameters.table import Table, assumed_rows
from hapagent.parameters.units import FORCE, LENGTH, POWER, TIME, Kind
from hapagent.solvers.cfd.results import History
from hapagent.studies.cfd.folder import open_case
from hapagent.studies.cfd.plan import (
    AIRSPEED,
    FLOW,
    PLAN_PARAMETERS,
    SST,
    TABLE_II_ROWS,
    check_flow,
    this_machine,
    with_wall,
)
from hapagent.studies.cfd.write import wedge_plan
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.study import Study, own_outcome
from hapagent.validators.cfd import Machine, check_history, check_plan, plan_figures
from hapagent.validators.check import Check, require

_TORQUE = Kind("torque", "N·m", {"N·m|N-m|N/m": 1})
_RESIDUALS = {
    "residual": (),
    "continuity": ("p",),
    "x-momentum": ("Ux", "x-velocity"),
    "y-momentum": ("Uy", "y-velocity"),
    "z-momentum": ("Uz", "z-velocity"),
    "k": ("tke",),
    "omega": ("sdr",),
    "epsilon": ("tdr",),
    "energy": (),
    "nuTilda": ("nut",),
}
_LOADS = {"drag": FORCE, "thrust": FORCE, "torque": _TORQUE, "power": POWER}


def _spellings(names: tuple[str, ...], *endings: str) -> tuple[str, ...]:
    """As OpenFOAM and STAR-CCM+ head them: `p_initial`, `Tke: Residual`, `Drag Monitor: Force`."""
    return (*names, *(f"{name} {ending}" for name in names for ending in endings))


_HISTORY = (
    Column("iteration", aliases=("iter", "time", "time step")),
    *(
        Column(name, aliases=_spellings((name, *aliases), "initial", "residual"), required=False)
        for name, aliases in _RESIDUALS.items()
    ),
    *(
        Column(name, kind, _spellings((name,), "force", "monitor", "monitor force", "monitor moment"), False)
        for name, kind in _LOADS.items()
    ),
)


def read_monitors(path: Path) -> History:
    """Another solver's residuals and loads, a row an iteration, from the first that has them all."""
    sheet = read_columns(path, _HISTORY)
    iterations, order = np.unique(sheet.numbers("iteration"), return_index=True)
    if len(iterations) < len(sheet.lines):
        raise Refusal(f"{path} repeats an iteration. Keep one run in a file.")
    read = {name: np.array(sheet.numbers(name, ("n/a", "")))[order] for name in sheet.cells}
    read = {name: values for name, values in read.items() if not np.isnan(values).all()}
    start = max(int(np.isnan(values).argmin()) for values in read.values())
    for name, values in read.items():
        for row in order[start:][np.isnan(values[start:])]:
            raise Refusal(f"{path}, line {sheet.lines[row]} has no {name}. Fill it in, or remove the row.")
    residuals, loads = (
        {name: read[name][start:] for name in names if name in read} for names in (_RESIDUALS, _LOADS)
    )
    if not residuals and not loads:
        raise Refusal(f"{path} needs a column of one of these: {', '.join([*_RESIDUALS, *_LOADS])}.")
    if any(values.min() < 0 for values in residuals.values()):
        raise Refusal(f"{path} has negative residuals. Give the residuals themselves, not their logarithms.")
    return History(iterations[start:], residuals, loads)


def _case_plan(folder: Path) -> Table:
    return wedge_plan(open_case(folder).table).without("grid_refinement")


def inputs(table: Table, options: Options) -> list[str]:
    plan = (name for name in TABLE_II_ROWS.values() if name != "y_plus" or "first_cell_height" not in table)
    return [
        *FLOW,
        *plan,
        "max_iterations",
        *optional("y_plus", "first_cell_height", "propeller_diameter", "rotation_speed"),
    ]


def check(model: Model) -> Iterator[Check]:
    table, options = model.table, model.options
    if options["case"] and (options["history"] or options["turbulence_model"] != SST):
        raise UsageError("A case has its own history and turbulence model. Leave those options out.")
    if 0 in (options["cores"], options["memory_gb"]):
        raise UsageError("--cores and --memory-gb start from 1.")
    if options["case"]:
        yield from check_design(
            table, [row for row in _case_plan(options["case"]) if row.name in table], options["case"]
        )
    yield from check_flow(table)
    yield require(
        "the tip speed is known",
        "rotation_speed" not in table or "propeller_diameter" in table,
        "--rotation-speed needs --propeller-diameter, for the Mach number at the tips.",
    )


def run(model: Model) -> Run:
    table, options = with_wall(model.table), model.options
    here = this_machine()
    machine = Machine(options["cores"] or here.cores, 1e9 * (options["memory_gb"] or 0) or here.memory)
    checks = list(check_plan(table, options["turbulence_model"], machine))
    history = None
    if options["history"]:
        history = read_monitors(options["history"])
        checks += check_history(history, table["residual_target"])
    elif options["case"] and (case := open_case(options["case"])).iteration:
        history = case.history()
        checks += case.check_run()
    failed, warned = (sum(check.status == status for check in checks) for status in ("fail", "warn"))
    subject = "The plan and its run" if history else "The plan"
    verdict = f"failed {failed} check{'s' * (failed > 1)}" if failed else "passed"
    headline = f"{subject} {verdict}" + (f", with {warned} warning{'s' * (warned > 1)}." if warned else ".")
    figures = plan_figures(table, machine)
    cautions = [f"Memory and time are rough: simpleFoam's, on {machine.cores} cores, to the iteration limit."]
    if not options["case"] and any(row in TABLE_II_ROWS.rows for row in table):
        cautions.append("Settings that you did not give were taken from Table II, not checked against it.")
    plots = history_plots(history) if history else ()
    return Run(figures, Outcome(headline, figures, (_grid(figures),), tuple(cautions), plots), tuple(checks))


def history_plots(history: History) -> tuple[Plot, ...]:
    residuals = tuple(Series(name, history.iterations, values) for name, values in history.residuals.items())
    late = slice(len(history.iterations) // 5, None)  # the start-up's loads would dwarf the rest
    loads = tuple(
        Series(n, history.iterations[late], v[late] / (v[-1] or 1)) for n, v in history.loads.items()
    )
    plot = Plot("residuals", "Residuals", "Iteration", "Residual", residuals, log_y=True)
    plots = (
        plot,
        replace(plot, name="loads", title="Loads", y_label="Over final value", series=loads, log_y=False),
    )
    return tuple(plot for plot in plots if plot.series)


def _grid(figures: dict[str, float]) -> Grid:
    cells = {
        "Reynolds": f"{figures['reynolds']:.2e}",
        "Mach": f"{figures['mach']:.3f}",
        "y+": f"{figures['y_plus']:.3g}",
        "first cell": f"{1e3 * figures['first_cell_height_m']:.3g} mm",
        "prisms": LENGTH.format(figures["prism_height_m"], 2),
        "memory": f"{figures['memory_bytes'] / 1e9:.2g} GB",
        "time": TIME.format(figures["run_time_s"], 2),
    }
    return Grid(tuple(cells), (tuple(cells.values()),))


_SIMULATION = Simulation(
    name="cfd_audit",
    gives=(),
    run=run,
    check=check,
    inputs=inputs,
    defaults=lambda table, options: (
        *AIRSPEED,
        *TABLE_II_ROWS,
        *assumed_rows("usual for steady RANS", max_iterations=2000),
    ),
    prepare=lambda table, options: _case_plan(options["case"]) if options["case"] else (),
    options=(
        Option("case", "A case from 'hapagent cfd write'.", "file"),
        Option("turbulence_model", "The plan's turbulence model.", "text", SST),
        Option("history", "CSV of iteration, residuals and loads from a finished run.", "file"),
        Option("cores", "Cores of the machine, if it is not this one.", "integer"),
        Option("memory_gb", "Memory of the machine in GB, if it is not this one.", "integer"),
        GEOMETRIC,
    ),
)
STUDY = Study(
    name="cfd audit",
    summary="Check a CFD plan against Table II and your machine, and a finished run's convergence.",
    parameters=(
        "altitude",
        "airspeed",
        *DIMENSIONS,
        "propeller_diameter",
        "rotation_speed",
        *PLAN_PARAMETERS,
        *AIR_PARAMETERS,
    ),
    simulation=_SIMULATION,
    present=own_outcome,
    queries=False,
    main_result="run_time_s",
)
