"""The altitudes of a wind file's rows: from heights, pressure levels or soundings."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hapagent.errors import Refusal
from hapagent.parameters.layout import MISSING
from hapagent.parameters.notes import STATED_NUMBER
from hapagent.parameters.sheets import Column, Sheet
from hapagent.parameters.units import LENGTH, Kind
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.atmosphere import CEILING, standard_air

STEP = 500.0  # m; a pressure level's true height varies by about this much with season and latitude
WIDEST_GAP = 3000.0  # m between two samples of a sounding, beyond which nothing is interpolated
_CLOSEST_LEVELS = 100.0  # m; heights that lie closer are those of separate ascents
_USUAL_HPA = {1, 2, 3, 5, 7, 10, 20, 30, 40, 50, 70, *range(100, 1001, 25)}

_HPA = "hPa|mb|mbar|millibar|millibars"
_PRESSURE = Kind("pressure", "hPa", {_HPA: 1, "Pa": 0.01, "kPa": 10})
_HEIGHT = Kind("height", "m", {**LENGTH.units, "gpm": 1, "FL": 30.48})
_LENGTHS = r"k?m|(?:k ?)?ft|feet|(?:kilo)?met(?:er|re)s"
_KEY = r"[ _(\[]*(?P<unit>UNITS)?[)\]]?\s*[:=,;\t]\s*" + STATED_NUMBER + r"(?![\d.,]*\s?[a-z])"
#: Passes over what a title says of the site, the grid or the ship: that is not the wind's level.
_OTHER = (
    r"elev|station (?:height|alt|pres)|surface pres|sea.level pres|resol|grid|spacing|radius|within|length"
)
_NOT_THE_LEVEL = rf"(?:{_OTHER})[^\d\n]{{0,20}}(?<!at )(?<![,;.] )[\d.,]+|"
_MAY_BE_A_LEVEL = rf"(?i)(?<![a-z/])({_HPA}|k?Pa|{_LENGTHS}|levels?|geopotential|FL)\W*$|^[zp]$"
LEVELS = (
    Column(
        "pressure",
        _PRESSURE,
        ("pressure level", "level", "lev", "plev", "pres", "air pressure", "isobaricInhPa", "vertCoord"),
        required=False,
        stated=(
            rf"{_NOT_THE_LEVEL}{STATED_NUMBER}[ _-]?(?P<unit>{_HPA}|k?Pa)(?![a-z])",
            r"(?<![a-z])(?:pressure.?level|level|plev|pressure)" + _KEY.replace("UNITS", f"{_HPA}|Pa"),
        ),
    ),
    Column(
        "altitude",
        _HEIGHT,
        ("height", "alt", "level", "geopotential height", "geometric height", "hght", "hgt", "gph", "gh"),
        required=False,
        stated=(
            rf"{_NOT_THE_LEVEL}{STATED_NUMBER}[ _-]?(?P<unit>{_LENGTHS})(?![a-z/²³^]| ?s-1|_s\b| per\b)"
            rf"(?! (?:{_OTHER}|from|north|south|east|west|away))",
            r"(?<![a-z])(?<!station )(?:altitude|height)" + _KEY.replace("UNITS", _LENGTHS),
            r"(?<![a-z])(?P<unit>FL) ?(?P<number>\d{3})(?!\d)",
        ),
    ),
)
FLIGHT_LEVEL = Column("flight level", aliases=("FL",), required=False)


def row_altitudes(sheet: Sheet) -> FloatArray | None:
    """Each row's altitude [m]. Columns outrank notes; among columns, heights outrank pressures."""
    heights, pressures = (
        np.array(sheet.numbers(name, MISSING)) if name in sheet.cells else None
        for name in ("altitude", "pressure")
    )
    if heights is None and FLIGHT_LEVEL.name in sheet.cells:
        bare = {FLIGHT_LEVEL.name: [cell.upper().lstrip("FL ") for cell in sheet.cells[FLIGHT_LEVEL.name]]}
        heights = np.array([_HEIGHT.to_si(n, "FL") for n in replace(sheet, cells=bare).numbers(*bare)])
    if heights is None and pressures is None:
        if stated := sheet.stated("pressure"):
            return _rounded(_pressure_altitude(np.array(stated)))
        stated = sheet.stated("altitude")
        for (_, header), cells in () if stated else sheet.others.items():
            if re.search(_MAY_BE_A_LEVEL, header) or any(c.statements(cells[0]) for c in LEVELS):
                raise Refusal(
                    f"{sheet.path}: the column '{header}' may give the winds' level. Head it altitude_m or "
                    "pressure_hPa if it does, or else remove it."
                )
        return np.array(stated) if stated else None
    if pressures is not None:
        if not any(sheet.units["pressure"]) and all(
            cell[-1:] in "0123456789" for cell in sheet.cells["pressure"]
        ):
            pressures = pressures / 100 if np.any(pressures > 1100) else pressures  # in Pa
            if heights is None and not set(pressures[~np.isnan(pressures)]) <= _USUAL_HPA:
                raise Refusal(
                    f"{sheet.path} has levels with no unit that are not the usual pressure levels. "
                    "Head them pressure_hPa, pressure_Pa or altitude_km."
                )
        standard = _pressure_altitude(pressures)
        if heights is None:
            heights = np.full_like(standard, np.nan)
        known = ~np.isnan(heights)
        if fixed(standard) and not (known.all() and fixed(heights)):
            for level in np.unique(standard):  # one altitude for each level, however its height varies
                measured = heights[known & (standard == level)]
                heights[standard == level] = _rounded(np.median(measured) if measured.size else level)
        heights = np.where(np.isnan(heights), standard, heights)
    assert heights is not None
    for row in np.flatnonzero(np.isnan(heights))[:1]:
        raise Refusal(f"{sheet.path}, line {sheet.lines[row]} has no level. Fill it in, or remove the row.")
    return heights


