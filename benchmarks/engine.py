"""Closed-form sweeps against the same formulas in bare NumPy, their memory in each format, and an inverse."""

import tempfile
import time
from pathlib import Path

import numpy as np

import hapagent
from benchmarks.stock import HAPAGENT, time_command

POINTS = 1_000_000
STATIC = 48.877


def flight(airspeed, density=0.0880348, viscosity=1.42161e-5, length=140.0):
    """Eqs. 3-5 and 11 for the reference ship, as one would type them."""
    slenderness, volume = length / 34, 85_000 * length / 140
    shape = 0.18 * slenderness**0.3 + 0.27 * slenderness**-1.2 + 1.08 * slenderness**-2.7
    coefficient = shape / (density * length / viscosity * airspeed) ** (1 / 6)
    drag = 0.5 * density * volume ** (2 / 3) * 1.12 * airspeed**2 * coefficient
    return drag * airspeed / (0.85 * (0.73 - 0.2 * airspeed**-0.45))


def air(altitude):
    """Density and viscosity in the 1976 atmosphere's layers from 11 to 32 km."""
    temperature = 216.65 + 1e-3 * np.maximum(altitude - 20e3, 0)
    lower = 22_632.06 * np.exp(-0.0341632 * (altitude - 11e3) / 216.65)
    pressure = np.where(altitude < 20e3, lower, 5474.889 * (216.65 / temperature) ** 34.1632)
    return pressure / (287.0531 * temperature), 1.458e-6 * temperature**1.5 / (temperature + 110.4)


def budget(airspeed):
    power = flight(airspeed)
    left, margin = (60e3 - STATIC - power) / 2, np.where(airspeed > 5, 0.034 * power, np.nan)
    return left, left - margin / 2, left + margin / 2, 2 * left + STATIC, left > 0, 60e3 - power


def airspeed_on(power):
    """By the secant method in logarithms, to full precision."""
    before, now = np.log(5.0), np.log(20.0)
    off_before, target = np.log(flight(5.0) / power), np.log(power)
    for _ in range(4):
        off = np.log(flight(np.exp(now))) - target
        step = off * (now - before) / (off - off_before + 1e-14)
        before, off_before, now = now, off, now - step
    return np.exp(now)


def tidy_grid(altitude, airspeed):
    """The power, with the two inputs as columns beside it."""
    power = flight(airspeed, *air(altitude[:, None]))
    return power.ravel(), altitude.repeat(len(airspeed)), np.tile(airspeed, len(altitude))


def sweeps():
    """Each name, inputs and result, with the bare formula for it."""
    speeds, heights = np.linspace(1, 25, POINTS), np.linspace(17e3, 25e3, POINTS)
    lengths, powers = np.linspace(100, 200, POINTS), np.linspace(1e3, 5e4, POINTS)
    grid = {"altitude": heights[::1000], "airspeed": speeds[::1000]}
    power = "propulsion_power_w"
    yield "propulsion", {"airspeed": speeds}, power, lambda: flight(speeds)
    yield "propulsion", {"altitude": heights, "airspeed": 20}, power, lambda: flight(20, *air(heights))
    yield "propulsion", {"hull_length": lengths, "airspeed": 20}, power, lambda: flight(20, length=lengths)
    yield "propulsion", grid, power, lambda: tidy_grid(**grid)[0]
    yield "budget", {"airspeed": speeds, "platform_power": 60e3}, "rf_budget_w", lambda: budget(speeds)[0]
    supplies = {"platform_power": powers, "airspeed": 10}
    yield "budget", supplies, "top_wind_m_s", lambda: airspeed_on(powers - STATIC)
    yield "air-density", {"altitude": heights}, "air_density_kg_m3", lambda: air(heights)[0]
    yield "airspeed", {"propulsion_power": powers}, "airspeed_m_s", lambda: airspeed_on(powers)


def best_time(function):
    times = []
    for _ in range(7):
        started = time.process_time()
        result = function()
        times.append(time.process_time() - started)
    return min(times), result


def time_sweeps():
    print("\n| A million points | Over | API, ms | Bare NumPy, ms | Ratio |\n|---|---|---|---|---|")
    for name, inputs, key, formula in sweeps():
        bare, expected = best_time(formula)
        ours, answer = best_time(lambda name=name, inputs=inputs: hapagent.solve(name, **inputs))
        np.testing.assert_allclose(answer.results[key], expected, rtol=1e-4)
        swept = " and ".join(each for each, values in inputs.items() if np.ndim(values))
        print(f"| `{name}` | {swept} | {ours * 1e3:.0f} | {bare * 1e3:.0f} | {ours / bare:.1f} |")


def time_commands():
    print("| Cold command | Seconds | MB |\n|---|---|---|")
    million = ("budget", "--platform-power", "60kW", "--airspeed", "5:24.99998:0.00002")
    with tempfile.TemporaryDirectory() as folder:
        for arguments, repeats in (
            (("propulsion-power", "--airspeed", "17"), 7),
            (("airspeed", "--propulsion-power", "18kW"), 7),
            (million, 1),
            ((*million, "--csv"), 1),
            ((*million, "--json"), 1),
            ((*million, "--report", Path(folder) / "report.html"), 1),
        ):
            cold = time_command([HAPAGENT, "solve", *arguments], repeats, warm_up=repeats > 1)
            typed = " ".join(getattr(each, "name", each) for each in arguments)
            print(f"| `solve {typed}` | {cold.seconds:.2f} | {cold.megabytes:.0f} |")


if __name__ == "__main__":
    time_commands()  # first, since a child's peak memory starts at its parent's
    time_sweeps()
