"""The users under the platform: from a file, or a seeded layout."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hapagent.errors import Refusal
from hapagent.parameters.catalogue.beamforming import RATES, USUAL_RATES
from hapagent.parameters.options import Option, Options
from hapagent.parameters.sheets import Column, read_sheet
from hapagent.parameters.table import Row, Table
from hapagent.parameters.units import DATA_RATE, LENGTH
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.downlink import uniform_disc
from hapagent.solvers.radio.geometry import elevation_at, ground_distance
from hapagent.validators.check import Check, expect, require

MAX_USERS = 2_000
LOW_ELEVATION = 10.0  # degrees

CLASS_RATES = ("low_rate", "medium_rate", "high_rate")
LAYOUT_PARAMETERS = ("coverage_radius", "user_rate", *CLASS_RATES)
USERS = Option("users", "CSV of x_m, y_m and rate_bps, about the platform's nadir.", "file")
SEED = Option("seed", "Seed of the users' layout, and of any method that draws at random.", "integer", 0)

_COLUMNS = (
    Column("x", LENGTH, ("east",)),
    Column("y", LENGTH, ("north",)),
    # Named with its unit, so that "Rate Bps" is this header in another case and not bytes.
    Column("rate_bps", DATA_RATE, ("rate", "data rate", "required rate", "demand")),
)


@dataclass(frozen=True)
class Users:
    """x, y: east and north of the nadir, along the ground [m]; rates: what each asks for [bit/s]"""

    x: tuple[float, ...]
    y: tuple[float, ...]
    rates: tuple[float, ...]

    @property
    def position(self) -> FloatArray:
        return np.c_[self.x, self.y]

    @property
    def demand(self) -> FloatArray:
        return np.array(self.rates, dtype=float)

    @property
    def distance(self) -> FloatArray:
        """From the nadir, along the ground [m]."""
        return np.hypot(*self.position.T)


def read_users(path: Path) -> Users:
    sheet = read_sheet(path, _COLUMNS)
    if not sheet.lines:
        raise Refusal(f"{path} lists no users. Add a row for each, under the header.")
    if len(sheet.lines) > MAX_USERS:
        raise Refusal(f"{path} lists {len(sheet.lines):,} users; the limit is {MAX_USERS:,}. Split it up.")
    x, y, rates = (sheet.numbers(column.name) for column in _COLUMNS)
    for line, rate in zip(sheet.lines, rates, strict=True):
        if not RATES[0] <= rate <= RATES[1]:
            span = " to ".join(map(DATA_RATE.format, RATES))
            raise Refusal(f"{path}, line {line}: the rate is outside {span}. Correct it, or remove the row.")
    return Users(tuple(x), tuple(y), tuple(rates))


def load_users(table: Table, options: Options) -> Users:
    if options["users"]:
        return read_users(options["users"])
    return seeded_users(table, int(table.values().get("num_users", 1)), options["seed"])


def seeded_users(table: Table, count: int, seed: int) -> Users:
    rates = [table["user_rate"]] if "user_rate" in table else [table[name] for name in CLASS_RATES]
    x, y = uniform_disc(count, table["coverage_radius"], seed).T.tolist()
    return Users(tuple(x), tuple(y), tuple(np.resize(rates, count).tolist()))


def user_inputs(table: Table, options: Options) -> tuple[str, ...]:
    """A file of users stands in for whatever a document says of them."""
    if options["users"]:
        return ("num_users",)
    return ("num_users", "coverage_radius", *(("user_rate",) if "user_rate" in table else CLASS_RATES))


def counted_users(table: Table, options: Options) -> list[Row]:
    path = options["users"]
    return (
        [Row("num_users", len(read_users(path).demand), "derived", note=f"rows of {path.name}")]
        if path
        else []
    )


def check_users(table: Table, options: Options) -> Iterator[Check]:
    if "num_users" in table and not 1 <= table["num_users"] <= MAX_USERS:
        message = f"{table.row('num_users')} is outside the 1 to {MAX_USERS:,} users that the study covers."
        yield Check("there are users to serve", "fail", f"{message} Set --num-users.")
        return
    users = load_users(table, options)
    if path := options["users"]:
        message = f"{path} already sets its {len(users.demand)} users. Leave out --num-users."
        yield require("users have one source", table["num_users"] == len(users.demand), message)
        yield expect(
            "rates are in their unit",
            bool(users.demand.max() >= USUAL_RATES[0]),
            f"No user in {path} asks for 1 kbit/s. If the rates are in Mbit/s, head the column rate_mbps.",
        )
    yield _in_view(table, users)


def _in_view(table: Table, users: Users) -> Check:
    altitude, farthest = table["altitude"], table.get("coverage_radius") or float(users.distance.max())
    elevation = elevation_at(altitude, farthest)
    where = f"Users lie up to {LENGTH.format(farthest)} from the nadir"
    if elevation < 0:
        horizon = LENGTH.format(float(ground_distance(altitude, 0)))
        fix = "Check --coverage-radius, or that the file's positions are about the nadir."
        return Check("users are in view", "fail", f"{where}, beyond the horizon at {horizon}. {fix}")
    return expect(
        "users are in view",
        bool(elevation >= LOW_ELEVATION),
        f"{where}, below {LOW_ELEVATION:g}° of elevation, where terrain often blocks the path. "
        "The model takes it as clear.",
    )
