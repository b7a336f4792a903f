"""A propeller by blade elements, from its geometry and polars, alone or behind a hull."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hapagent.errors import UsageError
from hapagent.models.air import AIR_PARAMETERS, GEOMETRIC
from hapagent.models.airship import TURBULENT
from hapagent.models.hull import DIMENSIONS
from hapagent.models.propeller import disc  # noqa: F401
from hapagent.models.propeller.columns import check_design
from hapagent.models.propeller.files import read_inflow
from hapagent.models.propeller.operation import blade_of, check_loads, trimmed, turn
from hapagent.models.relation import Model, Run, Simulation, optional
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Row, Table, assumed_rows
from hapagent.solvers.arrays import FloatArray
from hapagent.validators.check import Check, expect, require
from hapagent.validators.limit import check_limits

CURVE_POINTS = 25
SHIP = (*DIMENSIONS, "tail_factor", "num_propellers")
ENDS = ("lowest_airspeed", "highest_airspeed")


def tows_a_ship(table: Table) -> bool:
    return "rotation_speed" not in table and "thrust" not in table


def _inputs(table: Table, options: Options) -> Iterator[str]:
    yield from (
        "altitude",
        *AIR_PARAMETERS,
        "speed_of_sound",
        "airspeed" if "thrust" in table else "airspeed?",
    )
    yield from optional("rotation_speed", "thrust", "thrust_deduction")
    sized = "airspeed" in table and "rotation_speed" not in table and not options["inflow"]
    yield "propeller_diameter" if sized else "propeller_diameter?"
    yield from ("num_blades?",) if options["blade"] else ("num_blades", "pitch_ratio")
    yield from DIMENSIONS if options["inflow"] else ()
    if tows_a_ship(table):
        yield from ("drag(airspeed)", "num_propellers", *(() if "airspeed" in table else ENDS))


def _check(model: Model) -> Iterator[Check]:
    table, options = model.table, model.options
    missing = [CATALOGUE[name].flag for name in ("propeller_diameter", "num_blades") if name not in table]
    yield require("propeller is specified", not missing, f"The propeller needs {', '.join(missing)}.")
    if missing:
        return
    yield require(
        "one unknown",
        "rotation_speed" not in table or "thrust" not in table,
        "Rotation speed and thrust fix each other. Give one of them.",
    )
    if options["inflow"]:
        yield from _check_inflow(table, options)
    if tows_a_ship(table):
        yield from _check_ship(model)
    curve = tows_a_ship(table) and "airspeed" not in table
    if options["samples"] and not curve:
        raise UsageError("--samples is a ship's curve. Leave out --airspeed, --rotation-speed and --thrust.")


def _check_inflow(table: Table, options: Options) -> Iterator[Check]:
    path, root = options["inflow"], blade_of(table, options)[0, 0]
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


def _check_ship(model: Model) -> Iterator[Check]:
    speeds = _towing_speeds(model.table)
    slowest = Row("reynolds_number", float(model.at("reynolds_number", airspeed=speeds[0])), "derived")
    yield from check_limits([TURBULENT], Table((slowest,)))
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


def _run(model: Model) -> Run:
    """Its detail is the operation, and for a ship's curve in a wake the same propeller isolated."""
    table, options = model.table, model.options
    checks, isolated = list[Check](), None
    if "rotation_speed" in table:
        speeds = np.array([table["airspeed"]]) if "airspeed" in table else _thrusting_speeds(table, options)
        operation = turn(table, options, speeds, table["rotation_speed"])
    else:
        speeds = _towing_speeds(table)
        thrust = (
            np.full(1, table["thrust"])
            if "thrust" in table
            else model.at("drag", airspeed=speeds) / table["num_propellers"]
        )
        operation, reached = trimmed(table, options, speeds, thrust)
        checks.append(reached)
        if options["inflow"] and "airspeed" not in table:
            alone, reached = trimmed(
                table.without("thrust_deduction"), {**options, "inflow": None}, speeds, thrust
            )
            isolated = alone if reached.status == "pass" else None
    points = operation.points()
    results = {
        **(points[0] if "airspeed" in table or "rotation_speed" in table else {}),
        **({} if "airspeed" in table else {"curve": points}),
        "unconverged_elements": operation.unconverged(),
    }
    return Run(results, (operation, isolated), (*checks, *check_loads(operation)))


def _thrusting_speeds(table: Table, options: Options) -> FloatArray:
    """From rest to the airspeed at which the thrust runs out."""
    trial = table["rotation_speed"] * table["propeller_diameter"] * np.geomspace(0.05, 6, 100)
    thrust = turn(table, options, trial, table["rotation_speed"]).columns()["net_thrust_n"]
    last = max(int(np.cumprod(thrust > 0).sum()) - 1, 0)
    return np.linspace(0, trial[last], CURVE_POINTS)


PROPELLER = Simulation(
    name="propeller",
    gives=(
        "thrust",
        "net_thrust",
        "shaft_power",
        "torque",
        "efficiency",
        "rotation_speed",
        "advance_ratio",
        "thrust_coefficient",
        "power_coefficient",
    ),
    inputs=_inputs,
    run=_run,
    defaults=lambda table, options: assumed_rows("static thrust", airspeed=0) * ("thrust" in table),
    prepare=lambda table, options: read_inflow(options["inflow"]).design if options["inflow"] else (),
    check=_check,
    options=(
        Option(
            "blade",
            "Table of r_over_R, c_over_R and beta_deg, or a UIUC, APC or QPROP file; else a default.",
            "file",
        ),
        Option(
            "polar",
            "CSV of alpha_deg, cl, cd and reynolds; XFOIL or UIUC files; or a folder. Else NACA 4412.",
            "file",
        ),
        Option("inflow", "CSV of r_over_R and velocity_ratio, as 'hapagent cfd read' writes.", "file"),
        Option("samples", "Write the ship's efficiency curve here, for 'hapagent fit'.", "output"),
        Option(
            "as_published",
            "Eqs. 7-10 as printed: no swirl, no compressibility.",
        ),
        GEOMETRIC,
    ),
    equations=(
        "c_n = c_l cos φ − c_d sin φ,  c_t = c_l sin φ + c_d cos φ,  σ = N_b b / (2π r)",
        "F = (2/π) arccos exp(−N_b (R − r) / (2 r sin φ))",
        "2π n r (4F sin²φ − σ c_n) = V_a (4F sin φ cos φ + σ c_t)",
        "T = ∫ ½ ρ W² N_b b c_n dr,  P = 2π n ∫ ½ ρ W² N_b b c_t r dr",
        "η_p = (T − ΔD) V / P,  ΔD = ∫ V (1 − √(1 − C_p)) / (W sin φ) dT",
    ),
)
