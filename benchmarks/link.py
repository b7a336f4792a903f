"""The link against 3GPP's budgets and ITU-R's examples, and its speed beside ITU-Rpy, which it needs."""

import argparse
import resource
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

import hapagent
from benchmarks.stock import HAPAGENT
from benchmarks.validation import read
from hapagent.solvers.radio.gas import specific_attenuation

POINTS = 10_000
ITUR_GAS = "import itur; itur.gaseous_attenuation_slant_path(28, 30, 7.5, 1013.25, 288.15)"
#: Our inputs, each with its column and unit.
BUDGET_COLUMNS = {
    "altitude": ("altitude_km", "km"),
    "elevation_angle": ("elevation_deg", "deg"),
    "carrier_frequency": ("freq_ghz", "GHz"),
    "eirp": ("eirp_dbm", "dBm"),
    "g_over_t": ("g_over_t_db_k", "dB/K"),
    "bandwidth": ("bandwidth_mhz", "MHz"),
    "gas_loss": ("atmos_db", "dB"),
    "shadow_margin": ("shadow_db", "dB"),
    "scintillation_loss": ("scint_db", "dB"),
}
EXAMPLE_COLUMNS = {
    "latitude": ("lat_deg", "deg"),
    "longitude": ("lon_deg", "deg"),
    "terminal_height": ("station_km", "km"),
    "carrier_frequency": ("freq_ghz", "GHz"),
    "elevation_angle": ("elevation_deg", "deg"),
    "polarisation_tilt": ("tilt_deg", "deg"),
    "vapour_density": ("vapour_g_m3", "g/m3"),
    "dish_diameter": ("dish_m", "m"),
    "aperture_efficiency": ("dish_efficiency", ""),
}
EXAMPLES = {
    "gas_slant_annex1_to_space": "gas_loss",
    "gas_slant_annex2": "gas_loss",
    "rain_specific": "specific_rain_attenuation",
    "rain": "rain_loss",
    "scintillation": "scintillation_loss",
    "cloud": "cloud_loss",
    "total": "total_attenuation",
}


def inputs(row: dict[str, str], columns: dict[str, tuple[str, str]]) -> dict[str, str]:
    return {name: f"{row[column]} {unit}" for name, (column, unit) in columns.items() if row[column]}


def budgets(folder: Path) -> None:
    rows = read(folder / "tr38821_link_budget.csv") + read(folder / "radio" / "link_budgets.csv")
    errors = []
    for row in rows:
        if row["bandwidth_mhz"] == "0.4":  # table 6.1.3.3-1 rounds the 360 kHz of table 6.1.3.2-1
            row["bandwidth_mhz"] = "0.36"
        results = hapagent.solve("link", **inputs(row, BUDGET_COLUMNS)).results
        errors.append(
            (results["free_space_loss_db"] - float(row["fspl_db"]), results["snr_db"] - float(row["cnr_db"]))
        )
    loss, snr = np.abs(errors).max(axis=0)
    print(f"{len(rows)} budgets of TR 38.821: path loss within {loss:.2f} dB, C/N within {snr:.2f} dB\n")


def example(row: dict[str, str]) -> float:
    if row["quantity"] == "gas_specific":
        air = (
            100 * float(row["dry_pressure_hpa"]),
            float(row["temperature_k"]),
            float(row["vapour_g_m3"]) / 1000,
        )
        return float(1000 * specific_attenuation(float(row["freq_ghz"]) * 1e9, *air))
    name, given = EXAMPLES[row["quantity"]], inputs(row, EXAMPLE_COLUMNS)
    if name in ("gas_loss", "total_attenuation"):
        given["altitude"] = "600 km"
    if row["exceeded_pct"]:
        given["link_availability"] = f"{100 - float(row['exceeded_pct'])}%"
    else:
        given |= inputs(row, {"rain_rate": ("rain_rate_mm_h", "mm/h")})
    return next(value for key, value in hapagent.solve(name, **given).results.items() if key.startswith(name))


def examples(folder: Path) -> None:
    rows = read(folder / "radio" / "itu_validation.csv")
    print("| Example | Recommendation | Rows | Greatest error |\n|---|---|--:|--:|")
    for kind in dict.fromkeys(row["quantity"] for row in rows):
        chosen = [row for row in rows if row["quantity"] == kind]
        worst = max(abs(example(row) / float(row["expected"]) - 1) for row in chosen)
        print(f"| {kind} | {chosen[0]['recommendation']} | {len(chosen)} | {worst:.2%} |")


def seconds(job: Callable[[], object]) -> tuple[float, float]:
    """CPU time, with that of child processes, and wall time: the median of five runs after a first."""

    def clocks() -> np.ndarray:
        return np.array(
            [time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()]
        )

    runs = []
    for _ in range(6):
        start = clocks()
        job()
        runs.append(clocks() - start)
    cpu, wall = map(statistics.median, zip(*runs[1:], strict=True))
    return cpu, wall


def speed() -> None:
    import itur

    def command(*words: object) -> Callable[[], object]:
        return lambda: subprocess.run(list(map(str, words)), check=True, capture_output=True)

    def theirs(ghz: object, elevation: object) -> Callable[[], object]:
        return lambda: itur.gaseous_attenuation_slant_path(ghz, elevation, 7.5, 1013.25, 288.15)

    def ours(hertz: object, elevation: object) -> Callable[[], object]:
        return lambda: hapagent.solve("link", carrier_frequency=hertz, elevation_angle=elevation)

    warnings.simplefilter("ignore")
    ghz, angles = np.linspace(1, 100, POINTS), np.linspace(5, 90, POINTS)
    cases = {
        "From a cold start": (
            command(HAPAGENT, "solve", "link", "--carrier-frequency", "28GHz", "--elevation-angle", 30),
            command(sys.executable, "-c", ITUR_GAS),
        ),
        f"{POINTS:,} elevations": (ours(28e9, angles), theirs(28, angles)),
        f"{POINTS:,} frequencies": (ours(ghz * 1e9, 30), theirs(ghz, 30)),
    }
    print("| Case | Our whole link, CPU s | ITU-Rpy's gas alone, CPU s | Faster, CPU | Faster, wall |")
    print("|---|--:|--:|--:|--:|")
    for label, jobs in cases.items():
        (cpu, wall), (their_cpu, their_wall) = map(seconds, jobs)
        print(
            f"| {label} | {cpu:.3f} | {their_cpu:.2f} | {their_cpu / cpu:.1f}× | {their_wall / wall:.1f}× |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "refdata", type=Path, nargs="?", help="the folder of published values; without it, the speed"
    )
    if refdata := parser.parse_args().refdata:
        budgets(refdata)
        examples(refdata)
    else:
        speed()
