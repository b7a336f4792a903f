"""A user's wind file: a time series, or percentiles by month, each at one or more altitudes."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from hapagent.errors import HapagentError
from hapagent.models.wind.archives import DRIFT, netcdf_table, sounding_table
from hapagent.models.wind.levels import FLIGHT_LEVEL, LEVELS, fixed, on_fixed_levels, row_altitudes
from hapagent.models.wind.series import hourly_series, stamps
from hapagent.models.wind.source import MonthlyPercentiles, Wind
from hapagent.parameters.dates import MONTHS
from hapagent.parameters.layout import HEADER_WITHIN_ROWS, MISSING
from hapagent.parameters.sheets import Column, Sheet, read_sheet
from hapagent.parameters.units import LATITUDE, RATIO, SPEED, TIME, Kind
from hapagent.parameters.workbooks import read_pages
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.percentiles import Percentiles

MAX_ROWS = 1_000_000
MAX_PLACES = 20_000  # latitudes times altitudes
FASTEST_WIND = 340.0  # m/s; a larger value is a code for missing data, or has the wrong unit
NETCDF_SUFFIXES = (".nc", ".nc4", ".netcdf", ".cdf")


def _optional(name: str, *aliases: str, kind: Kind = RATIO, stated: tuple[str, ...] = ()) -> Column:
    return Column(name, kind, aliases, False, stated)


_SPEED = _optional("wind speed", "speed", "wind", "airspeed", "wspd", "ws", "velocity", "sped", kind=SPEED)
_COMPONENTS = tuple(
    _optional(
        *(name.format(letter) for name in ("{}", "{} wind", "wind {}", "{}wnd", "{}grd", "{}a")),
        *(f"{letter} component{rest}" for rest in ("", " of wind", " of wind isobaric")),
        *(f"{word} wind" for word in words),
        kind=SPEED,
    )
    for letter, words in (("u", ("eastward", "zonal")), ("v", ("northward", "meridional")))
)
_STAMPS = ("time", "timestamp", "date time", "date/time")
_WHEN = (
    _optional(*(name + zone for name in _STAMPS for zone in ("", " utc", " (utc)", " gmt", " (gmt)"))),
    _optional("valid time", "valid time utc", "valid time (utc)", "valid", "valid utc"),
    _optional("date"),
    _optional("year", "yyyy", "yr"),
    _optional("month", "season", "mo", "mon"),
    _optional("day", "dd", "dy"),
    _optional("hour", "hh", "hr", "hour utc", "hour (utc)"),
    _optional("minute"),
    _optional("utc offset", kind=TIME, stated=(r"utc.offset.(?P<unit>seconds): (?P<number>-?\d+)",)),
)
_RANK, _SITE = _optional("percentile"), _optional("site", "station")
_LATITUDE = _optional(
    "latitude",
    "lat",
    kind=LATITUDE,
    stated=(
        r"\blat(itude)?[ :=,]+(?P<number>[-−]?\d+(\.\d+)?)(?![\d.]*[-–°]\s?\d|[\d.]* to)"
        r"[ °]*(?P<unit>[NS]\b|north|south)?",
    ),
)
_NO_DATA = _optional(
    "missing value",
    stated=(r"(missing|fill|no.?data|undef)[a-z _]*[:=,;\t ]+(?P<number>-?99[\d.]*\d|-?99)",),
)
_NEITHER = (
    "is neither a time series (columns time and speed, or u and v) nor percentiles (columns such as month, "
    "p50 and p95), named in one row. Mean winds will not do: power goes almost as the cube of speed."
)
_PERCENTILE = r"(?<![a-z\d])(?:p ?(\d{1,3}(?:\.\d+)?)|(\d{1,3})(?:st|nd|rd|th) percentile|median)(?![a-z\d])"
_INITIALS = "".join(month[0] for month in MONTHS).lower() * 2

#: (latitude, altitude), each None where the file has no such column.
Place = tuple[float | None, float | None]


@dataclass(frozen=True)
class WindFile:
    path: Path
    winds: dict[Place, Wind]

    @property
    def latitudes(self) -> list[float]:
        return sorted({latitude for latitude, _ in self.winds if latitude is not None})

    def levels(self, latitude: float) -> dict[float | None, Wind]:
        """The winds by altitude, at the file's latitude that is nearest to this one."""
        nearest = min(self.latitudes, key=lambda known: abs(known - latitude), default=None)
        return {altitude: wind for (at, altitude), wind in self.winds.items() if at == nearest}


