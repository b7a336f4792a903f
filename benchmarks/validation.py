"""The atmosphere against published tables, hull drag against a towed hull, and whole vehicles."""

import argparse
import csv
from pathlib import Path

import hapagent
from hapagent.solvers.atmosphere import standard_air
from hapagent.solvers.propulsion import hull_drag_coefficient

AIR_COLUMNS = {
    "temperature": "T_K",
    "pressure": "p_Pa",
    "density": "rho_kg_m3",
    "viscosity": "mu_Pa_s",
    "speed_of_sound": "a_m_s",
}


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def atmosphere(folder: Path) -> None:
    """The greatest relative error of each quantity, for each published table."""
    rows = read(folder / "atmosphere_published.csv")
    print(f"| Table | Rows | {' | '.join(AIR_COLUMNS)} |\n|---|--:|{'--:|' * len(AIR_COLUMNS)}")
    for table in dict.fromkeys(row["table"] for row in rows):
        chosen = [row for row in rows if row["table"] == table]
        worst = [
            [air_error(row, name) for row in chosen if row[column]] for name, column in AIR_COLUMNS.items()
        ]
        print(f"| {table} | {len(chosen)} | {' | '.join(f'{max(e):.4%}' if e else '–' for e in worst)} |")


def air_error(row: dict[str, str], name: str) -> float:
    """A row's altitude is the round one of its two; the other is rounded to a metre."""
    geometric = float(row["z_geometric_m"]) % 1_000 == 0
    air = standard_air(float(row["z_geometric_m" if geometric else "H_geopotential_m"]), geometric=geometric)
    return abs(float(getattr(air, name)) / float(row[AIR_COLUMNS[name]]) - 1)


def hull_drag(folder: Path) -> None:
    profile = read(folder / "hull_suboff_profile.csv")
    length, radius = (max(float(point[key]) for point in profile) for key in ("x_m", "r_m"))
    slenderness = length / (2 * radius)
    print(f"SUBOFF, length over diameter {slenderness:.2f}\n")
    print("| Speed, knots | Reynolds number | Measured C_DV | Eq. 5 | Error |\n|--:|--:|--:|--:|--:|")
    for row in read(folder / "hull_suboff_bare_drag.csv"):
        reynolds, measured = float(row["derived_Re_L"]), float(row["derived_CDV"])
        ours = hull_drag_coefficient(slenderness, reynolds)
        tow = f"{row['speed_knots']} | {reynolds:.3e} | {measured:.5f}"
        print(f"| {tow} | {ours:.5f} | {ours / measured - 1:+.1%} |")


def vehicles() -> None:
    """The published figures are those that docs/validation.md credits. Inputs not named are defaults."""

    def results(name: str, **inputs: object) -> dict:
        return hapagent.solve(name, **inputs).results

    def row(label: str, published: float, ours: float | None) -> None:
        error = "–" if ours is None else f"{ours / published - 1:+.0%}"
        print(f"| {label} | {published:,g} | {'none' if ours is None else f'{ours:,.4g}'} | {error} |")

    print("| Vehicle and figure | Published | Ours | Error |\n|---|--:|--:|--:|")
    sentinel = {"hull_length": 60.6, "hull_diameter": 13.9, "hull_volume": 6846, "altitude": 19_812}
    gas = {"hull_volume": 6846, "altitude": 19_812}
    row("HiSentinel80: gas, kg", 96.3, results("gas_mass", **gas)["gas_mass_kg"])
    flight = {
        "payload_mass": 36,
        "payload_power": 50,
        "standby_power": 50,
        "top_airspeed": 9.3,
        "airspeed": 9.3,
    }
    masses = results("energy", **sentinel, **flight, no_ballonets=True, latitude=35, date="10 November")
    row("HiSentinel80: without gas or payload, kg", 484.4, masses["required_mass_kg"] - 36)
    stratobus = {"payload_mass": 250, "payload_power": 5000, "altitude": 20_000, "latitude": 20}
    for wind in (15, 25):
        sized = results("size", **stratobus, storage="fuel-cell", airspeed=wind, top_airspeed=25)
        row(f"Stratobus: length for a steady {wind} m/s, m", 140, sized["hull_length_m"])
    atlantik = {"wing_span": 5.65, "wing_area": 1.726, "total_mass": 6.92}
    night = results("propulsion_power", **atlantik, airspeed=8.4, air_density=1.1, altitude=536)
    row("AtlantikSolar: power at night, with 6 W of avionics, W", 43, night["propulsion_power_w"] + 6)
    sailor = {"wing_span": 3.2, "wing_area": 0.776, "total_mass": 2.5}
    row("Sky-Sailor: structure, kg", 0.6, results("structure_mass", **sailor)["structure_mass_kg"])
    zephyr = results(
        "size", vehicle="aircraft", payload_mass=5, latitude=33, date="11 July", airspeed=15, altitude=18_000
    )
    flown = results(
        "energy", wing_span=25, total_mass=75, payload_mass=5, latitude=33, date="11 July", altitude=18_000
    )
    row("Zephyr S: mass needed to fly its own wing, kg", 75, flown["required_mass_kg"])
    row("Zephyr S: span as sized, m", 25, zephyr["wing_span_m"])
    row("Zephyr S: mass as sized, kg", 75, zephyr["total_mass_kg"])
    dawn = {"wing_span": 39.9, "wing_area": 67.9, "total_mass": 375, "altitude": 18_700, "airspeed": 30.4}
    row("Dawn: lift over drag", 30.8, results("lift_to_drag", **dawn)["lift_to_drag"])
    mission = {
        "payload_mass": 30,
        "payload_power": 150,
        "latitude": 26,
        "date": "31 August",
        "preset": "advanced",
    }
    day = results("energy", **dawn, **mission, climb_height=1000)
    row("Dawn: battery, kWh", 75.4, day["required_battery_energy_j"] / 3.6e6)
    row("Dawn: mass, kg", 375, day["required_mass_kg"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "refdata",
        type=Path,
        help="a folder with atmosphere_published.csv, hull_suboff_bare_drag.csv and hull_suboff_profile.csv",
    )
    refdata = parser.parse_args().refdata
    atmosphere(refdata)
    print()
    hull_drag(refdata)
    print()
    vehicles()
