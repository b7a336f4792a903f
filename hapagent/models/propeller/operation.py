"""A propeller built from an admitted table and its files, and what to distrust in its loads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hapagent.models.propeller.files import ANY_REYNOLDS, read_blade, read_inflow, read_polar
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.propeller.blade import (
    MAX_MACH,
    Loads,
    Propeller,
    Stream,
    blade_loads,
    build_propeller,
    trim,
)
from hapagent.validators.check import Check, expect, require

DEFAULT_CHORDS = (0.12, 0.16, 0.19, 0.2, 0.2, 0.19, 0.165, 0.125, 0.06)  # over the tip radius
DEFAULT_POLAR = Path(__file__).parents[2] / "data" / "naca4412.csv"
USUAL_MACH = 0.65
MINOR_LOAD = 0.05  # of the blade's load; more than this on unconverged elements withholds the result
NOTABLE_LOAD = 0.15  # more than this beyond the polar earns a warning


@dataclass(frozen=True)
class Operation:
    """A propeller at several operating points: airspeed [m/s] and rotation speed [rev/s]."""

    table: Table
    propeller: Propeller
    airspeed: FloatArray
    rotation: FloatArray
    loads: Loads

    def columns(self) -> dict[str, FloatArray]:
        """Efficiency (eq. 6) counts the thrust that is left to tow the ship, and is NaN in a windmill."""
        thrust, power = self.loads.thrust.sum(axis=1), self.loads.power.sum(axis=1)
        net = thrust * (1 - (self.table.get("thrust_deduction") or 0)) - self.loads.hull_drag.sum(axis=1)
        density, diameter, n = self.table["air_density"], self.table["propeller_diameter"], self.rotation
        return {
            "airspeed_m_s": self.airspeed,
            "rotation_speed_rev_s": n,
            "thrust_n": thrust,
            "net_thrust_n": net,
            "shaft_power_w": power,
            "torque_n_m": power / (2 * np.pi * n),
            "efficiency": np.where((net > 0) & (power > 0), net * self.airspeed / power, np.nan),
            "advance_ratio": self.airspeed / (n * diameter),
            "thrust_coefficient": thrust / (density * n**2 * diameter**4),
            "power_coefficient": power / (density * n**3 * diameter**5),
        }

    def points(self) -> list[dict[str, float]]:
        columns = self.columns()
        return [dict(zip(columns, row, strict=True)) for row in np.transpose(list(columns.values())).tolist()]

    def unconverged(self) -> list[dict[str, float]]:
        stations = self.propeller.radius / self.propeller.tip
        return [
            {"airspeed_m_s": float(self.airspeed[point]), "r_over_R": float(stations[element])}
            for point, element in np.argwhere(~self.loads.converged)
        ]


def turn(table: Table, options: Options, airspeed: FloatArray, rotation: Floats) -> Operation:
    propeller, stream = _set_up(table, options, airspeed)
    rotation = np.broadcast_to(rotation, airspeed.shape)
    return Operation(table, propeller, airspeed, rotation, blade_loads(propeller, stream, rotation))


def trimmed(
    table: Table, options: Options, airspeed: FloatArray, thrust: FloatArray
) -> tuple[Operation, Check]:
    """At the rotation speeds that give these net thrusts [N], and whether each does."""
    propeller, stream = _set_up(table, options, airspeed)
    rotation, reached = trim(propeller, stream, thrust / (1 - (table.get("thrust_deduction") or 0)))
    missed = int(reached.argmin())
    mend = "Use a larger propeller, or more blades."
    if "thrust" not in table:
        mend = (
            f"That is its share of the ship's drag. {mend} With no ship, give --rotation-speed or --thrust."
        )
    check = require(
        "the thrust is reached",
        bool(reached.all()),
        f"No rotation speed with the tip below Mach {MAX_MACH} gives {thrust[missed]:.4g} N at "
        f"{airspeed[missed]:.3g} m/s. {mend}",
    )
    return Operation(table, propeller, airspeed, rotation, blade_loads(propeller, stream, rotation)), check


def blade_of(table: Table, options: Options) -> FloatArray:
    """r/R, c/R and twist [deg]: the user's, or a broad blade of constant pitch."""
    if options["blade"]:
        return read_blade(options["blade"], table["propeller_diameter"])
    stations = np.linspace(0.2, 1, len(DEFAULT_CHORDS))
    return np.array(
        [stations, DEFAULT_CHORDS, np.degrees(np.arctan(table["pitch_ratio"] / (np.pi * stations)))]
    )


