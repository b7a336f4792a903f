"""`cfd write`: a hull as an axisymmetric OpenFOAM case."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hapagent.errors import Refusal
from hapagent.models.air import AIR_PARAMETERS, GEOMETRIC
from hapagent.models.hull import DIMENSIONS
from hapagent.models.propeller.columns import column, read_columns
from hapagent.models.relation import Model, Run, Simulation
from hapagent.parameters.options import Option, Options
from hapagent.parameters.sheets import Column
from hapagent.parameters.table import Row, Table, assumed_rows
from hapagent.parameters.units import LENGTH
from hapagent.solvers.cfd.case import Flow, case_texts
from hapagent.solvers.cfd.grid import cell_areas, hull_grid, layer_count
from hapagent.solvers.cfd.shape import STANDARD_FULLNESS, Outline, smooth_outline, standard_outline
from hapagent.studies.cfd.folder import check_folder, write_case
from hapagent.studies.cfd.plan import AIRSPEED, FLOW, SST, TABLE_II_ROWS, check_flow, this_machine, with_wall
from hapagent.studies.outcome import Outcome
from hapagent.studies.study import Study, own_outcome
from hapagent.validators.cfd import check_plan
from hapagent.validators.check import Check, expect, require
from hapagent.validators.consistency import cylinder_volume

#: The default grid: cells along the hull, growth of the layers, y+, and its reach in hull lengths.
WALL_CELLS, GROWTH, Y_PLUS, REACH = 140, 1.135, 0.07, 5
MIN_OFFSETS = 5
REDUCED_ORDER = (
    "This is a reduced-order model: the bare hull at zero incidence, turbulent from the nose, with no fins "
    "or propellers. It is not the paper's 3-D run with rotating propellers."
)
_PROFILE = (
    Column("x", LENGTH, ("axial position",)),
    Column("r", LENGTH, ("radius", "y")),
)


def read_profile(path: Path) -> Outline:
    """Offsets from nose to tail. A flat end may be drawn down to the axis, or left open."""
    sheet = read_columns(path, _PROFILE)
    x = column(sheet, "x", -1000, 1000, "Give it in metres, or head it with its unit, as x_mm.")
    r = column(sheet, "r", 0, 250, "Give the upper half only, in metres or headed with its unit, as r_mm.")
    stations, index = np.unique(x, return_inverse=True)
    radii = np.zeros_like(stations)
    np.maximum.at(radii, index, r)
    if len(stations) < MIN_OFFSETS or not radii[1:-1].all():
        raise Refusal(f"{path} needs {MIN_OFFSETS} or more offsets, with a radius above 0 between the ends.")
    for station in x[(r != radii[index]) & (x > stations[0]) & (x < stations[-1])]:
        raise Refusal(f"{path} has two radii at x = {station:g} m. Keep one hull, with no steps in it.")
    return smooth_outline(stations, radii)


def _outline(table: Table, options: Options) -> Outline:
    """A profile is scaled to the length or the diameter that is stated, or stretched to both."""
    if not options["profile"]:
        return standard_outline(*(table[name] for name in DIMENSIONS))
    outline = read_profile(options["profile"])
    length, diameter = table.get("hull_length"), table.get("hull_diameter")
    scale = length / outline.length if length else diameter / outline.diameter if diameter else 1
    return outline.stretched(length or scale * outline.length, diameter or scale * outline.diameter)


def profile_rows(table: Table, options: Options) -> list[Row]:
    if not options["profile"]:
        return []
    outline, note = _outline(table, options), f"from {options['profile'].name}"
    sizes = outline.length, outline.diameter, outline.volume
    return [Row(name, size, "derived", note=note) for name, size in zip(DIMENSIONS, sizes, strict=True)]


def defaults(table: Table, options: Options) -> tuple[Row, ...]:
    refinement = table.get("grid_refinement") or 1
    return (
        *AIRSPEED,
        *assumed_rows("the default grid", grid_refinement=1),
        *assumed_rows("fully resolved", y_plus=Y_PLUS / refinement),
        *assumed_rows("ample", max_iterations=round(2000 * refinement)),
        *map(TABLE_II_ROWS.row, ("turbulence_intensity", "residual_target")),
    )


def wedge_plan(table: Table) -> Table:
    """The case in the terms of Table II. Its domain is round, and every layer is a prism layer."""
    table, refinement = with_wall(table), table["grid_refinement"]
    growth = GROWTH ** (1 / refinement)
    layers = layer_count(table["first_cell_height"], growth, REACH * table["hull_length"])
    values = {
        "inlet_distance": REACH,
        "outlet_distance": REACH,
        "domain_width": 2 * REACH,
        "layer_growth": growth,
        "prism_layers": layers,
        "cell_count": layers * round(WALL_CELLS * refinement),
    }
    return table.with_defaults(
        Row(name, value, "derived", note="the wedge") for name, value in values.items()
    )


def check(model: Model) -> Iterator[Check]:
    table, options = model.table, model.options
    flow = list(check_flow(table))
    yield from flow
    if flow[0].status == "fail":
        return
    volume = table.row("hull_volume")
    if options["profile"]:
        enclosed = _outline(table, options).volume
        yield require(
            "hull volume is the profile's",
            math.isclose(volume.value, enclosed, rel_tol=0.02),
            f"{volume} is not the {enclosed:,.5g} m³ inside {options['profile']}. Leave --hull-volume out.",
        )
    else:
        fullness = volume.value / cylinder_volume(table["hull_length"], table["hull_diameter"])
        yield require(
            "a standard shape has this volume",
            STANDARD_FULLNESS[0] <= fullness <= STANDARD_FULLNESS[1],
            f"{volume} fills {fullness:.1%} of its cylinder; the standard shape covers "
            f"{STANDARD_FULLNESS[0]:.0%} to {STANDARD_FULLNESS[1]:.0%}. Give the hull's own --profile.",
        )
    yield expect(
        "the wall is resolved",
        table["y_plus"] <= 0.25,
        f"{table.row('y_plus')} lowers the drag: on SUBOFF, y+ 1 gave 5% less than y+ 0.1.",
    )
    yield from check_plan(wedge_plan(table), SST, this_machine())


def run(model: Model) -> Run:
    table, options = model.table, model.options
    folder, plan = options["case"], wedge_plan(table)
    check_folder(folder, options["force"], [options["profile"]] if options["profile"] else [])
    cells, reach = round(plan["cell_count"] / plan["prism_layers"]), REACH * plan["hull_length"]
    grid = hull_grid(_outline(plan, options), cells, plan["first_cell_height"], plan["layer_growth"], reach)
    sound = require(
        "the grid does not fold",
        bool(cell_areas(grid).min() > 0 and grid[:, 1:-1].imag.min() > 0),
        "The grid folds over itself about this hull. Smooth the profile's steps and hollows.",
    )
    if sound.status == "pass":
        flow = Flow(*(plan[name] for name in ("airspeed", *AIR_PARAMETERS, "turbulence_intensity")))
        write_case(folder, case_texts(grid, flow, int(plan["max_iterations"])), table, grid)
    headline = f"Wrote a wedge of {plan['cell_count']:,.0f} cells. Run it with: hapagent cfd run {folder}"
    results = {
        "case": str(folder),
        "cell_count": plan["cell_count"],
        "first_cell_height_m": plan["first_cell_height"],
    }
    return Run(results, Outcome(headline, results, cautions=(REDUCED_ORDER,)), (sound,))


_SIMULATION = Simulation(
    name="cfd_write",
    gives=(),
    run=run,
    check=check,
    inputs=lambda table, options: (*FLOW, *(row.name for row in defaults(table, options))),
    defaults=defaults,
    prepare=profile_rows,
    options=(
        Option("case", "The folder to write.", "folder"),
        Option("force", "Also replace a case that has run or was edited."),
        Option("profile", "CSV of x_m and r_m from nose to tail; else a standard shape is used.", "file"),
        GEOMETRIC,
    ),
)
STUDY = Study(
    name="cfd write",
    summary="Write a hull as an axisymmetric OpenFOAM case.",
    parameters=(
        "altitude",
        "airspeed",
        *DIMENSIONS,
        "grid_refinement",
        "y_plus",
        "turbulence_intensity",
        "residual_target",
        "max_iterations",
        *AIR_PARAMETERS,
    ),
    simulation=_SIMULATION,
    present=own_outcome,
    queries=False,
    main_result="cell_count",
)
