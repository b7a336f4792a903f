"""`cfd read`: drag against eq. 5, a three-grid study, and the inflow where the propellers sit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hapagent.errors import UsageError
from hapagent.models.air import AIR_PARAMETERS
from hapagent.models.hull import DIMENSIONS
from hapagent.models.propeller.columns import check_design, write_columns
from hapagent.models.propeller.files import INFLOW_DESIGN
from hapagent.models.relation import Model, Run, Simulation
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table, assumed_rows
from hapagent.parameters.units import FORCE, SPEED
from hapagent.solvers.cfd.convergence import drift, grid_study
from hapagent.solvers.cfd.grid import cell_centres
from hapagent.solvers.cfd.results import read_field, read_friction, read_y_plus
from hapagent.solvers.cfd.shape import Outline
from hapagent.solvers.cfd.wake import Wake, cut_wake, disc_inflow
from hapagent.solvers.propulsion import hull_drag_coefficient
from hapagent.studies.cfd.audit import history_plots
from hapagent.studies.cfd.folder import Case, open_case, readable
from hapagent.studies.cfd.write import REDUCED_ORDER
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.study import Study, own_outcome
from hapagent.validators.cfd import hull_reynolds
from hapagent.validators.check import Check, expect, require

DISC = ("propeller_diameter", "propeller_station", "propeller_offset")
DESIGN = ("altitude", *DIMENSIONS, *AIR_PARAMETERS)
USUAL_GAP = 0.06  # the paper's largest gap between eq. 5 and its own CFD
_STATIONS = np.linspace(0, 1, 41)


@dataclass(frozen=True)
class Reading:
    """figures: the case's results. wake: across the propellers' plane."""

    case: Case
    outline: Outline
    figures: dict[str, Any]
    wake: Wake


def _cases(options: Options) -> list[Case]:
    """By airspeed, and at each from the coarsest grid to the finest."""
    cases = [open_case(Path(folder)) for folder in dict.fromkeys(options["cases"])]
    return sorted(cases, key=lambda case: (case.table["airspeed"], case.table["grid_refinement"]))


def check(model: Model) -> Iterator[Check]:
    table, options = model.table, model.options
    if "propeller_diameter" not in table and options["inflow"]:
        raise UsageError("The propeller's inflow needs --propeller-diameter.")
    for case in _cases(options):
        yield from check_design(table, [row for row in case.table if row.name in DESIGN], case.folder)
        yield from case.check_run()


def run(model: Model) -> Run:
    table, options = model.table, model.options
    readings = [_read(case, table["propeller_station"]) for case in _cases(options)]
    finest = list({reading.case.table["airspeed"]: reading for reading in readings}.values())
    top, checks = finest[-1], [_check_gap(finest)]
    results = {**top.figures, "cases": [reading.figures for reading in readings]}
    headline = (
        f"The bare hull's drag is {FORCE.format(top.figures['drag_n'])} at "
        f"{SPEED.format(top.figures['airspeed_m_s'])}, {top.figures['gap_to_correlation']:+.1%} from eq. 5."
    )
    if study := _grid_study([r for r in readings if r.case.table["airspeed"] == top.case.table["airspeed"]]):
        results["grid_study"] = study
        headline += f" Three grids put the grid's error within {study['uncertainty']:.1%}."
    results["wake"] = _wake_rows(top, table)
    grids = [_drag_grid(readings), _wake_grid(results["wake"])]
    if "propeller_diameter" in table:
        checks.append(_check_clearance(table, top.outline))
        if checks[-1].status == "pass":
            inflows = [_inflow(reading, table) for reading in finest]
            mean = np.average(inflows[-1]["velocity_ratio"], weights=inflows[-1]["r_over_R"])
            results |= {"inflow": inflows, "mean_velocity_ratio": mean}
            headline += f" The propeller's disc meets {mean:.1%} of the airspeed."
            if options["inflow"]:
                columns = {name: np.concatenate([inflow[name] for inflow in inflows]) for name in inflows[0]}
                write_columns(options["inflow"], columns, [table.row(name) for name in INFLOW_DESIGN])
                headline += f" Its inflow is in {options['inflow']}."
    cautions = tuple(_cautions(top, bool(study), len(readings) > len(finest)))
    outcome = Outcome(headline, results, tuple(grids), cautions, _plots(finest, results["wake"]))
    return Run(results, outcome, tuple(checks))


def _read(case: Case, station: float) -> Reading:
    table, grid, history = case.table, case.grid(), case.history()
    speed, centres, drag = table["airspeed"], cell_centres(grid), float(history.loads["drag"][-1])
    with readable(case.folder):
        velocity = read_field(case.folder, case.iteration, "U")[:, 0].reshape(centres.shape) / speed
        pressure = read_field(case.folder, case.iteration, "p").reshape(centres.shape) / (speed**2 / 2)
        friction, y_plus = (
            read_friction(case.folder, case.iteration),
            read_y_plus(case.folder, case.iteration),
        )
    length, reynolds = table["hull_length"], hull_reynolds(table)
    scale = table["air_density"] * speed**2 / 2 * table["hull_volume"] ** (2 / 3)
    correlation = scale * hull_drag_coefficient(length / table["hull_diameter"], reynolds)
    reversed_at = centres[0].real[velocity[0] < 0] / length
    figures = {
        "case": str(case.folder),
        "airspeed_m_s": speed,
        "reynolds": reynolds,
        "cell_count": centres.size,
        "iterations": case.iteration,
        "drag_n": drag,
        "friction_drag_n": friction,
        "drag_coefficient": drag / scale,
        "correlation_drag_n": correlation,
        "gap_to_correlation": drag / correlation - 1,
        "drag_drift": drift(history.iterations, history.loads["drag"]),
        "y_plus": y_plus,
        "separation_station": float(reversed_at.min()) if reversed_at.size else None,
    }
    wake = cut_wake(centres, velocity, pressure, station * length)
    return Reading(case, Outline(grid[0].real, grid[0].imag), figures, wake)


def _grid_study(readings: list[Reading]) -> dict[str, Any] | None:
    """Of the three finest grids, if each refines the last alike."""
    if len(readings) < 3:
        return None
    coarse, medium, fine = (reading.case.table["grid_refinement"] for reading in readings[-3:])
    if fine / medium < 1.2 or not math.isclose(fine / medium, medium / coarse, rel_tol=0.05):
        return None
    study = grid_study([reading.figures["drag_n"] for reading in readings[-3:]], math.sqrt(fine / coarse))
    return {"order": study.order, "extrapolated_drag_n": study.extrapolated, "uncertainty": study.uncertainty}


def _hull_radius(table: Table, outline: Outline) -> float:
    return float(outline.radius_at(table["propeller_station"] * table["hull_length"]))


def _check_clearance(table: Table, outline: Outline) -> Check:
    hull, tip, offset = (
        _hull_radius(table, outline),
        table["propeller_diameter"] / 2,
        table["propeller_offset"],
    )
    mend = f"an offset of {hull + tip:.3g} m or more" if offset else "a larger one, or an offset"
    return require(
        "the disc clears the hull",
        offset - tip >= hull or hull < 1e-6 * tip if offset else hull <= 0.7 * tip,
        f"The hull's radius is {hull:.3g} m at {table.row('propeller_station')}, so it cuts the propeller's "
        f"disc. Move the disc aft, or give it {mend}.",
    )


def _inflow(reading: Reading, table: Table) -> dict[str, Any]:
    tip, offset = table["propeller_diameter"] / 2, table["propeller_offset"]
    stations = (
        _STATIONS if offset else _STATIONS[_STATIONS * tip >= _hull_radius(table, reading.outline) - 1e-9]
    )
    met = disc_inflow(reading.wake, offset, stations * tip)
    return {
        "airspeed_m_s": np.full_like(stations, reading.figures["airspeed_m_s"]),
        "r_over_R": stations,
        "velocity_ratio": met.velocity,
        "pressure_coefficient": met.pressure.clip(max=1),
    }


def _wake_rows(reading: Reading, table: Table) -> list[dict[str, float]]:
    """The profile from the hull out to half its diameter."""
    wake = reading.wake.at(_hull_radius(table, reading.outline) + _STATIONS * table["hull_diameter"] / 2)
    keys = "radius_m", "velocity_ratio", "pressure_coefficient"
    return [
        dict(zip(keys, row, strict=True)) for row in np.c_[wake.radius, wake.velocity, wake.pressure].tolist()
    ]


def _check_gap(readings: list[Reading]) -> Check:
    gap = max((reading.figures["gap_to_correlation"] for reading in readings), key=abs)
    return expect(
        "drag agrees with eq. 5",
        abs(gap) <= USUAL_GAP,
        f"The drag is {gap:+.1%} from eq. 5, which the other studies use, and which their bound takes to be "
        "right within 1%. Allow for that with bounds on --tail-factor.",
    )


def _cautions(top: Reading, studied: bool, refined: bool) -> Iterator[str]:
    yield REDUCED_ORDER
    station = top.figures["separation_station"]
    if station is not None and station < 0.98:
        yield f"The flow separates at {station:.0%} of the length. A steady wedge describes that poorly."
    if refined and not studied:
        yield "A grid study needs three grids in one ratio, such as --grid-refinement 0.7, 1 and 1.4."


def _drag_grid(readings: list[Reading]) -> Grid:
    rows = tuple(
        (
            reading.case.folder.name[-14:],
            SPEED.format(reading.figures["airspeed_m_s"]),
            f"{reading.figures['cell_count']:,}",
            FORCE.format(reading.figures["drag_n"], 4, keep_zeros=True),
            f"{reading.figures['drag_coefficient']:.5f}",
            f"{reading.figures['gap_to_correlation']:+.1%}",
        )
        for reading in readings
    )
    return Grid(("case", "airspeed", "cells", "drag", "C_DV", "vs eq. 5"), rows)


def _wake_grid(rows: list[dict[str, float]]) -> Grid:
    shown = [rows[index] for index in (2, 4, 8, 12, 20, 40)]
    speeds = ("u/V", *(f"{row['velocity_ratio']:.2f}" for row in shown))
    return Grid(("radius", *(f"{row['radius_m']:.3g} m" for row in shown)), (speeds,))


def _plots(readings: list[Reading], wake: list[dict[str, float]]) -> tuple[Plot, ...]:
    profile = Series("CFD", [row["velocity_ratio"] for row in wake], [row["radius_m"] for row in wake])
    speeds = [reading.figures["airspeed_m_s"] for reading in readings]
    gaps = Series("CFD", speeds, [100 * r.figures["gap_to_correlation"] for r in readings], style="points")
    return (
        Plot("wake", "Flow at the propellers' plane", "Axial speed over airspeed", "Radius (m)", (profile,)),
        Plot("drag", "Drag against eq. 5", "Airspeed (m/s)", "Deviation (%)", (gaps,)),
        *history_plots(readings[-1].case.history()),
    )


_SIMULATION = Simulation(
    name="cfd_read",
    gives=(),
    run=run,
    check=check,
    inputs=lambda table, options: (
        *DESIGN,
        "propeller_station",
        *(DISC if "propeller_diameter" in table else ()),
    ),
    defaults=lambda table, options: (
        *assumed_rows("at the tail", propeller_station=1),
        *assumed_rows("on the axis", propeller_offset=0),
    ),
    prepare=lambda table, options: [row for row in _cases(options)[0].table if row.name in DESIGN],
    options=(
        Option("cases", "The cases' folders.", "list"),
        Option("inflow", "Write the propeller's inflow here, for 'hapagent solve propeller'.", "output"),
    ),
)
STUDY = Study(
    name="cfd read",
    summary="Read finished cases: drag against eq. 5, and the flow where the propellers sit.",
    parameters=(*DESIGN, *DISC),
    simulation=_SIMULATION,
    present=own_outcome,
    queries=False,
    main_result="drag_n",
)