def _set_up(table: Table, options: Options, airspeed: FloatArray) -> tuple[Propeller, Stream]:
    stations, chords, twists = blade_of(table, options)
    tip, blades = table["propeller_diameter"] / 2, int(table["num_blades"])
    propeller = build_propeller(
        stations, chords, twists, tip, blades, read_polar(options["polar"] or DEFAULT_POLAR)
    )
    stream = Stream(airspeed[:, None], table["air_density"], table["air_viscosity"], table["speed_of_sound"])
    if options["inflow"]:
        velocity, pressure = read_inflow(options["inflow"]).at(airspeed, propeller.radius / tip)
        suction = 0.0 if "thrust_deduction" in table else stream.axial * (1 - np.sqrt(1 - pressure))
        stream = replace(stream, axial=stream.axial * velocity, suction=suction)
    return replace(propeller, as_published=options["as_published"]), stream


def check_loads(operation: Operation) -> Iterator[Check]:
    loads, polar = operation.loads, operation.propeller.polar
    mach = loads.mach.max()
    fast = f"The blade tip runs at Mach {mach:.2f}"
    if mach > MAX_MACH * 1.001:
        mend = "Lower --rotation-speed; a bare number is in rev/s, so write rpm as in 5000rpm."
        yield Check("tip is subsonic", "fail", f"{fast}; the model holds to Mach {MAX_MACH}. {mend}")
        return
    yield expect(
        "tip is subsonic", mach <= USUAL_MACH, f"{fast}, where shocks add drag that is not modelled."
    )
    yield _check_convergence(operation)
    beyond = _load_share(loads, ~polar.covers(loads.alpha, loads.reynolds))
    yield expect(
        "angles of attack are on the polar",
        beyond.max() <= NOTABLE_LOAD,
        f"{_where(operation, beyond > NOTABLE_LOAD)}, up to {beyond.max():.0%} of the blade's load is at "
        "angles of attack beyond the polar, where a stall model stands in.",
    )
    if polar.reynolds[0] != ANY_REYNOLDS:
        low, high = polar.reynolds[[0, -1]]
        outside = _load_share(loads, (loads.reynolds < low / 1.5) | (loads.reynolds > high * 1.5)) > 0.5
        typical = np.median(loads.reynolds[outside.argmax()])
        yield expect(
            "Reynolds numbers are on the polar",
            not outside.any(),
            f"{_where(operation, outside)}, the blade's Reynolds number (about {typical:.1e}) is outside "
            f"the polar's {low:,.0f} to {high:,.0f}. The nearest curve stands in.",
        )


def _check_convergence(operation: Operation) -> Check:
    failed, name = ~operation.loads.converged, "every blade element converged"
    if not failed.any():
        return Check(name, "pass")
    share = _load_share(operation.loads, failed).max()
    stations = operation.propeller.radius[failed.any(axis=0)] / operation.propeller.tip
    message = (
        f"{_where(operation, failed.sum(axis=1) > 0)}, momentum theory has no solution for {len(stations)} "
        f"elements between r/R {stations[0]:.2f} and {stations[-1]:.2f}, with {share:.0%} of the load."
    )
    if share > MINOR_LOAD:
        return Check(name, "fail", f"{message} The blade brakes the air there: turn faster, or add twist.")
    return Check(name, "warn", f"{message} They are loaded as in undisturbed flow.")


def _load_share(loads: Loads, chosen: np.ndarray) -> FloatArray:
    """For each operating point, the chosen elements' share of the thrust or of the power, if that is more."""
    return np.max(
        [(abs(f) * chosen).sum(axis=1) / abs(f).sum(axis=1) for f in (loads.thrust, loads.power)], 0
    )


def _where(operation: Operation, points: np.ndarray) -> str:
    speeds = operation.airspeed[points] if points.any() else operation.airspeed
    return f"At {speeds[0]:.3g} m/s" if len(speeds) == 1 else f"From {speeds[0]:.3g} to {speeds[-1]:.3g} m/s"
