"""Propeller: thrust, power and efficiency from a blade's geometry and polars, alone or behind a hull."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hapagent.errors import UsageError
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.reference import REFERENCE_SHIP, assumed_rows, reference_rows
from hapagent.parameters.table import Row, Table
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.propulsion import PAPER_MAP, Airship, drag
from hapagent.studies.air import AIR_PARAMETERS, GEOMETRIC, cross_check_air, with_air
from hapagent.studies.asked import with_results
from hapagent.studies.hull import DIMENSIONS, with_hull
from hapagent.studies.outcome import Outcome
from hapagent.studies.propeller.columns import check_design, write_columns
from hapagent.studies.propeller.files import ANY_REYNOLDS, read_blade, read_inflow
from hapagent.studies.propeller.model import Operation, check_loads, trimmed, turn
from hapagent.studies.propeller.report import at_fixed_rotation, at_point, towing
from hapagent.studies.ship import FITTED_FOR, check_slenderness, check_turbulent
from hapagent.studies.study import Option, Options, Study
from hapagent.validators.check import Check, expect, require
from hapagent.validators.gate import Admitted

CURVE_POINTS = 25
#: The mean error in efficiency on four propellers that UIUC measured (benchmarks/propeller.py), rounded up.
THEORY_ERROR = 0.06
_SHIP = (*DIMENSIONS, "tail_factor", "num_propellers")
_ENDS = ("lowest_airspeed", "highest_airspeed")
_FILES = {
    "blade": "a CSV of r_over_R, c_over_R and beta_deg",
    "polar": "a CSV of alpha_deg, cl, cd and reynolds, or XFOIL files",
}
_EXAMPLES = "To start from, hapagent's examples/design-transfer/ has a blade.csv and a polar.csv."


def _tows_a_ship(table: Table) -> bool:
    return "rotation_speed" not in table and "thrust" not in table


def complete(table: Table, options: Options) -> Table:
    if options["inflow"]:
        table = table.with_defaults(read_inflow(options["inflow"]).design)
    if _tows_a_ship(table):
        table = with_hull(table)
        table = table.with_defaults([REFERENCE_SHIP.row("tail_factor"), *reference_rows(num_propellers=4)])
        if "airspeed" not in table:
            table = table.with_defaults(reference_rows(lowest_airspeed=1, highest_airspeed=25))
    else:
        table = table.without(*(row.name for row in table if row.name in _SHIP and row.origin != "user"))
    if "thrust" in table:
        table = table.with_defaults(assumed_rows("static thrust", airspeed=0))
    return with_air(table, options)


def envelope(table: Table, options: Options) -> Iterator[Check]:
    missing = [f"--{name} ({columns})" for name, columns in _FILES.items() if not options[name]]
    missing += [CATALOGUE[name].flag for name in ("propeller_diameter", "num_blades") if name not in table]
    examples = "" if all(options[name] for name in _FILES) else f" {_EXAMPLES}"
    yield require(
        "propeller is specified", not missing, f"The propeller needs {', '.join(missing)}.{examples}"
    )
    if missing:
        return
    yield from cross_check_air(table)
    yield require(
        "one unknown",
        "rotation_speed" not in table or "thrust" not in table,
        "Rotation speed and thrust fix each other. Give one of them.",
    )
    if options["inflow"]:
        yield from _check_inflow(table, options)
    if _tows_a_ship(table):
        yield from _check_ship(table)
    curve = _tows_a_ship(table) and "airspeed" not in table
    if options["samples"] and not curve:
        raise UsageError("--samples is a ship's curve. Leave out --airspeed, --rotation-speed and --thrust.")
    idle = (*(() if _tows_a_ship(table) else _SHIP), *(() if curve else _ENDS))
    unused = [row.name for row in table if row.name in idle and not row.note]
    yield expect("every input is used", not unused, f"Not used at this operating point: {', '.join(unused)}.")


def _check_inflow(table: Table, options: Options) -> Iterator[Check]:
    path, root = options["inflow"], read_blade(options["blade"])[0, 0]
    inflow = read_inflow(path)
    for row, check in zip(inflow.design, check_design(table, inflow.design, path), strict=True):
        # A wake changes only slowly with the Reynolds number.
        yield replace(check, status="warn") if row.name == "altitude" and check.status == "fail" else check
    inner = max(profile[0, 0] for profile in inflow.profiles.values())
    outer = min(profile[0, -1] for profile in inflow.profiles.values())
    yield require(
        "inflow covers the blade",
        inner <= root + 0.05 and outer >= 0.95,
        f"{path} covers r/R {inner:.2f} to {outer:.2f}, but the blade runs from {root:.2f} to 1. "
        "Extend it; or if the hull is in the way, move the disc aft or start the blade further out.",
    )
    yield expect(
        "thrust deduction is known",
        inflow.has_pressure or "thrust_deduction" in table,
        f"{path} has no pressure_coefficient column, so the propeller's suction on the hull is left out and "
        "the efficiency may be too high. Add it, or set --thrust-deduction.",
    )


def _check_ship(table: Table) -> Iterator[Check]:
    speeds = _towing_speeds(table)
    yield check_slenderness(table)
    yield check_turbulent(table, speeds[0])
    yield require(
        "the ship moves",
        speeds[0] > 0,
        "A ship at rest has no drag to balance. For static thrust, give --rotation-speed or --thrust.",
    )
    if len(speeds) > 1:
        rising = speeds[0] < speeds[-1]
        yield require("the curve rises", rising, "--lowest-airspeed must be below --highest-airspeed.")


def _towing_speeds(table: Table) -> FloatArray:
    if "airspeed" in table:
        return np.array([table["airspeed"]])
    return np.linspace(table["lowest_airspeed"], table["highest_airspeed"], CURVE_POINTS)


def run(admitted: Admitted, options: Options) -> Outcome:
    table = admitted.table
    checks: list[Check] = []
    if "rotation_speed" in table:
        speeds = np.array([table["airspeed"]]) if "airspeed" in table else _thrusting_speeds(table, options)
        operation = turn(table, options, speeds, table["rotation_speed"])
        outcome = at_point(operation) if "airspeed" in table else at_fixed_rotation(operation)
    else:
        speeds = _towing_speeds(table)
        thrust = np.array([table["thrust"]]) if "thrust" in table else _drag_share(table, speeds)
        operation, reached = trimmed(table, options, speeds, thrust)
        checks.append(reached)
        outcome = at_point(operation) if "airspeed" in table else _ship_curve(operation, options, thrust)
    checks += check_loads(operation)
    if options["samples"] and all(check.status != "fail" for check in checks):
        _write_samples(operation, options)
        outcome = replace(outcome, headline=f"{outcome.headline} The samples are in {options['samples']}.")
    outcome.results["unconverged_elements"] = operation.unconverged()
    return replace(outcome, checks=tuple(checks), cautions=tuple(_cautions(operation, options)))


def _thrusting_speeds(table: Table, options: Options) -> FloatArray:
    """From rest to the airspeed at which the thrust runs out."""
    trial = table["rotation_speed"] * table["propeller_diameter"] * np.geomspace(0.05, 6, 100)
    thrust = turn(table, options, trial, table["rotation_speed"]).columns()["net_thrust_n"]
    last = max(int(np.cumprod(thrust > 0).sum()) - 1, 0)
    return np.linspace(0, trial[last], CURVE_POINTS)


def _drag_share(table: Table, speeds: FloatArray) -> FloatArray:
    length, diameter, volume = (table[name] for name in DIMENSIONS)
    ship = Airship(length, diameter, volume, table["tail_factor"], 1.0, PAPER_MAP)  # the drive adds no drag
    return drag(ship, speeds, table["air_density"], table["air_viscosity"]) / table["num_propellers"]


def _ship_curve(operation: Operation, options: Options, thrust: FloatArray) -> Outcome:
    if not options["inflow"]:
        return towing(operation, None)
    bare = operation.table.without("thrust_deduction")
    isolated, reached = trimmed(bare, {**options, "inflow": None}, operation.airspeed, thrust)
    return towing(operation, isolated if reached.status == "pass" else None)


def _write_samples(operation: Operation, options: Options) -> None:
    design = [operation.table.row(name) for name in FITTED_FOR]
    error = Row("sample_error", THEORY_ERROR, "assumed")
    write_columns(options["samples"], operation.columns(), [*design, error])


def _cautions(operation: Operation, options: Options) -> Iterator[str]:
    yield (
        "Against four measured propellers this theory was 3% to 21% off on average, and its static power "
        "up to a third too low."
    )
    if options["inflow"]:
        yield "Reduced-order: a bare hull's wake and a first-order thrust deduction, not a 3-D rotating run."
    elif _tows_a_ship(operation.table):
        yield "The propellers are taken as isolated. --inflow puts them in the hull's wake."
    if operation.propeller.polar.reynolds[0] == ANY_REYNOLDS:
        typical = np.median(operation.loads.reynolds[-1])
        yield f"The polar states no Reynolds number. It should be for about {typical:.1e}."


_STUDY = Study(
    name="propeller",
    summary="Thrust, power and efficiency of a propeller, from its blade and polars.",
    parameters=(
        "altitude",
        "airspeed",
        "propeller_diameter",
        "num_blades",
        "rotation_speed",
        "thrust",
        "thrust_deduction",
        *_SHIP,
        *_ENDS,
        *AIR_PARAMETERS,
    ),
    complete=complete,
    envelope=envelope,
    run=run,
    main_result="shaft_power_w",
    options=(
        Option("blade", "CSV of r_over_R, c_over_R and beta_deg, or a UIUC geometry file.", "file"),
        Option("polar", "CSV of alpha_deg, cl, cd and reynolds; XFOIL or UIUC files; or a folder.", "file"),
        Option("inflow", "CSV of r_over_R and velocity_ratio, as 'hapagent cfd read' writes.", "file"),
        Option("samples", "Write the ship's efficiency curve here, for 'hapagent fit'.", "output"),
        Option("as_published", "Eqs. 7-10 as printed: no swirl, no compressibility.", cue=r"as.published"),
        GEOMETRIC,
    ),
    examples=(
        "hapagent solve propeller --blade blade.csv --polar polars/ \\",
        "    --propeller-diameter 6 --num-blades 3 --airspeed 20 --rotation-speed 200rpm",
        "hapagent solve propeller --params propeller.toml --airspeed 20 --thrust 150",
        "hapagent solve propeller --params propeller.toml --inflow inflow.csv \\",
        "    --samples samples.csv",
    ),
    equations=(
        "c_n = c_l cos φ − c_d sin φ,  c_t = c_l sin φ + c_d cos φ,  σ = N_b b / (2π r)",
        "F = (2/π) arccos exp(−N_b (R − r) / (2 r sin φ))",
        "2π n r (4F sin²φ − σ c_n) = V_a (4F sin φ cos φ + σ c_t)",
        "T = ∫ ½ ρ W² N_b b c_n dr,  P = 2π n ∫ ½ ρ W² N_b b c_t r dr",
        "η_p = (T − ΔD) V / P,  ΔD = ∫ V (1 − √(1 − C_p)) / (W sin φ) dT",
    ),
    cues={r"blade.element|\bbemt?\b|static thrust": 3, r"\bblade|\brpm\b|advance ratio|shaft power": 2},
    unnamed=("altitude", "airspeed", "rotation_speed", "thrust"),
    groups=("hull",),
)
STUDY = with_results(
    _STUDY,
    {
        "shaft_power_w": r"power|how many (?:kW|(?:kilo)?watts)",
        "net_thrust_n": r"(?<!static )thrust",
        "torque_n_m": r"torque",
        "efficiency": r"efficien(?:t|cy)",
        "rotation_speed_rev_s": r"(?:what|which|how many) rpm|(?:rotation\w*|shaft) speed"
        r"|how fast.*(?:spin|turn)",
        "advance_ratio": r"advance ratio",
    },
)
