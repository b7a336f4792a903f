"""Fit: the efficiency map of a ship's own propellers, from CFD or test samples."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hapagent.models.airship import FITTED_FOR
from hapagent.models.hull import DIMENSIONS
from hapagent.models.propeller.columns import check_design, column, design_rows, read_columns
from hapagent.models.relation import Model, Run, Simulation, optional
from hapagent.parameters.options import Option, Options
from hapagent.parameters.sheets import Column
from hapagent.parameters.table import Row, Table
from hapagent.parameters.units import FRACTION, SPEED
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.propeller.surrogate import fit_map, held_out_predictions
from hapagent.solvers.propulsion import BOUND_MIN_AIRSPEED, EfficiencyMap, power_uncertainty
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.study import Study, own_outcome
from hapagent.validators.check import Check, expect, require

MIN_AIRSPEEDS = 4  # three fix the map, and one is held out
USUAL_ERROR, MAX_ERROR = 0.02, 0.15  # relative RMS
_CARRIED = (*FITTED_FOR, "sample_error")
_COLUMNS = (
    Column("airspeed", SPEED, ("air speed", "speed", "velocity", "V", "V0", "V_0")),
    Column("efficiency", FRACTION, ("propeller efficiency", "eta", "eta_p", "η", "η_p", "ηp")),
)


@dataclass(frozen=True)
class Samples:
    airspeed: FloatArray
    efficiency: FloatArray
    design: tuple[Row, ...]


def read_samples(path: Path) -> Samples:
    sheet = read_columns(path, _COLUMNS, _CARRIED)
    airspeed = column(sheet, "airspeed", 0.01, 340, "The map has no value at rest; remove such rows.")
    efficiency = column(sheet, "efficiency", 0.001, 1, "For percentages, head the column 'efficiency (%)'.")
    return Samples(airspeed, efficiency, design_rows(sheet, _CARRIED))


def inputs(table: Table, options: Options) -> list[str]:
    """The map carries a hull only if one is stated."""
    has_hull = any(row.name in DIMENSIONS and row.origin != "reference" for row in table)
    return [*optional("altitude", "tail_factor", "sample_error"), *DIMENSIONS * has_hull]


def check(model: Model) -> Iterator[Check]:
    table, options = model.table, model.options
    path = options["samples"]
    samples = read_samples(path)
    yield from check_design(table, [row for row in samples.design if row.name in FITTED_FOR], path)
    count = len(np.unique(samples.airspeed))
    yield require(
        "there are enough samples",
        count >= MIN_AIRSPEEDS,
        f"{path} has samples at {count} airspeed{'s' * (count > 1)}. Three constants and a test of them need "
        f"{MIN_AIRSPEEDS} or more. For one efficiency at all speeds, use --propeller-efficiency.",
    )


def run(model: Model) -> Run:
    table, options = model.table, model.options
    path, sample_error = options["samples"], table.get("sample_error")
    samples = read_samples(path)
    speed, measured = samples.airspeed, samples.efficiency
    fitted, held_out = fit_map(speed, measured), held_out_predictions(speed, measured)
    worst = np.fmax(np.abs(held_out / measured - 1), np.abs(fitted(speed) / measured - 1))
    bounded = speed >= min(speed.max(), BOUND_MIN_AIRSPEED)
    fit_error = float(worst[bounded].max())
    map_error = min(fit_error + (sample_error or 0), 1)
    results: dict[str, Any] = {
        "c": fitted.c,
        "alpha": fitted.alpha,
        "beta": fitted.beta,
        "rmse": _rms(fitted(speed) - measured),
        "held_out_rmse": _rms(held_out - measured),
        "min_airspeed_m_s": fitted.min_airspeed,
        "max_airspeed_m_s": fitted.max_airspeed,
        "fit_error": fit_error,
        "map_error": map_error,
        "power_uncertainty": power_uncertainty(map_error),
        "sample_count": len(speed),
        "sample_file": path.name,
        "sample_sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
    }
    headline = (
        f"The efficiency is {fitted.c:.4g} {'−' if fitted.alpha >= 0 else '+'} {abs(fitted.alpha):.4g} "
        f"V^−{fitted.beta:.3g} from {fitted.min_airspeed:g} to {fitted.max_airspeed:g} m/s. "
        + _bound_text(fitted, results["power_uncertainty"])
    )
    cells = (f"{len(speed)}", f"{results['rmse']:.2g}", f"{results['held_out_rmse']:.2g}", f"{fit_error:.2%}")
    grid = Grid(("samples", "RMSE", "held-out RMSE", "worst error in the bound"), (cells,))
    checks, cautions = tuple(_checks(samples, fitted, path)), tuple(_cautions(table))
    return Run(results, Outcome(headline, results, (grid,), cautions, _plots(samples, fitted)), checks)


def map_rows(results: dict[str, Any]) -> tuple[Row, ...]:
    """The map as the rows that every ship study reads, with where it came from."""
    source = f"{results['sample_file']} ({results['sample_count']} samples"
    notes = {
        "map_c": f"fitted to {source}, SHA-256 {results['sample_sha256'][:12]})",
        "map_error": "the fit's and the samples'",
    }
    values = {
        "map_c": results["c"],
        "map_alpha": results["alpha"],
        "map_beta": results["beta"],
        "map_min_airspeed": results["min_airspeed_m_s"],
        "map_max_airspeed": results["max_airspeed_m_s"],
        "map_error": results["map_error"],
    }
    return tuple(Row(name, value, "user", note=notes.get(name, "fitted")) for name, value in values.items())


def _bound_text(fitted: EfficiencyMap, bound: float) -> str:
    if fitted.max_airspeed <= BOUND_MIN_AIRSPEED:
        return f"A bound on propulsion power needs samples above {BOUND_MIN_AIRSPEED:g} m/s."
    return f"Above {fitted.bounded_from:g} m/s, the bound on propulsion power is ±{bound:.1%}."


def _rms(errors: FloatArray) -> float:
    return float(np.sqrt(np.nanmean(errors**2)))


def _checks(samples: Samples, fitted: EfficiencyMap, path: Path) -> Iterator[Check]:
    predicted = fitted(samples.airspeed)
    error, name = _rms(predicted / samples.efficiency - 1), "the map follows the samples"
    message = (
        f"The map is {error:.1%} (RMS) from the samples in {path}. It can only rise or fall, and level off. "
        "Samples that peak, as at one fixed rotation speed, need trimming to the ship's drag."
    )
    yield (
        require(name, False, message) if error > MAX_ERROR else expect(name, error <= USUAL_ERROR, message)
    )
    yield require(
        "the map is physical",
        bool(predicted.min() > 0 and predicted.max() <= 1),
        f"The best map leaves 0 to 100% within the airspeeds of {path}. Narrow their range.",
    )


def _cautions(table: Table) -> Iterator[str]:
    own = "" if "sample_error" in table else " The samples count as exact; --sample-error adds their error."
    yield f"The bound is eq. 13: this map's error, and the paper's 1% for drag and 2% for turbulence.{own}"
    if "hull_length" not in table or "altitude" not in table:
        yield "The map holds for one hull and altitude. Give both, and studies will tell when theirs differ."


def _plots(samples: Samples, fitted: EfficiencyMap) -> tuple[Plot, ...]:
    speeds = np.linspace(samples.airspeed.min(), samples.airspeed.max(), 100)
    series = (
        Series("Samples", samples.airspeed, 100 * samples.efficiency, style="points"),
        Series("Fitted map", speeds, 100 * fitted(speeds)),
    )
    gaps = 100 * (fitted(samples.airspeed) / samples.efficiency - 1)
    deviation = Series("Fitted map", samples.airspeed, gaps, style="points")
    return (
        Plot("efficiency", "Propeller efficiency", "Airspeed (m/s)", "Efficiency (%)", series),
        Plot("deviation", "The map against the samples", "Airspeed (m/s)", "Deviation (%)", (deviation,)),
    )


_SIMULATION = Simulation(
    name="fit",
    gives=(),
    run=run,
    check=check,
    inputs=inputs,
    prepare=lambda table, options: read_samples(options["samples"]).design,
    options=(Option("samples", "CSV of airspeed and efficiency.", "file"),),
    equations=("η_p = c − α V^-β",),
)
STUDY = Study(
    name="fit",
    summary="Fit the propeller-efficiency map to CFD or test samples.",
    parameters=_CARRIED,
    simulation=_SIMULATION,
    present=own_outcome,
    queries=False,
    main_result="rmse",
)
