"""Blades, polars and inflows: as tables, or as airfoil and propeller tools save them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from hapagent.errors import Refusal
from hapagent.models.hull import DIMENSIONS
from hapagent.models.propeller.columns import column, design_rows, read_columns
from hapagent.parameters.notes import STATED_NUMBER
from hapagent.parameters.sheets import Column, Sheet, has_unit
from hapagent.parameters.table import Row
from hapagent.parameters.units import ANGLE, FRACTION, LENGTH, SPEED, Kind
from hapagent.parameters.workbooks import read_pages
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.propeller.polar import Curve, Polar

ANY_REYNOLDS = 1.0  # stands for the Reynolds number of a polar that states none
MAX_CURVES = 200
INFLOW_DESIGN = ("altitude", *DIMENSIONS, "propeller_diameter")
_STATION = Column("r_over_R", FRACTION, ("r/R",))
_BLADE = (
    _STATION,
    Column("c_over_R", FRACTION, ("c/R",)),
    Column("beta", ANGLE, ("twist", "β", "twist angle", "blade angle")),
    Column("c_over_D", FRACTION, ("c/D", "b/D"), False),
    Column("radius", LENGTH, ("r",), False),
    Column("chord", LENGTH, ("c",), False),
)
_BLADE_FORMS = [(r, c, "beta") for r in ("r_over_R", "radius") for c in ("c_over_R", "c_over_D", "chord")]
_MULTIPLE = Kind(
    "Reynolds number",
    "1",
    {"1|-": 1, "k|thousand|thousands|e3|1e3|x10^3": 1e3, "M|mio|million|millions|e6|1e6|x10^6|×10^6": 1e6},
)
_REYNOLDS = (
    r"(?<![a-z])(?:Re(?:ynolds(?:[ _]?(?:number|no\.?|#))?|_c)?|Rn|^xf-\S+(?=-\d{5}))"
    rf"(?::\s*|[ \t_=,;≈~-]*| (?:of|is|was) (?:about )?){STATED_NUMBER}"
    r"(?: ?(?P<unit>e 6|k|M(?! ?=)|mio|million|thousand)(?![a-z\d]))?",
    r"^\s*(?P<number>[\d.]+)\s+Re.*(?P<unit>million)",  # AeroDyn
    r"Re(?:ynolds number)? ?[(\[](?P<unit>million)s?[)\]][\s:=,;]*(?P<number>[\d.]+)",
)
_POLAR = (
    Column("alpha", ANGLE, ("aoa", "angle of attack", "α", "alfa")),
    Column("cl", aliases=("c_l", "lift coefficient")),
    Column("cd", aliases=("c_d", "drag coefficient")),
    Column("reynolds", _MULTIPLE, ("re", "reynolds number", "reynolds no", "re_c"), False, _REYNOLDS),
    Column(
        "mach",
        aliases=("mach number",),
        required=False,
        stated=(rf"\bMach(?: number)?[ \t:=,;]+{STATED_NUMBER}", r"(\bMa? ?= ?|_M)(?P<number>0\.\d+)"),
    ),
    Column("airfoil", required=False),
)
_INFLOW = (
    _STATION,
    Column("velocity_ratio", aliases=("u/V", "u_over_V")),
    Column("pressure_coefficient", aliases=("cp",), required=False),
    Column("airspeed", SPEED, required=False),
)
_AIRFOIL = re.compile(r"(?im)(?:polar for:|^\W*airfoil[:,;])[ \t]*([^,;\n]+)")
_SAME_LIFT, _SAME_DRAG = 0.01, 0.02  # how far a repeated point may lie from the mean: absolute, relative

Read = TypeVar("Read")


@dataclass(frozen=True)
class Inflow:
    """For each airspeed [m/s] that was sampled: r/R, velocity over airspeed, and pressure coefficient."""

    profiles: dict[float, FloatArray]
    has_pressure: bool
    design: tuple[Row, ...]

    def at(self, airspeeds: FloatArray, stations: FloatArray) -> FloatArray:
        """Velocity ratios and pressure coefficients, shape (2, airspeeds, stations). Held beyond the ends."""
        known = np.log(list(self.profiles))
        weights = [np.interp(np.log(airspeeds.clip(1e-9)), known, one) for one in np.eye(len(known))]
        sampled = [[np.interp(stations, r, f) for f in fields] for r, *fields in self.profiles.values()]
        return np.einsum("ka,kfs->fas", weights, sampled)


def _cached(reader: Callable[..., Read]) -> Callable[..., Read]:
    """Completing, checking and running each need a file, at every point of a sweep."""
    read = lru_cache(maxsize=1)(lambda path, texts, *more: reader(path, *more))
    return lambda path, *more: read(path, tuple(map(read_pages, _files(path))), *more)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))
    if not 0 < len(files) <= MAX_CURVES:
        raise Refusal(
            f"{path} holds {len(files)} files. Name a file, or a folder of 1 to {MAX_CURVES} polars."
        )
    return files


@_cached
def read_blade(path: Path, diameter: float | None = None) -> FloatArray:
    """r/R, c/R and twist [deg], shape (3, stations). A table that ends short of the tip is carried to it.

    diameter: the propeller's [m], for a table that gives lengths
    """
    sheet = read_columns(path, _BLADE, choices=_BLADE_FORMS)
    stations = _over_tip(sheet, "r_over_R", "radius", diameter)
    if "c_over_D" in sheet.cells:
        chords = 2 * column(sheet, "c_over_D", 0, 0.5, "Divide it by the diameter.")
    else:
        chords = _over_tip(sheet, "c_over_R", "chord", diameter)
    twists = column(sheet, "beta", -20, 110, "Give it in degrees from the plane of rotation.")
    blade = _by_station(path, np.array([stations, chords, twists]), "blade")
    if blade[0, 0] > 0.7 or blade[0, -1] < 0.9 or not chords.any():
        raise Refusal(
            f"{path} is not a whole blade: it runs from r/R {blade[0, 0]:.2g} to {blade[0, -1]:.2g}. "
            "It needs chords from the root to near the tip of the propeller's diameter."
        )
    if twists.max() <= np.pi / 2:
        raise Refusal(f"{path}: the twist is nowhere above 1.6°. If it is in radians, head it 'beta_rad'.")
    if abs(np.interp(0.75, blade[0], blade[2])) < 2 and blade[2, -1] < 0:
        raise Refusal(
            f"{path}: the blade is flat at r/R 0.75. If its twist is relative, add the pitch setting."
        )
    return blade if blade[0, -1] == 1 else np.column_stack([blade, [1, *blade[1:, -1]]])


def _over_tip(sheet: Sheet, ratio: str, length: str, diameter: float | None) -> FloatArray:
    if ratio in sheet.cells:
        return column(sheet, ratio, 0, 1, "Divide it by the tip radius.")
    unit = sheet.units[length][0] or sheet.noted_units(sheet.columns[length])[0]
    if not (diameter and (unit or has_unit(sheet.cells[length][0]))):
        raise Refusal(f"{sheet.path}: the {length} has no unit. Head it '{length} (m)', or '{ratio}'.")
    lengths = column(sheet, length, 0, 1.001 * diameter / 2, "Check its unit, and --propeller-diameter.")
    return np.minimum(2 * lengths / diameter, 1)


@_cached
def read_inflow(path: Path) -> Inflow:
    sheet = read_columns(path, _INFLOW, INFLOW_DESIGN)
    stations = column(sheet, "r_over_R", 0, 3, "Divide it by the propeller's tip radius.")
    velocity = column(sheet, "velocity_ratio", -0.5, 2, "Divide it by the airspeed.")
    pressure, speeds = np.zeros_like(stations), np.ones_like(stations)
    if has_pressure := "pressure_coefficient" in sheet.cells:
        pressure = column(sheet, "pressure_coefficient", -3, 1, "It is (p − p∞) / (½ρV²).")
    if "airspeed" in sheet.cells:
        speeds = column(sheet, "airspeed", 1e-3, 340, "Give it in m/s.")
    data = np.array([stations, velocity, pressure])
    if len(np.unique(speeds)) > MAX_CURVES:
        raise Refusal(f"{path} has profiles at over {MAX_CURVES} airspeeds. Keep fewer.")
    profiles = {float(v): _by_station(path, data[:, speeds == v], "profile") for v in np.unique(speeds)}
    return Inflow(profiles, has_pressure, design_rows(sheet, INFLOW_DESIGN))


def _by_station(path: Path, data: FloatArray, what: str) -> FloatArray:
    data = np.unique(data, axis=1)
    for station in data[0, 1:][np.diff(data[0]) == 0]:
        raise Refusal(f"{path} has differing rows at r/R {station:g}. Keep one {what} in a file.")
    if data.shape[1] < 2:
        raise Refusal(f"{path} has one station only. A {what} needs two or more.")
    return data


@_cached
def read_polar(path: Path) -> Polar:
    """One airfoil's curves, from a file or from a folder of files."""
    rows, airfoils = defaultdict(list), set()
    for file in _files(path):
        sheet = read_columns(file, _POLAR, ragged=True)
        notes = "\n".join(note.text for note in sheet.notes)
        if "Reynolds number ~ 1/" in notes:
            raise Refusal(
                f"{file} lets the Reynolds number vary with lift. Use a polar at a fixed one (type 1)."
            )
        airfoils |= {name.strip().lower() for name in sheet.cells.get("airfoil") or _AIRFOIL.findall(notes)}
        for reynolds, data in _curves(sheet):
            rows[reynolds].append(data)
    if len(airfoils := airfoils - {""}) > 1:
        raise Refusal(f"{path} holds several airfoils: {', '.join(sorted(airfoils)[:5])}. Keep one.")
    if len(rows) > MAX_CURVES:
        raise Refusal(f"{path} has over {MAX_CURVES} Reynolds numbers. Give each curve's rows the same one.")
    if ANY_REYNOLDS in rows and len(rows) > 1:
        raise Refusal(f"Some polars in {path} state no Reynolds number. Give them a 'reynolds' column.")
    return Polar.from_curves({number: _curve(path, np.hstack(parts)) for number, parts in rows.items()})