def _pressure_altitude(pressures: FloatArray) -> FloatArray:
    """Geopotential altitude [m] of pressures [hPa] in the 1976 standard atmosphere. NaN for none above 0."""
    heights = np.linspace(0, CEILING, 2000)
    logs = np.log(np.where(pressures > 0, 100 * pressures, np.nan))
    return np.interp(-logs, -np.log(standard_air(heights).pressure), heights)


def _rounded(altitudes: FloatArray) -> FloatArray:
    return STEP * np.round(altitudes / STEP)


def fixed(altitudes: FloatArray) -> bool:
    """Whether these are a set of levels, and not the heights at which balloons happened to report."""
    return bool(np.all(np.diff(np.unique(altitudes)) >= _CLOSEST_LEVELS))


def on_fixed_levels(
    sheet: Sheet, times: FloatArray, altitudes: FloatArray, speeds: FloatArray
) -> tuple[NDArray[np.intp], FloatArray, FloatArray]:
    """Soundings at every STEP that half of the ascents reach: a row of its ascent, the altitude, the speed.

    A level lies between two samples of the ascent, or else takes one within STEP of it.
    """
    order = np.lexsort((altitudes, times))
    order = order[~np.isnan(speeds[order])]
    ascents = np.split(order, np.flatnonzero(np.diff(times[order])) + 1) if order.size else []
    levels = np.arange(0, 50_000, STEP)
    winds = np.full((len(ascents), len(levels)), np.nan)
    for wind, rows in zip(winds, ascents, strict=True):
        heights = np.r_[-np.inf, altitudes[rows], np.inf]
        above = np.searchsorted(heights, levels)
        down, up = levels - heights[above - 1], heights[above] - levels
        nearest = speeds[rows][np.where(up < down, above - 1, above - 2).clip(0, len(rows) - 1)]
        wind[:] = np.where(np.minimum(down, up) <= STEP, nearest, np.nan)
        wind[:] = np.where(down + up <= WIDEST_GAP, np.interp(levels, altitudes[rows], speeds[rows]), wind)
    known = ~np.isnan(winds)
    ascent, level = np.nonzero(known & (known.sum(axis=0) >= max(len(ascents) / 2, 2)))
    if not ascent.size:
        raise Refusal(
            f"{sheet.path} has no altitude with winds at half of its times, and at two or more. Join several "
            "ascents in it, each with one time for all its rows, or give a single wind with --airspeed."
        )
    return np.array([rows[0] for rows in ascents])[ascent], levels[level], winds[ascent, level]