def read_wind(path: Path) -> WindFile:
    if path.suffix.lower() in NETCDF_SUFFIXES and path.is_file():
        return _read_netcdf(path, (path.resolve(), path.stat().st_mtime_ns, path.stat().st_size))
    return _read(path, read_pages(path))


@lru_cache(maxsize=1)
def _read_netcdf(path: Path, version: object) -> WindFile:
    columns = [_SPEED, *_COMPONENTS, *_WHEN[:2], *LEVELS, _LATITUDE]
    return _read(path, (("", netcdf_table(path, columns, MAX_ROWS)),))


@lru_cache(maxsize=1)  # completing, checking and running each need it, at every point of a sweep
def _read(path: Path, pages: tuple[tuple[str, str], ...]) -> WindFile:
    if any(text.count("\n") > MAX_ROWS + HEADER_WITHIN_ROWS for _, text in pages):
        raise HapagentError(f"{path} has more than {MAX_ROWS:,} rows. Split it, or keep one sample an hour.")
    pages = tuple((name, sounding_table(path, text)) for name, text in pages)
    head = " ".join(text[:10_000] for _, text in pages).lower()
    ranks = {match[0]: float(match[1] or match[2] or 50) for match in re.finditer(_PERCENTILE, head)}
    wide = [_optional(name, *_spellings(name), kind=SPEED) for name in ranks]
    times = (["time"], ["valid time"], ["date"], ["year", "month", "day"])
    series = [[*when, *wind] for when in times for wind in ([_SPEED.name], ["u", "v"])]
    columns = [_SPEED, *_COMPONENTS, *_WHEN, _RANK, *wide, *LEVELS, FLIGHT_LEVEL, _LATITUDE, _NO_DATA, _SITE]
    choices = [*series, [_RANK.name, _SPEED.name], *([name] for name in ranks)]
    sheet = read_sheet(path, columns, choices, lacking=_NEITHER, pages=pages)
    if not sheet.lines:
        raise HapagentError(f"{path} has no rows below its header. Add the winds.")
    latitudes, altitudes = sheet.stated("latitude"), row_altitudes(sheet)
    if len(set(sheet.cells.get("site", ())) - {""}) > len(set(latitudes or [0])):
        raise HapagentError(f"{path} has winds of several sites. Keep one, or add a latitude column.")
    if _RANK.name not in sheet.cells and any(sheet.cells.keys() >= set(choice) for choice in series):
        return WindFile(path, _series(sheet, latitudes, altitudes))
    if sheet.cells.keys() & {"time", "valid time", "date"} and "month" not in sheet.cells:
        raise HapagentError(f"{path} has percentiles by date. Give them by month, in a column 'month'.")
    shares = _percentile_columns(sheet, {name: ranks[name] for name in ranks if name in sheet.cells})
    places = _places(sheet, latitudes, altitudes)
    return WindFile(path, {place: _monthly(sheet, rows, shares) for place, rows in places.items()})


def _series(sheet: Sheet, latitudes: list[float] | None, altitudes: FloatArray | None) -> dict[Place, Wind]:
    speeds = _speeds(sheet, _SPEED.name) if _SPEED.name in sheet.cells else np.hypot(*_components(sheet))
    times, offset = stamps(sheet)
    if altitudes is not None and not fixed(altitudes):
        if latitudes and np.ptp(latitudes) > DRIFT:
            raise HapagentError(f"{sheet.path} has soundings at several latitudes. Keep one station's.")
        rows, altitudes, speeds = on_fixed_levels(sheet, times, altitudes, speeds)
        sheet, times = replace(sheet, lines=[sheet.lines[row] for row in rows]), times[rows]
        latitudes = latitudes and [round(float(np.median(latitudes)), 2)] * len(rows)
    places = _places(sheet, latitudes, altitudes)
    return {at: hourly_series(sheet, rows, times, speeds, offset, len(places)) for at, rows in places.items()}


def _spellings(percentile: str) -> tuple[str, ...]:
    words = ("wind", "speed", "wind speed")
    return tuple(name for word in words for name in (f"{word} {percentile}", f"{percentile} {word}"))


def _places(
    sheet: Sheet, latitudes: list[float] | None, altitudes: FloatArray | None
) -> dict[Place, list[int]]:
    """The rows at each place."""
    places, unknown = defaultdict(list), [None] * len(sheet.lines)
    heights = unknown if altitudes is None else altitudes.tolist()
    for row, place in enumerate(zip(latitudes or unknown, heights, strict=True)):
        places[place].append(row)
    if len(places) > MAX_PLACES:
        raise HapagentError(f"{sheet.path} has more than {MAX_PLACES:,} places. Keep the station's rows.")
    return places