def _curves(sheet: Sheet) -> Iterator[tuple[float, FloatArray]]:
    data = np.array(
        [
            column(sheet, "alpha", -180, 180, "Give it in degrees."),
            column(sheet, "cl", -5, 5, "Check the columns' order."),
            column(sheet, "cd", 0, 3, "Check the columns' order."),
        ]
    )
    reynolds, stated = np.full(len(sheet.lines), ANY_REYNOLDS), sheet.stated("reynolds")
    if stated and not (any(stated) and data[2].any()):
        raise Refusal(f"{sheet.path} gives no drag. Use a viscous polar, or UIUC's drag file (.DRG).")
    if stated:
        reynolds = column(sheet, "reynolds", 1000, 1e9, "Write it in full, as 200000.")
    if sheet.stated("mach"):  # the solver applies each element's own Mach number
        data[1] *= np.sqrt(1 - column(sheet, "mach", 0, 0.9, "Use a subsonic polar.") ** 2)
    return ((float(number), data[:, reynolds == number]) for number in np.unique(reynolds))


def _curve(path: Path, data: FloatArray) -> Curve:
    """Sort by angle, and merge the repeats that a restarted XFOIL run leaves, if they agree."""
    alpha, index, counts = np.unique(data[0], return_inverse=True, return_counts=True)
    lift, drag = (np.bincount(index, values) / counts for values in data[1:])
    apart = (np.abs(data[1] - lift[index]) > _SAME_LIFT) | (
        np.abs(data[2] - drag[index]) > _SAME_DRAG * data[2]
    )
    for angle in data[0][apart]:
        raise Refusal(
            f"{path} gives differing lifts or drags at {angle:g}°. Keep one airfoil, and tell its "
            "curves apart by a 'reynolds' column."
        )
    if len(alpha) < 2 or alpha[0] > 3 or alpha[-1] < 3.2:
        raise Refusal(
            f"A curve in {path} does not run from about 0° to several degrees, where a blade works. "
            "Extend it, or if its angles are in radians, head them 'alpha_rad'."
        )
    return alpha, lift, drag
