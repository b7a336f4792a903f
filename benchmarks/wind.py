"""How far shares of time from one percentile, and from the climatology, lie from radiosonde records."""

import argparse
from pathlib import Path

import numpy as np

from hapagent.models.wind.files import read_wind
from hapagent.models.wind.source import climatology
from hapagent.solvers.energy.percentiles import Percentiles

RAYLEIGH = 2.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percentiles", type=Path, help="a wind file with latitude, altitude, p50 and p90")
    errors: dict[str, list[float]] = {}
    for (latitude, altitude), months in read_wind(parser.parse_args().percentiles).winds.items():
        for month, measured in months.items():
            (median, high), (at_median, at_high) = measured.shares[:2], measured.speeds[:2]
            model = climatology(latitude, altitude)[month]
            cases = {
                "The station's own p90, at its median": (
                    Percentiles(np.array([high]), np.array([at_high])),
                    at_median,
                    median,
                ),
                "The climatology, at the station's median": (model, at_median, median),
                "The climatology, at the station's p90": (model, at_high, high),
            }
            if month in (5, 6, 7, 11, 0, 1):
                season = "summer" if month in (5, 6, 7) else "winter"
                label = f"The climatology, at 25 m/s in {season}"
                cases[label] = model, 25.0, float(measured.estimate(25.0, RAYLEIGH))
            for label, (known, speed, share) in cases.items():
                errors.setdefault(label, []).append(100 * (known.estimate(speed, RAYLEIGH) - share))
    print("| Share estimated from | Cases | Bias | Mean error | Worst |\n|---|---|---|---|---|")
    for label, points in errors.items():
        size = np.abs(points)
        print(f"| {label} | {len(points)} | {np.mean(points):+.0f} | {size.mean():.0f} | {size.max():.0f} |")


if __name__ == "__main__":
    main()