def _speeds(sheet: Sheet, name: str, lowest: float = 0.0) -> FloatArray:
    stated = set(sheet.stated(_NO_DATA.name) or ())
    plain = (cell for cell in set(sheet.cells[name]) if re.fullmatch(r"-?99\d*([.,]\d*)?", cell))
    codes = {cell for cell in plain if float(cell.replace(",", ".")) in stated}
    speeds = np.array(sheet.numbers(name, MISSING | codes))
    nines = [bool(re.fullmatch(r"9{3,}([.,]9*0*)?", cell)) for cell in sheet.cells[name]]  # in any unit
    for row in np.flatnonzero((speeds < lowest) | (speeds > FASTEST_WIND) | ((speeds > 0) & nines))[:1]:
        raise HapagentError(
            f"{sheet.path}, line {sheet.lines[row]}: {sheet.cells[name][row]} cannot be a wind speed. "
            "If it marks missing data, leave the cell empty."
        )
    return speeds


def _components(sheet: Sheet) -> list[FloatArray]:
    return [_speeds(sheet, column.name, -FASTEST_WIND) for column in _COMPONENTS]


def _percentile_columns(sheet: Sheet, ranks: dict[str, float]) -> list[tuple[FloatArray, FloatArray]]:
    """For each column of speeds: every row's share of time, and its speed."""
    if ranks:
        columns = [(np.full(len(sheet.lines), rank), _speeds(sheet, name)) for name, rank in ranks.items()]
    else:
        bare = [re.sub(r"(?i)^p|\s*(%|st|nd|rd|th)$", "", cell) for cell in sheet.cells[_RANK.name]]
        given = np.array(replace(sheet, cells=sheet.cells | {_RANK.name: bare}).numbers(_RANK.name))
        fractions = bare == sheet.cells[_RANK.name] and given.max() <= 1 and given.min() < 1
        columns = [(given * (100 if fractions else 1), _speeds(sheet, _SPEED.name))]
    if not all(np.all((rank >= 0) & (rank <= 100)) for rank, _ in columns):
        raise HapagentError(f"{sheet.path} has a percentile outside 0 to 100. Write them as 50, 95 or 99.9.")
    return [(rank / 100, speeds) for rank, speeds in columns]


def _monthly(
    sheet: Sheet, rows: list[int], columns: list[tuple[FloatArray, FloatArray]]
) -> MonthlyPercentiles:
    periods: dict[tuple[int, ...], dict[float, float]] = defaultdict(dict)
    for row in rows:
        where = f"{sheet.path}, line {sheet.lines[row]}"
        points = periods[_months(sheet.cells["month"][row] if "month" in sheet.cells else "year", where)]
        for share, speed in ((shares[row], speeds[row]) for shares, speeds in columns):
            if not np.isnan(speed) and points.setdefault(share, speed) != speed:
                raise HapagentError(
                    f"{where} gives a second wind for the same month, place and percentile. Keep one site's "
                    "rows, or tell them apart with a latitude or an altitude column."
                )
        if np.any(np.diff([points[share] for share in sorted(points)]) < 0):
            raise HapagentError(
                f"{where}: a higher percentile has a lower speed. Give the speeds that the wind stays below."
            )
    monthly: MonthlyPercentiles = {}
    for months in sorted(filter(periods.get, periods), key=len, reverse=True):  # a month outranks its season
        monthly |= dict.fromkeys(months, Percentiles(*np.array(sorted(periods[months].items())).T))
    return monthly


def _months(label: str, where: str) -> tuple[int, ...]:
    """The months, from 0, that `3`, `March`, `DJF` or `year` covers."""
    word = re.sub(r"[.,]0*$", "", label.lower())
    if word.isdecimal() and 1 <= int(word[:9]) <= 12:
        return (int(word) - 1,)
    if word in ("year", "annual", "all"):
        return tuple(range(12))
    if len(word) >= 3:
        if named := [index for index, name in enumerate(MONTHS) if name.lower().startswith(word)]:
            return (named[0],)
        if len(word) <= 12 and word in _INITIALS:
            return tuple((_INITIALS.index(word) + step) % 12 for step in range(len(word)))
    raise HapagentError(f"{where}: '{label}' is not a month. Write 1 to 12, its name, or a season as DJF.")
