"""Blade-element theory against UIUC's wind-tunnel data, and against a loop of SciPy root-finds."""

import argparse
import csv
import math
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import brentq

from hapagent.models.propeller.files import read_polar
from hapagent.solvers.atmosphere import standard_air
from hapagent.solvers.propeller.blade import Propeller, Stream, blade_loads, build_propeller
from hapagent.solvers.propeller.polar import Polar

_SEA_LEVEL = standard_air(0)
DENSITY, VISCOSITY, SOUND = map(float, (_SEA_LEVEL.density, _SEA_LEVEL.viscosity, _SEA_LEVEL.speed_of_sound))


def by_propeller(path: Path, *names: str) -> dict[str, np.ndarray]:
    rows = defaultdict(list)
    with path.open() as file:
        for row in csv.DictReader(file):
            rows[row["prop"]].append([float(row[name] or 0) for name in names])
    return {name: np.transpose(values) for name, values in rows.items()}


def accuracy(name: str, propeller: Propeller, measured: np.ndarray) -> str:
    """Mean absolute errors in flight up to the advance ratio of peak efficiency; signed ones at rest."""
    rpm, advance, thrust, power, efficiency = measured
    n, diameter = rpm / 60, 2 * propeller.tip
    loads = blade_loads(propeller, Stream((advance * n * diameter)[:, None], DENSITY, VISCOSITY, SOUND), n)
    thrust = loads.thrust.sum(axis=1) / (DENSITY * n**2 * diameter**4) / thrust
    power = loads.power.sum(axis=1) / (DENSITY * n**3 * diameter**5) / power
    flying = (advance > 0) & (advance <= advance[efficiency.argmax()])
    cells = [f"{np.abs(ratio[flying] - 1).mean():.1%}" for ratio in (thrust, power, thrust / power)]
    cells += [f"{(ratio[advance == 0] - 1).mean():+.1%}" for ratio in (thrust, power)]
    return f"| {name} | {flying.sum()} | {' | '.join(cells)} |"


def element_thrust(p: Propeller, index: int, speed: float, rotation: float, curves: list) -> float:
    """The same equations for one element, in scalar arithmetic, solved by Brent's method."""
    radius, chord, twist = float(p.radius[index]), float(p.chord[index]), float(p.twist[index])
    around, solidity = math.tau * rotation * radius, p.blades * chord / (math.tau * radius)
    free, compression = math.hypot(speed, around), (1 - (speed**2 + around**2) / SOUND**2) ** -0.5
    place = np.interp(
        math.log(DENSITY * free * chord / VISCOSITY), np.log(p.polar.reynolds), range(len(curves))
    )
    low, high, weight = curves[int(place)], curves[math.ceil(place)], float(place % 1)

    def forces(angle: float) -> tuple[float, float, float, float, float]:
        alpha, sin, cos = math.degrees(twist - angle), math.sin(angle), math.cos(angle)
        both = (1 - weight) * complex(np.interp(alpha, *low)) + weight * complex(np.interp(alpha, *high))
        lift, drag = solidity * both.real * compression, solidity * both.imag
        loss = 2 / math.pi * math.acos(math.exp(-p.blades * (p.tip - radius) / (2 * radius * sin)))
        return lift * cos - drag * sin, lift * sin + drag * cos, sin, cos, 4 * loss * sin

    def imbalance(angle: float) -> float:
        normal, tangential, sin, cos, flow = forces(angle)
        return around * (flow * sin - normal) - speed * (flow * cos + tangential)

    start = max(math.atan2(speed, around), 1e-6)
    angle = brentq(imbalance, start, math.pi / 2 if imbalance(start) < 0 else start / 2, xtol=1e-9)
    normal, tangential, _, cos, flow = forces(angle)
    return math.pi * DENSITY * (around / (cos + tangential / flow)) ** 2 * radius * p.width[index] * normal


def best_time(job, repeats: int) -> tuple[float, np.ndarray]:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        result = job()
        times.append(time.process_time() - started)
    return min(times), np.asarray(result)


def speed(propeller: Propeller, polar: Polar) -> None:
    rotation, speeds = 5000 / 60, np.linspace(0, 12, 25)
    angles = np.linspace(-180, 180, polar.coefficients.shape[1])[::10].copy()
    curves = [(angles, curve[::10].copy()) for curve in polar.coefficients]
    stream, elements = Stream(speeds[:, None], DENSITY, VISCOSITY, SOUND), range(len(propeller.radius))
    ours, thrust = best_time(lambda: blade_loads(propeller, stream, rotation).thrust.sum(axis=1), 50)
    loop, expected = best_time(
        lambda: [
            sum(element_thrust(propeller, i, v, rotation, curves) for i in elements) for v in speeds.tolist()
        ],
        5,
    )
    print(
        "\n| 25-speed curve | hapagent | loop of brentq | ratio | largest difference |\n|---|---|---|---|---|"
    )
    difference = np.abs(thrust / expected - 1).max()
    print(f"| CPU time | {1e3 * ours:.2f} ms | {1e3 * loop:.1f} ms | {loop / ours:.0f}× | {difference:.1e} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("geometry", type=Path, help="CSV of prop, blades, diameter_m and the blade's columns")
    parser.add_argument("measured", type=Path, help="CSV of prop, rpm, J, CT, CP and eta")
    parser.add_argument("polar", type=Path)
    arguments = parser.parse_args()
    polar = read_polar(arguments.polar)
    blades = by_propeller(arguments.geometry, "r_over_R", "c_over_R", "beta_deg", "diameter_m", "blades")
    propellers = {
        name: build_propeller(*b[:3], b[3, 0] / 2, int(b[4, 0]), polar) for name, b in blades.items()
    }
    print("| propeller | points | thrust | power | efficiency | static thrust | static power |")
    print("|---|---|---|---|---|---|---|")
    for name, measured in by_propeller(arguments.measured, "rpm", "J", "CT", "CP", "eta").items():
        print(accuracy(name, propellers[name], measured))
    speed(next(iter(propellers.values())), polar)


if __name__ == "__main__":
    main()
