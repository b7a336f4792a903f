"""The tables and figures of the Q3E study."""

import math
from collections.abc import Iterator

import numpy as np

from hapagent.models.beamforming.measures import Results
from hapagent.models.beamforming.methods import METHODS
from hapagent.models.users import Users
from hapagent.parameters.numbers import format_number
from hapagent.parameters.units import DATA_RATE, watts
from hapagent.solvers.beamforming.downlink import Allocation
from hapagent.studies.outcome import Grid, Plot, Series

SHOWN_USERS = 12


def user_grid(rows: list[Results]) -> Grid:
    cells: list[tuple[str, ...]] = [
        (
            str(number),
            f"{row['elevation_deg']:.0f}°",
            f"{format_number(row['power_w'], keep_zeros=True)} W" if row["power_w"] else "none",
            f"{10 * math.log10(row['eirp_w']) + 30:.1f} dBm" if row["eirp_w"] else "",
            "" if row["sinr_db"] is None else f"{row['sinr_db']:.1f} dB",
            DATA_RATE.format(row["rate_bps"], keep_zeros=True) if row["power_w"] else "",
            DATA_RATE.format(row["required_rate_bps"]),
            "yes" if row["satisfied"] else "no",
        )
        for number, row in enumerate(rows[:SHOWN_USERS], 1)
    ]
    cells += [(f"{len(rows) - SHOWN_USERS:,} more", *[""] * 7)] * (len(rows) > SHOWN_USERS)
    return Grid(("user", "elev.", "radiated", "EIRP", "SINR", "rate", "asks for", "met"), tuple(cells))


def curve_plots(found: Results) -> Iterator[Plot]:
    """The paper's Figs. 9 and 10."""
    for name, title, y_label, key, scale in (
        ("satisfaction", "QoS satisfaction", "Satisfied users (%)", "satisfaction_ratio", 100),
        ("efficiency", "Energy efficiency", "Efficiency (Mbit/J)", "energy_efficiency_bit_per_j", 1e-6),
    ):
        series = tuple(
            Series(
                METHODS[method],
                found["comm_power_w"],
                scale * np.array(columns[key]),
                style="dashed" if index else "line",
            )
            for index, (method, columns) in enumerate(found["methods"].items())
        )
        yield Plot(name, title, "Cap on communication power (W)", y_label, series)


def curve_grid(found: Results) -> Grid:
    """Users and Mbit/J at four of the curves' points."""
    count = len(found["comm_power_w"])
    picks = range(count // 4 - 1, count, count // 4)
    rows = tuple(
        (
            METHODS[method],
            *(f"{c['satisfied_users'][i]}; {c['energy_efficiency_bit_per_j'][i] / 1e6:#.3g}" for i in picks),
        )
        for method, c in found["methods"].items()
    )
    return Grid(("users; Mbit/J at", *(watts(found["comm_power_w"][i]) for i in picks)), rows)


def user_map(users: Users, allocation: Allocation) -> Plot:
    groups = {
        "Satisfied": allocation.satisfied,
        "Served below their rate": ~allocation.satisfied & (allocation.power > 0),
        "Not served": allocation.power == 0,
    }
    east, north = users.position.T / 1e3
    series = tuple(Series(name, east[k], north[k], style="points") for name, k in groups.items() if k.any())
    return Plot("users", "Users about the nadir", "x (km)", "y (km)", series, equal_axes=True)
